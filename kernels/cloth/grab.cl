// Moves the patch of cloth that the user is dragging. It sets velocities and not positions, so
// colliders and pins still constrain the patch.
#include "particles.cl"

// The fastest that the patch is dragged, in m/s.
#define TOP_SPEED 6.0f

// Gives all the held particles the velocity that takes held[0] towards `target`: `rate` times the
// distance that remains, up to TOP_SPEED.
// Range: at least (count).
kernel void pull(global float* state, Layout layout, global const int* held, int count,
                 float3 target, float rate) {
  if (get_global_id(0) >= count) return;
  const float3 offset = target - position_at(state, place_of(held[0], layout), layout);
  const float3 velocity = offset * fmin(rate, TOP_SPEED * rsqrt(inner(offset, offset) + 1e-30f));
  set_velocity(state, place_of(held[get_global_id(0)], layout), layout, velocity);
}
