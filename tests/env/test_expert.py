from statistics import mean

import pytest

import env


def steps(tasks, seed, scramble=False):
    teacher = env.Environment(tasks, seed, scramble=scramble)
    expert, count = env.Expert(teacher), 0
    byte, reward = teacher.reset(), 0
    while not teacher.done:
        byte, reward = teacher.step(expert.step(byte, reward))
        count += 1
        assert teacher.ended is None or teacher.ended.solved
    return count


def test_where_nothing_is_hidden_it_takes_fifty_right_answers():
    assert steps(["micro4"], 0) == 50
    assert steps(["micro7.1"], 0) == 50 * len("say: m. correct! m.;")


def test_it_has_to_find_hidden_facts_first():
    assert steps(["micro5.1"], 0) > 50 * 2 + 50
    assert mean(steps(["micro1"], seed) for seed in range(100)) == pytest.approx(5 * (34 + 10), rel=0.06)


def test_it_solves_every_instance_of_the_curriculum_in_about_65_700_steps_scrambled_or_not():
    assert steps(env.TASKS, 0) == steps(env.TASKS, 0, scramble=True) == pytest.approx(65_700, rel=0.05)
