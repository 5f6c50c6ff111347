// The work by which devices are ranked: ROUNDS multiply-adds for each element, between two reads
// and a write. WEIGHT and ROUNDS come from the host, which does the same work natively.
//
// A work-item takes one vector from each quarter of the array. Neighbouring work-items therefore
// read neighbouring memory, as GPUs need, and each has four independent chains, as CPUs need.

#define CHAINS 4

kernel void workload(global const float8* in, global float8* out) {
  const size_t quarter = get_global_size(0);
  float8 value[CHAINS], addend[CHAINS];
#pragma unroll
  for (int chain = 0; chain < CHAINS; chain++) {
    value[chain] = in[get_global_id(0) + chain * quarter];
    addend[chain] = in[get_global_id(0) + (chain + CHAINS) * quarter];
  }
  for (int round = 0; round < ROUNDS; round++) {
#pragma unroll
    for (int chain = 0; chain < CHAINS; chain++) {
      value[chain] = value[chain] * WEIGHT + addend[chain];
    }
  }
#pragma unroll
  for (int chain = 0; chain < CHAINS; chain++) {
    out[get_global_id(0) + chain * quarter] = value[chain];
  }
}
