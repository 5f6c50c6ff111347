// Where a cloth's state lies in its buffer. Layout.java is the host's side of this.
//
// After MARGIN floats, the buffer holds one grid row after another. A row is six planes of `pitch`
// floats:
//
//   row j:  x[0..pitch)  y[0..pitch)  z[0..pitch)  vx[0..pitch)  vy[0..pitch)  vz[0..pitch)
//
// Planes put one coordinate of neighbouring particles side by side, which is what both a SIMD load
// and a coalesced GPU load want. Each plane ends in at least MARGIN floats of padding, so a vector
// may run off either end of a row. What it finds there is finite and joined to nothing.
//
// The particles of a mesh are one long row.
#ifndef CLOTH_LAYOUT_CL
#define CLOTH_LAYOUT_CL

#define STATE_PLANES 6
#define MARGIN 16

typedef struct {
  int columns, rows, pitch;
} Layout;

// The index of the x coordinate of particle (column, row).
static inline int state_index(int column, int row, int pitch) {
  return MARGIN + row * STATE_PLANES * pitch + column;
}

#endif
