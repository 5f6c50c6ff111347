// How the WARP neighbouring work-items of a warp work together, and how work-groups tell each other
// of their progress. With USES_PTX these are single instructions of NVIDIA's. Without it they go
// through local memory, and all work-items of the group must call them together.

#define WARP (GROUP < 32 ? GROUP : 32)
#define WARPS (GROUP / WARP)
#define LANE ((uint)get_local_id(0) % WARP)
#define OWN_WARP ((uint)get_local_id(0) / WARP)
#define GROUP_KERNEL __attribute__((reqd_work_group_size(GROUP, 1, 1))) KERNEL

#if USES_PTX

// How often to look for another group's result before working it out. That is some 100 microseconds.
#define PATIENCE 512

static inline void warp_barrier(void) {
  __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

// Returns the word of the lane that is `distance` lower.
static inline uint shift_word(uint word, uint distance) {
  uint other;
  __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
                   : "=r"(other) : "r"(word), "r"(distance));
  return other;
}

// Returns a bit for each lane whose `vote` isn't 0.
static inline uint ballot(uint vote) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                   : "=r"(lanes) : "r"(vote));
  return lanes;
}

// Returns whether every lane votes. Without PTX, it is never known.
static inline bool is_unanimous(bool vote) { return ballot(!vote) == 0; }

// Returns whether this is the highest lane that votes. Without PTX, it is true of all that do.
static inline bool is_last_in_warp(bool vote) { return ballot(vote) >> LANE == 1; }

// Returns a bit for each lane that votes as this one does.
static inline uint agreeing(uint vote) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff;"
                   "  @!p not.b32 %0, %0; }"
                   : "=r"(lanes) : "r"(vote));
  return lanes;
}

// Returns a bit for each lane that is present and has the same byte.
static inline uint peers_of(uint byte, bool is_present, local uint* masks) {
  uint peers = ballot(is_present);
#pragma unroll
  for (uint bit = 1; bit < 256; bit *= 4) {
    uint first = agreeing(byte & bit), second = agreeing(byte & 2 * bit);
    // The compiler would take two instructions for this AND of three words.
    __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(first), "r"(second));
  }
  return peers;
}

// These read and write a word that other groups are using. Volatile accesses pass the first cache.
#define peek32(address) (*(volatile global uint*)(address))
#define peek64(address) (*(volatile global ulong*)(address))
#define post32(address, word) (peek32(address) = (word))
#define post64(address, word) (peek64(address) = (word))

// Other groups see this group's accesses before the fence ahead of those after it. OpenCL's own
// fences promise that only within a group.
static inline void device_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }

#else

#define PATIENCE 2

static inline void warp_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

static inline bool is_unanimous(bool vote) { return false; }

static inline bool is_last_in_warp(bool vote) { return vote; }

// The warp has 32 `masks`, one for each value of each half of a byte. They are 0 before and after,
// and a warp_barrier must come between two calls.
static inline uint peers_of(uint byte, bool is_present, local uint* masks) {
  local uint* low = &masks[byte % 16];
  local uint* high = &masks[16 + byte / 16];
  if (is_present) {
    atomic_or(low, 1u << LANE);
    atomic_or(high, 1u << LANE);
  }
  warp_barrier();
  uint peers = *low & *high;
  warp_barrier();
  masks[LANE] = 0;
  return peers;
}

#define peek32(address) atomic_add(address, 0)
#define peek64(address) atom_add(address, 0)
#define post32(address, word) atomic_xchg(address, word)
#define post64(address, word) atom_xchg(address, word)

static inline void device_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }

#endif

// A GPU hides the time that a read takes only if several are under way. A CPU's compiler knows best.
#if GROUP > 1
#define UNROLL_READS _Pragma("unroll 8")
#else
#define UNROLL_READS
#endif

// Unrolling keeps arrays in registers, but with barriers it makes a CPU's compiler slow.
#if USES_PTX
#define UNROLL_WARP_STEPS _Pragma("unroll")
#else
#define UNROLL_WARP_STEPS
#endif
