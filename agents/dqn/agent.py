"""The agent `dqn`."""

from typing import Any

import flax.linen as nn

from agents.interface import Observation
from agents.values.encoders import Network
from agents.values.greedy import ByteAgent, GymnasiumAgent
from agents.values.qlearning import QLearner


def learner_for(
    settings: Any, encoder: nn.Module, observation: Observation, actions: int, device: str
) -> QLearner:
    settings.require_room_for_batch(observation, device)
    network = Network(encoder, (settings.hidden, actions))
    return QLearner(
        network,
        observation,
        target_period=settings.target_period,
        warm_up=settings.warm_up,
        **settings.shared(),
    )


class GymnasiumDQN(GymnasiumAgent):
    learner = staticmethod(learner_for)


class ByteDQN(ByteAgent):
    learner = staticmethod(learner_for)
