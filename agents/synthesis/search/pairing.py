"""Sets entries beside goals, the likeliest pairs first, to deduce the step that turns one into the other."""

import heapq
from collections.abc import Callable, Sequence
from itertools import count

from agents.synthesis.language import terms
from agents.synthesis.language.library import Library, value_bits
from agents.synthesis.language.types import ITEM_OF, NUMBER, TRUTH
from agents.synthesis.search import items
from agents.synthesis.search.bank import Bank
from agents.synthesis.search.goals import MOST_DOUBT, Goals
from agents.synthesis.search.inverses import cuts
from agents.synthesis.search.problem import Finds, Found, Problem, mask, record
from agents.synthesis.search.schedule import Entry
from agents.synthesis.search.survey import Survey

FIRST_WORK = 12_000  # For a first try at a function's body.
RETRY_FACTOR, RETRY_BITS = 5, 6  # Each later try has so many times the work, and comes so much later.
FUNCTION_BITS = 8  # The least that a step with a function adds to a term.
ITEM_BITS = 4  # What it is worth to get one item right.
BRANCHES = 30  # The partial bodies among which two must cover all the items, for a test to be sought.
PAIR_WORK = 20

Solve = Callable[[Problem, int], tuple[Finds, int]]
"""A search of a problem for about so much work. Returns its finds, and the work that it took."""


class Pairing:
    def __init__(
        self,
        problem: Problem,
        library: Library,
        learned: Sequence[str],
        bank: Bank,
        goals: Goals,
        solve: Solve,
    ) -> None:
        self._problem, self._library, self._learned = problem, library, learned
        self._bank, self._goals, self._solve = bank, goals, solve
        self._sequences = goals.likeliest(*ITEM_OF)
        self._queue: list[tuple[float, int, Entry, int, int]] = []
        """When it is due, a tie-breaker, the entry, the goal's place, and the work for its next try, or 0."""
        self._order = count()
        self.relabelled: list[Entry] = []
        """Entries from which a table of items would give the answers."""

    def add(self, entry: Entry) -> None:
        if entry.kind in ITEM_OF and self._sequences and not entry.partial:
            self._push(entry.time, entry, 0, 0)

    def run(self, work: int) -> None:
        until = self._bank.work + work
        while self._queue and (left := until - self._bank.work) > 0:
            time, _, entry, place, due = heapq.heappop(self._queue)
            self._bank.work += PAIR_WORK
            if not due:
                self._look(time, entry, place)
            elif due > max(3 * left, FIRST_WORK):
                self._push(time + 1, entry, place, due)
            elif entry.bits + FUNCTION_BITS < self._sequences[place].bits:
                self._try(entry, place, due)
                self._push(time + RETRY_BITS, entry, place, due * RETRY_FACTOR)

    def _push(self, time: float, entry: Entry, place: int, work: int) -> None:
        heapq.heappush(self._queue, (time, next(self._order), entry, place, work))

    def _way(self, entry: Entry, place: int) -> items.Itemwise | None:
        goal = self._sequences[place]
        return items.itemwise(entry, goal.kind, goal.values, may_sort=not (entry.parent or place))

    def _look(self, time: float, entry: Entry, place: int) -> None:
        """The cheap first look at a pair."""
        goal = self._sequences[place]
        if place + 1 < len(self._sequences):
            self._push(entry.time + self._sequences[place + 1].doubt, entry, place + 1, 0)
        if entry.values == goal.values:
            return
        if entry.kind == goal.kind and time < MOST_DOUBT:
            for inverse in cuts(entry.term, entry.values, goal.values):
                self._goals.follow(goal, inverse._replace(doubt=inverse.doubt + entry.time / 2))
        if way := self._way(entry, place):
            self._bank.work += 3 * len(way.wanted)
            doubt = items.doubt(entry, way)
            self._push(time + doubt, entry, place, FIRST_WORK)
            if not (doubt or place) and entry.kind == goal.kind:
                self.relabelled.append(entry)

    def _try(self, entry: Entry, place: int, work: int) -> None:
        goal, way = self._sequences[place], self._way(entry, place)
        assert way
        problem = items.item_problem(entry, way, self._bank.catalogue.sides.variables, self._library)
        if body := self._body(problem, way, work):
            term = (way.operation, entry.term, (terms.FUNCTION, body.term))
            function = self._library.compiled(term)
            if all(function(*row) == y for row, y in zip(self._problem.arguments, goal.values, strict=True)):
                self._goals.offer(goal, term)

    def _body(self, problem: Problem, way: items.Itemwise, work: int) -> Found | None:
        """A key to sort by, a test, a term for each item, or a choice between two such terms."""
        finds: Finds = {}
        if way.operation != "sort by" and problem.kind != TRUTH:
            finds, spent = self._solve(problem, work)
            self._bank.work += spent
            if problem.everything in finds:
                return finds[problem.everything]
            for value in dict.fromkeys(problem.targets):
                rows = mask([each == value for each in problem.targets])
                record(finds, rows, value_bits(value), terms.constant(value))
            widest = sorted(finds, key=int.bit_count, reverse=True)[:BRANCHES]
            if not any(a | b == problem.everything for a in widest for b in widest):
                return None
        survey = Survey(problem, self._library, self._learned, 2 * work)
        if way.operation == "sort by":
            keys = (each for each in survey.entries if each.kind == NUMBER and not each.partial)
            found = next(
                (Found(each.bits, each.term) for each in keys if items.sorts(each.values, way)), None
            )
        else:
            found = (
                next(iter(survey.decide(finds, ITEM_BITS)), None)
                if finds
                else survey.separate(mask(problem.targets))
            )
        self._bank.work += survey.work
        return found
