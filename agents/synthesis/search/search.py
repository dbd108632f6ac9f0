"""The search: a bank grows forward from the roots, goals grow back from the answer, and they meet."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import eq
from typing import Any

from agents.synthesis.language import terms
from agents.synthesis.language.library import Library, value_bits
from agents.synthesis.language.terms import Term
from agents.synthesis.language.types import ITEM_OF, NUMBER, NUMBERS, TEXT, TRUTH
from agents.synthesis.search import arithmetic, items
from agents.synthesis.search.assembly import Piece, assemble
from agents.synthesis.search.bank import Bank, Entry, Guide
from agents.synthesis.search.conditions import Survey
from agents.synthesis.search.figures import figures
from agents.synthesis.search.inverses import Inverse, cuts, inverses
from agents.synthesis.search.problem import Finds, Found, Problem, mask, record

MOST_DOUBT = 11  # Bits. Inverses are followed no further.
ITEMWISE, FORMULAS = 0.28, 0.1  # Shares of the work. The bank has the rest.
LEAST_ITEM_WORK = 12_000  # For a first try at a function. Each later one has more, and comes later.
RETRY_FACTOR, RETRY_BITS = 5, 6
PARTNERS = 24


@dataclass(eq=False)
class Goal:
    kind: str
    values: tuple[Any, ...]
    doubt: float
    best: Term | None = None
    bits: float = float("inf")
    uses: list[tuple["Goal", Callable[..., Term], list["Goal"]]] = field(default_factory=list)
    """The goals that it helps to reach, each with the way to build its term, and from which goals."""


class Search:
    """Its `finds` are terms that are right on some or all of the rows. The first row should be a long one."""

    def __init__(
        self, problem: Problem, library: Library, learned: Sequence[str], guide: Guide | None = None
    ) -> None:
        self.problem, self._library, self._learned = problem, library, learned
        self.bank = Bank(problem, library, learned, guide)
        self.finds: Finds = {}
        self.solutions: list[Term] = []
        """Terms that are right on every row, in the order of their finding."""
        self.relabelled: list[Entry] = []
        """Entries from which a table of items would give the answers."""
        self._goals: dict[tuple[str, tuple[Any, ...]], Goal] = {}
        self._wanted: dict[str, list[set[Any]]] = {}
        self._root = self._goal(problem.kind, problem.targets, 0)
        self._sequences = sorted(
            (g for g in self._goals.values() if g.kind in ITEM_OF), key=lambda g: g.doubt
        )
        self._single = (
            self._goals.get((NUMBER, tuple(y[0] for y in problem.targets if y)))
            if problem.kind == NUMBERS
            else None
        )
        self._pieces: list[Entry] = []
        self._numbers: list[Entry] = []
        self._pairs: list[tuple[float, int, Entry, int, int]] = []
        self._order, self._noticed, self._assembled = count(), 0, -1
        self._want_pieces()
        self._figures: list[Piece] = []
        if problem.kind == TEXT and problem.arguments and any(map(str.isdigit, problem.targets[0])):
            self._figures, work = figures(problem, library)
            self.bank.work += work
        if problem.kind in ITEM_OF and not all(problem.targets):
            record(
                self.finds,
                mask([not each for each in problem.targets]),
                1,
                terms.constant(problem.targets[0][:0]),
            )
        if len(set(problem.targets)) == 1:
            self._offer(self._root, terms.constant(problem.targets[0]))

    @property
    def work(self) -> int:
        return self.bank.work

    def run(self, work: int) -> None:
        """Go on for about so much work."""
        bank = self.bank
        # Where programs have lately been chains of learned operations, deductions are less likely to serve.
        deduced = work / max(self._library.chaining() / 3, 1) if self._learned else work
        bank.budget = bank.work + int(work - (ITEMWISE + FORMULAS) * deduced)
        while bank.advance():
            pass
        for entry in bank.entries[self._noticed :]:
            self._notice(entry)
        self._noticed = len(bank.entries)
        for goal in list(self._goals.values()):
            if entry := bank.seen[goal.kind].get(goal.values):
                self._offer(goal, entry.term)
        self._assemble()
        self._calculate(int(FORMULAS * deduced))
        self._pair(bank.work + int(ITEMWISE * deduced))

    def _goal(self, kind: str, values: tuple[Any, ...], doubt: float) -> Goal:
        if (kind, values) in self._goals:
            return self._goals[kind, values]
        goal = self._goals[kind, values] = Goal(kind, values, doubt)
        wanted = self._wanted.setdefault(kind, [set() for _ in values[: 3 if kind == NUMBER else 2]])
        for each, value in zip(wanted, values, strict=False):
            each.add(value)
        self.bank.wanted.setdefault(kind, [each.__contains__ for each in wanted])
        self.bank.work += 200
        if doubt and len(set(values)) == 1:
            goal.best, goal.bits = terms.constant(values[0]), value_bits(values[0])
        elif doubt + 2 < MOST_DOUBT:
            for inverse in sorted(inverses(kind, values), key=lambda inverse: inverse.doubt):
                self._follow(goal, inverse)
        return goal

    def _follow(self, goal: Goal, inverse: Inverse) -> None:
        if (doubt := goal.doubt + inverse.doubt + 1) <= MOST_DOUBT:
            needed = [self._goal(kind, values, doubt) for kind, values in inverse.goals]
            for each in needed:
                each.uses.append((goal, inverse.build, needed))
            if all(each.best for each in needed):
                self._offer(goal, inverse.build(*(each.best for each in needed)))

    def _offer(self, goal: Goal, term: Term) -> None:
        if term is goal.best:
            return
        bits = self._library.bits(term)
        self.bank.work += 60
        if goal is getattr(self, "_root", None) and term not in self.solutions:
            self.solutions.append(term)
            record(self.finds, self.problem.everything, bits, term)
        if bits < goal.bits:
            goal.best, goal.bits = term, bits
            for above, build, needed in goal.uses:
                if all(each.best for each in needed):
                    self._offer(above, build(*(each.best for each in needed)))

    def _want_pieces(self) -> None:
        """Have the bank keep whatever may be a piece of the answer. Single items turn up by chance."""
        kind = self.problem.kind
        for row, (wanted, y) in enumerate(zip(self._wanted[kind], self.problem.targets, strict=False)):
            if kind == TEXT:
                self.bank.wanted[kind][row] = _part_of(y.lower(), wanted)
            elif kind in ITEM_OF:
                ends = range(min(len(y), 60) + 1)
                wanted.update(
                    y[start:end] for end in ends for start in range(end - 1 if not row else end + 1)
                )

    def _notice(self, entry: Entry) -> None:
        kind, targets, first = self.problem.kind, self.problem.targets, entry.values[0]
        self.bank.work += 4
        if entry.kind == kind:
            if any(map(eq, entry.values, targets)):
                rows = mask(
                    [
                        value == y or (value is None and not y)
                        for value, y in zip(entry.values, targets, strict=True)
                    ]
                )
                record(self.finds, rows, entry.bits, entry.term)
            if kind in ITEM_OF and first and _is_part(first, targets[0]):
                self._pieces.append(entry)
        elif entry.kind == NUMBER and kind == NUMBERS and first in targets[0]:
            self._pieces.append(entry)
        if entry.kind == NUMBER:
            self._numbers.append(entry)
        elif entry.kind in ITEM_OF and self._sequences and self.problem.arguments and not entry.partial:
            heapq.heappush(self._pairs, (entry.time, next(self._order), entry, 0, 0))

    def _assemble(self) -> None:
        if self.problem.kind not in ITEM_OF or len(self._pieces) == self._assembled:
            return
        self._assembled = len(self._pieces)
        pieces = [
            Piece(each.bits, each.term, each.values)
            if each.kind != NUMBER
            else Piece(
                each.bits + 1, ("only", each.term), tuple(v if v is None else (v,) for v in each.values)
            )
            for each in self._pieces
        ]
        finds, work = assemble(pieces + self._figures, self.problem.targets)
        self.bank.work += work // 2 + 3 * len(pieces)
        for rows, (bits, term) in finds.items():
            record(self.finds, rows, bits, term)
        if whole := finds.get(self.problem.everything):
            self._offer(self._root, whole.term)

    def _calculate(self, work: int) -> None:
        goals = [goal for goal in self._goals.values() if goal.kind == NUMBER and goal.bits > 16]
        goals = sorted(goals, key=lambda goal: goal.doubt)[: 1 + work // 8_000]
        if not goals or len(self.problem.targets) < 2:
            return
        self._numbers.sort(key=lambda entry: entry.bits)
        entries = self._numbers[: max(work // (len(goals) * PARTNERS), 2 * PARTNERS)]
        for goal in goals:
            self.bank.work += 3_000 + len(entries) * PARTNERS
            for term in arithmetic.formulas(entries, goal.values, PARTNERS, self._library):
                self._offer(goal, term)

    def _pair(self, until: int) -> None:
        """Set entries beside goals, the likeliest pairs first, to see what would turn one into the other."""
        while self._pairs and self.bank.work < until:
            time, _, entry, number, work = heapq.heappop(self._pairs)
            goal = self._sequences[number]
            self.bank.work += 20
            way = (
                items.itemwise(entry, goal.kind, goal.values, not (entry.parent or number))
                if entry.values != goal.values
                else None
            )
            if not work:
                if number + 1 < len(self._sequences):
                    later = entry.time + self._sequences[number + 1].doubt
                    heapq.heappush(self._pairs, (later, next(self._order), entry, number + 1, 0))
                if entry.kind == goal.kind and time < MOST_DOUBT and entry.values != goal.values:
                    for inverse in cuts(entry.term, entry.values, goal.values):
                        self._follow(goal, inverse._replace(doubt=inverse.doubt + entry.time / 2))
                if way and not number and entry.kind == goal.kind and not items.doubt(entry, way):
                    self.relabelled.append(entry)
                if way:
                    self.bank.work += 3 * len(way.wanted)
                    later = time + items.doubt(entry, way)
                    heapq.heappush(self._pairs, (later, next(self._order), entry, number, LEAST_ITEM_WORK))
            elif way and entry.bits + 8 < goal.bits:
                if work > 3 * (until - self.bank.work) and work > LEAST_ITEM_WORK:
                    heapq.heappush(self._pairs, (time + 1, next(self._order), entry, number, work))
                    continue
                problem = items.item_problem(entry, way, self.bank.catalogue.variables, self._library)
                for found in self._solve_inside(problem, way, work):
                    term = (way.operation, entry.term, (terms.FUNCTION, found.term))
                    function = self._library.compiled(term)
                    if all(
                        function(*row) == y
                        for row, y in zip(self.problem.arguments, goal.values, strict=True)
                    ):
                        self._offer(goal, term)
                heapq.heappush(
                    self._pairs, (time + RETRY_BITS, next(self._order), entry, number, work * RETRY_FACTOR)
                )

    def _solve_inside(self, problem: Problem, way: items.Itemwise, work: int) -> list[Found]:
        """Bodies for a function."""
        finds: Finds = {}
        if way.operation == "sort by":
            survey = Survey(problem, self._library, self._learned, work)
            self.bank.work += survey.work + 40 * len(survey.entries)
            keys = (each for each in survey.entries if each.kind == NUMBER and not each.partial)
            return [Found(each.bits, each.term) for each in keys if items.sorts(each.values, way)][:1]
        if problem.kind != TRUTH:
            search = Search(problem, self._library, self._learned)
            search.run(work)
            self.bank.work += search.work
            if problem.everything in search.finds:
                return [search.finds[problem.everything]]
            finds = search.finds
            for value in dict.fromkeys(problem.targets):
                record(
                    finds,
                    mask([each == value for each in problem.targets]),
                    value_bits(value),
                    terms.constant(value),
                )
            best = sorted(finds, key=int.bit_count, reverse=True)[:30]
            if not any(a | b == problem.everything for a in best for b in best):
                return []
        survey = Survey(problem, self._library, self._learned, 2 * work)
        found = survey.decide(finds, 4)[:1] if finds else [survey.separate(mask(problem.targets))]
        self.bank.work += survey.work
        return [each for each in found if each]


def _part_of(folded: str, wanted: set[Any]) -> Callable[[Any], bool]:
    return lambda value: value in wanted or (value and len(value) > 1 and value.lower() in folded)


def _is_part(part: Any, whole: Any) -> bool:
    if type(part) is str:
        return part in whole
    return part[0] in whole and any(
        whole[at : at + len(part)] == part for at in range(len(whole) - len(part) + 1)
    )
