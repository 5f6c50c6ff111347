package dev.clu.cloth.export;

import dev.clu.cloth.scene.SceneSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A PC2 file, with the mesh that it moves beside it as an OBJ file. */
final class PointCache implements Export {
  private final Path file;
  private final Path restMesh;
  private final ObjWriter mesh;
  private final Supplier<float[]> particles;
  private final Pc2Writer writer;

  PointCache(Path file, SceneSpec scene, Supplier<float[]> particles, Predicate<Path> isInput)
      throws IOException {
    this.file = file;
    this.particles = particles;
    mesh = new ObjWriter(scene, file);
    restMesh = restMeshFor(file, isInput);
    // First, so that an existing cache is left as it was if a frame doesn't fit in memory.
    AtomicFile.write(restMesh, out -> mesh.write(particles.get(), false, out));
    writer = new Pc2Writer(file, mesh.vertexCount());
  }

  /**
   * Chooses a name for the rest mesh. The user didn't name this file, so it may replace only a mesh
   * that this program wrote, and that the scene doesn't read.
   */
  private static Path restMeshFor(Path cache, Predicate<Path> isInput) throws IOException {
    Path candidate = AtomicFile.sibling(cache, ".obj");
    for (int i = 1;
        Files.exists(candidate) && (!ObjWriter.wrote(candidate) || isInput.test(candidate));
        i++) {
      candidate = AtomicFile.sibling(cache, i == 1 ? "-rest.obj" : "-rest" + i + ".obj");
    }
    return candidate;
  }

  @Override
  public void addFrame() throws IOException {
    writer.append(mesh.vertices(particles.get()));
  }

  @Override
  public String describe() {
    return file.toAbsolutePath() + " and its mesh, " + restMesh.getFileName();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
