package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.model.Incident;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Collects what the user must be told, from the device and from the host. */
final class Incidents {
  private record Mishap(int particle, Vec3 place, double seconds) {}

  /** Where and when a kernel first found each particle crushed, or zeros. */
  final CLBuffer<float[]> crushes;

  private final Assembly assembly;
  private final Map<Integer, Mishap> known = new HashMap<>();
  private final List<Incident> ofStart = new ArrayList<>();

  Incidents(Workspace workspace, Assembly assembly) {
    this.assembly = assembly;
    crushes = workspace.floats(4L * assembly.particles);
  }

  void atStart(Incident.Kind kind, BitSet particles) {
    add(
        kind,
        particles.stream().mapToObj(i -> new Mishap(i, assembly.start.vertex(i), 0)).toList(),
        ofStart);
  }

  void crushed(int particle, Vec3 place, double seconds) {
    known.merge(
        particle, new Mishap(particle, place, seconds), (a, b) -> a.seconds <= b.seconds ? a : b);
  }

  /** Waits for the device, and returns the incidents. */
  List<Incident> list() {
    float[] found = crushes.read();
    IntStream.range(0, assembly.particles)
        .filter(i -> found[4 * i + 3] > 0)
        .forEach(
            i ->
                crushed(
                    i,
                    new Vec3(found[4 * i], found[4 * i + 1], found[4 * i + 2]),
                    found[4 * i + 3]));
    List<Incident> incidents = new ArrayList<>(ofStart);
    add(Incident.Kind.CRUSHED, List.copyOf(known.values()), incidents);
    return List.copyOf(incidents);
  }

  private void add(Incident.Kind kind, List<Mishap> all, List<Incident> incidents) {
    all.stream()
        .sorted(Comparator.comparingDouble(Mishap::seconds).thenComparingInt(Mishap::particle))
        .collect(
            Collectors.groupingBy(
                each -> assembly.partOf(each.particle), TreeMap::new, Collectors.toList()))
        .forEach(
            (cloth, own) -> {
              Mishap first = own.get(0);
              int vertex = first.particle - assembly.parts.get(cloth).firstParticle();
              incidents.add(
                  new Incident(kind, cloth, vertex, first.place, first.seconds, own.size()));
            });
  }
}
