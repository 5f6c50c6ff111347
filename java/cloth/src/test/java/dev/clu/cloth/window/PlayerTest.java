package dev.clu.cloth.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.scene.BuiltInScene;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.solver.Solver;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Drives the window's loop through its controls, with no window. */
@Timeout(120)
class PlayerTest {
  private static final Scene SCENE = BuiltInScene.BALL.withSize(12);
  private static final int PAUSE_AT = 7;

  private final Controls controls = new Controls(Camera.framing(SCENE), 64, 48);
  private final BlockingQueue<Player.Shot> shots = new LinkedBlockingQueue<>();
  private final FutureTask<Boolean> playing = new FutureTask<>(this::play);

  private boolean play() throws InterruptedException {
    try (Solver solver = new Solver(TestDevice.get(), SCENE);
        Renderer renderer = new Renderer(TestDevice.get(), solver)) {
      new Player(solver, renderer, controls, Player.FINE_SAMPLES, PAUSE_AT).play(shots::add);
    }
    return true;
  }

  @BeforeEach
  void startPlaying() {
    new Thread(playing, "player").start();
  }

  @AfterEach
  void quittingEndsTheLoop() throws Exception {
    controls.quit();
    assertThat(playing.get()).isTrue();
  }

  private Player.Shot next(Predicate<Player.Shot> wanted) throws Exception {
    while (true) {
      Player.Shot shot = shots.poll(50, TimeUnit.MILLISECONDS);
      if (shot != null && wanted.test(shot)) {
        return shot;
      }
      if (playing.isDone()) {
        throw new AssertionError("the player ended with " + playing.get());
      }
    }
  }

  @Test
  void itPausesAtTheGivenFrameAndPlaysOnWhenAsked() throws Exception {
    assertThat(next(Player.Shot::paused).frame()).isEqualTo(PAUSE_AT);
    controls.togglePause();
    assertThat(next(shot -> shot.frame() > PAUSE_AT).paused()).isFalse();
  }

  @Test
  void resetShowsTheFirstPictureAgain() throws Exception {
    Picture first = next(shot -> true).picture();
    assertThat(next(Player.Shot::paused).picture().pixels()).isNotEqualTo(first.pixels());
    controls.reset();
    Player.Shot again = next(shot -> true);
    assertThat(again.frame()).isZero();
    assertThat(again.picture().pixels()).isEqualTo(first.pixels());
  }

  @Test
  void orbitingAndResizingRedrawAPausedScene() throws Exception {
    Picture before = next(Player.Shot::paused).picture();
    controls.moveCamera(camera -> camera.orbited(1, 0.2));
    Player.Shot orbited = next(shot -> true);
    assertThat(orbited.frame()).isEqualTo(PAUSE_AT);
    assertThat(orbited.picture().pixels()).isNotEqualTo(before.pixels());
    controls.resize(33, 0);
    assertThat(next(shot -> true).picture().pixels()).hasSize(33);
  }
}
