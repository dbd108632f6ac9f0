"""The stream: its order, its seeding, its scrambling, its saved state, and bad input."""

import itertools
import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import env

from .playing import NEVER, Pupil, seeds, sloppy_replies

every_task = pytest.mark.parametrize("name", env.task_names())


def streams(tasks, seed=0, **options):
    """What the expert hears at each position in the list."""
    teacher = env.Environment(tasks, seed, **options)
    expert, heard = env.Expert(teacher), [bytearray() for _ in tasks]
    byte = teacher.reset()
    while not teacher.done:
        heard[teacher.position].append(byte)
        byte, _ = teacher.step(expert.step(byte, 0))
    return heard


def test_the_curriculum_has_its_46_tasks_in_order():
    numbers = "6 7.1 7.2 7.3 8 9.1 9.2 9.3 10 11 12 13.1 13.2 14 15 16 19 20"
    micro = [1, 2, 3, 4, *(f"5.{n}" for n in range(1, 19)), *numbers.split()]
    assert list(env.TASKS) == [f"micro{n}" for n in micro] + [f"mini{n}" for n in range(6)]


def test_five_solved_in_a_row_pass_a_task_and_a_failure_resets_the_count():
    teacher = env.Environment(["micro4", "micro7.1"])
    byte, in_a_row = teacher.reset(), []
    for solve in [True] * 4 + [False] + [True] * 5:
        assert teacher.task == "micro4"
        while True:
            byte, _ = teacher.step(byte if solve else 0)
            if teacher.ended:
                break
        in_a_row.append((teacher.in_a_row, teacher.ended.passed))
    assert in_a_row == [(n, False) for n in (1, 2, 3, 4, 0, 1, 2, 3, 4)] + [(0, True)]
    assert (teacher.task, teacher.position, chr(byte)) == ("micro7.1", 1, "s")


@pytest.mark.parametrize(("name", "last_reward"), [("micro4", 1), ("micro7.1", 0), ("mini1", 1)])
@pytest.mark.parametrize("reply", [32, 97])
def test_the_last_step_returns_a_space_and_a_further_one_raises(name, last_reward, reply):
    teacher = env.Environment([name], success_threshold=1, scramble=True)
    expert, first = env.Expert(teacher), teacher.reset()
    while not teacher.done:
        last = teacher.step(expert.step(0, 0))
    assert last == (32, last_reward)
    with pytest.raises(RuntimeError, match="reset"):
        teacher.step(reply)
    with pytest.raises(RuntimeError, match="none to skip"):
        teacher.skip()
    assert teacher.reset() == first and not teacher.done


def test_reset_restarts_the_same_stream():
    teacher = env.Environment(["micro5.7", "micro6"], 4, success_threshold=1)
    expert, first, replies = env.Expert(teacher), [teacher.reset()], []
    while teacher.position == 0 or teacher.questions < 3:
        replies.append(expert.step(0, 0))
        first.append(teacher.step(replies[-1]))
    assert [teacher.reset(), *map(teacher.step, replies)] == first


def test_an_entrys_draws_depend_on_the_seed_its_name_and_how_often_that_came_before():
    first, second = streams(["micro7.2", "micro7.2"])
    assert first != second
    mixed = streams(["mini2", "micro7.2", "micro1", "micro7.2"])
    assert (mixed[1], mixed[3]) == (first, second)
    assert streams(["micro7.2"], seed=1) != [first]


def test_later_instances_are_the_same_however_the_first_one_went():
    quick, slow = Pupil("micro7.3"), Pupil("micro7.3")
    while not quick.results:
        quick.answer(right=True)
    while not slow.results:
        slow.answer(right=False)
    assert [quick.answer(True) for _ in range(5)] == [slow.answer(True) for _ in range(5)]


def test_the_global_generator_is_neither_read_nor_moved():
    before = random.getstate()
    heard = streams(env.TASKS[-9:], success_threshold=1, scramble=True)
    assert random.getstate() == before
    random.random()
    assert streams(env.TASKS[-9:], success_threshold=1, scramble=True) == heard


