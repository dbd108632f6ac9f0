"""The search: a bank grows forward from the roots, goals grow back from the answer, and they meet."""

from collections.abc import Sequence
from operator import eq
from typing import Any

from agents.synthesis.language import terms
from agents.synthesis.language.library import Library
from agents.synthesis.language.types import ITEM_OF, NUMBER, NUMBERS, TEXT, TEXTS
from agents.synthesis.search import arithmetic
from agents.synthesis.search.assembly import Piece, assemble
from agents.synthesis.search.bank import Bank
from agents.synthesis.search.calls import Calls
from agents.synthesis.search.figures import figures
from agents.synthesis.search.goals import Goals
from agents.synthesis.search.pairing import Pairing
from agents.synthesis.search.problem import Finds, Problem, mask, record
from agents.synthesis.search.schedule import Entry, Guide

PAIRING, FORMULAS = 0.28, 0.1  # Shares of the work. The bank has the rest.
USUAL_CHAINING = 3  # Above these odds of one learned operation following another, those shares fall.
PARTNERS = 24  # The shortest numbers, which a formula may combine with any other.
FORMULA_BITS = 16  # A number that has a term this short needs no formula.
NOTICE_WORK, FORMULA_WORK = 4, 3_000


class Search:
    """Seeks terms that are right on all of a problem's rows, or on some. The first row should be long."""

    def __init__(
        self, problem: Problem, library: Library, learned: Sequence[str], guide: Guide | None = None
    ) -> None:
        self._problem, self._library, self._learned = problem, library, learned
        self.bank = Bank(problem, library, learned, guide)
        self.goals = Goals(problem, library, self.bank)
        self.pairing = Pairing(problem, library, learned, self.bank, self.goals, self._inside)
        self._calls = Calls(problem, library, self.bank)
        self.finds: Finds = {}
        self._pieces: list[Entry] = []
        self._figures: list[Piece] = []
        self._numbers: list[Entry] = []
        self._noticed, self._assembled = 0, -1
        if problem.kind == TEXT and problem.arguments and any(map(str.isdigit, problem.targets[0])):
            self._figures, work = figures(problem, library)
            self.bank.work += work
        if problem.kind in ITEM_OF and not all(problem.targets):
            record(
                self.finds, mask([not y for y in problem.targets]), 1, terms.constant(problem.targets[0][:0])
            )

    @property
    def work(self) -> int:
        return self.bank.work

    def run(self, work: int) -> None:
        """Go on for about so much work."""
        called = int(work * self._calls.share)
        work -= called
        deduced = work / max(self._library.chaining() / USUAL_CHAINING, 1)
        self.bank.run(int(work - (PAIRING + FORMULAS) * deduced))
        self._calls.run(called)
        for entry in self.bank.entries[self._noticed :]:
            self._notice(entry)
        self._noticed = len(self.bank.entries)
        self.goals.meet()
        self._assemble()
        self._calculate(int(FORMULAS * deduced))
        self.pairing.run(int(PAIRING * deduced))
        if (answer := self.goals.answer).best:
            record(self.finds, self._problem.everything, answer.bits, answer.best)

    def _inside(self, problem: Problem, work: int) -> tuple[Finds, int]:
        search = Search(problem, self._library, self._learned)
        search.run(work)
        return search.finds, search.work

    def _notice(self, entry: Entry) -> None:
        kind, targets, first = self._problem.kind, self._problem.targets, entry.values[0]
        self.bank.work += NOTICE_WORK
        if entry.kind == kind:
            if any(map(eq, entry.values, targets)):
                right = [
                    y == value or (value is None and not y)
                    for value, y in zip(entry.values, targets, strict=True)
                ]
                record(self.finds, mask(right), entry.bits, entry.term)
            if kind in ITEM_OF and first and _is_part(first, targets[0]):
                self._pieces.append(entry)
        elif kind in (NUMBERS, TEXTS) and entry.kind == ITEM_OF[kind] and first in targets[0]:
            self._pieces.append(entry)
        if entry.kind == NUMBER:
            self._numbers.append(entry)
        elif self._problem.arguments:  # Inside a function, another function would hide its variables.
            self.pairing.add(entry)

    def _assemble(self) -> None:
        if self._problem.kind not in ITEM_OF or len(self._pieces) == self._assembled:
            return
        self._assembled = len(self._pieces)
        finds, work = assemble(
            [*(_piece(each, self._problem.kind) for each in self._pieces), *self._figures],
            self._problem.targets,
        )
        self.bank.work += work
        for rows, (bits, term) in finds.items():
            record(self.finds, rows, bits, term)
        if whole := finds.get(self._problem.everything):
            self.goals.offer(self.goals.answer, whole.term)

    def _calculate(self, work: int) -> None:
        goals = [goal for goal in self.goals.likeliest(NUMBER) if goal.bits > FORMULA_BITS]
        goals = goals[: 1 + work // (3 * FORMULA_WORK)]
        if not goals or len(self._problem.targets) < 2:
            return
        self._numbers.sort(key=lambda entry: entry.bits)
        entries = self._numbers[: max(work // (len(goals) * PARTNERS), 2 * PARTNERS)]
        for goal in goals:
            self.bank.work += FORMULA_WORK + len(entries) * PARTNERS
            for term in arithmetic.formulas(entries, goal.values, PARTNERS, self._library):
                self.goals.offer(goal, term)


def _piece(entry: Entry, kind: str) -> Piece:
    if entry.kind == kind:
        return Piece(entry.bits, entry.term, entry.values)
    return Piece(entry.bits + 1, ("only", entry.term), tuple(v if v is None else (v,) for v in entry.values))


def _is_part(part: Any, whole: Any) -> bool:
    if type(part) is str:
        return part in whole
    starts = range(len(whole) - len(part) + 1)
    return part[0] in whole and any(whole[at : at + len(part)] == part for at in starts)
