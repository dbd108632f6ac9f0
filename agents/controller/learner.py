"""Q-learning as the published controller does it: no target network, and dropout in both passes."""

from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from agents.values.qlearning import QLearner, QState, Transition


@dataclass(frozen=True)
class ControllerLearner(QLearner):
    """Both passes share their weights, so they run as one batch. Its first half is differentiated."""

    def gradient(self, state: QState, batch: Transition, seed: Array) -> Any:
        count, observations = self.batch_size, jnp.concatenate([batch.o_tm1, batch.o_t])
        both: Any = self.network.apply(state.params, observations, seed, method="forward")
        taught = jax.tree.map(lambda rows: rows[:count], both)
        d_values = jax.grad(self.loss)(taught.values, both.values[count:], batch, state)
        return self.network.apply(state.params, taught, d_values, method="backward")
