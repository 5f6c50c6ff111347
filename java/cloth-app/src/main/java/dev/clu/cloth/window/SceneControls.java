package dev.clu.cloth.window;

import dev.clu.CLDevice;
import dev.clu.CLPlatform;
import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Sheet;
import java.awt.Component;
import java.awt.Dimension;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JComboBox;
import javax.swing.JList;

/**
 * The controls that choose the scene, its resolution and the device. Each starts the scene anew.
 */
final class SceneControls {
  private static final List<Integer> SIZES =
      List.of(16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024);

  private final PlayerRequests requests;
  private final Consumer<String> warnings;
  private final JComboBox<SceneFile> scene = new JComboBox<>();
  private final JComboBox<Integer> size = new JComboBox<>();
  private final JComboBox<CLDevice> device = new JComboBox<>();
  private boolean isBeingSet;

  SceneControls(PlayerRequests requests, Form form, Consumer<String> warnings) {
    this.requests = requests;
    this.warnings = warnings;
    SceneFile.BUILT_IN.forEach(name -> scene.addItem(SceneFile.find(name, warnings)));
    CLPlatform.all().forEach(platform -> platform.getDevices().forEach(device::addItem));
    form.heading("Simulation");
    form.row("Scene", scene);
    form.row("Resolution", size);
    form.row("Device", device);
    scene.setRenderer(
        new DefaultListCellRenderer() {
          @Override
          public Component getListCellRendererComponent(
              JList<?> list, Object value, int index, boolean isSelected, boolean hasFocus) {
            // A file's name is text, even if it starts as HTML does.
            putClientProperty("html.disable", true);
            Object shown = value instanceof SceneFile file ? file.shortName() : value;
            return super.getListCellRendererComponent(list, shown, index, isSelected, hasFocus);
          }
        });
    size.setToolTipText("Particles along the sheet's longer side");
    onPick(scene, (current, file) -> new Selection(file, null, current.device()));
    onPick(
        size, (current, particles) -> new Selection(current.file(), particles, current.device()));
    onPick(device, (current, chosen) -> new Selection(current.file(), current.size(), chosen));
  }

  private <T> void onPick(JComboBox<T> box, BiFunction<Selection, T, Selection> change) {
    // A long name must not widen the whole column.
    box.setPreferredSize(new Dimension(150, box.getPreferredSize().height));
    box.addActionListener(
        event -> {
          T picked = box.getItemAt(box.getSelectedIndex());
          if (!isBeingSet && picked != null) {
            requests.post(player -> player.select(current -> change.apply(current, picked)));
          }
        });
  }

  /** Opens a scene file, or drops a mesh on the colliders of the scene that is playing. */
  void open(Path file) {
    boolean isMesh = file.toString().toLowerCase(Locale.ROOT).endsWith(".obj");
    requests.post(
        player ->
            player.select(
                current ->
                    new Selection(
                        isMesh
                            ? current.file().withMesh(file)
                            : SceneFile.find(file.toString(), warnings),
                        null,
                        current.device())));
  }

  void show(Selection selection, SceneSpec playing) {
    isBeingSet = true;
    String name = selection.file().toString();
    int index =
        IntStream.range(0, scene.getItemCount())
            .filter(i -> scene.getItemAt(i).toString().equals(name))
            .findAny()
            .orElse(scene.getItemCount());
    if (index < scene.getItemCount()) {
      scene.removeItemAt(index);
    }
    scene.insertItemAt(selection.file(), index);
    scene.setSelectedIndex(index);
    size.removeAllItems();
    size.setEnabled(playing.shape() instanceof Sheet);
    if (playing.shape() instanceof Sheet sheet) {
      Stream.concat(SIZES.stream(), Stream.of(sheet.size()))
          .distinct()
          .sorted()
          .forEach(size::addItem);
      size.setSelectedItem(sheet.size());
    }
    device.setSelectedItem(selection.device());
    device.setToolTipText(selection.device().toString());
    isBeingSet = false;
  }
}
