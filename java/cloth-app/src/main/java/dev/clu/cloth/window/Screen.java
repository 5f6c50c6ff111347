package dev.clu.cloth.window;

import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.scene.SceneSpec;

/** Receives a {@link Player}'s pictures and messages. It is called on the player's thread. */
interface Screen {
  /** A picture, with the state of play that the status bar shows beside it. */
  record Snapshot(Picture picture, int frame, boolean paused, Pacer.Rates rates) {}

  void show(Snapshot snapshot);

  /** Reports the scene that is now playing, after a load has succeeded or failed. */
  void loaded(Selection selection, SceneSpec scene);

  /** Shows a line of progress, such as the file that is being loaded or has been saved. */
  void showStatus(String message);

  void showError(String problem);
}
