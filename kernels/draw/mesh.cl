// Turns the solver's state into the mesh that is drawn: side x side points, row by row, joined by
// two triangles a cell.
//
// The mesh need not match the grid. A coarse grid is subdivided, because light is computed at the
// points and a work-item draws a whole cell; a very fine one is thinned.
#include "../cloth/layout.cl"

static float3 particle_position(global const float* state, int column, int row, int pitch) {
  global const float* x = state + state_index(column, row, pitch);
  return (float3)(x[0], x[pitch], x[2 * pitch]);
}

// Range: at least (side, side).
kernel void sample_sheet(global const float* state, int n, int pitch, int side,
                         global float3* points) {
  const int2 point = (int2)(get_global_id(0), get_global_id(1));
  if (point.x >= side || point.y >= side) return;

  const float2 place = convert_float2(point * (n - 1)) / (side - 1);
  const int2 cell = min(convert_int2(place), (int2)(n - 2));
  const float2 share = place - convert_float2(cell);
  const float3 upper = mix(particle_position(state, cell.x, cell.y, pitch),
                           particle_position(state, cell.x + 1, cell.y, pitch), share.x);
  const float3 lower = mix(particle_position(state, cell.x, cell.y + 1, pitch),
                           particle_position(state, cell.x + 1, cell.y + 1, pitch), share.x);
  points[point.y * side + point.x] = mix(upper, lower, share.y);
}
