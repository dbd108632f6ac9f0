"""Cheap random bits for minibatches and dropout.

A JAX key costs a Threefry loop for each split and draw, which on a CPU outweighs a small network.
These bits are a hash of a counter, which XLA fuses into whatever uses them. A seed is uint32[2].
"""

import math

import jax
import numpy as np
from jax import Array, lax

GOLDEN = np.uint32(0x9E3779B9)


def seed_from(key: Array) -> Array:
    return jax.random.key_data(key)


def fold(seed: Array, number: Array | int) -> Array:
    """A seed for each `number`, unrelated to the others."""
    return _mix(seed + GOLDEN * lax.convert_element_type(number + 1, np.uint32))


def bits(seed: Array, shape: tuple[int, ...]) -> Array:
    """Uniform uint32 values."""
    counter = lax.iota(np.uint32, math.prod(shape)).reshape(shape)
    return _mix((counter * GOLDEN + seed[0]) ^ seed[1])


@jax.jit
def _mix(word: Array) -> Array:
    """The finaliser of MurmurHash3: each input bit flips each output bit about half the time."""
    word = lax.mul(lax.bitwise_xor(word, word >> 16), np.uint32(0x85EBCA6B))
    word = lax.mul(lax.bitwise_xor(word, word >> 13), np.uint32(0xC2B2AE35))
    return lax.bitwise_xor(word, word >> 16)
