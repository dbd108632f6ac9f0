import jax
import numpy as np
import pytest

from agents.values import returns
from agents.values.learner import GOES_ON, TERMINATED, TRUNCATED

n_step = jax.jit(returns.n_step, static_argnums=2)


@pytest.mark.parametrize(
    ("endings", "total", "weight", "last"),
    [
        ([GOES_ON, GOES_ON, GOES_ON], 1 + 2 / 2 + 8 / 4, 1 / 8, 2),
        ([GOES_ON, GOES_ON, TERMINATED], 1 + 2 / 2 + 8 / 4, 0, 2),
        ([GOES_ON, TERMINATED, GOES_ON], 1 + 2 / 2, 0, 1),
        ([GOES_ON, TRUNCATED, GOES_ON], 1 + 2 / 2, 1 / 4, 1),
        ([TRUNCATED, GOES_ON, TERMINATED], 1, 1 / 2, 0),
    ],
)
def test_a_return_ends_with_its_episode_and_only_termination_drops_the_value(endings, total, weight, last):
    assert n_step(np.float32([1, 2, 8]), np.int32(endings), 0.5) == pytest.approx((total, weight, last))


def test_without_discount_only_the_first_reward_counts():
    assert n_step(np.float32([3, 2, 8]), np.zeros(3, np.int32), 0.0)[:2] == (3, 0)
