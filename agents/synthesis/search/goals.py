"""The backward half of the search: the answer, and all that the inverses of operations make of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from agents.synthesis.language import terms
from agents.synthesis.language.library import Library, value_bits
from agents.synthesis.language.terms import Term
from agents.synthesis.language.types import ITEM_OF, NUMBER, TEXT
from agents.synthesis.search.bank import Bank
from agents.synthesis.search.inverses import Inverse, inverses
from agents.synthesis.search.problem import Problem

MOST_DOUBT = 11  # Bits. Inverses are followed no further.
LONGEST_SLICED = 60  # Items of a list whose stretches are wanted as pieces.
GOAL_WORK, OFFER_WORK = 200, 60


@dataclass(eq=False)
class Goal:
    kind: str
    values: tuple[Any, ...]
    doubt: float
    """In bits, against the inverses that lead to it."""
    best: Term | None = None
    bits: float = math.inf
    uses: list[tuple["Goal", Callable[..., Term], list["Goal"]]] = field(default_factory=list)
    """The goals that it helps to reach, each with the way to build its term, and from which goals."""


class Goals:
    """Tells the bank which values are wanted. A term for one goal is passed on to those above it."""

    def __init__(self, problem: Problem, library: Library, bank: Bank) -> None:
        self._library, self._bank = library, bank
        self._goals: dict[tuple[str, tuple[Any, ...]], Goal] = {}
        self._wanted: dict[str, list[set[Any]]] = {}
        self.solutions: list[Term] = []
        """Terms for the answer itself, in the order of their finding."""
        self.answer = self._goal(problem.kind, problem.targets, 0)
        self._want_pieces(problem)
        if len(set(problem.targets)) == 1:
            self.offer(self.answer, terms.constant(problem.targets[0]))

    def likeliest(self, *kinds: str) -> list[Goal]:
        return sorted(
            (goal for goal in self._goals.values() if goal.kind in kinds), key=lambda goal: goal.doubt
        )

    def meet(self) -> None:
        """Offer each goal the bank's term with its values."""
        for goal in self._goals.values():
            if entry := self._bank.seen[goal.kind].get(goal.values):
                self.offer(goal, entry.term)

    def follow(self, goal: Goal, inverse: Inverse) -> None:
        if (doubt := goal.doubt + inverse.doubt + 1) <= MOST_DOUBT:
            needed = [self._goal(kind, values, doubt) for kind, values in inverse.goals]
            for each in needed:
                each.uses.append((goal, inverse.build, needed))
            self._build(goal, inverse.build, needed)

    def offer(self, goal: Goal, term: Term) -> None:
        if term is goal.best:
            return
        self._bank.work += OFFER_WORK
        if not goal.doubt and term not in self.solutions:
            self.solutions.append(term)
        if (bits := self._library.bits(term)) < goal.bits:
            goal.best, goal.bits = term, bits
            for use in goal.uses:
                self._build(*use)

    def _build(self, goal: Goal, build: Callable[..., Term], needed: list[Goal]) -> None:
        if all(each.best for each in needed):
            self.offer(goal, build(*(each.best for each in needed)))

    def _goal(self, kind: str, values: tuple[Any, ...], doubt: float) -> Goal:
        if (kind, values) in self._goals:
            return self._goals[kind, values]
        goal = self._goals[kind, values] = Goal(kind, values, doubt)
        # A number is hit by chance so often that it is checked on one more row.
        wanted = self._wanted.setdefault(kind, [set() for _ in values[: 2 + (kind == NUMBER)]])
        for each, value in zip(wanted, values, strict=False):
            each.add(value)
        self._bank.wanted.setdefault(kind, [each.__contains__ for each in wanted])
        self._bank.work += GOAL_WORK
        if doubt and len(set(values)) == 1:
            goal.best, goal.bits = terms.constant(values[0]), value_bits(values[0])
        elif doubt + 2 < MOST_DOUBT:
            for inverse in sorted(inverses(kind, values), key=lambda inverse: inverse.doubt):
                self.follow(goal, inverse)
        return goal

    def _want_pieces(self, problem: Problem) -> None:
        """Have the bank keep whatever may be a piece of the answer. Single items are too common to count."""
        for row, (wanted, y) in enumerate(zip(self._wanted[problem.kind], problem.targets, strict=False)):
            if problem.kind == TEXT:
                self._bank.wanted[TEXT][row] = _part_of(y.lower(), wanted)
            elif problem.kind in ITEM_OF:
                ends = range(min(len(y), LONGEST_SLICED) + 1)
                wanted.update(y[start:end] for end in ends for start in range(end + 1 if row else end - 1))


def _part_of(folded: str, wanted: set[Any]) -> Callable[[Any], bool]:
    return lambda value: value in wanted or (value and len(value) > 1 and value.lower() in folded)
