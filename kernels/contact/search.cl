// Looks at all elements that came near each other in a span. It proves that each two stayed apart,
// or reports them, and lists those that may touch in the next span.
#include "pairs.cl"
#include "tangles.cl"
#include "tree.cl"

// Two elements may come this near, as a share of the thickness of their skins. Those of one impact
// zone, which only rounding brings nearer, may come within the second share.
#define CLEARANCE 0.1f
#define ZONE_CLEARANCE 0.0125f

// Cloth that starts nearer than this share is tangled.
#define FLOOR (0.8f * TOUCHING)

// The least thickness of two skins, in metres; see Assembly.java.
#define THINNEST 1e-4f

// Skins, and the margin within which a pair is listed, are at most these shares of the distance
// between two points of a cloth at rest.
#define NEIGHBOURS_SHARE 0.5f
#define NEIGHBOURS_MARGIN 0.15f

#define PROOF_ROUNDS 24
#define FORECAST_ROUNDS 4

// The record in ImpactZones.java.
typedef struct {
  int4 points;
  float4 weights;
} Danger;

// Whether two elements that go straight from `start` to `end` keep `least` between their cores. Two
// that start nearer must come no nearer, and if they seem to be within `floor_gap`, only move as
// one.
//
// Their separation along a fixed vector is concave in time, so it stays above the line between its
// two ends. Each round follows that line as far as it is safe, and takes a new vector there.
static bool stay_apart(Quad start, Quad end, bool are_edges, float core, float least,
                       float floor_gap) {
  const Quad way = advanced(end, start, -1.0f);
  const float4 moves = fabs(way.x) + fabs(way.y) + fabs(way.z);
  if (moves.y + moves.z + moves.w == 0.0f) return true;
  float done = 0.0f;
  for (int round = 0; round < PROOF_ROUNDS; round++) {
    const Quad now = advanced(start, way, done);
    const float3 normal = exact_normal(now, are_edges);
    const float here = separation(now, are_edges, normal) - core;
    const float there = separation(end, are_edges, normal) - core;
    if (round == 0) least = greater(lesser(least, here), floor_gap);
    if (!(here >= 0.75f * least)) return false;
    if (there >= least) return true;
    if (done == 1.0f) return false;
    done = there >= 0.5f * least ? 1.0f
                                 : done + (1.0f - done) * (here - 0.5f * least) / (here - there);
  }
  return false;
}

// Follows two elements at their present velocities, until they touch, part, or `seconds` are over.
// The plane between them is taken there, so that one which slides past another doesn't catch on it.
// Returns the least distance.
ALWAYS_INLINE float forecast(Quad end, Quad velocity, bool are_edges, float touching, float seconds,
                             Nearest* found) {
  float time = 0.0f;
  for (int round = 0; round < FORECAST_ROUNDS; round++) {
    const float closing = -inner(mixed(velocity, found->weights), found->normal);
    const float gap = found->distance - touching;
    if (closing <= 0.0f || gap < 0.01f * touching || time == seconds) break;
    time = lesser(time + gap / closing, seconds);
    *found = nearest(advanced(end, velocity, time), are_edges);
  }
  return found->distance;
}

typedef struct {
  global Pair* pairs;
  global float4* pushes;
  global int* links;  // four for each pair, which chain together the pairs of each particle
  global int* heads;
  global int* counts;
  int capacity, particles;
} List;

// Until its first step, a pair's push holds the least agility among its particles, for `arrange`.
static void add_pair(List list, Pair pair, bool is_touching, float agility) {
  const int index = atomic_inc(list.counts + PAIRS);
  if ((uint)index >= list.capacity) return;
  list.pairs[index] = pair;
  list.pushes[index] = (float4)(agility, 0.0f, 0.0f, is_touching ? 1.0f : 0.0f);
  const int points[] = {pair.points.x, pair.points.y, pair.points.z, pair.points.w};
  const float weights[] = {pair.weights.x, pair.weights.y, pair.weights.z, pair.weights.w};
#pragma unroll
  for (int k = 0; k < 4; k++) {
    if (points[k] < list.particles && weights[k] != 0.0f) {
      list.links[4 * index + k] = atomic_xchg(list.heads + points[k], 4 * index + k);
    }
  }
}

// The last span's list.
typedef struct {
  global const Pair* pairs;
  global const Entry* entries;
  global const Holder* holders;
  float uptake;     // how much more of an overlap a spring may take up in a span
  float softening;  // its stiffness then over its stiffness now
} Past;

// The offset of a pair whose skins overlap. Its shear outlasts a span, or friction would creep. Its
// spring takes up only a little more than it had, so an overlap that is found late is eased apart.
// `particle` had a part in the pair, if there was one.
static float3 offset_after(Past past, int particle, int4 at, float3 normal, float gap) {
  float3 shear = 0.0f;
  float sprung = 0.0f;
  for (int i = past.holders[particle].first; i < past.holders[particle].end; i++) {
    global const Pair* pair = past.pairs + past.entries[i].pair;
    const int4 differs = pair->points ^ at;
    if ((differs.x | differs.y | differs.z | differs.w) == 0) {
      sprung = inner(pair->offset.xyz, pair->normal.xyz);
      shear = (pair->offset.xyz - pair->normal.xyz * sprung) * past.softening;
      break;
    }
  }
  return shear + normal * (greater(gap, lesser(sprung, 0.0f) * past.softening - past.uptake) -
                           inner(shear, normal));
}

ALWAYS_INLINE int weightiest_particle(int4 at, float4 weights, int particles) {
  const float4 w = at < particles ? fabs(weights) : -1.0f;
  return greater(w.x, w.y) > greater(w.z, w.w) ? (w.x > w.y ? at.x : at.y)
                                               : (w.z > w.w ? at.z : at.w);
}

