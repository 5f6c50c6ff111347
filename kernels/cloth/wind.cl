// The air's drag and lift on the cloth, over a few steps at once.
//
// Drag shortens a particle's velocity through the air, by the exact solution for a force that grows
// with its square. Lift turns that velocity towards the cloth's plane. Neither can lengthen it, so
// no wind is too strong and no cloth too light.
#include "particles.cl"

// The drag coefficient of cloth that lies along the flow.
#define SKIN_FRICTION 0.02f

// Gusts are waves that pass through the scene: radians a second, and radians a metre.
#define GUST_RATES (float4)(1.3f, 3.7f, 2.3f, 5.1f)
#define GUST_WAVES_X (float4)(-0.9f, -2.6f, -3.1f, 1.7f)
#define GUST_WAVES_Y (float4)(0.4f, 1.9f, -2.2f, 3.3f)
#define GUST_WAVES_Z (float4)(0.7f, -1.5f, 2.4f, -2.9f)

static inline float3 air_velocity(float3 mean, float gusts, float3 p, float seconds) {
  const float4 waves = native_sin(GUST_RATES * seconds + GUST_WAVES_X * p.x + GUST_WAVES_Y * p.y +
                                  GUST_WAVES_Z * p.z);
  const float surge = 0.6f * waves.x + 0.25f * waves.y;
  const float3 swirl = 0.25f * (float3)(waves.z, waves.w, waves.y * waves.z);
  return mean + gusts * (mean * surge + swirl * sqrt(inner(mean, mean)));
}

// `exposure` is the air's density times the time to cover, over twice the cloth's density.
// Range: at least (count).
kernel void apply_wind(global float* state, Layout layout, global const int* fans,
                       float torn_length, int first, int count, float3 mean, float gusts,
                       float drag, float lift, float exposure, float seconds) {
  if (get_global_id(0) >= count) return;
  const int particle = first + get_global_id(0);
  const int place = place_of(particle, layout);
  const float3 air = air_velocity(mean, gusts, position_at(state, place, layout), seconds);
  const float3 through_air = velocity_at(state, place, layout) - air;
  const float speed = sqrt(inner(through_air, through_air));
  const float3 heading = unit(through_air);
  const float3 normal = normal_at(state, layout, fans, particle, torn_length);
  const float facing = inner(heading, normal);

  const float turn = lift * exposure * speed;
  const float3 turned = unit(heading - (normal - heading * facing) * (facing * turn / (1 + turn)));
  const float slowing = (drag * fabs(facing) + SKIN_FRICTION) * exposure * speed;
  set_velocity(state, place, layout, air + turned * (speed / (1 + slowing)));
}
