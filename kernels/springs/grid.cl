// Which springs a particle of a sheet has, and where their numbers are kept.
#ifndef SPRINGS_GRID_CL
#define SPRINGS_GRID_CL

#include "../cloth/layout.cl"

// The longest spring spans this many rows or columns, so this is the radius of a step's stencil.
#define REACH 2

// A buffer with a number for each spring of a grid is laid out like the state, with these six
// planes. A spring is stored at the highest row index and the lowest column index that it touches.
enum { ACROSS, ACROSS2, UP, UP2, RISING, FALLING, SPRING_PLANES };

// Whether a particle has a spring that leads `across` columns and `down` rows.
static inline bool is_spring(int across, int down) {
  const int distance_squared = across * across + down * down;
  return distance_squared > 0 && distance_squared <= REACH * REACH;
}

// Whether the sheet reaches that far from (column, row), which is in it.
static inline bool has_neighbour(Layout layout, int column, int row, int across, int down) {
  return (across >= 0 || column >= -across) && (across <= 0 || column < layout.columns - across) &&
         (down >= 0 || row >= -down) && (down <= 0 || row < layout.rows - down);
}

// The plane of the spring that leads `across` columns and `down` rows from a particle.
static inline int spring_plane(int across, int down) {
  if (down == 0) return across * across == 1 ? ACROSS : ACROSS2;
  if (across == 0) return down * down == 1 ? UP : UP2;
  return across * down < 0 ? RISING : FALLING;
}

// The index of that spring, from the particle (column, row).
static inline int spring_index(int column, int row, int across, int down, int pitch) {
  return state_index(column + min(across, 0), row + max(down, 0), pitch) +
         spring_plane(across, down) * pitch;
}

#endif
