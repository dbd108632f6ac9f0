"""Running statistics that free a network from the units of its inputs and the size of its targets."""

from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array, lax

SPAN = 4.0
"""The width of a scaled feature's range. For a bell curve that gives about unit variance."""
RETURNS_RATE = 0.002
"""The share by which each batch moves the moments of the returns."""
LEAST_SPREAD = 0.01
"""In units of the first reward, or of the mean return. It keeps equal returns from magnifying rounding."""
OUTLIER = 3.0
"""In spreads. The loss grows linearly past this error."""


class Ranges(NamedTuple):
    """Of the frames replayed so far: each number's mean, and the extremes of each feature or channel.

    A range, unlike a variance, does not magnify a feature that is rarely set.
    """

    mean: Array  # the shape of a frame
    low: Array  # [features]
    high: Array  # [features]
    batches: Array

    @staticmethod
    def init(frame: tuple[int, ...]) -> "Ranges":
        return Ranges(
            jnp.zeros(frame), jnp.full(frame[-1], jnp.inf), jnp.full(frame[-1], -jnp.inf), jnp.int32(0)
        )

    def seen(self, frames: Array) -> "Ranges":
        batches, numbers = self.batches + 1, frames.reshape(-1, frames.shape[-1])
        mean = self.mean + (frames.astype(jnp.float32).mean(0) - self.mean) / batches
        return Ranges(
            mean, jnp.minimum(self.low, numbers.min(0)), jnp.maximum(self.high, numbers.max(0)), batches
        )

    def scaled(self, rows: Array, frames: int) -> Array:
        """For rows [B, places * frames * features]. A feature that has never varied is 0."""
        factor = jnp.where(self.high > self.low, SPAN / (self.high - self.low), 0)
        mean, factor = lax.optimization_barrier(
            [
                jnp.tile(jnp.broadcast_to(each, self.mean.shape), frames).ravel()
                for each in (self.mean, factor)
            ]
        )
        return jnp.clip((rows - mean) * factor, -SPAN, SPAN)


class Moments(NamedTuple):
    """Of the latest returns. A network learns them standardised (PopArt: van Hasselt et al. 2016)."""

    first: Array
    second: Array
    weight: Array

    @staticmethod
    def init() -> "Moments":
        return Moments(jnp.float32(0), jnp.float32(0), jnp.float32(1e-9))

    @property
    def mean(self) -> Array:
        return self.first / self.weight

    @property
    def spread(self) -> Array:
        squared = jnp.square(self.mean)
        return jnp.sqrt(jnp.maximum(self.second / self.weight - squared, LEAST_SPREAD**2 * (1 + squared)))

    def seen(self, returns: Array, wanted: Array) -> "Moments":
        batch = (jnp.where(wanted, returns**power, 0).mean() for power in (1, 2, 0))
        rate = RETURNS_RATE * wanted.any()
        return Moments(*(old + rate * (new - old) for old, new in zip(self, batch, strict=True)))

    def values(self, outputs: Array) -> Array:
        return self.mean + self.spread * outputs

    def preserve(self, layer: dict[str, Any], new: "Moments") -> dict[str, Any]:
        """The dense layer that gives the same values under the `new` moments as `layer` does under these."""
        kernel, bias = layer["kernel"] * self.spread, self.values(layer["bias"]) - new.mean
        return {"kernel": kernel / new.spread, "bias": bias / new.spread}

    def loss(self, estimates: Array, returns: Array, wanted: Array) -> Array:
        """The mean Huber loss over the wanted rows. All are [batch]."""
        assert estimates.shape == returns.shape == wanted.shape
        errors = jnp.abs(jnp.where(wanted, estimates - returns, 0)) / self.spread
        inner = jnp.minimum(errors, OUTLIER)
        return (inner * (errors - inner / 2)).mean()
