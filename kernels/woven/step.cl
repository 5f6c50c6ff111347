// One step of symplectic Euler: the threads' forces, and then what limits a particle's velocity.
//
// Each particle gathers the pulls of its own triangles, so the bits repeat and a step is one
// launch. Forces are measured a little ahead, at x + lag v, which is all that damping needs.
// WIDTH, which is 1 or 8, is how many particles a work-item takes.
#include "../cloth/real.cl"
#include "../contact/pairs.cl"
#include "shared.cl"

// Threads resist compression this much as strongly as tension. Real ones buckle, in wrinkles that
// are finer than the mesh, and at full strength coarse cloth would crumple as paper does.
#define COMPRESSION 0.03f

// The fastest that a particle is put out of a collider or drawn back by its tether, in m/s.
#define RECOVERY_SPEED 0.5f

// The record in WovenSolver.java.
typedef struct {
  float step, step_rate, velocity_kept;
  int particles;
} Clock;

// The planes of the fabric: three stiffnesses in N/m, and the lag.
enum { WARP, WEFT, SHEAR, LAG };

// The points that others gather are not in planes, so that each is one load.
#if WIDTH == 1
#define ANY(condition) (condition)

INLINE Vec3 load_points(global const float4* points) {
  const float4 p = *points;
  return vec3(p.x, p.y, p.z);
}

INLINE Vec3 gather(global const float4* points, global const int* at) {
  return load_points(points + *at);
}

INLINE void store_points(Vec3 p, real w, int count, global float4* points) {
  *points = (float4)(p.x, p.y, p.z, w);
}
#else
#define ANY(condition) any(condition)

INLINE Vec3 transposed(float16 low, float16 high) {
  return vec3((float8)(low.s048c, high.s048c), (float8)(low.s159d, high.s159d),
              (float8)(low.s26ae, high.s26ae));
}

INLINE Vec3 load_points(global const float4* p) {
  return transposed((float16)(p[0], p[1], p[2], p[3]), (float16)(p[4], p[5], p[6], p[7]));
}

INLINE Vec3 gather(global const float4* p, global const int* at) {
  return transposed((float16)(p[at[0]], p[at[1]], p[at[2]], p[at[3]]),
                    (float16)(p[at[4]], p[at[5]], p[at[6]], p[at[7]]));
}

INLINE void store_points(Vec3 p, real fourth, int count, global float4* points) {
  const Lanes x = {p.x}, y = {p.y}, z = {p.z}, w = {fourth};
#pragma unroll
  for (int i = 0; i < WIDTH; i++) {
    if (i < count) points[i] = (float4)(x.at[i], y.at[i], z.at[i], w.at[i]);
  }
}
#endif

INLINE real tension(real length_squared, real stiffness) {
  const real stretch = 1.0f - rsqrt(length_squared);
  return stiffness * larger(stretch, stretch * COMPRESSION);
}

// With the warp a and the weft b, the energy of a unit of area is
//   warp (|a| - 1)^2 / 2  +  weft (|b| - 1)^2 / 2  +  shear c^2 / 2,  where c = a.b / s.
// The divisor s = (|a|^2 + |b|^2 + 2) / 4 is 1 at rest, and bounds the stiffness in any shape.
INLINE Vec3 add_pull(Vec3 sum, global const float* block, Vec3 stiffness, Vec3 first, Vec3 second) {
#define ROW(row) LOAD(block + (row) * SLICE)
  const Vec3 a = add_scaled3(scale3(first, ROW(FIRST_WARP)), second, ROW(SECOND_WARP));
  const Vec3 b = add_scaled3(scale3(first, ROW(FIRST_WEFT)), second, ROW(SECOND_WEFT));
  const real aa = length_squared3(a), bb = length_squared3(b);
  const real per_s = 4.0f / (aa + bb + 2.0f);
  const real c = dot3(a, b) * per_s, shearing = stiffness.z * c * per_s,
             easing = 0.5f * c * shearing;
  const real along_a =
      (tension(aa, stiffness.x) - easing) * ROW(WARP_PULL) + shearing * ROW(WEFT_PULL);
  const real along_b =
      (tension(bb, stiffness.y) - easing) * ROW(WEFT_PULL) + shearing * ROW(WARP_PULL);
  return add_scaled3(add_scaled3(sum, a, along_a), b, along_b);
}

// The change in a speed away from a limit that leaves a particle no further beyond it.
INLINE real least_push(real gap, real parting, Clock clock) {
  return larger(smaller(-gap * clock.step_rate, RECOVERY_SPEED) - parting, 0.0f);
}

// A particle may close its gap in this step and no more, so no collider is too fast. Friction then
// takes up to its coefficient times that change from the sliding.
INLINE Vec3 meet(global const float* contact, int pitch, Particle own, float now, Clock clock) {
  const Vec3 normal = load_vec3(contact + NORMAL * pitch, pitch);
  const Vec3 carried = load_vec3(contact + SURFACE_VELOCITY * pitch, pitch);
  const Vec3 relative = sub3(own.velocity, carried);
  const real gap =
      dot3(normal, add_scaled3(own.position, carried, -now)) - LOAD(contact + OFFSET * pitch);
  const real parting = dot3(relative, normal), push = least_push(gap, parting, clock);
  const Vec3 sliding = add_scaled3(relative, normal, -parting);
  const real grip = LOAD(contact + FRICTION * pitch) * push * rsqrt(length_squared3(sliding));
  return add_scaled3(add_scaled3(own.velocity, normal, push), sliding, -smaller(grip, 1.0f));
}

