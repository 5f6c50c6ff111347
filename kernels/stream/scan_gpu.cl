// The scan for a GPU. A work-group takes a tile at a time. Neighbouring work-items read and write
// neighbouring elements, and trade them through local memory so that each works on a run of RUN.
// RUN is odd, which keeps the runs out of each other's banks.

#define TILE (GROUP * RUN)

enum { IS_PRESENT = 1, GIVES_RESULT = 2 };

typedef struct {
  Element elements[TILE];
  uchar marks[IS_DENSE ? 1 : TILE];
  Partial partials[SHARED_PARTIALS];
} Shared;

// One work-item's part of a tile, with a bit for each element in the two masks.
typedef struct {
  Element elements[RUN];
  uint present, giving;
} Run;

static inline void load_run(Job* job, Run* run, long start, long length, local Shared* shared) {
  int item = get_local_id(0), size = min((long)TILE, length - start);
  Batch batch = {start + item, GROUP, size - item};
  Inputs inputs[RUN];
  read_batch(job, batch, RUN, inputs);
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    int place = k * GROUP + item, mark = 0;
    Element element;
    if (produce_from(job, batch, k, inputs, &element)) {
      shared->elements[place] = element;
      mark = IS_PRESENT;
      if (IS_SEGMENTED && gives_result(job, start + place, length, element)) mark |= GIVES_RESULT;
    }
    if (!IS_DENSE) shared->marks[place] = mark;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  run->present = IS_DENSE ? (1u << clamp(size - item * RUN, 0, RUN)) - 1 : 0;
  run->giving = 0;
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    run->elements[k] = shared->elements[item * RUN + k];
    if (!IS_DENSE) {
      uint mark = shared->marks[item * RUN + k];
      run->present |= (IS_SEGMENTED ? mark % 2 : mark) << k;
      run->giving |= mark / 2 << k;
    }
  }
}

static inline bool gives_at(Run* run, int k) { return !IS_SEGMENTED || run->giving >> k & 1; }

static inline Partial fold_run(Job* job, Run* run) {
  Partial so_far = NOTHING;
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    if (run->present >> k & 1) advance(job, &so_far, run->elements[k], gives_at(run, k));
  }
  return so_far;
}

// Puts a run's results side by side in local memory, as if its tile were the first. So this needn't
// wait for other groups. `in_tile` is what lies between the tile's start and the run.
static inline void stage_run(Job* job, Run* run, const Partial in_tile, local Shared* shared,
                             global Status* status) {
  Partial so_far = in_tile;
  local Element* next = &shared->elements[IS_DENSE ? get_local_id(0) * RUN : in_tile.count];
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    if (run->present >> k & 1) {
      Element result = advance(job, &so_far, run->elements[k], gives_at(run, k));
      if (gives_at(run, k)) *(IS_DENSE ? next + k : next++) = result;
    }
  }
  if (CAN_FAIL) report(job, status);
}

// Returns a staged result with what came before its tile.
static inline Element complete(Job* job, const Partial before, int place, const Element staged) {
#if HAS_TOTAL
  if (IS_EXCLUSIVE && place == 0) return before.total;
  if (before.has_total && (place == 0 || !IS_SEGMENTED) && !job->fault) {
    return OPERATOR(job, before.total, staged);
  }
#endif
  return staged;
}

// Writes the `count` staged results of a tile. A barrier must come before it.
static inline void store_tile(Job* job, const Partial before, int count, global Element* target,
                              long capacity, local Shared* shared, global Status* status) {
  // After a fault some results are void, and the operator must not see them.
  if (CAN_FAIL && peek32((global uint*)&status->fault) != 0) return;
  int item = get_local_id(0), room = clamp(capacity - (long)before.count, 0L, (long)count) - item;
  global Element* own = target + before.count + item;
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    int place = k * GROUP + item;
    if (k * GROUP < room) own[k * GROUP] = complete(job, before, place, shared->elements[place]);
  }
}

#if !LOOKS_BACK

GROUP_KERNEL summarise(long length, long share, global void* partials,
                       global void* status JOB_PARAMETERS) {
  local Shared shared;
  Job job = JOB_VALUES;
  Partial so_far = NOTHING;
  long first = get_group_id(0) * share, end = min(first + share, length);
  for (long start = first; start < end; start += TILE) {
    Run run;
    Partial tile;
    load_run(&job, &run, start, length, &shared);
    scan_group(&job, fold_run(&job, &run), &tile, shared.partials);
    so_far = join(&job, so_far, tile);
  }
  if (get_local_id(0) == 0) ((global Partial*)partials)[get_group_id(0)] = so_far;
  report(&job, status);
}

// Runs as one work-group.
GROUP_KERNEL accumulate(int shares, global void* memory, global void* status JOB_PARAMETERS) {
  local Partial shared[SHARED_PARTIALS];
  Job job = JOB_VALUES;
  global Partial* partials = memory;
  Partial before = origin(&job);
  for (int start = 0; start < shares; start += GROUP) {
    int i = start + get_local_id(0);
    Partial own = NOTHING, all;
    if (i < shares) own = partials[i];
    Partial earlier = scan_group(&job, own, &all, shared);
    if (i < shares) partials[i] = join(&job, before, earlier);
    before = join(&job, before, all);
  }
  if (get_local_id(0) == 0) ((global Status*)status)->count = before.count;
  report(&job, status);
}

GROUP_KERNEL distribute(long length, long share, global void* partials, global void* target,
                        long capacity, global void* status JOB_PARAMETERS) {
  local Shared shared;
  Job job = JOB_VALUES;
  Partial before = ((global Partial*)partials)[get_group_id(0)];
  long first = get_group_id(0) * share, end = min(first + share, length);
  for (long start = first; start < end; start += TILE) {
    Run run;
    Partial tile;
    load_run(&job, &run, start, length, &shared);
    Partial in_tile = scan_group(&job, fold_run(&job, &run), &tile, shared.partials);
    stage_run(&job, &run, in_tile, &shared, status);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    store_tile(&job, before, tile.count, target, capacity, &shared, status);
    barrier(CLK_LOCAL_MEM_FENCE);
    before = join(&job, before, tile);
  }
  report(&job, status);
}

#endif
