// Where a vertex and a triangle, or two edges, come nearest to each other.
#ifndef CONTACT_NEAREST_CL
#define CONTACT_NEAREST_CL

#include "../cloth/vector.cl"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// The four points of a vertex and a triangle, or of two edges, with one in each lane.
typedef struct {
  float4 x, y, z;
} Quad;

// The mixture of four points that leads from the second element to the first.
typedef struct {
  float4 weights;
  float3 normal;
  float distance;
} Nearest;

// The points are measured from the first, so that rounding doesn't depend on where they are.
ALWAYS_INLINE Quad quad_of(float4 a, float4 b, float4 c, float4 d) {
  b -= a, c -= a, d -= a;
  const Quad quad = {(float4)(0.0f, b.x, c.x, d.x), (float4)(0.0f, b.y, c.y, d.y),
                     (float4)(0.0f, b.z, c.z, d.z)};
  return quad;
}

ALWAYS_INLINE Quad quad_at(global const float4* points, int4 at) {
  return quad_of(points[at.x], points[at.y], points[at.z], points[at.w]);
}

// a + b s
ALWAYS_INLINE Quad advanced(Quad a, Quad b, float s) {
  const Quad quad = {a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
  return quad;
}

ALWAYS_INLINE float3 mixed(Quad quad, float4 weights) {
  const float4 x = quad.x * weights, y = quad.y * weights, z = quad.z * weights;
  return (float3)(x.y + x.z + x.w, y.y + y.z + y.w, z.y + z.z + z.w);
}

ALWAYS_INLINE float greater(float a, float b) { return a > b ? a : b; }

ALWAYS_INLINE float lesser(float a, float b) { return a < b ? a : b; }

ALWAYS_INLINE float in_unit(float share) { return lesser(greater(share, 0.0f), 1.0f); }

// The room between the two elements along any unit vector. They are at least this far apart.
ALWAYS_INLINE float separation(Quad quad, bool are_edges, float3 normal) {
  const float4 heights = quad.x * normal.x + quad.y * normal.y + quad.z * normal.z;
  const float top = greater(heights.z, heights.w);
  return are_edges ? lesser(heights.y, 0.0f) - top : -greater(heights.y, top);
}

// The share of the way along a side at which it comes nearest to a point.
ALWAYS_INLINE float foot_on(float3 side, float3 offset) {
  return in_unit(inner(side, offset) / (inner(side, side) + 1e-30f));
}

// The point of a triangle that is nearest to `offset`, as shares of its sides u and v.
ALWAYS_INLINE float2 nearest_in(float3 u, float3 v, float3 offset, bool* is_over) {
  const float uu = inner(u, u), uv = inner(u, v), vv = inner(v, v);
  const float along_u = inner(u, offset), along_v = inner(v, offset), area = uu * vv - uv * uv;
  const float2 shares = (float2)(vv * along_u - uv * along_v, uu * along_v - uv * along_u);
  *is_over = (shares.x >= 0.0f) & (shares.y >= 0.0f) & (shares.x + shares.y < area);
  if (*is_over) return shares / area;
  // Each lane has the nearest point of one side: u, v, and the far side twice.
  const float far = along_v - along_u - uv + uu, far_squared = uu + vv - 2.0f * uv;
  float4 feet = (float4)(along_u, along_v, far, far) /
                ((float4)(uu, vv, far_squared, far_squared) + 1e-30f);
  feet = feet > 0.0f ? (feet < 1.0f ? feet : 1.0f) : 0.0f;
  const float4 s = (float4)(feet.x, 0.0f, 1.0f - feet.zw), t = (float4)(0.0f, feet.yzw);
  const float4 x = offset.x - u.x * s - v.x * t, y = offset.y - u.y * s - v.y * t,
               z = offset.z - u.z * s - v.z * t;
  const float4 squares = x * x + y * y + z * z;
  const float2 near = squares.x < squares.y ? (float2)(s.x, t.x) : (float2)(s.y, t.y);
  return lesser(squares.x, squares.y) < squares.z ? near : (float2)(s.z, t.z);
}

// The nearest points of the edge u from the origin and the edge v from `start`, as shares of each.
ALWAYS_INLINE float2 nearest_on(float3 u, float3 start, float3 v) {
  // Cross products keep their digits when the edges are nearly parallel.
  const float3 across = cross(u, v);
  const float s = in_unit(inner(cross(start, v), across) / (inner(across, across) + 1e-36f));
  const float t = foot_on(v, u * s - start);
  return (float2)(foot_on(u, start + v * t), t);
}

ALWAYS_INLINE Nearest nearest(Quad quad, bool are_edges) {
  const float3 b = (float3)(quad.x.y, quad.y.y, quad.z.y),
               c = (float3)(quad.x.z, quad.y.z, quad.z.z),
               d = (float3)(quad.x.w, quad.y.w, quad.z.w);
  Nearest found;
  if (are_edges) {
    const float2 shares = nearest_on(b, c, d - c);
    found.weights = (float4)(1.0f - shares.x, shares.x, shares.y - 1.0f, -shares.y);
  } else {
    bool is_over;
    const float2 shares = nearest_in(c - b, d - b, -b, &is_over);
    found.weights = (float4)(1.0f, shares.x + shares.y - 1.0f, -shares);
  }
  const float3 away = mixed(quad, found.weights);
  found.distance = sqrt(inner(away, away) + 1e-30f);
  found.normal = away * (1.0f / found.distance);
  return found;
}

// Rounding tilts the normal that `nearest` finds, if long elements are very near. This one is
// square to each side along which a nearest point could slide.
static float3 exact_normal(Quad quad, bool are_edges) {
  const Nearest found = nearest(quad, are_edges);
  const int4 has = fabs(found.weights) > 1e-6f;
  const float3 b = (float3)(quad.x.y, quad.y.y, quad.z.y);
  const float3 c = (float3)(quad.x.z, quad.y.z, quad.z.z);
  const float3 d = (float3)(quad.x.w, quad.y.w, quad.z.w);
  const float3 none = 0.0f, last = has.z & has.w ? d - c : none;
  const float3 first = are_edges ? (has.x & has.y ? b : none)
                                 : (has.y & has.z ? c - b : has.y & has.w ? d - b : none);
  const float3 across = cross(first, last);
  float3 normal = across * copysign(1.0f, inner(across, found.normal));
  if (!(inner(across, across) > 1e-6f * inner(first, first) * inner(last, last))) {
    const float3 side = inner(first, first) > inner(last, last) ? first : last;
    normal = found.normal - side * (inner(side, found.normal) / (inner(side, side) + 1e-30f));
  }
  return normal / sqrt(inner(normal, normal) + 1e-36f);
}

#endif
