"""Looking a key up in the episodic memory: the exact nearest entries, and their kernel-weighted mean.

Shapes: D numbers in a key, S slots for each action, B queries, K neighbours.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from agents.nec.memory import LANES, Memory, squared_distances

DELTA = 1e-3  # The paper's: it keeps the weight of an exact match finite.
SCAN = 2**21  # Distances held at once. A far larger buffer would be mapped afresh on every step.

Kernel = Callable[[Array], Array]
"""From squared distances to the logarithms of their weights, which a softmax keeps from underflowing."""


class Neighbours(NamedTuple):
    """Copies of the entries nearest each query."""

    slots: Array  # [B, K]
    filled: Array  # [B, K]: false where the memory has fewer than K entries
    keys: Array  # [B, K, D]
    values: Array  # [B, K]


@dataclass(frozen=True)
class Inverse:
    """The paper's kernel."""

    def __call__(self, squared: Array) -> Array:
        return -jnp.log(squared + DELTA)


@dataclass(frozen=True)
class Gaussian:
    bandwidth: float

    def __call__(self, squared: Array) -> Array:
        return -squared / (2 * self.bandwidth**2)


def smallest(scores: Array, k: int) -> Array:
    """Where each row of `scores` [B, S] has its `k` smallest, as [B, k]. Exact.

    The k smallest lie in the k groups with the smallest minima, and minima are far cheaper than `top_k`.
    """

    def select(rows: Array) -> Array:
        # Without the barrier XLA may turn top_k into a full sort.
        return lax.optimization_barrier(lax.top_k(-rows, k))[1]

    batch, size = scores.shape
    members = math.gcd(size, LANES, 2 ** int(math.log2(size / k) / 2))
    if members < 4:
        return select(scores)
    groups = select(scores.reshape(batch, -1, members).min(2))
    candidates = (groups[:, :, None] * members + jnp.arange(members)).reshape(batch, -1)
    best = select(jnp.take_along_axis(scores, candidates, 1, mode="promise_in_bounds"))
    return jnp.take_along_axis(candidates, best, 1, mode="promise_in_bounds")


def nearest(memory: Memory, actions: Array, queries: Array, k: int) -> Neighbours:
    """The `k` entries nearest each query [B, D], in the memory of its action [B]."""

    def search(part: tuple[Array, Array]) -> Array:
        return smallest(squared_distances(memory, *part), min(k, memory.slots))

    count, queries = len(queries), lax.stop_gradient(queries)
    at_once = max(n for n in range(1, count + 1) if n == 1 or (count % n == 0 and n * memory.slots <= SCAN))
    if at_once == count:
        slots = search((actions, queries))
    else:
        parts = actions.reshape(-1, at_once), queries.reshape(count // at_once, at_once, -1)
        slots = lax.map(search, parts).reshape(count, -1)
    rows = actions[:, None]
    return Neighbours(
        slots,
        filled=slots < memory.count[rows],
        keys=memory.keys.at[rows, :, slots].get(mode="promise_in_bounds"),
        values=memory.values.at[rows, slots].get(mode="promise_in_bounds"),
    )


def blend(queries: Array, neighbours: Neighbours, kernel: Kernel, reach: float = 0.0) -> Array:
    """The kernel-weighted mean [B] of the neighbours' values. An empty memory is worth 0.

    With a `reach` above 0, every query has one more neighbour, of value 0, at that distance.
    """
    squared = jnp.square(queries[:, None] - neighbours.keys).sum(-1)
    logits, values, filled = kernel(squared), neighbours.values, neighbours.filled
    if reach:
        extra = ((0, 0), (0, 1))
        logits = jnp.pad(logits, extra, constant_values=kernel(jnp.square(reach)))
        values, filled = jnp.pad(values, extra), jnp.pad(filled, extra, constant_values=True)
    weights = jax.nn.softmax(jnp.where(filled, logits, jnp.finfo(logits.dtype).min))
    return jnp.where(filled, weights * values, 0).sum(-1)
