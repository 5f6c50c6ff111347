// Arithmetic on WIDTH neighbouring particles at once.
//
// A kernel defines WIDTH as 1, 2, 8 or 16 before it includes this file. A `real` then holds one
// number for each of those particles, and code written on reals serves every kernel at its own
// width.
#ifndef CLOTH_REAL_CL
#define CLOTH_REAL_CL

// Every function is inlined, because a struct that is passed to a real call goes through memory.
#define INLINE static inline __attribute__((always_inline))

#if WIDTH == 1
typedef float real;
#define LANE_NUMBERS 0.0f
#define LOAD(pointer) (*(pointer))
#define STORE(value, pointer) (*(pointer) = (value))
#elif WIDTH == 2
typedef float2 real;
#define LANE_NUMBERS (float2)(0, 1)
// Pairs start at even columns. Saying so makes each access one instruction, where vload2 is two.
#define LOAD(pointer) (*(global const float2*)(pointer))
#define STORE(value, pointer) (*(global float2*)(pointer) = (value))
#elif WIDTH == 8 || WIDTH == 16
#if WIDTH == 8
typedef float8 real;
#define LANE_NUMBERS (float8)(0, 1, 2, 3, 4, 5, 6, 7)
#else
typedef float16 real;
#define LANE_NUMBERS (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif
// A vector at any column. PoCL's vload8 can fetch them two at a time, at half the speed.
typedef struct __attribute__((packed, aligned(4))) {
  real floats;
} Unaligned;
#define LOAD(pointer) (((global const Unaligned*)(pointer))->floats)
#define STORE(value, pointer) (((global Unaligned*)(pointer))->floats = (value))
#else
#error "WIDTH must be 1, 2, 8 or 16"
#endif

// Added under every root and to every divisor, so that a vector of no length has no direction
// instead of a NaN. It is far below the square of any length that float32 positions can tell apart.
#define TINY 1e-24f

// A real, for the work that has to be done one particle at a time.
typedef union {
  real all;
  float at[WIDTH];
} Lanes;

typedef struct {
  real x, y, z;
} Vec3;

typedef struct {
  Vec3 position, velocity;
} Particle;

INLINE Vec3 vec3(real x, real y, real z) {
  const Vec3 v = {x, y, z};
  return v;
}

// Negative zero, because that is the zero whose addition a compiler may drop.
INLINE Vec3 zero3(void) { return vec3(-0.0f, -0.0f, -0.0f); }

INLINE Vec3 splat3(constant float* xyz) { return vec3(xyz[0], xyz[1], xyz[2]); }

INLINE Vec3 add3(Vec3 a, Vec3 b) { return vec3(a.x + b.x, a.y + b.y, a.z + b.z); }

INLINE Vec3 sub3(Vec3 a, Vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }

INLINE Vec3 scale3(Vec3 a, real s) { return vec3(a.x * s, a.y * s, a.z * s); }

// a + b s
INLINE Vec3 add_scaled3(Vec3 a, Vec3 b, real s) {
  return vec3(b.x * s + a.x, b.y * s + a.y, b.z * s + a.z);
}

INLINE real dot3(Vec3 a, Vec3 b) { return a.x * b.x + (a.y * b.y + a.z * b.z); }

// The squared length plus TINY, so that it is never zero.
INLINE real length_squared3(Vec3 a) { return a.x * a.x + (a.y * a.y + (a.z * a.z + TINY)); }

// At this width the divider limits a step, and an estimate with one of Newton's steps is nearly as
// exact. native_rsqrt would divide too.
#if WIDTH == 16 && defined(__AVX512F__) && defined(__has_builtin)
#if __has_builtin(__builtin_ia32_rsqrt14ps512_mask)
#define HAS_ESTIMATE
#endif
#endif

INLINE real inverse_root(real x) {
#ifdef HAS_ESTIMATE
  const real estimate = __builtin_ia32_rsqrt14ps512_mask(x, x, -1);
  return estimate + 0.5f * estimate * (1.0f - x * estimate * estimate);
#else
  return rsqrt(x);
#endif
}

INLINE real larger(real a, real b) { return a > b ? a : b; }

INLINE real smaller(real a, real b) { return a < b ? a : b; }

INLINE Vec3 load_vec3(global const float* x, int pitch) {
  return vec3(LOAD(x), LOAD(x + pitch), LOAD(x + 2 * pitch));
}

INLINE void store_vec3(Vec3 v, global float* x, int pitch) {
  STORE(v.x, x);
  STORE(v.y, x + pitch);
  STORE(v.z, x + 2 * pitch);
}

INLINE Particle load_particle(global const float* x, int pitch) {
  const Particle p = {load_vec3(x, pitch), load_vec3(x + 3 * pitch, pitch)};
  return p;
}

INLINE void store_particle(Particle p, global float* x, int pitch) {
  store_vec3(p.position, x, pitch);
  store_vec3(p.velocity, x + 3 * pitch, pitch);
}

#endif
