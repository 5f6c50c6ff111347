// The CPU kernel: eight particles at a time, and several steps while their rows are in cache.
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
#define WIDTH 8
#include "layout.cl"
#include "physics.cl"

// A row of tensions has a plane for each kind of spring. A spring is filed under the lowest row and
// the leftmost column that it touches.
enum { ACROSS, ACROSS2, UP, UP2, RISING, FALLING, TENSION_PLANES };

// A sweep's scratch is a ring of the rows that it has stepped, then a ring of tensions.
// CpuStepper.java allocates SWEEP_PLANES planes for each and a MARGIN, zeroed.
#define STATE_RING (2 * REACH + 1)
#define TENSION_RING (REACH + 1)
#define SWEEP_PLANES (STATE_RING * STATE_PLANES + TENSION_RING * TENSION_PLANES)

// Fills a plane with the tensions of `count` springs from a[i] to b[i], and zeroes the rest.
INLINE void measure_springs(constant Spring* spring, global const float* a, global const float* b,
                            int count, int n, int pitch, global float* plane) {
  for (int i = 0; i < count; i += WIDTH) {
    STORE(tension(spring, load_particle(a + i, pitch), load_particle(b + i, pitch)), plane + i);
  }
  for (int i = count; i <= n; i += WIDTH) STORE((real)0.0f, plane + i);
}

// Measures the springs filed under `row`. state[k] is the row k above it.
INLINE void measure_row(constant Physics* physics, global const float* const* state, int row, int n,
                        int pitch, global float* tensions) {
  const int up = row >= 1 && row < n ? n : 0;
  const int up2 = row >= 2 && row < n ? n : 0;
  const int diagonal = max(up - 1, 0);
  global const float* here = state[0];
  measure_springs(&physics->stretch, here, here + 1, n - 1, n, pitch, tensions + ACROSS * pitch);
  measure_springs(&physics->bend, here, here + 2, n - 2, n, pitch, tensions + ACROSS2 * pitch);
  measure_springs(&physics->stretch, here, state[1], up, n, pitch, tensions + UP * pitch);
  measure_springs(&physics->shear, here, state[1] + 1, diagonal, n, pitch,
                  tensions + RISING * pitch);
  measure_springs(&physics->shear, here + 1, state[1], diagonal, n, pitch,
                  tensions + FALLING * pitch);
  measure_springs(&physics->bend, here, state[2], up2, n, pitch, tensions + UP2 * pitch);
}

// Steps the row state[REACH], whose last springs have just been measured. tensions[k] belongs to
// state[k]. Reads left of column 0 land in the padding of the plane before, where tensions are 0.
INLINE void step_row(constant Physics* physics, global const float* const* state,
                     global float* const* tensions, global const float* mobility, int row, int n,
                     int pitch, global float* stepped) {
  for (int i = 0; i < n; i += WIDTH) {
    const Vec3 position = load_vec3(state[REACH] + i, pitch);
    Vec3 a = splat3(physics->gravity);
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
    store_particle(advance(physics, p, a, mobility, row * pitch + i), stepped + i, pitch);
  }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void step_cpu(
    global const float* from, global float* to, int n, int pitch, constant Physics* physics,
    global const float* mobility, int band_rows, int steps, global float* scratch) {
  const int band = get_global_id(0);
  const int top = band * band_rows;
  const int bottom = min(top + band_rows, n);
  const int sweep_floats = SWEEP_PLANES * pitch;

  for (int lead = top - REACH * steps; lead < bottom + REACH * steps; lead++) {
    for (int s = 0; s < steps; s++) {
      // A sweep steps the band, and as many rows beyond it as the steps to come will spoil.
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
        tensions[k] = ring + state_index(0, STATE_RING, pitch) + slot * TENSION_PLANES * pitch;
      }

      measure_row(physics, state, row, n, pitch, tensions[0]);
      const int ready = row - REACH;
      if (ready < first) continue;
      step_row(physics, state, tensions, mobility, ready, n, pitch,
               s == steps - 1 ? to + state_index(0, ready, pitch)
                              : ring + state_index(0, ready % STATE_RING, pitch));
    }
  }
}
