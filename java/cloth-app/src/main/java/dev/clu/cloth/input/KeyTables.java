package dev.clu.cloth.input;

import dev.clu.cloth.model.Keyframes;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the {@code keys} of a collider or a pin. */
final class KeyTables {
  private static final Keyframes.Key START = new Keyframes.Key(0, Vec3.ZERO, Vec3.ZERO);

  private KeyTables() {}

  /** Returns null if there are none. A motion begins at time 0, where the file puts the thing. */
  static @Nullable Keyframes read(Table owner) {
    List<Keyframes.Key> keys = new ArrayList<>();
    for (Table table : owner.tables("keys")) {
      table.allowing("time", "move", "turn").require("time");
      Keyframes.Key last = keys.isEmpty() ? START : keys.get(keys.size() - 1);
      Keyframes.Key key =
          new Keyframes.Key(
              table.number("time", 0, 1e6, 0),
              table.vector("move", last.shift()),
              table.vector("turn", last.degrees()));
      if (!keys.isEmpty()) {
        table.checking("time", () -> new Keyframes(List.of(last, key)));
      } else if (key.time() > 0) {
        keys.add(START);
      } else if (key.shift().length() + key.degrees().length() > 0) {
        throw table.mistake(
            "time", "is 0, but a key moves a thing from where it starts; place it there instead");
      }
      keys.add(key);
    }
    return keys.isEmpty() ? null : new Keyframes(keys);
  }
}
