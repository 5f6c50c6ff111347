// The scan in one pass, by Merrill and Garland's decoupled look-back. Each work-group takes one
// tile, posts that tile's Partial, and joins those of the tiles before it until it meets one that
// already stands for all the rest. The grouping differs from run to run, so it is not for floats.
//
// OpenCL doesn't promise that one group runs while another waits. So a group that has waited too
// long for a tile works that tile's Partial out itself.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// A tile's state is one word, so that it needs no fence: the total in the low 32 bits, then
// has_total, 29 bits of count, and one of these.
enum { IS_LATE, HOLDS_TILE, HOLDS_ALL };

typedef union {
  uint bits;
#if HAS_TOTAL
  Element total;
#endif
} LowWord;

static inline ulong pack_state(uint kind, Partial partial) {
  LowWord low = {0};
  uint high = kind << 30 | partial.count << 1;
#if HAS_TOTAL
  low.total = partial.total;
  high |= partial.has_total;
#endif
  return upsample(high, low.bits);
}

static inline Partial unpack_state(ulong state) {
  Partial partial = {state >> 33 & (1 << 29) - 1};
#if HAS_TOTAL
  partial.has_total = state >> 32 & 1;
  partial.total = ((LowWord){(uint)state}).total;
#endif
  return partial;
}

// Posts a late tile's Partial, unless its own group has by then. That group may have begun to
// overwrite the tile's elements only if it has. It also reports the tile's faults.
static inline void stand_in(const Job* own, int tile, global ulong* states, long length,
                            local Shared* shared) {
  Job job = *own;
  long start = (long)tile * TILE + get_local_id(0) * RUN;
  Partial whole;
  scan_group(&job, fold_range(&job, start, start + RUN, length), &whole, shared->partials);
  if (get_local_id(0) == 0) {
    device_fence();
    atom_cmpxchg(&states[tile], 0, pack_state(HOLDS_TILE, whole));
  }
}

// Returns the Partial of all the tiles before `end`. Each work-item looks at one at a time.
static inline Partial look_back(Job* job, int end, global ulong* states, long length,
                                local Shared* shared, local int* nearest) {
  int item = get_local_id(0);
  Partial later = NOTHING;
  for (bool is_done = false; !is_done;) {
    int tile = end - GROUP + item;
    ulong state = tile < 0 ? pack_state(HOLDS_ALL, origin(job)) : 0;
    for (int tries = 0; tries < PATIENCE && state == 0; tries++) state = peek64(&states[tile]);
    if (item == 0) *nearest = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (state >> 62 != HOLDS_TILE) atomic_max(nearest, 2 * item + (state >> 62 == HOLDS_ALL));
    barrier(CLK_LOCAL_MEM_FENCE);
    int found = *nearest;
    Partial window;
    scan_group(job, 2 * item + 1 >= found ? unpack_state(state) : NOTHING, &window, shared->partials);
    later = join(job, window, later);
    is_done = found >= 0 && found % 2 == 1;
    end -= found < 0 ? GROUP : GROUP - 1 - found / 2;
    if (found % 2 == 0) stand_in(job, end - 1, states, length, shared);
  }
  return later;
}

// The states start as zeros.
GROUP_KERNEL scan(long length, global void* memory, global void* target, long capacity,
                  global void* status JOB_PARAMETERS) {
  local Shared shared;
  local int nearest;
  Job job = JOB_VALUES;
  global ulong* states = memory;
  int own = get_group_id(0);
  Run run;
  Partial tile;
  load_run(&job, &run, (long)own * TILE, length, &shared);
  Partial in_tile = scan_group(&job, fold_run(&job, &run), &tile, shared.partials);
  if (get_local_id(0) == 0) post64(&states[own], pack_state(HOLDS_TILE, tile));
  barrier(CLK_GLOBAL_MEM_FENCE);
  Partial before = look_back(&job, own, states, length, &shared, &nearest);
  if (get_local_id(0) == 0) {
    Partial all = join(&job, before, tile);
    post64(&states[own], pack_state(HOLDS_ALL, all));
    if (own == get_num_groups(0) - 1) ((global Status*)status)->count = all.count;
    // The target may be the source, and no stand-in may see a result before it sees the state.
    device_fence();
  }
  store_run(&job, &run, before, in_tile, tile.count, target, capacity, &shared);
  report(&job, status);
}
