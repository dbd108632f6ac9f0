import dataclasses

import flax.linen as nn
import jax
import numpy as np
import pytest

from agents.interface import Observation
from agents.nec.learner import NECLearner
from agents.nec.settings import NECSettings
from agents.values.compiled import CompiledLearner
from agents.values.estimator import Estimator
from agents.values.learner import GOES_ON, TERMINATED, TRUNCATED


class Scale(nn.Module):
    """At first the key is the observation."""

    normalise = False
    actions = 0

    @nn.compact
    def __call__(self, inputs):
        return inputs * self.param("factor", nn.initializers.ones, ()), inputs[:, :0]


def learner(**changes):
    given = {"capacity": 64, "key_size": 1, "neighbours": 4, "horizon": 2, "discount": 0.5, "alpha": 0.25}
    given |= {"batch_size": 16, "update_period": 1} | changes
    settings = NECSettings(**given).completed(Observation((1,), np.dtype(np.float32)))
    return NECLearner(Estimator(Scale(), Observation((1, 1), np.float32), 0.01, "rmsprop"), 2, settings)


PAPER = learner(preset="paper", replay_capacity=8)
OURS = learner(replay_capacity=64, reach=0.0, optimism=0.5, trace=1.0)
FIRST_STEP = 10**0.5  # Of RMSProp, in units of the rate, whatever the gradient's size.


def play(values, *episodes):
    """An episode is its first observation, (action, reward, observation) for each step, and its ending."""
    for first, *steps, ending in episodes:
        values.step([[first]], 1, 999)
        for place, (action, reward, observation) in enumerate(steps, 1):
            values.step([[observation]], action, reward, ending if place == len(steps) else GOES_ON)
    return idle(values)


def idle(values, calls=2):
    """Calls that add no step, and let the last ones be written."""
    for _ in range(calls):
        values.step([[0]], 0, 0, TRUNCATED)
    return values


def frozen(learner):
    values = CompiledLearner(learner, 0)
    values.frozen = True
    return values


def taught(values, updates):
    values.frozen = False
    return idle(values, updates)


def stored(values, action=0):
    memory = jax.device_get(values.state.memory)
    places = slice(action, 2 * memory.count[action], 2)
    return dict(zip(memory.keys[0, places].tolist(), memory.entries.value[places].tolist(), strict=True))


def ended(observation, reward, action=0):
    return observation, (action, reward, -1), TERMINATED


def factor(values):
    return float(values.state.weights.params["factor"])


def test_targets_are_n_step_returns_completed_by_the_best_value():
    values = play(frozen(PAPER), ended(5, 16))  # From now on, action 0 is worth 16 everywhere.
    play(values, (1, (1, 1, 2), (1, 2, 3), (1, 4, 4), TERMINATED))
    assert stored(values, 0) == {5: 16}
    assert stored(values, 1) == {1: 1 + 2 / 2 + 16 / 4, 2: 2 + 4 / 2, 3: 4}


def test_truncation_is_no_terminal_state_and_no_return_runs_into_the_next_episode():
    values = play(frozen(PAPER), ended(5, 16))
    play(values, (1, (1, 1, 2), (1, 2, 3), TRUNCATED), ended(7, 100, action=1))
    assert stored(values, 1) == {1: 1 + 2 / 2 + 16 / 4, 2: 2 + 16 / 2, 7: 100}


def test_in_the_paper_a_state_seen_again_moves_by_alpha():
    assert stored(play(frozen(PAPER), ended(5, 16), ended(5, 8))) == {5: 14}


def test_with_counted_visits_a_value_is_the_mean_of_its_returns_until_that_moves_less_than_alpha():
    values = play(frozen(OURS), *(ended(5, reward) for reward in (16, 8, 0, 0)))
    assert stored(values) == {5: 6}
    assert stored(play(values, ended(5, 10))) == {5: 6 + (10 - 6) / 4}


@pytest.mark.parametrize(("learner", "key"), [(PAPER, 5), (OURS, 10)], ids=["no-rekey", "rekey"])
def test_a_known_state_is_found_though_its_key_has_drifted_and_only_rekey_gives_it_the_new_one(learner, key):
    values = play(frozen(learner), ended(5, 16))
    state = values.state
    values.state = state._replace(weights=state.weights._replace(params={"factor": jax.numpy.float32(2)}))
    assert list(stored(play(values, ended(5, 8)))) == [key]


