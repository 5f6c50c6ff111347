// How far particles are from each kind of collider, and which way is out.
#ifndef CLOTH_COLLIDERS_CL
#define CLOTH_COLLIDERS_CL

#include "real.cl"

// PackedSolid.java. What a kind doesn't use is zero.
typedef struct {
  float origin[3];  // a centre, a capsule's first end, a point of a plane, or a field's first point
  float margin;     // how far particles stay from the core: any radius, and both thicknesses
  float vector[3];  // to a capsule's other end, a box's half sizes, or a plane's normal
  float friction;
  float axes[9];  // of a box
  float scale;    // 1 / |vector|^2 of a capsule, or a field's points in a metre
  int counts[3];  // a field's points along each axis
  int first;      // where its distances start
} Collider;

typedef struct {
  Vec3 normal;
  real gap;  // negative inside the margin
} Proximity;

INLINE Proximity away_from_core(constant Collider* collider, Vec3 offset) {
  const real distance_squared = length_squared3(offset);
  const real inverse_distance = rsqrt(distance_squared);
  const Proximity proximity = {scale3(offset, inverse_distance),
                               distance_squared * inverse_distance - collider->margin};
  return proximity;
}

INLINE Proximity to_sphere(constant Collider* sphere, Vec3 position) {
  return away_from_core(sphere, sub3(position, splat3(sphere->origin)));
}

INLINE Proximity to_capsule(constant Collider* capsule, Vec3 position) {
  const Vec3 offset = sub3(position, splat3(capsule->origin)), axis = splat3(capsule->vector);
  const real along = smaller(larger(dot3(offset, axis) * capsule->scale, 0.0f), 1.0f);
  return away_from_core(capsule, add_scaled3(offset, axis, -along));
}

INLINE Proximity to_plane(constant Collider* plane, Vec3 position) {
  const Vec3 normal = splat3(plane->vector);
  const Proximity proximity = {normal,
                               dot3(sub3(position, splat3(plane->origin)), normal) - plane->margin};
  return proximity;
}

INLINE Proximity to_box(constant Collider* box, Vec3 position) {
  const Vec3 offset = sub3(position, splat3(box->origin));
  real along[3], beyond[3];
#pragma unroll
  for (int k = 0; k < 3; k++) {
    along[k] = dot3(offset, splat3(box->axes + 3 * k));
    beyond[k] = fabs(along[k]) - box->vector[k];
  }
  // From inside, the way out is through the nearest face.
  const real depth = smaller(larger(larger(beyond[0], beyond[1]), beyond[2]), 0.0f);
  Vec3 out = zero3();
#pragma unroll
  for (int k = 0; k < 3; k++) {
    const real share = beyond[k] >= depth ? beyond[k] - depth + 1e-9f : (real)0.0f;
    out = add_scaled3(out, splat3(box->axes + 3 * k), along[k] < 0.0f ? -share : share);
  }
  Proximity proximity = away_from_core(box, out);
  proximity.gap += depth;
  return proximity;
}

// The slope of a distance field in xyz, and the distance in w, both trilinear. Beyond the lattice
// it gives the least that the distance can be, with no slope.
static float4 sample_field(constant Collider* field, global const float* distances, float3 p) {
  const float3 place = (p - vload3(0, field->origin)) * field->scale;
  const int3 counts = vload3(0, field->counts);
  const float3 beyond = fmax(-place, place - convert_float3(counts - 1));
  const float furthest = fmax(fmax(beyond.x, beyond.y), beyond.z);
  global const float* corner = distances + field->first;
  if (!(furthest < 0.0f)) return (float4)(0.0f, 0.0f, 0.0f, *corner + furthest / field->scale);

  const int3 cell = clamp(convert_int3(place), (int3)0, counts - 2);
  const float3 share = place - convert_float3(cell);
  const int row = counts.x, slice = counts.x * counts.y;
  corner += cell.z * slice + cell.y * row + cell.x;
  const float4 near = (float4)(corner[0], corner[1], corner[row], corner[row + 1]);
  corner += slice;
  const float4 per_z = (float4)(corner[0], corner[1], corner[row], corner[row + 1]) - near;
  const float4 square = near + per_z * share.z;
  const float2 per_y = square.hi - square.lo;
  const float2 line = square.lo + per_y * share.y;
  const float2 line_per_z = per_z.lo + (per_z.hi - per_z.lo) * share.y;
  const float3 left = (float3)(per_y.x, line_per_z.x, line.x);
  const float3 right = (float3)(per_y.y, line_per_z.y, line.y);
  return (float4)(line.y - line.x, left + (right - left) * share.x);
}

// The normal is zero where the mesh is too far away to have one.
INLINE Proximity to_field(constant Collider* field, global const float* distances, Vec3 position) {
  Lanes x = {position.x}, y = {position.y}, z = {position.z}, distance;
  for (int i = 0; i < WIDTH; i++) {
    const float4 sample = sample_field(field, distances, (float3)(x.at[i], y.at[i], z.at[i]));
    x.at[i] = sample.x;
    y.at[i] = sample.y;
    z.at[i] = sample.z;
    distance.at[i] = sample.w;
  }
  const Vec3 slope = vec3(x.all, y.all, z.all);
  const Proximity proximity = {scale3(slope, rsqrt(length_squared3(slope))),
                               distance.all - field->margin};
  return proximity;
}

#endif
