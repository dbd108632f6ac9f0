"""What holds for both halves of the transfer suite."""

import pytest

import env

from ..playing import questions

HALVES = [env.TRANSFER_TUNING, env.TRANSFER_HELD_OUT]


def test_the_halves_have_twenty_tasks_each_apart_from_the_curriculum():
    assert [len(half) for half in HALVES] == [20, 20]
    assert len({*env.TASKS, *HALVES[0], *HALVES[1]}) == 86


@pytest.mark.parametrize("name", [*HALVES[0], *HALVES[1]])
def test_a_correction_shows_the_answer_and_feedback_ends_alike(name):
    asked = questions(name, 200)
    assert all(question.answer[:-1] in question.correction for question in asked)
    assert len({feedback[-1] for each in asked for feedback in (each.praise, each.correction)}) == 1
    assert len({question.text[-1] for question in asked}) == len({each.answer[-1] for each in asked}) == 1
    assert all(question.text[-1] not in question.text[:-1] for question in asked)
    assert len({(each.text, each.answer) for each in asked}) == len({each.text for each in asked})


@pytest.mark.parametrize("half", HALVES, ids=["tuning", "held-out"])
def test_stop_bytes_and_feedback_endings_vary_and_few_tasks_can_be_memorised(half):
    firsts = [questions(name, 1)[0] for name in half]
    assert len({question.answer[-1] for question in firsts}) >= 12
    assert len({question.praise[-1] for question in firsts}) >= 10
    variety = [
        len({(each.text, each.answer) for n in range(100) for each in questions(name, 10, instance=n)})
        for name in half
    ]
    assert sum(count < 500 for count in variety) <= 2
