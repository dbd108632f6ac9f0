import string
from collections import Counter

import pytest
from hypothesis import given

from ..playing import ONE_BYTE, questions, seeds

PUNCTUATION = set(' !":?.,;')
LETTERS = set(string.ascii_lowercase)


def table(name, seed):
    asked = questions(name, 288, seed)
    answers = {question.text: question.answer for question in asked}
    for question in asked:
        assert question.answer == answers[question.text] and len(question.answer) == 1
        assert (question.praise, question.correction, question.stop) == ("", "", None)
    return answers


@given(seed=seeds)
def test_micro1_has_ten_symbols_and_one_of_them_answers_all(seed):
    answers = table("micro1", seed)
    (answer,) = set(answers.values())
    assert len(answers) == 10 and answer in answers


@pytest.mark.parametrize(("name", "different_answers"), [("micro2", 1), ("micro3", 4)])
@given(seed=seeds)
def test_four_letters_are_answered_among_themselves_and_punctuation_is_echoed(name, different_answers, seed):
    answers = table(name, seed)
    assert all(answers.pop(mark) == mark for mark in PUNCTUATION)
    assert len(answers) == 4 and set(answers.values()) <= set(answers) <= LETTERS
    assert len(set(answers.values())) == different_answers


@given(seed=seeds)
def test_micro4_echoes_four_symbols(seed):
    answers = table("micro4", seed)
    assert len(answers) == 4 and all(text == answer for text, answer in answers.items())


@pytest.mark.parametrize(("name", "keys"), [("micro2", 12), ("micro3", 12), ("micro4", 4)])
def test_questions_come_in_shuffled_blocks(name, keys):
    texts = [question.text for question in questions(name, 2 * keys**2)]
    first, second = texts[: keys**2], texts[keys**2 :]
    assert first != second and Counter(first) == Counter(second) == dict.fromkeys(first, keys)


def test_micro1_asks_independently():
    assert len(set(Counter(question.text for question in questions("micro1", 100)).values())) > 1


@pytest.mark.parametrize("name", ONE_BYTE)
def test_instances_draw_afresh_from_the_whole_alphabet(name):
    alphabet = (
        set(string.ascii_letters + string.digits + " ,.!;?-") if name == "micro1" else LETTERS | PUNCTUATION
    )
    asked = [question for instance in range(700) for question in questions(name, 5, instance=instance)]
    assert {each.text for each in asked} == {each.answer for each in asked} == alphabet


def test_micro3_draws_every_permutation():
    images = [
        [answer for text, answer in sorted(table("micro3", seed).items()) if text in LETTERS]
        for seed in range(150)
    ]
    assert len({tuple(map(sorted(each).index, each)) for each in images}) == 24
