import jax
import numpy as np
import pytest

from agents.values import returns
from agents.values.learner import GOES_ON, TERMINATED, TRUNCATED

n_step, lambda_returns = jax.jit(returns.n_step), jax.jit(returns.lambda_returns)


@pytest.mark.parametrize(
    ("endings", "total", "weight", "steps"),
    [
        ([GOES_ON, GOES_ON, GOES_ON], 1 + 2 / 2 + 8 / 4, 1 / 8, 3),
        ([GOES_ON, GOES_ON, TERMINATED], 1 + 2 / 2 + 8 / 4, 0, 3),
        ([GOES_ON, TERMINATED, GOES_ON], 1 + 2 / 2, 0, 2),
        ([GOES_ON, TRUNCATED, GOES_ON], 1 + 2 / 2, 1 / 4, 2),
        ([TRUNCATED, GOES_ON, TERMINATED], 1, 1 / 2, 1),
    ],
)
def test_a_return_ends_with_its_episode_and_only_termination_drops_the_value(endings, total, weight, steps):
    endings = np.int32(endings)
    found = n_step(np.float32([1, 2, 8]), np.float32(0.5 * (endings != TERMINATED)), endings)
    assert found == pytest.approx((total, weight, steps))


@pytest.mark.parametrize(
    ("trace", "expected"),
    [(0, [1 + 10 / 2, 2 + 20 / 2]), (1, [1 + 22 / 2, 2 + 40 / 2]), (0.5, [1 + (5 + 8.5) / 2, 2 + 30 / 2])],
)
def test_lambda_mixes_the_next_value_with_the_next_return(trace, expected):
    rewards, discounts, values, traces = np.float32([[1, 2], [0.5, 0.5], [10, 20], [trace, trace]])
    assert lambda_returns(rewards, discounts, values, traces, np.float32(40)).tolist() == expected
