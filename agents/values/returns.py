"""Returns over several steps, which end with their episode."""

import jax.numpy as jnp
from jax import Array, lax

from agents.values.learner import GOES_ON

UNROLLED_STEPS = 16
"""A loop costs time to run, and its steps written out cost time to compile."""


def lambda_returns(r_t: Array, discount_t: Array, v_t: Array, lambda_t: Array, last: Array) -> Array:
    """G = r + discount ((1 - lambda) v + lambda G'), from the last step back (Peng and Williams 1996).

    The arguments are [steps, ...] and tell of the next state, whose value is `v_t`. `last` [...] is the
    return that follows the last step. With every lambda at 1 these are N-step returns.
    """

    def step(later: Array, terms: tuple[Array, Array]) -> tuple[Array, Array]:
        return (earlier := terms[0] + terms[1] * later), earlier

    assert r_t.shape == discount_t.shape == v_t.shape == lambda_t.shape
    terms = r_t + discount_t * (1 - lambda_t) * v_t, discount_t * lambda_t
    return lax.scan(step, last, terms, reverse=True, unroll=UNROLLED_STEPS)[1]


def n_step(r_t: Array, discount_t: Array, ending_t: Array) -> tuple[Array, Array, Array]:
    """The parts of an N-step return, from the next N steps [N, ...].

    They are the discounted sum of the rewards, the weight of the value that completes it, and the number
    of steps to the observation that has this value. An episode's last observation is the furthest.
    """
    counts = ending_t == GOES_ON
    counts = jnp.cumprod(jnp.concatenate([jnp.ones_like(counts[:1]), counts[:-1]]), 0) > 0
    weights = jnp.cumprod(jnp.where(counts, discount_t, 1), 0)
    total = r_t[0] + (counts[1:] * weights[:-1] * r_t[1:]).sum(0)
    return total, weights[-1], counts.sum(0)
