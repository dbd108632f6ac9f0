"""The rules of the micro-tasks, for each task that follows them."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import env

from .playing import MICRO, ONE_BYTE, Pupil, seeds

every_task = pytest.mark.parametrize("name", MICRO)
few = settings(max_examples=5)

PATIENT = ("micro6", "micro15", "micro19", "micro20")
SEVERAL_ANSWERS = ("micro13.1", "micro13.2")


def informed_at(name, seed):
    """K for a learner that gets everything wrong, worked out from the questions' text alone."""
    if name in ("micro1", "micro2"):
        return {"micro1": 70, "micro2": 27}[name]
    supply = env.find_task(name).ask(env.Draws(seed, name, 0))
    asked = [next(supply) for _ in range(500)]
    if asked[0].fact is None and name != "micro3":
        return 1
    keys = {each.text for each in asked if name != "micro3" or each.text.isalpha()}
    counts = Counter()
    for number, question in enumerate(asked, 1):
        counts[question.text] += 1
        if all(counts[key] >= (25 if name == "micro3" else 1) for key in keys):
            return number
    raise AssertionError("some key is never asked")


def result_after(name, seed, wrong):
    """How the instance ends when that many wrong answers are followed by right ones."""
    pupil = Pupil(name, seed)
    for _ in range(wrong):
        pupil.answer(right=False)
    while not pupil.results:
        pupil.answer(right=True)
    return pupil.results[0].solved, pupil.results[0].questions


@every_task
@few
@given(seed=seeds)
def test_ten_right_answers_solve_the_instance_and_the_stream_has_no_gaps(name, seed):
    pupil, stream, rewards = Pupil(name, seed), "", []
    for _ in range(10):
        assert not pupil.results
        question = pupil.answer(right=True)
        stream += question.text + " " * (len(question.answer) - 1) + question.praise
        rewards += [0] * (len(question.text) + len(question.answer) - 2) + [1] + [0] * len(question.praise)
    assert pupil.results == [(name, 0, True, False, 10, 10)]
    assert pupil.heard == stream + pupil.question.text
    assert pupil.rewards == rewards + [0] * (len(pupil.question.text) - 1)


@pytest.mark.parametrize("name", [name for name in MICRO if name not in SEVERAL_ANSWERS])
@settings(max_examples=10)
@given(seed=seeds, at=st.integers(0, 30), cut=st.integers(0, 2), added=st.binary(max_size=2))
def test_a_changed_answer_is_refused_and_corrected(name, seed, at, cut, added):
    pupil = Pupil(name, seed)
    pupil.listen()
    question = pupil.question
    right, at = question.answer, at % len(question.answer)
    changed = right[:at] + added.decode("latin-1") + right[at + cut :]
    if question.stop:
        changed = changed.partition(question.stop)[0] + question.stop
    else:
        changed = changed.ljust(len(right))[: len(right)]
    if changed == right:
        changed = ("\0" + right)[: None if question.stop else -1]

    assert pupil.send(changed) == [0] * (len(changed) - 1) + [-1]
    pupil.listen()
    waits = " " * (len(changed) - 1)
    assert pupil.heard == question.text + waits + question.feedback_if_wrong() + pupil.question.text


@pytest.mark.parametrize("name", ["micro1", "micro5.4", "micro7.2", "micro9.1"])
def test_no_other_byte_passes_for_the_first_of_an_answer(name):
    pupil = Pupil(name)
    for byte in range(256):
        pupil.listen()
        right = pupil.question.answer
        if chr(byte) != pupil.question.stop:
            assert (pupil.send(chr(byte) + right[1:])[-1] == 1) == (chr(byte) == right[0])
        pupil.teacher.reset()


@every_task
@settings(max_examples=3)
@given(seed=seeds, streak=st.integers(1, 9))
def test_a_wrong_answer_resets_the_streak(name, seed, streak):
    pupil = Pupil(name, seed)
    for right in [True] * streak + [False] + [True] * 10:
        assert not pupil.results
        pupil.answer(right)
    assert pupil.results == [(name, 0, True, False, streak + 11, streak + 10)]


