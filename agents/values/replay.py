"""The replay that all value learners share: a ring of the latest rows, where a row is any pytree."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from agents.values import noise


class Replay(NamedTuple):
    rows: Any
    """Each leaf is [capacity + 1, ...]. The last row takes unwanted writes, so `add` needs no branch."""
    size: Array
    cursor: Array


def init(row: Any, capacity: int) -> Replay:
    """An empty replay for rows with the shapes and types of `row`."""
    rows = jax.tree.map(lambda leaf: jnp.zeros((capacity + 1, *leaf.shape), leaf.dtype), row)
    return Replay(rows, size=jnp.int32(0), cursor=jnp.int32(0))


def add(replay: Replay, row: Any, wanted: Array | bool = True) -> Replay:
    """Store `row` if it is wanted, in place of the oldest once the replay is full."""
    capacity = len(jax.tree.leaves(replay.rows)[0]) - 1
    place = lax.select(wanted, replay.cursor, jnp.int32(capacity))

    def write(column: Array, leaf: Array) -> Array:
        leaf = jnp.asarray(leaf, column.dtype)
        return lax.dynamic_update_index_in_dim(column, leaf, place, 0, allow_negative_indices=False)

    return Replay(
        jax.tree.map(write, replay.rows, row),
        size=lax.min(replay.size + wanted, jnp.int32(capacity)),
        cursor=lax.rem(replay.cursor + wanted, jnp.int32(capacity)),
    )


def sample(replay: Replay, seed: Array, count: int) -> Any:
    """`count` rows, drawn uniformly with replacement. An empty replay gives rows of zeros."""
    places = lax.rem(noise.bits(seed, (count,)), jnp.maximum(replay.size, 1).astype(jnp.uint32))
    return jax.tree.map(lambda column: column.at[places].get(mode="promise_in_bounds"), replay.rows)
