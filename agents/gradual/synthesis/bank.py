"""Bottom-up enumeration of programs by cost. Programs with the same values on the examples are merged."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, product, starmap
from typing import Any, NamedTuple

from agents.gradual.synthesis import programs
from agents.gradual.synthesis.operations import LIST, NUMBER, OPERATIONS, TEXT, TRUTH, Operation
from agents.gradual.synthesis.programs import ARGUMENT, FIELD, Program

NUMBER_COSTS = {0: 0, 1: 0, -1: 0, 2: 1, -2: 1, 3: 1, -3: 1} | dict.fromkeys([*range(4, 10), -4, -5, -6], 2)
LONGEST = 400  # A longer value is dropped.


class Term(NamedTuple):
    program: Program
    values: tuple[Any, ...]
    """One for each example."""
    cost: int


class Skill(NamedTuple):
    """A program that worked, with arguments in place of its fields."""

    body: Program
    takes: tuple[str, ...]


class Bank:
    """The cheapest program for each list of values. `work` counts the evaluations, up to `budget`."""

    def __init__(self, questions: Sequence[bytes], budget: int) -> None:
        self.questions, self.budget, self.work = questions, budget, 0
        self.terms: dict[str, list[Term]] = {kind: [] for kind in (TEXT, LIST, NUMBER, TRUTH)}
        self._seen: dict[str, set[tuple[Any, ...]]] = defaultdict(set)
        self._varying: dict[tuple[str, int], list[Term]] = defaultdict(list)
        self._constants: dict[tuple[str, int], list[Term]] = defaultdict(list)
        for number, cost in NUMBER_COSTS.items():
            self.add_constant(number, NUMBER, cost)

    def add_constant(self, value: Any, kind: str, cost: int) -> None:
        self._constants[kind, cost].append(
            Term(programs.constant(value), (value,) * len(self.questions), cost)
        )

    def add_field(self, program: Program, kind: str, cost: int) -> None:
        values = tuple([programs.evaluate(program, question) for question in self.questions])
        self.work += 4 * len(values)
        if self._is_new(kind, values):
            self._add(kind, Term((FIELD, program), values, cost))

    def add_skill(self, skill: Skill, wanted: bytes) -> None:
        """Apply it to the fields, and keep the results that are part of the `wanted` first answer."""
        places = [(ARGUMENT, index) for index in range(len(skill.takes))]
        pools = [
            [term for term in self._varying[kind, 1] if term.program[0] == FIELD] for kind in skill.takes
        ]
        for terms in islice(product(*pools), 200):
            calls = list(zip(*(term.values for term in terms), strict=True))
            self.work += 8
            if programs.evaluate(skill.body, b"", calls[0]) in wanted:
                values = tuple([programs.evaluate(skill.body, b"", call) for call in calls])
                if self._is_new(TEXT, values):
                    body = programs.substitute(skill.body, ARGUMENT, places, [term.program for term in terms])
                    self._add(TEXT, Term(body, values, 1 + len(terms)))

    def grow(self, cost: int, kinds: Sequence[str] = (TEXT, LIST, NUMBER, TRUTH)) -> None:
        """Add every program of that cost whose value is of one of the kinds."""
        for operation, pools in self._applications(cost, kinds):
            for terms in islice(product(*pools), max(self.budget - self.work, 0) // len(self.questions)):
                self._apply(operation, terms, cost)

    def probe(self, cost: int, wanted: bytes, least: int) -> None:
        """Add just the texts whose first value is `least` bytes or more of `wanted`. It is cheap."""
        for operation, pools in self._applications(cost, [TEXT]):
            firsts = starmap(
                operation.function, product(*([term.values[0] for term in pool] for pool in pools))
            )
            for value, terms in zip(firsts, product(*pools), strict=True):
                self.work += 1
                if self.work >= self.budget:
                    return
                if value in wanted and len(value) >= least:
                    self._apply(operation, terms, cost)

    def _applications(self, cost: int, kinds: Sequence[str]) -> list[tuple[Operation, list[list[Term]]]]:
        """Operations with pools of arguments. The first argument is never a constant."""
        self.work += 500
        anything = {
            key: self._varying[key] + self._constants[key] for key in [*self._varying, *self._constants]
        }
        return [
            (operation, pools)
            for operation, first, others in _splits(cost)
            if operation.gives in kinds
            and self._varying[first]
            and all(pools := [self._varying[first], *(anything.get(key, []) for key in others)])
        ]

    def _apply(self, operation: Operation, terms: tuple[Term, ...], cost: int) -> None:
        values = tuple(map(operation.function, *[term.values for term in terms]))
        self.work += len(values)
        if self._is_new(operation.gives, values):
            self._add(
                operation.gives, Term((operation.name, *[term.program for term in terms]), values, cost)
            )

    def _is_new(self, kind: str, values: tuple[Any, ...]) -> bool:
        seen = self._seen[kind]
        if values in seen:
            return False
        seen.add(values)
        return any(values) and (kind in (NUMBER, TRUTH) or max(map(len, values)) <= LONGEST)

    def _add(self, kind: str, term: Term) -> None:
        self.terms[kind].append(term)
        self._varying[kind, term.cost].append(term)


@functools.cache
def _splits(cost: int) -> list[tuple[Operation, tuple[str, int], list[tuple[str, int]]]]:
    """Each operation with each way to share the rest of the cost: its arguments' types and costs."""
    return [
        (operation, (operation.takes[0], shares[0]), list(zip(operation.takes[1:], shares[1:], strict=True)))
        for operation in OPERATIONS
        for shares in product(range(cost), repeat=len(operation.takes))
        if shares[0] and sum(shares) + operation.cost == cost
    ]
