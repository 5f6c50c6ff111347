// Finds the first of each set of equal elements, with a hash table of twice as many slots as there
// are elements. A slot holds 0, or one more than the least index of a set. Which slot a set gets
// depends on timing, but that index doesn't.

KERNEL enter(long first, long length, global void* memory, global void* marks,
             global void* status JOB_PARAMETERS) {
  Job job = JOB_VALUES;
  global uint* table = memory;
  long i = first + get_global_id(0);
  Element element, other;
  if (i < length && produce(&job, i, &element)) {
    ulong slots = 2 * length, slot = mul_hi((ulong)KEY(&job, element), slots);
    for (uint own = i + 1; !job.fault; slot = slot + 1 == slots ? 0 : slot + 1) {
      uint held = peek32(&table[slot]);
      if (held == 0) held = atomic_cmpxchg(&table[slot], 0, own);
      if (held == 0) break;
      if (produce(&job, held - 1, &other) && EQUALS(&job, element, other)) {
        if (own < held) atomic_min(&table[slot], own);
        break;
      }
    }
  }
  report(&job, status);
}

// Sets the mark of each index that the table holds. The marks start as zeros.
KERNEL mark(long first, long slots, global void* table, global void* marks,
            global void* status JOB_PARAMETERS) {
  long slot = first + get_global_id(0);
  uint held = slot < slots ? ((global uint*)table)[slot] : 0;
  if (held != 0) ((global char*)marks)[held - 1] = 1;
}
