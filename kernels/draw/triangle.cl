// The surface's triangles, as the rasteriser and the shader both see them.
//
// A projected point is (x, y, depth), with x and y in samples and sample (i, j) centred on
// (i + 0.5, j + 0.5). Triangles are a few samples across, so depth and everything else is
// interpolated linearly on the screen.
#ifndef DRAW_TRIANGLE_CL
#define DRAW_TRIANGLE_CL

#define NO_TRIANGLE (-1)

// The screen's y runs down, so they are given clockwise.
static inline int3 triangle_corners(global const int* corners, int triangle) {
  return (int3)(corners[3 * triangle], corners[3 * triangle + 2], corners[3 * triangle + 1]);
}

// The barycentric weights of a triangle's corners, each times `area`, as a function of position.
typedef struct {
  float2 origin;
  float3 at_origin, per_x, per_y;
  float area;  // twice the area on the screen; negative when the back faces the viewer
} Weights;

static inline Weights triangle_weights(float3 a, float3 b, float3 c) {
  const float3 x = (float3)(a.x, b.x, c.x);
  const float3 y = (float3)(a.y, b.y, c.y);
  const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const Weights w = {a.xy, (float3)(area, 0.0f, 0.0f), y.yzx - y.zxy, x.zxy - x.yzx, area};
  return w;
}

// The weights in row y, straight above or below the origin.
static inline float3 weights_along(const Weights* w, int y) {
  return w->at_origin + w->per_y * (y + 0.5f - w->origin.y);
}

static inline float3 weights_at(const Weights* w, int x, int y) {
  return weights_along(w, y) + w->per_x * (x + 0.5f - w->origin.x);
}

static inline float weigh(float3 weights, float3 values) {
  const float3 terms = weights * values;
  return terms.x + terms.y + terms.z;
}

#endif
