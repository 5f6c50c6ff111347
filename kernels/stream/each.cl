// Hands each element of the chain to consume. A work-item takes one pack of PACK neighbours.
KERNEL each(long first_pack, long end, global void* target, global void* marks,
            global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
  long start = (first_pack + get_global_id(0)) * PACK;
  // Only the last group can pass the end, and a CPU's compiler gives the others a loop with no test.
  bool is_whole = (first_pack + (long)((get_group_id(0) + 1) * get_local_size(0))) * PACK <= end;
#pragma unroll
  for (int k = 0; k < PACK; k++) {
    Element element;
    if ((is_whole || start + k < end) && produce(&job, start + k, &element)) {
      consume(&job, target, marks, start + k, element);
    }
  }
  report(&job, status);
}
