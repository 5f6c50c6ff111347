// Removes the triangles that have a side longer than its limit.
#include "shared.cl"

// `patches` has the patch of each triangle. A torn triangle is cleared each
// time, since a new fabric brings new corners. Range: at least (count).
kernel void tear(global const float* state, Layout layout, int count, global const int* patches,
                 global const float* limits, global const int* corner_places, global int* blocks,
                 global int* is_torn) {
  const int triangle = get_global_id(0);
  if (triangle >= count) return;
  global const int* own = patches + triangle;
  for (int k = 0; k < 3; k++) {
    const float3 side = position_at(state, place_in_row(own[(k + 1) % 3 * count]), layout) -
                        position_at(state, place_in_row(own[k * count]), layout);
    if (sqrt(inner(side, side)) > limits[3 * triangle + k]) is_torn[triangle] = 1;
  }
  for (int k = 0; k < 3 && is_torn[triangle]; k++) {
    global int* corner = blocks + corner_places[3 * triangle + k];
    corner[WARP_PULL * SLICE] = corner[WEFT_PULL * SLICE] = 0;
  }
}
