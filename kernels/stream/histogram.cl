// Counts the elements of each bin. A work-group counts its share in local memory if the bins fit
// there, and in several copies if they are few, so that popular bins are not fought over.

// Adds to a long, with the atomics of 32 bits that every device has.
static inline void add_to_bin(global uint* totals, long bin, uint count) {
  if (atomic_add(&totals[2 * bin], count) + count < count) atomic_inc(&totals[2 * bin + 1]);
}

// Returns the bin of element i, or -1 if it was filtered out or failed.
static inline int bin_at(Job* job, long i, int bins) {
  Element element;
  if (!produce(job, i, &element)) return -1;
  int bin = KEY(job, element);
  if (job->fault) return -1;
  if ((uint)bin < (uint)bins) return bin;
  job->fault = BIN_OUT_OF_RANGE;
  job->index = bin;
  job->length = bins;
  return -1;
}

// The totals start as zeros, and a share has fewer than 2^32 elements.
GROUP_KERNEL histogram(long length, long share, int bins, global void* totals,
                       global void* status JOB_PARAMETERS) {
  local uint counts[LOCAL_BINS];
  Job job = JOB_VALUES;
  int item = get_local_id(0);
  int copies = bins > LOCAL_BINS ? 0 : bins > LOCAL_BINS / 4 ? 1 : 4;
  for (int i = item; i < copies * bins; i += GROUP) counts[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  long start = get_group_id(0) * share, end = min(start + share, length);
  UNROLL_READS
  for (long i = start + item; i < end; i += GROUP) {
    int bin = bin_at(&job, i, bins);
    if (bin < 0) continue;
    if (copies == 0) {
      add_to_bin(totals, bin, 1);
    } else if (GROUP == 1) {
      counts[((int)i & copies - 1) * bins + bin]++;
    } else {
      atomic_inc(&counts[(OWN_WARP & copies - 1) * bins + bin]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < min(copies, 1) * bins; bin += GROUP) {
    uint count = 0;
    for (int copy = 0; copy < copies; copy++) count += counts[copy * bins + bin];
    if (count != 0) add_to_bin(totals, bin, count);
  }
  report(&job, status);
}
