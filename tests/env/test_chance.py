import pytest

from env import chance


def row(right, trues, falses, passed=True):
    answers = {"true.": trues, "false.": falses}
    return {"passed": passed, "right": right, "questions": trues + falses, "answers": answers}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([row(2, 1, 1)], "too few answers"),  # A perfect player at a threshold of 2.
        ([row(5, 5, 0)], "too few answers"),  # A perfect player, or a constant one.
        ([row(6, 4, 3)], "too few answers"),
        ([row(2, 1, 1)] * 3, "above chance"),  # One time in 64 for a coin.
        ([row(9, 9, 3)], "at chance"),
        ([row(5300, 5300, 4700)], "at chance"),  # Six standard errors above a coin, and still a constant.
        ([row(60, 50, 50)], "at chance"),  # A coin has 60 or more with a chance of 2.8%, and 61 with 1.8%.
        ([row(61, 50, 50)], "above chance"),
        ([row(5, 5, 0), row(20, 20, 25, passed=False)], "at chance"),
        ([row(20, 20, 25, passed=False)], None),
        ([row(50, 0, 0) | {"answers": {}}], None),  # A micro-task.
    ],
)
def test_a_pass_is_judged_against_the_commonest_answer(rows, expected):
    assert chance.verdict(rows) == expected
