// A number's rank is an unsigned integer that has the order of its box's compareTo: -0 comes
// before 0, and all NaNs are equal and come last. `unrank` gives the number back.

#define INTEGER_RANK(Number, Rank, sign)                                        \
  static inline Rank rank_##Number(Number x) { return (Rank)x ^ (Rank)(sign); } \
  static inline Number unrank_##Number(Rank rank) { return (Number)(rank ^ (Rank)(sign)); }

#define FLOATING_RANK(Number, Rank, sign, nan)                  \
  static inline Rank rank_##Number(Number x) {                  \
    Rank bits = x == x ? as_##Rank(x) : (nan);                  \
    return bits & (sign) ? ~bits : bits | (sign);               \
  }                                                             \
  static inline Number unrank_##Number(Rank rank) {             \
    return as_##Number(rank & (sign) ? rank ^ (sign) : ~rank);  \
  }

INTEGER_RANK(uchar, uchar, 0)
INTEGER_RANK(char, uchar, 0x80)
INTEGER_RANK(ushort, ushort, 0)
INTEGER_RANK(short, ushort, 0x8000)
INTEGER_RANK(int, uint, 0x80000000u)
INTEGER_RANK(long, ulong, 0x8000000000000000uL)
FLOATING_RANK(float, uint, 0x80000000u, 0x7FC00000u)
#if HAS_DOUBLES
FLOATING_RANK(double, ulong, 0x8000000000000000uL, 0x7FF8000000000000uL)
#endif
