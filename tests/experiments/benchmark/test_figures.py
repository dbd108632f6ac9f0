import pytest

from experiments.benchmark.figures import Figure, tenfold


@pytest.mark.parametrize(
    ("ratio", "target", "ending"),
    [
        (3.0, {"at_least": 3}, "| 3.00 times | at least 3: met |"),
        (2.999, {"at_least": 3}, "| at least 3: MISSED |"),
        (15_000, {"at_most": 15_000}, "| 15,000 times | at most 15,000: met |"),
        (13.1, {"at_most": 13}, "| 13.1 times | at most 13: MISSED |"),
        (1.0, {}, "| 1.00 times |  |"),
        (None, {"at_least": 3}, "| no baseline | at least 3 |"),
    ],
)
def test_a_line_says_whether_its_target_is_met(ratio, target, ending):
    assert Figure("work", "measured", ratio, "times", **target).line().endswith(ending)


def test_ten_times_the_work_may_take_eleven_times_as_long():
    assert (tenfold("work", 2, 22).met, tenfold("work", 2, 23).met) == (True, False)
