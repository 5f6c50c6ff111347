// The kernel for meshes: a work-item a particle, with a list of its springs.
//
// Each spring is listed at both ends, as a link. Particle i has the links from starts[i] up to
// starts[i + 1]; link k leads to particle others[k], and springs[k] is for the mass of particle i.
//
// Range: at least (particles).
#define WIDTH 1
#include "physics.cl"

kernel void step_mesh(STEP_PARAMETERS, global const int* starts, global const int* others,
                      global const Spring* springs) {
  const StepInput in = STEP_INPUT;
  const int particle = get_global_id(0), pitch = layout.pitch;
  if (particle >= layout.columns) return;

  const Particle p = load_particle(from + state_index(particle, 0, pitch), pitch);
  Vec3 acceleration = gravity(&in);
  for (int link = starts[particle]; link < starts[particle + 1]; link++) {
    const Particle other = load_particle(from + state_index(others[link], 0, pitch), pitch);
    const real t = unless_torn(&in, link, tension(springs[link], p, other));
    acceleration = pulled(acceleration, p.position, other.position, t);
  }
  store_particle(advance(&in, p, acceleration, particle), to + state_index(particle, 0, pitch),
                 pitch);
}
