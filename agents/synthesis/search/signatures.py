"""Property signatures (Odena and Sutton 2020): how a value stands to the answer, in numbers from 0 to 1.

They name no symbol, so they mean the same in every problem.
"""

import math
import operator
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

from agents.synthesis.language.texts import SPACE

ROWS = 3  # Those that a signature averages.
LONGEST = 64  # Items of a value that are looked at.
OF_VALUE, OF_TARGET = 34, 16  # The sizes of the two signatures.


def _items(value: Any, as_text: bool) -> Any:
    """The value as a sequence that can be set beside a text, or beside a list."""
    kind = type(value)
    if kind is str:
        return value[:LONGEST] if as_text else tuple(value.split()[:LONGEST])
    if kind is not tuple:
        return str(value) if as_text else (value,)
    if value and type(value[0]) is tuple:
        value = tuple(chain.from_iterable(value))
    return SPACE.join(map(str, value))[:LONGEST] if as_text else value[:LONGEST]


def _lead(first: Any, second: Any) -> int:
    """The length of the start that they share."""
    same = [*map(operator.eq, first, second), False]
    return same.index(False)


def _strides(items: Any) -> set[Any]:
    """Pairs of successive differences in the last digit, which adding a constant leaves alone."""
    return set(pairwise([(b - a) % 10 for a, b in pairwise(items)])) if _is_numeric(items) else set()


def is_subsequence(part: Any, whole: Any) -> bool:
    rest = iter(whole)
    return all(each in rest for each in part)


class Target:
    """The answers that values are compared with."""

    def __init__(self, targets: Sequence[Any]) -> None:
        self._as_text = type(targets[0]) is str
        rows = [_items(target, self._as_text) for target in targets[:ROWS]]
        self._rows = [
            (
                y,
                set(y),
                set(pairwise(y)),
                y.lower() if self._as_text else y,
                sorted(map(y.count, set(y))),
                _strides(y),
            )
            for y in rows
        ]
        alone = [self._alone(y) for y in rows]
        self.signature = [sum(column) / len(rows) for column in zip(*alone, strict=True)]
        self.signature += [len(rows) / ROWS, len(set(map(len, rows))) == 1 < len(rows), self._as_text]

    def _alone(self, y: Any) -> list[float]:
        size, text = len(y) or 1, y if self._as_text else ""
        return [
            math.log2(size) / 6,
            size == 1,
            size > 2 and list(y) == sorted(y),
            size > 2 and list(y) == sorted(y, reverse=True),
            size > 2 and y == y[::-1],
            size > 3 and y[: size // 2] == y[size // 2 :],
            len(set(y)) / size,
            sum(map(operator.eq, y, y[1:])) / size,
            sum(map(str.isdigit, text)) / size,
            sum(map(str.isupper, text)) / size,
            bool(text) and not text.replace(SPACE, "").isalnum(),
            SPACE in text,
            _is_numeric(y) and len({each % 2 for each in y}) == 1 and size > 2,
        ]

    def compare(self, values: Sequence[Any]) -> list[float]:
        rows, gaps = [], set()
        for value, (y, members, pairs, folded, counts, strides) in zip(values, self._rows, strict=False):
            if value is None or not (v := _items(value, self._as_text)):
                rows.append([0.0] * (OF_VALUE - 2))
                continue
            size, wanted, own, own_pairs = len(v), len(y) or 1, set(v), set(pairwise(v))
            shared, links = len(own & members), len(own_pairs & pairs)
            aligned = len(set(zip(v, y, strict=False)))
            gaps.add(size - len(y))
            if self._as_text:
                low = v.lower()
                extra = [
                    low in folded,
                    folded in low,
                    len(set(low) & set(folded)) / len(set(low)),
                    _lead(low, folded) / wanted,
                    v[0].isalnum() and v[-1].isalnum(),
                    v.isalnum(),
                    v[:3] in y,
                    v[-3:] in y,
                ]
            else:
                numeric = _is_numeric(v) and _is_numeric(y)
                extra = [
                    links >= len(own_pairs) and shared == len(own) and size > 1,
                    links >= len(pairs) and shared == len(members) and wanted > 1,
                    numeric and max(v) > max(y),
                    numeric and max(v) < max(y),
                    numeric and size > 1 and len(set(map(operator.sub, v, y))) <= 2 < aligned,
                    numeric and sum(v) == sum(y),
                    size > 2 and list(v) == sorted(v),
                    shared == len(members) and is_subsequence(y, v),
                ]
            rows.append(
                [
                    1,
                    size == len(y),
                    size < wanted,
                    math.tanh(math.log(size / wanted)) / 2 + 0.5,
                    size < wanted and wanted % size == 0,
                    math.log2(size) / 6,
                    len(own) / size,
                    shared / len(own),
                    shared / (len(members) or 1),
                    shared == len(own),
                    shared == len(members),
                    size == len(y) and shared == len(own) and sorted(v) == sorted(y),
                    links / (len(own_pairs) or 1),
                    links / (len(pairs) or 1),
                    len(pairs.intersection(pairwise(v[::-1]))) / (len(pairs) or 1),
                    _lead(v, y) / min(size, wanted),
                    _lead(v[::-1], y[::-1]) / min(size, wanted),
                    sum(map(operator.eq, v, y)) / wanted,
                    size == len(y) and aligned == len(own) < size,
                    len(own) == len(members),
                    math.tanh((size - wanted) / 4) / 2 + 0.5,
                    sum(map(operator.eq, v, v[1:])) / size,
                    len(own) < size and sorted(map(v.count, own)) == counts,
                    len(strides & _strides(v)) / len(strides) if strides else 0,
                    *extra,
                ]
            )
        count = len(rows)
        mean = [sum(column) / count for column in zip(*rows, strict=True)]
        return [*mean, len(gaps) == 1 < count, len(set(values[:ROWS])) == 1 < count]


def _is_numeric(items: Any) -> bool:
    return bool(items) and type(items[0]) is int
