"""Hangs a square metre of cotton on two pegs, in CLU and in Newton's VBD solver on the CPU.

    python pegs.py build/dist/bin/cloth [--size 48] [--frames 120]

It needs numpy, newton and warp-lang. Each row has the frames simulated in a second, and the
strain of the worst edge of the grid in any frame. Neither side has self-contact or drag.
"""

import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

import newton
import numpy as np
import warp as wp

FRAME = 1 / 60
DENSITY = 0.22
STRETCH = 2017.0
BEND = 2e-5

# Steps in a frame and iterations in a step: those of Newton's examples, the same work in short
# steps, and a tenth of it.
BUDGETS = [(10, 10), (100, 1), (10, 1)]


def worst_strain(frames: np.ndarray, size: int) -> float:
    """Takes x, y and z of each vertex in each frame."""
    grid = frames.reshape(-1, size, size, 3)
    longest = max(np.linalg.norm(np.diff(grid, axis=axis), axis=3).max() for axis in (1, 2))
    return float(longest * (size - 1) - 1)


def play_in_clu(command: list[str]) -> tuple[float, np.ndarray]:
    """Returns the frames a second, and the positions in every frame."""
    with tempfile.TemporaryDirectory() as name:
        cache = Path(name, "frames.pc2")
        words = [*command, "--device", "cpu", "--export", str(cache)]
        report = subprocess.run(words, check=True, capture_output=True, text=True).stdout
        positions = np.fromfile(cache, "<f4", offset=32)
    return float(re.findall(r"([\d.]+) frames a second", report)[0]), positions


def run_clu(command: str, size: int, frames: int) -> tuple[float, float]:
    """Returns the frames a second and the worst strain."""
    scene = f"""
        version = 2
        frames = {frames}
        cloth.size = {size}
        world.drag = 0
        pin = [{{across = [0, 0], down = [0, 0]}}, {{across = [1, 1], down = [0, 0]}}]
    """
    with tempfile.TemporaryDirectory() as name:
        file = Path(name, "pegs.toml")
        file.write_text(scene)
        rate, positions = play_in_clu([command, str(file)])
    return rate, worst_strain(positions, size)


def newton_grid(size: int, pinned: list[int]) -> newton.Model:
    """Its membrane is the same in all directions. These Lamé constants give it cotton's stretch."""
    builder = newton.ModelBuilder()
    builder.add_cloth_grid(
        pos=wp.vec3(),
        rot=wp.quat_identity(),
        vel=wp.vec3(),
        dim_x=size - 1,
        dim_y=size - 1,
        cell_x=1 / (size - 1),
        cell_y=1 / (size - 1),
        mass=DENSITY / size**2,
        tri_ke=3 / 8 * STRETCH,
        tri_ka=3 / 8 * STRETCH,
        tri_kd=0.0,
        edge_ke=BEND * (size - 1),
        edge_kd=0.0,
    )
    for peg in pinned:
        builder.particle_mass[peg] = 0.0
        builder.particle_flags[peg] &= ~newton.ParticleFlags.ACTIVE
    builder.color(include_bending=True)
    return builder.finalize()


def run_newton(size: int, frames: int, steps: int, iterations: int) -> tuple[float, float]:
    """Replays a captured frame, so that neither Python nor compiling is timed."""
    model = newton_grid(size, [0, size - 1])
    solver = newton.solvers.SolverVBD(model, iterations=iterations)
    states, control = [model.state(), model.state()], model.control()
    contacts = newton.CollisionPipeline(model).contacts()
    with wp.ScopedCapture() as capture:
        for step in range(steps):
            solver.step(states[step % 2], states[1 - step % 2], control, contacts, FRAME / steps)
    seconds, positions = 0.0, []
    for _ in range(frames):
        start = time.perf_counter()
        wp.capture_launch(capture.graph)
        seconds += time.perf_counter() - start
        positions.append(states[0].particle_q.numpy().copy())
    return frames / seconds, worst_strain(np.array(positions), size)


def show(name: str, rate: float, strain: float) -> None:
    print(f"{name:<24} {rate:8.2f} frames a second {100 * strain:8.1f}% at worst", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cloth", help="the cloth command")
    parser.add_argument("--size", type=int, default=48)
    parser.add_argument("--frames", type=int, default=120)
    options = parser.parse_args()
    wp.set_device("cpu")
    show("CLU", *run_clu(options.cloth, options.size, options.frames))
    for steps, iterations in BUDGETS:
        result = run_newton(options.size, options.frames, steps, iterations)
        show(f"Newton VBD, {steps} x {iterations}", *result)


if __name__ == "__main__":
    main()
