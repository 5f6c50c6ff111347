// Colours the picture. The rasteriser has found the cloth at each sample; the ball and the floor
// are found here, by casting a ray.
#include "stage.cl"
#include "tartan.cl"
#include "triangle.cl"

#define BALL_COLOUR (float3)(0.50f, 0.52f, 0.55f)
#define BACKDROP_COLOUR (float3)(0.33f, 0.36f, 0.41f)

// The floor is half faded into the backdrop at this many metres from the middle.
#define POOL_RADIUS 2.2f

static inline float3 shade_cloth(int triangle, int x, int y, global const float3* projected,
                                 int side, global const float4* light) {
  const int3 corners = triangle_corners(triangle, side);
  const Weights w =
      triangle_weights(projected[corners.x], projected[corners.y], projected[corners.z]);
  const float inverse_area = 1.0f / w.area;
  const float3 weights = weights_at(&w, x, y) * inverse_area;
  const bool back = w.area < 0.0f;
  const float4 lit = light[2 * corners.x + back] * weights.x +
                     light[2 * corners.y + back] * weights.y +
                     light[2 * corners.z + back] * weights.z;

  // The second corner is one column from the first and the third one row, so their weights are
  // also the way into the cell.
  const int cell = triangle >> 1;
  const float2 in_cell = triangle & 1 ? 1.0f - weights.yz : weights.yz;
  const float cell_size = 1.0f / (side - 1);
  const float2 uv = ((float2)(cell % side, cell / side) + in_cell) * cell_size;
  const float2 extent = (fabs(w.per_x.yz) + fabs(w.per_y.yz)) * fabs(inverse_area * cell_size);
  return tartan(uv, extent, back) * lit.xyz + lit.w;
}

static float3 shade_ball(constant Stage* stage, global const int* sun_map,
                         global const int* sky_map, global const float4* floor_shade, float3 p,
                         float3 ray) {
  const float3 normal = (p - stage->ball.xyz) / stage->ball.w;
  const float3 sun = stage->sun.xyz, up = (float3)(0.0f, 1.0f, 0.0f);
  const float facing = saturate(inner(normal, sun));
  const float sunshine =
      facing > 0.0f ? facing * past_cloth(stage, sun_map, SUN_MAP, sun, p, 0.005f) : 0.0f;
  const float sky = 0.45f + 0.55f * past_cloth(stage, sky_map, SKY_MAP, up, p, 0.005f);

  float gloss = saturate(inner(normal, unit(sun - unit(ray))));
  for (int i = 0; i < 6; i++) gloss *= gloss;
  return (BALL_COLOUR + 0.35f * gloss) * SUN_COLOUR * sunshine +
         BALL_COLOUR * surrounding_light(stage, floor_shade, p, normal) * sky;
}

static inline float3 shade_floor(constant Stage* stage, global const float4* floor_shade,
                                 float2 xz) {
  const float pool = POOL_RADIUS * POOL_RADIUS;
  const float lit = pool / (pool + xz.x * xz.x + xz.y * xz.y);
  return BACKDROP_COLOUR +
         (FLOOR_COLOUR * floor_light(stage, floor_shade, xz) - BACKDROP_COLOUR) * lit;
}

// These give the depth at which eye + depth ray meets the thing, or INFINITY.
static inline float ball_depth(constant Stage* stage, float3 eye, float3 ray) {
  const float3 to_centre = stage->ball.xyz - eye;
  const float along = inner(to_centre, ray), squared = inner(ray, ray);
  const float discriminant =
      along * along - squared * (inner(to_centre, to_centre) - stage->ball.w * stage->ball.w);
  if (discriminant <= 0.0f || stage->ball.w == 0.0f) return INFINITY;
  const float depth = (along - native_sqrt(discriminant)) / squared;
  return depth > 0.0f ? depth : INFINITY;
}

static inline float floor_depth(constant Stage* stage, float3 eye, float3 ray) {
  const float drop = stage->floor_height - eye.y;
  return stage->has_floor != 0.0f && ray.y < 0.0f && drop < 0.0f ? drop / ray.y : INFINITY;
}

// Linear light to 0xAARRGGBB, with a gamma of 2. An ordered dither keeps gradients free of bands.
static inline int encode(float3 colour, int x, int y) {
  const float dither = 0.125f + 0.5f * ((x ^ y) & 1) + 0.25f * (y & 1);
  const float3 shown = colour > 0.0f ? (colour < 1.0f ? colour : 1.0f) : 0.0f;
  const int3 bytes = convert_int3(native_sqrt(shown) * 255.0f + dither);
  return 0xff000000 | bytes.x << 16 | bytes.y << 8 | bytes.z;
}

// A pixel is the mean of samples x samples. The ray through sample (x, y) is first_ray + x
// ray_per_x + y ray_per_y. Range: at least (width, height).
kernel void shade(constant Stage* stage, global const int* sun_map, global const int* sky_map,
                  global const float4* floor_shade, global const float3* projected, int side,
                  global const float4* light, global const int* depths, global const int* owners,
                  float3 eye, float3 first_ray, float3 ray_per_x, float3 ray_per_y, int width,
                  int height, int samples, global int* pixels) {
  const int column = get_global_id(0), row = get_global_id(1);
  if (column >= width || row >= height) return;

  float3 sum = 0.0f;
  for (int y = row * samples; y < (row + 1) * samples; y++) {
    for (int x = column * samples; x < (column + 1) * samples; x++) {
      const int sample = y * width * samples + x;
      const float3 ray = first_ray + ray_per_x * x + ray_per_y * y;
      const float to_cloth = owners[sample] == NO_TRIANGLE ? INFINITY : as_float(depths[sample]);
      const float to_ball = ball_depth(stage, eye, ray);
      const float to_floor = floor_depth(stage, eye, ray);
      if (to_cloth < to_ball && to_cloth < to_floor) {
        sum += shade_cloth(owners[sample], x, y, projected, side, light);
      } else if (to_ball < to_floor) {
        sum += shade_ball(stage, sun_map, sky_map, floor_shade, eye + ray * to_ball, ray);
      } else if (to_floor < INFINITY) {
        sum += shade_floor(stage, floor_shade, (eye + ray * to_floor).xz);
      } else {
        sum += BACKDROP_COLOUR;
      }
    }
  }
  pixels[row * width + column] = encode(sum * (1.0f / (samples * samples)), column, row);
}
