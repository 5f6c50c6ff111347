// The stage on which the cloth is drawn: a sun, a sky and a floor at y = 0, and how they light it.
// Lengths are the stage's; see StageTransform.java.
//
// Shadows come from two depth maps of the surface. Both lie in the floor's plane, over the same
// square, so that a texel is also a patch of floor. The sun's has the highest thing towards the sun,
// as MAP_CEILING less its height; the sky's has the lowest thing overhead, as MAP_CEILING plus that.
//
// Lighting.java defines MAP_SPAN and MAP_CEILING, and the sizes in texels of the SUN_MAP, the
// SKY_MAP and the FLOOR_MAP.
#ifndef DRAW_STAGE_CL
#define DRAW_STAGE_CL

#include "../cloth/vector.cl"

// Colours are linear.
#define SUN_COLOUR (float3)(0.90f, 0.81f, 0.68f)
#define SKY_COLOUR (float3)(0.44f, 0.48f, 0.56f)
#define FLOOR_COLOUR (float3)(0.62f, 0.61f, 0.58f)

// The record in Lighting.java.
typedef struct {
  float sun[3];  // the direction towards it
  float has_floor;
} Stage;

static inline float3 sun_of(const Stage* stage) {
  return (float3)(stage->sun[0], stage->sun[1], stage->sun[2]);
}

static inline float saturate(float x) { return x > 0.0f ? (x < 1.0f ? x : 1.0f) : 0.0f; }

static inline float ease(float x) {
  const float t = saturate(x);
  return t * t * (3.0f - 2.0f * t);
}

// Where a place on the floor lies in a map, in texels from the centre of the first.
static inline float2 map_place(float2 xz, int size) {
  return xz * (size / MAP_SPAN) + 0.5f * (size - 1);
}

// How much of the sun reaches a point, from 0 to 1, filtered over 8 x 8 texels of its depth map.
// A thing has to be `softness` above the point to count in full.
static inline float sunshine_at(const Stage* stage, global const int* map, float3 p,
                                float softness) {
  const int size = SUN_MAP;
  const float height = p.y;
  const float2 place = map_place(p.xz - sun_of(stage).xz * (height / sun_of(stage).y), size);
  if (!(place.x >= 3 && place.y >= 3 && place.x < size - 4 && place.y < size - 4)) return 1.0f;

  const int2 first = convert_int2(place) - 3;
  const float8 taps = (float8)(0, 1, 2, 3, 4, 5, 6, 7);
  float8 blocked = 0.0f;
  for (int row = first.y; row < first.y + 8; row++) {
    const float8 depths = as_float8(vload8(0, map + row * size + first.x));
    const float8 above = (MAP_CEILING - height - depths) * (1.0f / softness);
    blocked += (above > 0.0f ? (above < 1.0f ? above : 1.0f) : 0.0f) * (4.0f - fabs(row - place.y));
  }
  blocked *= 4.0f - fabs(taps + (first.x - place.x));
  const float4 halves = blocked.lo + blocked.hi;
  return 1.0f - (halves.x + halves.y + halves.z + halves.w) * (1.0f / 256.0f);
}

// The light on open floor.
static inline float3 open_floor_light(const Stage* stage) {
  return SUN_COLOUR * sun_of(stage).y + SKY_COLOUR;
}

// The light on the floor at a place. `shade` is the floor map: see floor.cl.
static inline float3 floor_light(const Stage* stage, global const float4* shade, float2 xz) {
  const float2 place = map_place(xz, FLOOR_MAP);
  const int last = FLOOR_MAP - 1;
  if (!(place.x >= 0 && place.y >= 0 && place.x < last && place.y < last)) {
    return open_floor_light(stage);
  }
  const int2 texel = convert_int2(place);
  const float2 share = place - convert_float2(texel);
  global const float4* corner = shade + texel.y * FLOOR_MAP + texel.x;
  const float4 upper = corner[0] + (corner[1] - corner[0]) * share.x;
  const float4 lower = corner[FLOOR_MAP] + (corner[FLOOR_MAP + 1] - corner[FLOOR_MAP]) * share.x;
  const float4 left = 1.0f - (upper + (lower - upper) * share.y);
  return SUN_COLOUR * (sun_of(stage).y * left.x * left.y) + SKY_COLOUR * (left.z * left.w);
}

// The light that reaches a surface from the sky, and from the floor that it looks down on.
static inline float3 surrounding_light(const Stage* stage, global const float4* shade, float3 p,
                                       float3 normal) {
  const float2 seen = p.xz + normal.xz * p.y;
  const float3 bounced = 0.6f * FLOOR_COLOUR * floor_light(stage, shade, seen);
  return bounced + (SKY_COLOUR - bounced) * (0.5f + 0.5f * normal.y);
}

#endif
