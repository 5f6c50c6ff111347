// The sort for a GPU. A work-group orders a tile in local memory, so that it writes runs of
// neighbours. It has 256 work-items, and each keeps the books for one value of the digit.

// The alignment lets a small record move in one access.
typedef struct __attribute__((aligned(ALIGNMENT))) {
  Element element;
} Slot;

typedef struct {
  Slot tile[TILE];
  // For each warp and value: first how many elements it has, and then where the next one goes.
  uint counts[WARPS][256];
  // What to add to the place of an element in the tile to get its place in the target.
  uint offsets[256];
  uint masks[USES_PTX ? 1 : WARPS][WARP];
  Partial partials[SHARED_PARTIALS];
} Shared;

// A work-item's elements of a tile. Each warp has a stretch, and takes 32 neighbours at a time.
typedef struct {
  Slot slots[RUN];
  // A bit for each slot that has an element.
  uint present;
  // Whether the warp lacks no element. It then runs copies of the loops that have no test for one,
  // which saves an eighth of the time.
  int is_whole;
} Run;

// What a work-item knows of a tile that has been counted.
typedef struct {
  // How many elements have its value, and where the first of them goes in the tile.
  uint count, first;
  // How many elements there are in all.
  uint size;
} Counted;

static inline void load_run(Job* job, Route* route, long start, Run* run) {
  int first = OWN_WARP * WARP * RUN + LANE;
  Batch batch = {start + first, WARP, clamp(route->length - start, 0L, (long)TILE) - first};
  run->present = 0;
  if (route->round == 0) {
    Inputs inputs[RUN];
    read_batch(job, batch, RUN, inputs);
#pragma unroll
    for (int k = 0; k < RUN; k++) {
      run->present |= (uint)produce_from(job, batch, k, inputs, &run->slots[k].element) << k;
    }
  } else {
    global Slot* source = (global Slot*)route->source + batch.first;
    int count = clamp((batch.room + WARP - 1) / WARP, 0, RUN);
    run->present = ((ulong)1 << count) - 1;
    if (count == RUN) {
#pragma unroll
      for (int k = 0; k < RUN; k++) run->slots[k] = source[k * WARP];
    } else {
#pragma unroll
      for (int k = 0; k < RUN; k++) {
        if (k < count) run->slots[k] = source[k * WARP];
      }
    }
  }
  run->is_whole = is_unanimous(popcount(run->present) == RUN);
}

static inline void count_run(Job* job, Route* route, Run* run, bool is_whole, local uint* counts) {
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    if (is_whole || run->present >> k & 1) {
      atomic_inc(&counts[digit_of(job, route, run->slots[k].element)]);
    }
  }
}

