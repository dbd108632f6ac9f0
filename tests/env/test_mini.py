"""The rules of the mini-tasks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from .playing import MINI, Pupil, seeds

pytestmark = pytest.mark.parametrize("name", MINI)
few = settings(max_examples=10)
chatter = st.text(st.characters(max_codepoint=255, exclude_characters="."), max_size=8)


def begin(name, seed):
    pupil = Pupil(name, seed)
    return pupil, pupil.question, f"Wrong. The right answer is: {pupil.question.answer}"


def finish(pupil, reply=" "):
    """The instance's stream and its result, having checked that its only reward comes last."""
    while not pupil.results:
        pupil.send(reply)
    solved = pupil.results[0].solved
    assert pupil.rewards == [0] * (len(pupil.rewards) - 1) + [int(solved)]
    assert (pupil.results[0].questions, pupil.results[0].right) == (1, int(solved))
    return pupil.heard[:-1], solved


@few
@given(seed=seeds, prefix=chatter, noise=st.sampled_from(" xe\0"))
def test_an_answer_that_ends_in_the_truth_is_praised_whatever_else_is_said(name, seed, prefix, noise):
    pupil, question, _ = begin(name, seed)
    pupil.send(noise * (len(question.text) - 1) + prefix + question.answer)
    waits = " " * (len(prefix + question.answer) - 1)
    assert finish(pupil, noise) == (question.text + waits + question.praise + " ", True)


@few
@given(seed=seeds, answer=chatter | st.sampled_from(["true", "false", "rue", "alse", "true ", "False"]))
def test_any_other_answer_is_corrected_and_stops_change_nothing_then(name, seed, answer):
    pupil, question, correction = begin(name, seed)
    answer += "!" * answer.endswith(question.answer[:-1])
    pupil.listen()
    pupil.send(answer + ".")
    assert finish(pupil, ".") == (question.text + " " * len(answer) + correction + " ", False)


def test_an_answer_begun_before_the_questions_last_byte_does_not_count(name):
    pupil, question, _ = begin(name, 0)
    pupil.send(" " * (len(question.text) - 2) + question.answer)
    assert finish(pupil)[1] is False


@few
@given(seed=seeds, at=st.integers(0, 100))
def test_a_stop_during_the_question_is_corrected_directly(name, seed, at):
    pupil, question, correction = begin(name, seed)
    pupil.send(" " * (at % (len(question.text) - 1)) + ".")
    assert finish(pupil) == (question.text + correction + " ", False)


@few
@given(seed=seeds, at=st.integers(0, 100))
def test_a_stop_during_the_praise_is_corrected_after_it(name, seed, at):
    pupil, question, correction = begin(name, seed)
    pupil.listen()
    pupil.send(question.answer + " " * (at % (len(question.praise) - 1)) + ".")
    stream, solved = finish(pupil)
    assert stream.endswith(f" {question.praise}{correction} ") and not solved


def test_the_replies_to_the_last_two_bytes_are_not_read(name):
    pupil, question, _ = begin(name, 0)
    pupil.listen()
    pupil.send(question.answer + " " * (len(question.praise) - 1) + "..")
    assert pupil.teacher.ended.solved


@pytest.mark.parametrize(("last_step", "solved"), [(2_999, True), (3_000, False)])
def test_the_three_thousandth_reply_is_too_late(name, last_step, solved):
    pupil, question, correction = begin(name, 0)
    pupil.send(question.answer.rjust(last_step))
    feedback = question.praise if solved else correction
    assert finish(pupil) == (question.text.ljust(last_step) + feedback + " ", solved)
