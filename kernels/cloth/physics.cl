// The physics of the cloth. Every stepping kernel includes it, and adds only an order of work.
//
// Particles have unit mass, so forces are accelerations. A step is symplectic Euler on the old
// state. The features of a scene are build options, each 0 or 1, so that a scene pays only for
// those it has:
//
//   HAS_PINS, HAS_SPHERE, HAS_FLOOR
//   SOLID_CONTACT   1: colliders are impenetrable and have friction. 0: a particle that is already
//                   inside one loses its inward velocity, and nothing else happens.
#ifndef CLOTH_PHYSICS_CL
#define CLOTH_PHYSICS_CL

#include "real.cl"

// How fast, in m/s, a solid collider expels a particle that is inside it.
#define ESCAPE_SPEED 0.5f

typedef struct {
  float stiffness;             // acceleration at a strain of 1
  float stiffness_per_length;  // stiffness / rest length
  float damping;               // acceleration for each m/s at which the ends part
} Spring;

// Floats only, in the order in which Physics.java writes them.
typedef struct {
  Spring stretch, shear, bend;
  float gravity[3];
  float step;
  float step_rate;      // 1 / step
  float velocity_kept;  // the share of its velocity that the air leaves a particle in a step
  float sphere_centre[3];
  float sphere_radius;
  float floor_height;
  float friction;
} Physics;

// The tension of the spring between a and b, divided by its length: it accelerates b by this times
// (a.position - b.position), and a by the opposite.
INLINE real tension(constant Spring* spring, Particle a, Particle b) {
  const Vec3 span = sub3(a.position, b.position);
  const real inverse_length = rsqrt(length_squared3(span));
  const real parting_speed = dot3(sub3(a.velocity, b.velocity), span) * inverse_length;
  // (stiffness (length / rest - 1) + damping parting_speed) / length, in two multiply-adds.
  return spring->stiffness_per_length -
         (spring->stiffness - spring->damping * parting_speed) * inverse_length;
}

// Adds the pull of a spring with the given tension to the acceleration of its end at `position`.
INLINE Vec3 pulled(Vec3 acceleration, Vec3 position, Vec3 other_end, real tension) {
  return add_scaled3(acceleration, sub3(other_end, position), tension);
}

// The velocity that a collider allows a particle which is `gap` outside it, along `normal`.
INLINE Vec3 touch(constant Physics* physics, Vec3 velocity, Vec3 normal, real gap) {
  const real outward = dot3(velocity, normal);
#if SOLID_CONTACT
  // The particle may close the gap in this step and no more, so no speed takes it through.
  const real least_outward = -larger(gap * physics->step_rate, -ESCAPE_SPEED);
  const real impulse = larger(least_outward - outward, 0.0f);
  // Coulomb friction takes up to friction * impulse from the sliding velocity. When that is all of
  // it, the particle stands exactly still.
  const Vec3 sliding = add_scaled3(velocity, normal, -outward);
  const real lost = physics->friction * impulse * rsqrt(length_squared3(sliding));
  return add_scaled3(scale3(sliding, larger(1.0f - lost, 0.0f)), normal, outward + impulse);
#else
  return add_scaled3(velocity, normal, gap <= 0.0f ? larger(-outward, 0.0f) : (real)0.0f);
#endif
}

INLINE Vec3 touch_sphere(constant Physics* physics, Vec3 position, Vec3 velocity) {
  const Vec3 offset = sub3(position, splat3(physics->sphere_centre));
  const real distance_squared = length_squared3(offset);
  const real inverse_distance = rsqrt(distance_squared);
  const real gap = distance_squared * inverse_distance - physics->sphere_radius;
  return touch(physics, velocity, scale3(offset, inverse_distance), gap);
}

INLINE Vec3 touch_floor(constant Physics* physics, Vec3 position, Vec3 velocity) {
  return touch(physics, velocity, vec3(0.0f, 1.0f, 0.0f), position.y - physics->floor_height);
}

// One step of a particle. `acceleration` includes gravity. `mobility` is a plane of the grid with 0
// at each pin and 1 elsewhere, in which the particle has the given index.
INLINE Particle advance(constant Physics* physics, Particle p, Vec3 acceleration,
                        global const float* mobility, int index) {
  Vec3 velocity =
      scale3(add_scaled3(p.velocity, acceleration, physics->step), physics->velocity_kept);
  if (HAS_SPHERE) velocity = touch_sphere(physics, p.position, velocity);
  if (HAS_FLOOR) velocity = touch_floor(physics, p.position, velocity);
  if (HAS_PINS) velocity = scale3(velocity, LOAD(mobility + index));
  const Particle next = {add_scaled3(p.position, velocity, physics->step), velocity};
  return next;
}

#endif
