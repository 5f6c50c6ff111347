// Reduces a chain to one Total. Each work-group reduces a share of neighbouring packs, and if there
// are several groups, a second launch joins their results. The grouping depends only on the length
// and the device, so floats give the same bits on every run.
//
// The host defines lift, which makes a Total of an element; merge, which makes one of two; and
// finish, which makes the Result. If it defines NEUTRAL too, merge commutes and can't fail.

// NVIDIA's compiler keeps a struct that has padding out of its registers.
#if USES_PTX
typedef long __attribute__((aligned(4))) Count;
#else
typedef long Count;
#endif

// The total of some neighbouring elements. It means nothing if there are none. The count is first,
// because NVIDIA's compiler miscopies a struct that is the first member of another.
typedef struct {
  Count count;
  Total total;
} Partial;

static inline Partial join(Job* job, const Partial a, const Partial b) {
  Partial both = {a.count + b.count, a.total};
  if (a.count == 0) {
    both.total = b.total;
  } else if (b.count != 0) {
    both.total = merge(job, a.total, b.total);
    // After a fault the total is void, and merging it might report another that Java wouldn't.
    if (job->fault) both.count = 0;
  }
  return both;
}

// Returns the elements from `start` up to `end`, reduced in their order.
static inline Partial reduce_run(Job* job, long start, long end) {
  Partial run = {0};
  for (long i = start; i < end && !job->fault; i++) {
    Element element;
    if (produce(job, i, &element)) {
      Partial next = {1, lift(job, element)};
      if (!job->fault) run = join(job, run, next);
    }
  }
  return run;
}

#ifdef NEUTRAL

static inline Batch indices_of(long pack) { return (Batch){pack * PACK, 1, PACK}; }

// Merges a pack that has been read into a total, with no branch of its own, and returns how many
// elements it kept.
static inline int absorb(Job* job, Total* total, long pack, Inputs* inputs) {
  int kept = 0;
#pragma unroll
  for (int k = 0; k < PACK; k++) {
    Element element;
    bool is_kept = compute(job, index_in(pack * PACK, k), &inputs[k], &element);
    *total = merge(job, *total, is_kept ? lift(job, element) : NEUTRAL);
    kept += is_kept;
  }
  return kept;
}

#endif

#if GROUP == 1

// On a CPU, one work-item has a core to itself, and the compiler vectorises its loop.

#define join_group(job, own, shared) (own)

static inline Partial reduce_share(Job* job, long pack, long end, local Partial* shared) {
#ifdef NEUTRAL
  // Float additions can't be reordered, so each lane has its own total. There are too many for
  // the compiler to unroll the loop before it has vectorised it.
  enum { LANES = 256 };
  Total lanes[LANES];
  for (int lane = 0; lane < LANES; lane++) lanes[lane] = NEUTRAL;
  Partial blocks = {0, NEUTRAL};
  for (; (pack + LANES) * PACK <= end && !job->fault; pack += LANES) {
    int kept = 0;
    for (int lane = 0; lane < LANES; lane++) {
      Inputs inputs[PACK];
      read_batch(job, indices_of(pack + lane), PACK, inputs);
      kept += absorb(job, &lanes[lane], pack + lane, inputs);
    }
    blocks.count += kept;
  }
  for (int half_width = LANES / 2; half_width > 0; half_width /= 2) {
    for (int lane = 0; lane < half_width; lane++) {
      lanes[lane] = merge(job, lanes[lane], lanes[lane + half_width]);
    }
  }
  blocks.total = lanes[0];
  return join(job, blocks, reduce_run(job, pack * PACK, end));
#else
  return reduce_run(job, pack * PACK, end);
#endif
}

#else

// Joins the work-items' results in their order. Only the first work-item gets the whole.
static inline Partial join_group(Job* job, const Partial given, local Partial* shared) {
  Partial own = given;
  uint item = get_local_id(0);
  for (uint distance = 1; distance < get_local_size(0); distance *= 2) {
    uint position = item & (2 * distance - 1);
    // Each work-item hands its result over once, so no place is written twice.
    if (position == distance) shared[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (position == 0) own = join(job, own, shared[item + distance]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return own;
}

static inline Partial reduce_share(Job* job, long pack, long end, local Partial* shared) {
  long item = get_local_id(0), items = get_local_size(0);
#ifdef NEUTRAL
  // Neighbouring work-items read neighbouring packs, and each has DEPTH reads under way at once.
  Partial own = {0, NEUTRAL};
  for (; (pack + items * DEPTH) * PACK <= end; pack += items * DEPTH) {
    Inputs inputs[DEPTH][PACK];
#pragma unroll
    for (int step = 0; step < DEPTH; step++) {
      read_batch(job, indices_of(pack + step * items + item), PACK, inputs[step]);
    }
    int kept = 0;
#pragma unroll
    for (int step = 0; step < DEPTH; step++) {
      kept += absorb(job, &own.total, pack + step * items + item, inputs[step]);
    }
    own.count += kept;
  }
  for (long i = pack * PACK + item; i < end; i += items) {
    own = join(job, own, reduce_run(job, i, i + 1));
  }
  return join_group(job, own, shared);
#else
  // To keep the order, each work-item takes one short run of a tile.
  Partial tiles = {0};
  for (; pack * PACK < end; pack += items * DEPTH) {
    long start = (pack + item * DEPTH) * PACK;
    Partial tile = join_group(job, reduce_run(job, start, min(start + DEPTH * PACK, end)), shared);
    if (item == 0) tiles = join(job, tiles, tile);
  }
  return tiles;
#endif
}

#endif

static inline void deliver(Job* job, Partial whole, global Result* result, global Status* status) {
  status->count = whole.count;
  if (whole.count != 0) *result = finish(job, whole.total);
}

KERNEL reduce(long first_pack, long end, long share, global void* partials,
              global void* result, global void* status JOB_PARAMETERS) {
  local Partial shared[GROUP];
  Job job = JOB_VALUES;
  long pack = first_pack + get_group_id(0) * share;
  Partial own = reduce_share(&job, pack, min((pack + share) * PACK, end), shared);
  if (get_local_id(0) == 0) {
    if (get_num_groups(0) == 1) {
      deliver(&job, own, result, status);
    } else {
      ((global Partial*)partials)[get_group_id(0)] = own;
    }
  }
  report(&job, status);
}

// Runs as one work-group.
KERNEL conclude(int count, global void* partials, global void* result,
                global void* status JOB_PARAMETERS) {
  local Partial shared[GROUP];
  Job job = JOB_VALUES;
  int share = (count - 1) / get_local_size(0) + 1, start = get_local_id(0) * share;
  Partial own = {0};
  for (int i = start; i < min(start + share, count); i++) {
    own = join(&job, own, ((global Partial*)partials)[i]);
  }
  own = join_group(&job, own, shared);
  if (get_local_id(0) == 0) deliver(&job, own, result, status);
  report(&job, status);
}