@pytest.mark.parametrize("name", [name for name in MICRO if name not in ONE_BYTE])
@few
@given(seed=seeds, streak=st.integers(1, 9), at=st.integers(0, 200), byte=st.integers(0, 255))
def test_speaking_over_the_teacher_costs_one_and_resets_the_streak(name, seed, streak, at, byte):
    pupil = Pupil(name, seed)
    for _ in range(streak - 1):
        pupil.answer(right=True)
    pupil.listen()
    question = pupil.question
    pupil.send(question.answer)
    silent_steps = len(question.praise) + len(pupil.question.text) - 1

    assert pupil.send(" " * (at % silent_steps) + chr(byte).replace(" ", "!"))[-1] == -1
    while not pupil.results:
        pupil.answer(right=True)
    assert pupil.results[0].questions == streak + 10


@every_task
@settings(max_examples=3)
@given(seed=seeds)
def test_the_deadline_falls_fifty_questions_after_the_learner_is_informed(name, seed):
    deadline = informed_at(name, seed) + 50
    assert result_after(name, seed, wrong=deadline - 10) == (True, deadline)
    assert result_after(name, seed, wrong=deadline - 9) == (False, deadline + 1)


@every_task
@settings(max_examples=3)
@given(seed=seeds)
def test_the_cut_off_falls_on_the_stated_question(name, seed):
    cutoff = (3 if name in PATIENT else 2) * (informed_at(name, seed) + 51) + 1
    pupil = Pupil(name, seed)
    while not pupil.results:
        pupil.answer(right=False)
    (result,) = pupil.results
    assert not result.solved
    # The later cut-off of the patient tasks may lie beyond the time-out.
    timed_out = name in PATIENT and len(pupil.rewards) >= 10_000 and result.questions < cutoff
    assert result.questions == cutoff or timed_out


@pytest.mark.parametrize("name", ["micro1", "micro2", "micro3"])
@given(seed=seeds, wrong_first=st.integers(0, 10))
def test_right_answers_to_letters_inform_the_learner_where_there_is_no_feedback(name, seed, wrong_first):
    pupil, found, number = Pupil(name, seed), set(), wrong_first
    for _ in range(wrong_first):
        pupil.answer(right=False)
    while len(found) < (4 if name == "micro3" else 1) and not (name == "micro2" and number == 27):
        # Punctuation is echoed wrongly, so that no streak comes first.
        pupil.listen()
        counts = name == "micro1" or (pupil.question.text.isalpha() and pupil.question.text not in found)
        found |= {pupil.question.text} if counts else set()
        pupil.answer(right=counts)
        number += 1
    while not pupil.results:
        pupil.answer(right=False)
    assert pupil.results[0].questions == 2 * (number + 51) + 1


def test_a_streak_reached_before_the_learner_is_informed_solves_the_instance():
    @env.task
    def never_informed(rng):
        while True:
            yield env.Question("?", "a.", fact="one", facts=2)

    assert result_after(never_informed, 0, wrong=300) == (True, 310)


@pytest.mark.parametrize("solved", [True, False])
def test_the_last_feedback_is_scored_but_for_its_last_byte_and_cannot_change_the_result(solved):
    pupil = Pupil("micro7.1")
    for right in [False] * (0 if solved else 42) + [True] * 9:
        pupil.answer(right)
    pupil.send(pupil.question.answer)
    assert pupil.send("x" * len("correct! m.;")) == [-1] * 11 + [0]
    assert pupil.teacher.ended.solved is solved


@pytest.mark.parametrize("name", env.TASKS[22:40])
def test_the_ten_thousandth_reply_times_out_even_if_it_ends_an_answer(name):
    for last_step, scored in ((9_999, 1), (10_000, 0)):
        pupil = Pupil(name)
        pupil.answer(right=True)
        pupil.send(" " * (last_step - 1 - len(pupil.rewards)))
        assert not pupil.results
        assert abs(pupil.send(".")[0]) == scored
        assert pupil.results == ([(name, 0, False, False, 2, 1)] if last_step == 10_000 else [])


def test_the_time_out_waits_for_a_reply_inside_an_answer():
    pupil = Pupil("micro7.1")
    pupil.send(" " * 9_997 + ".")
    pupil.listen()
    assert not pupil.results and len(pupil.rewards) > 10_000
    assert pupil.send("m") == [0]
    assert pupil.teacher.ended.solved is False
    assert pupil.heard.endswith(".s")
