// Sets `count` vectors to zero.
kernel void clear(global void* memory, long count) {
  for (long i = get_global_id(0); i < count; i += get_global_size(0)) ((global uint4*)memory)[i] = 0;
}
