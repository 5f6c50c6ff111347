// Breaks the springs that have grown too long, by clearing them in `intact`. Each is judged by its
// own length alone, so the order of work-items doesn't matter.
#include "../cloth/particles.cl"
#include "grid.cl"

static inline bool are_beyond(global const float* state, Layout layout, int place, int other,
                              float limit) {
  const float3 span = position_at(state, place, layout) - position_at(state, other, layout);
  return inner(span, span) > limit * limit;
}

// A thread breaks at `torn_length`. The other springs span two threads, and break at twice that.
// Range: at least (particles).
kernel void tear_grid(global const float* state, Layout layout, float torn_length,
                      global float* intact) {
  const int particle = get_global_id(0);
  if (particle >= particle_count(layout)) return;
  const int row = particle / layout.columns, column = particle - row * layout.columns;
  const int2 offsets[] = {(int2)(1, 0),  (int2)(0, -1), (int2)(2, 0),
                          (int2)(0, -2), (int2)(1, -1), (int2)(-1, -1)};
  for (int k = 0; k < SPRING_PLANES; k++) {
    const int i = column + offsets[k].x, j = row + offsets[k].y;
    if (i >= 0 && i < layout.columns && j >= 0 &&
        are_beyond(state, layout, place_of(particle, layout), state_index(i, j, layout.pitch),
                   k < 2 ? torn_length : 2.0f * torn_length)) {
      intact[spring_index(column, row, offsets[k].x, offsets[k].y, layout.pitch)] = 0.0f;
    }
  }
}

// The links are those of step_mesh.cl. Both ends of a spring find the same length.
// Range: at least (particles).
kernel void tear_mesh(global const float* state, Layout layout, global const int* starts,
                      global const int* others, global const float* torn_lengths,
                      global float* intact) {
  const int particle = get_global_id(0);
  if (particle >= layout.columns) return;
  for (int link = starts[particle]; link < starts[particle + 1]; link++) {
    if (are_beyond(state, layout, state_index(particle, 0, layout.pitch),
                   state_index(others[link], 0, layout.pitch), torn_lengths[link])) {
      intact[link] = 0.0f;
    }
  }
}
