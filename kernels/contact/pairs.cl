// The list of pairs that may touch in a span, and how a particle gathers their pushes.
#ifndef CONTACT_PAIRS_CL
#define CONTACT_PAIRS_CL

#include "../cloth/batch.cl"

// A vertex and a triangle, two edges, or a stitch. Its weights and its normal hold for a span.
typedef struct {
  int4 points;
  float4 weights;
  // w is the coefficient of friction. A stitch has no normal, and minus its length in w.
  float4 normal;
  // Along the normal, the gap between the two skins; across it, how far they have been sheared
  // while they stuck. w is 1 over the thickness of both skins. A stitch has its own vector.
  float4 offset;
} Pair;

// The share of its thickness within which a pair counts as touching.
#define NEARLY_TOUCHING 0.02f

// The lengths of the lists of pairs, of dangers and of entries. The first two go on past the
// capacity.
enum { PAIRS, DANGERS, TALLY };

// A particle's part in one pair.
typedef struct {
  int pair;
  float weight;
} Entry;

typedef struct {
  int first, end;      // its entries
  float inverse_mass;  // 0 if it is pinned
  float agility;       // the share of that which it has now, and less while it is squeezed
} Holder;

// A list's order depends on that of work-items, so sums are taken in integers, with this many units
// to 1 m/s, and give the same bits in any order.
#define FIXED_POINT 1048576.0f

// The change in a particle's velocity, and in w the inverse of the mass that it offers to each
// pair.
//
// `pushes` has each pair's impulse, and in w a 1 if it may push in the next step. The particle's
// mass is split between those pairs, so that any number of them are as stable as one.
static inline __attribute__((always_inline)) float4 gather_pushes(
    Holder holder, global const Entry* entries, global const float4* pushes) {
  const float response = holder.inverse_mass * holder.agility;
  const float4 scale = (float4)((float3)(response * FIXED_POINT), FIXED_POINT / 256);
  int4 sum = 0;
  for (int i = holder.first; i < holder.end; i += BATCH) {
#pragma unroll
    for (int k = 0; k < BATCH; k++) {
      const Entry entry = entries[min(i + k, holder.end - 1)];
      const float weight = i + k < holder.end ? entry.weight : 0.0f;
      sum += convert_int4(pushes[entry.pair] * scale * (float4)((float3)weight, fabs(weight)));
    }
  }
  const float4 total = convert_float4(sum) * (1.0f / FIXED_POINT);
  return (float4)(total.xyz, response * (total.w * 256 > 1.0f ? total.w * 256 : 1.0f));
}

#endif
