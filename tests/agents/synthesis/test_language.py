import random
from decimal import Decimal

import pytest

from agents.synthesis.language import terms
from agents.synthesis.language.display import show
from agents.synthesis.language.library import Library
from agents.synthesis.language.operations import FUNCTIONS
from agents.synthesis.language.terms import INDEX, INPUT, ITEM, constant
from agents.synthesis.language.texts import CLASSES
from agents.synthesis.language.types import type_of
from agents.synthesis.search.problem import Known, Problem
from agents.synthesis.search.steps import Catalogue

from .problems import chain, with_operations


@pytest.mark.parametrize(
    ("name", "arguments", "result"),
    [
        ("item", ((5, 6, 7), 1), 5),
        ("item", ("cat", -1), "t"),
        ("item", ((5,), 2), None),
        ("put", ((1, 2), 3, 9), (1, 2)),
        ("insert", ((1, 2), 2, 9), (1, 9, 2)),
        ("rotate", ("stone", -1), "eston"),
        ("deal", ("abcde", 2), "acebd"),
        ("reverse chunks", ((1, 2, 3, 4, 5), 2), (2, 1, 4, 3, 5)),
        ("gather", ((3, 1, 3),), ((3, 3), (1,))),
        ("split at", ((1, 0, 0, 2), 0), ((1,), (), (2,))),
        ("repeat", ((1, 2), 10**9), None),
        ("before", ("a, b, c", ", ", -1), "a, b"),
        ("after", ("abc", "x", 1), ""),
        ("match", ("Rio 1,200.5 km", CLASSES["a figure"], 1), "1,200.5"),
        ("shift", ("az9!", 1), "ba0!"),
        ("covered by", ("ABAB", ("ABA", "BAB")), True),
        ("numbers", ("-3, 4-5",), (-3, 4, 5)),
        ("amount", ("1.234,5 m", 1, ".", ","), Decimal("1234.5")),
        ("round", (Decimal("-12.5"), 5.0), Decimal(-15)),
        ("decimals", (Decimal("-0.004"), 2), "0.00"),
        ("punctuate", ("-1234567.891", " ", ","), "-1 234 567,891"),
    ],
)
def test_an_operation_gives_what_its_name_says(name, arguments, result):
    assert FUNCTIONS[name](*arguments) == result


AWKWARD = {
    "numbers": ((3, -1, 0, 3), (), (10**17, 7), (0,)),
    "text": ("Ab 1.5, \u2500", "", "a" * 300, " "),
    "texts": (("ab", "", "ab"), (), ("1",), (" ", "x")),
    "lists of numbers": (((1, 2), ()), (), ((0,),), ((-1,), (-1,))),
    "number": (4, 0, -3, 10**17),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_step_is_total_keeps_its_type_and_agrees_with_the_interpreter(kind):
    library, rng, values = Library(), random.Random(0), AWKWARD[kind]
    roots = (Known(INPUT, kind, values, 0),)
    catalogue = Catalogue(Problem(roots, kind, values, tuple((each,) for each in values)), library, [])
    for number, operator in enumerate(catalogue.operators(kind)):
        for steps in [each for bits in range(9) for each in catalogue.steps(kind, number, bits)]:
            sides = [rng.choice(pool) for pool in steps.pools]
            results, term = steps.values(values, sides), steps.term(INPUT, sides)
            assert {type_of(each) for each in results} <= {operator.gives, None}, term
            assert tuple(map(library.compiled(term), values)) == results, term


def test_functions_folds_choices_and_tables_are_terms_of_one_language():
    doubled = (terms.IF, ("odd", INDEX), ("multiply", ITEM, constant(2)), ITEM)
    totals = ("scan", ("each", INPUT, (terms.FUNCTION, doubled)), (terms.FUNCTION, ("add", ITEM, INDEX)))
    assert Library().compiled(("translate", totals, terms.table({4: 0})))((1, 2, 3)) == (2, 0, 10)


def test_no_value_spreads_outward_until_something_stands_in():
    missing = chain(("item", 5), ("add", 1), ("only",))
    assert Library().compiled(missing)((1,)) is None
    assert Library().compiled((terms.OTHERWISE, missing, constant(())))((1,)) == ()


def test_recursion_on_a_part_that_is_no_shorter_has_no_value():
    assert Library().compiled(("recurse", INPUT, (terms.FUNCTION, ("again", ITEM, INDEX))))(("a",)) is None


def test_redefining_an_operation_changes_what_is_built_on_it():
    library = with_operations(goza=chain(("reverse",)), rakede=("take", ("call", "goza", INPUT), constant(1)))
    assert library.function("rakede")((1, 2, 3)) == (3,)
    library.define("goza", library.definitions["goza"]._replace(body=chain(("drop", 1))))
    assert library.function("rakede")((1, 2, 3)) == (2,)
    assert library.dependants("goza") == {"goza", "rakede"}


def test_an_operation_that_has_served_gets_shorter():
    library, term = Library(), chain(("rotate", 1))
    before = library.bits(term)
    library.count(term)
    assert library.bits(term) < before - 1


def test_a_program_is_shown_as_steps_in_the_learned_names():
    term = ("call", "sazu", ("call", "goza", INPUT))
    assert show(term) == "goza, then sazu"
    assert show((terms.SEQUENCE, chain(("take", 2)), term)) == "(take 2) + (goza, then sazu)"
