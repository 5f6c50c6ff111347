// The obvious kernel: a work-item a particle, twelve springs each, one step a launch. `cloth bench`
// measures the tuned kernels against it.
//
// Range: at least (columns, rows).
#define WIDTH 1
#include "physics.cl"

kernel void step_plain(STEP_PARAMETERS) {
  const Setting in = SETTING;
  const int column = get_global_id(0), row = get_global_id(1), pitch = layout.pitch;
  if (column >= layout.columns || row >= layout.rows) return;

  const Particle p = load_particle(from + state_index(column, row, pitch), pitch);
  Vec3 acceleration = gravity(&in);
#pragma unroll
  for (int down = -2; down <= 2; down++) {
#pragma unroll
    for (int across = -2; across <= 2; across++) {
      const int distance_squared = across * across + down * down;
      const int i = column + across;
      const int j = row + down;
      if (distance_squared == 0 || distance_squared > 4) continue;
      if (i < 0 || i >= layout.columns || j < 0 || j >= layout.rows) continue;
      const Particle other = load_particle(from + state_index(i, j, pitch), pitch);
      const real t =
          grid_tension(&in, spring_plane(across, down), min(column, i), max(row, j), p, other);
      acceleration = pulled(acceleration, p.position, other.position, t);
    }
  }
  store_particle(advance(&in, p, acceleration, row * pitch + column),
                 to + state_index(column, row, pitch), pitch);
}
