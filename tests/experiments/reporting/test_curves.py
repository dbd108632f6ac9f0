from pathlib import Path

import numpy as np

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
