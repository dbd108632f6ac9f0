import itertools
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from agents.values.exploration import Exploration, greedy


def exploration(**changes):
    settings = {"epsilon": 0.2, "initial_epsilon": 1.0, "exploration_steps": 100, "longest_hold": 1} | changes
    return Exploration(SimpleNamespace(hold_exponent=2.0, **settings), Random(0))


def test_ties_for_the_best_action_are_broken_at_random():
    generator = Random(0)
    assert {greedy(np.float32([3, 1, 3]), generator) for _ in range(50)} == {0, 2}


def test_values_that_have_diverged_stop_the_run():
    with pytest.raises(FloatingPointError, match="no longer finite"):
        greedy(np.float32([1, np.nan]), Random(0))


@pytest.mark.parametrize(("steps", "share"), [(0, 1), (50, 0.6), (100, 0.2), (1000, 0.2)])
@pytest.mark.parametrize("first", [(0, False), (-1, True)], ids=["another reward", "an end"])
def test_the_share_of_random_steps_falls_in_a_line_once_there_is_something_to_learn(first, steps, share):
    explorer = exploration()
    for step in [(-1, False)] * 500 + ([first] + [(-1, False)] * steps)[:steps]:
        explorer.note(*step)
    assert explorer.share == pytest.approx(share)


@pytest.mark.parametrize("longest_hold", [1, 100])
def test_holding_actions_makes_long_runs_and_keeps_the_share(longest_hold):
    explorer = exploration(exploration_steps=0, longest_hold=longest_hold)
    actions = [explorer.choose(np.float32([0, 1])) for _ in range(50_000)]
    assert actions.count(0) / len(actions) == pytest.approx(0.1, abs=0.02)
    longest = max(len(list(run)) for action, run in itertools.groupby(actions) if action == 0)
    assert (longest > 20) == (longest_hold > 1)
