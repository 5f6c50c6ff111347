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

#endif