INLINE Vec3 tether(Particle peg, real length, Particle own, Clock clock) {
  const Vec3 offset = sub3(peg.position, own.position);
  const real squared = length_squared3(offset), per_distance = rsqrt(squared);
  const Vec3 inwards = scale3(offset, per_distance);
  const real closing = dot3(sub3(own.velocity, peg.velocity), inwards);
  return add_scaled3(own.velocity, inwards,
                     least_push(length - squared * per_distance, closing, clock));
}

INLINE Vec3 if_zero(real value, Vec3 then, Vec3 otherwise) {
  return vec3(value == 0.0f ? then.x : otherwise.x, value == 0.0f ? then.y : otherwise.y,
              value == 0.0f ? then.z : otherwise.z);
}

// What contact does to a particle; see pairs.cl.
typedef struct {
  Vec3 push;
  real offered, agility;
} Pressed;

INLINE Pressed pressed_by(global const Holder* holders, global const Entry* entries,
                          global const float4* pushes) {
  Lanes x, y, z, offered, agility;
#pragma unroll
  for (int i = 0; i < WIDTH; i++) {
    const float4 sum = gather_pushes(holders[i], entries, pushes);
    x.at[i] = sum.x, y.at[i] = sum.y, z.at[i] = sum.z, offered.at[i] = sum.w;
    agility.at[i] = holders[i].agility;
  }
  const Pressed pressed = {vec3(x.all, y.all, z.all), offered.all, agility.all};
  return pressed;
}

// `now` is the time from the start of the advance. `holders` is null while no pair is listed.
// Range: at least (clock.particles / WIDTH).
kernel void take_step(global const float4* ahead, global float4* next_ahead, float now, Clock clock,
                      global float* state, Layout layout, global float* remainders,
                      global const float* fabrics, global const int* slice_starts,
                      global const int* blocks, global const float* strides,
                      global const Holder* holders, global const Entry* entries,
                      global const float4* pushes, global float4* velocities) {
  const int particle = get_global_id(0) * WIDTH, pitch = layout.pitch;
  if (particle >= clock.particles) return;
  state += place_in_row(particle), remainders += particle, fabrics += particle, strides += particle;
  Particle own = load_particle(state, pitch);
  const Vec3 stiffness = load_vec3(fabrics + WARP * pitch, pitch);
  Vec3 acceleration = load_vec3(strides + ACCELERATION * pitch, pitch);
  const int slice = particle / SLICE;
  const Vec3 here = load_points(ahead + particle);
  // Loaded this early, these arrive while the corners are being gathered.
  const real lengths[2] = {LOAD(strides + (TETHERS + LENGTH) * pitch),
                           LOAD(strides + (TETHERS + TETHER_PLANES + LENGTH) * pitch)};
  const real contacts = LOAD(strides + CONTACT_COUNT * pitch), lag = LOAD(fabrics + LAG * pitch);
  const Vec3 left_over = load_vec3(remainders, pitch);
  for (int i = slice_starts[slice], end = slice_starts[slice + 1]; i < end; i += BATCH) {
#pragma unroll
    for (int k = 0; k < BATCH; k++) {
      global const int* block =
          blocks + (size_t)min(i + k, end - 1) * (BLOCK_ROWS * SLICE) + particle % SLICE;
      const Vec3 first = gather(ahead, block + FIRST * SLICE);
      const Vec3 second = gather(ahead, block + SECOND * SLICE);
      acceleration = add_pull(acceleration, (global const float*)block,
                              scale3(stiffness, i + k < end ? 1.0f : 0.0f), sub3(first, here),
                              sub3(second, here));
    }
  }
  Pressed pressed = {zero3(), 0.0f, 1.0f};
  if (holders) pressed = pressed_by(holders + particle, entries, pushes);
  own.velocity =
      add_scaled3(add3(own.velocity, pressed.push), acceleration, clock.step * pressed.agility);
  own.velocity = scale3(own.velocity, clock.velocity_kept);

  // It ends as the first tether's, which is a pinned particle's pin.
  Particle peg = own;
#pragma unroll
  for (int k = 1; k >= 0; k--) {
    global const float* planes = strides + (TETHERS + k * TETHER_PLANES) * pitch;
    if (ANY(lengths[k] < FAR)) {
      peg = load_particle(planes + PEG * pitch, pitch);
      peg.position = add_scaled3(peg.position, peg.velocity, now);
      own.velocity = tether(peg, lengths[k], own, clock);
    }
  }
  // The nearer collider has the last word.
  for (int k = 1; k >= 0; k--) {
    if (ANY(contacts > (float)k)) {
      own.velocity =
          meet(strides + (CONTACTS + k * CONTACT_PLANES) * pitch, pitch, own, now, clock);
    }
  }

  const Vec3 move = add_scaled3(left_over, own.velocity, clock.step);
  const Vec3 moved = add3(own.position, move);
  store_vec3(sub3(move, sub3(moved, own.position)), remainders, pitch);
  own.position = if_zero(lengths[0], add_scaled3(peg.position, peg.velocity, clock.step), moved);
  own.velocity = if_zero(lengths[0], peg.velocity, own.velocity);
  store_particle(own, state, pitch);
  store_points(add_scaled3(own.position, own.velocity, lag), 0.0f, WIDTH, next_ahead + particle);
  // The colliders' points follow the last particle.
  if (holders)
    store_points(own.velocity, pressed.offered, clock.particles - particle, velocities + particle);
}
