// The sort for a GPU. A work-group orders a tile in local memory, so that it writes runs of
// neighbours. It has 256 work-items, and each keeps the books for one value of the digit.

typedef struct {
  // The masks are finished with before the elements are written.
  union {
    uint masks[USES_PTX ? 1 : WARPS][256];
    Element elements[TILE];
  } tile;
  // For each warp and value: first how many elements it has, and then where they go in the tile.
  ushort counts[WARPS][256];
  // What to add to the place of an element in the tile to get its place in the target.
  uint offsets[256];
  Partial partials[SHARED_PARTIALS];
} Shared;

// What a work-item knows of a tile that has been ordered.
typedef struct {
  // How many elements have its value, and where the first of them is.
  uint count, first;
  // How many elements there are in all.
  uint size;
} Ordered;

// Orders the tile from `start`. Each warp takes a stretch, 32 neighbours at a time, and numbers the
// elements of each value as it goes. If there are `states`, it posts each value's count there.
static inline Ordered order_tile(Job* job, Route* route, long start, local Shared* shared,
                                 global uint* states, uint mark) {
  uint item = get_local_id(0), first = OWN_WARP * WARP * RUN + LANE, present = 0;
  uint size = clamp(route->length - start, 0L, (long)TILE);
  // The masks take the place of the last tile's elements.
  if (!USES_PTX) barrier(CLK_LOCAL_MEM_FENCE);
  Element elements[RUN] = {0};
  ushort numbers[RUN];
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    uint i = first + k * WARP;
    present |= (uint)(i < size && fetch(job, route, start + i, &elements[k])) << k;
  }
  for (uint warp = 0; warp < WARPS; warp++) {
    shared->counts[warp][item] = 0;
    if (!USES_PTX) shared->tile.masks[warp][item] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  local ushort* counts = shared->counts[OWN_WARP];
  UNROLL_WARP_STEPS
  for (uint k = 0; k < RUN; k++) {
    bool is_present = present >> k & 1;
    uint value = is_present ? digit_of(job, route, elements[k]) : 0, earlier = counts[value];
    uint peers = peers_of(value, is_present, shared->tile.masks[USES_PTX ? 0 : OWN_WARP]);
    numbers[k] = earlier + popcount(peers & (1u << LANE) - 1);
    if (USES_PTX) warp_barrier();
    if (is_present && peers >> LANE == 1) counts[value] = numbers[k] + 1;
    warp_barrier();
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  Partial own = {0}, all;
  for (uint warp = 0; warp < WARPS; warp++) own.count += shared->counts[warp][item];
  if (LOOKS_BACK) post32(&states[item], mark | own.count);
  uint begin = scan_group(job, own, &all, shared->partials).count;
  for (uint warp = 0, place = begin; warp < WARPS; warp++) {
    uint count = shared->counts[warp][item];
    shared->counts[warp][item] = place;
    place += count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    if (present >> k & 1) {
      uint place = counts[digit_of(job, route, elements[k])] + numbers[k];
      shared->tile.elements[min(place, TILE - 1u)] = elements[k];
    }
  }
  return (Ordered){own.count, begin, all.count};
}

// Writes an ordered tile. The elements with this work-item's value go to `place` and onwards.
static inline void write_tile(Job* job, Route* route, Ordered tile, uint place,
                              local Shared* shared) {
  shared->offsets[get_local_id(0)] = place - tile.first;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint k = 0; k < RUN; k++) {
    uint i = k * GROUP + get_local_id(0);
    if (i < tile.size) {
      Element element = shared->tile.elements[i];
      put(route, shared->offsets[digit_of(job, route, element)] + i, element);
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
    Ordered tile = order_tile(&job, &route, start, &shared, 0, 0);
    write_tile(&job, &route, tile, place, &shared);
    place += tile.count;
  }
  report(&job, status);
}

#endif
