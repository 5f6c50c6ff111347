// Detects a simulation that has diverged.
#include "../cloth/particles.cl"

// A distance from the origin, in metres, that only diverging cloth reaches.
#define MAX_DISTANCE 1e9f

// Sets `flag` if any position is NaN, infinite or beyond MAX_DISTANCE. Range: at least (particles).
kernel void find_non_finite(global const float* state, Layout layout, global int* flag) {
  if (get_global_id(0) >= particle_count(layout)) return;
  const float3 p = position_at(state, place_of(get_global_id(0), layout), layout);
  if (!(inner(p, p) < MAX_DISTANCE * MAX_DISTANCE) && !*flag) atomic_xchg(flag, 1);
}
