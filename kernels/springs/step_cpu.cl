// The CPU kernel: WIDTH particles at a time, and several steps while their rows are in cache.
//
// CPU drivers don't vectorise a stencil like this across work-items, so the vectors are explicit
// and a work-item is a thread's whole share: a band of full rows. For each step it runs a sweep
// down the band, each sweep REACH rows behind the one before. Only the first reads `from` and only
// the last writes `to`; between them rows pass through small rings in `scratch`.
//
// A sweep evaluates each spring once, storing one number, and gathers twelve of those for each
// particle afterwards. Short loops matter here: one loop that does it all runs out of registers.
//
// Range: (bands), in groups of 1.
#include "physics.cl"

// A sweep's scratch is a ring of the rows that it has stepped, then a ring of tensions.
// CpuSweep.java allocates SWEEP_PLANES planes for each and a MARGIN, zeroed.
#define STATE_RING (2 * REACH + 1)
#define TENSION_RING (REACH + 1)
#define SWEEP_PLANES (STATE_RING * STATE_PLANES + TENSION_RING * SPRING_PLANES)

INLINE void clear_from(const StepInput* in, int count, global float* plane) {
  for (int i = count; i <= in->layout.columns; i += WIDTH) STORE((real)0.0f, plane + i);
}

// Fills one plane of `tensions` with the `count` springs from a[i] to b[i], and zeroes the rest.
INLINE void measure_springs(const StepInput* in, int plane, int row, global const float* a,
                            global const float* b, int count, global float* tensions) {
  const int pitch = in->layout.pitch;
  for (int i = 0; i < count; i += WIDTH) {
    STORE(grid_tension(in, plane, i, row, load_particle(a + i, pitch), load_particle(b + i, pitch)),
          tensions + plane * pitch + i);
  }
  clear_from(in, count, tensions + plane * pitch);
}

// Does `measure_row` in one loop, for a row that has all six kinds of spring. With sixteen lanes,
// most loads straddle two cache lines, and there are registers enough to make fewer.
INLINE void measure_at_once(const StepInput* in, global const float* const* state, int row,
                            global float* tensions) {
  const int n = in->layout.columns, pitch = in->layout.pitch;
  for (int i = 0; i < n; i += WIDTH) {
    const Particle p = load_particle(state[0] + i, pitch);
    const Particle right = load_particle(state[0] + i + 1, pitch);
    const Particle above = load_particle(state[1] + i, pitch);
#define MEASURE(plane, a, b) \
  STORE(grid_tension(in, plane, i, row, a, b), tensions + (plane) * pitch + i)
    MEASURE(ACROSS, p, right);
    MEASURE(UP, p, above);
    MEASURE(FALLING, right, above);
    MEASURE(ACROSS2, p, load_particle(state[0] + i + 2, pitch));
    MEASURE(RISING, p, load_particle(state[1] + i + 1, pitch));
    MEASURE(UP2, p, load_particle(state[2] + i, pitch));
#undef MEASURE
  }
  clear_from(in, n - 1, tensions + ACROSS * pitch);
  clear_from(in, n - 2, tensions + ACROSS2 * pitch);
  clear_from(in, n, tensions + UP * pitch);
  clear_from(in, n - 1, tensions + RISING * pitch);
  clear_from(in, n - 1, tensions + FALLING * pitch);
  clear_from(in, n, tensions + UP2 * pitch);
}

// Computes the tensions of the springs that are stored at `row`. state[k] is the row k above it.
INLINE void measure_row(const StepInput* in, global const float* const* state, int row,
                        global float* tensions) {
  const int all = row < in->layout.rows ? in->layout.columns : 0;
  const int up = row >= 1 ? all : 0;
  global const float* here = state[0];
  if (WIDTH == 16 && row >= 2 && all > 0) {
    measure_at_once(in, state, row, tensions);
    return;
  }
  measure_springs(in, ACROSS, row, here, here + 1, max(all - 1, 0), tensions);
  measure_springs(in, ACROSS2, row, here, here + 2, max(all - 2, 0), tensions);
  measure_springs(in, UP, row, here, state[1], up, tensions);
  measure_springs(in, RISING, row, here, state[1] + 1, max(up - 1, 0), tensions);
  measure_springs(in, FALLING, row, here + 1, state[1], max(up - 1, 0), tensions);
  measure_springs(in, UP2, row, here, state[2], row >= 2 ? all : 0, tensions);
}

