// Colours the picture. The rasteriser has found the surface at each sample; the floor is found
// here, by casting a ray.
#include "stage.cl"
#include "tartan.cl"
#include "triangle.cl"

#define COLLIDER_COLOUR (float3)(0.50f, 0.52f, 0.55f)
#define BACKDROP_COLOUR (float3)(0.33f, 0.36f, 0.41f)

// The floor is half faded into the backdrop at this distance from the middle.
#define POOL_RADIUS 2.2f

// The record in Renderer.java.
typedef struct {
  int shows_strain;
  int cloth_triangles;  // those after them are the colliders'
} Appearance;

// Blue at no strain, through yellow to red.
static inline float3 strain_colour(float share) {
  const float3 slack = (float3)(0.03f, 0.16f, 0.62f), half_way = (float3)(0.90f, 0.80f, 0.16f);
  const float3 taut = (float3)(0.80f, 0.02f, 0.02f);
  return slack + (half_way - slack) * saturate(2.0f * share) +
         (taut - half_way) * saturate(2.0f * share - 1.0f);
}

// The first two coordinates of `rest` are the pattern's. `dye` is negative for the tartan.
static inline float3 cloth_colour(float3 dye, global const float* rest,
                                  int3 corners, const Weights* w, float3 weights) {
  const int3 at = 3 * corners;
  const float3 u = (float3)(rest[at.x], rest[at.y], rest[at.z]);
  const float3 v = (float3)(rest[at.x + 1], rest[at.y + 1], rest[at.z + 1]);
  const float2 extent = (fabs((float2)(weigh(w->per_x, u), weigh(w->per_x, v))) +
                         fabs((float2)(weigh(w->per_y, u), weigh(w->per_y, v)))) / fabs(w->area);
  return twill(dye, (float2)(weigh(weights, u), weigh(weights, v)), extent, w->area < 0.0f);
}

static inline float3 shade_floor(const Stage* stage, global const float4* floor_shade, float2 xz) {
  const float pool = POOL_RADIUS * POOL_RADIUS;
  const float lit = pool / (pool + xz.x * xz.x + xz.y * xz.y);
  return BACKDROP_COLOUR +
         (FLOOR_COLOUR * floor_light(stage, floor_shade, xz) - BACKDROP_COLOUR) * lit;
}

// The depth at which eye + depth ray meets the floor, or INFINITY.
static inline float floor_depth(const Stage* stage, float3 eye, float3 ray) {
  return stage->has_floor != 0.0f && ray.y < 0.0f && eye.y > 0.0f ? -eye.y / ray.y : INFINITY;
}

// Linear light to 0xAARRGGBB, with a gamma of 2. An ordered dither keeps gradients free of bands.
static inline int encode(float3 colour, int x, int y) {
  const float dither = 0.125f + 0.5f * ((x ^ y) & 1) + 0.25f * (y & 1);
  const float3 shown = colour > 0.0f ? (colour < 1.0f ? colour : 1.0f) : 0.0f;
  const int3 bytes = convert_int3(native_sqrt(shown) * 255.0f + dither);
  return 0xff000000 | bytes.x << 16 | bytes.y << 8 | bytes.z;
}

// A pixel is the mean of samples x samples. The ray through sample (x, y) is first_ray + x
// ray_per_x + y ray_per_y. The floor is set back as the colliders are. Range: at least `size`.
kernel void shade(Stage stage, Appearance appearance, global const float4* floor_shade,
                  global const float3* projected, global const int* corners,
                  global const float* rest, global const float* dyes,
                  global const float* strains, global const float4* light,
                  global const int* depths, global const int* triangle_ids, float depth_bias,
                  float3 eye, float3 first_ray, float3 ray_per_x, float3 ray_per_y, int2 size,
                  int samples, global int* pixels) {
  const int column = get_global_id(0), row = get_global_id(1);
  if (column >= size.x || row >= size.y) return;

  float3 sum = 0.0f;
  for (int y = row * samples; y < (row + 1) * samples; y++) {
    for (int x = column * samples; x < (column + 1) * samples; x++) {
      const int sample = y * size.x * samples + x, triangle = triangle_ids[sample];
      const float3 ray = first_ray + ray_per_x * x + ray_per_y * y;
      const float to_floor = floor_depth(&stage, eye, ray);
      if (triangle != NO_TRIANGLE && as_float(depths[sample]) < to_floor + depth_bias) {
        const int3 c = triangle_corners(corners, triangle);
        const Weights w = triangle_weights(projected[c.x], projected[c.y], projected[c.z]);
        const float3 weights = weights_at(&w, x, y) * (1.0f / w.area);
        const int3 face = 2 * c + (w.area < 0.0f ? 1 : 0);
        const float4 lit =
            light[face.x] * weights.x + light[face.y] * weights.y + light[face.z] * weights.z;
        float3 colour = COLLIDER_COLOUR;
        if (triangle < appearance.cloth_triangles) {
          colour = appearance.shows_strain
                       ? strain_colour(strains[triangle])
                       : cloth_colour(vload3(c.x, dyes), rest, c, &w, weights);
        }
        sum += colour * lit.xyz + lit.w;
      } else if (to_floor < INFINITY) {
        sum += shade_floor(&stage, floor_shade, (eye + ray * to_floor).xz);
      } else {
        sum += BACKDROP_COLOUR;
      }
    }
  }
  pixels[row * size.x + column] = encode(sum * (1.0f / (samples * samples)), column, row);
}
