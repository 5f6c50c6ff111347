package dev.clu.cloth.window;

import java.util.function.Consumer;

/** Posts requests from Swing's thread, for the {@link Player} to carry out on its own thread. */
@FunctionalInterface
interface PlayerRequests {
  void post(Consumer<Player> request);
}
