// The sort that reads its elements once for each digit: Adinets and Merrill's Onesweep. The survey
// has counted every digit, and each work-group takes one tile. It finds where its elements go by
// looking back, as scan_look_back.cl does, and counts a late tile itself.

// Turns the survey's counts into places. It has a work-group for each digit.
GROUP_KERNEL locate(global void* survey, global void* status JOB_PARAMETERS) {
  local Partial shared[SHARED_PARTIALS];
  global uint* word = &((global Survey*)survey)->counts[get_group_id(0)][get_local_id(0)];
  Partial all;
  *word = scan_group(0, (Partial){*word}, &all, shared).count;
}

// A tile has a state for each value: a count in 30 bits, and a mark. The marks move on by two in
// each round, so that what the last round left means IS_LATE, and only the first needs zeros.
enum { IS_LATE, HOLDS_TILE, HOLDS_ALL };

#define COUNT_BITS 0x3FFFFFFFu

static inline uint mark_of(Route* route, uint kind) { return (kind + 2 * route->round) << 30; }

// Returns how many elements with this work-item's value the tiles before `end` have.
static inline uint look_back(Job* job, Route* route, int end, global uint* states,
                             local Shared* shared, local int* latest) {
  uint item = get_local_id(0), count = 0;
  for (int late = 0; late >= 0;) {
    for (int tries = 0; end > 0 && tries < PATIENCE; tries++) {
      uint state = peek32(&states[(end - 1) * 256L + item]) - mark_of(route, IS_LATE);
      if (state >> 30 != IS_LATE) {
        count += state & COUNT_BITS;
        end = state >> 30 == HOLDS_ALL ? 0 : end - 1;
        tries = -1;
      }
    }
    if (item == 0) *latest = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (end > 0) atomic_max(latest, end - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    late = *latest;
    if (late >= 0) {
      long start = (long)late * TILE;
      uint own = count_values(job, route, start, start + TILE, shared->offsets);
      if (end - 1 == late) {
        count += own;
        end--;
      }
    }
  }
  return count;
}

GROUP_KERNEL scatter(DIGIT_PARAMETERS, global void* status JOB_PARAMETERS) {
  local Shared shared;
  local int latest;
  Job job = JOB_VALUES;
  Route route = ROUTE;
  int own = get_group_id(0);
  uint item = get_local_id(0);
  if (!route.is_needed || (long)own * TILE >= route.length) return;
  global uint* states = (global uint*)table + own * 256L;
  Run run;
  load_run(&job, &route, (long)own * TILE, &run);
  Counted tile = count_tile(&job, &route, &run, &shared, states, mark_of(&route, HOLDS_TILE));
  order_tile(&job, &route, &run, &shared);
  uint before = look_back(&job, &route, own, table, &shared, &latest);
  post32(&states[item], mark_of(&route, HOLDS_ALL) | (before + tile.count) & COUNT_BITS);
  // A key of one byte may have a second round, in which every value is 0.
  uint first = digit < DIGITS ? ((global Survey*)survey)->counts[digit][item] : 0;
  write_tile(&job, &route, tile, first + before, &shared);
  report(&job, status);
}
