"""Times the jobs of `bench streams` in CuPy, PyOpenCL or NumPy, and prints lines of the same form.

The elements are already on the device, and each job is written as that library's users would.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy

ROUNDS = 7
ROUND_SECONDS = 0.04

Jobs = dict[str, Callable[[], object]]


def array_jobs(library: Any, floats: Any, ints: Any) -> Jobs:
    """The jobs in NumPy's interface, which CuPy shares."""
    generator = library.random.default_rng(2)

    def map_filter_and_scan() -> object:
        tripled = ints * 3
        return library.cumsum(tripled[tripled > 0], dtype="int32")

    def sort_pairs() -> object:
        order = library.argsort(ints, kind="stable")
        return ints[order], order

    return {
        "sum": lambda: float(floats.sum()),
        "sum of a curve": lambda: float(
            (library.sqrt(floats * floats + 1) * library.exp(-floats)).sum()
        ),
        "uniform": lambda: generator.random(len(floats), dtype="float32"),
        "scan of floats": lambda: library.cumsum(floats),
        "scan of integers": lambda: library.cumsum(ints, dtype="int32"),
        "filter": lambda: ints[ints > 0],
        "map, filter and scan": map_filter_and_scan,
        "histogram": lambda: library.bincount(ints >> 24 & 255, minlength=256).tolist(),
        "sort": lambda: library.sort(ints),
        "sort of pairs": sort_pairs,
    }


def in_numpy(floats: Any, ints: Any) -> tuple[str, Jobs, Callable[[], None]]:
    return f"NumPy {numpy.__version__}", array_jobs(numpy, floats, ints), lambda: None


def in_cupy(floats: Any, ints: Any) -> tuple[str, Jobs, Callable[[], None]]:
    import cupy

    name = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    jobs = array_jobs(cupy, cupy.asarray(floats), cupy.asarray(ints))
    return f"CuPy {cupy.__version__} on {name}", jobs, cupy.cuda.Device().synchronize


def in_pyopencl(floats: Any, ints: Any) -> tuple[str, Jobs, Callable[[], None]]:
    """PYOPENCL_CTX chooses the device. PyOpenCL has no histogram."""
    import pyopencl
    from pyopencl import algorithm, array, clmath, clrandom, tools

    context = pyopencl.create_some_context(interactive=False)
    queue = pyopencl.CommandQueue(context)
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    x, keys = (array.to_device(queue, host, allocator=pool) for host in (floats, ints))
    values, target = keys.copy(), x.copy()
    generator = clrandom.PhiloxGenerator(context)
    rank = "keys[i] ^ 0x80000000"
    sort = algorithm.RadixSort(context, "int *keys", rank, ["keys"])
    sort_pairs = algorithm.RadixSort(context, "int *keys, int *values", rank, ["keys", "values"])

    def positives(elements: Any) -> Any:
        kept, count, _ = algorithm.copy_if(elements, "ary[i] > 0")
        return kept[: int(count.get())]

    jobs: Jobs = {
        "sum": lambda: array.sum(x).get(),
        "sum of a curve": lambda: array.sum(clmath.sqrt(x * x + 1) * clmath.exp(-x)).get(),
        "uniform": lambda: generator.fill_uniform(target),
        "scan of floats": lambda: array.cumsum(x),
        "scan of integers": lambda: array.cumsum(keys),
        "filter": lambda: positives(keys),
        "map, filter and scan": lambda: array.cumsum(positives(keys * 3)),
        "sort": lambda: sort(keys, allocator=pool),
        "sort of pairs": lambda: sort_pairs(keys, values, allocator=pool),
    }
    return f"PyOpenCL {pyopencl.VERSION_TEXT} on {queue.device.name}", jobs, queue.finish


def seconds_of(job: Callable[[], object], finish: Callable[[], None]) -> float:
    """The median of the rounds after two that warm up. Quick work is repeated in each."""
    rounds = []
    for _ in range(2 + ROUNDS):
        start, count = time.perf_counter(), 0
        while count == 0 or time.perf_counter() - start < ROUND_SECONDS:
            job()
            finish()
            count += 1
        rounds.append((time.perf_counter() - start) / count)
    return statistics.median(rounds[2:])


def main() -> None:
    libraries = {"cupy": in_cupy, "pyopencl": in_pyopencl, "numpy": in_numpy}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=libraries)
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[12, 16, 20, 24], help="powers of 2"
    )
    parser.add_argument(
        "--only", default="", help="run only the jobs that have this in their names"
    )
    arguments = parser.parse_args()
    generator = numpy.random.default_rng(1)
    for size in arguments.sizes:
        length = 1 << size
        floats = generator.random(length, dtype="float32")
        ints = generator.integers(-(2**31), 2**31, length, dtype="int32")
        title, jobs, finish = libraries[arguments.library](floats, ints)
        print(title)
        for name, job in jobs.items():
            if arguments.only in name:
                seconds = seconds_of(job, finish)
                figures = f"{seconds * 1e6:12.1f} us {length / seconds / 1e9:9.3f} G/s"
                print(f"{name:22} {length:10}  {arguments.library:18} {figures}", flush=True)


if __name__ == "__main__":
    main()