ALWAYS_INLINE float least_agility(global const Holder* holders, int4 at) {
  return lesser(lesser(holders[at.x].agility, holders[at.y].agility),
                lesser(holders[at.z].agility, holders[at.w].agility));
}

// Contact leaves alone cloth that is tangled with other such cloth, and cloth that is on its way
// out of a collider.
static bool is_exempt(global const int* tangles, global const float* depths, int4 own, int4 other,
                      bool is_collider) {
  if (is_collider) return depths[own.x] + depths[own.y] + depths[own.z] > 0.0f;
  return (tangles[own.x] | tangles[own.y] | tangles[own.z]) &
         (tangles[other.x] | tangles[other.y] | tangles[other.z]) & CROSSES_CLOTH;
}

// Stitches are `slack` metres longer than they will be.
// `heads` starts at -1, and `counts` at 0. Range: at least (count).
kernel void find_pairs(global const Trait* traits, global const float4* starts,
                       global const float4* ends, global const float4* velocities, float lookahead,
                       global const int* is_torn, global const Element* elements, int count,
                       int first_element, global const float8* nodes, global const float* depths,
                       global const int* tangles, float uptake, float softening, float slack,
                       global const Pair* past_pairs, global const Entry* past_entries,
                       global const Holder* holders, int particles, int capacity,
                       global Pair* pairs, global float4* pushes, global int* links,
                       global int* heads, global Danger* dangers, global int* counts) {
  if (get_global_id(0) >= count) return;
  const Element element = elements[get_global_id(0)];
  const Points points = {traits, starts, ends, velocities, lookahead};
  const List list = {pairs, pushes, links, heads, counts, capacity, particles};
  const Past past = {past_pairs, past_entries, holders, uptake, softening};
  const int4 own = element.points;
  if (own.w == STITCH) {
    const float length = slack + 1.1f * (traits[own.x].rest.w + traits[own.y].rest.w);
    const Pair stitch = {own.xyyy, (float4)(1.0f, -1.0f, 0.0f, 0.0f),
                         (float4)(0.0f, 0.0f, 0.0f, -length),
                         (float4)((ends[own.x] - ends[own.y]).xyz, 1.0f / length)};
    add_pair(list, stitch, true, 1.0f);
  }
  if (element.partners.x > element.partners.y || is_gone(element, is_torn)) return;

  const bool are_edges = own.w == EDGE;
  const Trait mine = traits[own.x];
  const float own_slack = slack_of(points, own.x);
  Walk walk = walk_within(nodes, first_element, own, box_around(points, own, element.partners));
  for (int index; (index = next_element(&walk)) >= 0;) {
    const int4 other = elements[index].points;
    const int4 at = are_edges           ? (int4)(own.xy, other.xy)
                    : own.w == TRIANGLE ? (int4)(other.x, own.xyz)
                                        : (int4)(own.x, other.xyz);
    const Trait theirs = traits[other.x];
    const Quad start = quad_at(starts, at), end = quad_at(ends, at),
               velocity = quad_at(velocities, at);
    Nearest found = nearest(end, are_edges);
    float skins = mine.rest.w + theirs.rest.w;
    float margin = own_slack + slack_of(points, other.x);
    const float room = separation(end, are_edges, found.normal) - theirs.core;
    const bool was_clear =
        lesser(room, separation(start, are_edges, found.normal) - theirs.core) >= CLEARANCE * skins;
    const float room_ahead =
        separation(advanced(end, velocity, lookahead), are_edges, found.normal) - theirs.core;
    if (was_clear && lesser(room, room_ahead) > skins + margin) continue;
    if (is_exempt(tangles, depths, own, other, theirs.piece == COLLIDER)) continue;

    if (mine.piece == theirs.piece) {
      const Quad rest =
          quad_of(traits[at.x].rest, traits[at.y].rest, traits[at.z].rest, traits[at.w].rest);
      const float3 at_rest = mixed(rest, found.weights);
      const float apart = sqrt(inner(at_rest, at_rest));
      skins = clamp(NEIGHBOURS_SHARE * apart, THINNEST, skins);
      // Neighbours are jerked together.
      margin = lesser(margin, NEIGHBOURS_MARGIN * apart);
    }
    if (!was_clear) {
      const float4 zones = (float4)(ends[at.x].w, ends[at.y].w, ends[at.z].w, ends[at.w].w);
      const float clearance = zones.x > 0.0f && all(zones == zones.x) ? ZONE_CLEARANCE : CLEARANCE;
      const Nearest before = nearest(start, are_edges);
      // A collider may have been let into crushed cloth, but other cloth never is.
      const bool was_inside =
          theirs.piece == COLLIDER && before.distance - theirs.core < FLOOR * skins;
      if (!was_inside &&
          !stay_apart(start, end, are_edges, theirs.core, clearance * skins, FLOOR * skins)) {
        const int slot = atomic_inc(counts + DANGERS);
        const Danger danger = {at, before.weights};
        if ((uint)slot < capacity) dangers[slot] = danger;
      }
    }

    const float touching = theirs.core + skins;
    const float soon = forecast(end, velocity, are_edges, touching, lookahead, &found);
    if (!(soon < touching + margin)) continue;
    const float gap = inner(mixed(end, found.weights), found.normal) - touching;
    const bool is_touching = gap < NEARLY_TOUCHING * skins;
    const int particle = weightiest_particle(at, found.weights, particles);
    const float3 offset =
        is_touching ? offset_after(past, particle, at, found.normal, gap) : found.normal * gap;
    const Pair pair = {at, found.weights, (float4)(found.normal, theirs.friction),
                       (float4)(offset, 1.0f / skins)};
    add_pair(list, pair, is_touching, least_agility(holders, at < particles ? at : particle));
  }
}
