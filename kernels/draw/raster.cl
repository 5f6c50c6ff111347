// A depth-buffer rasteriser, used for the camera and for the lights.
//
// Depths are positive floats, whose bits order as ints do, so atomic_min keeps the nearest. With
// 32-bit atomics, finding which triangle that is takes a second pass. Neither pass depends on the
// order of work-items, so a state always gives the same picture.
#include "triangle.cl"

#define NOTHING_DRAWN 1e30f
#define NEAREST_DEPTH 0.05f

// Points snap to this fraction of a sample. Barycentric weights of small triangles are then exact,
// and no sample falls between two neighbours.
#define SUBSAMPLES 16.0f

// Less than any weight that snapped points can give. Adding it puts an edge inside its triangle.
#define ON_EDGE (0.5f / (SUBSAMPLES * SUBSAMPLES))

// The rows of `matrix` give x w, y w, depth and w. The points after the cloth's are drawn
// `depth_bias` deeper. Range: at least (count).
kernel void project(global const float3* points, int cloth_points, int count, float16 matrix,
                    float depth_bias, global float3* projected) {
  const int index = get_global_id(0);
  if (index >= count) return;
  const float3 p = points[index];
  const float4 q = matrix.s048c * p.x + matrix.s159d * p.y + matrix.s26ae * p.z + matrix.s37bf;
  projected[index] = (float3)(floor(q.xy * (SUBSAMPLES / q.w) + 0.5f) / SUBSAMPLES,
                              index < cloth_points ? q.z : q.z + depth_bias);
}

// `triangle_ids` may be null. Range: at least (width, height).
kernel void clear(int width, int height, global int* depths, global int* triangle_ids) {
  if (get_global_id(0) >= width || get_global_id(1) >= height) return;
  const int sample = get_global_id(1) * width + get_global_id(0);
  depths[sample] = as_int(NOTHING_DRAWN);
  if (triangle_ids) triangle_ids[sample] = NO_TRIANGLE;
}

static inline float least(float3 v) { return min(min(v.x, v.y), v.z); }

static inline float greatest(float3 v) { return max(max(v.x, v.y), v.z); }

// How many of a line of `count` samples have their centres before a coordinate.
static inline int samples_before(float coordinate, int count) {
  return (int)min(max(coordinate + 0.5f, 0.0f), (float)count);
}

// Draws one triangle for each work-item. Without `triangle_ids`, it keeps the nearest depth at each
// sample. With them, it records which triangle gave that depth. One kernel does both passes, so
// that both compute the same bits. Of the first `tearable` triangles, those whose strain is over 1
// are left out as holes.
// Range: at least (count).
kernel void rasterise(global const float3* projected, global const int* all_corners, int count,
                      global const float* strains, int tearable, int width,
                      int height, global int* depths, global int* triangle_ids) {
  const int triangle = get_global_id(0);
  if (triangle >= count || (triangle < tearable && strains[triangle] > 1.0f)) return;
  const int3 corners = triangle_corners(all_corners, triangle);
  const float3 a = projected[corners.x], b = projected[corners.y], c = projected[corners.z];
  // Written so that a NaN fails too.
  if (!(a.z > NEAREST_DEPTH && b.z > NEAREST_DEPTH && c.z > NEAREST_DEPTH)) return;
  const Weights w = triangle_weights(a, b, c);
  if (w.area == 0.0f) return;

  // Along a row each weight is linear in x, and bounds the triangle where it crosses zero: on the
  // left if it is rising, and else on the right. A level weight is given a slight rise.
  const float side_up = copysign(1.0f, w.area);
  const float3 rise = w.per_x * side_up + 1e-20f;
  const float3 run = -1.0f / rise;
  const float3 depths_over_area = (float3)(a.z, b.z, c.z) / w.area;
  const float3 corner_rows = (float3)(a.y, b.y, c.y);
  const int end_row = samples_before(greatest(corner_rows) + ON_EDGE, height);
  for (int y = samples_before(least(corner_rows) - ON_EDGE, height); y < end_row; y++) {
    const float3 crossings = a.x + (weights_along(&w, y) * side_up + ON_EDGE) * run;
    const int start = samples_before(greatest(rise > 0.0f ? crossings : 0.0f), width);
    const int end = samples_before(least(rise > 0.0f ? NOTHING_DRAWN : crossings), width);
    for (int x = start; x < end; x++) {
      const int depth = as_int(weigh(weights_at(&w, x, y), depths_over_area));
      const int sample = y * width + x;
      if (!triangle_ids) {
        atomic_min(depths + sample, depth);
      } else if (depths[sample] == depth) {
        atomic_max(triangle_ids + sample, triangle);
      }
    }
  }
}
