// What the kernels of a scan share. A scan writes its results side by side, so with no operator it
// is also what stores a filtered chain, and with IS_SEGMENTED it gives one total for each key.
//
// It takes three launches. `summarise` makes a Partial of each work-group's share, `accumulate`
// turns each into that of all the shares before it, and `distribute` reads the shares again and
// writes their results. The grouping is fixed, so floats give the same bits on every run.

// What some neighbouring elements come to.
typedef struct {
  // How many results they give.
  Count count;
#if HAS_TOTAL
  // Their total; if IS_SEGMENTED, of those after the last result.
  int has_total;
  Element total;
#endif
} Partial;

// Returns what comes before the first element.
static inline Partial origin(Job* job) {
#ifdef IDENTITY
  return (Partial){0, true, IDENTITY};
#else
  return (Partial){0};
#endif
}

static inline Partial join(Job* job, const Partial a, const Partial b) {
  Partial both = b;
  both.count += a.count;
#if HAS_TOTAL
  if (a.has_total && !(IS_SEGMENTED && b.count != 0)) {
    both.total = a.total;
    if (b.has_total) both.total = OPERATOR(job, a.total, b.total);
    // After a fault the total is void, and using it might report another that Java wouldn't.
    both.has_total = !job->fault;
  }
#endif
  return both;
}

// Takes one more element into `so_far`, and returns its result, which counts only if it `gives` one.
static inline Element advance(Job* job, Partial* so_far, const Element element, bool gives) {
  Element result = element;
  so_far->count += gives;
#if HAS_TOTAL
  Element before = so_far->total;
  if (so_far->has_total) result = OPERATOR(job, before, element);
  so_far->total = result;
  so_far->has_total = !(IS_SEGMENTED && gives) && !job->fault;
  if (IS_EXCLUSIVE) return before;
#endif
  return result;
}

// Returns whether element i gives a result, which in a segment only the last one does.
static inline bool gives_result(Job* job, long i, long length, Element element) {
#if IS_SEGMENTED
  Element next;
  return i + 1 == length || !produce(job, i + 1, &next) ||
         rank_of(job, next) != rank_of(job, element);
#else
  return true;
#endif
}

// Returns the Partial of the elements from `start` up to `end`, as one work-item finds it.
static inline Partial fold_range(Job* job, long start, long end, long length) {
  Partial so_far = {0};
  for (long i = start; i < end; i++) {
    Element element;
    if (produce(job, i, &element)) {
      advance(job, &so_far, element, gives_result(job, i, length, element));
    }
  }
  return so_far;
}
