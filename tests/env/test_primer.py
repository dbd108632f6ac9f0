from string import ascii_lowercase

import pytest

import env
from env.catalog import PRIMER


def exchanges(name, seed, instances=5):
    """The first ten questions of each instance: all that a learner who makes no mistake is asked."""
    draws, ask = env.Draws(seed, name, 0), env.find_task(name).ask
    supplies = (ask(draws.start(number)) for number in range(instances))
    return {
        (each.text, each.answer) for supply in supplies for each, _ in zip(supply, range(10), strict=False)
    }


@pytest.mark.parametrize("seed", range(3))
def test_passing_a_drill_shows_all_of_it(seed):
    assert exchanges("primer1", seed) == {(f"next: {n}.", f"{n + 1}.") for n in range(20)}
    assert exchanges("primer5", seed) == {
        (f"capital: {each}.", f"{each.upper()}.") for each in ascii_lowercase
    }


def test_school_is_the_curriculum_and_then_the_primer():
    assert (*env.TASKS, *PRIMER) == env.SCHOOL
