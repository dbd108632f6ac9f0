"""Functions on texts and lists alike. Positions count from 1, or back from -1. None means no result."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate, chain, compress, count, groupby, pairwise, zip_longest
from typing import Any

from agents.synthesis.language.types import LONGEST

Function = Callable[[Any, Any], Any]


def like(model: Any, items: Iterable[Any]) -> Any:
    """The items as a text or as a list, whichever the model is."""
    return "".join(items) if type(model) is str else tuple(items)


def bounded(sequence: Any) -> Any:
    return sequence if len(sequence) <= LONGEST else None


def _one(sequence: Any, value: Any) -> Any:
    return value if type(sequence) is str else (value,)


def _index(sequence: Any, position: int) -> int | None:
    size = len(sequence)
    return position - 1 if 0 < position <= size else size + position if -size <= position < 0 else None


def item(sequence: Any, position: int) -> Any:
    return None if (at := _index(sequence, position)) is None else sequence[at]


def pick(sequence: Any, positions: tuple[int, ...]) -> Any:
    return like(sequence, [sequence[at - 1] for at in positions if 0 < at <= len(sequence)])


def remove_at(sequence: Any, position: int) -> Any:
    return sequence if (at := _index(sequence, position)) is None else sequence[:at] + sequence[at + 1 :]


def put(sequence: Any, position: int, value: Any) -> Any:
    at = _index(sequence, position)
    return sequence if at is None else sequence[:at] + _one(sequence, value) + sequence[at + 1 :]


def insert(sequence: Any, position: int, value: Any) -> Any:
    at = position - 1 if position > 0 else position
    return sequence[:at] + _one(sequence, value) + sequence[at:]


def append(sequence: Any, value: Any) -> Any:
    return sequence + _one(sequence, value)


def prepend(sequence: Any, value: Any) -> Any:
    return _one(sequence, value) + sequence


def swap(sequence: Any, first: int, second: int) -> Any:
    a, b = _index(sequence, first), _index(sequence, second)
    if a is None or b is None:
        return sequence
    items = list(sequence)
    items[a], items[b] = items[b], items[a]
    return like(sequence, items)


def rotate(sequence: Any, steps: int) -> Any:
    steps %= len(sequence) or 1
    return sequence[steps:] + sequence[:steps]


def repeat(sequence: Any, times: int) -> Any:
    return sequence * times if 0 <= times * (len(sequence) or 1) <= LONGEST else None


def stretch(sequence: Any, times: int) -> Any:
    """Each item so many times."""
    if 0 <= times * (len(sequence) or 1) <= LONGEST:
        return like(sequence, chain.from_iterable(zip(*[sequence] * times, strict=True)))
    return None


def weave(first: Any, second: Any) -> Any:
    return bounded(like(first, [each for each in chain(*zip_longest(first, second)) if each is not None]))


def intersperse(sequence: Any, value: Any) -> Any:
    return bounded(like(sequence, [each for kept in sequence for each in (value, kept)][1:]))


def without(sequence: Any, value: Any) -> Any:
    return (
        sequence.replace(value, "") if type(sequence) is str else tuple([x for x in sequence if x != value])
    )


def find(sequence: Any, value: Any) -> int:
    """The position of its first occurrence, or 0."""
    return sequence.index(value) + 1 if value in sequence else 0


def positions(sequence: Any, value: Any) -> tuple[int, ...]:
    return tuple([at for at, each in enumerate(sequence, 1) if each == value])


def split_at(items: tuple[Any, ...], value: Any) -> tuple[tuple[Any, ...], ...]:
    ends = (0, *positions(items, value), len(items) + 1)
    return tuple([items[start : end - 1] for start, end in pairwise(ends)])


def chunks(sequence: Any, size: int) -> tuple[Any, ...] | None:
    return tuple([sequence[at : at + size] for at in range(0, len(sequence), size)]) if size > 0 else None


def reverse_chunks(sequence: Any, size: int) -> Any:
    found = chunks(sequence, size)
    return None if found is None else like(sequence, chain.from_iterable(map(reversed, found)))


def deal(sequence: Any, piles: int) -> Any:
    """Dealt in turn onto so many piles, which are then put one after another."""
    starts = range(min(piles, len(sequence)))
    return (
        like(sequence, chain.from_iterable(sequence[start::piles] for start in starts)) if piles > 0 else None
    )


def runs(sequence: Any) -> tuple[Any, ...]:
    return tuple([like(sequence, run) for _, run in groupby(sequence)])


def gather(sequence: Any) -> tuple[Any, ...]:
    """A group for each distinct item, with all its occurrences."""
    return tuple([_one(sequence, each) * times for each, times in Counter(sequence).items()])


def each(sequence: Any, function: Function) -> tuple[Any, ...] | None:
    results = tuple(map(function, sequence, count(1)))
    return None if None in results else results


def spread(sequence: Any, function: Function) -> Any:
    """The results for each item, one after another."""
    results = each(sequence, function)
    return None if results is None else bounded(like(sequence, chain.from_iterable(results)))


def keep(sequence: Any, test: Function) -> Any:
    return like(sequence, compress(sequence, map(test, sequence, count(1))))


def discard(sequence: Any, test: Function) -> Any:
    return like(sequence, [each for at, each in enumerate(sequence, 1) if not test(each, at)])


def passing(sequence: Any, test: Function) -> int:
    """How many items pass before the first that does not."""
    return next((at for at, each in enumerate(sequence) if not test(each, at + 1)), len(sequence))


def sort_by(sequence: Any, key: Function) -> Any:
    keys = each(sequence, key)
    if keys is None:
        return None
    return like(sequence, map(sequence.__getitem__, sorted(range(len(keys)), key=keys.__getitem__)))


def scan(items: tuple[Any, ...], function: Function) -> tuple[Any, ...] | None:
    """The fold of each of the list's starts."""
    results = tuple(accumulate(items, lambda a, b: None if a is None else function(a, b)))
    return None if None in results else results


def fold(items: tuple[Any, ...], function: Function) -> Any:
    results = scan(items, function)
    return results[-1] if results else None


def zip_with(first: tuple[Any, ...], second: tuple[Any, ...], function: Function) -> tuple[Any, ...] | None:
    results = tuple(map(function, first, second))
    return None if None in results else results


def recurse(sequence: Any, function: Function) -> Any:
    """`function(sequence, again)`, where `again` does the same for a shorter sequence."""

    @functools.cache
    def apply(part: Any) -> Any:
        return function(part, lambda rest: apply(rest) if len(rest) < len(part) else None)

    return apply(sequence) if len(sequence) <= DEEPEST else None


DEEPEST = 40  # Items that `recurse` takes. Python's stack bounds the depth.


def translate(sequence: Any, table: Any) -> Any:
    """Each item's entry. An item that has none stays as it is."""
    return bounded(like(sequence, [x if (entry := table[x]) is None else entry for x in sequence]))


def arrange(sequence: Any, table: Any) -> Any:
    """The items in the order that a table of pairs gives, directly or through other items."""
    neighbours: dict[tuple[Any, bool], list[Any]] = {}
    for (first, second), in_order in table.items():
        neighbours.setdefault((first, in_order), []).append(second)

    @functools.cache
    def reach(start: Any, later: bool) -> int:
        found, pending = {start}, [start]
        while pending:
            new = set(neighbours.get((pending.pop(), later), ())) - found
            found |= new
            pending += new
        return len(found)

    return like(sequence, sorted(sequence, key=lambda each: reach(each, False) - reach(each, True)))
