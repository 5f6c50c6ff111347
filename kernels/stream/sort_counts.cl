// What the sort's scans over a work-group add up.
typedef struct {
  uint count;
} Partial;

static inline Partial join(Job* job, Partial a, Partial b) { return (Partial){a.count + b.count}; }
