import pytest

from experiments.chance import at_chance


@pytest.mark.parametrize(
    ("task", "right", "questions", "expected"),
    [
        ("mini3", 33, 62, True),  # a constant answer, lucky in the end
        ("mini3", 60, 100, True),  # two standard errors are 10 of 100
        ("mini3", 61, 100, False),
        ("mini3", 5, 5, False),  # the player told the rules
        ("mini3", 2, 2, True),
        ("micro1", 33, 62, False),
        ("minimum", 33, 62, False),  # a user's task
    ],
)
def test_a_mini_task_is_at_chance_unless_it_clearly_beats_a_coin(task, right, questions, expected):
    assert at_chance(task, right, questions) is expected
