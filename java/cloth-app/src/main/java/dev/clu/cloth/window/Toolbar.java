package dev.clu.cloth.window;

import java.awt.event.KeyEvent;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import javax.swing.AbstractButton;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JFileChooser;
import javax.swing.JOptionPane;
import javax.swing.JToggleButton;
import javax.swing.JToolBar;
import javax.swing.KeyStroke;
import javax.swing.filechooser.FileNameExtensionFilter;

/** The buttons above the picture, each with a key. */
final class Toolbar {
  final JToolBar bar = new JToolBar();

  private final JButton pause = new JButton("Pause");
  private final JFileChooser chooser = new JFileChooser(Path.of("").toAbsolutePath().toFile());

  Toolbar(PlayerRequests requests, Consumer<Path> open) {
    JToggleButton strain = new JToggleButton("Strain");
    add(pause, KeyEvent.VK_SPACE, "Pause or play", () -> requests.post(Player::togglePause));
    pause.setPreferredSize(pause.getPreferredSize());
    pause.setMaximumSize(pause.getPreferredSize());
    add(
        new JButton("Step"),
        KeyEvent.VK_N,
        "Advance one frame",
        () -> requests.post(Player::stepFrame));
    add(
        new JButton("Reset"),
        KeyEvent.VK_R,
        "Read the file again, and go back to the start",
        () -> requests.post(Player::reset));
    bar.addSeparator();
    add(
        strain,
        KeyEvent.VK_T,
        "Colour the cloth by its stretch: blue is none, and red is 5% or about to tear",
        () -> {
          boolean shows = strain.isSelected();
          requests.post(player -> player.showStrain(shows));
        });
    bar.addSeparator();
    add(
        new JButton("Open…"),
        KeyEvent.VK_O,
        "Open a scene, or drop a mesh on this one",
        () -> chooseToOpen().ifPresent(open));
    add(
        new JButton("Save picture…"),
        KeyEvent.VK_S,
        "Save the picture as a PNG",
        () ->
            chooseToSave("PNG pictures", "cloth", "png")
                .ifPresent(file -> requests.post(player -> player.save(file))));
    add(
        new JButton("Save scene…"),
        KeyEvent.VK_W,
        "Save the scene with this resolution, material and wind",
        () ->
            chooseToSave("Scenes", "tuned", "toml")
                .ifPresent(file -> requests.post(player -> player.saveScene(file))));
  }

  void showPaused(boolean isPaused) {
    pause.setText(isPaused ? "Play" : "Pause");
  }

  private void add(AbstractButton button, int key, String tip, Runnable action) {
    button.setName(button.getText());
    button.setFocusable(false);
    button.setToolTipText(tip + " (" + KeyEvent.getKeyText(key) + ")");
    button.addActionListener(event -> action.run());
    button.registerKeyboardAction(
        event -> button.doClick(),
        KeyStroke.getKeyStroke(key, 0),
        JComponent.WHEN_IN_FOCUSED_WINDOW);
    bar.add(button);
  }

  private Optional<Path> chooseToOpen() {
    offer("Scenes and meshes", "", "toml", "obj");
    return chosen(chooser.showOpenDialog(bar.getTopLevelAncestor()));
  }

  private Optional<Path> chooseToSave(String kind, String name, String ending) {
    offer(kind, name + "." + ending, ending);
    return chosen(chooser.showSaveDialog(bar.getTopLevelAncestor()))
        .map(
            file ->
                file.toString().toLowerCase(Locale.ROOT).endsWith("." + ending)
                    ? file
                    : Path.of(file + "." + ending))
        .filter(file -> !Files.exists(file) || mayReplace(file));
  }

  private boolean mayReplace(Path file) {
    return JOptionPane.showConfirmDialog(
            bar.getTopLevelAncestor(), "Replace " + file + "?", "Save", JOptionPane.YES_NO_OPTION)
        == JOptionPane.YES_OPTION;
  }

  private void offer(String kind, String name, String... endings) {
    chooser.resetChoosableFileFilters();
    chooser.setFileFilter(new FileNameExtensionFilter(kind, endings));
    chooser.setSelectedFile(new File(name));
  }

  private Optional<Path> chosen(int answer) {
    return answer == JFileChooser.APPROVE_OPTION
        ? Optional.of(chooser.getSelectedFile().toPath())
        : Optional.empty();
  }
}
