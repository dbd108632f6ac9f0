"""The episodic memory: for each action, entries that hold a state's key and the value of the action there.

Shapes: A actions, D numbers in a key, P places, B rows. Slot s of action a has the place s * A + a.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from agents.values import noise
from agents.values.estimator import RMS_DECAY, RMS_EPSILON

VARIED = 0
"""In place of the outcome, for an entry that has had more than one."""
MANY_TIMES = -(2**30)
"""In place of the time, for an entry that was written more than once."""


class Entries(NamedTuple):
    """Each leaf has a row for each place."""

    value: Array
    prior: Array
    """What the network made of it, when it last gave the key."""
    visits: Array
    hash: Array
    """The fingerprint of the observation."""
    outcome: Array
    """The fingerprint of the reward and the observation that followed."""
    time: Array
    """Of the step that it records."""
    used: Array
    """The time at which it was last written or was a neighbour."""


class Memory(NamedTuple):
    keys: Array  # [D + 1, P]: each key, then its squared length, so that distances are one matrix product
    entries: Entries  # [P]
    count: Array  # type: ignore[assignment]  # [A]: each action's entries fill its first slots
    squares: Array  # [P, D + 1]: RMSProp's mean squared gradient of each key and value; empty if not trained


def empty(actions: int, key_size: int, slots: int, trained: bool) -> Memory:
    places = actions * slots
    types = Entries(jnp.float32, jnp.float32, jnp.float32, jnp.uint32, jnp.uint32, jnp.int32, jnp.int32)
    entries = Entries(*(jnp.zeros(places, dtype) for dtype in types))
    squares = jnp.zeros((places, trained * (key_size + 1)))
    return Memory(jnp.zeros((key_size + 1, places)), entries, jnp.zeros(actions, jnp.int32), squares)


def fingerprint(numbers: Array) -> Array:
    """32 bits that tell observations apart. Keys cannot: they drift as the encoder learns."""
    if jnp.issubdtype(numbers.dtype, jnp.floating):
        numbers = lax.bitcast_convert_type(numbers.astype(jnp.float32), jnp.uint32)
    words = numbers.astype(jnp.uint32).ravel()
    return noise.mix(words ^ noise.bits(jnp.ones(2, jnp.uint32), words.shape)).sum()


def read(rows: Any, places: Array) -> Any:
    return jax.tree.map(lambda leaf: leaf.at[places].get(mode="promise_in_bounds"), rows)


def keys_at(memory: Memory, places: Array) -> Array:
    """[..., D] for the places [...]."""
    return jnp.moveaxis(memory.keys.at[:, places].get(mode="promise_in_bounds")[:-1], 0, -1)


def put(rows: Any, places: Array, new: Any, wanted: Array | bool = True) -> Any:
    """`rows`, with the wanted of the `new` ones [B] at their `places` [B], which must differ.

    A scatter whose indices are not marked as unique runs one row at a time on a GPU in deterministic mode.
    """

    def scatter(leaf: Array, update: Array) -> Array:
        return leaf.at[_aside(places, wanted, len(leaf))].set(update, mode="drop", unique_indices=True)

    rows, places, new, wanted = lax.optimization_barrier((rows, places, new, wanted))
    return jax.tree.map(scatter, rows, new)


def with_keys(memory: Memory, places: Array, keys: Array, wanted: Array) -> Memory:
    """`put`, for keys [B, D]."""
    columns = jnp.concatenate([keys, jnp.square(keys).sum(1, keepdims=True)], 1).T
    memory, places, columns = lax.optimization_barrier(
        (memory, _aside(places, wanted, memory.keys.shape[1]), columns)
    )
    return memory._replace(keys=memory.keys.at[:, places].set(columns, mode="drop", unique_indices=True))


def with_entries(memory: Memory, places: Array, wanted: Array | bool = True, **fields: Array) -> Memory:
    """`put`, for some fields of the entries."""
    old = {name: getattr(memory.entries, name) for name in fields}
    return memory._replace(entries=memory.entries._replace(**put(old, places, fields, wanted)))


def _aside(places: Array, wanted: Array | bool, size: int) -> Array:
    """Each unwanted write goes to a place of its own past the end, where it is dropped."""
    return jnp.where(wanted, places, size + jnp.arange(len(places)))


def locate(
    memory: Memory, action: Array, hash: Array, key: Array, capacity: int, replacement: str
) -> tuple[Array, Array]:
    """The place for a state under an action, and whether it is known there.

    A new state takes the next free slot. Once the action has `capacity` entries, one of them gives way.
    """
    actions, count = len(memory.count), memory.count[action]

    def column(leaf: Array) -> Array:
        return leaf.reshape(*leaf.shape[:-1], -1, actions)[..., :capacity, action]

    def first(marks: Array) -> Array:  # Several times faster than argmax.
        return jnp.where(marks, jnp.arange(capacity), capacity).min()

    def giving_way() -> Array:
        if replacement == "nearest":
            scores = jnp.square(column(memory.keys)[:-1] - key[:, None]).sum(0)
        else:
            scores = column(memory.entries.used)
        return first(scores == scores.min()) % capacity

    match = first(column(memory.entries.hash) == hash)
    known = match < count
    slot = lax.cond(known | (count < capacity), lambda: jnp.minimum(match, count), giving_way)
    return slot * actions + action, known


def store(
    memory: Memory, place: Array, entry: Entries, key: Array, wanted: Array, new: Array, rekey: bool
) -> Memory:
    """Put an entry at the place that `locate` gave, if it is wanted. Only a `new` one needs its key."""
    slot, action = jnp.divmod(place, len(memory.count))
    places, new = place[None], wanted & new
    memory = with_entries(memory, places, wanted, **entry._asdict())
    memory = with_keys(memory, places, key[None], wanted if rekey else new)
    count = jnp.where(
        new & (jnp.arange(len(memory.count)) == action), jnp.maximum(memory.count, slot + 1), memory.count
    )
    return memory._replace(count=count, squares=put(memory.squares, places, 0, new))


def descend(memory: Memory, places: Array, to_keys: Array, to_values: Array, rate: float) -> Memory:
    """One RMSProp step on the entries at the `places` [B] alone, from their gradients [B, D] and [B].

    A place may occur many times. It gets the sum of its gradients, in its last copy.
    """
    order = jnp.argsort(places)
    places, gradients = places[order], jnp.concatenate([to_keys, to_values[:, None]], 1)[order]

    def add(left: tuple[Array, Array], right: tuple[Array, Array]) -> tuple[Array, Array]:
        return right[0], right[1] + left[1] * (left[0] == right[0])[:, None]

    _, gradients = lax.associative_scan(add, (places, gradients))
    last = jnp.append(places[:-1] != places[1:], True)
    squares = RMS_DECAY * memory.squares[places] + (1 - RMS_DECAY) * jnp.square(gradients)
    steps = rate * gradients * lax.rsqrt(squares + RMS_EPSILON)
    memory = with_keys(memory, places, keys_at(memory, places) - steps[:, :-1], last)
    memory = with_entries(memory, places, last, value=memory.entries.value[places] - steps[:, -1])
    return memory._replace(squares=put(memory.squares, places, squares, last))
