// The physics of one step. Every stepping kernel includes this file, and decides only the order in
// which particles and springs are visited.
//
// Forces are for each unit of mass. A step is symplectic Euler on the old state. The features of a
// scene are build options, so that it pays only for those it has:
//
//   HAS_PINS, HAS_TEARS, HAS_HINGES           0 or 1
//   SPHERES, CAPSULES, BOXES, FIELDS, PLANES  how many; `colliders` has them in this order
//   SOLID_CONTACT   1: colliders are impenetrable and have friction. 0: a particle that is already
//                   inside one loses its inward velocity, and nothing else happens.
//
// Wind, self-collision, tearing and dragging have kernels of their own, which run between steps.
#ifndef SPRINGS_PHYSICS_CL
#define SPRINGS_PHYSICS_CL

#include "field.cl"
#include "grid.cl"

// How fast, in m/s, a solid collider expels a particle that is inside it.
#define ESCAPE_SPEED 0.5f

// At length l, it accelerates its ends towards each other by rate l - preload.
typedef struct {
  float rate, preload;
  float damping;  // the acceleration for each m/s at which the ends part
} Spring;

// The record in Physics.java.
typedef struct {
  Spring stretch, shear, bend;  // of a grid
  float gravity[3];
  float step;
  float step_rate;      // 1 / step
  float velocity_kept;  // the share of its velocity that drag leaves a particle in a step
} Constants;

// All that stays the same through a pass. A pointer is null if the scene lacks its feature.
typedef struct {
  Layout layout;
  Constants constants;
  constant Collider* colliders;
  global const float* distances;  // of all fields
  global const float* mobility;   // a plane for each row: 0 at a pin, and 1 elsewhere
  global const float* intact;     // for each spring: 0 if it has broken, and else 1
} StepInput;

// Every stepping kernel starts with these parameters, and gathers them into a StepInput.
#define STEP_PARAMETERS                                                                       \
  global const float* restrict from, global float* restrict to, Layout layout,                \
      Constants constants, constant Collider* colliders,                                      \
      global const float* restrict distances, global const float* restrict mobility,          \
      global const float* restrict intact
#define STEP_INPUT {layout, constants, colliders, distances, mobility, intact}

// The tension of the spring between a and b, divided by its length: it accelerates b by this times
// (a.position - b.position), and a by the opposite.
INLINE real tension(Spring spring, Particle a, Particle b) {
  const Vec3 span = sub3(a.position, b.position);
  const real inverse_length = inverse_root(length_squared3(span));
  const real parting_speed = dot3(sub3(a.velocity, b.velocity), span) * inverse_length;
  // (rate length - preload + damping parting_speed) / length, in two multiply-adds.
  return spring.rate - (spring.preload - spring.damping * parting_speed) * inverse_length;
}

INLINE real unless_torn(const StepInput* in, int spring, real tension) {
  return HAS_TEARS ? tension * LOAD(in->intact + spring) : tension;
}

// The constants of the grid springs that are stored in a plane.
INLINE Spring spring_in(const StepInput* in, int plane) {
  if (plane == ACROSS || plane == UP) return in->constants.stretch;
  return plane == RISING || plane == FALLING ? in->constants.shear : in->constants.bend;
}

// The tension of the grid spring that is stored in `plane` at (column, row).
//
// With HAS_HINGES, a bend spring has the rate -k, and stands for a hinge together with 2k of the
// rate of each link that it spans. A link at the rim is in one hinge fewer than the others.
INLINE real grid_tension(const StepInput* in, int plane, int column, int row, Particle a,
                         Particle b) {
  const Layout layout = in->layout;
  real t = tension(spring_in(in, plane), a, b);
  if (HAS_HINGES && (plane == ACROSS || plane == UP)) {
    const real link = plane == ACROSS ? (float)column + LANE_NUMBERS : (real)(row - 1);
    const real last = (plane == ACROSS ? layout.columns : layout.rows) - 2;
    const real lacking = 2.0f * in->constants.bend.rate;
    t += (link == 0.0f ? lacking : (real)0.0f) + (link == last ? lacking : (real)0.0f);
  }
  const int filed = state_index(clamp(column, 0, layout.pitch - WIDTH),
                                clamp(row, 0, layout.rows - 1), layout.pitch);
  return unless_torn(in, filed + plane * layout.pitch, t);
}

