// The forces of bending, one triangle's patch at a time; see Bending.java.
#include "shared.cl"

// The planes of the patches' constants.
enum {
  // For the hinge on side k, three weights: of corners k + 1 and k + 2 and of the neighbour's far
  // vertex, each measured from corner k.
  HINGES = 0,
  // The matrix that takes the three angles to their moments.
  COUPLING = 9
};

static inline float3 row_of(global const float* matrix, int row, int pitch) {
  matrix += 3 * row * pitch;
  return (float3)(matrix[0], matrix[pitch], matrix[2 * pitch]);
}

// The forces last for a stride, so they are measured at its middle, and further ahead for damping.
// `is_torn` is null if nothing tears. Range: at least (count).
kernel void bend(global const float* state, Layout layout, float stride, int count,
                 global const int* particles, global const float* patches,
                 global const float2* responses, global const int* neighbours,
                 global const int* is_torn, global float3* forces) {
  const int triangle = get_global_id(0);
  if (triangle >= count) return;
  global const int* members = particles + triangle;
  global const float* patch = patches + triangle;
  const float lead = 0.5f * stride + responses[members[0]].y;
  const float3 origin = position_at(state, place_in_row(members[0]), layout);
  float3 points[PATCH], sums[PATCH], hinges[3], angles[3];
#pragma unroll
  for (int i = 0; i < PATCH; i++) {
    const int place = place_in_row(members[i * count]);
    points[i] =
        position_at(state, place, layout) - origin + velocity_at(state, place, layout) * lead;
    sums[i] = 0.0f;
  }
  float intact[3];
#pragma unroll
  for (int k = 0; k < 3; k++) {
    intact[k] = is_torn && (is_torn[triangle] || is_torn[neighbours[3 * triangle + k]]) ? 0 : 1;
    hinges[k] = row_of(patch + HINGES * count, k, count);
    angles[k] = ((points[(k + 1) % 3] - points[k]) * hinges[k].x +
                 (points[(k + 2) % 3] - points[k]) * hinges[k].y +
                 (points[3 + k] - points[k]) * hinges[k].z) * intact[k];
  }
#pragma unroll
  for (int k = 0; k < 3; k++) {
    const float3 coupling = row_of(patch + COUPLING * count, k, count);
    const float3 moment =
        (angles[0] * coupling.x + angles[1] * coupling.y + angles[2] * coupling.z) * intact[k];
    sums[k] += moment * (hinges[k].x + hinges[k].y + hinges[k].z);
    sums[(k + 1) % 3] -= moment * hinges[k].x;
    sums[(k + 2) % 3] -= moment * hinges[k].y;
    sums[3 + k] -= moment * hinges[k].z;
  }
#pragma unroll
  for (int i = 0; i < PATCH; i++) forces[i * count + triangle] = sums[i];
}
