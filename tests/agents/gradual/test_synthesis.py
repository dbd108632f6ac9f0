import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import env
from agents.gradual.synthesis import programs, tables
from agents.gradual.synthesis.bank import Skill
from agents.gradual.synthesis.operations import LIST, NUMBER, OPERATIONS, TEXT, TRUTH, covers
from agents.gradual.synthesis.search import Library, Search

WORDS = [word for word in env.WORDS if len(word) > 4]
NOTHING = Library([], [], [], {})

# From three words and a digit to a question and its answer.
RULES = {
    "reverse": lambda a, b, c, n: (f"flip {a}.", a[::-1]),
    "double each letter": lambda a, b, c, n: (f"stutter({a})?", "".join(x * 2 for x in a)),
    "constants": lambda a, b, c, n: (f"wrap {a}.", f"<{a}>"),
    "swap around a mark": lambda a, b, c, n: (f"{a}+{b}=", b + a),
    "initials": lambda a, b, c, n: (f"initials {a} {b} {c}.", a[0] + b[0] + c[0]),
    "longest": lambda a, b, c, n: (f"pick {a} {b} {c}.", max(a, b, c, key=len)),
    "replace": lambda a, b, c, n: (f"in {a} put {b[0]} for {a[n]}.", a.replace(a[n], b[0])),
    "a list of any length": lambda a, b, c, n: (
        f"back {' '.join([a, b, c, a, c][: n + 1])}.",
        " ".join([a, b, c, a, c][: n + 1][::-1]),
    ),
    "a table of counts": lambda a, b, c, n: (f"size {a[: n + 1]}.", str(n + 1)),
    "a table of numbers": lambda a, b, c, n: (f"letter {n} of {a}.", a[n - 1]),
    "a table of letters": lambda a, b, c, n: (f"drop the vowels {a}.", a.translate(dict.fromkeys(b"aeiou"))),
    "a table of tests": lambda a, b, c, n: (f"is {b[1]} in {a}?", "yes" if b[1] in a else "no"),
    "a table of pairs": lambda a, b, c, n: (
        f"sort {(x := ''.join(str(ord(y) % 5) for y in a))}.",
        "".join(sorted(x)),
    ),
}


def examples(rule, count, seed):
    rng = random.Random(seed)
    return [
        tuple(text.encode() for text in rule(*rng.sample(WORDS, 3), rng.randint(1, 4))) for _ in range(count)
    ]


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_program_found_is_right_on_new_examples(rule):
    program = Search(examples(rule, 40, 0), [], NOTHING, 300_000).run(4)
    fresh = examples(rule, 30, 1)
    assert [programs.answer(program, question) for question, _ in fresh] == [answer for _, answer in fresh]


def test_a_program_answers_for_its_own_kind_of_question_among_others():
    mixed = [*examples(RULES["reverse"], 6, 0), *examples(RULES["initials"], 12, 0)]
    mixed = mixed[:1] + random.Random(0).sample(mixed[1:], 17)
    assert programs.answer(Search(mixed, [], NOTHING, 100_000).run(3), b"flip stone.") == b"enots"


def test_an_earlier_program_is_an_operation_that_reaches_past_the_search():
    argument = (programs.ARGUMENT, 0)
    skill = Skill(("spaced", ("reverse", ("weave", argument, ("reverse", argument)))), (TEXT,))
    pairs = [
        (b"%b twist?" % word, programs.evaluate(skill.body, b"", [word]))
        for word in (b"stone", b"river", b"cloudy")
    ]
    for skills in ([skill], []):
        program = Search(pairs, [], NOTHING._replace(skills=skills), 50_000).run(3)
        right = program is not None and programs.answer(program, b"abcd twist?") == b"a d b c c b d a"
        assert right == bool(skills)


def test_a_search_keeps_to_its_budget():
    rng = random.Random(0)
    questions = [" ".join(rng.sample(WORDS, 9)).encode() + b"." for _ in range(48)]
    pairs = [(question, bytes(rng.sample(question, 6))) for question in questions]
    search = Search(pairs, [], NOTHING, 20_000)
    search.run(5)
    assert 20_000 <= search.bank.work < 3 * 20_000


texts = st.binary(max_size=5) | st.text("ab ", max_size=5).map(str.encode)
VALUES = {TEXT: texts, LIST: st.lists(texts, max_size=3).map(tuple), NUMBER: st.integers(-6, 400)}
TYPES = {TEXT: bytes, LIST: tuple, NUMBER: int, TRUTH: bool}


@given(st.fixed_dictionaries({kind: st.tuples(each, each, each) for kind, each in VALUES.items()}))
def test_every_operation_gives_its_type_on_any_arguments(values):
    for operation in OPERATIONS:
        result = operation.function(*(values[kind][place] for place, kind in enumerate(operation.takes)))
        assert type(result) is TYPES[operation.gives], operation.name


@pytest.mark.parametrize(
    ("parts", "text", "covered"),
    [((b"AB", b"BC"), b"ABC", True), ((b"AB",), b"ABXAB", False), ((b"AB",), b"ABA", False), ((), b"", True)],
)
def test_occurrences_that_overlap_cover_a_text(parts, text, covered):
    assert covers(parts, text) == covered


def test_a_table_is_recalled_by_its_inverse_and_never_against_a_fact():
    known = [{b"a": b"b", b"b": b"c", b"c": b"d"}]
    assert tables.recall({b"c": b"b"}, known) == ({b"b": b"a", b"c": b"b", b"d": b"c"}, 1)
    assert tables.recall({b"a": b"b", b"b": b"x"}, known) == ({}, 0)


def test_a_table_takes_no_entry_of_an_example_that_contradicts_it():
    table = {b"a": b"1"}
    assert not tables.extend(table, [(b"b", b"2"), (b"a", b"3")])
    assert not tables.extend(table, [(b"b", b"2"), (b"b", b"3")])
    assert table == {b"a": b"1"}
