package dev.clu.cloth.scene;

/** A whole simulation, as plain data: it holds no state and knows of no device. */
public record Scene(Sheet sheet, Material material, World world, Timing timing, Focus focus) {
  /** The ball of space that a camera should show. */
  public record Focus(Vec3 centre, double radius) {}

  public int size() {
    return sheet.size();
  }
}
