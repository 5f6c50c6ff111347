// Counts the elements of each bin. A work-group counts its share in local memory if the bins fit
// there, and in several copies if they are few, so that popular bins are not fought over.

// Adds to a long, with the atomics of 32 bits that every device has.
static inline void add_to_bin(global uint* totals, long bin, uint count) {
  if (atomic_add(&totals[2 * bin], count) + count < count) atomic_inc(&totals[2 * bin + 1]);
}

// Returns the bin of an element, or -1 if finding it failed.
static inline int bin_of(Job* job, Element element, int bins) {
  int bin = KEY(job, element);
  if (CAN_FAIL && job->fault) return -1;
  if ((uint)bin < (uint)bins) return bin;
  job->fault = BIN_OUT_OF_RANGE;
  job->index = bin;
  job->length = bins;
  return -1;
}

// The memory starts as zeros. It holds the totals and then a Status, so that one read brings both.
// A share has at most 2^30 elements.
GROUP_KERNEL histogram(long length, long share, int bins, global void* memory,
                       global void* unused_status JOB_PARAMETERS) {
  local uint counts[LOCAL_BINS];
  Job job = JOB_VALUES;
  int item = get_local_id(0);
  int copies = !IS_LOCAL ? 0 : bins > LOCAL_BINS / 4 ? 1 : 4;
  for (int i = item; i < copies * bins; i += GROUP) counts[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  long start = get_group_id(0) * share;
  int size = min(share, length - start);
  for (int i = item; i < size; i += GROUP * DEPTH) {
    Batch batch = {start + i, GROUP, size - i};
    Inputs inputs[DEPTH];
    read_batch(&job, batch, DEPTH, inputs);
    // A CPU's single work-item takes the copies in turn.
    local uint* own = counts + ((GROUP == 1 ? i : OWN_WARP) & copies - 1) * bins;
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
      Element element;
      int bin = produce_from(&job, batch, k, inputs, &element) ? bin_of(&job, element, bins) : -1;
      if (bin < 0) continue;
      if (!IS_LOCAL) {
        add_to_bin(memory, bin, 1);
      } else if (GROUP == 1) {
        own[bin]++;
      } else {
        atomic_inc(&own[bin]);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < min(copies, 1) * bins; bin += GROUP) {
    uint count = 0;
    for (int copy = 0; copy < copies; copy++) count += counts[copy * bins + bin];
    if (count != 0) add_to_bin(memory, bin, count);
  }
  report(&job, (global Status*)((global long*)memory + bins));
}
