import random

import numpy as np
import pytest

from agents.synthesis.language import terms
from agents.synthesis.language.terms import INPUT
from agents.synthesis.search import profiles

from .problems import chain, induce, lists, with_operations

DIGITS = [tuple(range(10))]


def call(name, subject=INPUT):
    return (terms.CALL, name, subject)


@pytest.fixture(scope="module")
def bodies():
    """Forty operations, none of which a short program of the born ones would match."""
    rng = random.Random(0)
    steps = [("rotate", 1), ("drop", 1), ("mirror",), ("sort",), ("unique",), ("stretch", 2), ("reverse",)]
    tables = [terms.table(dict(enumerate(rng.sample(range(10), 10)))) for _ in range(40)]
    return {f"op{at}": ("translate", chain(steps[at % len(steps)]), each) for at, each in enumerate(tables)}


def test_a_profile_knows_its_lengths_and_one_that_is_missing_allows_any():
    chances = profiles.length_chances([profiles.profile(lambda x: x[1:] * 2, DIGITS), ()])
    assert chances[0, [1, 4, 20]].argmax(1).tolist() == [0, 6, profiles.LENGTHS - 1]
    assert np.ptp(chances[1]) == 0


def test_an_answer_speaks_for_the_operation_whose_results_look_like_it_and_tells_of_the_argument():
    functions = [lambda x: x + tuple((each + 3) % 10 for each in x), lambda x: x + x, lambda x: x[::-1]]
    known = [profiles.profile(each, DIGITS) for each in functions]
    evidence, openings = profiles.consult([*known, ()], (1, 5, 8, 4, 8, 1), kinds=10)
    assert evidence[0] > 5 and evidence[1] < -5 and evidence[2:].tolist() == pytest.approx([0, 0])
    assert openings[0].tolist() == [*map(profiles.code, (1, 5, 8)), 0]
    assert not openings[3].any()


@pytest.mark.parametrize(
    ("rule", "work"),
    [
        (call("op30", call("op8", call("op14"))), 250_000),
        (terms.sequence([call("op9", chain(("take", 3))), call("op20", chain(("drop", 3)))]), 40_000),
    ],
    ids=["three in a row", "one on each end"],
)
def test_once_operations_have_served_together_a_combination_takes_little_work(bodies, rule, work):
    library = with_operations(**bodies)
    pairs = [(str(x), str(list(library.compiled(rule)(tuple(x))))) for x in lists(7, top=10)]
    for number in range(20):
        library.count(call(f"op{number}", call(f"op{39 - number}")))
    assert induce(pairs[1:], work, library)[0](pairs[0][0]) == pairs[0][1]


def test_a_test_that_recurs_becomes_short():
    test = ("less", chain(("item", 1)), chain(("item", -1)))
    first, second, third = ((terms.IF, test, chain((name,)), INPUT) for name in ("sort", "unique", "reverse"))
    assert with_operations(a=first, b=second).bits(third) < with_operations().bits(third) - 4
