"""The replay of `nec` and `dqn`: the latest steps in their order, with each frame stored once.

A step is named by its time, the count of the steps before it.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from agents.interface import Observation
from agents.values.learner import GOES_ON, TERMINATED, Percept


class Steps(NamedTuple):
    """Percepts, each with its newest frame alone."""

    frame: Array  # flattened
    action: Array
    reward: Array
    ending: Array
    age: Array
    """The episode's steps before this one."""

    def discounts(self, discount: float) -> Array:
        """The weight of each step's value in the return of the step before."""
        return discount * (self.ending != TERMINATED)


class Timeline(NamedTuple):
    steps: Steps
    """A ring: each leaf is [capacity, ...]."""
    time: Array
    """That of the next step."""
    age: Array
    """That of the next step."""


def init(observation: Observation, capacity: int) -> Timeline:
    """An empty timeline for observations [frames, ...]."""
    frame = jnp.zeros(observation.shape[1:], jax.dtypes.canonicalize_dtype(observation.dtype)).ravel()
    whole = jnp.int32(0)
    return Timeline(ring(Steps(frame, whole, jnp.float32(0), whole, whole), capacity), whole, whole)


def ring(row: Any, capacity: int) -> Any:
    """Zeros for `capacity` rows with the shapes and types of the pytree `row`."""
    return jax.tree.map(lambda leaf: jnp.zeros((capacity, *leaf.shape), leaf.dtype), row)


def read(rows: Any, times: Array) -> Any:
    """A ring's rows at these times."""
    return jax.tree.map(lambda leaf: leaf.at[times % len(leaf)].get(mode="promise_in_bounds"), rows)


def write(rows: Any, time: Array, row: Any) -> Any:
    """A ring with its row at this time replaced."""
    # Here and elsewhere, barriers keep an array's reads apart from its writes, which then need no copy.
    rows, row = lax.optimization_barrier((rows, row))
    written = jax.tree.map(lambda leaf, new: leaf.at[time % len(leaf)].set(new), rows, row)
    return lax.optimization_barrier(written)


def append(timeline: Timeline, percept: Percept) -> Timeline:
    observation, action, reward, ending = percept
    steps = write(
        timeline.steps, timeline.time, Steps(observation[-1].ravel(), action, reward, ending, timeline.age)
    )
    return Timeline(steps, timeline.time + 1, jnp.where(ending == GOES_ON, timeline.age + 1, 0))


def observations(timeline: Timeline, times: Array, shape: tuple[int, ...]) -> Array:
    """The observations [B, *shape] at the `times` [B]. An episode's first frame fills in for earlier ones."""
    back = jnp.minimum(jnp.arange(shape[0])[::-1], read(timeline.steps.age, times)[:, None])
    return read(timeline.steps.frame, times[:, None] - back).reshape(len(times), *shape)


def oldest(timeline: Timeline, frames: int) -> Array:
    """The time of the oldest step whose observation is still whole."""
    capacity = len(timeline.steps.age)
    return jnp.where(timeline.time > capacity, timeline.time - capacity + frames - 1, 0)


def draw(shares: Array, first: Array, last: Array) -> Array:
    """For each share from 0 to 1, the time that lies so far back from `last` toward `first`."""
    return jnp.maximum(last - (shares * (last - first + 1)).astype(jnp.int32), first)
