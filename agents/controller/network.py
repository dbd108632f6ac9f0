"""The published controller network."""

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jax import Array

from agents.values import noise


def dropout(features: Array, rate: float, seed: Array | None, layer: int) -> Array:
    if seed is None:
        return features
    kept = noise.bits(noise.fold(seed, layer), features.shape) >= np.uint32(rate * 2**32)
    return features * (kept / (1 - rate))


class ControllerNetwork(nn.Module):
    """From rows of [input, a byte for each model, a mark for each model] to a value for each model."""

    models: int
    width: int
    dropouts: tuple[float, float]

    @nn.compact
    def __call__(self, observations: Array, seed: Array | None = None) -> Array:
        codes, marks = observations[:, : 1 + self.models], observations[:, 1 + self.models :]
        table = self.param("embedding", nn.initializers.normal(1.0), (256, self.width))
        embedded = table.at[codes].get(mode="promise_in_bounds").reshape(len(codes), -1)
        hidden = nn.Dense(self.width)(jnp.concatenate([embedded, marks.astype(jnp.float32)], axis=1))
        hidden = dropout(hidden, self.dropouts[0], seed, 0)
        hidden = dropout(nn.relu(nn.Dense(self.width)(hidden)), self.dropouts[1], seed, 1)
        return nn.Dense(self.models)(nn.relu(nn.Dense(self.width)(hidden)))