@pytest.mark.parametrize("learner", [PAPER, OURS])
def test_updates_before_anything_is_stored_change_nothing(learner):
    values = idle(CompiledLearner(learner, 0), 5)
    memory = values.state.memory
    assert factor(values) == 1
    assert not any(np.any(array) for array in (memory.keys, memory.count, memory.entries.value))


def test_gradients_reach_the_encoder_the_keys_and_the_values():
    values = play(frozen(PAPER), ended(1.0, 0), ended(1.0625, 10))
    assert stored(values) == {1: 0, 1.0625: 10} and factor(values) == 1
    # Each estimate lies between the two returns. So the keys part, and so do the values.
    (worse, low), (better, high) = stored(taught(values, 1)).items()
    step = 0.001 * FIRST_STEP
    assert (worse, better, low, high) == pytest.approx((1 - step, 1.0625 + step, -step, 10 + step), abs=1e-5)
    assert abs(factor(values) - 1) == pytest.approx(0.01 * FIRST_STEP, rel=1e-3)


def test_each_estimate_is_compared_with_its_own_target_alone():
    """Broadcasting [B] against [B, 1] would pull both values toward the batch's mean."""
    values = taught(play(frozen(PAPER), ended(1, 0), ended(1, 10, action=1)), 3)
    assert (stored(values, 0), stored(values, 1)) == ({1: 0}, {1: 10})


def test_rehearsal_completes_an_old_return_with_what_was_learned_since():
    values = idle(play(frozen(OURS), (1, (1, 1, 5), TRUNCATED), ended(5, 16), ended(5, 16)), 4)
    assert list(stored(values, 1).values()) == [1]
    assert list(stored(taught(values, 1), 1).values()) == [1 + 16 / 2]


def test_a_step_and_those_around_it_are_left_out_of_its_estimate():
    together = taught(play(frozen(OURS), ended(1, 0), ended(4, 10), ended(2, 10)), 3)
    apart = frozen(OURS)
    for episode in (ended(1, 0), ended(4, 10), ended(2, 10)):
        idle(play(apart, episode), 8)
    assert factor(together) == 1 != factor(taught(apart, 3))


def test_rehearsal_leaves_alone_the_entry_that_took_a_replayed_states_place():
    values = play(frozen(OURS), ended(1, 10))
    memory, entries = values.state.memory, values.state.memory.entries
    other = entries._replace(hash=entries.hash + 1, value=entries.value + 3)
    values.state = values.state._replace(memory=memory._replace(keys=memory.keys + 2, entries=other))
    assert stored(taught(values, 3)) == {3: 13}


def test_optimism_favours_the_untried_action_of_a_familiar_state_and_is_not_evaluated():
    values = play(frozen(OURS), ended(9, 100), *[ended(5, 10)] * 3)
    # Three visits give half of the strength, 0.5. The action that has had them gets a quarter of that.
    assert values.step([[5]], 0, 0) == pytest.approx([10 + 90 / 16, 100 / 4], abs=0.01)
    values.evaluating = True
    assert values.step([[5]], 0, 0) == pytest.approx([10, 0], abs=0.01)


def test_a_full_memory_keeps_its_size():
    values = play(frozen(PAPER), *(ended(number, number) for number in range(1, 41)))
    assert len(stored(values)) == 32 and {39: 39, 40: 40}.items() < stored(values).items()


def test_the_preset_turns_off_every_addition_but_leaves_given_settings():
    settings = dataclasses.replace(NECSettings(preset="paper"), alpha=0.5)
    settings = settings.completed(Observation((84, 84), np.dtype(np.uint8)))
    assert (settings.horizon, settings.neighbours, settings.trace, settings.alpha) == (100, 50, 1, 0.5)
    additions = ("rehearsal", "reach", "optimism", "count_visits", "leave_out", "rekey", "anchor")
    assert settings.prior == "zero" and not any(getattr(settings, name) for name in additions)
