// What the kernels of a sort share. It is a stable radix sort by the bytes of rank_of(element),
// the lowest first, which are called its digits.
//
// `survey` finds the bits that differ between keys. Then for each digit, `tally` counts its values
// in each work-group's share, `locate` turns the counts into places, and `scatter` moves the
// elements there. Those three return at once for a digit that is the same in every key, so the host
// needn't wait for the survey. The first digit that is needed reads the chain itself.

#define DIGITS ((int)sizeof(Rank))

// It starts as zeros. Sort.java reads the count.
typedef struct {
  uint count;
  // The bits that are 1 in some key, and those that are 0 in some key, in two halves each.
  uint bits[4];
  // How many keys have each value of each digit; only if LOOKS_BACK.
  uint counts[DIGITS][256];
} Survey;

// The parameters that the kernels for one digit all start with. The table has a row of 256 words
// for each of their work-groups.
#define DIGIT_PARAMETERS                                                                   \
  int digit, global void* survey, long chain_length, int spares_chain, global void* spare, \
      global void* target, global void* table, int rows

// What to do for one digit.
typedef struct {
  bool is_needed;
  // How many of the digits before it are needed.
  uint round;
  int shift;
  global Element* source;
  global Element* target;
  // The indices to read, and the elements among them.
  long length;
  uint count;
} Route;

#define ROUTE route_of(digit, survey, chain_length, spares_chain, spare, target, table, rows)

// The elements go to and fro between `spare` and `target`, and end in `target`. With
// `spares_chain`, the chain may read `target`, so the first round must not write there.
static inline Route route_of(DIGIT_PARAMETERS) {
  global Survey* found = survey;
  ulong differing = upsample(found->bits[1] & found->bits[3], found->bits[0] & found->bits[2]);
  uint needed = 0;
  for (int i = 0; i < DIGITS; i++) needed |= (uint)((differing >> 8 * i & 255) != 0) << i;
  needed = max(needed, 1u);
  if (spares_chain && popcount(needed) % 2 == 1) needed |= needed + 1;
  uint round = popcount(needed & (1u << digit) - 1);
  bool ends_here = popcount(needed >> digit) % 2 == 1;
  return (Route){needed >> digit & 1,
                 round,
                 8 * digit,
                 ends_here ? spare : target,
                 ends_here ? target : spare,
                 round == 0 ? chain_length : found->count,
                 found->count};
}

static inline bool fetch(Job* job, Route* route, long i, Element* element) {
  if (route->round == 0) return produce(job, i, element);
  *element = route->source[i];
  return true;
}

static inline uint digit_of(Job* job, Route* route, Element element) {
  return rank_of(job, element) >> route->shift & 255;
}

// The places come from counts. Those are wrong if a lambda has failed, or if another thread has
// changed a list since.
static inline void put(Route* route, uint place, Element element) {
  if (place < route->count) route->target[place] = element;
}

// Sets the indices of this work-group's share of `length`, which is a whole number of tiles.
static inline void find_share(long length, long* start, long* end) {
  long share = ((length - 1) / (long)(get_num_groups(0) * TILE) + 1) * TILE;
  *start = get_group_id(0) * share;
  *end = min(*start + share, length);
}

GROUP_KERNEL survey(long length, global void* memory, global void* status JOB_PARAMETERS) {
  // The same words as in a Survey.
  enum { WORDS = 5 + (LOOKS_BACK ? DIGITS * 256 : 0) };
  local uint words[WORDS];
  Job job = JOB_VALUES;
  uint item = get_local_id(0), count = 0;
  for (uint i = item; i < WORDS; i += GROUP) words[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  Rank ones = 0, zeros = 0;
  long start, end;
  find_share(length, &start, &end);
  UNROLL_READS
  for (long i = start + item; i < end; i += GROUP) {
    Element element;
    if (!produce(&job, i, &element)) continue;
    Rank rank = rank_of(&job, element);
    ones |= rank;
    zeros |= ~rank;
    count++;
#if LOOKS_BACK
#pragma unroll
    for (int d = 0; d < DIGITS; d++) atomic_inc(&words[5 + 256 * d + (rank >> 8 * d & 255)]);
#endif
  }
  atomic_add(&words[0], count);
  atomic_or(&words[1], ones);
  atomic_or(&words[2], (ulong)ones >> 32);
  atomic_or(&words[3], zeros);
  atomic_or(&words[4], (ulong)zeros >> 32);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = item; i < WORDS; i += GROUP) {
    if (i >= 1 && i < 5) {
      atomic_or((global uint*)memory + i, words[i]);
    } else {
      atomic_add((global uint*)memory + i, words[i]);
    }
  }
  report(&job, status);
}
