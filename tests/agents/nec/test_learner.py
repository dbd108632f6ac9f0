import dataclasses

import flax.linen as nn
import jax
import numpy as np
import pytest

from agents.interface import Observation
from agents.nec import learner as episodic
from agents.nec.learner import NECLearner
from agents.values.compiled import CompiledLearner
from agents.values.learner import GOES_ON, TERMINATED, TRUNCATED


class Scale(nn.Module):
    """At first the key is the observation."""

    @nn.compact
    def __call__(self, observations):
        return observations * self.param("factor", nn.initializers.ones, ())


PAPER = NECLearner(
    Scale(),
    Observation((1,), np.float32),
    actions=2,
    capacity=32,
    neighbours=4,
    horizon=2,
    discount=0.5,
    alpha=0.25,
    batch_size=4,
    replay_capacity=1,
    learning_rate=0.01,
    memory_learning_rate=0.001,
)
OURS = dataclasses.replace(PAPER, rehearsal=0.5, leave_out=True, rekey=True, memory_learning_rate=0)
FIRST_STEP = 10**0.5  # Of RMSProp, in units of the rate, whatever the gradient's size.


def play(values, *episodes):
    """An episode is its first observation, (action, reward, observation) for each step, and its ending."""
    for first, *steps, ending in episodes:
        values.step([first], 1, 999)
        for place, (action, reward, observation) in enumerate(steps, 1):
            values.step([observation], action, reward, ending if place == len(steps) else GOES_ON)
    return values


def idle(values, calls=2):
    """Calls that add no step, and let the last ones be written."""
    for _ in range(calls):
        values.step([0], 0, 0, TRUNCATED)
    return values


def frozen(learner):
    values = CompiledLearner(learner, 0)
    values.frozen = True
    return values


def stored(values, action=0):
    memory = jax.device_get(values.state.memory)
    count = memory.count[action]
    return dict(
        zip(memory.keys[action, 0, :count].tolist(), memory.values[action, :count].tolist(), strict=True)
    )


def ended(observation, reward):
    return observation, (0, reward, -1), TERMINATED


def factor(values):
    return float(values.state.params["params"]["factor"])


def test_targets_are_n_step_returns_completed_by_the_best_value():
    values = idle(play(frozen(PAPER), ended(5, 16)))  # From now on, action 0 is worth 16 everywhere.
    idle(play(values, (1, (1, 1, 2), (1, 2, 3), (1, 4, 4), TERMINATED)))
    assert stored(values, 0) == {5: 16}
    assert stored(values, 1) == {1: 1 + 2 / 2 + 16 / 4, 2: 2 + 4 / 2, 3: 4}


def test_truncation_is_no_terminal_state_and_no_return_runs_into_the_next_episode():
    values = idle(play(frozen(PAPER), ended(5, 16)))
    idle(play(values, (1, (1, 1, 2), (1, 2, 3), TRUNCATED), (7, (1, 100, 8), TERMINATED)))
    assert stored(values, 1) == {1: 1 + 2 / 2 + 16 / 4, 2: 2 + 16 / 2, 7: 100}


def test_a_state_seen_again_moves_by_alpha():
    assert stored(idle(play(frozen(PAPER), ended(5, 16), ended(5, 8)))) == {5: 14}


def test_updates_before_anything_is_stored_change_nothing():
    for learner in (PAPER, OURS):
        values = idle(CompiledLearner(learner, 0), 5)
        assert factor(values) == 1
        assert not any(np.any(array) for array in values.state.memory._replace(used=0))


def test_gradients_reach_the_encoder_the_keys_and_the_values():
    values = idle(play(frozen(PAPER), ended(1.0, 0), ended(1.0625, 10)))
    assert stored(values) == {1: 0, 1.0625: 10} and factor(values) == 1
    values.frozen = False
    idle(values, 1)
    # The estimate at 1.0625 is below 10. So both values rise, and the query and the worse key part.
    (worse, low), (_, high) = stored(values).items()
    step = 0.001 * FIRST_STEP
    assert (worse, low, high) == pytest.approx((1 - step, step, 10 + step), abs=1e-5)
    assert factor(values) == pytest.approx(1 + 0.01 * FIRST_STEP)


def test_each_estimate_is_compared_with_its_own_target_alone():
    """Broadcasting [B] against [B, 1] would pull both values toward the batch's mean."""
    learner = dataclasses.replace(PAPER, replay_capacity=8, batch_size=16)
    values = idle(play(frozen(learner), ended(1, 0), (1, (1, 10, 2), TERMINATED)))
    values.frozen = False
    idle(values, 5)
    assert (stored(values, 0), stored(values, 1)) == ({1: 0}, {1: 10})


def test_rehearsal_completes_an_old_return_with_what_was_learned_since():
    learner = dataclasses.replace(OURS, replay_capacity=8, batch_size=16)
    values = idle(play(frozen(learner), (1, (1, 1, 5), TRUNCATED), ended(5, 16)))
    assert stored(values, 1) == {1: 1}
    values.frozen = False
    idle(values, 1)
    assert stored(values, 1) == {1: (1 + (1 + 16 / 2)) / 2}


def test_leaving_its_own_entry_out_makes_a_state_learn_from_the_others():
    values = idle(play(frozen(OURS), ended(1, 0), ended(4, 10), ended(2, 10)))
    values.frozen = False
    idle(values, 1)
    # Its neighbours give 2 for the state at 2, whose own entry would have hidden the error of 8.
    weights = np.array([1 / 1.001, 1 / 4.001]) / (1 / 1.001 + 1 / 4.001)
    gradients = 2 * (10 * weights[1] - 10) * weights
    np.testing.assert_allclose(values.state.memory.moments[0, :3, 1], [*0.1 * gradients**2, 0], rtol=1e-4)

    moved = factor(values)
    assert moved == pytest.approx(1 + 0.01 * FIRST_STEP)
    assert list(stored(idle(values, 1))) == pytest.approx([1, 4, 2 * moved])  # The replayed state's new key.


def test_rehearsal_leaves_alone_the_entry_that_took_a_replayed_states_slot():
    values = idle(play(frozen(OURS), ended(1, 10)))
    memory = values.state.memory
    other = memory._replace(hashes=memory.hashes + 1, keys=memory.keys + 2, values=memory.values + 3)
    values.state, values.frozen = values.state._replace(memory=other), False
    assert stored(idle(values, 1)) == {3: 13}


def test_the_memory_grows_with_its_entries_up_to_its_capacity_and_a_checkpoint_holds_it(monkeypatch):
    monkeypatch.setattr(episodic, "FIRST_SLOTS", 2)
    learner = dataclasses.replace(PAPER, capacity=90)
    values = frozen(learner)
    idle(play(values, *(ended(number, number) for number in range(60))))
    assert values.state.memory.slots == 64
    idle(play(values, *(ended(number, number) for number in range(60, 90))))
    assert values.state.memory.slots == 96
    assert stored(values) == {number: number for number in range(90)}

    restored = frozen(learner)
    restored.set_state(values.get_state())
    assert stored(restored) == stored(values)
    idle(play(restored, ended(500, 1), ended(501, 1)))
    assert len(stored(restored)) == 90 and {500, 501} < stored(restored).keys()
