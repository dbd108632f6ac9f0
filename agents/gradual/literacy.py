"""Recognising numerals, an alphabet, letter case and signs by the structure of a table of answers.

The agent is born knowing that there are ten digits in positional notation, and 26 letters in two cases. It
learns which bytes they are from any task that shows that structure, whatever its wording.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_lowercase, ascii_uppercase, digits

from agents.synthesis.language.numbers import amount, written
from agents.synthesis.language.texts import MINUS, POINT, words

LEAST_NUMERALS, LEAST_SIGNED = 8, 3  # Examples that show a sign's meaning, and those of them that have it.
MOST_WORDS = 8

Table = dict[str, str]


def roles(examples: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Digits, letters or a sign, each with the symbol that the examples (newest first) show it to be."""
    for table in _tables(examples):
        for found in (_counting(table), _capitals(table), _sign(table)):
            if any(role != symbol for role, symbol in found.items()):
                return found
    return {}


def _tables(examples: Sequence[tuple[str, str]]) -> Iterator[Table]:
    """The answers by one word of the question, back to a question of another form or a contradiction."""
    first = words(examples[0][0][:-1])
    for place in range(len(first) if len(first) <= MOST_WORDS else 0):
        table: Table = {}
        for question, answer in examples:
            found = words(question[:-1])
            if (
                found[:place] != first[:place]
                or found[place + 1 :] != first[place + 1 :]
                or len(found) <= place
            ):
                break
            if table.setdefault(found[place], answer) != answer:
                break
        if len(table) >= LEAST_NUMERALS:
            yield table


def _counting(table: Table) -> dict[str, str]:
    """A chain of single symbols: ten that carry into a second place are digits, and 26 are an alphabet."""
    following = set(table.values())
    for start in table:
        if len(start) == 1 and start not in following:
            chain = [start]
            while len(after := table.get(chain[-1], "")) == 1 and after not in chain:
                chain.append(after)
            if len(chain) == len(digits) and after == chain[1] + chain[0]:
                return dict(zip(digits, chain, strict=True))
            if len(chain) == len(ascii_lowercase) and not "".join(chain).isalpha():
                return dict(zip(ascii_lowercase, chain, strict=True))
    return {}


def _capitals(table: Table) -> dict[str, str]:
    """For each letter a mark of its own."""
    images = [table.get(letter, "") for letter in ascii_lowercase]
    marks = {each for each in images if len(each) == 1 and not each.isalnum() and not each.isspace()}
    return dict(zip(ascii_uppercase, images, strict=True)) if len(marks) == len(images) else {}


def _sign(table: Table) -> dict[str, str]:
    """A mark in numerals that, read as a minus or as a point, puts keys and answers on one straight line."""
    text = "".join([*table, *table.values()])
    marks = [each for each in dict.fromkeys(text) if not each.isalnum() and each not in (MINUS, POINT)]
    if len(marks) != 1 or sum(marks[0] in key + answer for key, answer in table.items()) < LEAST_SIGNED:
        return {}
    for role in (MINUS, POINT):
        points = [tuple(_value(each.replace(marks[0], role)) for each in entry) for entry in table.items()]
        if all(None not in point for point in points):
            (x0, y0), (x1, y1) = points[:2]
            if y0 != y1 and all((y - y0) * (x1 - x0) == (y1 - y0) * (x - x0) for x, y in points):  # type: ignore[operator]
                return {role: marks[0]}
    return {}


def _value(numeral: str) -> Fraction | None:
    found = amount(numeral, 1)
    return Fraction(found) if found is not None and written(found.normalize()) == numeral else None
