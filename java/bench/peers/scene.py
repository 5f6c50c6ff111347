"""The numbers of `drape`, which docs/springs.md describes."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

STIFFNESS = 3e4
GRAVITY = -9.8
RADIUS_SQUARED = 0.09
OFFSETS = [(i, j) for i in range(-2, 3) for j in range(-2, 3) if 0 < abs(i) + abs(j) <= 2]


@dataclass(frozen=True)
class Scene:
    size: int
    steps: int
    """How many one run takes: an even number, since two buffers take turns."""
    on_cpu: bool

    @property
    def step(self) -> float:
        return 0.04 / self.size

    @property
    def dashpot(self) -> float:
        return 1e4 / self.size

    @property
    def velocity_kept(self) -> float:
        return math.exp(-self.step)

    def positions(self) -> npt.NDArray[np.float32]:
        u, w = np.mgrid[: self.size, : self.size] / self.size
        height = 0.6 + 0.01 * np.sin(6 * np.pi * u) * np.sin(4 * np.pi * w)
        return np.dstack([u - 0.5, height, w - 0.5]).astype(np.float32)


@dataclass(frozen=True)
class Run:
    advance: Callable[[], None]
    """Takes the scene's steps, and waits for them."""
    mean_height: Callable[[], float]
    """The same in every framework, if they do the same work."""
