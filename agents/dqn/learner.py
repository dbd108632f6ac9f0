"""Double DQN (van Hasselt et al. 2016) on N-step returns, as a value learner."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax import Array

from agents.interface import Observation
from agents.values import noise, returns
from agents.values import timeline as timelines
from agents.values.estimator import Estimator, Weights, of_action
from agents.values.learner import GOES_ON, Percept
from agents.values.timeline import Timeline


class DQNState(NamedTuple):
    weights: Weights
    target: Any
    """The target network's parameters."""
    optimiser: Any
    timeline: Timeline
    seed: Array


@dataclass(frozen=True)
class DQNLearner:
    estimator: Estimator
    settings: Any
    """Completed `DQNSettings`."""

    @property
    def observation(self) -> Observation:
        return self.estimator.observation

    def init(self, key: Array) -> DQNState:
        weights, optimiser = self.estimator.init(key)
        timeline = timelines.init(self.observation, self.settings.timeline_capacity(self.observation))
        return DQNState(
            weights, weights.params, optimiser, timeline, noise.seed_from(jax.random.fold_in(key, 0))
        )

    def update_due(self, calls: int) -> bool:
        return calls >= self.settings.warm_up and calls % self.settings.update_period == 0

    def values(self, state: DQNState, observation: Array) -> Array:
        return self.estimator.estimate(state.weights, observation[None])[1][0]

    def step(self, state: DQNState, percept: Percept, learn: bool) -> tuple[DQNState, Array]:
        state = state._replace(timeline=timelines.append(state.timeline, percept))
        if learn:
            state = self._learn(state)
        return state, self.values(state, percept.observation)

    def _learn(self, state: DQNState) -> DQNState:
        settings, estimator, timeline, shape = (
            self.settings,
            self.estimator,
            state.timeline,
            self.observation.shape,
        )
        newest = timeline.time - 1 - settings.horizon
        shares = noise.uniform(noise.fold(state.seed, timeline.time), settings.batch_size)
        times = timelines.draw(shares, timelines.oldest(timeline, shape[0]), newest)
        acted = (times <= newest) & (timelines.read(timeline.steps.ending, times) == GOES_ON)
        later = timelines.read(timeline.steps, times + 1 + jnp.arange(settings.horizon)[:, None])
        reward, discount, steps = returns.n_step(
            later.reward, later.discounts(settings.discount), later.ending
        )

        observations = timelines.observations(timeline, times, shape)
        weights = estimator.seen(state.weights, observations)
        inputs = estimator.inputs(weights, timelines.observations(timeline, times + steps, shape))
        best = estimator.apply(weights, inputs)[1].argmax(1)
        targets = reward + discount * of_action(
            estimator.apply(weights._replace(params=state.target), inputs)[1], best
        )
        moments = weights.moments.seen(targets, acted)

        def loss(params: Any) -> Array:
            _, values = estimator.estimate(weights._replace(params=params), observations)
            return moments.loss(of_action(values, later.action[0]), targets, acted)

        target = estimator.preserved(state.target, weights.moments, moments)
        weights, optimiser = estimator.descend(
            weights, state.optimiser, jax.grad(loss)(weights.params), moments
        )
        target = optax.incremental_update(weights.params, target, 1 / settings.target_period)
        return state._replace(weights=weights, target=target, optimiser=optimiser)
