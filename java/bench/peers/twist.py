"""Wrings a square metre of cotton, in CLU and in Newton's VBD solver on the CPU.

    python twist.py build/dist/bin/cloth [--frames 600]

It needs numpy, newton and warp-lang. Two opposite edges of 50 x 50 vertices turn against each
other at 60 degrees a second. Newton has the budget and the contact settings of its own example of
this. Each row has the frames simulated in a second, the strain of the worst edge in any frame, and
the most crossings in any tenth frame.
"""

import argparse
import time

import newton
import numpy as np
import warp as wp

from pegs import FRAME, newton_grid, play_in_clu, worst_strain

SIZE = 50
STEPS = 10
ITERATIONS = 4
THICKNESS = 0.002
FRICTION = 0.4


def volumes(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """Returns six times the signed volume of each tetrahedron."""
    return np.einsum("ij,ij->i", b - a, np.cross(c - a, d - a))


def count_crossings(points: np.ndarray, triangles: np.ndarray) -> int:
    """Counts the edges through a triangle with which they share no vertex, in float64."""
    sides = np.concatenate([triangles[:, [k, (k + 1) % 3]] for k in range(3)])
    edges = np.unique(np.sort(sides), axis=0)
    ends, corners = points.astype(float)[edges], points.astype(float)[triangles]
    are_near = np.ones((len(edges), len(triangles)), bool)
    for axis in range(3):
        are_near &= ends[:, :, axis].min(1)[:, None] <= corners[:, :, axis].max(1)
        are_near &= ends[:, :, axis].max(1)[:, None] >= corners[:, :, axis].min(1)
    edge, face = np.nonzero(are_near)
    are_strangers = (edges[edge][:, :, None] != triangles[face][:, None, :]).all((1, 2))
    p, q = ends[edge[are_strangers]].transpose(1, 0, 2)
    a, b, c = corners[face[are_strangers]].transpose(1, 0, 2)
    turns = np.array([volumes(p, q, a, b), volumes(p, q, b, c), volumes(p, q, c, a)])
    is_inside = (turns >= 0).all(0) | (turns <= 0).all(0)
    return int((is_inside & (volumes(a, b, c, p) * volumes(a, b, c, q) < 0)).sum())


def clu_triangles() -> np.ndarray:
    firsts = np.arange(SIZE * SIZE).reshape(SIZE, SIZE)[:-1, :-1].reshape(-1, 1)
    return (firsts + np.array([0, SIZE, 1, SIZE + 1, 1, SIZE])).reshape(-1, 3)


def run_newton(frames: int) -> tuple[float, np.ndarray, np.ndarray]:
    """Returns the frames a second, the positions and the triangles.

    Only the replays of a captured step and the tree's rebuilding are timed, not Python's turning
    of the edges.
    """
    columns = np.arange(SIZE * SIZE).reshape(SIZE, SIZE)
    pinned = np.concatenate([columns[:, 0], columns[:, -1]])
    model = newton_grid(SIZE, pinned.tolist())
    model.soft_contact_ke, model.soft_contact_kd, model.soft_contact_mu = 1e3, 0.1, FRICTION
    solver = newton.solvers.SolverVBD(
        model,
        iterations=ITERATIONS,
        particle_enable_self_contact=True,
        particle_self_contact_margin=THICKNESS,
        particle_self_contact_gap=0.0015,
        particle_vertex_contact_buffer_size=64,
        particle_edge_contact_buffer_size=128,
    )
    state, stepped, control = model.state(), model.state(), model.control()
    contacts = newton.CollisionPipeline(model).contacts()
    with wp.ScopedCapture() as capture:
        solver.step(state, stepped, control, contacts, FRAME / STEPS)
        wp.copy(state.particle_q, stepped.particle_q)
        wp.copy(state.particle_qd, stepped.particle_qd)
    # On the CPU, this is a view of the solver's own array.
    points = state.particle_q.numpy()
    arms, senses = points[pinned, 1] - 0.5, np.repeat([1, -1], SIZE)
    seconds, positions = 0.0, []
    for step in range(frames * STEPS):
        angles = senses * np.radians((step + 1) / STEPS)
        points[pinned, 1], points[pinned, 2] = 0.5 + arms * np.cos(angles), arms * np.sin(angles)
        start = time.perf_counter()
        if step % STEPS == 0:
            solver.rebuild_bvh(state)
        wp.capture_launch(capture.graph)
        seconds += time.perf_counter() - start
        if step % STEPS == STEPS - 1:
            positions.append(points.copy())
    return frames / seconds, np.array(positions), model.tri_indices.numpy()


def show(name: str, rate: float, positions: np.ndarray, triangles: np.ndarray) -> None:
    frames = positions.reshape(-1, SIZE * SIZE, 3)
    crossings = max(count_crossings(frame, triangles) for frame in frames[::-10])
    strain = 100 * worst_strain(frames, SIZE)
    print(f"{name:<12} {rate:6.2f} frames a second {strain:7.1f}% at worst {crossings} crossings")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cloth", help="the cloth command")
    parser.add_argument("--frames", type=int, default=600)
    options = parser.parse_args()
    wp.set_device("cpu")
    rate, positions = play_in_clu([options.cloth, "twist", "--frames", str(options.frames)])
    show("CLU", rate, positions, clu_triangles())
    show("Newton VBD", *run_newton(options.frames))


if __name__ == "__main__":
    main()
