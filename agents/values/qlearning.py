"""Minibatch Q-learning for any Flax network, with no target network: the published controller's rule."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jax import Array, lax

from agents.interface import Observation
from agents.values import noise, replay
from agents.values.learner import GOES_ON, TERMINATED, Percept


class Transition(NamedTuple):
    o_tm1: Array
    a_tm1: Array
    r_t: Array
    discount_t: Array
    o_t: Array


class QState(NamedTuple):
    params: Any
    optimiser: Any
    replay: replay.Replay
    observation: Array
    """The latest one."""
    underway: Array
    """Whether an action follows that observation: False before an episode's first."""
    updates: Array
    seed: Array


def td_errors(q_tm1: Array, a_tm1: Array, r_t: Array, discount_t: Array, q_t: Array) -> Array:
    """r + discount max Q(next) - Q (Watkins 1989). The values are [batch, actions], the rest [batch]."""
    assert a_tm1.shape == r_t.shape == discount_t.shape == q_tm1.shape[:1]
    taken = jnp.where(a_tm1[:, None] == jnp.arange(q_tm1.shape[1]), q_tm1, 0).sum(1)
    return lax.stop_gradient(r_t + discount_t * q_t.max(1)) - taken


@dataclass(frozen=True)
class QLearner:
    """A Q-network trained by Adam on replayed transitions."""

    network: nn.Module
    """Maps observations [batch, ...] to values [batch, actions]."""
    observation: Observation
    discount: float
    batch_size: int
    replay_capacity: int
    learning_rate: float
    weight_decay: float = 0.0
    """The share of each weight that is added to its gradient."""

    def init(self, key: Array) -> QState:
        observation = jnp.zeros(self.observation.shape, jax.dtypes.canonicalize_dtype(self.observation.dtype))
        params = self.network.init(key, observation[None])
        row = Transition(observation, jnp.int32(0), jnp.float32(0), jnp.float32(0), observation)
        return QState(
            params=params,
            optimiser=self._optimiser().init(params),
            replay=replay.init(row, self.replay_capacity),
            observation=observation,
            underway=jnp.bool(False),
            updates=jnp.uint32(0),
            seed=noise.seed_from(jax.random.fold_in(key, 0)),
        )

    def update_due(self, calls: int) -> bool:
        return True

    def step(self, state: QState, percept: Percept, learn: bool) -> tuple[QState, Array]:
        discount = self.discount * (percept.ending != TERMINATED)
        row = Transition(state.observation, percept.action, percept.reward, discount, percept.observation)
        state = state._replace(
            replay=replay.add(state.replay, row, state.underway),
            observation=percept.observation,
            underway=percept.ending == GOES_ON,
        )
        if learn:
            state = self._learn(state)
        return state, self.values(state, percept.observation)

    def values(self, state: QState, observation: Array) -> Array:
        values: Any = self.network.apply(state.params, observation[None])
        return values[0]

    def gradient(self, state: QState, batch: Transition, seed: Array) -> Any:
        """The gradient of `loss` at the state's parameters. `seed` is for a subclass that needs noise."""

        def loss(params: Any) -> Array:
            q_tm1: Any = self.network.apply(params, batch.o_tm1)
            q_t: Any = self.network.apply(state.params, batch.o_t)
            return self.loss(q_tm1, q_t, batch, state)

        # Weights that are written only after every read of them need no copy.
        return lax.optimization_barrier(jax.grad(loss)(state.params))

    def loss(self, q_tm1: Array, q_t: Array, batch: Transition, state: QState) -> Array:
        """The batch's mean loss, or 0 while the replay is empty."""
        errors = td_errors(q_tm1, batch.a_tm1, batch.r_t, batch.discount_t, q_t)
        return (state.replay.size > 0) * (errors**2).mean()

    def _learn(self, state: QState) -> QState:
        updates = state.updates + 1
        seed = noise.fold(state.seed, updates)
        gradient = self.gradient(state, replay.sample(state.replay, seed, self.batch_size), seed)
        changes, optimiser = self._optimiser().update(gradient, state.optimiser, state.params)
        params = lax.optimization_barrier(optax.apply_updates(state.params, changes))
        return state._replace(params=params, optimiser=optimiser, updates=updates)

    def _optimiser(self) -> optax.GradientTransformation:
        decay = optax.add_decayed_weights(self.weight_decay) if self.weight_decay else optax.identity()
        # A checkpoint names Adam's state by its place in this chain.
        return optax.chain(optax.identity(), decay, optax.adam(self.learning_rate))
