"""The reference players' search: iterative deepening over the tower's own ways to combine.

It enumerates a combination's first part, works out what that leaves for the second to do, and searches for
that. So a pair costs the sum of two searches, and not their product, wherever the way allows it.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from env.tower.language import EACH, Function, Kind, Way, chain, choose, each, split, substitution

Example = tuple[bytes, bytes]
Program = str | dict[int, int] | Sequence[Any]
"""The name of an operation or of a learned command; a substitution; or a way's wording and then its parts."""
Library = dict[str, Function]


def build(program: Program, kind: Kind, learned: Library) -> Function:
    if isinstance(program, str):
        return learned.get(program) or kind.operations[program]
    if isinstance(program, dict):
        return substitution(program)
    return kind.ways[program[0]].combine(*(build(part, kind, learned) for part in program[1:]))


def find_table(examples: list[Example]) -> Program | None:
    """The substitution that the examples show, if they show one."""
    table = {item: image for items, answer in examples for item, image in zip(items, answer, strict=False)}
    return table if _fits(substitution(table), examples) else None


class Search:
    """One search for the program with the fewest parts. `budget` counts the programs that it may try."""

    def __init__(self, kind: Kind, learned: Library, budget: int) -> None:
        self._ways = {wording: way for wording, way in kind.ways.items() if wording.count("{}") == 2}
        self._libraries = (learned, learned | kind.operations) if learned else (kind.operations,)
        self._budget = budget
        self._tried: set[tuple[object, ...]] = set()

    def find(self, examples: list[Example]) -> Program | None:
        for size in count(1):
            for library in self._libraries:
                if self._budget <= 0:
                    return None
                if size == 2 and (part := self._first({n: each(f) for n, f in library.items()}, examples)):
                    return (EACH, part)
                if program := self._fit(library, size, examples):
                    return program
        return None

    def _first(self, library: Library, examples: list[Example]) -> str | None:
        self._budget -= len(library)
        items, answer = examples[-1]
        return next((name for name, f in library.items() if f(items) == answer and _fits(f, examples)), None)

    def _fit(self, library: Library, size: int, examples: list[Example]) -> Program | None:
        if (goal := (len(library), size, *examples)) in self._tried:  # Many first parts leave the same to do.
            return None
        self._tried.add(goal)
        if size == 1:
            return self._first(library, examples)
        for first_size in range(1, size):
            for first, function in self._enumerate(library, first_size):
                for wording, way in self._ways.items():
                    if self._budget <= 0:
                        return None
                    self._budget -= 1
                    left = _left_to_do(way, function, examples)
                    if left and (second := self._fit(library, size - first_size, left)):
                        return (wording, first, second)
        return None

    def _enumerate(self, library: Library, size: int) -> Iterator[tuple[Program, Function]]:
        if size == 1:
            yield from library.items()
            return
        yield from (((EACH, part), each(f)) for part, f in self._enumerate(library, size - 1))
        for first_size in range(1, size):
            for first, f in self._enumerate(library, first_size):
                for second, g in self._enumerate(library, size - first_size):
                    for wording, way in self._ways.items():
                        yield (wording, first, second), way.combine(f, g)


def _fits(function: Function, examples: list[Example]) -> bool:
    return all(function(items) == answer for items, answer in examples)


def _left_to_do(way: Way, first: Function, examples: list[Example]) -> list[Example]:
    """The examples that the second part has to fit. There are none if the first part rules the way out."""
    if way.family is chain:
        return [(first(items), answer) for items, answer in examples]
    if way.family is choose:
        (test,) = way.settings
        chosen = [example for example in examples if test(example[0])]
        return [one for one in examples if one not in chosen] if chosen and _fits(first, chosen) else []
    left = []
    for items, answer in examples:
        head, rest = items, items
        if way.family is split:
            head, rest = items[: way.settings[0]], items[way.settings[0] :]
        if not answer.startswith(start := first(head)):
            return []
        left.append((rest, answer[len(start) :]))
    return left
