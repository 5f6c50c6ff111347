// Two functions that are written out because CPU drivers guard the built-in ones against overflow
// and NaN, which costs more than all the rest of a particle or a pixel.
#ifndef CLOTH_VECTOR_CL
#define CLOTH_VECTOR_CL

static inline float inner(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// Zero if v has no direction.
static inline float3 unit(float3 v) { return v * native_rsqrt(inner(v, v) + 1e-30f); }

#endif
