// The forces of bending, one triangle's patch at a time; see Bending.java.
#include "shared.cl"

typedef struct {
  // For the hinge on side k, the weights of corners k + 1 and k + 2 and of the neighbour's far
  // vertex, each measured from corner k.
  float hinges[3][3];
  float coupling[3][3];  // from the three angles to their moments
} Patch;

// The forces last for a stride, so they are measured at its middle, and further ahead for damping.
// `is_torn` is null if nothing tears. Range: at least (count).
kernel void bend(global const float* state, Layout layout, float stride, int count,
                 global const int* particles, global const Patch* patches,
                 global const float2* responses, global const int* neighbours,
                 global const int* is_torn, global float3* forces) {
  const int triangle = get_global_id(0);
  if (triangle >= count) return;
  global const int* members = particles + PATCH * triangle;
  global const Patch* patch = patches + triangle;
  const float lead = 0.5f * stride + responses[members[0]].y;
  const float3 origin = position_at(state, place_in_row(members[0]), layout);
  float3 points[PATCH], sums[PATCH], angles[3];
#pragma unroll
  for (int i = 0; i < PATCH; i++) {
    const int place = place_in_row(members[i]);
    points[i] =
        position_at(state, place, layout) - origin + velocity_at(state, place, layout) * lead;
    sums[i] = 0.0f;
  }
  float intact[3];
#pragma unroll
  for (int k = 0; k < 3; k++) {
    intact[k] = is_torn && (is_torn[triangle] || is_torn[neighbours[3 * triangle + k]]) ? 0 : 1;
    angles[k] = ((points[(k + 1) % 3] - points[k]) * patch->hinges[k][0] +
                 (points[(k + 2) % 3] - points[k]) * patch->hinges[k][1] +
                 (points[3 + k] - points[k]) * patch->hinges[k][2]) * intact[k];
  }
#pragma unroll
  for (int k = 0; k < 3; k++) {
    const float3 moment = (angles[0] * patch->coupling[k][0] + angles[1] * patch->coupling[k][1] +
                           angles[2] * patch->coupling[k][2]) * intact[k];
    sums[k] += moment * (patch->hinges[k][0] + patch->hinges[k][1] + patch->hinges[k][2]);
    sums[(k + 1) % 3] -= moment * patch->hinges[k][0];
    sums[(k + 2) % 3] -= moment * patch->hinges[k][1];
    sums[3 + k] -= moment * patch->hinges[k][2];
  }
#pragma unroll
  for (int i = 0; i < PATCH; i++) forces[PATCH * triangle + i] = sums[i];
}
