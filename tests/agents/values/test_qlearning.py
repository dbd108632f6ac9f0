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
    values = tabular(warm_up=1, weight_decay=0.01)
    values.step(0, 0, 0)
    chosen_from = values.step(1, 1, 5)
    np.testing.assert_allclose(gradient(values), [[0.01, -10 + 0.02], [0.03, 0.04]], rtol=1e-5)
    # The first step is the learning rate times the gradient's sign, and the choice comes after it.
    np.testing.assert_allclose(table(values), [[0.9, 2.1], [2.9, 3.9]], rtol=1e-5)
    np.testing.assert_allclose(chosen_from, [2.9, 3.9], rtol=1e-5)


@pytest.mark.parametrize(
    ("changes", "wanted"), [({"huber_delta": 1.0}, -1), ({"max_gradient_norm": 3.0}, -3)]
)
def test_a_large_error_is_limited(changes, wanted):
    values = tabular(**changes)
    values.step(0, 0, 0)
    values.step(1, 1, 5)
    assert gradient(values)[0, 1] == pytest.approx(wanted, rel=1e-5)


def test_no_transition_joins_two_episodes():
    values = tabular()
    for percept in [(0, 0, 0), (1, 1, 5, TERMINATED), (0, 1, 99), (1, 0, 6)]:
        values.step(*percept)
    replay = values.state.replay
    assert np.asarray(replay.rows.r_t)[: int(replay.size)].tolist() == [5, 6]


def test_the_target_network_gives_the_next_value_and_follows_at_its_period():
    values, targets = tabular(target_period=2, warm_up=1), []
    for _ in range(4):
        values.step(1, 1, 0)
        targets.append(float(values.state.target["params"]["q"][1, 1]))
        if len(targets) == 3:
            # Errors of 2 - 4 and then 2 - 3.9, the target staying at half of 4.
            assert gradient(values)[1, 1] == pytest.approx(0.9 * 4 + 3.8, rel=1e-5)
            second = table(values)[1, 1]
    assert targets == [4, 4, second, second]


def test_updates_wait_for_the_warm_up_and_keep_their_period():
    learner = tabular().learner
    due = QLearner(**vars(learner) | {"warm_up": 5, "update_period": 4}).update_due
    assert list(filter(due, range(17))) == [8, 12, 16]


def test_the_values_reach_the_fixed_point():
    values = tabular(learning_rate=0.1)
    for _ in range(400):
        latest = values.step(0, 1, 3)
    assert latest[1] == pytest.approx(3 / (1 - 0.5), abs=0.01)