def test_skip_opens_the_next_task_as_passing_would():
    teacher = env.Environment(["micro1", "micro5.18"])
    teacher.step(0)
    assert teacher.skip() == streams(["micro5.18"])[0][0]
    assert (teacher.task, teacher.ended) == ("micro5.18", None)
    assert (teacher.skip(), teacher.done) == (32, True)


@every_task
@settings(max_examples=4)
@given(seed=seeds, pattern=st.lists(st.sampled_from(b" .") | st.integers(0, 255), min_size=1, max_size=20))
def test_every_instance_ends_whatever_the_learner_sends(name, seed, pattern):
    teacher = env.Environment([name], seed, NEVER)
    for reply in itertools.islice(itertools.cycle(pattern), 10_200):
        teacher.step(reply)
        if teacher.ended:
            return
    pytest.fail("the instance outlasted the time-out")


@every_task
@pytest.mark.parametrize("scramble", [False, True])
def test_all_256_bytes_are_legal_replies_to_speech_and_inside_answers(name, scramble):
    teacher = env.Environment([name], 0, NEVER, scramble)
    for reply in range(256):
        steps = [teacher.step(reply)]
        while not teacher.waiting:
            teacher.step(32)
        steps.append(teacher.step(reply))
        for byte, reward in steps:
            assert type(byte) is type(reward) is int and 0 <= byte <= 255 and reward in (-1, 0, 1)


@every_task
@settings(max_examples=3)
@given(seed=seeds)
def test_scrambling_renames_bytes_both_ways_and_changes_no_reward(name, seed):
    plain, scrambled = (env.Environment([name], seed, NEVER, scramble) for scramble in (False, True))
    cipher = [scrambled.cipher[chr(byte)] for byte in range(256)]
    assert scrambled.reset() == cipher[plain.reset()]
    for reply in itertools.islice(sloppy_replies(plain, random.Random(seed)), 1_000):
        byte, reward = plain.step(reply)
        assert scrambled.step(cipher[reply]) == (cipher[byte], reward)
        assert scrambled.ended == plain.ended


@given(seed=seeds)
def test_the_scramble_permutes_the_94_printable_bytes_by_the_seed_alone(seed):
    cipher = env.Environment(seed=seed, scramble=True).cipher
    moved = {byte for byte in range(256) if cipher[chr(byte)] != byte}
    assert sorted(cipher.values()) == list(range(256))
    assert moved <= set(range(33, 127)) and len(moved) > 80
    assert env.Environment(["mini0"], seed, 1, scramble=True).cipher == cipher
    assert env.Environment(seed=seed + 1, scramble=True).cipher != cipher


def restored(teacher):
    state = teacher.get_state()
    assert json.loads(json.dumps(state)) == state
    twin = env.Environment(
        teacher.tasks, teacher.seed, teacher.success_threshold, teacher.scramble, teacher.scheduler
    )
    twin.set_state(state)
    return twin


def view(teacher):
    return teacher.task, teacher.position, teacher.in_a_row, teacher.ended, teacher.questions, teacher.done


@every_task
@settings(max_examples=4)
@given(seed=seeds, at=st.integers(0, 1_500), scramble=st.booleans())
def test_a_state_saved_at_any_byte_goes_on_identically(name, seed, at, scramble):
    teacher = env.Environment([name], seed, NEVER, scramble)
    replies = sloppy_replies(teacher, random.Random(seed))
    for reply in itertools.islice(replies, at):
        teacher.step(reply)
    twin = restored(teacher)
    for reply in itertools.islice(replies, 800):
        assert twin.step(reply) == teacher.step(reply)
    assert twin.get_state() == teacher.get_state()


