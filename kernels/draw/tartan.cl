// The cloth's pattern: a twill, in one colour or a tartan.
//
// Warp and weft are dyed in the same sequence of stripes, and the weave decides which shows. Both
// are averaged over the patch of cloth that a sample covers, so neither aliases at any distance.
#ifndef DRAW_TARTAN_CL
#define DRAW_TARTAN_CL

// How often the stripes, and the twill's diagonal ribs, repeat across the sheet.
#define REPEATS 7.0f
#define RIBS 224.0f

// Linear colours. A repeat is mirrored about its middle; each band runs from there to the given
// share of a repeat on both sides, over the bands before it.
#define GROUND (float3)(0.58f, 0.030f, 0.028f)
#define BAND_HALF_WIDTHS (float4)(0.20f, 0.17f, 0.075f, 0.016f)
#define BAND_0 (float3)(0.85f, 0.74f, 0.56f)
#define BAND_1 (float3)(0.015f, 0.045f, 0.13f)
#define BAND_2 (float3)(0.02f, 0.20f, 0.17f)
#define BAND_3 (float3)(0.90f, 0.56f, 0.07f)

// The length of each band that lies between 0 and t, plus a constant. t is in repeats, above -1.
static inline float4 band_lengths(float t) {
  const float whole = (int)(t + 1.0f) - 1;
  const float4 part = t - whole - 0.5f;
  const float4 h = BAND_HALF_WIDTHS;
  return 2.0f * whole * h + (part > -h ? (part < h ? part : h) : -h);
}

// The mean colour of the threads from t - width / 2 to t + width / 2.
static inline float3 thread_colour(float t, float width) {
  const float4 shares = (band_lengths(t + 0.5f * width) - band_lengths(t - 0.5f * width)) / width;
  return GROUND + (BAND_0 - GROUND) * shares.x + (BAND_1 - BAND_0) * shares.y +
         (BAND_2 - BAND_1) * shares.z + (BAND_3 - BAND_2) * shares.w;
}

// The colour of the patch of the given extent around `uv`. The sheet runs from 0 to 1.
// A negative `dye` stands for the tartan.
static inline float3 twill(float3 dye, float2 uv, float2 extent, bool back) {
  float3 warp = dye, weft = 0.85f * dye;
  if (dye.x < 0.0f) {
    const float2 width = extent * REPEATS + 1e-3f;
    warp = thread_colour(uv.x * REPEATS, width.x < 1.0f ? width.x : 1.0f);
    weft = thread_colour(uv.y * REPEATS, width.y < 1.0f ? width.y : 1.0f);
  }

  // A triangle wave from -1 to 1, which fades away before its period shrinks to two samples.
  const float phase = (uv.x + uv.y) * RIBS + 1.0f;
  const float contrast = 1.0f - 1.5f * RIBS * (extent.x + extent.y);
  const float rib = (4.0f * fabs(phase - (int)phase - 0.5f) - 1.0f) * max(contrast, 0.0f);

  // Where the weft shows on the front, the warp shows on the back.
  const float weft_shown = 0.5f + (back ? -0.5f : 0.5f) * rib;
  return (warp + (weft - warp) * weft_shown) * (1.0f + 0.2f * rib);
}

#endif
