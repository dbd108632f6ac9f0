"""From observations to features. NEC's key and DQN's values are dense layers on top."""

import flax.linen as nn
import jax.numpy as jnp
from jax import Array

from agents.values.mlp import MLP

SMALL_IMAGE = 16
"""Larger images are halved until neither side is longer."""


class ByteWindow(nn.Module):
    """Embeds [batch, steps, streams] bytes, the newest step first, with a table for each stream."""

    width: int
    fade: float
    """How much of its weight a step keeps with each newer one."""

    @nn.compact
    def __call__(self, window: Array) -> Array:
        batch, steps, streams = window.shape
        table = self.param("embedding", nn.initializers.normal(1.0), (streams * 256, self.width))
        embedded = table.at[window + 256 * jnp.arange(streams)].get(mode="promise_in_bounds")
        # A step's other streams tell of the time before its first.
        ages = jnp.arange(steps)[:, None] + (jnp.arange(streams) > 0)
        return (embedded * self.fade ** ages[..., None]).reshape(batch, -1)


class Vector(nn.Module):
    """A hidden layer over the flattened observation."""

    width: int

    @nn.compact
    def __call__(self, vectors: Array) -> Array:
        return nn.relu(nn.Dense(self.width)(vectors.reshape(len(vectors), -1).astype(jnp.float32)))


class Image(nn.Module):
    """Convolutions over [batch, rows, columns, channels]. A small image gets one, of 3 by 3."""

    filters: int

    @nn.compact
    def __call__(self, images: Array) -> Array:
        features = images.astype(jnp.float32) / (255 if images.dtype == jnp.uint8 else 1)
        while max(features.shape[1:3]) > SMALL_IMAGE:
            features = nn.relu(nn.Conv(self.filters, (4, 4), strides=2)(features))
        # As a product with the patches, the gradient costs a CPU a fraction of a convolution's.
        batch, rows, columns, _ = features.shape
        high, wide = min(rows, 3), min(columns, 3)
        rows, columns = rows - high + 1, columns - wide + 1
        shifted = [features[:, i : i + rows, j : j + columns] for i in range(high) for j in range(wide)]
        patches = jnp.concatenate(shifted, -1).reshape(batch * rows * columns, -1)
        return nn.relu(nn.Dense(self.filters)(patches)).reshape(batch, -1)


class Network(nn.Module):
    """An encoder, dense layers of the given sizes, and a constant factor."""

    encoder: nn.Module
    sizes: tuple[int, ...]
    scale: float = 1.0

    @nn.compact
    def __call__(self, observations: Array) -> Array:
        return self.scale * MLP(self.sizes)(self.encoder(observations))


class Flat(nn.Module):
    """The observation itself, for features that need no hidden layer."""

    def __call__(self, observations: Array) -> Array:
        return observations.reshape(len(observations), -1).astype(jnp.float32)
