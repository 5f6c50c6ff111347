"""`drape` in Taichi."""

import math

import taichi as ti

from scene import GRAVITY, OFFSETS, RADIUS_SQUARED, STIFFNESS, Run, Scene


def start(scene: Scene) -> Run:
    arch = ti.cpu if scene.on_cpu else ti.cuda
    ti.init(arch=arch, enable_fallback=False, device_memory_GB=8, log_level="error")
    n, h, dashpot, kept = scene.size, scene.step, scene.dashpot, scene.velocity_kept
    springs = [(di, dj, STIFFNESS * n / math.hypot(di, dj)) for di, dj in OFFSETS]
    fields = [ti.Vector.field(3, ti.f32, (n, n)) for _ in range(4)]
    fields[0].from_numpy(scene.positions())

    @ti.kernel
    def step(x: ti.template(), v: ti.template(), new_x: ti.template(), new_v: ti.template()):
        for i, j in x:
            here = x[i, j]
            pull = ti.Vector([0.0, GRAVITY, 0.0])
            for di, dj, rate in ti.static(springs):
                if 0 <= i + di < n and 0 <= j + dj < n:
                    span = x[i + di, j + dj] - here
                    inverse = ti.rsqrt(span.norm_sqr())
                    parting = (v[i + di, j + dj] - v[i, j]).dot(span) * inverse
                    pull += span * (rate - (STIFFNESS - dashpot * parting) * inverse)
            velocity = (v[i, j] + pull * h) * kept
            if here.norm_sqr() <= RADIUS_SQUARED:
                velocity -= here * (ti.min(velocity.dot(here), 0.0) / here.norm_sqr())
            new_v[i, j] = velocity
            new_x[i, j] = here + velocity * h

    def advance() -> None:
        for _ in range(scene.steps // 2):
            step(*fields)
            step(*fields[2:], *fields[:2])
        ti.sync()

    return Run(advance, lambda: float(fields[0].to_numpy()[..., 1].mean()))