// Steps the row state[REACH], whose last springs have just been measured. tensions[k] belongs to
// state[k]. Reads left of column 0 land in the padding of the plane before, where tensions are 0.
INLINE void step_row(const StepInput* in, global const float* const* state,
                     global float* const* tensions, int row, global float* stepped) {
  const int n = in->layout.columns, pitch = in->layout.pitch;
  for (int i = 0; i < n; i += WIDTH) {
    const Vec3 position = load_vec3(state[REACH] + i, pitch);
    Vec3 a = gravity(in);
#define GATHER(across, down, plane)                                               \
  a = pulled(a, position, load_vec3(state[REACH - (down)] + i + (across), pitch), \
             LOAD(tensions[REACH - max(down, 0)] + (plane) * pitch + i + min(across, 0)))
    GATHER(0, -2, UP2);
    GATHER(-1, -1, FALLING);
    GATHER(0, -1, UP);
    GATHER(1, -1, RISING);
    GATHER(-2, 0, ACROSS2);
    GATHER(-1, 0, ACROSS);
    GATHER(1, 0, ACROSS);
    GATHER(2, 0, ACROSS2);
    GATHER(-1, 1, RISING);
    GATHER(0, 1, UP);
    GATHER(1, 1, FALLING);
    GATHER(0, 2, UP2);
#undef GATHER
    store_vec3(a, stepped + i, pitch);  // parked until the next loop
  }
  for (int i = 0; i < n; i += WIDTH) {
    const Particle p = load_particle(state[REACH] + i, pitch);
    const Vec3 a = load_vec3(stepped + i, pitch);
    store_particle(advance(in, p, a, row * pitch + i), stepped + i, pitch);
  }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void step_cpu(
    STEP_PARAMETERS, int band_rows, global float* scratch, int steps) {
  const StepInput in = STEP_INPUT;
  const int n = layout.rows, pitch = layout.pitch;
  const int band = get_global_id(0);
  const int top = band * band_rows;
  const int bottom = min(top + band_rows, n);
  const int sweep_floats = SWEEP_PLANES * pitch;

  for (int lead = top - REACH * steps; lead < bottom + REACH * steps; lead++) {
    for (int s = 0; s < steps; s++) {
      // A sweep steps the band, and the halo of rows around it that the later steps will read.
      const int first = max(top - REACH * (steps - 1 - s), 0);
      const int row = lead - REACH * s;
      if (row < first || row >= n + REACH) continue;

      global float* ring = scratch + (band * steps + s) * sweep_floats;
      global const float* state[STATE_RING];
      for (int k = 0; k < STATE_RING; k++) {
        const int nearest = clamp(row - k, max(first - REACH, 0), n - 1);
        state[k] = s == 0 ? from + state_index(0, nearest, pitch)
                          : ring - sweep_floats + state_index(0, nearest % STATE_RING, pitch);
      }
      global float* tensions[TENSION_RING];
      for (int k = 0; k < TENSION_RING; k++) {
        const int slot = (row + TENSION_RING - k) % TENSION_RING;
        tensions[k] = ring + state_index(0, STATE_RING, pitch) + slot * SPRING_PLANES * pitch;
      }

      measure_row(&in, state, row, tensions[0]);
      const int ready = row - REACH;
      if (ready < first) continue;
      step_row(&in, state, tensions, ready,
               s == steps - 1 ? to + state_index(0, ready, pitch)
                              : ring + state_index(0, ready % STATE_RING, pitch));
    }
  }
}
