// The obvious kernel: a work-item a particle, twelve springs each, one step a launch. `cloth bench`
// measures the tuned kernels against it.
//
// Range: at least (n, n).
#define WIDTH 1
#include "layout.cl"
#include "physics.cl"

kernel void step_plain(global const float* restrict from, global float* restrict to, int n,
                       int pitch, constant Physics* physics,
                       global const float* restrict mobility) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= n || row >= n) return;

  const Particle p = load_particle(from + state_index(column, row, pitch), pitch);
  Vec3 acceleration = splat3(physics->gravity);
#pragma unroll
  for (int down = -2; down <= 2; down++) {
#pragma unroll
    for (int across = -2; across <= 2; across++) {
      const int distance_squared = across * across + down * down;
      const int i = column + across;
      const int j = row + down;
      if (distance_squared == 0 || distance_squared > 4) continue;
      if (i < 0 || i >= n || j < 0 || j >= n) continue;
      constant Spring* spring = distance_squared == 1   ? &physics->stretch
                                : distance_squared == 2 ? &physics->shear
                                                        : &physics->bend;
      const Particle other = load_particle(from + state_index(i, j, pitch), pitch);
      acceleration = pulled(acceleration, p.position, other.position, tension(spring, p, other));
    }
  }
  store_particle(advance(physics, p, acceleration, mobility, row * pitch + column),
                 to + state_index(column, row, pitch), pitch);
}
