package dev.clu.cloth.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Woven;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
import org.junit.jupiter.api.io.TempDir;

/** The window's engine, without the window. */
@Timeout(180)
class PlayerTest implements Screen {
  private final BlockingQueue<Consumer<Player>> requests = new LinkedBlockingQueue<>();
  private final BlockingQueue<Snapshot> snapshots = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> complaints = new LinkedBlockingQueue<>();
  private final BlockingQueue<SceneSpec> loaded = new LinkedBlockingQueue<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private Future<?> playing;

  @Override
  public void show(Snapshot snapshot) {
    snapshots.add(snapshot);
  }

  @Override
  public void loaded(Selection selection, SceneSpec scene) {
    loaded.add(scene);
  }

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

  /** Makes a request that loads a scene, and returns that. */
  private SceneSpec loadedBy(Consumer<Player> request) throws InterruptedException {
    requests.add(request);
    return loaded.take();
  }

  @Test
  void theSlidersOutlastANewSizeAndAResetUntilTheFileChanges(@TempDir Path folder)
      throws Exception {
    loaded.take();
    Path file = Files.writeString(folder.resolve("own.toml"), "version = 2\ncloth.size = 4");
    loadedBy(
        player ->
            player.select(
                now ->
                    new Selection(
                        SceneFile.find(file.toString(), warning -> {}), null, now.device())));
    Material silk = new Woven(Fabric.SILK);
    requests.add(player -> player.change(silk, Wind.of(Vec3.X)));
    // The window changes the device by the same request.
    SceneSpec resized =
        loadedBy(player -> player.select(now -> new Selection(now.file(), 6, now.device())));
    assertThat(List.of(resized.cloth().material(), resized.world().wind(), resized.particles()))
        .containsExactly(silk, Wind.of(Vec3.X), 36);
    assertThat(loadedBy(Player::reset).cloth().material()).isEqualTo(silk);

    Path saved = folder.resolve("saved.toml");
    requests.add(player -> player.saveScene(saved));
    Files.writeString(file, "version = 2\ncloth.size = 5\nmaterial.preset = 'wool'");
    SceneSpec edited = loadedBy(Player::reset);
    assertThat(List.of(edited.cloth().material(), edited.particles()))
        .containsExactly(new Woven(Fabric.WOOL), 25);
    assertThat(SceneFile.find(saved.toString(), warning -> {}).scene(null).cloth().material())
        .isEqualTo(silk);

    Files.writeString(file, "sise = 3");
    assertThat(loadedBy(Player::reset)).isSameAs(edited);
    assertThat(complaints.take()).contains("own.toml:1: ");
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
