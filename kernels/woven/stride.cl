// Works out all that changes slowly, once for a stride of several steps.
#include "bend.cl"
#include "colliders.cl"

// What holds a particle; see Anchors.java.
typedef struct {
  int pin;       // an entry of the tracks, or -1
  float length;  // of the tether
} Tie;

// Three planes in a row take a vector.
static inline void put(global float* planes, int plane, Layout layout, float3 vector) {
  set_position(planes, plane * layout.pitch, layout, vector);
}

// A surface that is far away becomes a plane with no normal, which pushes nothing.
static inline void put_contact(global float* contact, Layout layout, Surface surface, float3 p,
                               float now) {
  const bool is_near = surface.gap < INFINITY;
  put(contact, NORMAL, layout, surface.normal);
  put(contact, SURFACE_VELOCITY, layout, surface.velocity);
  contact[OFFSET * layout.pitch] =
      is_near ? inner(surface.normal, p - surface.velocity * now) - surface.gap : -FAR;
  contact[FRICTION * layout.pitch] = surface.friction;
}

// `now` is the time from the start of the advance, and `tracks` has each pinned vertex's position
// then, and its velocity. `crushes` gets where and when each particle was first crushed.
// Range: at least (particles).
kernel void prepare(global const float* state, Layout layout, float now, float stride,
                    float3 gravity, global const int* entry_starts, global const int* entries,
                    global const float3* bend_forces, global const float2* responses,
                    global const Tie* ties, global const float3* tracks, float tether_scale,
                    int collider_count, constant Collider* solids, constant Motion* motions,
                    global const float4* nodes, global const int* corners,
                    global const float3* vertices, global const float* skins, global float* depths,
                    float time, global float4* crushes, global float* strides) {
  const int particle = get_global_id(0);
  if (particle >= particle_count(layout)) return;
  global float* own = strides + particle;
  float3 force = 0.0f;
  for (int i = entry_starts[particle], last = entry_starts[particle + 1]; i < last; i += BATCH) {
#pragma unroll
    for (int k = 0; k < BATCH; k++) {
      force += bend_forces[entries[min(i + k, last - 1)]] * (i + k < last ? 1.0f : 0.0f);
    }
  }
  put(own, ACCELERATION, layout, gravity + force * responses[particle].x);

  for (int k = 0; k < 2 && now == 0.0f; k++) {
    const Tie tie = ties[2 * particle + k];
    global float* tether = own + (TETHERS + k * TETHER_PLANES) * layout.pitch;
    put(tether, PEG, layout, tracks[2 * max(tie.pin, 0)]);
    put(tether, PEG_VELOCITY, layout, tracks[2 * max(tie.pin, 0) + 1]);
    tether[LENGTH * layout.pitch] = tie.pin < 0 ? FAR : tie.length * tether_scale;
  }
  if (collider_count == 0) return;

  const int place = place_in_row(particle);
  const float3 p = position_at(state, place, layout), v = velocity_at(state, place, layout);
  const Meshes meshes = {nodes, corners, vertices};
  Surface nearest = NO_SURFACE, second = NO_SURFACE;
  for (int i = 0; i < collider_count; i++) {
    const Surface found = surface_near(solids + i, motions + i, meshes, p, v, skins[particle],
                                       depths[particle], now, stride);
    if (found.gap < nearest.gap) {
      second = nearest, nearest = found;
    } else if (found.gap < second.gap) {
      second = found;
    }
  }
  // A particle that is well inside, and not on its way out, has nowhere to go.
  const float depth = greater(-nearest.gap - nearest.skins, 0.0f);
  if (depth > greater(depths[particle], nearest.skins) && crushes[particle].w == 0.0f) {
    crushes[particle] = (float4)(p, time + stride);
  }
  depths[particle] = depth;
  own[CONTACT_COUNT * layout.pitch] = (nearest.gap < INFINITY) + (second.gap < INFINITY);
  put_contact(own + CONTACTS * layout.pitch, layout, nearest, p, now);
  put_contact(own + (CONTACTS + CONTACT_PLANES) * layout.pitch, layout, second, p, now);
}
