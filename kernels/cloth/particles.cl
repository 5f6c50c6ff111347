// A cloth's state, one particle at a time, for the kernels that work between steps or draw.
// It serves grids and meshes alike.
#ifndef CLOTH_PARTICLES_CL
#define CLOTH_PARTICLES_CL

#include "layout.cl"
#include "vector.cl"

static inline int particle_count(Layout layout) { return layout.columns * layout.rows; }

// The index in the state buffer of a particle's x coordinate, which is called its place.
static inline int place_of(int particle, Layout layout) {
  const int row = particle / layout.columns;
  return state_index(particle - row * layout.columns, row, layout.pitch);
}

static inline float3 position_at(global const float* state, int place, Layout layout) {
  return (float3)(state[place], state[place + layout.pitch], state[place + 2 * layout.pitch]);
}

static inline float3 velocity_at(global const float* state, int place, Layout layout) {
  return position_at(state, place + 3 * layout.pitch, layout);
}

static inline void set_position(global float* state, int place, Layout layout, float3 position) {
  state[place] = position.x;
  state[place + layout.pitch] = position.y;
  state[place + 2 * layout.pitch] = position.z;
}

static inline void set_velocity(global float* state, int place, Layout layout, float3 velocity) {
  set_position(state, place + 3 * layout.pitch, layout, velocity);
}

// The vector from p to a neighbour in a grid, or zero if the neighbour has been torn away. A
// neighbour beyond the edge is clamped to the edge.
static inline float3 towards(global const float* state, Layout layout, float3 p, int column,
                             int row, float torn_length) {
  const int place = state_index(clamp(column, 0, layout.columns - 1),
                                clamp(row, 0, layout.rows - 1), layout.pitch);
  const float3 offset = position_at(state, place, layout) - p;
  return inner(offset, offset) < torn_length * torn_length ? offset : 0.0f;
}

// The direction of the cloth's front at a particle; zero if it has none.
//
// `fans` is null for a grid. For a mesh, entries i and i + 1 say where in the same array the
// triangles around particle i start and end, each as its other two particles.
static inline float3 normal_at(global const float* state, Layout layout, global const int* fans,
                               int particle, float torn_length) {
  const float3 p = position_at(state, place_of(particle, layout), layout);
  if (!fans) {
    const int row = particle / layout.columns, column = particle - row * layout.columns;
    return unit(cross(towards(state, layout, p, column, row + 1, torn_length) -
                          towards(state, layout, p, column, row - 1, torn_length),
                      towards(state, layout, p, column + 1, row, torn_length) -
                          towards(state, layout, p, column - 1, row, torn_length)));
  }
  float3 sum = 0.0f;
  for (int i = fans[particle]; i < fans[particle + 1]; i += 2) {
    sum += unit(cross(towards(state, layout, p, fans[i], 0, torn_length),
                      towards(state, layout, p, fans[i + 1], 0, torn_length)));
  }
  return unit(sum);
}

#endif
