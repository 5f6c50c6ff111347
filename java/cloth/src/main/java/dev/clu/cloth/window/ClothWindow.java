package dev.clu.cloth.window;

import dev.clu.CLDevice;
import dev.clu.CLU;
import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.solver.Solver;
import java.awt.AWTError;
import java.awt.BorderLayout;
import java.awt.EventQueue;
import java.awt.FlowLayout;
import java.awt.Font;
import java.awt.GraphicsEnvironment;
import java.awt.event.KeyEvent;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.KeyStroke;
import javax.swing.WindowConstants;
import org.jspecify.annotations.Nullable;

/**
 * The demo's window. Swing's thread only paints and takes input; the device is driven from the
 * thread that calls {@link #play}.
 */
public final class ClothWindow {
  private static final int WIDTH = 800;
  private static final int HEIGHT = 560;
  private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);

  private final JFrame frame;
  private final ClothView view;
  private final JButton pause;
  private final JLabel rate = label("Compiling kernels…");

  /** The newest shot that Swing hasn't taken yet. A slow screen skips the older ones. */
  private final AtomicReference<Player.@Nullable Shot> pending = new AtomicReference<>();

  private ClothWindow(String title, String device, Controls controls) {
    frame = new JFrame(title);
    view = new ClothView(controls);
    pause = button("Pause", KeyEvent.VK_SPACE, controls::togglePause);

    JPanel buttons = new JPanel(new FlowLayout(FlowLayout.LEADING, 4, 0));
    buttons.add(pause);
    buttons.add(button("Reset", KeyEvent.VK_R, controls::reset));
    JPanel bar = new JPanel(new BorderLayout(12, 0));
    bar.setBorder(BorderFactory.createEmptyBorder(5, 2, 5, 10));
    bar.add(buttons, BorderLayout.LINE_START);
    bar.add(label(device), BorderLayout.CENTER);
    bar.add(rate, BorderLayout.LINE_END);

    frame.add(view, BorderLayout.CENTER);
    frame.add(bar, BorderLayout.PAGE_END);
    frame.setDefaultCloseOperation(WindowConstants.DISPOSE_ON_CLOSE);
    frame.addWindowListener(
        new WindowAdapter() {
          @Override
          public void windowClosed(WindowEvent event) {
            controls.quit();
          }
        });
    frame.pack();
    frame.setLocationRelativeTo(null);
    frame.setVisible(true);
  }

  /** Returns whether there is a display that answers, and a runtime that can use it. */
  public static boolean canOpen() {
    try {
      return !GraphicsEnvironment.isHeadless()
          && GraphicsEnvironment.getLocalGraphicsEnvironment().getScreenDevices().length > 0;
    } catch (AWTError | UnsatisfiedLinkError e) {
      return false;
    }
  }

  /**
   * Plays the solver's scene in a window, and returns when the user has closed it.
   *
   * @param pauseAtFrame where to pause; negative for nowhere
   */
  public static void play(CLU clu, Solver solver, String title, int pauseAtFrame)
      throws InterruptedException {
    CLDevice device = clu.getDevice();
    int samples = device.getType() == CLDevice.Type.CPU ? 1 : Player.FINE_SAMPLES;
    Controls controls = new Controls(Camera.framing(solver.scene()), WIDTH, HEIGHT);
    ClothWindow window =
        CompletableFuture.supplyAsync(
                () -> new ClothWindow(title, device.getName(), controls), EventQueue::invokeLater)
            .join();
    try (Renderer renderer = new Renderer(clu, solver)) {
      new Player(solver, renderer, controls, samples, pauseAtFrame).play(window::offer);
    } finally {
      EventQueue.invokeLater(window.frame::dispose);
    }
  }

  private void offer(Player.Shot shot) {
    if (pending.getAndSet(shot) == null) {
      EventQueue.invokeLater(this::displayPending);
    }
  }

  private void displayPending() {
    Player.Shot shot = pending.getAndSet(null);
    if (shot != null) {
      view.display(shot.picture());
      pause.setText(shot.paused() ? "Play" : "Pause");
      rate.setText(describe(shot));
    }
  }

  private static String describe(Player.Shot shot) {
    if (shot.paused()) {
      return "Paused at frame " + shot.frame();
    }
    Pacer.Rates rates = shot.rates();
    if (rates.picturesPerSecond() == 0) {
      return "Playing";
    }
    return String.format(
        Locale.ROOT,
        "%.1f frames a second, %.2f × real time",
        rates.picturesPerSecond(),
        rates.speed());
  }

  private static JButton button(String text, int key, Runnable action) {
    JButton button = new JButton(text);
    button.setFont(FONT);
    button.setFocusable(false);
    button.setPreferredSize(button.getPreferredSize());
    button.setToolTipText("Key: " + KeyEvent.getKeyText(key));
    button.addActionListener(event -> action.run());
    button.registerKeyboardAction(
        event -> action.run(), KeyStroke.getKeyStroke(key, 0), JComponent.WHEN_IN_FOCUSED_WINDOW);
    return button;
  }

  private static JLabel label(String text) {
    JLabel label = new JLabel(text);
    label.setFont(FONT);
    return label;
  }
}
