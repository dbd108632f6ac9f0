"""Cheap random bits for initial weights, minibatches and dropout.

JAX's usual keys cost a Threefry loop for each split and draw, which on a CPU outweighs a small network
both to run and to compile. These bits are a hash of a counter, which XLA fuses into whatever uses them.
A seed is uint32[2].
"""

import math

import jax
import numpy as np
from jax import Array, lax
from jax.extend.random import define_prng_impl

GOLDEN = np.uint32(0x9E3779B9)


def key_from(seed: Array) -> Array:
    """A key for `jax.random` and Flax that draws these bits."""
    return jax.random.wrap_key_data(seed, impl=_KEYS)


def seed_from(key: Array) -> Array:
    return jax.random.key_data(key)


def fold(seed: Array, number: Array | int) -> Array:
    """A seed for each `number`, unrelated to the others."""
    return mix(seed + GOLDEN * (lax.convert_element_type(number, np.uint32) + 1))


def bits(seed: Array, shape: tuple[int, ...]) -> Array:
    """Uniform uint32 values."""
    counter = lax.iota(np.uint32, math.prod(shape)).reshape(shape)
    return mix((counter * GOLDEN + seed[0]) ^ seed[1])


def uniform(seed: Array, count: int) -> Array:
    """Floats from 0 up to 1."""
    return (bits(seed, (count,)) >> 8) / np.float32(2**24)


@jax.jit
def mix(word: Array) -> Array:
    """The finaliser of MurmurHash3: a permutation of uint32 in which each bit moves every other."""
    word = lax.mul(lax.bitwise_xor(word, word >> 16), np.uint32(0x85EBCA6B))
    word = lax.mul(lax.bitwise_xor(word, word >> 13), np.uint32(0xC2B2AE35))
    return lax.bitwise_xor(word, word >> 16)


def _bits_of_width(seed: Array, width: int, shape: tuple[int, ...]) -> Array:
    if width <= 32:
        return bits(seed, shape).astype(f"uint{width}")
    return lax.bitcast_convert_type(bits(seed, (*shape, 2)), np.uint64)


_KEYS = define_prng_impl(
    key_shape=(2,),
    seed=lambda number: bits(fold(np.zeros(2, np.uint32), number), (2,)),  # type: ignore[arg-type]
    split=lambda seed, shape: bits(seed, (*shape, 2)),
    random_bits=_bits_of_width,
    fold_in=fold,
    name="counter hash",
)
