"""The network that tells the search what to try first, and its loss. Both are pure."""

from typing import Any, NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import optax
from jax import Array

from agents.synthesis.learning.experience import CALLING, Lesson

KEY_SIZE = 32
BORN_WIDTH = 128


class Opinion(NamedTuple):
    """Evidence, in nats, about some values."""

    promise: Array
    """[...]: that the program goes through the value."""
    operations: Array
    """[..., CALLING + 1]: that each operation comes next."""
    query: Array
    """[..., keys]: its product with a learned operation's key is the evidence for that one."""


class Network(nn.Module):
    """Its last layers start at zero, so an untrained one has no opinion."""

    width: int

    def setup(self) -> None:
        def layers(outputs: int, **last: Any) -> nn.Module:
            hidden: list[Any] = [nn.Dense(self.width), nn.relu, nn.Dense(self.width), nn.relu]
            return nn.Sequential([*hidden, nn.Dense(outputs, **last)])

        self.of_value = layers(1 + CALLING + 1 + KEY_SIZE, kernel_init=nn.initializers.zeros)
        self.of_behaviour = layers(KEY_SIZE)

    def __call__(self, features: Array, behaviours: Array) -> tuple[Opinion, Array]:
        outputs = self.of_value(features)
        opinion = Opinion(outputs[..., 0], outputs[..., 1:-KEY_SIZE], outputs[..., -KEY_SIZE:])
        return opinion, self.of_behaviour(behaviours)


def together(first: tuple[Opinion, Array], second: tuple[Opinion, Array]) -> tuple[Opinion, Array]:
    """The sum of two networks' evidence."""
    (a, a_keys), (b, b_keys) = first, second
    opinion = Opinion(
        a.promise + b.promise, a.operations + b.operations, jnp.concatenate([a.query, b.query], -1)
    )
    return opinion, jnp.concatenate([a_keys, b_keys], -1)


def losses(opinion: Opinion, keys: Array, batch: Lesson) -> Array:
    """Those of the promise, the next operation and the recall, whose optima are ratios of likelihoods."""
    count = batch.siblings.sum(1)
    against = (nn.softplus(opinion.promise[:, 1:]) * batch.siblings).sum(1) / jnp.maximum(count, 1)
    promise = (count > 0) * (nn.softplus(-opinion.promise[:, 0]) + against)
    logits = opinion.operations[:, 0] + jnp.log(2) * batch.priors
    operation = (batch.slot >= 0) * optax.softmax_cross_entropy(logits, nn.one_hot(batch.slot, CALLING + 1))
    scores = jnp.einsum("bk,brk->br", opinion.query[:, 0], keys)
    recall = (batch.slot == CALLING) * -nn.log_softmax(scores)[:, 0]
    return jnp.stack([promise.mean(), operation.mean(), recall.mean()])
