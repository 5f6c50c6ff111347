// Keeps layers of cloth apart. Particles that are nearer than the thickness, and weren't neighbours
// at the start, push on each other like a spring with a dashpot and Coulomb friction.
//
// Before each step, `bin_particles` puts every particle on the linked list for its cell of a
// spatial hash, and `repel` walks the 27 lists around each. The order of a list depends on the
// order of work-items, so pushes are summed as integers, which give the same bits in any order.
#include "../cloth/particles.cl"

#define END_OF_LIST (-1)

// Particles that start within this many thicknesses of each other are neighbours.
#define NEIGHBOURHOOD 1.25f

// For one contact, h^2 K and h C with the step h. Eight such contacts in line fill the share of the
// stability bound that SelfCollision.java sets aside.
#define STIFFNESS 0.08f
#define DAMPING 0.08f

// Pushes are summed in fixed point, with this many units to 1 m/s.
#define FIXED_POINT 1048576.0f

// In a table of 4096 or more, these factors give the 27 cells of any block different buckets.
#define HASH_PER_Y 0x9E3779B1u
#define HASH_PER_Z 0x85EBCA6Bu

static inline uint hash_of_cell(float3 p, float thickness) {
  const float3 place = p / thickness;
  const int3 truncated = convert_int3(fabs(place) < 1e9f ? place : 0.0f);
  const uint3 cell = as_uint3(truncated + (place < convert_float3(truncated)));  // true is -1
  return cell.x + cell.y * HASH_PER_Y + cell.z * HASH_PER_Z;
}

// Copies each particle to `nodes`, with the next on its list in w, and to `velocities`. It also
// empties the lists that the next step will use. Range: at least (particles).
kernel void bin_particles(global const float* state, Layout layout, float thickness, int buckets,
                          global int* heads, global int* next_heads, global float4* nodes,
                          global float3* velocities) {
  const int particle = get_global_id(0);
  for (int b = particle; b < buckets; b += get_global_size(0)) next_heads[b] = END_OF_LIST;
  if (particle >= particle_count(layout)) return;
  const int place = place_of(particle, layout);
  const float3 p = position_at(state, place, layout);
  global int* head = heads + (hash_of_cell(p, thickness) & (buckets - 1));
  const int next = inner(p, p) < 1e16f ? atomic_xchg(head, particle) : END_OF_LIST;
  nodes[particle] = (float4)(p, as_float(next));
  velocities[particle] = velocity_at(state, place, layout);
}

// The change in a particle's velocity from one of equal mass, which is `away` behind it.
static inline float3 push(float3 away, float3 relative_velocity, float thickness, float friction,
                          float step_rate) {
  const float3 normal = unit(away);
  const float parting = inner(relative_velocity, normal);
  const float overlap = thickness - inner(away, normal);
  const float pressure = fmax(STIFFNESS * overlap * step_rate - DAMPING * parting, 0.0f);
  const float3 sliding = relative_velocity - normal * parting;
  const float grip = fmin(friction * pressure * rsqrt(inner(sliding, sliding) + 1e-30f), DAMPING);
  return normal * pressure - sliding * grip;
}

// `starts` has where each particle started, and its mass in w. Range: at least (particles).
kernel void repel(global float* state, Layout layout, float thickness, int buckets,
                  global const int* heads, global const float4* nodes,
                  global const float3* velocities, global const float4* starts, float friction,
                  float step_rate) {
  const int particle = get_global_id(0);
  if (particle >= particle_count(layout)) return;
  const float3 p = nodes[particle].xyz, v = velocities[particle];
  const float4 start = starts[particle];
  const uint middle = hash_of_cell(p, thickness);
  const float contact = thickness * thickness;

  // Most lists are empty. Collecting the others without a branch avoids mispredictions on a CPU.
  int lists[27], count = 0;
#pragma unroll
  for (int k = 0; k < 27; k++) {
    const uint hash = middle + (k % 3 - 1) + (k / 3 % 3 - 1) * HASH_PER_Y + (k / 9 - 1) * HASH_PER_Z;
    const int first = heads[hash & (buckets - 1)];
    lists[count] = first;
    count += first != END_OF_LIST;
  }
  int3 sum = 0;
  for (int k = 0; k < count; k++) {
    for (int next = lists[k]; next != END_OF_LIST;) {
      const int other = next;
      const float4 node = nodes[other];
      next = as_int(node.w);
      const float3 away = p - node.xyz;
      const float4 other_start = starts[other];
      const float3 at_start = start.xyz - other_start.xyz;
      const bool is_near = inner(away, away) < contact;
      const bool was_apart = inner(at_start, at_start) > NEIGHBOURHOOD * NEIGHBOURHOOD * contact;
      if (!(is_near & was_apart)) continue;
      const float share = 2.0f * other_start.w / (start.w + other_start.w);
      sum += convert_int3(push(away, v - velocities[other], thickness, friction, step_rate) *
                          (share * FIXED_POINT));
    }
  }
  set_velocity(state, place_of(particle, layout), layout, v + convert_float3(sum) / FIXED_POINT);
}
