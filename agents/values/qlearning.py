"""Minibatch Q-learning for any Flax network: the controller's rule, and with a target network DQN's."""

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
    target: Any
    """The target network's parameters, or () without one."""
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
    adam_epsilon: float = 1e-8
    max_gradient_norm: float | None = None
    huber_delta: float | None = None
    """Errors beyond this count linearly. None is the mean squared error."""
    target_period: int = 0
    """Updates between copies to the target network. With 0 there is none."""
    update_period: int = 1
    """Calls between updates."""
    warm_up: int = 0
    """Calls to make before the first update."""
    dropout: bool = False
    """Whether the network takes a `noise` seed as its second argument, in both passes of an update."""

    def init(self, key: Array) -> QState:
        observation = jnp.zeros(self.observation.shape, jax.dtypes.canonicalize_dtype(self.observation.dtype))
        params = self.network.init(key, observation[None])
        row = Transition(observation, jnp.int32(0), jnp.float32(0), jnp.float32(0), observation)
        return QState(
            params=params,
            target=params if self.target_period else (),
            optimiser=self._optimiser().init(params),
            replay=replay.init(row, self.replay_capacity),
            observation=observation,
            underway=jnp.bool(False),
            updates=jnp.uint32(0),
            seed=noise.seed_from(jax.random.fold_in(key, 0)),
        )

    def update_due(self, calls: int) -> bool:
        return calls >= self.warm_up and calls % self.update_period == 0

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
        return state, self._values(state.params, percept.observation[None])[0]

    def _learn(self, state: QState) -> QState:
        params, updates = state.params, state.updates + 1
        seed = noise.fold(state.seed, updates)
        batch = replay.sample(state.replay, seed, self.batch_size)
        target = state.target if self.target_period else params
        gradient = jax.grad(self._loss)(params, target, batch, seed, state.replay.size > 0)
        changes, optimiser = self._optimiser().update(gradient, state.optimiser, params)
        params = optax.apply_updates(params, changes)
        target = (
            optax.periodic_update(params, target, updates, self.target_period) if self.target_period else ()
        )
        return state._replace(params=params, optimiser=optimiser, target=target, updates=updates)

    def _loss(self, params: Any, target: Any, batch: Transition, seed: Array, filled: Array) -> Array:
        q_tm1 = self._values(params, batch.o_tm1, noise.fold(seed, 0))
        q_t = self._values(target, batch.o_t, noise.fold(seed, 1)) if self.discount else jnp.zeros_like(q_tm1)
        errors = td_errors(q_tm1, batch.a_tm1, batch.r_t, batch.discount_t, q_t)
        losses = errors**2 if self.huber_delta is None else optax.huber_loss(errors, delta=self.huber_delta)
        return filled * losses.mean()

    def _values(self, params: Any, observations: Array, seed: Array | None = None) -> Any:
        return self.network.apply(params, observations, *([seed] if self.dropout else []))

    def _optimiser(self) -> optax.GradientTransformation:
        clip = self.max_gradient_norm
        return optax.chain(
            optax.identity() if clip is None else optax.clip_by_global_norm(clip),
            optax.add_decayed_weights(self.weight_decay) if self.weight_decay else optax.identity(),
            optax.adam(self.learning_rate, eps=self.adam_epsilon),
        )
