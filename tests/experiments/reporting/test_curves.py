from pathlib import Path

import numpy as np
import pytest

from experiments import launch
from experiments.measures.collection import EPISODE
from experiments.measures.groups import Group
from experiments.records import Record
from experiments.reporting import curves
from experiments.settings import CurriculumSettings


def group_of(results):
    return Group("a", [Record(Path(), result, CurriculumSettings()) for result in results])


def at(curve, step):
    index = np.searchsorted(curve.steps, step, "right") - 1
    return curve.low[index], curve.median[index], curve.high[index]


def test_the_line_is_the_median_count_and_the_band_holds_every_seed():
    passes = ([10, 20, 30], [15, 50], [])
    curve = curves.tasks_passed(
        group_of({"steps": 60, "tasks": [{"passed": True, "passed_at": n} for n in each]} for each in passes)
    )
    assert [at(curve, step) for step in (9, 10, 15, 30, 60)] == [
        (0, 0, 0),
        (0, 0, 1),
        (0, 1, 1),
        (0, 1, 3),
        (0, 2, 3),
    ]
    assert (curve.label, curve.steps[-1]) == ("a (3 seeds)", 60)


def test_with_many_seeds_the_band_leaves_out_a_tenth_on_each_side():
    curve = curves.mean_return(group_of({"episodes": np.array([(5, n)], EPISODE)} for n in range(21)), 3)
    assert at(curve, 5) == (2, 10, 18)


def test_a_learning_curve_is_the_mean_of_the_last_episodes():
    curve = curves.mean_return(group_of([{"episodes": np.array([(10, 1), (10, 3), (10, 8)], EPISODE)}]), 2)
    assert [at(curve, step)[1] for step in (10, 25, 30)] == [1, 2, 5.5]


class Sudden:
    """Takes whole turns, and echoes from its 41st question on."""

    def __init__(self):
        self.questions = 0

    def answer(self, question):
        self.questions += 1
        return question if self.questions > 40 else "#"


def test_the_accuracy_of_whole_turns_is_known_within_an_instance(tmp_path):
    run = launch.run(CurriculumSettings(tasks=["micro4"], max_questions=48), tmp_path, Sudden())
    accuracy = curves.accuracy(Group("a", [run]))
    assert [at(accuracy, step)[1] for step in (5, 40, 44)] == pytest.approx([0, 0, 1])


class Improving:
    """On micro4 it echoes one question in four, and from step 1,000 on three in four."""

    def __init__(self):
        self.steps = 0

    def step(self, byte, reward):
        self.steps += 1
        return byte if self.steps % 4 < (1 if self.steps <= 1000 else 3) else 0

    def scalars(self):
        return {"loss": 1000 / self.steps, "lost": float("nan")}


def test_a_learner_that_passes_nothing_has_a_curve_of_accuracy_and_of_its_own_numbers(tmp_path):
    settings = CurriculumSettings(tasks=["micro4", "micro4"], patience=1000, skip_stuck=True)
    group = Group("a", [launch.run(settings, tmp_path, Improving())])
    accuracy = curves.accuracy(group)
    assert [at(accuracy, step)[1] for step in (500, 1000, 1110, 2000)] == pytest.approx(
        [0.25, 0.25, 0.75, 0.75], abs=0.01
    )
    ((name, loss),) = curves.scalars(group).items()
    assert (name, at(loss, 100)[1], at(loss, 2000)[1]) == ("loss", 10, 0.5)
