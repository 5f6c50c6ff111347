static inline void take_pack(Job* job, long start, long end, bool is_whole, global void* target,
                             global void* marks) {
#pragma unroll
  for (int k = 0; k < PACK; k++) {
    Element element;
    long i = index_in(start, k);
    if ((is_whole || i < end) && produce(job, i, &element)) consume(job, target, marks, i, element);
  }
}

// Hands each element of the chain to consume. A work-item takes DEPTH packs of PACK neighbours, and
// one of those two numbers is 1.
KERNEL each(long first_item, long end, global void* target, global void* marks,
            global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
#if DEPTH > 1
  int item = get_local_id(0), items = get_local_size(0);
  long start = (first_item + get_global_id(0) - item) * DEPTH + item;
  Batch batch = {start, items, min(end - start, (long)INT_MAX)};
  Inputs inputs[DEPTH];
  read_batch(&job, batch, DEPTH, inputs);
#pragma unroll
  for (int k = 0; k < DEPTH; k++) {
    Element element;
    if (produce_from(&job, batch, k, inputs, &element)) {
      consume(&job, target, marks, start + k * items, element);
    }
  }
#else
  long start = (first_item + get_global_id(0)) * PACK;
  // Only the last group can pass the end. A CPU's compiler vectorises the others best if they have
  // a copy of the chain with no test, which for a costly chain isn't worth the longer build.
  bool is_whole = (first_item + (long)((get_group_id(0) + 1) * get_local_size(0))) * PACK <= end;
  // Every buffer is so aligned. Once the compiler knows that, it writes a pack in one access.
  if (USES_PTX) target = (global void*)((size_t)target / 16 * 16);
  if (IS_CHEAP && is_whole) {
    take_pack(&job, start, end, true, target, marks);
  } else {
    take_pack(&job, start, end, is_whole, target, marks);
  }
#endif
  report(&job, status);
}
