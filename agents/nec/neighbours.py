"""Looking a key up in the episodic memory: its neighbours under each action, and their weighted mean.

Shapes: A actions, D numbers in a key, B queries, K neighbours.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from agents.nec.memory import Memory

DELTA = 1e-3
"""The paper's. It keeps the weight of an exact match finite."""
ABSENT = np.float32(2.0**100)
"""The squared distance of a neighbour that does not exist."""
APART = 1e-30
"""The least squared distance to another state."""
BLOCK = 40_000
"""About how many distances the search takes at a time, so that they stay in the processor's cache."""
MOST_ROUNDS = 128
"""In a block. It is a power of two, since an entry's round is kept in the lowest bits of its distance."""
UNROLLED = 8
"""Blocks that an accelerator searches in one turn of the loop."""
FOLD = 8
"""XLA gives vector instructions to a minimum over this many rows, and not to one over more."""
OWN_STEPS = 10
"""A step shares its return with those this near it in time, so they tell nothing that it does not know."""


@dataclass(frozen=True)
class Inverse:
    """The paper's kernel. A kernel gives the weights' logarithms, so that they cannot underflow."""

    def __call__(self, squared: Array) -> Array:
        return -jnp.log(squared + DELTA)


@dataclass(frozen=True)
class Gaussian:
    bandwidth: float

    def __call__(self, squared: Array) -> Array:
        return -squared / (2 * self.bandwidth**2)


class Neighbours(NamedTuple):
    places: Array  # [B, K, A]
    squared: Array  # [B, K, A]: the distance, or ABSENT


def slots_for(capacity: int, k: int) -> int:
    """The slots that hold `capacity` entries of an action in whole blocks."""
    return math.ceil(capacity / (k * MOST_ROUNDS)) * k * MOST_ROUNDS


def search(
    memory: Memory, queries: Array, k: int, hashes: Array | None, times: Array | None, at_once: bool = False
) -> Neighbours:
    """`k` entries near each query [B, D], for each action.

    An action's entries are dealt in rounds into k hands, and the nearest of each hand is a neighbour. So the
    nearest of all is always found, and no sort is needed (Chern et al. 2022). With `hashes` [B], a query's
    own state lies at distance 0 however its key has drifted. With `times` [B], the entries that only its own
    steps wrote are left out. `at_once` searches all the slots, in use or not, in the largest blocks: an
    accelerator has the cores for that, and would wait for the host at each turn of a loop.
    """
    actions, count = len(memory.count), len(queries)
    hands = np.arange(k * actions)
    cached = 2 ** max(1, (BLOCK // (count * len(hands))).bit_length() - 1)
    rounds = min(MOST_ROUNDS, memory.keys.shape[1] // len(hands), MOST_ROUNDS if at_once else cached)
    size, dealt = rounds * len(hands), (jnp.tile(memory.count, k) - hands // actions + k - 1) // k
    numbers = jnp.arange(size).reshape(min(FOLD, rounds), -1) // len(hands)
    numbers, left = lax.optimization_barrier(
        (numbers, jnp.tile(dealt, rounds).reshape(numbers.shape) - numbers)
    )
    factors = jnp.concatenate([-2 * queries, jnp.ones((count, 1))], 1)
    lengths = jnp.square(queries).sum(1, keepdims=True)

    def scan(block: Array, best: tuple[Array, Array]) -> tuple[Array, Array]:
        def part(leaf: Array) -> Array:
            return lax.dynamic_slice_in_dim(leaf, block * size, size, axis=-1, allow_negative_indices=False)

        their_hashes, their_times = lax.optimization_barrier(
            [part(memory.entries.hash), part(memory.entries.time)]
        )
        if count == 1:  # A matrix product would first copy the block, which takes longer than the sum.
            products = sum(
                factor
                * lax.dynamic_slice(memory.keys, (row, block * size), (1, size), allow_negative_indices=False)
                for row, factor in enumerate(factors[0])
            )
        else:
            products = jnp.matmul(factors, part(memory.keys), precision="highest")
        products = lax.optimization_barrier(products).reshape(count, *numbers.shape)
        squared, present = jnp.maximum(products + lengths[:, None], APART), block * rounds < left
        if hashes is not None:
            squared = jnp.where(their_hashes.reshape(numbers.shape) == hashes[:, None, None], 0, squared)
        if times is not None:
            present &= jnp.abs(their_times.reshape(numbers.shape) - times[:, None, None]) > OWN_STEPS
        # Floats that are not negative have the order of their bits, so one minimum also says where it lies.
        bits = lax.bitcast_convert_type(jnp.where(present, squared, ABSENT), jnp.int32)
        least = lax.optimization_barrier((bits & -MOST_ROUNDS | numbers).min(1))
        least = least.reshape(count, -1, len(hands)).min(1)
        return jnp.minimum(least, best[0]), jnp.where(least < best[0], block, best[1])

    none = jnp.full((count, len(hands)), ABSENT.view(np.int32))
    blocks = memory.keys.shape[1] // size if at_once else -(-memory.count.max() // (k * rounds))
    least, block = lax.fori_loop(0, blocks, scan, (none, jnp.zeros_like(none)), unroll=at_once and UNROLLED)
    places = block * size + least % MOST_ROUNDS * len(hands) + hands
    squared = lax.bitcast_convert_type(least & -MOST_ROUNDS, jnp.float32)
    return Neighbours(places.reshape(-1, k, actions), squared.reshape(-1, k, actions))


def search_one(
    memory: Memory, capacity: int, actions: Array, queries: Array, k: int, *known: Array | None
) -> Neighbours:
    """The neighbours [B, K] of each query under one of the `actions` [B]. `known` are as in `search`.

    It copies that action's entries for each query, which pays only where there are many actions.
    """
    count = len(memory.count)
    slots = min(slots_for(capacity, k), k * 2 ** ((capacity - 1) // k).bit_length())

    def alone(action: Array, query: Array, *known: Array | None) -> Neighbours:
        keys, entries = jax.tree.map(
            lambda leaf: leaf[..., : slots * count].reshape(*leaf.shape[:-1], slots, count)[..., action],
            (memory.keys, memory.entries),
        )
        own = memory._replace(keys=keys, entries=entries, count=memory.count[action][None])
        query, (hash, time) = jax.tree.map(lambda row: row[None], (query, known))
        near = search(own, query, k, hash, time, at_once=True)
        return Neighbours(near.places.ravel() * count + action, near.squared.ravel())

    return jax.vmap(alone)(actions, queries, *known)


def blend(logits: Array, values: Array, zero_logit: Array) -> Array:
    """The mean [B, ...] of the neighbours' `values` [B, K, ...] and of one more 0, weighted by a softmax."""
    top = lax.stop_gradient(jnp.maximum(logits.max(1), zero_logit))
    weights = jnp.exp(logits - top[:, None])
    return (weights * values).sum(1) / (weights.sum(1) + jnp.exp(zero_logit - top))
