"""`drape` in JAX. Each coordinate is an array of its own, which XLA fuses best."""

import math

import jax
import jax.numpy as jnp

from scene import GRAVITY, OFFSETS, RADIUS_SQUARED, STIFFNESS, Run, Scene

Planes = list[jax.Array]
State = tuple[Planes, Planes]


def dot(a: Planes, b: Planes) -> jax.Array:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def towards(planes: Planes, di: int, dj: int) -> Planes:
    """Each neighbour's value less the particle's own; beyond the edge it means nothing."""
    n = len(planes[0])
    return [jnp.pad(p, 2)[2 + di : 2 + di + n, 2 + dj : 2 + dj + n] - p for p in planes]


def step(scene: Scene, state: State) -> State:
    x, v = state
    n = scene.size
    i, j = jnp.arange(n)[:, None], jnp.arange(n)[None, :]
    pull = [jnp.float32(g) for g in (0, GRAVITY, 0)]
    for di, dj in OFFSETS:
        span = towards(x, di, dj)
        inverse = jax.lax.rsqrt(dot(span, span))
        parting = dot(towards(v, di, dj), span) * inverse
        rate = STIFFNESS * n / math.hypot(di, dj)
        inside = (i >= -di) & (i < n - di) & (j >= -dj) & (j < n - dj)
        tension = jnp.where(inside, rate - (STIFFNESS - scene.dashpot * parting) * inverse, 0)
        pull = [a + s * tension for a, s in zip(pull, span)]
    v = [(u + a * scene.step) * scene.velocity_kept for u, a in zip(v, pull)]
    inward = jnp.where(dot(x, x) <= RADIUS_SQUARED, jnp.minimum(dot(v, x), 0) / dot(x, x), 0)
    v = [u - inward * p for u, p in zip(v, x)]
    return [p + u * scene.step for p, u in zip(x, v)], v


def start(scene: Scene) -> Run:
    jax.config.update("jax_platforms", "cpu" if scene.on_cpu else "cuda")
    x = [jnp.asarray(scene.positions()[..., k]) for k in range(3)]
    state: State = (x, [jnp.zeros_like(plane) for plane in x])
    steps = jax.jit(
        lambda old: jax.lax.fori_loop(0, scene.steps, lambda _, s: step(scene, s), old, unroll=4)
    )

    def advance() -> None:
        nonlocal state
        state = jax.block_until_ready(steps(state))

    return Run(advance, lambda: float(state[0][1].mean()))
