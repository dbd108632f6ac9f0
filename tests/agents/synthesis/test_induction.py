"""Each test shows a rule a few times, and asks for it on inputs that were not shown."""

from itertools import accumulate, pairwise

import pytest

from agents.synthesis.language import terms
from agents.synthesis.learning.notation import Listing, listing

from .problems import chain, induce, lists, with_operations

ON_LISTS = {
    "two steps": lambda x: sorted(x)[1:],
    "pieces and literals": lambda x: [7, *x[::-1], x[0]],
    "a formula for each item": lambda x: [3 * each + 7 for each in x],
    "modular arithmetic": lambda x: [each % 10 for each in accumulate(x)][::-1],
    "a test against a neighbour": lambda x: [b for a, b in pairwise(x) if b > a],
    "a choice inside a function": lambda x: [each // 2 if each % 2 == 0 else each for each in x],
    "a choice between programs": lambda x: x[2:] if len(x) % 2 else x[::-1],
    "a computed count": lambda x: [max(x)] * len(x),
}


@pytest.mark.parametrize("rule", ON_LISTS.values(), ids=ON_LISTS)
def test_a_rule_on_lists_is_found(rule):
    function, _ = induce([(str(x), str(rule(x))) for x in lists(10)], 700_000)
    assert [function(str(x)) for x in lists(10, seed=1)] == [str(rule(x)) for x in lists(10, seed=1)]


ON_TEXTS = {
    "initials": "Ada King > King, A.; Tom Li > Li, T.; Eve Marsh > Marsh, E.; Bo Chen > Chen, B.",
    "columns": "x y | ab > AB:x y; zed | c d > C D:zed; k | lmn > LMN:k; p q r | s > S:p q r",
    "rounding": "3.14159 > 3.1; 27.68 > 27.7; 0.96 > 1.0; 150 > 150.0; 8.249 > 8.2; 19.95 > 20.0",
    "ranges": "7 > 0-9; 23 > 20-29; 58 > 50-59; 101 > 100-109; 36 > 30-39; 40 > 40-49",
    "thousands": "1234 > 1,234; 99 > 99; 7654321 > 7,654,321; 50000 > 50,000; 100200 > 100,200",
    "at least one decimal": "2 > 2.0; 88.9683 > 88.968; 4.63052 > 4.631; 68.61 > 68.61; 7 > 7.0; 63.5 > 63.5",
    "a choice by format": "7.5 > 7.50; -61.8 > (61.80); -1.68 > (1.68); 80 > 80.00; -5 > (5.00); -2 > (2.00)",
    "a list of words": "ab cd ef > efs abs; gh ij > ijs ghs; k lm no pq > pqs ks; rs t u > us rss",
    "a table of letters": "abc > qzm; cab > mqz; bad > zqt; dcba > tmzq; add > qtt; dab > tqz",
}


@pytest.mark.parametrize("examples", ON_TEXTS.values(), ids=ON_TEXTS)
def test_a_rule_on_texts_is_found(examples):
    *shown, (text, answer) = [each.split(" > ") for each in examples.split("; ")]
    assert induce(shown, 400_000)[0](text) == answer


WORDS = "a > X; b > Y; c > Z; a up > X X; b up > Y Y; a on b > Y X Y; c on a > X Z X"
LANGUAGES = {
    "precedence": f"{WORDS}; a on b up > Y Y X Y Y; c up on b > Y Z Z Y",
    "an operator that takes the whole phrase": f"{WORDS}; a up on b > Y X X Y; b on c up > Z Y Z Z Y Z; "
    "a up on c up > Z X X Z Z X X Z",
}


@pytest.mark.parametrize("sentences", LANGUAGES.values(), ids=LANGUAGES)
def test_a_small_language_is_learned(sentences):
    *shown, (text, answer) = [each.split(" > ") for each in sentences.split("; ")]
    assert induce(shown, 100_000)[0](text) == answer


def test_one_wrong_example_does_not_hide_the_rule():
    pairs = [
        ("red fox", "fox"),
        ("old owl", "owl"),
        ("big hen", "qqq"),
        ("shy deer", "deer"),
        ("a yak", "yak"),
    ]
    assert induce(pairs, 200_000)[0]("wet seal") == "seal"


def test_a_learned_operation_is_usable_inside_a_later_program():
    secret = ("translate", chain(("rotate", 1)), terms.table({n: (7 * n + 3) % 11 for n in range(11)}))
    library = with_operations(secret=secret)

    def rule(x):
        return [*library.function("secret")(tuple(x[:2])), *x[2:][::-1]]

    function, _ = induce([(str(x), str(rule(x))) for x in lists(3, top=11)], 400_000, library)
    assert function("[1, 2, 3, 4, 5]") == "[6, 10, 5, 4, 3]"


def test_the_work_keeps_near_its_budget_on_a_hopeless_problem():
    _, induction = induce(
        [(str(x), str(y)) for x, y in zip(lists(8), lists(8, seed=1), strict=True)], 300_000
    )
    assert 300_000 <= induction.work < 450_000


@pytest.mark.parametrize(
    ("texts", "found"),
    [
        (["[]", "[3, -1]"], Listing("[", ", ", "]")),
        (["5 9", ""], Listing("", " ", "")),
        (["07 1"], None),
        (["1 2", "1,2"], None),
        (["ab"], None),
    ],
)
def test_a_notation_must_write_every_text_again(texts, found):
    assert listing(texts) == found