// Counts a tile's values, and finds where each warp's elements of each go. If there are `states`,
// it posts the counts there as soon as it knows them.
static inline Counted count_tile(Job* job, Route* route, Run* run, local Shared* shared,
                                 global uint* states, uint mark) {
  uint item = get_local_id(0);
  local uint* counts = shared->counts[OWN_WARP];
  for (uint value = 0; value < 256; value += WARP) counts[value + LANE] = 0;
  if (!USES_PTX) shared->masks[OWN_WARP][LANE] = 0;
  warp_barrier();
  if (run->is_whole) {
    count_run(job, route, run, true, counts);
  } else {
    count_run(job, route, run, false, counts);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  Partial own = {0}, all;
  for (uint warp = 0; warp < WARPS; warp++) own.count += shared->counts[warp][item];
  if (LOOKS_BACK) post32(&states[item], mark | own.count);
  uint first = scan_group(job, own, &all, shared->partials).count;
  for (uint warp = 0, place = first; warp < WARPS; warp++) {
    uint count = shared->counts[warp][item];
    shared->counts[warp][item] = place;
    place += count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return (Counted){own.count, first, all.count};
}

static inline void place_run(Job* job, Route* route, Run* run, bool is_whole, local Shared* shared) {
  local uint* places = shared->counts[OWN_WARP];
  UNROLL_WARP_STEPS
  for (int k = 0; k < RUN; k++) {
    bool is_present = is_whole || run->present >> k & 1;
    uint value = is_present ? digit_of(job, route, run->slots[k].element) : 0;
    uint place = places[value];
    uint peers = peers_of(value, is_present, shared->masks[USES_PTX ? 0 : OWN_WARP]);
    place += popcount(peers & (1u << LANE) - 1);
    if (USES_PTX) warp_barrier();
    if (is_present && peers >> LANE == 1) places[value] = place + 1;
    // A key that has changed since it was counted must not reach past the tile.
    if (is_present) shared->tile[min(place, TILE - 1u)] = run->slots[k];
    warp_barrier();
  }
}

// Orders a counted tile in local memory.
static inline void order_tile(Job* job, Route* route, Run* run, local Shared* shared) {
  if (USES_PTX && run->is_whole) {
    place_run(job, route, run, true, shared);
  } else {
    place_run(job, route, run, false, shared);
  }
}

// Writes an ordered tile. The elements with this work-item's value go to `place` and onwards.
static inline void write_tile(Job* job, Route* route, Counted tile, uint place,
                              local Shared* shared) {
  shared->offsets[get_local_id(0)] = place - tile.first;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    uint i = k * GROUP + get_local_id(0);
    if (i < tile.size) {
      Slot slot = shared->tile[i];
      uint to = shared->offsets[digit_of(job, route, slot.element)] + i;
      if (to < route->count) ((global Slot*)route->target)[to] = slot;
    }
  }
}

// Returns how many of the elements from `start` up to `end` have this work-item's value.
static inline uint count_values(Job* job, Route* route, long start, long end, local uint* counts) {
  counts[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL_READS
  for (long i = start + get_local_id(0); i < end; i += GROUP) {
    Element element;
    if (fetch(job, route, i, &element)) atomic_inc(&counts[digit_of(job, route, element)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return counts[get_local_id(0)];
}

#if !LOOKS_BACK

GROUP_KERNEL tally(DIGIT_PARAMETERS, global void* status JOB_PARAMETERS) {
  local uint counts[256];
  Job job = JOB_VALUES;
  Route route = ROUTE;
  long start, end;
  find_share(route.is_needed ? route.length : 0, &start, &end);
  ((global uint*)table)[get_global_id(0)] = count_values(&job, &route, start, end, counts);
  report(&job, status);
}

// Runs as one work-group.
GROUP_KERNEL locate(DIGIT_PARAMETERS, global void* status JOB_PARAMETERS) {
  local Partial shared[SHARED_PARTIALS];
  global uint* column = (global uint*)table + get_local_id(0);
  if (!ROUTE.is_needed) rows = 0;
  Partial own = {0}, all;
  UNROLL_READS
  for (int row = 0; row < rows; row++) own.count += column[256 * row];
  uint place = scan_group(0, own, &all, shared).count;
  for (int row = 0; row < rows; row++) {
    uint count = column[256 * row];
    column[256 * row] = place;
    place += count;
  }
}

GROUP_KERNEL scatter(DIGIT_PARAMETERS, global void* status JOB_PARAMETERS) {
  local Shared shared;
  Job job = JOB_VALUES;
  Route route = ROUTE;
  uint place = ((global uint*)table)[get_global_id(0)];
  long start, end;
  find_share(route.is_needed ? route.length : 0, &start, &end);
  for (; start < end; start += TILE) {
    Run run;
    load_run(&job, &route, start, &run);
    Counted tile = count_tile(&job, &route, &run, &shared, 0, 0);
    order_tile(&job, &route, &run, &shared);
    write_tile(&job, &route, tile, place, &shared);
    place += tile.count;
  }
  report(&job, status);
}

#endif
