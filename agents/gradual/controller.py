"""The Q-network that chooses among the models' proposals."""

import flax.linen as nn
import numpy as np
from jax import Array

from agents.gradual.council import FEATURES, MODEL_NAMES
from agents.gradual.settings import GradualSettings
from agents.interface import Observation
from agents.values.mlp import MLP
from agents.values.qlearning import QLearner

OBSERVATION = Observation((len(MODEL_NAMES), FEATURES), np.float32)


class Scorer(nn.Module):
    """[batch, models, features] to [batch, models]. Shared weights judge even an untried model."""

    width: int

    @nn.compact
    def __call__(self, features: Array) -> Array:
        return MLP((self.width, self.width, 1))(features)[..., 0]


def learner(settings: GradualSettings) -> QLearner:
    """A choice bears on one reward alone, so there is no discounted future."""
    return QLearner(
        Scorer(settings.width),
        OBSERVATION,
        discount=0.0,
        batch_size=settings.batch_size,
        replay_capacity=settings.replay_capacity,
        learning_rate=settings.learning_rate,
    )
