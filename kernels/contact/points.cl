// Copies between the particles' state and the points that contact works on.
#include "../cloth/particles.cl"

// Range: at least (particles).
kernel void capture(global const float* state, Layout layout, global float4* ends,
                    global float4* velocities) {
  const int particle = get_global_id(0);
  if (particle >= particle_count(layout)) return;
  const int place = place_of(particle, layout);
  ends[particle] = (float4)(position_at(state, place, layout), 0.0f);
  velocities[particle] = (float4)(velocity_at(state, place, layout), 0.0f);
}

// Gives each particle of an impact zone the motion that the host has chosen for it.
// Range: at least (particles).
kernel void adopt(global float* state, Layout layout, global float4* ahead,
                  global const float4* starts, global const float4* ends, global float4* velocities,
                  float span) {
  const int particle = get_global_id(0);
  if (particle >= particle_count(layout) || ends[particle].w == 0.0f) return;
  const float3 end = ends[particle].xyz, velocity = (end - starts[particle].xyz) / span;
  set_position(state, place_of(particle, layout), layout, end);
  set_velocity(state, place_of(particle, layout), layout, velocity);
  ahead[particle] = (float4)(end, 0.0f);
  velocities[particle] = (float4)(velocity, 0.0f);
}
