// Notices a state that has blown up.
#include "particles.cl"

// In metres. Cloth gets this far only on its way to infinity.
#define MAX_DISTANCE 1e9f

// Raises the flag if a position is wild or not a number. Range: at least (particles).
kernel void find_non_finite(global const float* state, Layout layout, global int* flag) {
  if (get_global_id(0) >= particle_count(layout)) return;
  const float3 p = position_at(state, place_of(get_global_id(0), layout), layout);
  if (!(inner(p, p) < MAX_DISTANCE * MAX_DISTANCE) && !*flag) atomic_xchg(flag, 1);
}
