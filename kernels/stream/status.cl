// What a pass tells the host. Status.java reads it.
typedef struct {
  // The result of a reduction, if that is a number.
  long result;
  // How many elements reached the end of the chain.
  long count;
  // The exception that Java would have thrown, as in a Job.
  int fault;
  int place;
  long index;
  long length;
} Status;

// The faults that the kernels themselves report. Those of lambdas are positive.
enum { BIN_OUT_OF_RANGE = -1, LOOP_CUT_SHORT = -2 };

// Hands a job's fault to the host, unless another work-item's got there first.
static inline void report(Job* job, global Status* status) {
#if HAS_BOUNDED_LOOPS
  // Once the driver has cut one loop short, it ends every other after one round.
  uint rest = get_work_dim() << 2;
  while (rest > 1) rest >>= 1;
  if (rest != 1) job->fault = LOOP_CUT_SHORT;
#endif
  if (job->fault && atomic_cmpxchg(&status->fault, 0, job->fault) == 0) {
    status->place = job->place;
    status->index = job->index;
    status->length = job->length;
  }
}
