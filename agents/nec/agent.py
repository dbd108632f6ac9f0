"""The agent `nec`."""

from typing import Any

import flax.linen as nn

from agents import devices
from agents.interface import Observation
from agents.nec.learner import NECLearner
from agents.nec.migrations import SCHEMA
from agents.nec.rehearsal import SEGMENT_STEPS
from agents.values.encoders import Network
from agents.values.estimator import Estimator
from agents.values.greedy import ByteAgent, GymnasiumAgent

NEIGHBOUR_BYTES = 64
"""About what a look-up takes for each neighbour that it finds."""


def make_learner(
    settings: Any, encoder: nn.Module | None, observation: Observation, actions: int, device: str
) -> NECLearner:
    if settings.capacity < actions:
        raise ValueError(
            f"capacity must be at least {actions:,}, one entry for each action, not {settings.capacity:,}"
        )
    rows = settings.batch_size + bool(settings.rehearsal) * settings.segments * SEGMENT_STEPS
    found = rows * min(actions * settings.neighbours, settings.capacity) * NEIGHBOUR_BYTES
    needed = settings.update_bytes(observation, rows) + found + rows**2
    devices.require_memory(needed, device, f"a batch of {settings.batch_size:,}")
    network = Network(
        encoder,
        settings.hidden_layers(vectors=encoder is None),
        settings.normalise,
        actions * (settings.prior == "network"),
        settings.key_size,
        settings.key_scale,
        settings.anchor,
    )
    estimator = Estimator(network, observation, settings.learning_rate, settings.optimiser)
    return NECLearner(estimator, actions, settings, accelerated=device != "cpu")


class GymnasiumNEC(GymnasiumAgent):
    SCHEMA, learner = SCHEMA, make_learner


class ByteNEC(ByteAgent):
    SCHEMA, learner = SCHEMA, make_learner
