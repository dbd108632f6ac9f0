import functools
import re
from collections import Counter
from statistics import mean
from typing import NamedTuple

import pytest

from env.tasks.descriptions import Description

from ..playing import MINI, questions


class Case(NamedTuple):
    terms: list
    joints: set
    text: str
    true: bool

    @property
    def plain(self):
        return [term for term in self.terms if term.isupper()]

    @property
    def banned(self):
        return [term[4:] for term in self.terms if term.startswith("not ")]


@functools.cache
def cases(name):
    found, praises = [], set()
    for instance in range(1_000 if name == "mini0" else 2_500):
        (question,) = questions(name, 2, instance=instance)
        description, text = re.fullmatch(r"description: (.+); verify: ([A-Z]+)\.", question.text).groups()
        parts = re.split(" (and|or) ", description)
        assert question.answer in ("true.", "false.")
        assert question.correction == f"Wrong. The right answer is: {question.answer}"
        praises.add(question.praise)
        found.append(Case(parts[::2], set(parts[1::2]), text, question.answer == "true."))
    assert praises == {"good job.", "bravo.", "congratulations.", "nice work.", "correct."}
    return found


def matches(case, text):
    marked = set()
    for group in case.plain:
        for found in re.finditer(f"(?=({group}))", text):
            marked.update(range(*found.span(1)))
    if "anything" not in case.terms and len(marked) < len(text):
        return False
    if "or" not in case.joints and any(group not in text for group in case.plain):
        return False
    return all(group not in text for group in case.banned)


@pytest.mark.parametrize(
    ("description", "text", "expected"),
    [
        (Description(["AB", "C"], [], joint="or"), "ABCAB", True),
        (Description(["AB", "C"], [], joint="or"), "CC", True),
        (Description(["AB", "C"], []), "CC", False),
        (Description(["ABA"], []), "ABABA", True),
        (Description(["ABA"], []), "ABAB", False),
        (Description(["ABC", "B"], []), "ABC", True),
        (Description(["AB"], ["X"], anything=True), "QABZ", True),
        (Description(["AB"], ["X"], anything=True), "XAB", False),
        (Description([], [], anything=True), "", True),
    ],
)
def test_descriptions_match_as_worked_out_on_paper(description, text, expected):
    assert description.matches(text) is expected


@pytest.mark.parametrize("name", MINI)
def test_the_answer_is_the_truth_and_half_the_strings_match(name):
    for case in cases(name):
        assert case.true == matches(case, case.text)
        assert len(set(case.terms)) == len(case.terms) and len(case.joints) <= 1
        assert all(re.fullmatch("(not )?[A-Z]{1,3}|anything", term) for term in case.terms)
    assert mean(each.true for each in cases(name) if each.terms != ["anything"]) == pytest.approx(
        0.5, abs=0.04
    )


@pytest.mark.parametrize(("name", "length"), list(zip(MINI, [2, 7.4, 7.5, 17, 18, 12], strict=True)))
def test_strings_have_the_mean_length_of_2017(name, length):
    assert mean(len(case.text) for case in cases(name)) == pytest.approx(length, rel=0.07)


@pytest.mark.parametrize("name", MINI[1:])
def test_misses_are_about_as_long_as_matches_and_one_change_from_a_match(name):
    hits, misses = ([case for case in cases(name) if case.true is truth] for truth in (True, False))
    assert mean(len(each.text) for each in misses) == pytest.approx(
        mean(len(each.text) for each in hits), rel=0.08
    )
    for case in misses[:300]:
        text, places = case.text, range(len(case.text) + 1)
        mended = [text[:at] + text[at + size :] for at in places for size in (1, 2, 3)]
        mended += [text + "".join(case.plain), "".join(case.plain) + text]
        assert any(matches(case, each) for each in mended), case


def test_mini0_keeps_its_letter_for_ten_instances_and_has_two_after_a_thousand():
    letters = [case.terms[0] for case in cases("mini0")]
    assert letters == [letter for letter in letters[::10] for _ in range(10)]
    assert all(len(letter) == 1 for letter in letters) and len(set(letters)) > 20
    assert {(case.true, len(case.text)) for case in cases("mini0")} == {(1, 2), (1, 3), (0, 1), (0, 2)}
    assert re.match("description: [A-Z]{2};", questions("mini0", 1, instance=1_000)[0].text)


def test_mini1_has_one_group_of_one_to_three_letters():
    assert Counter(len(group) for (group,), *_ in cases("mini1")) == pytest.approx(
        dict.fromkeys((1, 2, 3), 2_500 / 3), rel=0.1
    )


def test_mini2_joins_groups_by_or_and_has_anything_alone_one_time_in_twenty():
    alone = [case for case in cases("mini2") if "anything" in case.terms]
    assert all(case.terms == ["anything"] and case.true for case in alone)
    assert len(alone) == pytest.approx(2_500 / 20, rel=0.25)
    assert {(len(case.terms), *case.joints) for case in cases("mini2")} == {(1,), (2, "or"), (3, "or")}


@pytest.mark.parametrize("name", ["mini3", "mini4"])
def test_one_to_three_groups_are_joined_by_and_with_anything_in_any_place_half_the_time(name):
    assert all(case.joints <= {"and"} for case in cases(name))
    counts = Counter(len(case.plain + case.banned) for case in cases(name))
    assert counts == pytest.approx(dict.fromkeys((1, 2, 3), 2_500 / 3), rel=0.1)
    unnegated = [case for case in cases(name) if not case.banned]
    assert mean("anything" in case.terms for case in unnegated) == pytest.approx(0.5, abs=0.06)
    assert {case.terms.index("anything") for case in unnegated if "anything" in case.terms} == {0, 1, 2, 3}


def test_mini4_negates_half_its_groups_which_use_other_letters_and_bring_anything():
    negating = [case for case in cases("mini4") if case.banned]
    assert all("anything" in case.terms for case in negating)
    assert not any(set("".join(case.plain)) & set("".join(case.banned)) for case in negating)
    banned, plain = (sum(len(getattr(case, part)) for case in cases("mini4")) for part in ("banned", "plain"))
    assert banned == pytest.approx(plain, rel=0.1)
    assert not any(case.banned for case in cases("mini3"))


def test_mini5_mixes_the_four_before_it_evenly():
    def profile(sample):
        tests = (
            lambda case: "or" in case.joints,
            lambda case: "and" in case.joints,
            lambda case: case.banned,
        )
        return [mean(bool(test(case)) for case in sample) for test in tests]

    pooled = [case for name in MINI[1:5] for case in cases(name)]
    assert profile(cases("mini5")) == pytest.approx(profile(pooled), abs=0.03)
