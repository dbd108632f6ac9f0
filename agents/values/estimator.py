"""A network with the statistics that scale its inputs and outputs, and how a gradient trains it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import jax.numpy as jnp
import optax
from jax import Array, lax

from agents.interface import Observation
from agents.values.encoders import Network
from agents.values.scaling import Moments, Ranges

RMS_DECAY, RMS_EPSILON = 0.9, 1e-8
ADAM_EPSILON = 1e-5


class Weights(NamedTuple):
    params: Any
    ranges: Ranges
    moments: Moments


@dataclass(frozen=True)
class Estimator:
    """What `nec` and `dqn` both learn by gradient."""

    network: Network
    observation: Observation
    """[frames, ...]"""
    learning_rate: float
    optimiser: str = "adam"

    def init(self, key: Array) -> tuple[Weights, Any]:
        """The first weights, and the optimiser's state."""
        weights = Weights(None, Ranges.init(self.observation.shape[1:]), Moments.init())
        inputs = self.inputs(weights, jnp.zeros((1, *self.observation.shape)))
        params = self.network.init(key, inputs)["params"]
        return weights._replace(params=params), self._optimiser().init(params)

    def inputs(self, weights: Weights, observations: Array) -> Array:
        """Observations [B, frames, ...] as the network takes them: the frames join the last axis."""
        count, frames, *shape = observations.shape
        # As long rows, and one step at a time, these loops get vector instructions.
        rows = lax.optimization_barrier(
            observations.reshape(count, frames, -1, shape[-1]).swapaxes(1, 2).reshape(count, -1)
        )
        if self.network.normalise:
            rows = weights.ranges.scaled(rows, frames)
        return lax.optimization_barrier(rows.astype(jnp.float32)).reshape(count, *shape[:-1], -1)

    def apply(self, weights: Weights, inputs: Array) -> tuple[Array, Array]:
        """The keys [B, key size] and the values [B, actions]."""
        outputs: Any = self.network.apply({"params": weights.params}, inputs)
        return outputs[0], weights.moments.values(outputs[1])

    def estimate(self, weights: Weights, observations: Array) -> tuple[Array, Array]:
        return self.apply(weights, self.inputs(weights, observations))

    def seen(self, weights: Weights, observations: Array) -> Weights:
        """The weights, with ranges that cover these observations."""
        if not self.network.normalise:
            return weights
        return weights._replace(ranges=weights.ranges.seen(observations[:, -1]))

    def preserved(self, params: Any, old: Moments, new: Moments) -> Any:
        """The parameters that give the same values under the `new` moments."""
        return params | {"values": old.preserve(params["values"], new)} if self.network.actions else params

    def descend(
        self, weights: Weights, optimiser: Any, gradient: Any, moments: Moments
    ) -> tuple[Weights, Any]:
        """One step of the optimiser, after which the returns have the given `moments`."""
        # Weights that are written only after every read of them need no copy.
        params, gradient = lax.optimization_barrier((weights.params, gradient))
        changes, optimiser = self._optimiser().update(gradient, optimiser, params)
        params = self.preserved(optax.apply_updates(params, changes), weights.moments, moments)
        return lax.optimization_barrier(Weights(params, weights.ranges, moments)), optimiser

    def _optimiser(self) -> optax.GradientTransformation:
        if self.optimiser == "rmsprop":
            return optax.rmsprop(self.learning_rate, RMS_DECAY, RMS_EPSILON)
        return optax.adam(self.learning_rate, eps=ADAM_EPSILON)


def of_action(columns: Array, actions: Array) -> Array:
    """From [B, ..., A], each row's column for its action [B]. Unlike indexing, its gradient is no scatter."""
    chosen = actions.reshape(-1, *[1] * (columns.ndim - 1)) == jnp.arange(columns.shape[-1])
    return jnp.where(chosen, columns, 0).sum(-1)
