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

// Hands a job's fault to the host, unless another work-item's got there first.
static inline void report(Job* job, global Status* status) {
  if (job->fault && atomic_cmpxchg(&status->fault, 0, job->fault) == 0) {
    status->place = job->place;
    status->index = job->index;
    status->length = job->length;
  }
}
