// The obvious kernel: a work-item a particle, twelve springs each, one step a launch. `cloth bench`
// measures the tuned kernels against it.
//
// Range: at least (columns, rows).
#define WIDTH 1
#include "physics.cl"

kernel void step_plain(STEP_PARAMETERS) {
  const StepInput in = STEP_INPUT;
  const int column = get_global_id(0), row = get_global_id(1), pitch = layout.pitch;
  if (column >= layout.columns || row >= layout.rows) return;

  const Particle p = load_particle(from + state_index(column, row, pitch), pitch);
  Vec3 acceleration = gravity(&in);
#pragma unroll
  for (int down = -2; down <= 2; down++) {
#pragma unroll
    for (int across = -2; across <= 2; across++) {
      if (!is_spring(across, down) || !has_neighbour(layout, column, row, across, down)) continue;
      const Particle other =
          load_particle(from + state_index(column + across, row + down, pitch), pitch);
      acceleration = pulled_towards(&in, acceleration, column, row, across, down, true, p, other);
    }
  }
  store_particle(advance(&in, p, acceleration, row * pitch + column),
                 to + state_index(column, row, pitch), pitch);
}
