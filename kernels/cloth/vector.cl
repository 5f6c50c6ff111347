// Replacements for dot() and normalize(). CPU drivers guard the built-in functions against overflow
// and NaN, which costs more than all the other work on a particle or a pixel.
#ifndef CLOTH_VECTOR_CL
#define CLOTH_VECTOR_CL

static inline float inner(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// The unit vector along v, or zero if v has no length.
static inline float3 unit(float3 v) { return v * native_rsqrt(inner(v, v) + 1e-30f); }

#endif
