"""The published controller network, laid out for speed, and its gradient.

Shapes: B rows, M models, W the width, V the bytes of a row that vary freely, C the constant models.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from agents.values import noise

IN_BOUNDS: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}

# Computes an array once. XLA would repeat its loop inside each user's, often without vector instructions.
stored = lax.optimization_barrier


class Pass(NamedTuple):
    """What the layers made of each row. Dropped units are 0."""

    codes: Array  # [B, V]
    constants: Array  # [B, C]
    marks: Array  # [B, M]
    first_mask: Array  # [B, W]
    first: Array  # [B, W]
    second: Array  # [B, W]
    third: Array  # [B, W]
    values: Array  # [B, M]


class ControllerNetwork(nn.Module):
    """From rows of [input, a byte for each model, a mark for each model] to a value for each model.

    The first layer is most of the arithmetic. Its kernel is kept in parts, so that a byte known to be the
    same in two columns, or in all rows, is multiplied once. That changes no value and no gradient.
    """

    models: int
    width: int
    dropouts: tuple[float, float]
    echoing: tuple[int, ...] = ()
    """The models that always propose the input."""
    constant: tuple[int, ...] = ()
    """The models that always propose one byte."""
    factors: Any = jnp.float32
    """The type to which an update rounds the factors of its large matrix products. Their sums are float32."""

    def setup(self) -> None:
        models, width = self.models, self.width
        self.varying = [0] + [1 + m for m in range(models) if m not in self.echoing + self.constant]
        first = nn.initializers.normal((width + models * (width + 1)) ** -0.5)
        later = nn.initializers.normal(width**-0.5)

        def small(key: Array) -> Array:
            marks, output = jax.random.split(key)
            size = (models * width,)
            return jnp.concatenate([first(marks, size), later(output, size), jnp.zeros(3 * width + models)])

        # Kernels are [outputs, inputs], but for the marks'.
        self.table = self.param("table", nn.initializers.normal(1.0), (256, width))
        self.first = self.param("first", first, (width, len(self.varying) * width))
        self.echoes = self.param("echoes", first, (len(self.echoing), width, width))
        self.fixed = self.param("fixed", first, (width, len(self.constant) * width))
        self.second = self.param("second", later, (width, width))
        self.third = self.param("third", later, (width, width))
        # Each array costs the optimiser three calls, so the small ones are packed into one.
        packed = self.param("small", small)
        rows, self.output_bias = packed[:-models].reshape(-1, width), packed[-models:]
        self.marks, self.output, self.biases = rows[:models], rows[models:-3], rows[-3:]

    def __call__(self, observations: Array) -> Array:
        return self.forward(observations).values

    def forward(self, observations: Array, seed: Array | None = None) -> Pass:
        """With a `noise` seed it is an update's pass, with dropout."""
        codes = stored(_columns(observations, self.varying))
        constants = _columns(observations, (1 + model for model in self.constant))
        marks = observations[:, 1 + self.models :].astype(jnp.float32)
        factors = jnp.float32 if seed is None else self.factors

        def dense(inputs: Array, kernel: Array) -> Array:
            return _product(inputs, kernel, factors, axis=1)

        embedded = self._embed(codes, factors)
        if seed is None:  # For one row, merging the kernels would cost more than it saves.
            first = dense(embedded, self.first) + dense(embedded[:, : self.width], self.echoes.sum(0))
        else:
            first = dense(embedded, self._merged())
        bias = self._embed(constants[:1]) @ self.fixed.T + self.biases[0]
        masks = [self._mask(first.shape, seed, layer) for layer in range(2)]
        first = (first + _thin_product(marks, self.marks) + bias) * masks[0]
        second = nn.relu(dense(first, self.second) + self.biases[1]) * masks[1]
        third = nn.relu(dense(second, self.third) + self.biases[2])
        values = third @ self.output.T + self.output_bias
        return Pass(codes, constants, marks, masks[0], first, second, third, values)

    def backward(self, done: Pass, d_values: Array) -> dict[str, Any]:
        """The gradient of the parameters, from that of the values [B, M].

        `jax.grad` of `forward` gives the same, but cannot be had for only some of a pass's rows.
        """
        width, factors = self.width, self.factors

        def to_inputs(d_outputs: Array, kernel: Array) -> Array:
            return _product(d_outputs, kernel, factors, axis=0)

        def to_kernel(d_outputs: Array, inputs: Array) -> Array:
            # XLA's quick routine wants the transpose written out, not as a layout.
            transposed = stored(d_outputs.T.ravel()).reshape(width, -1)
            return _product(transposed, inputs, factors, axis=0)

        d_third = stored(_thin_product(d_values, self.output) * (done.third > 0))
        d_second = stored(to_inputs(d_third, self.third) * ((done.second > 0) / (1 - self.dropouts[1])))
        d_first = stored(to_inputs(d_second, self.second) * done.first_mask)
        d_biases = [each.sum(0) for each in (d_first, d_second, d_third, d_values)]
        d_small = [done.marks.T @ d_first, d_values.T @ done.third, *d_biases]
        d_table = jnp.zeros_like(self.table)
        for codes, d_embedded in (
            (done.codes, to_inputs(d_first, self._merged())),
            (done.constants[0], d_biases[0] @ self.fixed),
        ):
            added = d_table, codes.ravel(), d_embedded.reshape(-1, width)
            d_table = lax.platform_dependent(*added, cpu=add_by_scatter, default=add_by_product)
        gradient = {
            "table": d_table,
            "first": to_kernel(d_first, self._embed(done.codes, factors)),
            "second": to_kernel(d_second, done.first),
            "third": to_kernel(d_third, done.second),
            "small": jnp.concatenate([part.ravel() for part in d_small]),
        }
        # Weights that are written only after every read of them need no copy.
        gradient, d_bias, constants = stored((gradient, d_biases[0], self._embed(done.constants[:1])))
        gradient["echoes"] = jnp.broadcast_to(gradient["first"][:, :width], self.echoes.shape)
        gradient["fixed"] = d_bias[:, None] * constants
        return {"params": gradient}

    def _embed(self, codes: Array, dtype: Any = jnp.float32) -> Array:
        table = _rounded(self.table, dtype)
        return stored(table.at[codes.ravel()].get(**IN_BOUNDS)).reshape(len(codes), -1)

    def _merged(self) -> Array:
        """The kernel of the varying bytes, with the echoes' added to the input's."""
        return self.first + jnp.pad(self.echoes.sum(0), ((0, 0), (0, self.first.shape[1] - self.width)))

    def _mask(self, shape: tuple[int, ...], seed: Array | None, layer: int) -> Array:
        if seed is None:
            return jnp.ones(shape)
        rate = self.dropouts[layer]
        return (noise.bits(noise.fold(seed, layer), shape) >= np.uint32(rate * 2**32)) / (1 - rate)


