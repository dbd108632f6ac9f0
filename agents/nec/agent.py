"""The agent `nec`."""

import math
from typing import Any

import flax.linen as nn
import jax
import numpy as np

from agents import devices
from agents.interface import Observation
from agents.nec import memory
from agents.nec.learner import NECLearner
from agents.nec.neighbours import SCAN, Gaussian, Inverse
from agents.values.compiled import size_in_bytes
from agents.values.encoders import Network
from agents.values.greedy import ByteAgent, GymnasiumAgent
from agents.values.learner import ValueLearner

REPLACEMENTS = {"least-recent": memory.least_recently_used, "nearest": memory.nearest_key}
FLOAT = 4


def learner_for(
    settings: Any, encoder: nn.Module, observation: Observation, actions: int, device: str
) -> ValueLearner:

    needed = settings.require_room_for_batch(observation, device)
    learner = _episodic(settings, encoder, observation, actions, settings.shared())
    needed += _full_bytes(learner, settings)
    devices.require_memory(
        needed, device, f"a memory of {settings.capacity:,} entries, with its replay and its batch,"
    )
    return learner


def _episodic(
    settings: Any, encoder: nn.Module, observation: Observation, actions: int, shared: dict[str, Any]
) -> NECLearner:
    if settings.capacity < actions:
        raise ValueError(
            f"capacity must be at least {actions:,}, one entry for each action, not {settings.capacity:,}"
        )
    own = (
        "neighbours",
        "horizon",
        "alpha",
        "memory_learning_rate",
        "reach",
        "rehearsal",
        "leave_out",
    )
    return NECLearner(
        Network(encoder, (settings.key_size,), settings.key_scale),
        observation,
        actions,
        capacity=settings.capacity // actions,
        kernel=Gaussian(settings.bandwidth) if settings.kernel == "gaussian" else Inverse(),
        replacement=REPLACEMENTS[settings.replacement],
        # New keys let the encoder drift, and the nearest-key rule never frees the entries it leaves behind.
        rekey=settings.rekey and settings.replacement != "nearest",
        **shared,
        **{name: getattr(settings, name) for name in own},
    )


def _full_bytes(learner: NECLearner, settings: Any) -> int:
    """About what a run takes once the memory is full. The state is there twice while it grows or is saved."""
    entry = size_in_bytes(jax.eval_shape(lambda: memory.empty(1, settings.key_size, 1)))
    row = 2 * math.prod(learner.observation.shape) * np.dtype(learner.observation.dtype).itemsize + 4 * FLOAT
    state = settings.capacity * entry + (learner.replay_capacity + learner.horizon) * row
    queries = learner.actions + learner.batch_size * (1 + learner.actions * bool(learner.rehearsal))
    found = min(learner.neighbours, learner.capacity) * entry
    return 2 * state + 2 * queries * found + 2 * FLOAT * max(SCAN, learner.capacity)


class GymnasiumNEC(GymnasiumAgent):
    learner = staticmethod(learner_for)


class ByteNEC(ByteAgent):
    learner = staticmethod(learner_for)
