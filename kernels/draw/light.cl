// Lights both faces of each point of the surface. Points are a few pixels apart, so the shader only
// has to interpolate.
//
// `light` holds the front and then the back of each point: the light that falls on that face, and
// in w what it sends to the eye whatever its colour: the sheen of fibres, or a collider's gloss.
#include "stage.cl"

// The share of the sun that shines through the cloth.
#define TRANSLUCENCY 0.12f
#define SHEEN 0.07f
#define GLOSS 0.12f

// A point looks for shadows this far off its surface, so as not to find its own.
#define SHADOW_OFFSET 0.012f
#define SHADOW_SOFTNESS 0.05f

// The first `cloth_points` are the cloth's. Range: at least (count).
kernel void light_points(Stage stage, global const int* sun_map, global const float4* floor_shade,
                         global const float3* points, global const float3* normals,
                         global const float2* sky_visibility, int cloth_points, int count,
                         float3 eye, global float4* light) {
  const int point = get_global_id(0);
  if (point >= count) return;

  const bool is_cloth = point < cloth_points;
  const float3 p = points[point], front = normals[point], sun = sun_of(&stage);
  const float3 off_surface = p + front * copysign(SHADOW_OFFSET, inner(front, sun));
  const float sunshine = sunshine_at(&stage, sun_map, off_surface, SHADOW_SOFTNESS);
  const float3 to_eye = unit(eye - p);
  const float glancing = 1.0f - fabs(inner(front, to_eye));
  float gloss = inner(front, unit(sun + to_eye));
  for (int i = 0; i < 4; i++) gloss *= gloss;

  for (int face = 0; face < 2; face++) {
    const float3 normal = face ? -front : front;
    const float facing = inner(normal, sun);
    const float lit = facing > 0 ? facing : is_cloth ? -TRANSLUCENCY * facing : 0.0f;
    // What hides the sun from a collider that faces it is likely to hide much of the sky too.
    const float sky = is_cloth ? (face ? sky_visibility[point].y : sky_visibility[point].x)
                               : 1.0f - 0.5f * (1.0f - sunshine) * saturate(0.6f + facing);
    const float3 total =
        SUN_COLOUR * (sunshine * lit) + surrounding_light(&stage, floor_shade, p, normal) * sky;
    const float shine = is_cloth ? SHEEN * glancing * glancing * glancing * total.y
                                 : GLOSS * gloss * sunshine * lit;
    light[2 * point + face] = (float4)(total, shine);
  }
}
