// What the kernels of the woven solver hand to each other.
//
// Whatever a step reads is in planes, with one number for each particle and the state's pitch. So
// a CPU takes eight particles in a vector, and a GPU's loads are coalesced.
#ifndef WOVEN_SHARED_CL
#define WOVEN_SHARED_CL

#include "../cloth/batch.cl"
#include "../cloth/particles.cl"

// A triangle's patch is its own three particles, and then the far one of each neighbour. Lists of
// patches are in planes too, with one number for each triangle.
#define PATCH 6

// The corners of triangles are stored for a slice of this many particles at a time, as a run of
// blocks. A block has one corner of each particle, in these rows; see Membrane.java.
#define SLICE 8
enum {
  FIRST, SECOND,            // the other two particles, as integers
  FIRST_WARP, SECOND_WARP,  // how much of the side to each makes a unit of warp
  FIRST_WEFT, SECOND_WEFT,
  WARP_PULL, WEFT_PULL,  // the acceleration for each N/m of tension; zero if torn or mere padding
  BLOCK_ROWS
};

// The planes of a contact: a moving plane that stands for a collider near one particle. At time t
// of the advance, the gap at p is normal . (p - velocity t) - offset.
enum { NORMAL = 0, OFFSET = 3, SURFACE_VELOCITY = 4, FRICTION = 7, CONTACT_PLANES };

// The planes of a tether: where its pin is at the start of the advance, and how that moves. Its
// length is FAR if there is none, and that of a pinned particle's first is 0.
enum { PEG = 0, PEG_VELOCITY = 3, LENGTH = 6, TETHER_PLANES };

// The planes of what holds throughout a stride. Of two tethers or contacts, the nearer comes first.
enum {
  ACCELERATION = 0,
  CONTACT_COUNT = 3,
  TETHERS,
  CONTACTS = TETHERS + 2 * TETHER_PLANES
};

#define FAR 1e9f

// The particles are one long row.
static inline int place_in_row(int particle) { return MARGIN + particle; }

#endif
