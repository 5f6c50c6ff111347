"""`drape` in Warp."""

from typing import Any

import warp as wp

from scene import GRAVITY, RADIUS_SQUARED, STIFFNESS, Run, Scene

wp.config.quiet = True
wp.set_module_options({"fast_math": True, "enable_backward": False})
Grid: Any = wp.array2d(dtype=wp.vec3)


@wp.kernel
def step(x: Grid, v: Grid, new_x: Grid, new_v: Grid, n: int, h: float, dashpot: float, kept: float):
    i, j = wp.tid()
    here = x[i, j]
    pull = wp.vec3(0.0, GRAVITY, 0.0)
    for di in range(-2, 3):
        for dj in range(-2, 3):
            squared = di * di + dj * dj
            inside = wp.min(i + di, j + dj) >= 0 and wp.max(i + di, j + dj) < n
            if squared > 0 and squared <= 4 and inside:
                span = x[i + di, j + dj] - here
                inverse = 1.0 / wp.length(span)
                parting = wp.dot(v[i + di, j + dj] - v[i, j], span) * inverse
                rate = STIFFNESS * float(n) / wp.sqrt(float(squared))
                pull += span * (rate - (STIFFNESS - dashpot * parting) * inverse)
    velocity = (v[i, j] + pull * h) * kept
    if wp.length_sq(here) <= RADIUS_SQUARED:
        velocity -= here * (wp.min(wp.dot(velocity, here), 0.0) / wp.length_sq(here))
    new_v[i, j] = velocity
    new_x[i, j] = here + velocity * h


def start(scene: Scene) -> Run:
    wp.set_device("cpu" if scene.on_cpu else "cuda")
    grids = [wp.array(scene.positions(), dtype=wp.vec3)]
    grids += [wp.zeros_like(grids[0]) for _ in range(3)]
    numbers = [scene.size, scene.step, scene.dashpot, scene.velocity_kept]

    def launch_all() -> None:
        for _ in range(scene.steps // 2):
            wp.launch(step, grids[0].shape, grids + numbers)
            wp.launch(step, grids[0].shape, grids[2:] + grids[:2] + numbers)

    def mean_height() -> float:
        return float(grids[0].numpy()[..., 1].mean())

    if scene.on_cpu:
        return Run(launch_all, mean_height)
    with wp.ScopedCapture() as capture:
        launch_all()

    def replay() -> None:
        wp.capture_launch(capture.graph)
        wp.synchronize()

    return Run(replay, mean_height)
