"""The replay that all value learners share: a ring of the latest rows, where a row is any pytree."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from agents.values import noise


class Replay(NamedTuple):
    rows: Any
    """Each leaf is [capacity + 1, ...]. The last row takes unwanted writes, so `add` needs no branch."""
    written: Array
    """The count of rows stored, which falls back by the capacity on reaching twice that."""

    @property
    def capacity(self) -> int:
        return len(jax.tree.leaves(self.rows)[0]) - 1

    @property
    def size(self) -> Array:
        return lax.min(self.written, np.uint32(self.capacity))

    @property
    def cursor(self) -> Array:
        """Where the next row goes."""
        return lax.rem(self.written, np.uint32(self.capacity))


def init(row: Any, capacity: int) -> Replay:
    """An empty replay for rows with the shapes and types of `row`."""
    rows = jax.tree.map(lambda leaf: jnp.zeros((capacity + 1, *leaf.shape), leaf.dtype), row)
    return Replay(rows, written=jnp.uint32(0))


def add(replay: Replay, row: Any, wanted: Array | bool = True) -> Replay:
    """Store `row` if it is wanted, in place of the oldest once the replay is full."""
    capacity = np.uint32(replay.capacity)
    place = lax.select(wanted, replay.cursor, capacity)

    def write(column: Array, leaf: Array) -> Array:
        return lax.dynamic_update_index_in_dim(column, jnp.asarray(leaf, column.dtype), place, 0)

    written = replay.written + wanted
    written = lax.select(written == 2 * capacity, capacity, written)
    # XLA would repeat the write inside a later `sample`, and copy the whole replay to do so.
    return lax.optimization_barrier(Replay(jax.tree.map(write, replay.rows, row), written))


def sample(replay: Replay, seed: Array, count: int) -> Any:
    """`count` rows, drawn uniformly with replacement. An empty replay gives rows of zeros."""
    places = lax.rem(noise.bits(seed, (count,)), lax.max(replay.size, np.uint32(1)))
    return jax.tree.map(lambda column: column.at[places].get(mode="promise_in_bounds"), replay.rows)
