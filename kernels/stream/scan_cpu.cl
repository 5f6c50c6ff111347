// The scan for a CPU, where one work-item has a core to itself and runs through its share.

// Returns element i of a chain that has no gaps.
static inline Element element_at(Job* job, long i) {
  Element element;
  produce(job, i, &element);
  return element;
}

KERNEL summarise(long length, long share, global void* partials,
                 global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
  long start = get_global_id(0) * share;
  long end = min(start + share, length);
#if IS_DENSE && HAS_TOTAL
  // With no gaps this is a plain reduction, which the compiler may vectorise.
  Element total = element_at(&job, start);
  for (long i = start + 1; i < end; i++) total = OPERATOR(&job, total, element_at(&job, i));
  Partial own = {end - start, true, total};
#else
  Partial own = fold_range(&job, start, end, length);
#endif
  ((global Partial*)partials)[get_global_id(0)] = own;
  report(&job, status);
}

// There is one more Partial than shares, for the whole.
KERNEL accumulate(int shares, global void* memory, global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
  global Partial* partials = memory;
  Partial before = origin(&job);
  for (int i = 0; i < shares; i++) {
    Partial own = partials[i];
    partials[i] = before;
    before = join(&job, before, own);
  }
  partials[shares] = before;
  ((global Status*)status)->count = before.count;
  report(&job, status);
}

KERNEL distribute(long length, long share, global void* memory, global void* target,
                  long capacity, global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
  global Partial* partials = (global Partial*)memory + get_global_id(0);
  Partial so_far = partials[0];
  long start = get_global_id(0) * share, end = min(start + share, length);
#if IS_DENSE && HAS_TOTAL
  Element total = so_far.total;
  for (long i = start; i < end; i++) {
    Element next = OPERATOR(&job, total, element_at(&job, i));
    ((global Element*)target)[i] = IS_EXCLUSIVE ? total : next;
    total = next;
  }
#else
  long stop = min((long)partials[1].count, capacity);
  // An element that gives no result is written too, and then overwritten. A branch on each would
  // be mispredicted.
  for (long i = start; i < end && so_far.count < stop; i++) {
    Element element = {0};
    Count place = so_far.count;
    bool is_present = produce(&job, i, &element);
    if (is_present || !HAS_TOTAL) {
      element = advance(&job, &so_far, element, is_present & gives_result(&job, i, length, element));
    }
    ((global Element*)target)[place] = element;
  }
#endif
  report(&job, status);
}
