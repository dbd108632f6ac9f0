"""From a batch of arranged observations to features. NEC's keys and DQN's values are layers on top."""

import flax.linen as nn
import jax.numpy as jnp
from jax import Array, lax

from agents.values.layout import SMALL_SIDE

PLACE_WEIGHT = 0.1
"""A factor on what is seen at each place of a picture, so that what holds anywhere is learned first."""


class ByteWindow(nn.Module):
    """Embeds [batch, steps, streams] bytes, the newest step first, with a table for each stream."""

    width: int
    fade: float
    """How much of its weight a step keeps with each newer one."""

    @nn.compact
    def __call__(self, window: Array) -> Array:
        batch, steps, streams = window.shape
        table = self.param("embedding", nn.initializers.normal(1.0), (streams * 256, self.width))
        rows = (window.astype(jnp.int32) + 256 * jnp.arange(streams)).ravel()
        # On an accelerator the gradient of a look-up is a scatter, which may run one row at a time.
        embedded = lax.platform_dependent(
            table,
            cpu=lambda table: table.at[rows].get(mode="promise_in_bounds"),
            default=lambda table: nn.one_hot(rows, len(table)) @ table,
        ).reshape(batch, steps, streams, -1)
        # A step's other streams tell of the time before its first.
        ages = jnp.arange(steps)[:, None] + (jnp.arange(streams) > 0)
        return (embedded * self.fade ** ages[..., None]).reshape(batch, -1)


class Picture(nn.Module):
    """Convolutions over [batch, rows, columns, channels]: with a stride until it is small, then 3 by 3.

    The features are each filter's strongest response anywhere, and then its response at each place.
    """

    filters: int
    stride: int

    @nn.compact
    def __call__(self, features: Array) -> Array:
        batch, last_stride = len(features), 1
        while max(features.shape[1:3]) > SMALL_SIDE:
            features = nn.relu(nn.Conv(self.filters, (self.stride + 2,) * 2, self.stride)(features))
            last_stride = self.stride - 1
        places = nn.relu(nn.Conv(self.filters, (3, 3), last_stride, name="last")(features))
        places = lax.optimization_barrier(places.reshape(batch, -1, self.filters))
        return jnp.concatenate([places.max(1), PLACE_WEIGHT * places.reshape(batch, -1)], 1)


class Network(nn.Module):
    """An encoder and hidden layers, then a key and a standardised value for each action.

    Either of those has no columns if its size is 0.
    """

    encoder: nn.Module | None
    hidden: tuple[int, ...]
    normalise: bool
    """Whether each hidden layer is normalised (Ba et al. 2016), and each key has the length `key_scale`."""
    actions: int = 0
    key_size: int = 0
    key_scale: float = 1.0
    anchor: float = 0.0
    """The weight of a random projection of the inputs, which takes half of each key and is never trained."""

    @nn.compact
    def __call__(self, inputs: Array) -> tuple[Array, Array]:
        features = self.encoder(inputs) if self.encoder else inputs
        for number, size in enumerate(self.hidden):
            features = nn.Dense(size, name=f"hidden_{number}")(features)
            features = nn.relu(nn.standardize(features) if self.normalise else features)
        keys = values = features[:, :0]
        if self.key_size:
            fixed = self.key_size // 2 if self.anchor else 0
            keys = nn.Dense(self.key_size - fixed, name="key")(features)
            if self.normalise:
                keys *= lax.rsqrt(jnp.square(keys).sum(1, keepdims=True) + 1e-6)
            if fixed:  # In numbers of its own, so that the learned ones cannot cancel it.
                projected = nn.Dense(fixed, use_bias=False, name="anchor")(inputs.reshape(len(inputs), -1))
                keys = jnp.concatenate([keys, self.anchor / fixed**0.5 * lax.stop_gradient(projected)], 1)
        if self.actions:
            values = nn.Dense(self.actions, kernel_init=nn.initializers.zeros, name="values")(features)
        return self.key_scale * keys, values
