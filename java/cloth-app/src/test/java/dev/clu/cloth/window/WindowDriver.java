package dev.clu.cloth.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.Main;
import java.awt.AWTException;
import java.awt.Color;
import java.awt.Component;
import java.awt.Container;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.Robot;
import java.awt.Toolkit;
import java.awt.Window;
import java.awt.event.InputEvent;
import java.awt.event.KeyEvent;
import java.awt.event.WindowEvent;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.swing.AbstractButton;
import javax.swing.JComboBox;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JSlider;
import javax.swing.SwingUtilities;

/** Starts the real command, and uses its window with a robot's mouse. It fails by its status. */
final class WindowDriver {
  private final Robot robot = new Robot();

  private WindowDriver() throws AWTException {}

  public static void main(String[] args) {
    new Thread(
            () -> {
              try {
                new WindowDriver().drive(args[0].equals("all"));
              } catch (Throwable e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(3);
              }
            })
        .start();
    Main.main(new String[] {"ball", "--size", "24", "--frames", "90"});
  }

  private void drive(boolean all) throws Exception {
    robot.setAutoDelay(20);
    until("the pause", () -> text("rate").equals("Paused at frame 90"));
    moveWindowToAKnownPlace(view());
    click(find(AbstractButton.class, "Save picture…"));
    AbstractButton save =
        await(
            "the dialog",
            () ->
                all(AbstractButton.class)
                    .filter(button -> "Save".equals(button.getText()))
                    .findAny());
    moveWindowToAKnownPlace(save);
    click(save);
    until("the picture", () -> text("news").startsWith("Saved"));
    pullTheCloth();
    if (all) {
      useTheCamera();
      useTheButtons();
      useTheSidePanel();
    }
    Window window = SwingUtilities.getWindowAncestor(view());
    window.dispatchEvent(new WindowEvent(window, WindowEvent.WINDOW_CLOSING));
  }

  /**
   * With no window manager and a busy display, AWT can go on believing that a new window is at (0,
   * 0), where it was before it was centred, and then every click misses. Moving the window once the
   * display has caught up makes the two agree.
   */
  private void moveWindowToAKnownPlace(Component inside) throws Exception {
    robot.waitForIdle();
    SwingUtilities.invokeAndWait(
        () -> SwingUtilities.getWindowAncestor(inside).setLocation(20, 20));
    robot.waitForIdle();
  }

  private void pullTheCloth() throws Exception {
    assertThat(isCloth(0.5, 0.4) && !isCloth(0.8, 0.25)).as("cloth on the ball alone").isTrue();
    click(find(AbstractButton.class, "Pause"));
    until("playing", () -> text("rate").startsWith("Frame"));
    press(view(), 0.5, 0.4, InputEvent.BUTTON1_DOWN_MASK);
    move(view(), 0.8, 0.17);
    until("the cloth under the mouse", () -> isCloth(0.8, 0.25));
    robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
    until("the cloth's fall", () -> !isCloth(0.8, 0.25));
    click(find(AbstractButton.class, "Pause"));
    click(find(AbstractButton.class, "Reset"));
    until("the reset", () -> text("rate").equals("Paused at frame 0"));
  }

  private void useTheCamera() throws Exception {
    assertThat(isCloth(0.5, 0.6)).isFalse();
    press(view(), 0.05, 0.5, InputEvent.BUTTON1_DOWN_MASK);
    move(view(), 0.05, 0.9);
    robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
    until("the view from above", () -> isCloth(0.5, 0.6) && isCloth(0.2, 0.5));
    robot.mouseWheel(12);
    until("the zoom", () -> !isCloth(0.2, 0.5) && isCloth(0.5, 0.5));
  }

  private void useTheButtons() throws Exception {
    click(find(AbstractButton.class, "Step"));
    until("the step", () -> text("rate").equals("Paused at frame 1"));
    click(find(AbstractButton.class, "Strain"));
    until("slack blue cloth", () -> colour(0.5, 0.5).getBlue() > colour(0.5, 0.5).getRed() + 80);
    robot.keyPress(KeyEvent.VK_T);
    robot.keyRelease(KeyEvent.VK_T);
    until("the tartan", () -> isCloth(0.5, 0.5));
  }

