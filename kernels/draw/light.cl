// Lights both faces of each point of the mesh. Points are a few pixels apart, so the shader only
// has to interpolate.
//
// `light` holds the front and then the back of each point: the light that falls on that face, and
// in w the sheen that fibres give a face which is seen at a glancing angle.
#include "stage.cl"

// The share of the sun that shines through the cloth.
#define TRANSLUCENCY 0.12f
#define SHEEN 0.07f

// A point looks for shadows this many metres off its surface, so as not to find its own.
#define SHADOW_OFFSET 0.012f
#define SHADOW_SOFTNESS 0.05f

// Folds are looked for at these many distances, starting at this share of the sheet and tripling.
#define FOLD_RINGS 3
#define FIRST_FOLD_RING (1.0f / 64)

constant int2 COMPASS[] = {(int2)(3, 0),  (int2)(2, 2),   (int2)(0, 3),  (int2)(-2, 2),
                           (int2)(-3, 0), (int2)(-2, -2), (int2)(0, -3), (int2)(2, -2)};

static inline float3 point_at(global const float3* points, int side, int2 place) {
  const int2 inside = clamp(place, (int2)0, (int2)(side - 1));
  return points[inside.y * side + inside.x];
}

// The share of the view from the front and from the back that the sheet's own folds leave open.
// In each direction along the sheet, a horizon at angle a above the surface hides sin(a)^2.
static float2 past_folds(global const float3* points, int side, int2 place, float3 p,
                         float3 normal) {
  float2 hidden = 0.0f;
  for (int direction = 0; direction < 8; direction++) {
    float2 horizon = 0.0f;
    float reach = FIRST_FOLD_RING * side / 3;
    for (int ring = 0; ring < FOLD_RINGS; ring++, reach *= 3.0f) {
      const int2 offset = convert_int2(convert_float2(COMPASS[direction]) * reach);
      const float3 d = point_at(points, side, place + offset) - p;
      const float rise = inner(d, normal);
      const float2 sine_squared = (float2)(rise, -rise) * (fabs(rise) / (inner(d, d) + 1e-9f));
      horizon = sine_squared > horizon ? sine_squared : horizon;
    }
    hidden += horizon;
  }
  const float2 open = 1.0f - hidden / 8;
  return open * open * open;  // the cube stands in for the folds that the few samples miss
}

// `smoothing` is how many points lie between two particles; normals span that far.
// Range: at least (side, side).
kernel void light_cloth(constant Stage* stage, global const int* sun_map,
                        global const float4* floor_shade, global const float3* points, int side,
                        int smoothing, float3 eye, global float4* light) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  if (place.x >= side || place.y >= side) return;

  const int2 across = (int2)(smoothing, 0), down = (int2)(0, smoothing);
  const float3 p = point_at(points, side, place);
  const float3 front =
      unit(cross(point_at(points, side, place + down) - point_at(points, side, place - down),
                 point_at(points, side, place + across) - point_at(points, side, place - across)));

  const float3 sun = stage->sun.xyz;
  const float3 off_surface = p + front * copysign(SHADOW_OFFSET, inner(front, sun));
  const float sunshine = sun_past_ball(stage, off_surface) *
                         past_cloth(stage, sun_map, SUN_MAP, sun, off_surface, SHADOW_SOFTNESS);
  const float2 open = past_folds(points, side, place, p, front);
  const float glancing = 1.0f - fabs(inner(front, unit(eye - p)));

  for (int face = 0; face < 2; face++) {
    const float3 normal = face ? -front : front;
    const float facing = inner(normal, sun);
    const float sky = (face ? open.y : open.x) * sky_past_ball(stage, p, normal);
    const float3 total = SUN_COLOUR * (sunshine * (facing > 0 ? facing : -TRANSLUCENCY * facing)) +
                         surrounding_light(stage, floor_shade, p, normal) * sky;
    light[2 * (place.y * side + place.x) + face] =
        (float4)(total, SHEEN * glancing * glancing * glancing * total.y);
  }
}
