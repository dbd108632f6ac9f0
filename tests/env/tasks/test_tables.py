import re
from collections import Counter
from statistics import mean

import pytest
from hypothesis import given, settings

from ..playing import questions, seeds

# The lengths of the key, the value and the noise. A key of None is each digit.
LENGTHS = {
    1: (None, (1, 1), (0, 0)),
    2: (None, (1, 1), (0, 0)),
    3: (None, (1, 1), (0, 0)),
    4: (None, (2, 2), (0, 0)),
    5: (None, (1, 1), (0, 0)),
    6: (None, (1, 1), (0, 0)),
    7: (None, (1, 2), (0, 0)),
    8: ((2, 2), (1, 1), (0, 0)),
    9: ((1, 2), (1, 1), (0, 0)),
    10: (None, (1, 1), (1, 1)),
    11: (None, (1, 1), (0, 1)),
    12: (None, (3, 5), (0, 0)),
    13: ((3, 5), (1, 1), (0, 0)),
    14: (None, (1, 1), (2, 4)),
    15: (None, (1, 5), (0, 0)),
    16: ((1, 5), (1, 1), (0, 0)),
    17: ((1, 5), (1, 5), (0, 0)),
    18: ((1, 10), (1, 10), (0, 0)),
}
pytestmark = pytest.mark.parametrize("number", LENGTHS)


def parts(number, question):
    """The key, the value and the noise, having checked the punctuation."""
    key = re.fullmatch(r"(\d+)" + r"\." * (number > 2), question.text)[1]
    value = re.fullmatch(r"(\d+)" + r"\." * (number > 4), question.answer)[1]
    noise = re.fullmatch(r"(\d*)" + re.escape(question.answer) + ";" * (number > 1), question.correction)[1]
    assert question.praise == (f"{value};" if number == 6 else question.correction)
    assert question.stop is None
    return key, value, noise


@settings(max_examples=10)
@given(seed=seeds)
def test_an_instance_asks_one_table_in_blocks(number, seed):
    rows = [parts(number, question) for question in questions(f"micro5.{number}", 200, seed)]
    table = {key: value for key, value, _ in rows}
    assert all(table[key] == value for key, value, _ in rows)
    size = len(table)
    assert size <= 10 if LENGTHS[number][0] else sorted(table) == list("0123456789")
    for start in (0, size**2):
        assert Counter(key for key, _, _ in rows[start : start + size**2]) == dict.fromkeys(table, size)
    if number <= 3:
        assert sorted(table.values()) == list("0123456789")


def test_lengths_and_digits_are_uniform_and_may_start_with_zero(number):
    rows = [parts(number, *questions(f"micro5.{number}", 1, instance=each)) for each in range(1_500)]
    for drawn, lengths in zip(zip(*rows, strict=True), LENGTHS[number], strict=True):
        shortest, longest = lengths or (1, 1)
        assert {len(each) for each in drawn} == set(range(shortest, longest + 1))
        assert mean(map(len, drawn)) == pytest.approx((shortest + longest) / 2, rel=0.08)
        for place in (0, -1) if longest else ():
            counts = Counter(each[place] for each in drawn if each)
            assert len(counts) == 10 and max(counts.values()) < 2 * min(counts.values())


def test_tables_are_fresh_and_only_random_keys_merge_and_only_later_values_repeat(number):
    tables = [
        {question.text: question.answer for question in questions(f"micro5.{number}", 100, instance=each)}
        for each in range(50)
    ]
    assert len({frozenset(table.items()) for table in tables}) == 50
    assert max(map(len, tables)) == 10
    if number in (8, 9, 16):
        assert min(map(len, tables)) < 10
    if number < 12:
        assert any(len(set(table.values())) < len(table) for table in tables) == (number > 3)


def test_only_noise_makes_one_questions_feedback_vary(number):
    asked = questions(f"micro5.{number}", 100)
    varies = len({(each.text, each.correction) for each in asked}) > len({each.text for each in asked})
    assert varies == (number in (10, 11, 14))
