// How kernels make a chain's elements, one at a time or in batches.

// Makes element i, and returns false if it was filtered out or failed.
static inline bool produce(Job* job, long i, Element* element) {
  Inputs inputs;
  read_inputs(job, i, &inputs);
  return compute(job, i, &inputs, element);
}

// Returns index k of the pack at `start`. With a sum in its place, NVIDIA's compiler would run Philox
// for each of the four.
static inline long index_in(long start, int k) { return start | k; }

// The indices of a work-item that lie `stride` apart. Those `room` or more past `first` don't exist.
typedef struct {
  long first;
  int stride, room;
} Batch;

// A GPU hides the time that a read takes only if many are under way, and its compiler won't move a
// read above a branch in the lambda before it. So a work-item reads a whole batch first, in an
// unrolled loop that keeps the inputs in registers.
static inline void read_batch(Job* job, const Batch batch, int count, Inputs* inputs) {
  if ((count - 1) * batch.stride < batch.room) {
#pragma unroll
    for (int k = 0; k < count; k++) read_inputs(job, batch.first + k * batch.stride, &inputs[k]);
  } else {
    // A GPU has only a few flags to guard reads with, so these go a few at a time.
#pragma unroll
    for (int k = 0; k < count; k++) {
      int offset = k * batch.stride;
      if (offset < batch.room) read_inputs(job, batch.first + offset, &inputs[k]);
    }
  }
#if USES_PTX
  // This keeps the compiler from moving each read down to its use.
  __asm__ volatile("" ::: "memory");
#endif
}

// Makes element k of a batch that has been read.
static inline bool produce_from(Job* job, const Batch batch, int k, Inputs* inputs,
                                Element* element) {
  int offset = k * batch.stride;
  return offset < batch.room && compute(job, batch.first + offset, &inputs[k], element);
}