// Adds the pull on p, which is at (column, row), of its spring to `other`, if they are `joined`. Both
// ends of a spring compute the same terms, so a compiler that sees both computes them once.
INLINE Vec3 pulled_towards(const StepInput* in, Vec3 acceleration, int column, int row, int across,
                           int down, bool joined, Particle p, Particle other) {
  const bool leads = down > 0 || (down == 0 && across > 0);
  const Particle a = leads ? other : p, b = leads ? p : other;
  const real t = grid_tension(in, spring_plane(across, down), column + min(across, 0),
                              row + max(down, 0), a, b);
  const real kept = joined ? t : (real)0.0f;
  return add_scaled3(acceleration, sub3(a.position, b.position), leads ? kept : -kept);
}

// Adds the pull of a spring with the given tension to the acceleration of its end at `position`.
INLINE Vec3 pulled(Vec3 acceleration, Vec3 position, Vec3 other_end, real tension) {
  return add_scaled3(acceleration, sub3(other_end, position), tension);
}

INLINE Vec3 gravity(const StepInput* in) {
  return vec3(in->constants.gravity[0], in->constants.gravity[1], in->constants.gravity[2]);
}

// Returns a particle's velocity after contact with a collider.
INLINE Vec3 collide(const StepInput* in, constant Collider* collider, Proximity at, Vec3 velocity) {
  const real outward = dot3(velocity, at.normal);
#if SOLID_CONTACT
  // The particle may close the gap in this step and no more, so no speed takes it through.
  const real least_outward = -larger(at.gap * in->constants.step_rate, -ESCAPE_SPEED);
  const real impulse = larger(least_outward - outward, 0.0f);
  // Coulomb friction takes up to friction * impulse from the sliding velocity. When that is all of
  // it, the particle stands exactly still.
  const Vec3 sliding = add_scaled3(velocity, at.normal, -outward);
  const real lost = collider->friction * impulse * rsqrt(length_squared3(sliding));
  return add_scaled3(scale3(sliding, larger(1.0f - lost, 0.0f)), at.normal, outward + impulse);
#else
  return add_scaled3(velocity, at.normal, at.gap <= 0.0f ? larger(-outward, 0.0f) : (real)0.0f);
#endif
}

// A mesh may be concave, so a normal alone can't keep a fast particle out. It is also slowed to
// move no further than the mesh is away.
INLINE Vec3 collide_field(const StepInput* in, constant Collider* field, Vec3 position,
                          Vec3 velocity) {
  const Proximity at = to_field(field, in->distances, position);
  const real top_speed = (larger(at.gap, 0.0f) + field->margin) * in->constants.step_rate;
  const real kept = smaller(top_speed * rsqrt(length_squared3(velocity)), 1.0f);
  return collide(in, field, at, SOLID_CONTACT ? scale3(velocity, kept) : velocity);
}

// One step of a particle. `acceleration` includes gravity, and `index` is its place in `mobility`.
INLINE Particle advance(const StepInput* in, Particle p, Vec3 acceleration, int index) {
  Vec3 v = scale3(add_scaled3(p.velocity, acceleration, in->constants.step),
                  in->constants.velocity_kept);
  constant Collider* c = in->colliders;
  for (int i = 0; i < SPHERES; i++, c++) v = collide(in, c, to_sphere(c, p.position), v);
  for (int i = 0; i < CAPSULES; i++, c++) v = collide(in, c, to_capsule(c, p.position), v);
  for (int i = 0; i < BOXES; i++, c++) v = collide(in, c, to_box(c, p.position), v);
  for (int i = 0; i < FIELDS; i++, c++) v = collide_field(in, c, p.position, v);
  for (int i = 0; i < PLANES; i++, c++) v = collide(in, c, to_plane(c, p.position), v);
  if (HAS_PINS) v = scale3(v, LOAD(in->mobility + index));
  const Particle next = {add_scaled3(p.position, v, in->constants.step), v};
  return next;
}

#endif
