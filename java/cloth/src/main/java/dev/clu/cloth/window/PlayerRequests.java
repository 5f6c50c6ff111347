package dev.clu.cloth.window;

import java.util.function.Consumer;

/** Passes the user's wishes from Swing's thread to the player's. */
@FunctionalInterface
interface PlayerRequests {
  void post(Consumer<Player> request);
}
