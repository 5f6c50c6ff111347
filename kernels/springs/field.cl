// How far particles are from a mesh collider, by its field of distances; see DistanceField.java.
#ifndef SPRINGS_FIELD_CL
#define SPRINGS_FIELD_CL

#include "../cloth/colliders.cl"

// The slope of a distance field in xyz, and the distance in w, both trilinear. Beyond the lattice
// it gives the least that the distance can be, with no slope.
static float4 sample_field(constant Collider* field, global const float* distances, float3 p) {
  const float3 place = (p - vload3(0, field->origin)) * field->scale;
  const int3 counts = vload3(0, field->counts);
  const float3 beyond = fmax(-place, place - convert_float3(counts - 1));
  const float furthest = fmax(fmax(beyond.x, beyond.y), beyond.z);
  global const float* corner = distances + field->first;
  if (!(furthest < 0.0f)) return (float4)(0.0f, 0.0f, 0.0f, *corner + furthest / field->scale);

  const int3 cell = clamp(convert_int3(place), (int3)0, counts - 2);
  const float3 share = place - convert_float3(cell);
  const int row = counts.x, slice = counts.x * counts.y;
  corner += cell.z * slice + cell.y * row + cell.x;
  const float4 near = (float4)(corner[0], corner[1], corner[row], corner[row + 1]);
  corner += slice;
  const float4 per_z = (float4)(corner[0], corner[1], corner[row], corner[row + 1]) - near;
  const float4 square = near + per_z * share.z;
  const float2 per_y = square.hi - square.lo;
  const float2 line = square.lo + per_y * share.y;
  const float2 line_per_z = per_z.lo + (per_z.hi - per_z.lo) * share.y;
  const float3 left = (float3)(per_y.x, line_per_z.x, line.x);
  const float3 right = (float3)(per_y.y, line_per_z.y, line.y);
  return (float4)(line.y - line.x, left + (right - left) * share.x);
}

// The normal is zero where the mesh is too far away to have one.
INLINE Proximity to_field(constant Collider* field, global const float* distances, Vec3 position) {
  Lanes x = {position.x}, y = {position.y}, z = {position.z}, distance;
  for (int i = 0; i < WIDTH; i++) {
    const float4 sample = sample_field(field, distances, (float3)(x.at[i], y.at[i], z.at[i]));
    x.at[i] = sample.x;
    y.at[i] = sample.y;
    z.at[i] = sample.z;
    distance.at[i] = sample.w;
  }
  const Vec3 slope = vec3(x.all, y.all, z.all);
  const Proximity proximity = {scale3(slope, rsqrt(length_squared3(slope))),
                               distance.all - field->margin};
  return proximity;
}

#endif
