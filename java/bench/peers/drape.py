"""Times the scene `drape` in Taichi, Warp or JAX, for comparison with `cloth bench`.

Each framework gets one fused, double-buffered kernel for a step, and whatever it has to spare the
host a call for each: a captured graph in Warp, and a compiled loop in JAX.
"""

import argparse
import importlib
import statistics
import time

from scene import Run, Scene

SAMPLES = 14


def particle_steps_per_second(run: Run, scene: Scene) -> float:
    """The median of the runs after a first one, which compiles."""
    run.advance()
    seconds = []
    for _ in range(SAMPLES):
        start = time.perf_counter()
        run.advance()
        seconds.append(time.perf_counter() - start)
    return scene.size**2 * scene.steps / statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=["taichi", "warp", "jax"])
    parser.add_argument("--cpu", action="store_true", help="run on the CPU, not on a CUDA device")
    parser.add_argument("--size", type=int, nargs="+", help="particles along a side")
    arguments = parser.parse_args()
    peer = importlib.import_module(f"in_{arguments.framework}")
    sizes = [128, 512, 1024] if arguments.cpu else [128, 512, 1024, 2048, 4096]

    print(f"drape in {arguments.framework}, billions of particle-steps a second")
    print(f"{'n':>6} {'speed':>8} {'mean height':>12}")
    for size in arguments.size or sizes:
        scene = Scene(size, steps=10 if arguments.cpu else 200, on_cpu=arguments.cpu)
        run: Run = peer.start(scene)
        speed = particle_steps_per_second(run, scene)
        print(f"{size:6} {speed / 1e9:8.3g} {run.mean_height():12.6f}", flush=True)


if __name__ == "__main__":
    main()
