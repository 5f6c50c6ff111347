// Makes the floor map, which holds the shadows on the floor. Soft shadows come from blurring this
// small map, so that a pixel of floor needs only one lookup.
//
// A texel is four shares of light lost, each blurred by its own amount:
//
//   x  sun, to things near the floor: sharp     z  sky, to anything overhead: very soft
//   y  sun, to things high above it: soft       w  sky, to things that almost touch: sharp
#include "stage.cl"

#define BLUR_TEXELS (float4)(1.1f, 2.2f, 6.0f, 1.4f)
#define BLUR_REACH 14

// The heights at which a shadow has become soft, and a thing no longer almost touches.
#define SOFT_HEIGHT 0.5f
#define TOUCHING_HEIGHT 0.12f

// Summarises the texels of a depth map that lie over one floor texel. Returns the fraction that
// hold an occluder, and their mean height, counting an empty texel as 0.
static float2 occluders_over(global const int* map, int size, int2 texel) {
  const int block = size / FLOOR_MAP;
  float2 sum = 0.0f;
  for (int y = 0; y < block; y++) {
    for (int x = 0; x < block; x++) {
      const float depth = as_float(map[(texel.y * block + y) * size + texel.x * block + x]);
      if (depth < 2.0f * MAP_CEILING) sum += (float2)(1.0f, fabs(MAP_CEILING - depth));
    }
  }
  return sum / (block * block);
}

// Range: (FLOOR_MAP, FLOOR_MAP).
kernel void cover_floor(global const int* sun_map, global const int* sky_map, global float4* shade) {
  const int2 texel = (int2)(get_global_id(0), get_global_id(1));
  const float2 xz = (convert_float2(texel) - 0.5f * (FLOOR_MAP - 1)) * (MAP_SPAN / FLOOR_MAP);
  const float2 sun = occluders_over(sun_map, SUN_MAP, texel);
  const float2 sky = occluders_over(sky_map, SKY_MAP, texel);

  const float sky_lost = 0.8f * saturate(sky.x - 0.5f * sky.y);
  const float low = saturate(sun.x - sun.y / SOFT_HEIGHT);
  const float touching = 0.7f * saturate(sky.x - sky.y / TOUCHING_HEIGHT);
  // Shadows fade towards the map's rim, beyond which there are none.
  const float inside = ease(8.0f * (1.0f - 2.0f * length(xz) / MAP_SPAN));
  shade[texel.y * FLOOR_MAP + texel.x] = (float4)(low, sun.x, sky_lost, touching) * inside;
}

// One direction of a Gaussian blur. It writes its result transposed, so twice does both.
// Range: (FLOOR_MAP, FLOOR_MAP).
kernel void blur_floor(global const float4* from, global float4* to) {
  const int x = get_global_id(0), y = get_global_id(1);
  global const float4* row = from + y * FLOOR_MAP;
  // Each weight is the last times a ratio, and each ratio the last times a constant.
  float4 ratio = native_exp(-0.5f / (BLUR_TEXELS * BLUR_TEXELS));
  const float4 ratio_step = ratio * ratio;
  float4 weight = 1.0f, total = 1.0f, sum = row[x];
  for (int d = 1; d <= BLUR_REACH; d++) {
    weight *= ratio;
    ratio *= ratio_step;
    sum += weight * (row[max(x - d, 0)] + row[min(x + d, FLOOR_MAP - 1)]);
    total += 2.0f * weight;
  }
  to[x * FLOOR_MAP + y] = sum / total;
}
