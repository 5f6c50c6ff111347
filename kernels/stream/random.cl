// Random floats from the counter-based generator Philox4x32-10. Its key is the seed, and its
// counter is i / 4 followed by the kind of stream, so element i depends on nothing else.

static inline uint4 philox(long seed, long block, uint kind) {
  uint a = (uint)block, b = (uint)(block >> 32), c = kind, d = 0;
  uint low_key = (uint)seed, high_key = (uint)(seed >> 32);
#pragma unroll
  for (int step = 0; step < 10; step++) {
    ulong first = (ulong)a * 0xD2511F53u, second = (ulong)c * 0xCD9E8D57u;
    a = (uint)(second >> 32) ^ b ^ low_key;
    b = (uint)second;
    c = (uint)(first >> 32) ^ d ^ high_key;
    d = (uint)first;
    low_key += 0x9E3779B9u;
    high_key += 0xBB67AE85u;
  }
  return (uint4)(a, b, c, d);
}

// Returns one of the 2^24 evenly spaced floats from 0 up to, but not including, 1.
static inline float uniform_at(long seed, long i) {
  uint4 words = philox(seed, i >> 2, 0);
  uint word = i & 2 ? (i & 1 ? words.w : words.z) : (i & 1 ? words.y : words.x);
  return (float)(int)(word >> 8) * 0x1p-24f;
}

// Box and Muller's transform makes two neighbours from two words. The radius uses all 32 bits of
// its word, so the tails reach 6.76 standard deviations.
static inline float normal_at(long seed, long i) {
  uint4 words = philox(seed, i >> 2, 1);
  float radius = sqrt(-2.0f * log((float)(i & 2 ? words.z : words.x) * 0x1p-32f + 0x1p-33f));
  float half_turns = (float)(int)((i & 2 ? words.w : words.y) >> 8) * 0x1p-23f;
  return radius * (i & 1 ? sinpi(half_turns) : cospi(half_turns));
}
