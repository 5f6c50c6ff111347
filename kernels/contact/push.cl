// The forces of contact, in each step: a spring and a dashpot with Coulomb friction in each pair.
#include "pairs.cl"
#include "points.cl"

// h^2 k / m and h c / m, for the step h and a pair's mass m. The first and twice the second fill
// the share of the stability bound that Contact.java sets aside.
#define STIFFNESS 0.25f
#define DAMPING 0.375f

// A pair may push once it would be nearly touching within so many steps.
#define STEPS_OF_NOTICE 4.0f

// A spring can be no stiffer than its mass allows, so a greater load needs a greater mass. A
// particle's grows while one of its pairs is squeezed by over this share of its thickness, and
// shrinks otherwise.
#define USUAL_SQUEEZE 0.2f

// How fast, a second, for each unit of squeeze. Shrinking must be slow, or the changes would pump
// energy into a knot. A particle that has no pair is spared that.
#define GROWTH_RATE 500.0f
#define SHRINKING_RATE 10.0f
#define FREE_SHRINKING_RATE 100.0f

// A pair is as weak as its lightest particle, so their masses grow to within this ratio.
#define GREATEST_RATIO 3.0f
#define LEAST_AGILITY 2e-4f

// The velocities have in w what `gather_pushes` gave, and have acted for `elapsed` seconds since
// the offsets were written. `step_rate` is 1 over the step that the springs were made for, which
// this one may be far short of. Range: at least (count).
kernel void push_pairs(global Pair* pairs, global float4* pushes, int count,
                       global const float4* velocities, float elapsed, float step,
                       float step_rate) {
  const int index = get_global_id(0);
  if (index >= count) return;
  Pair pair = pairs[index];
  const float4 w = pair.weights, a = velocities[pair.points.x], b = velocities[pair.points.y],
               c = velocities[pair.points.z], d = velocities[pair.points.w];
  const float3 relative = (a * w.x + b * w.y + c * w.z + d * w.w).xyz;
  pair.offset.xyz += relative * elapsed;
  const bool is_stitch = pair.normal.w < 0.0f;
  const float3 normal = is_stitch ? -unit(pair.offset.xyz) : pair.normal.xyz;
  const float height = inner(pair.offset.xyz, normal), parting = inner(relative, normal);
  const float gap = is_stitch ? height - pair.normal.w : height;
  const float pressure = -STIFFNESS * gap * step_rate - DAMPING * parting;

  float3 offset = is_stitch ? pair.offset.xyz : normal * gap, impulse = 0.0f;
  if (pressure > 0.0f && pushes[index].w != 0.0f) {
    impulse = normal * pressure;
    if (!is_stitch) {
      const float3 shear = pair.offset.xyz - offset;
      const float3 hold = shear * (STIFFNESS * step_rate) + (relative - normal * parting) * DAMPING;
      const float limit = pair.normal.w * pressure, squared = inner(hold, hold);
      const float kept = squared > limit * limit ? limit / sqrt(squared) : 1.0f;
      impulse -= hold * kept;
      offset += shear * kept;
    }
    const float4 parts = fabs(w) * (float4)(a.w, b.w, c.w, d.w);
    const float inverse_mass = parts.x + parts.y + parts.z + parts.w;
    impulse *= inverse_mass > 1e-12f ? step * step_rate / inverse_mass : 0.0f;
  }
  const float soon = gap + (parting < 0.0f ? parting * step * STEPS_OF_NOTICE : 0.0f);
  pushes[index] = (float4)(impulse, soon * pair.offset.w < NEARLY_TOUCHING ? 1.0f : 0.0f);
  pairs[index].offset = (float4)(offset, pair.offset.w);
}

// Turns each particle's chain of pairs into a run of entries, and fits its mass to their load.
// `counts[TALLY]` starts at 0. Range: at least (count).
kernel void arrange(global const Pair* pairs, global const float4* pushes, global const int* links,
                    global const int* heads, int count, float span, global int* counts,
                    global Entry* entries, global Holder* holders, global float4* velocities,
                    global float* state, Layout layout) {
  const int particle = get_global_id(0);
  if (particle >= count) return;
  Holder holder = holders[particle];
  int length = 0;
  for (int link = heads[particle]; link >= 0; link = links[link]) length++;
  holder.first = holder.end = length > 0 ? atomic_add(counts + TALLY, length) : 0;
  float squeeze = 0.0f, nearby = 1.0f;
  for (int link = heads[particle]; link >= 0; link = links[link]) {
    global const Pair* pair = pairs + (link >> 2);
    const Entry entry = {link >> 2, ((global const float*)&pair->weights)[link & 3]};
    entries[holder.end++] = entry;
    nearby = fmin(nearby, pushes[link >> 2].x);
    squeeze = fmax(squeeze, -inner(pair->offset.xyz, pair->normal.xyz) * pair->offset.w);
  }
  if (holder.inverse_mass > 0.0f) {
    const float rate = length == 0 ? FREE_SHRINKING_RATE
                                   : fmin((USUAL_SQUEEZE - squeeze) * GROWTH_RATE, SHRINKING_RATE);
    const float factor = rate > 0.0f ? 1.0f + rate * span : 1.0f / (1.0f - rate * span);
    const float agility =
        clamp(fmin(holder.agility * factor, nearby * GREATEST_RATIO), LEAST_AGILITY, 1.0f);
    // The mass that is added brings no momentum, or fast cloth would become a battering ram.
    if (agility < holder.agility) {
      velocities[particle] *= agility / holder.agility;
      set_velocity(state, place_of(particle, layout), layout, velocities[particle].xyz);
    }
    holder.agility = agility;
  }
  holders[particle] = holder;
  velocities[particle].w = gather_pushes(holder, entries, pushes).w;
}
