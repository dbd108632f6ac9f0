"""N-step returns, which end with their episode."""

import jax.numpy as jnp
from jax import Array

from agents.values.learner import GOES_ON, TERMINATED


def n_step(rewards: Array, endings: Array, discount: float) -> tuple[Array, Array, Array]:
    """The parts of an N-step target (Pritzel et al. 2017, equation 3), from the next N steps [N].

    They are the discounted sum of the rewards, the weight of the value that completes it, and the step
    whose observation has that value. A truncated episode is completed by its last observation's value,
    and a terminated one by nothing.
    """
    assert rewards.ndim == 1 and rewards.shape == endings.shape
    steps = jnp.arange(len(rewards))
    last = jnp.where(endings == GOES_ON, steps[-1], steps).min()
    total = jnp.where(steps <= last, discount**steps * rewards, 0).sum()
    return total, jnp.where(endings[last] == TERMINATED, 0, discount ** (last + 1)), last
