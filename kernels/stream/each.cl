// Hands each element of the chain to consume. A work-item takes one pack of PACK neighbours.
KERNEL each(long first_pack, long end, global void* target, global void* marks,
            global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
  long start = (first_pack + get_global_id(0)) * PACK;
#pragma unroll
  for (int k = 0; k < PACK; k++) {
    Element element;
    if (start + k < end && produce(&job, start + k, &element)) {
      consume(&job, target, marks, start + k, element);
    }
  }
  report(&job, status);
}
