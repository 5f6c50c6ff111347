// A cloth's positions and normals as a program takes them: x, y and z of each vertex in turn.
#include "shared.cl"

// Range: at least (count).
kernel void copy_positions(global const float* state, Layout layout, int first, int count,
                           global float* positions) {
  const int vertex = get_global_id(0);
  if (vertex >= count) return;
  vstore3(position_at(state, place_in_row(first + vertex), layout), vertex, positions);
}

// Each triangle counts by its area. `fans` is as in particles.cl. Range: at least (count).
kernel void find_normals(global const float* positions, global const int* fans, int count,
                         global float* normals) {
  const int vertex = get_global_id(0);
  if (vertex >= count) return;
  const float3 p = vload3(vertex, positions);
  float3 sum = 0.0f;
  for (int i = fans[vertex]; i < fans[vertex + 1]; i += 2) {
    sum += cross(vload3(fans[i], positions) - p, vload3(fans[i + 1], positions) - p);
  }
  vstore3(sum / sqrt(inner(sum, sum) + 1e-36f), vertex, normals);
}
