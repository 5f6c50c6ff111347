// A scan over the work-items of a group. It needs the type Partial, whose bytes are all zero if it
// stands for nothing, and the function join.

#define NOTHING ((Partial){0})

// The Partials that scan_group needs in local memory.
#define SHARED_PARTIALS (USES_PTX && GROUP >= 32 ? WARPS : GROUP)

// Returns the Partial of the lane that is `distance` lower. The lowest lanes get any.
static inline Partial shift_partial(Partial own, uint distance, local Partial* shared) {
#if USES_PTX && GROUP >= 32
  union {
    Partial partial;
    uint words[sizeof(Partial) / 4];
  } both = {own};
#pragma unroll
  for (int i = 0; i < sizeof(Partial) / 4; i++) both.words[i] = shift_word(both.words[i], distance);
  return both.partial;
#else
  shared[get_local_id(0)] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  Partial other = shared[(get_local_id(0) - distance) % GROUP];
  barrier(CLK_LOCAL_MEM_FENCE);
  return other;
#endif
}

// Returns what this lane and the lower ones have, joined in their order.
static inline Partial scan_warp(Job* job, const Partial given, local Partial* shared) {
  Partial own = given;
  for (uint distance = 1; distance < WARP; distance *= 2) {
    Partial earlier = shift_partial(own, distance, shared);
    if (LANE >= distance) own = join(job, earlier, own);
  }
  return own;
}

// Returns what the earlier work-items have, joined in their order, and sets `whole` to that of all.
static inline Partial scan_group(Job* job, const Partial given, Partial* whole,
                                 local Partial* shared) {
  Partial own = scan_warp(job, given, shared);
  Partial in_warp = shift_partial(own, 1, shared);
  if (LANE == WARP - 1) shared[OWN_WARP] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  Partial before = NOTHING, all = NOTHING;
  for (uint warp = 0; warp < WARPS; warp++) {
    if (warp == OWN_WARP) before = all;
    all = join(job, all, shared[warp]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  *whole = all;
  return LANE == 0 ? before : join(job, before, in_warp);
}
