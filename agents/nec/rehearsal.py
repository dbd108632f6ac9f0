"""Rehearsal goes over stretches of old experience, backward, with what has been learned since."""

import jax.numpy as jnp
from jax import Array

from agents.values import noise, timeline

SEGMENT_STEPS = 16
RECENCY = 3
"""A segment's age is a uniform share of the replay to this power: new returns are the least settled."""
KNOWN_TRACE = 0.95
"""The lambda in a state that has been seen before, for its best action."""


def draw(seed: Array, segments: int, first: Array, last: Array) -> Array:
    """The times [steps, segments] of stretches that lie between `first` and `last`, if they fit there."""
    starts = timeline.draw(noise.uniform(seed, segments) ** RECENCY, first, last - SEGMENT_STEPS + 1)
    return starts + jnp.arange(SEGMENT_STEPS)[:, None]


def traces(trace: float, known: Array, gaps: Array) -> Array:
    """The lambda at each step. In a known state it falls with the gap to the best action, in spreads.

    So a blunder is not held against the steps before it, while going round in circles is.
    """
    return jnp.where(known, KNOWN_TRACE * jnp.exp(-jnp.maximum(gaps, 0)), trace)


def firsts(places: Array) -> Array:
    """Whether each of the places [B] occurs there for the first time."""
    return ~jnp.tril(places[:, None] == places, -1).any(1)


def merge(places: Array, old: Array, targets: Array, rates: Array) -> tuple[Array, Array]:
    """For each row [B], its place's value after a step toward the mean target for each row that has it."""
    same = places[:, None] == places
    count = same.sum(1)
    mean = jnp.where(same, targets, 0).sum(1) / count
    return old + (1 - (1 - rates) ** count) * (mean - old), firsts(places)
