import re
from collections import Counter
from itertools import pairwise, product
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import env

from ..playing import Pupil, questions, seeds
from .forms import FORMS, feedback, solve, style


def shares(items):
    counts = Counter(items)
    return {item: count / counts.total() for item, count in counts.items()}


def evenly(items):
    return pytest.approx(dict.fromkeys(items, 1 / len(items)), rel=0.15)


@pytest.mark.parametrize("name", FORMS)
def test_each_form_is_asked_equally_often_with_its_answer_and_feedback(name):
    forms = []
    for question in questions(name, 2_000):
        _, form, answer = solve(question.text, [name])
        assert (question.answer, question.stop, question.accepts) == (answer, ".", None)
        assert feedback(question) == style(name, answer)
        forms.append(form)
    assert shares(forms) == evenly(FORMS[name])


@pytest.mark.parametrize(
    ("name", "count"),
    [("micro7.1", 26), ("micro9.1", 26), ("micro11", 6 * 6 * 3), ("micro12", 6 * 4 * 2), ("micro14", 25)],
)
def test_every_question_of_a_small_task_comes_up(name, count):
    assert len({question.text for question in questions(name, 2_000)}) == count


@pytest.mark.parametrize("name", ["micro7.2", "micro7.3", "micro9.2", "micro9.3", "micro10"])
def test_words_come_from_the_whole_list(name):
    texts = " ".join(question.text for question in questions(name, 15_000))
    words = set(re.findall("[a-z]+", texts)) - {"interleave"}
    assert words <= set(env.WORDS) and len(words) > 0.99 * len(env.WORDS)


def test_micro8_draws_its_three_runs_of_spaces_independently():
    runs = {tuple(map(len, re.split("[a-z]", each.text[5:-1]))) for each in questions("micro8", 5_000)}
    assert len(runs) == 7**3


def test_micro9_3_has_three_joints():
    assert shares(question.text[-2] for question in questions("micro9.3", 1_500)) == evenly("-#,")


def table(name, command, instance):
    answers = {}
    for question in questions(name, 150, instance=instance):
        key = re.fullmatch(rf"{command}: ([a-z]+)\.", question.text)[1]
        assert answers.setdefault(key, question.answer[:-1]) + "." == question.answer
        assert feedback(question) == style(name, question.answer)
    return answers


def test_micro6_maps_eight_of_the_first_200_words_to_eight_afresh():
    tables = [table("micro6", "random_map", instance) for instance in range(250)]
    assert all(len(each) == len(set(each.values())) == 8 for each in tables)
    assert {key for each in tables for key in each} == set(env.WORDS[:200])
    assert {value for each in tables for value in each.values()} == set(env.WORDS[:200])


def test_micro15_follows_one_of_four_series_backwards_two_times_in_three():
    series = [
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"],
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"],
        ["ten", "twenty", *(stem + "ty" for stem in ("thir", "for", "fif", "six", "seven", "eigh", "nine"))],
        ["ten", "eleven", "twelve"]
        + [stem + "teen" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")],
    ]
    both_ways = series + [each[::-1] for each in series]
    known = [dict(pairwise(each)) for each in both_ways]
    drawn = [known.index(table("micro15", "say next after", instance)) for instance in range(600)]
    assert shares(each % 4 for each in drawn) == evenly(range(4))
    assert mean(each >= 4 for each in drawn) == pytest.approx(2 / 3, abs=0.06)


def test_micro16_keeps_to_one_of_four_tasks_in_each_instance():
    names, drawn = ["micro9.2", "micro10", "micro11", "micro12"], []
    for instance in range(1_000):
        kinds = set()
        for question in questions("micro16", 5, instance=instance):
            name, _, answer = solve(question.text, names)
            assert question.answer == answer and feedback(question) == style(name, answer)
            kinds.add(name)
        assert len(kinds) == 1
        drawn += kinds
    assert shares(drawn) == evenly(names)


def logic(text):
    """A question of micro13: its form, a test of answers without their stop, and what may be shown."""
    if match := re.fullmatch(r" say: ([a-e]) and ([a-e])\.", text):
        return "and", (match[1] + match[2]).__eq__, [f"{match[1]}{match[2]}."]
    if match := re.fullmatch(r" say: ([a-e]) or ([a-e])(?: but not ([a-e]))?\.", text):
        a, b, banned = match.groups()
        allowed = [each for each in (a, b, a + b, b + a) if not banned or banned not in each]
        shown = [each if banned else each + "." for each in (a, b) if each != banned]
        return "but not" if banned else "or", allowed.__contains__, shown
    if match := re.fullmatch(r" say: anything and not ([a-e])\.", text):
        return "not", lambda given: given != "" and match[1] not in given, set("abcde") - {match[1]}
    _, *words = re.fullmatch(r"(say: .*)\.", text)[1].split(" ")
    groups, (joint,) = words[::2], set(words[1::2])
    assert all(re.fullmatch("[a-z]{1,3}", group) and len(set(group)) == len(group) for group in groups)
    if joint == "and":
        return f"and {len(groups)}", "".join(groups).__eq__, ["".join(groups) + "."]
    return f"{joint} {len(groups)}", lambda given: any(group in given for group in groups), groups


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        ("micro13.1", ["and", "or", "not", "but not"]),
        ("micro13.2", [f"{joint} {count}" for joint in ("and", "or") for count in (2, 3, 4)]),
    ],
)
def test_micro13_asks_each_form_equally_often_and_shows_an_allowed_answer(name, forms):
    asked = questions(name, 3_000)
    for question in asked:
        _, accepts, shown = logic(question.text)
        assert accepts(question.answer[:-1])
        assert feedback(question) in [style(name, each) for each in shown]
    assert shares(logic(question.text)[0] for question in asked) == evenly(forms)


@pytest.mark.parametrize("name", ["micro13.1", "micro13.2"])
@settings(max_examples=200)
@given(seed=seeds, data=st.data())
def test_micro13_takes_the_stated_answers_and_no_others(name, seed, data):
    pupil = Pupil(name, seed)
    for _ in range(4):
        pupil.listen()
        text = pupil.question.text
        pieces = re.findall(r"\b(?!say|and\b|or\b|but|not)[a-z]{1,3}\b", text)
        answer = "".join(data.draw(st.lists(st.sampled_from([*pieces, pieces[0][:1], "x", " "]), max_size=3)))
        assert pupil.send(answer + ".")[-1] == (1 if logic(text)[1](answer) else -1)


def test_micro13_1_judges_every_short_answer_as_stated():
    answers = ["".join(letters) for length in range(4) for letters in product("abcde", repeat=length)]
    for question in {each.text: each for each in questions("micro13.1", 2_000)}.values():
        taken = question.accepts or question.answer.__eq__
        assert [each for each in answers if taken(each + ".")] == list(
            filter(logic(question.text)[1], answers)
        )


def test_micro13_1_draws_its_letters_as_stated():
    texts = [question.text for question in questions("micro13.1", 8_000)]
    assert Counter(logic(text)[0] for text in set(texts)) == {"and": 25, "or": 25, "not": 5, "but not": 100}
    triples = [(text[6], text[11], text[-2]) for text in texts if "but" in text]
    assert shares((banned == a, banned == b) for a, b, banned in triples) == evenly(
        [(True, False), (False, True), (False, False)]
    )


def test_micro13_2_has_groups_of_one_to_three_letters():
    groups = [group for each in questions("micro13.2", 1_000) for group in each.text[5:-1].split()[::2]]
    assert shares(map(len, groups)) == evenly([1, 2, 3]) and len(set("".join(groups))) == 26