@pytest.mark.parametrize("scheduler", env.SCHEDULERS)
def test_a_teacher_restored_after_every_byte_follows_the_original(scheduler):
    teacher = env.Environment(["micro3", "mini1", "micro5.6", "micro3"], 2**70, 2, scheduler=scheduler)
    twin = restored(teacher)
    for reply in itertools.islice(sloppy_replies(teacher, random.Random(1)), 1_500):
        assert twin.step(reply) == teacher.step(reply)
        twin = restored(twin)
        assert view(twin) == view(teacher)
        if teacher.done:
            break


@pytest.mark.parametrize("name", ["micro2", "micro3", "micro5.9", "micro7.1", "mini1"])
def test_restoring_moves_neither_the_cut_off_nor_the_time_out(name):
    teacher, twin = (env.Environment([name]) for _ in range(2))
    for step in itertools.count():
        twin = twin if step % 97 else restored(twin)
        assert (twin.step(0), twin.ended) == (teacher.step(0), teacher.ended)
        if teacher.ended:
            break


def test_a_saved_state_shares_nothing_with_the_teacher():
    pupil = Pupil("micro3")
    state = pupil.teacher.get_state()
    before = json.dumps(state)
    pupil.teacher.set_state(state)
    pupil.send("a" * 2_000)
    assert json.dumps(state) == before


@pytest.mark.parametrize(
    "other", [{"seed": 1}, {"tasks": ["micro2"]}, {"scramble": True}, {"success_threshold": 2}]
)
def test_a_state_saved_under_other_settings_is_refused(other):
    with pytest.raises(ValueError, match=f"saved with {next(iter(other))}"):
        env.Environment(**{"tasks": ["micro1"]} | other).set_state(env.Environment(["micro1"]).get_state())


BAD_REPLIES = [
    -1,
    256,
    10**5000,
    np.int64(300),
    32.0,
    True,
    np.True_,
    None,
    " ",
    b" ",
    [32],
    np.array([32, 32]),
]


@pytest.mark.parametrize("name", ["micro1", "micro5.7", "micro7.1", "mini0"])
def test_a_reply_that_is_no_byte_raises_at_any_step_and_changes_nothing(name):
    teacher, twin = (env.Environment([name], 0, NEVER) for _ in range(2))
    for reply in itertools.islice(sloppy_replies(teacher, random.Random(0)), 250):
        for bad in BAD_REPLIES:
            with pytest.raises((TypeError, ValueError), match="must be an integer from 0 to 255"):
                teacher.step(bad)
        assert teacher.get_state() == twin.get_state()
        assert teacher.step(reply) == twin.step(reply)


@pytest.mark.parametrize("kind", [np.uint8, np.int32, np.int64, np.array])
def test_numpy_integers_are_replies_like_any_other(kind):
    teacher, twin = (env.Environment(["micro7.1"], 0, NEVER) for _ in range(2))
    for reply in itertools.islice(sloppy_replies(teacher, random.Random(0)), 500):
        assert twin.step(kind(reply)) == teacher.step(reply)


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"tasks": ["micro5.19"]}, ValueError, "unknown task 'micro5.19': did you mean 'micro5"),
        ({"tasks": ["Mini0"]}, ValueError, "did you mean 'mini0'"),
        ({"tasks": []}, ValueError, "empty"),
        ({"tasks": "micro1"}, TypeError, "a list of tasks"),
        ({"tasks": {"micro1", "micro2"}}, TypeError, "a list of tasks"),
        ({"tasks": [len]}, TypeError, "@env.task"),
        ({"success_threshold": 0}, ValueError, "at least 1"),
        ({"success_threshold": 2.5}, TypeError, "threshold must be an integer"),
        ({"seed": None}, TypeError, "seed must be an integer"),
        ({"scheduler": "often"}, ValueError, "unknown scheduler"),
    ],
)
def test_bad_settings_name_their_cause(settings, error, message):
    with pytest.raises(error, match=message):
        env.Environment(**settings)


def test_a_numpy_seed_is_the_same_seed():
    assert streams(["micro7.2"], np.int64(3)) == streams(["micro7.2"], 3)
