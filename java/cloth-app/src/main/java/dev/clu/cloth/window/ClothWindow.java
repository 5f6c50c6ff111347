package dev.clu.cloth.window;

import com.formdev.flatlaf.FlatLightLaf;
import dev.clu.cloth.scene.SceneSpec;
import java.awt.AWTError;
import java.awt.BorderLayout;
import java.awt.EventQueue;
import java.awt.GraphicsEnvironment;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.swing.BorderFactory;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.ScrollPaneConstants;
import javax.swing.WindowConstants;
import org.jspecify.annotations.Nullable;

/**
 * The simulator's window. Swing's thread only paints and takes input; the device is driven from the
 * thread that calls {@link #play}.
 */
public final class ClothWindow implements Screen {
  private static final String HINT =
      "Drag the cloth to pull it, or the background to orbit. Scroll to zoom.";

  private final JFrame frame = new JFrame("CLU cloth");
  private final JLabel message = new JLabel("Compiling kernels…");
  private final JLabel rate = new JLabel(" ");
  private final ClothView view;
  private final Toolbar toolbar;
  private final SceneControls sceneControls;
  private final MaterialControls materialControls;

  /** The newest snapshot that Swing hasn't shown yet. A slow screen skips the older ones. */
  private final AtomicReference<@Nullable Snapshot> pending = new AtomicReference<>();

  /** The latest warning from the scene that is being loaded, or an empty string. */
  private volatile String warning = "";

  private ClothWindow(PlayerRequests requests) {
    Form form = new Form();
    view = new ClothView(requests);
    sceneControls = new SceneControls(requests, form, text -> warning = text);
    materialControls = new MaterialControls(requests, form);
    toolbar = new Toolbar(requests, sceneControls::open);

    JPanel column = new JPanel(new BorderLayout());
    column.add(form, BorderLayout.PAGE_START);
    JScrollPane side =
        new JScrollPane(
            column,
            ScrollPaneConstants.VERTICAL_SCROLLBAR_AS_NEEDED,
            ScrollPaneConstants.HORIZONTAL_SCROLLBAR_NEVER);
    side.setBorder(BorderFactory.createEmptyBorder());
    rate.setName("rate");
    message.setName("news");
    JPanel status = new JPanel(new BorderLayout(12, 0));
    status.setBorder(BorderFactory.createEmptyBorder(4, 10, 4, 12));
    status.add(message, BorderLayout.CENTER);
    status.add(rate, BorderLayout.LINE_END);
    JPanel stage = new JPanel(new BorderLayout());
    stage.add(toolbar.bar, BorderLayout.PAGE_START);
    stage.add(view, BorderLayout.CENTER);

    frame.add(stage, BorderLayout.CENTER);
    frame.add(side, BorderLayout.LINE_END);
    frame.add(status, BorderLayout.PAGE_END);
    frame.setDefaultCloseOperation(WindowConstants.DISPOSE_ON_CLOSE);
    frame.addWindowListener(
        new WindowAdapter() {
          @Override
          public void windowClosed(WindowEvent event) {
            requests.post(Player::quit);
          }
        });
    frame.pack();
    frame.setLocationRelativeTo(null);
    view.requestSize();
    view.requestFocusInWindow();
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
   * Plays a scene in a window, and returns when the user has closed it.
   *
   * @param pauseAtFrame where to pause; negative for nowhere
   */
  public static void play(Selection selection, int pauseAtFrame) throws InterruptedException {
    BlockingQueue<Consumer<Player>> requests = new LinkedBlockingQueue<>();
    Supplier<ClothWindow> open =
        () -> {
          FlatLightLaf.setup();
          return new ClothWindow(requests::add);
        };
    ClothWindow window = CompletableFuture.supplyAsync(open, EventQueue::invokeLater).join();
    try (Player player = new Player(selection, pauseAtFrame, requests, window)) {
      player.play();
    } finally {
      EventQueue.invokeLater(window.frame::dispose);
    }
  }

  @Override
  public void show(Snapshot snapshot) {
    if (pending.getAndSet(snapshot) == null) {
      EventQueue.invokeLater(this::displayPending);
    }
  }

  @Override
  public void loaded(Selection selection, SceneSpec scene) {
    showStatus(warning.isEmpty() ? HINT : warning);
    warning = "";
    EventQueue.invokeLater(
        () -> {
          frame.setTitle(
              String.format(
                  Locale.ROOT,
                  "CLU cloth: %s, %,d particles",
                  selection.file().shortName(),
                  scene.particles()));
          sceneControls.show(selection, scene);
          materialControls.show(scene);
        });
  }

  @Override
  public void showStatus(String text) {
    EventQueue.invokeLater(() -> message.setText(text));
  }

  @Override
  public void showError(String problem) {
    // Break the message into lines that fit on a screen.
    String wrapped = problem.replaceAll("(.{60,}?) ", "$1\n");
    EventQueue.invokeLater(
        () ->
            JOptionPane.showMessageDialog(frame, wrapped, "CLU cloth", JOptionPane.ERROR_MESSAGE));
  }

  private void displayPending() {
    Snapshot snapshot = pending.getAndSet(null);
    if (snapshot != null) {
      view.display(snapshot.picture());
      toolbar.showPaused(snapshot.paused());
      rate.setText(describe(snapshot));
    }
  }

  private static String describe(Snapshot snapshot) {
    Pacer.Rates rates = snapshot.rates();
    if (snapshot.paused()) {
      return "Paused at frame " + snapshot.frame();
    } else if (rates.picturesPerSecond() == 0) {
      return "Frame " + snapshot.frame();
    }
    return String.format(
        Locale.ROOT,
        "Frame %d, %.0f pictures a second, %.2f × real time",
        snapshot.frame(),
        rates.picturesPerSecond(),
        rates.speed());
  }
}