def add_by_scatter(table: Array, places: Array, rows: Array) -> Array:
    return table.at[places].add(rows, **IN_BOUNDS)


def add_by_product(table: Array, places: Array, rows: Array) -> Array:
    """The same sum. On an accelerator, a scatter that must repeat exactly may run one row at a time."""
    return table + jax.nn.one_hot(places, len(table), axis=0) @ rows


def _columns(rows: Array, places: Iterable[int]) -> Array:
    chosen = [rows[:, :0]] + [rows[:, place : place + 1] for place in places]
    return lax.concatenate(chosen, 1).astype(jnp.int32)


def _rounded(array: Array, dtype: Any) -> Array:
    return array if array.dtype == dtype else stored(array.astype(dtype))


def _product(left: Array, right: Array, factors: Any, axis: int) -> Array:
    """The matrix product over the last axis of `left` and the given one of `right`."""
    left, right = _rounded(left, factors), _rounded(right, factors)
    return lax.dot_general(left, right, (((1,), (axis,)), ((), ())), preferred_element_type=jnp.float32)


def _thin_product(left: Array, right: Array) -> Array:
    """`left @ right` for a few inner terms. Written out, it joins the loop of its user."""
    terms = [left[:, i : i + 1] * right[i] for i in range(len(right))]
    return sum(terms[1:], terms[0])
