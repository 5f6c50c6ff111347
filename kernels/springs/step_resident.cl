// The kernel for a grid that just fills a GPU: any number of steps, with no work done twice.
//
// Each work-group keeps its tile in local memory for the whole pass. After each step it posts the
// tile's border in global memory, and collects its rim from its neighbours' posts. That needs all
// groups to run at once, which OpenCL doesn't promise. So a group that has waited too long sets
// `has_given_up` and ends, and the host takes the steps again with another kernel.
//
// Range: (tiles across * ITEMS, tiles down), in groups of (ITEMS, 1).
#define RIM REACH
#include "patch.cl"

#define ITEMS (TILE_COLUMNS * TILE_ROWS / ITEM_ROWS)
#define TILE ((int2)(TILE_COLUMNS, TILE_ROWS))

// The particles within REACH of a rectangle's edge are numbered: first the whole rows at its top
// and bottom, and then both ends of the other rows.
#define BORDER_SIZE(columns, rows) (2 * REACH * ((columns) + (rows) - 2 * REACH))
#define BORDER BORDER_SIZE(TILE_COLUMNS, TILE_ROWS)
#define RIM_SIZE BORDER_SIZE(PATCH_COLUMNS, PATCH_ROWS)

INLINE int2 place_on_border(int number, int2 size) {
  const int2 inner = size - 2 * REACH;
  const int at_ends = number - 2 * REACH * size.x;
  const int band = at_ends < 0 ? number / size.x : at_ends % (2 * REACH);
  return at_ends < 0 ? (int2)(number % size.x, band < REACH ? band : band + inner.y)
                     : (int2)(band < REACH ? band : band + inner.x, REACH + at_ends / (2 * REACH));
}

INLINE int number_on_border(int2 place, int2 size) {
  const int2 inner = size - 2 * REACH, band = place < REACH ? place : place - inner;
  if (place.y < REACH || place.y >= REACH + inner.y) return band.y * size.x + place.x;
  return 2 * REACH * (size.x + place.y - REACH) + band.x;
}

// Each word of a post has one float, and a stamp that says which step it is from. NVIDIA's GPUs and
// 64-bit CPUs move a word whole, so no fence is needed, and their volatile accesses see other groups'
// stores. A group is at most one step ahead of its neighbours, so two posts in turn are enough.
typedef volatile global ulong* Post;

INLINE Post post_of(Post posts, int2 tile, uint stamp) {
  const int number = tile.y * (int)get_num_groups(0) + tile.x;
  return posts + (2 * number + stamp % 2) * STATE_PLANES * BORDER;
}

INLINE void send(Particle p, Post post, uint stamp) {
  const float floats[STATE_PLANES] = {p.position.x, p.position.y, p.position.z,
                                      p.velocity.x, p.velocity.y, p.velocity.z};
#pragma unroll
  for (int i = 0; i < STATE_PLANES; i++) post[i * BORDER] = upsample(stamp, as_uint(floats[i]));
}

// Puts a posted particle in the patch, or sets `is_stranded` if it hasn't come after `patience` looks.
INLINE void receive(Post post, uint stamp, int patience, local Patch* patch, int index,
                    volatile local int* is_stranded) {
  do {
    float floats[STATE_PLANES];
    uint mismatch = 0;
#pragma unroll
    for (int i = 0; i < STATE_PLANES; i++) {
      const ulong word = post[i * BORDER];
      floats[i] = as_float((uint)word);
      mismatch |= (uint)(word >> 32) ^ stamp;
    }
    if (mismatch == 0) {
      const Particle p = {{floats[0], floats[1], floats[2]}, {floats[3], floats[4], floats[5]}};
      put(p, patch, index);
      return;
    }
  } while (--patience > 0 && !*is_stranded);
  atomic_or(is_stranded, 1);
}

// The posts are stamped from `first_stamp` on, which is later than any stamp that they hold.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void step_resident(
    STEP_PARAMETERS, Post posts, global int* has_given_up, int patience, uint first_stamp,
    int steps) {
  local Patch patch;
  local int is_stranded;
  const StepInput in = STEP_INPUT;
  const int2 tile = (int2)(get_group_id(0), get_group_id(1)), corner = tile * TILE;
  const int2 last = (int2)(layout.columns, layout.rows) - 1;
  const int item = get_local_id(0), pitch = layout.pitch;

  // Places beyond the sheet get the nearest particle that there is, and keep it.
  for (int i = item; i < PATCH_ROWS * PATCH_COLUMNS; i += ITEMS) {
    const int2 place = (int2)(i % PATCH_COLUMNS, i / PATCH_COLUMNS) - RIM;
    const int2 source = clamp(corner + place, (int2)0, last);
    put(load_particle(from + state_index(source.x, source.y, pitch), pitch), &patch, i);
  }
  if (item == 0) is_stranded = atomic_or(has_given_up, 0);
  barrier(CLK_LOCAL_MEM_FENCE);

  const int2 place = (int2)(item % TILE_COLUMNS, item / TILE_COLUMNS * ITEM_ROWS);
  const int index = index_in_patch(place), column = corner.x + place.x, top = corner.y + place.y;
#pragma unroll 1
  for (int step = 0; step < steps && !is_stranded; step++) {
    Particle next[ITEM_ROWS];
#pragma unroll
    for (int k = 0; k < ITEM_ROWS; k++) {
      next[k] = step_particle(&in, &patch, index + k * PATCH_COLUMNS, min(column, last.x), top + k);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < ITEM_ROWS; k++) {
      if (column <= last.x && top + k <= last.y) put(next[k], &patch, index + k * PATCH_COLUMNS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint stamp = first_stamp + step;
#pragma unroll
    for (int first = 0; first < BORDER; first += ITEMS) {
      const int number = first + item;
      if (number >= BORDER) continue;
      send(get(&patch, index_in_patch(place_on_border(number, TILE))),
           post_of(posts, tile, stamp) + number, stamp);
    }
    // A device that runs work-items in turn must send all before any of them waits.
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int first = 0; first < RIM_SIZE; first += ITEMS) {
      const int2 wanted = place_on_border(first + item, TILE + 2 * RIM) - RIM, at = corner + wanted;
      if (first + item >= RIM_SIZE || any(at < 0) || any(at > last)) continue;
      const Post post = post_of(posts, at / TILE, stamp) + number_on_border(at % TILE, TILE);
      receive(post, stamp, patience, &patch, index_in_patch(wanted), &is_stranded);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (is_stranded && item == 0) atomic_or(has_given_up, 1);
#pragma unroll
  for (int k = 0; k < ITEM_ROWS; k++) {
    if (column > last.x || top + k > last.y) continue;
    store_particle(get(&patch, index + k * PATCH_COLUMNS), to + state_index(column, top + k, pitch),
                   pitch);
  }
}
