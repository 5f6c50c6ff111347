// Finds the surface of a moving collider that is nearest to a particle.
//
// The particle is taken back to where the collider was at the start, and the answer forward again.
#define WIDTH 1
#include "../cloth/colliders.cl"
#include "../contact/nearest.cl"
#include "shared.cl"

// PackedSolid.Kind.
enum { SPHERE, CAPSULE, BOX, MESH, PLANE };

// The record in Colliders.java.
typedef struct {
  float pivot[3];     // at the start of the scene
  float place[3];     // the pivot at the start of the advance
  float velocity[3];  // of the pivot
  float spin[3];      // the axis of its turning, as long as its radians a second
  float axes[9];      // its rotation at the start of the advance
  float skin_speed;   // the greatest speed of a mesh's vertices
  float thickness;    // of its skin
  int kind, is_closed;
  int first_node, first_corner, first_vertex;
} Motion;

// The triangles of all mesh colliders. TriangleTree.java describes the nodes.
typedef struct {
  global const float4* nodes;
  global const int* corners;
  global const float3* vertices;  // a position and a velocity each
} Meshes;

typedef struct {
  float3 normal, velocity;
  float gap;  // negative inside the collider's margin, and infinite if it is far away
  float friction;
  float skins;  // the collider's and the particle's
} Surface;

#define NO_SURFACE {(float3)0.0f, (float3)0.0f, INFINITY, 0.0f, 0.0f}

// Turns v about `spin` for so many seconds, by Rodrigues' formula.
static inline float3 turned(float3 v, float3 spin, float seconds) {
  const float rate = sqrt(inner(spin, spin));
  if (rate == 0.0f) return v;
  const float3 axis = spin / rate, along = axis * inner(axis, v);
  return along + (v - along) * cos(rate * seconds) + cross(axis, v) * sin(rate * seconds);
}

// The nearest point of a mesh within `reach`. A particle behind a closed mesh's face is inside it.
static Surface to_mesh(constant Motion* motion, Meshes meshes, float3 p, float now, float reach) {
  global const float4* nodes = meshes.nodes + 2 * motion->first_node;
  global const float3* vertices = meshes.vertices + 2 * motion->first_vertex;
  Surface nearest = NO_SURFACE;
  float least = reach * reach;
  for (int node = 0, end = nodes[0].w; node < end;) {
    const float4 low = nodes[2 * node], high = nodes[2 * node + 1];
    const float3 below = low.xyz - p, above = p - high.xyz;
    const float3 outside = below > 0.0f ? below : above > 0.0f ? above : 0.0f;
    const bool is_near = inner(outside, outside) < least;
    node = is_near ? node + 1 : (int)low.w;
    if (!is_near || high.w < 0.0f) continue;
    const int3 at = 2 * vload3((int)high.w, meshes.corners + motion->first_corner);
    const float3 a = vertices[at.x] + vertices[at.x + 1] * now;
    const float3 u = vertices[at.y] + vertices[at.y + 1] * now - a;
    const float3 v = vertices[at.z] + vertices[at.z + 1] * now - a;
    bool is_over;
    const float2 shares = nearest_in(u, v, p - a, &is_over);
    const float3 away = p - a - u * shares.x - v * shares.y;
    if (inner(away, away) >= least) continue;
    least = inner(away, away);
    const float3 direction = is_over ? cross(u, v) : away;
    const bool is_turned = is_over && !motion->is_closed && inner(direction, away) < 0.0f;
    nearest.normal = direction / sqrt(inner(direction, direction) + 1e-36f) * (is_turned ? -1 : 1);
    nearest.gap = inner(away, nearest.normal);
    nearest.velocity = vertices[at.x + 1] * (1.0f - shares.x - shares.y) +
                       vertices[at.y + 1] * shares.x + vertices[at.z + 1] * shares.y;
  }
  return nearest;
}

static inline Surface to_solid(constant Collider* solid, int kind, float3 p) {
  const Vec3 point = vec3(p.x, p.y, p.z);
  const Proximity found = kind == SPHERE    ? to_sphere(solid, point)
                          : kind == CAPSULE ? to_capsule(solid, point)
                          : kind == BOX     ? to_box(solid, point)
                                            : to_plane(solid, point);
  const Surface surface = {(float3)(found.normal.x, found.normal.y, found.normal.z), (float3)0.0f,
                           found.gap, 0.0f, 0.0f};
  return surface;
}

static inline float3 triple(constant float* xyz) { return (float3)(xyz[0], xyz[1], xyz[2]); }

// The surface that a particle could meet within `stride`, given that it may be `depth` inside.
static Surface surface_near(constant Collider* solid, constant Motion* motion, Meshes meshes,
                            float3 p, float3 v, float skin, float depth, float now, float stride) {
  const float3 x = triple(motion->axes), y = triple(motion->axes + 3), z = triple(motion->axes + 6);
  const float3 spin = triple(motion->spin);
  const float3 arm = p - triple(motion->place) - triple(motion->velocity) * now;
  const float3 carried = triple(motion->velocity) + cross(spin, arm);
  const float3 unspun = turned(arm, spin, -now);
  const float3 at_start =
      triple(motion->pivot) + (float3)(inner(unspun, x), inner(unspun, y), inner(unspun, z));
  // Twice the way, and some more, allows for a particle that is jerked in the meantime.
  const float speed = sqrt(inner(v - carried, v - carried)) + motion->skin_speed;
  const float way = stride * 2.0f * (speed + 1.0f);
  Surface found;
  if (motion->kind == MESH) {
    found = to_mesh(motion, meshes, at_start, now, solid->margin + skin + way + depth);
    found.gap -= solid->margin;
  } else {
    found = to_solid(solid, motion->kind, at_start);
  }
  found.gap -= skin;
  found.skins = motion->thickness + skin;
  if (!(found.gap < way)) return (Surface)NO_SURFACE;
  found.friction = solid->friction;
  const float3 n = found.normal, own = found.velocity;
  found.normal = turned(x * n.x + y * n.y + z * n.z, spin, now);
  found.velocity = carried + turned(x * own.x + y * own.y + z * own.z, spin, now);
  return found;
}

// Puts the colliders' vertices where they are at `now`, the end of a span, among the points of
// contact. `owners` has each one's collider. Range: at least (count).
kernel void place_colliders(constant Motion* motions, global const float3* vertices,
                            global const int* owners, int count, float now, float span, int first,
                            global const float4* starts, global float4* ends,
                            global float4* velocities) {
  const int vertex = get_global_id(0);
  if (vertex >= count) return;
  constant Motion* motion = motions + owners[vertex];
  const float3 own = vertices[2 * vertex] + vertices[2 * vertex + 1] * now - triple(motion->pivot);
  const float3 arm = triple(motion->axes) * own.x + triple(motion->axes + 3) * own.y +
                     triple(motion->axes + 6) * own.z;
  const float3 end = triple(motion->place) + triple(motion->velocity) * now +
                     turned(arm, triple(motion->spin), now);
  ends[first + vertex] = (float4)(end, 0.0f);
  velocities[first + vertex] = (float4)((end - starts[first + vertex].xyz) / span, 0.0f);
}