  private void useTheSidePanel() throws Exception {
    JComboBox<?> preset = find(JComboBox.class, "Preset");
    pick(preset, "denim");
    until(
        "denim's weight",
        () -> all(JLabel.class).anyMatch(label -> "324 g/m²".equals(label.getText())));
    JSlider wind = find(JSlider.class, "Speed");
    press(wind, 0.03, 0.5, InputEvent.BUTTON1_DOWN_MASK);
    move(wind, 0.9, 0.5);
    robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
    click(find(AbstractButton.class, "Pause"));
    until("the cloth to blow away", () -> !text("rate").startsWith("Paused") && !isCloth(0.5, 0.5));

    JFrame frame = (JFrame) SwingUtilities.getWindowAncestor(view());
    pick(find(JComboBox.class, "Scene"), "hang");
    until(
        "the new scene",
        () -> frame.getTitle().endsWith("hang, 3,136 particles") && wind.getValue() == 0);
    pick(find(JComboBox.class, "Resolution"), "32");
    until("the new size", () -> frame.getTitle().endsWith("hang, 1,024 particles"));
    pick(find(JComboBox.class, "Scene"), "cape");
    until(
        "the woven presets",
        () ->
            preset.getItemCount() == 7 && String.valueOf(preset.getSelectedItem()).equals("wool"));
    pick(preset, "knit");
    until(
        "the knit's weft",
        () -> all(JLabel.class).anyMatch(label -> "17 N/m".equals(label.getText())));
  }

  private void pick(JComboBox<?> box, String item) throws Exception {
    click(box);
    JList<?> list = await("the list", () -> all(JList.class).findAny());
    int index =
        IntStream.range(0, box.getItemCount())
            .filter(i -> box.getItemAt(i).toString().equals(item))
            .findAny()
            .orElseThrow();
    press(list, 0.5, (index + 0.5) / box.getItemCount(), InputEvent.BUTTON1_DOWN_MASK);
    robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
  }

  /** The tartan is mostly red, and all else is grey. */
  private boolean isCloth(double x, double y) {
    Color colour = colour(x, y);
    return colour.getRed() > colour.getGreen() + 20;
  }

  /** Returns the screen's mean colour around a place in the view. */
  private Color colour(double x, double y) {
    Point middle = place(view(), x, y);
    int[] pixels =
        robot
            .createScreenCapture(new Rectangle(middle.x - 20, middle.y - 20, 40, 40))
            .getRGB(0, 0, 40, 40, null, 0, 40);
    IntUnaryOperator mean =
        shift -> Arrays.stream(pixels).map(pixel -> pixel >> shift & 0xff).sum() / pixels.length;
    return new Color(mean.applyAsInt(16), mean.applyAsInt(8), mean.applyAsInt(0));
  }

  private void click(Component target) {
    press(target, 0.5, 0.5, InputEvent.BUTTON1_DOWN_MASK);
    robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
  }

  private void press(Component target, double x, double y, int button) {
    move(target, x, y);
    robot.mousePress(button);
  }

  private void move(Component target, double x, double y) {
    Point place = place(target, x, y);
    robot.mouseMove(place.x, place.y);
  }

  private static Point place(Component target, double x, double y) {
    Point corner = target.getLocationOnScreen();
    return new Point(
        corner.x + (int) (x * target.getWidth()), corner.y + (int) (y * target.getHeight()));
  }

  private static Component view() {
    return find(ClothView.class, "view");
  }

  private static String text(String label) {
    return all(JLabel.class)
        .filter(each -> label.equals(each.getName()))
        .map(JLabel::getText)
        .findAny()
        .orElse("");
  }

  private static <T extends Component> T find(Class<T> type, String name) {
    return all(type).filter(each -> name.equals(each.getName())).findAny().orElseThrow();
  }

  private static <T extends Component> Stream<T> all(Class<T> type) {
    return Stream.of(Window.getWindows())
        .flatMap(WindowDriver::tree)
        .filter(Component::isShowing)
        .filter(type::isInstance)
        .map(type::cast);
  }

  private static Stream<Component> tree(Component root) {
    return Stream.concat(
        Stream.of(root),
        root instanceof Container parent
            ? Stream.of(parent.getComponents()).flatMap(WindowDriver::tree)
            : Stream.empty());
  }

  private static void until(String what, BooleanSupplier condition) throws Exception {
    await(what, () -> Optional.of(what).filter(unused -> condition.getAsBoolean()));
  }

  private static <T> T await(String what, Supplier<Optional<T>> look) throws Exception {
    for (int tries = 0; tries < 900; tries++) {
      Thread.sleep(100);
      Optional<T> found = look.get();
      if (found.isPresent()) {
        // A component counts as showing before Swing has finished putting it on the display.
        SwingUtilities.invokeAndWait(Toolkit.getDefaultToolkit()::sync);
        return found.get();
      }
    }
    throw new AssertionError("gave up waiting for " + what);
  }
}
