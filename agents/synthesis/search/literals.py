"""The constants that are worth trying in each role, suggested by a problem's own data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from agents.synthesis.language import operations as roles
from agents.synthesis.language import texts
from agents.synthesis.language.library import value_bits
from agents.synthesis.language.texts import SPACE
from agents.synthesis.language.types import NUMBER, NUMBERS, TEXT, TEXTS
from agents.synthesis.search.problem import Problem

ROWS = 24  # Those that are looked at.
MOST = 12  # Constants of each sort.
SHARED_BITS = 2.0  # For the first constant that nearly all rows have. Later ones cost a little more.
_GAPS, _RUNS = texts.CLASSES["a gap"], texts.CLASSES["letters or digits"]

Literals = list[tuple[Any, float]]


def literals(problem: Problem, role: str) -> Literals:
    """Each value with its length in bits."""
    if role in _FIXED:
        return [(value, value_bits(value)) for value in _FIXED[role]]
    inputs = [_gathered(root.values[row] for root in problem.roots[:4]) for row in _rows(problem)]
    outputs = [_gathered([problem.targets[row]]) for row in _rows(problem)]
    found: Iterable[tuple[Any, float]]
    if role in (NUMBER, roles.OPERAND, roles.MODULUS):
        found = _numbers([each[0] for each in inputs], [each[0] for each in outputs], role)
    else:
        found = _texts([each[1] for each in inputs], [each[1] for each in outputs], role)
    cheapest: dict[Any, float] = {}
    for value, bits in found:
        cheapest[value] = min(bits, cheapest.get(value, bits))
    return list(cheapest.items())


def moduli(problem: Problem) -> list[int]:
    """Where no answer is negative: the round number above them all, and the least number above them all."""
    answers = _gathered(problem.targets)[0]
    if not answers or min(answers) < 0 or max(answers) < 2:
        return []
    top = max(answers)
    if top < (given := max(_gathered(problem.roots[0].values)[0], default=0)) < 1.5 * top:
        top = given
    unit = 10 ** (len(str(top)) - (top >= 10))
    return list(dict.fromkeys([10 ** len(str(top)), top + 1, (top // unit + 1) * unit]))


_FIXED: dict[str, Iterable[Any]] = {
    roles.COUNT: [*range(1, 13), 0],
    roles.POSITION: [sign * number for number in range(1, 14) for sign in (1, -1)],
    roles.OCCURRENCE: [sign * number for number in range(1, 7) for sign in (1, -1)],
    roles.CLASS: [],
    NUMBERS: [],
    TEXTS: [],
}


def _rows(problem: Problem) -> range:
    return range(min(len(problem.targets), ROWS))


def _gathered(values: Iterable[Any]) -> tuple[list[int], list[str]]:
    """The numbers and the texts in some values."""
    items = [each for value in values for each in (value if type(value) is tuple else [value])]
    return [each for each in items if type(each) is int], [each for each in items if type(each) is str]


def _shared(rows: Iterable[Iterable[Any]], least: float = 0.5) -> Iterator[tuple[Any, float]]:
    """What at least that share of the rows have, the commonest first."""
    rows = [dict.fromkeys(row) for row in rows]
    counts = Counter(each for row in rows for each in row)
    for rank, (value, count) in enumerate(counts.most_common(MOST)):
        if count >= max(least * len(rows), min(2, len(rows))):
            yield value, SHARED_BITS + rank / 4 + 3 * (1 - count / len(rows))


def _numbers(inputs: list[list[int]], outputs: list[list[int]], role: str) -> Iterator[tuple[int, float]]:
    yield from ((n, value_bits(n)) for n in [*range(2 * (role == roles.MODULUS), 13), *range(20, 101, 10)])
    if role == roles.MODULUS:
        if (top := max((n for row in outputs for n in row), default=0)) > 0:
            yield top + 1, value_bits(top + 1) / 2
        return
    new = ([n for n in out if n not in given] for given, out in zip(inputs, outputs, strict=True))
    yield from _shared(new, 0.3)
    yield from ((n, bits + 2) for rows in (inputs, outputs) for n, bits in _shared(rows, 0.7))


def _texts(inputs: list[list[str]], outputs: list[list[str]], role: str) -> Iterator[tuple[str, float]]:
    def found(pattern: re.Pattern[str], rows: list[list[str]]) -> Iterator[list[str]]:
        return ([part for text in row for part in pattern.findall(text)] for row in rows)

    def symbols(rows: list[list[str]]) -> Iterator[tuple[str, float]]:
        joined = ["".join(row) for row in rows]
        yield from _shared(([s for s in text if not s.isalnum()] for text in joined), 0.3)
        yield from ((s, bits + 4) for s, bits in _shared(filter(str.isalnum, text) for text in joined))

    yield SPACE, 1
    if role == roles.FILLER:
        yield from (("", 1), ("0", 3))
        yield from symbols(outputs)
        yield from ((gap, bits + 1) for gap, bits in _shared(found(_GAPS, outputs)))
        yield from ((word, bits + 4) for word, bits in _shared(found(_RUNS, outputs), 0.7))
        return
    yield from symbols(inputs)
    yield from ((gap, bits + 1) for gap, bits in _shared(found(_GAPS, inputs)))
    if len(inputs) > 1:
        words = [[word for text in row for word in text.split()] for row in inputs]
        yield from ((word, bits + 2) for word, bits in _shared(words, 0.1 if role == TEXT else 0.5))
        yield from ((word, bits + 3) for word, bits in _shared(found(_RUNS, inputs)))
    if role == TEXT:
        yield from ((symbol, bits + 1) for symbol, bits in symbols(outputs))
        yield from ((word, bits + 2) for word, bits in _shared(found(_RUNS, outputs), 0.7))
        yield from ((letter, 7) for letter in "".join(inputs[0])[: 2 * MOST])
