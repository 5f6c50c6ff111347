package dev.clu.cloth.input;

import dev.clu.cloth.model.Keyframes;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the {@code keys} of a collider or a pin. */
final class KeyTables {
  private KeyTables() {}

  /** Returns null if there are none. A motion begins at time 0, where the file puts the thing. */
  static @Nullable Keyframes read(Table owner) {
    List<Keyframes.Key> keys = new ArrayList<>();
    for (Table table : owner.tables("keys")) {
      table.allowing("time", "move", "turn").require("time");
      Keyframes.Key key =
          new Keyframes.Key(
              table.number("time", 0, 1e6, 0),
              table.vector("move", Vec3.ZERO),
              table.vector("turn", Vec3.ZERO));
      if (!keys.isEmpty()) {
        table.checking("time", () -> new Keyframes(List.of(keys.get(keys.size() - 1), key)));
      } else if (key.time() > 0) {
        keys.add(new Keyframes.Key(0, Vec3.ZERO, Vec3.ZERO));
      } else if (key.shift().length() + key.degrees().length() > 0) {
        throw table.mistake(
            "time", "is 0, but a key moves a thing from where it starts; place it there instead");
      }
      keys.add(key);
    }
    return keys.isEmpty() ? null : new Keyframes(keys);
  }
}
