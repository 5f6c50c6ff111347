// A tree of boxes over the elements that can touch; see ElementTree.java.
//
// It is a heap with eight children to a node, whose lowest children are the elements. A box has an
// element's index as its fourth dimension, so a search for a range of elements is just a box too.
#ifndef CONTACT_TREE_CL
#define CONTACT_TREE_CL

#include "nearest.cl"

// What never changes about a point, which is a particle or belongs to a collider.
typedef struct {
  float4 rest;  // w is how far its skin reaches beyond its core
  float core;   // the radius of a sphere or a capsule
  float friction;
  int piece;  // the connected piece of cloth, or COLLIDER
} Trait;

#define COLLIDER (-1)

enum { STITCH, VERTEX, EDGE, TRIANGLE };

typedef struct {
  int4 points;     // the last is repeated to make three, and w is the kind
  int2 triangles;  // it is gone once both are torn; -1 if it never is
  int2 partners;   // the first and the last element that it looks for
} Element;

// The points' ways through the span that has just ended, and their velocities now.
typedef struct {
  global const Trait* traits;
  global const float4* starts;
  global const float4* ends;  // w is the number of the point's impact zone, or 0
  global const float4* velocities;
  float lookahead;  // the longest that the next span may be
} Points;

// The lower corner and the negated upper corner, so that a union is a minimum.
typedef float8 Box;

// How much nearer than its velocity foretells a point may come to another within a span. One that
// moves fast may be stopped short.
ALWAYS_INLINE float slack_of(Points points, int point) {
  const float3 velocity = points.velocities[point].xyz;
  const float skin = points.traits[point].rest.w;
  return 0.25f * skin +
         lesser(0.25f * sqrt(inner(velocity, velocity)) * points.lookahead, 2 * skin);
}

ALWAYS_INLINE Box joined(Box a, Box b) { return a < b ? a : b; }

ALWAYS_INLINE Box box_of(float4 p) { return (Box)(p, -p); }

// Holds an element's way through the last span, and its likely way through the next.
ALWAYS_INLINE Box box_around(Points points, int4 element, int2 indexes) {
  Box box = INFINITY;
#pragma unroll
  for (int k = 0; k < 3; k++) {
    const int point = k == 0 ? element.x : k == 1 ? element.y : element.z;
    const float4 end = points.ends[point];
    box = joined(joined(box, box_of(points.starts[point])),
                 joined(box_of(end), box_of(end + points.velocities[point] * points.lookahead)));
  }
  global const Trait* trait = points.traits + element.x;
  box -= trait->core + trait->rest.w + slack_of(points, element.x);
  box.s3 = indexes.x, box.s7 = -indexes.y;
  return box;
}

ALWAYS_INLINE bool is_gone(Element element, global const int* is_torn) {
  return is_torn && element.triangles.x >= 0 && is_torn[element.triangles.x] &&
         is_torn[element.triangles.y];
}

// Each row of a node has one number of all its children. After those of their boxes come two points
// of each that is an element, so that a search passes over its own neighbours eight at a time.
#define NODE_ROWS 10

ALWAYS_INLINE global float* place_of_child(global float* nodes, int child) {
  return nodes + 8 * NODE_ROWS * (size_t)((child - 1) >> 3) + ((child - 1) & 7);
}

ALWAYS_INLINE void put_box(global float* at, Box box) {
  at[0] = box.s0, at[8] = box.s1, at[16] = box.s2, at[24] = box.s3;
  at[32] = box.s4, at[40] = box.s5, at[48] = box.s6, at[56] = box.s7;
}

// A search in progress. Each byte of `pending` has a bit for each child of one level that is left.
typedef struct {
  global const float8* nodes;
  Box reach;
  int4 own;
  ulong pending;
  int node, first_element;
} Walk;

ALWAYS_INLINE int children_within(global const float8* rows, Box reach, int4 own) {
  const int8 a = as_int8(rows[8]), b = as_int8(rows[9]);
  const int8 is_joined =
      (a == own.x) | (a == own.y) | (a == own.z) | (b == own.x) | (b == own.y) | (b == own.z);
  const int8 meets = (rows[0] <= reach.s4) & (rows[1] <= reach.s5) & (rows[2] <= reach.s6) &
                     (rows[3] <= reach.s7) & (rows[4] <= reach.s0) & (rows[5] <= reach.s1) &
                     (rows[6] <= reach.s2) & (rows[7] <= reach.s3);
  const int8 bits = meets & ~is_joined & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
  const int4 halves = bits.lo | bits.hi;
  return halves.x | halves.y | halves.z | halves.w;
}

ALWAYS_INLINE Walk walk_within(global const float8* nodes, int first_element, int4 own, Box box) {
  const Walk walk = {nodes, -box, own, children_within(nodes, -box, own), 0, first_element};
  return walk;
}

// The next element whose box meets the walk's, and that shares no point with its own; or -1.
ALWAYS_INLINE int next_element(Walk* walk) {
  while (walk->pending != 0) {
    const uint left = walk->pending & 255;
    if (left == 0) {
      walk->pending >>= 8;
      walk->node = (walk->node - 1) >> 3;
      continue;
    }
    const int which = 31 - clz(left), child = 8 * walk->node + 1 + which;
    walk->pending ^= 1 << which;
    if (child >= walk->first_element) return child - walk->first_element;
    walk->node = child;
    walk->pending = walk->pending << 8 | children_within(walk->nodes + NODE_ROWS * (size_t)child,
                                                         walk->reach, walk->own);
  }
  return -1;
}

// `is_torn` is null if nothing tears. Range: at least (count).
kernel void fit_elements(global const Trait* traits, global const float4* starts,
                         global const float4* ends, global const float4* velocities,
                         float lookahead, global const int* is_torn, global const Element* elements,
                         int count, int first_element, global float* nodes) {
  const int index = get_global_id(0);
  if (index >= count) return;
  const Points points = {traits, starts, ends, velocities, lookahead};
  const Element element = elements[index];
  global float* at = place_of_child(nodes, first_element + index);
  put_box(at,
          is_gone(element, is_torn) ? (Box)INFINITY : box_around(points, element.points, index));
  ((global int*)at)[64] = element.points.x, ((global int*)at)[72] = element.points.y;
}

// Gives some nodes of one level the boxes of their children. Range: at least (count).
kernel void fit_level(global float* nodes, int first, int count) {
  if (get_global_id(0) >= count) return;
  const int node = first + get_global_id(0);
  global const float* at = nodes + 8 * NODE_ROWS * (size_t)node;
  Box box = INFINITY;
#pragma unroll
  for (int k = 0; k < 8; k++, at++) {
    box = joined((Box)(at[0], at[8], at[16], at[24], at[32], at[40], at[48], at[56]), box);
  }
  put_box(place_of_child(nodes, node), box);
}

#endif
