import re
from collections import Counter

import pytest

import env

from ..playing import questions
from .forms import feedback, solve, style

NAMES = ["micro10", "micro11", "micro12", "micro14"]
SYNONYMS = {
    "say": ["print", "write"],
    "after": ["behind", "next"],
    "union": ["consolidate", "joint"],
    "exclude": ["prohibit", "ignore", "remove"],
}
KEYWORDS = {word: keyword for keyword, others in SYNONYMS.items() for word in (keyword, *others)}
BANNED = re.compile("|".join([*KEYWORDS, "and", "also", "or", "alternative"]))
DEFINITION = re.compile(r"([a-z]+) is as (say|after|union|exclude) - (.*)")


def plain(name, text):
    if name == "micro19":
        return re.sub("|".join(KEYWORDS), lambda found: KEYWORDS[found[0]], text)
    stand_in, keyword, rest = DEFINITION.fullmatch(text).groups()
    assert keyword not in rest
    restored, count = re.subn(rf"^{stand_in}\b|\b{stand_in}(?=:(?!\.)|(?<!what):)", keyword, rest)
    assert count
    return restored


@pytest.mark.parametrize("name", ["micro19", "micro20"])
def test_each_of_four_tasks_comes_once_in_every_four_instances_in_any_order(name):
    kinds = []
    for instance in range(800):
        for question in questions(name, 6, instance=instance):
            kind, _, answer = solve(plain(name, question.text), NAMES)
            assert question.answer == answer and feedback(question) == style(name, answer)
            assert kind != "micro10" or not BANNED.search(answer)
            kinds.append(kind)
    assert kinds == [kind for kind in kinds[::6] for _ in range(6)]
    orders = {tuple(kinds[start : start + 24 : 6]) for start in range(0, len(kinds), 24)}
    assert len(orders) == 24 and all(sorted(order) == NAMES for order in orders)


def test_micro19_draws_a_synonym_for_each_question_and_keeps_it_throughout():
    counts = Counter()
    for instance in range(4):
        for question in questions("micro19", 2_000, instance=instance):
            used = set(re.findall("|".join(KEYWORDS), question.text))
            assert len(used) == len({KEYWORDS[word] for word in used})
            counts.update(used)
    for keyword, others in SYNONYMS.items():
        assert [counts[word] for word in others] == pytest.approx([counts[keyword]] * len(others), rel=0.25)


def test_micro20_keeps_distinct_stand_ins_for_an_instance_and_no_word_contains_them():
    everywhere, defined = set(), set()
    for instance in range(1_000):
        asked = questions("micro20", 20, instance=instance)
        pairs = {DEFINITION.fullmatch(question.text).group(1, 2) for question in asked}
        stand_ins, keywords = map(set, zip(*pairs, strict=True))
        assert len(stand_ins) == len(keywords) == len(pairs)
        if solve(plain("micro20", asked[0].text), NAMES)[0] == "micro10":
            assert not any(word in question.answer for word in stand_ins for question in asked)
        everywhere |= stand_ins
        defined |= keywords
    assert defined == set(SYNONYMS)
    allowed = {word for word in env.WORDS[200:400] if not BANNED.search(word)}
    assert everywhere <= allowed - {"reverse", "concatenate", "interleave"} and len(everywhere) > 170
