// A number's rank is an unsigned integer that has the order of its box's compareTo: -0 comes
// before 0, and all NaNs are equal and come last. `unrank` gives the number back.

#define INTEGER_RANK(Number, Rank, sign)                                        \
  static inline Rank rank_##Number(Number x) { return (Rank)x ^ (Rank)(sign); } \
  static inline Number unrank_##Number(Rank rank) { return (Number)(rank ^ (Rank)(sign)); }

// A negative number has all its bits flipped, and any other its sign alone. Intel's compiler gets
// that wrong if it is written with `?:`.
#define FLOATING_RANK(Number, Bits, sign, nan)                                 \
  static inline u##Bits rank_##Number(Number x) {                              \
    Bits bits = x == x ? as_##Bits(x) : (nan);                                 \
    return (u##Bits)bits ^ ((u##Bits)(bits >> (8 * sizeof(x) - 1)) | (sign));  \
  }                                                                            \
  static inline Number unrank_##Number(u##Bits rank) {                         \
    return as_##Number(rank ^ (((rank >> (8 * sizeof(rank) - 1)) - 1) | (sign))); \
  }

INTEGER_RANK(uchar, uchar, 0)
INTEGER_RANK(char, uchar, 0x80)
INTEGER_RANK(ushort, ushort, 0)
INTEGER_RANK(short, ushort, 0x8000)
INTEGER_RANK(int, uint, 0x80000000u)
INTEGER_RANK(long, ulong, 0x8000000000000000uL)
FLOATING_RANK(float, int, 0x80000000u, 0x7FC00000)
#ifdef cl_khr_fp64
FLOATING_RANK(double, long, 0x8000000000000000uL, 0x7FF8000000000000L)
#endif
