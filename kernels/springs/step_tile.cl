// The kernel for small grids on a GPU: up to MAX_STEPS steps of one tile, in local memory.
//
// A small grid can't keep a GPU busy for as long as a launch takes. So a work-group loads its tile
// of TILE_COLUMNS x TILE_ROWS with a rim (a halo) of REACH for each step, and steps that alone.
// Each step invalidates the outermost REACH rows and columns, and the work-items are then
// reassigned to the part that is still valid.
//
// Range: (tiles across * ITEMS, tiles down), in groups of (ITEMS, 1).
#define RIM (REACH * MAX_STEPS)
#include "patch.cl"

// The column and row of an item among rows of `columns`. Integer division would take far longer.
INLINE int2 position_of(int item, int columns) {
  const int row = (item + 0.5f) * native_recip((float)columns);
  return (int2)(item - row * columns, row);
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void step_tile(STEP_PARAMETERS,
                                                                         int steps) {
  local Patch patch;
  const StepInput in = STEP_INPUT;
  const int2 tile = (int2)(get_group_id(0) * TILE_COLUMNS, get_group_id(1) * TILE_ROWS);
  const int2 last = (int2)(layout.columns, layout.rows) - 1;
  const int item = get_local_id(0), pitch = layout.pitch;

  // Places beyond the sheet get the nearest particle that there is, and keep it.
  const int loaded_rim = REACH * steps, loaded_columns = TILE_COLUMNS + 2 * loaded_rim;
#pragma unroll
  for (int first = 0; first < PATCH_ROWS * PATCH_COLUMNS; first += ITEMS) {
    const int2 place = position_of(first + item, loaded_columns) - loaded_rim;
    const int2 source = clamp(tile + place, (int2)0, last);
    const Particle p = load_particle(from + state_index(source.x, source.y, pitch), pitch);
    if (place.y < TILE_ROWS + loaded_rim) put(p, &patch, index_in_patch(place));
  }

#pragma unroll 1
  for (int rim = loaded_rim - REACH; rim >= 0; rim -= REACH) {
    const int2 place = position_of(item, TILE_COLUMNS + 2 * rim) * (int2)(1, ITEM_ROWS) - rim;
    const int index = index_in_patch(place);
    const int column = tile.x + place.x, top = tile.y + place.y;
    const bool has_work = place.y < TILE_ROWS + rim && column >= 0 && column <= last.x &&
                          top > -ITEM_ROWS && top <= last.y;
    Particle next[ITEM_ROWS];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_work) {
#pragma unroll
      for (int k = 0; k < ITEM_ROWS; k++) {
        next[k] = step_particle(&in, &patch, index + k * PATCH_COLUMNS, column, top + k);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < ITEM_ROWS; k++) {
      if (!has_work || top + k < 0 || top + k > last.y) continue;
      if (rim > 0) {
        put(next[k], &patch, index + k * PATCH_COLUMNS);
      } else {
        store_particle(next[k], to + state_index(column, top + k, pitch), pitch);
      }
    }
  }
}
