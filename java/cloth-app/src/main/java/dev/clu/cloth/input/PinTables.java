package dev.clu.cloth.input;

import static java.util.Objects.requireNonNull;

import dev.clu.cloth.geometry.Faces;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Shape;
import dev.clu.cloth.scene.Sheet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Finds the particles that each of a scene file's {@code [[pin]]}s holds. */
final class PinTables {
  private static final int MAX_PINS = 1_000_000;

  /** The most that may choose by group or by region, each of which looks at a whole cloth. */
  private static final int MAX_SEARCHES = 256;

  private long count;
  private int searches;

  /** Returns the particles of {@code shape} that all of the table's keys choose. */
  BitSet read(Table pin, Shape shape) {
    pin.allowing(
        List.of("cloth", "group", "min", "max", "follow", "keys"), "across", "down", "vertices");
    boolean hasRegion = pin.has("min") || pin.has("max");
    if ((hasRegion || pin.has("group")) && ++searches > MAX_SEARCHES) {
      throw pin.mistake(
          hasRegion ? "min" : "group",
          "passes the limit of " + MAX_SEARCHES + " pins by group or region");
    }
    BitSet chosen =
        shape instanceof Sheet sheet
            ? ofSheet(pin, sheet)
            : ofMesh(pin, ((Garment) shape).model(), hasRegion);
    if (hasRegion) {
      Vec3 min = pin.vector("min", Vec3.all(-Table.MAX_COORDINATE));
      Vec3 max = pin.vector("max", Vec3.all(Table.MAX_COORDINATE));
      // A vertex that was meant to lie on the region's edge may have been rounded off it.
      IntPredicate isOutside =
          i ->
              shape.start(i).distanceTo(shape.start(i).max(min).min(max)) > 1e-6
                  || !min.min(max).equals(min);
      Arrays.stream(chosen.stream().filter(isOutside).toArray()).forEach(chosen::clear);
      if (chosen.isEmpty()) {
        Bounds own = shape.bounds();
        throw pin.mistake(
            pin.has("min") ? "min" : "max",
            "leaves no vertex to pin; the cloth starts between "
                + brief(own.min())
                + " and "
                + brief(own.max()));
      }
    }
    count += chosen.cardinality();
    if (count > MAX_PINS && (shape instanceof Sheet || pin.isVersion2())) {
      throw pin.mistake(
          "across", "and 'down' bring the pinned particles past the limit of " + MAX_PINS);
    }
    return chosen;
  }

  private static String brief(Vec3 point) {
    return String.format(Locale.ROOT, "[%.3f, %.3f, %.3f]", point.x(), point.y(), point.z());
  }

  private static BitSet ofSheet(Table pin, Sheet sheet) {
    pin.forbid("is for a mesh; a sheet's pins take 'across' and 'down'", "vertices", "group");
    int[] across = span(pin, "across", sheet.columns());
    int[] down = span(pin, "down", sheet.rows());
    BitSet chosen = new BitSet();
    for (int row = down[0]; row < down[1]; row++) {
      chosen.set(row * sheet.columns() + across[0], row * sheet.columns() + across[1]);
    }
    return chosen;
  }

  /** Returns the first of {@code count} particles that a range of shares covers, and the end. */
  private static int[] span(Table pin, String key, int count) {
    double[] shares = Objects.requireNonNullElse(pin.numbers(key, 2, 0, 1), new double[] {0, 1});
    if (shares[0] > shares[1]) {
      throw pin.mistake(key, "must give the lower end first");
    }
    return new int[] {
      (int) Math.round(shares[0] * (count - 1)), (int) Math.round(shares[1] * (count - 1)) + 1
    };
  }

  private static BitSet ofMesh(Table pin, Model model, boolean hasRegion) {
    pin.forbid("is for a sheet; a mesh's pins take 'vertices'", "across", "down");
    IntStream vertices;
    if (pin.has("group")) {
      pin.forbid("can't be used with 'group'", "vertices");
      vertices = groupOf(pin, model.faces());
    } else if (hasRegion && !pin.has("vertices")) {
      vertices = IntStream.range(0, model.vertexCount());
    } else {
      pin.require("vertices");
      vertices =
          Arrays.stream(requireNonNull(pin.numbers("vertices", 0, 1, model.vertexCount())))
              .mapToInt(number -> fromZero(pin, number));
    }
    BitSet chosen = new BitSet();
    vertices.map(model::welded).filter(particle -> particle != Model.UNUSED).forEach(chosen::set);
    return chosen;
  }

  private static IntStream groupOf(Table pin, Faces faces) {
    List<String> names = faces.groupNames();
    return faces.group(names.get(pin.indexOf("group", names))).stream()
        .flatMap(face -> Arrays.stream(faces.vertices(face)));
  }

  private static int fromZero(Table pin, double vertex) {
    if (vertex != Math.rint(vertex)) {
      throw pin.mistake("vertices", "must be whole numbers, but one is " + vertex);
    }
    return (int) vertex - 1;
  }
}
