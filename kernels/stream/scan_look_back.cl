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

// States lie STATE_BYTES apart, since a write is slow while others read the same sector of the cache.
#define STATE_OF(tile) ((global ulong*)(states + (tile) * STATE_BYTES))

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
static inline void stand_in(const Job* own, int tile, global char* states, long length,
                            local Shared* shared) {
  Job job = *own;
  long start = (long)tile * TILE + get_local_id(0) * RUN;
  Partial whole;
  scan_group(&job, fold_range(&job, start, start + RUN, length), &whole, shared->partials);
  if (get_local_id(0) == 0) {
    device_fence();
    atom_cmpxchg(STATE_OF(tile), 0, pack_state(HOLDS_TILE, whole));
  }
}

// What the first warp has seen of the WARP tiles before some tile.
typedef struct {
  // The tiles from the nearest one that is late or HOLDS_ALL, or else all of them.
  Partial partial;
  // Twice that tile's lane, plus 1 unless it is late; or -1 if there is no such tile.
  int stop;
} Window;

static inline void look_at(Job* job, int end, global char* states, local Shared* shared,
                           local Window* window) {
  int lane = LANE, tile = end - WARP + lane;
  ulong state = tile < 0 ? pack_state(HOLDS_ALL, origin(job)) : 0;
  // Without PTX the other warps come along, for the sake of the barriers.
  if (OWN_WARP != 0) state = pack_state(HOLDS_TILE, NOTHING);
#pragma unroll 1
  for (int tries = 0; tries < PATIENCE && state == 0; tries++) state = peek64(STATE_OF(tile));
  if (get_local_id(0) == 0) window->stop = -1;
  warp_barrier();
  if (is_last_in_warp(state >> 62 != HOLDS_TILE)) {
    atomic_max(&window->stop, 2 * lane + (state >> 62 == HOLDS_ALL));
  }
  warp_barrier();
  Partial own = 2 * lane + 1 >= window->stop ? unpack_state(state) : NOTHING;
  own = scan_warp(job, own, shared->partials);
  if (get_local_id(0) == WARP - 1) window->partial = own;
}

// Returns the Partial of all the tiles before `end`.
static inline Partial look_back(Job* job, int end, global char* states, long length,
                                local Shared* shared, local Window* window) {
  Partial later = NOTHING;
  for (bool is_done = false; !is_done;) {
    if (OWN_WARP == 0 || !USES_PTX) look_at(job, end, states, shared, window);
    barrier(CLK_LOCAL_MEM_FENCE);
    int stop = window->stop;
    later = join(job, window->partial, later);
    barrier(CLK_LOCAL_MEM_FENCE);
    is_done = stop >= 0 && stop % 2 == 1;
    end -= stop < 0 ? WARP : WARP - 1 - stop / 2;
    if (stop % 2 == 0) stand_in(job, end - 1, states, length, shared);
  }
  return later;
}

// The states start as zeros.
GROUP_KERNEL scan(long length, global void* memory, global void* target, long capacity,
                  global void* status JOB_PARAMETERS) {
  local Shared shared;
  local Window window;
  Job job = JOB_VALUES;
  global char* states = memory;
  int own = get_group_id(0);
  // The last work-item posts, so that the first warp is free to look back.
  bool posts = get_local_id(0) == GROUP - 1;
  // A group waits for the slowest read of all those before it, so it helps a later one to be quick.
  long later = (long)(own + COMPUTE_UNITS) * TILE + get_local_id(0) * RUN;
  if (USES_PTX && later < length) prefetch_inputs(&job, later);
  Run run;
  Partial tile;
  load_run(&job, &run, (long)own * TILE, length, &shared);
  Partial in_tile = scan_group(&job, fold_run(&job, &run), &tile, shared.partials);
  if (posts) post64(STATE_OF(own), pack_state(HOLDS_TILE, tile));
  stage_run(&job, &run, in_tile, &shared, status);
  // The target may be the source, and no stand-in may see a result before it sees the state.
  if (posts) device_fence();
  if (!USES_PTX || CAN_FAIL) barrier(CLK_GLOBAL_MEM_FENCE);
  Partial before = look_back(&job, own, states, length, &shared, &window);
  if (posts) {
    Partial all = join(&job, before, tile);
    post64(STATE_OF(own), pack_state(HOLDS_ALL, all));
    if (own == get_num_groups(0) - 1) ((global Status*)status)->count = all.count;
  }
  store_tile(&job, before, tile.count, target, capacity, &shared, status);
  report(&job, status);
}
