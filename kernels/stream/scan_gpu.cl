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
  uint item = get_local_id(0), size = min((long)TILE, length - start);
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    uint place = k * GROUP + item, mark = 0;
    Element element;
    if (place < size && produce(job, start + place, &element)) {
      shared->elements[place] = element;
      mark = IS_PRESENT | GIVES_RESULT * gives_result(job, start + place, length, element);
    }
    if (!IS_DENSE) shared->marks[place] = mark;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  run->present = run->giving = 0;
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    uint place = item * RUN + k;
    uint mark = IS_DENSE ? (place < size) * (IS_PRESENT | GIVES_RESULT) : shared->marks[place];
    run->elements[k] = shared->elements[place];
    run->present |= mark % 2 << k;
    run->giving |= mark / 2 << k;
  }
}

static inline Partial fold_run(Job* job, Run* run) {
  Partial so_far = NOTHING;
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    if (run->present >> k & 1) advance(job, &so_far, run->elements[k], run->giving >> k & 1);
  }
  return so_far;
}

// Writes the `count` results of a tile. The Partials are those before the tile, and those between
// its start and this work-item's run.
static inline void store_run(Job* job, Run* run, Partial before, Partial in_tile, uint count,
                             global Element* target, long capacity, local Shared* shared) {
  Partial so_far = join(job, before, in_tile);
  uint place = in_tile.count;
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    if (run->present >> k & 1) {
      Element result = advance(job, &so_far, run->elements[k], run->giving >> k & 1);
      if (run->giving >> k & 1) shared->elements[place++] = result;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint room = clamp(capacity - (long)before.count, 0L, (long)count);
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    place = k * GROUP + get_local_id(0);
    if (place < room) target[before.count + place] = shared->elements[place];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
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
    store_run(&job, &run, before, in_tile, tile.count, target, capacity, &shared);
    before = join(&job, before, tile);
  }
  report(&job, status);
}

#endif
