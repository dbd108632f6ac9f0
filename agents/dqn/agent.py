"""The agent `dqn`."""

from typing import Any

import flax.linen as nn

from agents import devices
from agents.dqn.learner import DQNLearner
from agents.dqn.migrations import SCHEMA
from agents.interface import Observation
from agents.values.encoders import Network
from agents.values.estimator import Estimator
from agents.values.greedy import ByteAgent, GymnasiumAgent


def make_learner(
    settings: Any, encoder: nn.Module | None, observation: Observation, actions: int, device: str
) -> DQNLearner:
    needed = (
        settings.update_bytes(observation, settings.batch_size) + 16 * settings.batch_size * settings.horizon
    )
    devices.require_memory(needed, device, f"a batch of {settings.batch_size:,}")
    network = Network(encoder, settings.hidden_layers(vectors=encoder is None), settings.normalise, actions)
    return DQNLearner(Estimator(network, observation, settings.learning_rate), settings)


class GymnasiumDQN(GymnasiumAgent):
    SCHEMA, learner = SCHEMA, make_learner


class ByteDQN(ByteAgent):
    SCHEMA, learner = SCHEMA, make_learner
