package dev.clu.cloth.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.scene.SceneSpec;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The window's engine, without the window. */
@Timeout(180)
class PlayerTest implements Screen {
  private final BlockingQueue<Consumer<Player>> requests = new LinkedBlockingQueue<>();
  private final BlockingQueue<Snapshot> snapshots = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> complaints = new LinkedBlockingQueue<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private Future<?> playing;

  @Override
  public void show(Snapshot snapshot) {
    snapshots.add(snapshot);
  }

  @Override
  public void loaded(Selection selection, SceneSpec scene) {}

  @Override
  public void showStatus(String message) {}

  @Override
  public void showError(String problem) {
    complaints.add(problem);
  }

  private static Selection selection(String toml) {
    return new Selection(
        SceneFile.parse("test.toml", toml, Path.of(""), warning -> {}),
        null,
        TestDevice.get().info());
  }

  @BeforeEach
  void playToFrame5() {
    requests.add(player -> player.resize(80, 60));
    playing =
        thread.submit(
            () -> {
              try (Player player =
                  new Player(
                      selection("cloth.size = 8\ncollider = [{shape = 'plane'}]"),
                      5,
                      requests,
                      this)) {
                player.play();
              }
              return null;
            });
  }

  @AfterEach
  void quittingEndsTheLoop() throws Exception {
    requests.add(Player::quit);
    playing.get();
    thread.shutdown();
  }

  private Snapshot next(Predicate<Snapshot> wanted) throws InterruptedException {
    Snapshot snapshot = snapshots.take();
    while (!wanted.test(snapshot)) {
      snapshot = snapshots.take();
    }
    return snapshot;
  }

  @Test
  void itPausesAtTheGivenFrameAndThenStepsAndResets() throws Exception {
    Snapshot first = snapshots.take();
    assertThat(next(Snapshot::paused).frame()).isEqualTo(5);
    requests.add(Player::stepFrame);
    assertThat(next(snapshot -> snapshot.paused() && snapshot.frame() > 5).frame()).isEqualTo(6);
    requests.add(Player::reset);
    assertThat(next(snapshot -> snapshot.frame() == 0).picture().pixels())
        .isEqualTo(first.picture().pixels());
  }

  @Test
  void aSceneThatCannotBeLoadedLeavesTheOldOne() throws Exception {
    next(Snapshot::paused);
    requests.add(player -> player.select(now -> selection("[cloth]\nsise = 3")));
    assertThat(complaints.take()).startsWith("test.toml:2: ");
    requests.add(player -> player.resize(33, 22));
    assertThat(next(snapshot -> snapshot.picture().width() == 33).frame()).isEqualTo(5);
  }

  @Test
  void picturesKeepComingWhileOneFrameTakesLong() throws Exception {
    next(Snapshot::paused);
    requests.add(
        player ->
            player.select(
                now ->
                    selection(
                        "cloth.size = 128\n"
                            + "material.damping = 1\n"
                            + "collider = [{shape = 'plane'}]")));
    next(snapshot -> snapshot.frame() == 0);
    for (int i = 0; i < 5; i++) {
      assertThat(snapshots.take().frame()).isZero();
    }
  }
}
