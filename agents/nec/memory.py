"""The differentiable memories of Neural Episodic Control (Pritzel et al. 2017), one for each action.

Shapes: A actions, D numbers in a key, S slots for each action, B queries, K neighbours.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from agents.values import noise

RMS_DECAY, RMS_EPSILON = 0.9, 1e-8
LANES = 32  # Slots come in multiples of this, so that a search can split them evenly.


class Memory(NamedTuple):
    """Each action's entries fill its first `count` slots."""

    keys: Array  # [A, D, S]: with the slots last, a scan runs along the vector lanes
    values: Array  # [A, S]
    moments: Array  # [A, S, D + 1]: RMSProp's mean squared gradient, for the key and then the value
    hashes: Array  # [A, 2, S]: the fingerprint of the observation
    used: Array  # [A, S]: the step at which the entry was last written or was a neighbour
    count: Array  # type: ignore[assignment]  # [A]

    @property
    def slots(self) -> int:
        return self.values.shape[1]


Replacement = Callable[[Memory, Array, Array], Array]
"""From a full memory, an action and a new key to a score for each slot [S]. The lowest gives way."""


class Entry(NamedTuple):
    """What `write` stores."""

    action: Array
    key: Array  # [D]
    hash: Array  # [2]
    target: Array


def empty(actions: int, key_size: int, slots: int) -> Memory:
    return Memory(
        keys=jnp.zeros((actions, key_size, slots)),
        values=jnp.zeros((actions, slots)),
        moments=jnp.zeros((actions, slots, key_size + 1)),
        hashes=jnp.zeros((actions, 2, slots), jnp.uint32),
        used=jnp.zeros((actions, slots), jnp.int32),
        count=jnp.zeros(actions, jnp.int32),
    )


def slots_for(entries: int, capacity: int) -> int:
    """The size that holds `entries`: it doubles, up to what `capacity` needs.

    Sizes lie just past a power of two, at which the rows of `keys` would evict each other from the cache.
    """
    doubled = 2 ** math.ceil(math.log2(max(entries - LANES, LANES))) + LANES
    return min(doubled, math.ceil(capacity / LANES) * LANES)


def resize(memory: Memory, slots: int) -> Memory:
    """The same entries in more slots."""
    actions, key_size, _ = memory.keys.shape
    larger = empty(actions, key_size, slots)
    return Memory(
        *(lax.dynamic_update_slice(new, old, [0] * old.ndim) for new, old in zip(larger, memory, strict=True))
    )


def fingerprint(observation: Array) -> Array:
    """64 bits, as [2] uint32, that tell observations apart. Keys cannot: they drift as the encoder learns."""
    if jnp.issubdtype(observation.dtype, jnp.floating):
        observation = lax.bitcast_convert_type(observation.astype(jnp.float32), jnp.uint32)
    words = observation.astype(jnp.uint32).ravel()
    salts = noise.bits(jnp.ones(2, jnp.uint32), (2, words.size))
    return noise.mix(words ^ salts).sum(-1)


def squared_distances(memory: Memory, actions: Array, queries: Array) -> Array:
    """From each query [B, D] to every slot of its action [B], as [B, S]. Free slots are infinitely far."""
    _, key_size, slots = memory.keys.shape
    # Written out term by term, this fuses into one pass that never builds the [B, D, S] differences.
    total = sum((memory.keys[actions, i] - queries[:, i, None]) ** 2 for i in range(key_size))
    return jnp.where(jnp.arange(slots) < memory.count[actions, None], total, jnp.inf)


def touch(memory: Memory, actions: Array, slots: Array, now: Array) -> Memory:
    """Note that the entries in `slots` [B, K] were neighbours."""
    return memory._replace(used=memory.used.at[actions[:, None], slots].set(now))


def least_recently_used(memory: Memory, action: Array, key: Array) -> Array:
    return memory.used[action]


def nearest_key(memory: Memory, action: Array, key: Array) -> Array:
    return squared_distances(memory, action[None], key[None])[0]


def write(
    memory: Memory,
    entry: Entry,
    valid: Array,
    now: Array,
    *,
    capacity: int,
    alpha: float,
    replacement: Replacement,
) -> tuple[Memory, Array]:
    """Move a known state's value toward the target by `alpha`, or store a new state. Nothing, unless `valid`.

    Returns the entry's slot too. An action has at most `capacity` entries; until then the caller keeps a
    slot free for it.
    """
    action, size = entry.action, memory.slots
    count, positions = memory.count[action], jnp.arange(size)

    def first(marks: Array) -> Array:  # Several times faster than argmax.
        return jnp.where(marks & (positions < count), positions, size).min()

    match = first((memory.hashes[action, 0] == entry.hash[0]) & (memory.hashes[action, 1] == entry.hash[1]))
    known, free = match < size, count
    if size >= capacity:
        scores = replacement(memory, action, entry.key)[:capacity]
        oldest = jnp.where(scores == scores.min(), positions[:capacity], capacity - 1).min()
        free = jnp.where(count < capacity, count, oldest)
    slot = jnp.where(valid, jnp.where(known, match, free), size)  # A write out of bounds is dropped.
    new_slot = jnp.where(known, size, slot)
    value = memory.values[action, slot]
    value = jnp.where(known, value + alpha * (entry.target - value), entry.target)
    memory, slot, new_slot, value = lax.optimization_barrier((memory, slot, new_slot, value))
    return Memory(
        keys=memory.keys.at[action, :, slot].set(entry.key, mode="drop"),
        values=memory.values.at[action, slot].set(value, mode="drop"),
        moments=memory.moments.at[action, new_slot].set(0, mode="drop"),
        hashes=memory.hashes.at[action, :, slot].set(entry.hash, mode="drop"),
        used=memory.used.at[action, slot].set(now, mode="drop"),
        count=memory.count.at[action].add(valid & (slot == count)),
    ), slot


def descend(
    memory: Memory, actions: Array, slots: Array, key_gradients: Array, value_gradients: Array, rate: float
) -> Memory:
    """One RMSProp step on the entries in `slots` [B, K] alone, from gradients [B, K, D] and [B, K]."""
    size, rows = memory.slots, actions[:, None]
    gradients = jnp.concatenate([key_gradients, value_gradients[..., None]], -1)

    # An entry that served several queries gets the sum of its gradients, in its first copy.
    places, order = rows * size + slots, jnp.arange(slots.size).reshape(slots.shape)
    first = jnp.full(memory.values.size, slots.size).at[places].min(order)[places]
    gradients = jnp.zeros((slots.size, gradients.shape[-1])).at[first].add(gradients).reshape(gradients.shape)

    moments = RMS_DECAY * memory.moments[rows, slots] + (1 - RMS_DECAY) * gradients**2
    steps = -rate * gradients * lax.rsqrt(moments + RMS_EPSILON)
    slots = jnp.where(first == order, slots, size)  # The other copies are dropped.
    memory, steps, moments = lax.optimization_barrier((memory, steps, moments))
    return memory._replace(
        keys=memory.keys.at[rows, :, slots].add(steps[..., :-1], mode="drop"),
        values=memory.values.at[rows, slots].add(steps[..., -1], mode="drop"),
        moments=memory.moments.at[rows, slots].set(moments, mode="drop"),
    )
