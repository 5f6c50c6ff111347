package dev.clu.cloth.window;

import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.scene.Scene;

/** What a {@link Player} shows its work on. It is called on the player's thread. */
interface Screen {
  /** A picture, and what to say beside it. */
  record Snapshot(Picture picture, int frame, boolean paused, Pacer.Rates rates) {}

  void show(Snapshot snapshot);

  /** Says what is now playing, or still is after a failure. */
  void loaded(Selection selection, Scene scene);

  /** Says what is being waited for, or what has been done. */
  void showStatus(String message);

  void showError(String problem);
}
