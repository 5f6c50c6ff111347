// Finds the cloth that crosses or touches other cloth at the start, or crosses a collider.
#include "tree.cl"

// Nearer than this share of the skins' thickness is touching.
#define TOUCHING 0.005f

static bool pierces(float3 from, float3 to, float3 a, float3 b, float3 c) {
  const float3 normal = cross(b - a, c - a), way = to - from;
  const float3 turns =
      (float3)(inner(way, cross(a - from, b - from)), inner(way, cross(b - from, c - from)),
               inner(way, cross(c - from, a - from)));
  const float before = inner(normal, from - a), after = inner(normal, to - a);
  // In a flat cloth these would be mere rounding.
  const bool is_steep =
      fabs(before - after) > 1e-3f * sqrt(inner(normal, normal) * inner(way, way));
  return is_steep && (before < 0.0f) != (after < 0.0f) &&
         (all(turns >= 0.0f) || all(turns <= 0.0f));
}

// The distance between an edge and a triangle that it doesn't pierce.
static float distance_between(global const float4* points, int4 edge, int4 face) {
  const int4 quads[] = {(int4)(edge.x, face.xyz), (int4)(edge.y, face.xyz),
                        (int4)(edge.xy, face.xy), (int4)(edge.xy, face.yz),
                        (int4)(edge.xy, face.zx)};
  float least = INFINITY;
  for (int k = 0; k < 5; k++)
    least = lesser(least, nearest(quad_at(points, quads[k]), k >= 2).distance);
  return least;
}

enum { CROSSES_CLOTH = 1, CROSSES_COLLIDER = 2 };

// Each triangle of a cloth looks at the range of elements `edges`, and each edge at `triangles`,
// which are the colliders'. Range: at least (count).
kernel void find_tangles(global const Trait* traits, global const float4* starts,
                         global const float4* velocities, global const Element* elements, int count,
                         int first_element, global const float8* nodes, int2 edges, int2 triangles,
                         global int* tangles) {
  if (get_global_id(0) >= count) return;
  const int4 own = elements[get_global_id(0)].points;
  if (own.w < EDGE || traits[own.x].piece == COLLIDER) return;
  const Points points = {traits, starts, starts, velocities, 0.0f};
  const Box box = box_around(points, own, own.w == EDGE ? triangles : edges);
  Walk walk = walk_within(nodes, first_element, own, box);
  for (int index; (index = next_element(&walk)) >= 0;) {
    const int4 other = elements[index].points;
    const int4 edge = own.w == EDGE ? own : other, face = own.w == EDGE ? other : own;
    const bool is_cloth = traits[other.x].piece != COLLIDER;
    const float touching = TOUCHING * (traits[own.x].rest.w + traits[other.x].rest.w);
    if (pierces(starts[edge.x].xyz, starts[edge.y].xyz, starts[face.x].xyz, starts[face.y].xyz,
                starts[face.z].xyz) ||
        (is_cloth && distance_between(starts, edge, face) < touching)) {
      const int members[] = {own.x, own.y, own.z, other.x, other.y};
      for (int k = 0; k < (is_cloth ? 5 : 3); k++) {
        atomic_or(tangles + members[k], is_cloth ? CROSSES_CLOTH : CROSSES_COLLIDER);
      }
    }
  }
}
