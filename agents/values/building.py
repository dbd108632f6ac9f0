"""From an agent's settings to its value learner."""

import flax.linen as nn
from typing import Any

from agents.interface import Observation
from agents.values.encoders import Network
from agents.values.episodic import NECLearner
from agents.values.learner import ValueLearner
from agents.values.qlearning import QLearner
from agents.values.settings import NECSettings


def learner_for(settings: Any, encoder: nn.Module, observation: Observation, actions: int, device: str) -> ValueLearner:
    if isinstance(settings, NECSettings):
        return NECLearner(Network(encoder, (settings.key_size,), settings.scale), observation, actions, settings)
    return QLearner(
        Network(encoder, (settings.hidden, actions)),
        observation,
        discount=settings.discount,
        batch_size=settings.batch_size,
        replay_capacity=settings.replay_capacity,
        learning_rate=settings.learning_rate,
        huber_delta=1.0,
        target_period=settings.target_period,
        update_period=settings.update_period,
        warm_up=settings.warm_up,
    )
