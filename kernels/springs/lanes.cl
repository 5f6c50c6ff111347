// Passes values between neighbouring work-items ("lanes") of a work-group of LANES.
//
// Every lane must make each call, and calls must alternate between the two directions: the barrier
// of one direction then also keeps the other's mailbox from being refilled before it has been read.
// A lane with no neighbour on that side gets its own value back.
#ifndef SPRINGS_LANES_CL
#define SPRINGS_LANES_CL

#include "../cloth/real.cl"

typedef struct {
  real x[LANES], y[LANES], z[LANES];
} Mailbox;

typedef struct {
  Mailbox leftward_position, leftward_velocity, rightward;
} Mailboxes;

INLINE void post(Vec3 v, local Mailbox* box, int lane) {
  box->x[lane] = v.x;
  box->y[lane] = v.y;
  box->z[lane] = v.z;
}

INLINE Vec3 collect(local const Mailbox* box, int lane) {
  return vec3(box->x[lane], box->y[lane], box->z[lane]);
}

INLINE Particle from_right_lane(Particle p, local Mailboxes* mail) {
  const int lane = get_local_id(0);
  post(p.position, &mail->leftward_position, lane);
  post(p.velocity, &mail->leftward_velocity, lane);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int right = min(lane + 1, LANES - 1);
  const Particle received = {collect(&mail->leftward_position, right),
                             collect(&mail->leftward_velocity, right)};
  return received;
}

INLINE Vec3 from_left_lane(Vec3 v, local Mailboxes* mail) {
  const int lane = get_local_id(0);
  post(v, &mail->rightward, lane);
  barrier(CLK_LOCAL_MEM_FENCE);
  return collect(&mail->rightward, max(lane - 1, 0));
}

#endif
