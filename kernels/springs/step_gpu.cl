// The GPU kernel: up to MAX_STEPS steps in one pass over memory, linked through registers.
//
// A work-group sweeps down a strip of the grid. Each of its LANES work-items owns two columns, and
// at each row evaluates the six springs among these particles, so each spring is evaluated once:
//
//   above2                             stretch:  here - right,        here - above
//   above   above_right                shear:    here - above_right,  right - above
//   here    right        right2        bend:     here - right2,       here - above2
//
// That completes the acceleration of `above2`, which takes its step and feeds a second sweep that
// runs two rows behind the first. Each step invalidates REACH rows and columns at the rim of a
// group's patch, so patches overlap, and the rim (the halo) is computed but not stored.
//
// Range: (strips * LANES, bands), in groups of (LANES, 1).
#define WIDTH 2
#include "lanes.cl"
#include "physics.cl"

#define RIM_COLUMNS (REACH * MAX_STEPS)
#define STRIP_COLUMNS (WIDTH * LANES - 2 * RIM_COLUMNS)

// What a sweep remembers from the two rows before the one that it is given.
typedef struct {
  Particle above, above_right, above2;
  Vec3 on_above, on_above2;  // their accelerations so far
  Vec3 owed;                 // pulls on the right lane's `above`, not yet passed on
} Sweep;

// 1 for a column if it and the one `distance` to its right are both in the sheet, else 0.
INLINE real columns_joined(int column, int distance, int n) {
  const real columns = (real)(column, column + 1);
  return columns >= 0.0f && columns < (float)(n - distance) ? (real)1.0f : (real)0.0f;
}

// 1 if `row` and the one `distance` above it are both in the sheet, else 0.
INLINE real rows_joined(int row, int distance, int n) {
  return row >= distance && row < n ? 1.0f : 0.0f;
}

// Adds a spring's pull to both its ends. `joined` is 0 where it would cross the sheet's edge.
// Springs that lie wholly outside the sheet need no mask: they move nothing that is kept.
INLINE void pull(const StepInput* in, int plane, int2 at, real joined, Particle a, Particle b,
                 Vec3* on_a, Vec3* on_b) {
  const real t = grid_tension(in, plane, at.x, at.y, a, b) * joined;
  const Vec3 span = sub3(a.position, b.position);
  *on_a = add_scaled3(*on_a, span, -t);
  *on_b = add_scaled3(*on_b, span, t);
}

// The pair that straddles two lanes: the second column of one and the first of the next.
INLINE Vec3 straddle(Vec3 own, Vec3 right_lane) {
  return vec3((real)(own.x.s1, right_lane.x.s0), (real)(own.y.s1, right_lane.y.s0),
              (real)(own.z.s1, right_lane.z.s0));
}

// Hands the pulls on a straddling pair back to the lanes that it came from.
INLINE void share_out(Vec3 straddling, Vec3* own, Vec3* right_lane) {
  own->x.s1 += straddling.x.s0;
  own->y.s1 += straddling.y.s0;
  own->z.s1 += straddling.z.s0;
  right_lane->x.s0 += straddling.x.s1;
  right_lane->y.s0 += straddling.y.s1;
  right_lane->z.s0 += straddling.z.s1;
}

// Gives a sweep its next row, and returns the row two above it, one step later.
INLINE Particle sweep_row(const StepInput* in, Sweep* s, Particle here, int column, int row,
                          local Mailboxes* mail) {
  const int columns = in->layout.columns, rows = in->layout.rows, pitch = in->layout.pitch;
  const Particle right2 = from_right_lane(here, mail);
  const Particle right = {straddle(here.position, right2.position),
                          straddle(here.velocity, right2.velocity)};
  Vec3 on_here = gravity(in);
  Vec3 on_right = zero3(), on_right2 = zero3(), on_above_right = zero3();

  const int2 at = (int2)(column, row);
  const real across = columns_joined(column, 1, columns);
  const real up = rows_joined(row, 1, rows);
  pull(in, UP2, at, rows_joined(row, 2, rows), here, s->above2, &on_here, &s->on_above2);
  pull(in, UP, at, up, here, s->above, &on_here, &s->on_above);
  pull(in, RISING, at, across * up, here, s->above_right, &on_here, &on_above_right);
  pull(in, FALLING, at, across * up, right, s->above, &on_right, &s->on_above);
  pull(in, ACROSS, at, across, here, right, &on_here, &on_right);
  pull(in, ACROSS2, at, columns_joined(column, 2, columns), here, right2, &on_here, &on_right2);
  share_out(on_right, &on_here, &on_right2);
  share_out(on_above_right, &s->on_above, &s->owed);
  const Vec3 on_above = add3(s->on_above, from_left_lane(s->owed, mail));

  const int index = clamp(row - REACH, 0, rows - 1) * pitch + clamp(column, 0, pitch - WIDTH);
  const Particle stepped = advance(in, s->above2, s->on_above2, index);
  const Sweep next = {here, right, s->above, on_here, on_above, on_right2};
  *s = next;
  return stepped;
}

kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void step_gpu(
    STEP_PARAMETERS, int band_rows, int steps) {
  const StepInput in = STEP_INPUT;
  const int n = layout.rows, pitch = layout.pitch;
  local Mailboxes mail;
  const int strip_start = get_group_id(0) * STRIP_COLUMNS;
  const int column = strip_start - RIM_COLUMNS + WIDTH * (int)get_local_id(0);
  const bool stores =
      column >= strip_start && column < min(strip_start + STRIP_COLUMNS, layout.columns);
  const int top = get_group_id(1) * band_rows;
  const int bottom = min(top + band_rows, n);
  const int rim_rows = REACH * steps;

  // Lanes and rows beyond the sheet read the nearest memory that there is.
  from += clamp(column, 0, pitch - WIDTH);
  Particle ahead = load_particle(from + state_index(0, max(top - rim_rows, 0), pitch), pitch);
  Sweep sweeps[MAX_STEPS] = {0};
#pragma unroll 1
  for (int lead = top - rim_rows; lead < bottom + rim_rows; lead++) {
    // Loading a row ahead hides the wait for memory behind this row's arithmetic.
    Particle p = ahead;
    ahead = load_particle(from + state_index(0, clamp(lead + 1, 0, n - 1), pitch), pitch);
#pragma unroll
    for (int s = 0; s < MAX_STEPS; s++) {
      // A sweep starts above the band, by the rows that its own step and the later ones invalidate.
      const int row = lead - REACH * s;
      if (s < steps && row >= top - REACH * (steps - s)) {
        p = sweep_row(&in, &sweeps[s], p, column, row, &mail);
      }
    }
    if (stores && lead - rim_rows >= top) {
      store_particle(p, to + state_index(column, lead - rim_rows, pitch), pitch);
    }
  }
}
