// The set on which the cloth is drawn: a sun, a sky, a ball and a floor, and how they light it.
//
// The cloth's shadows come from two depth maps, which hold the mesh as seen from the sun and from
// straight overhead. Both lie in the floor's plane, over the same square, so that a texel is also a
// patch of floor; a depth is a distance below MAP_CEILING. The ball's shadows need no map.
//
// Lighting.java defines MAP_SPAN and MAP_CEILING in metres, and the sizes in texels of the
// SUN_MAP, the SKY_MAP and the FLOOR_MAP.
#ifndef DRAW_STAGE_CL
#define DRAW_STAGE_CL

// Colours are linear.
#define SUN_COLOUR (float3)(0.90f, 0.81f, 0.68f)
#define SKY_COLOUR (float3)(0.44f, 0.48f, 0.56f)
#define FLOOR_COLOUR (float3)(0.62f, 0.61f, 0.58f)

// Half the angle that the sun fills, which sets how soft the ball's shadow is.
#define SUN_RADIANS 0.09f

// Floats only, in the order in which Lighting.java writes them.
typedef struct {
  float4 ball;  // centre and radius; a radius of 0 for none
  float4 sun;   // the direction towards it
  float floor_height;
  float has_floor;
} Stage;

// These three are written out because CPU drivers guard the built-in ones against overflow and NaN,
// which costs more than the rest of a pixel.
static inline float inner(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline float3 unit(float3 v) { return v * native_rsqrt(inner(v, v) + 1e-30f); }

static inline float saturate(float x) { return x > 0.0f ? (x < 1.0f ? x : 1.0f) : 0.0f; }

static inline float ease(float x) {
  const float t = saturate(x);
  return t * t * (3.0f - 2.0f * t);
}

// Where a place on the floor lies in a map, in texels from the centre of the first.
static inline float2 map_place(float2 xz, int size) {
  return xz * (size / MAP_SPAN) + 0.5f * (size - 1);
}

// How much of a light the cloth leaves a point, from 0 to 1, filtered over 8 x 8 texels of the
// light's depth map. Cloth has to be `softness` metres above the point to count in full.
static inline float past_cloth(constant Stage* stage, global const int* map, int size,
                               float3 towards_light, float3 p, float softness) {
  const float height = p.y - stage->floor_height;
  const float2 place = map_place(p.xz - towards_light.xz * (height / towards_light.y), size);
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

// How much of the sun the ball leaves a point.
static inline float sun_past_ball(constant Stage* stage, float3 p) {
  const float3 to_centre = stage->ball.xyz - p;
  const float along = inner(to_centre, stage->sun.xyz);
  if (stage->ball.w == 0.0f || along <= 0.0f) return 1.0f;
  const float miss = native_sqrt(fabs(inner(to_centre, to_centre) - along * along)) - stage->ball.w;
  return ease(0.5f + 0.5f * miss / (SUN_RADIANS * along));
}

// How much of its view of the surroundings the ball leaves a surface.
static inline float sky_past_ball(constant Stage* stage, float3 p, float3 normal) {
  const float3 to_centre = stage->ball.xyz - p;
  const float solid_angle = stage->ball.w * stage->ball.w / (inner(to_centre, to_centre) + 1e-9f);
  return 1.0f - saturate(inner(normal, unit(to_centre)) * solid_angle);
}

// The light on open floor.
static inline float3 open_floor_light(constant Stage* stage) {
  return SUN_COLOUR * stage->sun.y + SKY_COLOUR;
}

// The light on the floor at a place. `shade` is the floor map: see floor.cl.
static inline float3 floor_light(constant Stage* stage, global const float4* shade, float2 xz) {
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
  return SUN_COLOUR * (stage->sun.y * left.x * left.y) + SKY_COLOUR * (left.z * left.w);
}

// The light that reaches a surface from the sky, and from the floor that it looks down on.
static inline float3 surrounding_light(constant Stage* stage, global const float4* shade, float3 p,
                                       float3 normal) {
  const float2 seen = p.xz + normal.xz * (p.y - stage->floor_height);
  const float3 bounced = 0.6f * FLOOR_COLOUR * floor_light(stage, shade, seen);
  return bounced + (SKY_COLOUR - bounced) * (0.5f + 0.5f * normal.y);
}

#endif
