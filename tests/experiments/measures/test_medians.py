import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.measures.medians import Bounds, interval_rank, median, observed


def test_the_median_of_finished_seeds_is_the_ordinary_one():
    assert median([observed(n) for n in (30, 10, 20)]).value == 20
    assert median([observed(n) for n in (40, 30, 10, 20)]).value == 25


def test_unfinished_seeds_rank_last_and_are_not_dropped():
    result = median([observed(10), observed(20), observed(90), observed(100, False), observed(0, False)])
    assert (result.value, result.text(), result.high) == (90, "≤ 90", None)
    assert median([*map(observed, range(10, 60, 10)), observed(60, False)]).interval_text() == "10 to ∞"


def test_with_half_the_seeds_unfinished_the_median_is_only_a_lower_bound():
    result = median([observed(10), observed(20), observed(1000, False), observed(1000, False)])
    assert (result.bound, result.value, result.text()) == ("at least", 510, "> 510")


def test_five_seeds_have_no_interval():
    assert median([observed(7)] * 5).fields("steps") == {
        "steps": 7,
        "steps_bound": "exact",
        "steps_low": None,
        "steps_high": None,
    }


def test_the_ranks_are_those_of_the_sign_tests_table():
    assert [interval_rank(seeds) for seeds in (5, 6, 8, 9, 12, 20, 30, 100)] == [0, 1, 1, 2, 3, 6, 10, 40]


@pytest.mark.parametrize("seeds", [6, 7, 9, 10, 17, 30])
def test_the_interval_holds_the_true_median_95_times_in_100(seeds):
    samples = np.random.default_rng(seeds).lognormal(0, 2, (2000, seeds))  # Its median is 1.
    found = [median(list(map(observed, sample))) for sample in samples.tolist()]
    covered = np.mean([each.low <= 1 <= each.high for each in found])
    assert 0.94 <= covered <= 0.995  # The simulation's own standard error is 0.005.


@given(st.lists(st.integers(1, 1000), min_size=6, max_size=12), st.integers(1, 1000))
def test_censoring_never_excludes_the_true_median(steps, limit):
    seen = [observed(min(n, limit), n <= limit) for n in steps]
    result = median(seen)
    assert result.low <= result.least <= np.median(steps) <= result.most
    assert result == median(random.Random(0).sample(seen, len(seen)))


def test_a_ratio_of_censored_values_is_bounded_on_one_side_or_on_none():
    assert observed(50).over(observed(100)) == Bounds(0.5, 0.5)
    assert observed(50).over(observed(100, False)) == Bounds(0, 0.5)
    assert observed(100, False).over(observed(50)) == Bounds(2, math.inf)
    assert observed(100, False).over(observed(0, False)) == Bounds(0, math.inf)
