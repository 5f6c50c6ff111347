// Moves the cloth's part of the drawn surface to where the particles are; see Surface.java.
//
// The surface need not match the particles. Coarse cloth is subdivided, because light is computed
// at the points and a work-item draws a whole triangle; a very fine sheet is thinned.
//
// `to_stage` takes a position p to the stage, as (p - xyz) w. `first` is where one cloth's points,
// or its triangles, start among those of all.
#include "../cloth/particles.cl"

// Ambient occlusion samples the sheet at this many distances. The first is this fraction of the
// sheet's size, and each further one is three times the last.
#define FOLD_RINGS 3
#define FIRST_FOLD_RING (1.0f / 64)

constant int2 COMPASS[] = {(int2)(3, 0),  (int2)(2, 2),   (int2)(0, 3),  (int2)(-2, 2),
                           (int2)(-3, 0), (int2)(-2, -2), (int2)(0, -3), (int2)(2, -2)};

// Copies positions from the library's form to that of particles.cl. Range: at least (particles).
kernel void unpack_positions(global const float* positions, Layout layout, global float* state) {
  const int particle = get_global_id(0);
  if (particle >= particle_count(layout)) return;
  set_position(state, place_of(particle, layout), layout, vload3(particle, positions));
}

// The points of a sheet are a grid of `size`. Range: at least `size`.
kernel void follow_sheet(global const float* state, Layout layout, float4 to_stage, int2 size,
                         int first, global float3* points) {
  points += first;
  const int2 point = (int2)(get_global_id(0), get_global_id(1));
  if (point.x >= size.x || point.y >= size.y) return;

  const int2 cells = (int2)(layout.columns, layout.rows) - 1;
  const float2 place = convert_float2(point * cells) / convert_float2(size - 1);
  const int2 cell = min(convert_int2(place), cells - 1);
  const float2 share = place - convert_float2(cell);
  const int top = state_index(cell.x, cell.y, layout.pitch);
  const int bottom = state_index(cell.x, cell.y + 1, layout.pitch);
  const float3 upper =
      mix(position_at(state, top, layout), position_at(state, top + 1, layout), share.x);
  const float3 lower =
      mix(position_at(state, bottom, layout), position_at(state, bottom + 1, layout), share.x);
  points[point.y * size.x + point.x] = (mix(upper, lower, share.y) - to_stage.xyz) * to_stage.w;
}

// The vector from p to another point of the sheet, or zero if a tear has put it too far away.
static inline float3 vector_to(global const float3* points, int2 size, float3 p, int2 place,
                               float furthest) {
  const int2 inside = clamp(place, (int2)0, size - 1);
  const float3 offset = points[inside.y * size.x + inside.x] - p;
  return inner(offset, offset) < furthest * furthest ? offset : 0.0f;
}

// Ambient occlusion: the fraction of the sky that the front and the back can see past the sheet's
// folds. In each direction along the sheet, a horizon at angle a above the surface hides sin(a)^2.
static float2 visible_sky(global const float3* points, int2 size, int2 place, float3 p,
                          float3 normal, float torn_cell) {
  float2 hidden = 0.0f;
  for (int direction = 0; direction < 8; direction++) {
    float2 horizon = 0.0f;
    float reach = FIRST_FOLD_RING * max(size.x, size.y) / 3;
    for (int ring = 0; ring < FOLD_RINGS; ring++, reach *= 3.0f) {
      const int2 offset = convert_int2(convert_float2(COMPASS[direction]) * reach);
      const float3 d = vector_to(points, size, p, place + offset, 3.0f * reach * torn_cell);
      const float rise = inner(d, normal);
      const float2 sine_squared = (float2)(rise, -rise) * (fabs(rise) / (inner(d, d) + 1e-9f));
      horizon = sine_squared > horizon ? sine_squared : horizon;
    }
    hidden += horizon;
  }
  const float2 open = 1.0f - hidden / 8;
  return open * open * open;  // the cube stands in for the folds that the few samples miss
}

// `smoothing` is how many points lie between two particles; normals span that far. `torn_cell` is
// the distance between two neighbouring points at which the cloth tears. Range: at least `size`.
kernel void shape_sheet(global const float3* points, int2 size, int smoothing, float torn_cell,
                        int first, global float3* normals, global float2* sky_visibility) {
  points += first, normals += first, sky_visibility += first;
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  if (place.x >= size.x || place.y >= size.y) return;

  const int point = place.y * size.x + place.x;
  const int2 across = (int2)(smoothing, 0), down = (int2)(0, smoothing);
  const float3 p = points[point];
  const float torn = smoothing * torn_cell;
  const float3 normal = unit(cross(vector_to(points, size, p, place + down, torn) -
                                       vector_to(points, size, p, place - down, torn),
                                   vector_to(points, size, p, place + across, torn) -
                                       vector_to(points, size, p, place - across, torn)));
  normals[point] = normal;
  sky_visibility[point] = visible_sky(points, size, place, p, normal, torn_cell);
}

// Each point of a mesh is a mixture of three particles. Range: at least (count).
kernel void follow_mesh(global const float* state, Layout layout, float4 to_stage,
                        global const int* fans, float torn_length, int count,
                        global const int* particles, global const float* weights,
                        int first, global float3* points, global float3* normals) {
  points += first, normals += first;
  const int point = get_global_id(0);
  if (point >= count) return;
  float3 position = 0.0f, normal = 0.0f;
  for (int k = 3 * point; k < 3 * point + 3; k++) {
    if (weights[k] == 0.0f) continue;
    position += position_at(state, place_of(particles[k], layout), layout) * weights[k];
    normal += normal_at(state, layout, fans, particles[k], torn_length) * weights[k];
  }
  points[point] = (position - to_stage.xyz) * to_stage.w;
  normals[point] = unit(normal);
}

// Gives each of the cloth's triangles the strain of its most stretched edge. In a sheet the edge
// opposite the first corner is a diagonal, which stretches freely. `rest_scale` takes `rest` to the
// stage. The result is a share of `full_strain`, and only in cloth that `tears` may it pass 1.
// Range: at least (count).
kernel void measure_strain(global const float3* points, global const float* rest, float rest_scale,
                           global const int* corners, int first, int count, int is_sheet,
                           float full_strain, int tears, global float* strains) {
  if (get_global_id(0) >= count) return;
  const int triangle = first + get_global_id(0);
  float greatest = 0.0f;
  for (int k = 0; k < 3; k += 1 + is_sheet) {
    const int from = corners[3 * triangle + k], to = corners[3 * triangle + (k + 1) % 3];
    const float3 now = points[to] - points[from], then = vload3(to, rest) - vload3(from, rest);
    greatest = fmax(greatest, inner(now, now) / inner(then, then));
  }
  const float share = (sqrt(greatest) / rest_scale - 1.0f) / full_strain;
  strains[triangle] = tears || share < 1.0f ? share : 1.0f;
}
