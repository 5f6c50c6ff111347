// A tile of TILE_COLUMNS x TILE_ROWS in local memory, with a rim (a halo) that is RIM wide.
//
// A work-item takes ITEM_ROWS particles, one above another, which share most of their neighbours.
// Every spring is evaluated at both ends: passing tensions on would cost as much as it saves.
#define WIDTH 1
#include "physics.cl"

#define PATCH_COLUMNS (TILE_COLUMNS + 2 * RIM)
#define PATCH_ROWS (TILE_ROWS + 2 * RIM)

// A tile and its rim. Wide elements make a particle two loads.
typedef struct {
  float4 first[PATCH_ROWS * PATCH_COLUMNS];  // the position, and the velocity's x
  float2 rest[PATCH_ROWS * PATCH_COLUMNS];
} Patch;

INLINE Particle get(local const Patch* patch, int index) {
  const float4 first = patch->first[index];
  const float2 rest = patch->rest[index];
  const Particle p = {{first.x, first.y, first.z}, {first.w, rest.x, rest.y}};
  return p;
}

INLINE void put(Particle p, local Patch* patch, int index) {
  patch->first[index] = (float4)(p.position.x, p.position.y, p.position.z, p.velocity.x);
  patch->rest[index] = (float2)(p.velocity.y, p.velocity.z);
}

// The index in the patch of a column and a row of the tile, which may lie in the rim.
INLINE int index_in_patch(int2 place) { return (place.y + RIM) * PATCH_COLUMNS + place.x + RIM; }

// The particle (column, row), which is at `index` in the patch, one step later.
INLINE Particle step_particle(const StepInput* in, local const Patch* patch, int index, int column,
                              int row) {
  const Particle p = get(patch, index);
  Vec3 acceleration = gravity(in);
#pragma unroll
  for (int down = -REACH; down <= REACH; down++) {
#pragma unroll
    for (int across = -REACH; across <= REACH; across++) {
      if (!is_spring(across, down)) continue;
      const Particle other = get(patch, index + down * PATCH_COLUMNS + across);
      const bool joined = has_neighbour(in->layout, column, row, across, down);
      acceleration = pulled_towards(in, acceleration, column, row, across, down, joined, p, other);
    }
  }
  return advance(in, p, acceleration, clamp(row, 0, in->layout.rows - 1) * in->layout.pitch + column);
}
