import flax.linen as nn
import jax
import numpy as np
import pytest

from agents import Observation
from agents.values.compiled import CompiledLearner
from agents.values.learner import TERMINATED, TRUNCATED
from agents.values.qlearning import QLearner, td_errors


class Table(nn.Module):
    """Q(state, action) is a parameter. It starts as [[1, 2], [3, 4]]."""

    @nn.compact
    def __call__(self, states):
        return self.param("q", lambda key: jax.numpy.array([[1.0, 2], [3, 4]]))[states]


def tabular(**changes):
    settings = {"discount": 0.5, "batch_size": 4, "replay_capacity": 8, "learning_rate": 0.1} | changes
    return CompiledLearner(QLearner(Table(), Observation((), np.int32), **settings), seed=0)


def table(values):
    return np.asarray(values.state.params["params"]["q"])


def gradient(values):
    """The latest one, if all before it were 0: Adam's mean is then a tenth of it."""
    return 10 * np.asarray(values.state.optimiser[-1][0].mu["params"]["q"])


def test_td_errors_on_paper():
    q_tm1, q_t = np.array([[1.0, 2], [3, 4]]), np.array([[10.0, 20], [-5, -6]])
    errors = jax.jit(td_errors)(q_tm1, np.array([0, 1]), np.array([1.0, -1]), np.array([0.9, 0]), q_t)
    np.testing.assert_allclose(errors, [1 + 18 - 1, -1 - 4])


@pytest.mark.parametrize(("ending", "target"), [(0, 7), (TRUNCATED, 7), (TERMINATED, 5)])
def test_only_the_action_taken_gets_a_gradient_and_only_termination_ends_the_return(ending, target):
    values = tabular()
    assert values.step(0, 0, 0).tolist() == [1, 2]
    values.step(1, 1, 5, ending)
    np.testing.assert_allclose(gradient(values), [[0, 2 * (2 - target)], [0, 0]], rtol=1e-5)


def test_adams_step_on_paper():
    values = tabular(weight_decay=0.01)
    values.frozen = True
    values.step(0, 0, 0)
    values.frozen = False
    chosen_from = values.step(1, 1, 5)
    np.testing.assert_allclose(gradient(values), [[0.01, -10 + 0.02], [0.03, 0.04]], rtol=1e-5)
    # The first step is the learning rate times the gradient's sign, and the choice comes after it.
    np.testing.assert_allclose(table(values), [[0.9, 2.1], [2.9, 3.9]], rtol=1e-5)
    np.testing.assert_allclose(chosen_from, [2.9, 3.9], rtol=1e-5)


def test_no_transition_joins_two_episodes():
    values = tabular()
    for percept in [(0, 0, 0), (1, 1, 5, TERMINATED), (0, 1, 99), (1, 0, 6)]:
        values.step(*percept)
    replay = values.state.replay
    assert np.asarray(replay.rows.r_t)[: int(replay.size)].tolist() == [5, 6]


def test_the_values_reach_the_fixed_point():
    values = tabular(learning_rate=0.1)
    for _ in range(400):
        latest = values.step(0, 1, 3)
    assert latest[1] == pytest.approx(3 / (1 - 0.5), abs=0.01)
