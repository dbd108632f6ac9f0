"""Tries learned operations long before the bank would, once they have often served together.

In a library of N, the bank puts each call off by the logarithm of N. Here each operation is tried at once on
the input and on its two ends. Two in a row are tried on the bank's entries, in the order of a `Ranking`.
"""

from collections.abc import Callable, Iterator
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from agents.synthesis.language.library import Library
from agents.synthesis.language.operations import FUNCTIONS
from agents.synthesis.language.terms import constant
from agents.synthesis.search import profiles
from agents.synthesis.search.bank import Bank
from agents.synthesis.search.problem import Problem
from agents.synthesis.search.ranking import Ranking
from agents.synthesis.search.schedule import Entry
from agents.synthesis.search.sides import Operator

MOST_SHARE, HALF_SHARE_CHAINS = 0.8, 3  # Of a search's work; the recent chains at which it is half of that.
FIRST_WORK, GROWTH, ROUNDS = 500, 3, 6  # For each operation, in the first round of chains; the later rounds.
RANKING = 0.2  # The share of a round's work that its ranking may take.
CUTS = (1, 2, 3, 4)  # The items at either end that an operation may be applied to apart from the rest.
ENDS = {"take": True, "drop": False, "drop last": True, "take last": False}  # Whether it keeps the start.
CHECKED = 3  # The rows in which a result must fit the answer's start or end.
MORE_ENTRIES = 50  # Beyond one for each operation.
RANKED_WORK, MOST_RANKED = 20, 1_000_000  # A round ranks one candidate for so much work, and so many at most.
TIME_STEP = 5  # Bits. Entries that have the same lengths and come so near in time are ranked as one.
PROFILE_WORK, TRY_WORK = 10, 2


class Start(NamedTuple):
    """An entry, and what has been tried on its first row."""

    entry: Entry
    middles: dict[int, Any]
    """The value after each first step."""
    tried: set[int]
    """Pairs of steps, numbered as in a `Ranking`."""


class Calls:
    def __init__(self, problem: Problem, library: Library, bank: Bank) -> None:
        self._library, self._bank, self._kind, self._targets = library, bank, problem.kind, problem.targets
        self._operators = [
            each
            for each in bank.catalogue.operators(problem.kind)
            if each.learned and not each.roles and each.gives == problem.kind
        ]
        applies = self._operators and problem.arguments and problem.targets[0] and self._entries()
        chains = library.chains() * bool(applies)
        self.share = MOST_SHARE * chains / (chains + HALF_SHARE_CHAINS)
        self._starts: dict[Entry, Start] = {}
        self._jobs, self._overdrawn, self._solved = self._all_jobs(), 0, False

    def run(self, work: int) -> None:
        """Go on for about so much work. What fits is given to the bank."""
        until = self._bank.work + work - self._overdrawn
        while self._bank.work < until and not self._solved and next(self._jobs, False):
            pass
        self._overdrawn = max(self._bank.work - until, 0)

    def _all_jobs(self) -> Iterator[bool]:
        root = self._entries()[0]
        yield from self._bank.call_all(self._kind)
        yield from self._call_on_ends(root)
        known = [self._library.definitions[each.head[1]].profile for each in self._operators]
        self._bank.work += PROFILE_WORK * len(known) * len(self._targets)
        priors = np.log2([each.weight / each.work**0.5 for each in self._operators])  # Slow ones come later.
        ranking, work = Ranking(known, priors, root.values, self._targets), FIRST_WORK * len(known)
        yield from self._chain(ranking, [root], work)
        for _ in range(ROUNDS):
            yield from self._chain(ranking, self._entries(), work := GROWTH * work)

    def _entries(self) -> list[Entry]:
        entries = [each for each in self._bank.entries if each.kind == self._kind and any(each.values)]
        return sorted(entries, key=_time)[: MORE_ENTRIES + len(self._operators)]

    def _call_on_ends(self, root: Entry) -> Iterator[bool]:
        for count, (name, is_start) in product(CUTS, ENDS.items()):
            term = (name, root.term, constant(count))
            values = tuple([each and FUNCTIONS[name](each, count) for each in root.values])
            part = Entry(term, self._kind, values, bits := self._library.bits(term), bits, root)
            rows = [(x, y) for x, y in zip(values, self._targets, strict=True) if x][:CHECKED]
            for each in self._operators if rows else ():
                self._bank.work += TRY_WORK * each.work
                if all(_is_end(each.function(x), y, is_start) for x, y in rows):
                    self._keep(part, each)
            yield True

    def _chain(self, ranking: Ranking, entries: list[Entry], work: int) -> Iterator[bool]:
        """Try two steps on the entries, the likeliest that have not been tried."""
        bank, operators, until = self._bank, self._operators, self._bank.work + work
        groups: dict[tuple[int, ...], list[Start]] = {}
        for entry in entries:
            shape = (
                round(_time(entry) / TIME_STEP),
                *(profiles.length_of(each or ()) for each in entry.values),
            )
            groups.setdefault(shape, []).append(self._starts.setdefault(entry, Start(entry, {}, set())))
        members, tests = [*groups.values()], [*map(_opening_test, ranking.openings)]
        scores = -np.array([np.mean([_time(each.entry) for each in group]) for group in members], np.float32)
        count = min(work // RANKED_WORK, MOST_RANKED)
        numbers, spent = ranking.best(np.array([*groups])[:, 1:], scores, count, int(RANKING * work))
        bank.work += spent + len(entries) * len(self._targets)
        for steps, group in zip(*(each.tolist() for each in np.divmod(numbers, len(members))), strict=True):
            at_last, at_first = divmod(steps, len(operators))
            first, last, admits = operators[at_first], operators[at_last], tests[at_last]
            bank.work += 1 + len(members[group])
            for entry, middles, tried in members[group]:
                if (middle := middles.get(at_first)) is None:
                    middle = middles[at_first] = first.function(entry.values[0]) or ()
                    bank.work += TRY_WORK * first.work
                if admits(middle) and steps not in tried:
                    tried.add(steps)
                    bank.work += TRY_WORK * last.work
                    if last.function(middle) == self._targets[0]:
                        self._keep(entry, first, last)
            if bank.work >= until:
                break
            yield True

    def _keep(self, entry: Entry, *steps: Operator) -> None:
        term, values, bits = entry.term, entry.values, entry.bits
        for step in steps:
            term, bits = (*step.head, term), bits + step.bits
            values = tuple([each if each is None else step.function(each) for each in values])
            self._bank.work += TRY_WORK * step.work * len(values)
        self._bank.add(Entry(term, entry.kind, values, bits, bits, entry))
        self._solved |= values == self._targets


def _time(entry: Entry) -> float:
    """Without the guide, which can tell little of a value that two learned steps will make over."""
    return entry.time - entry.delay


def _is_end(part: Any, whole: Any, is_start: bool) -> bool:
    return bool(part) and part == (whole[: len(part)] if is_start else whole[-len(part) :])


def _opening_test(opening: list[Any]) -> Callable[[Any], bool]:
    if not (places := [at for at, item in enumerate(opening) if item is not None]):
        return bool
    picked, last = itemgetter(*places), places[-1]
    wanted = picked(opening)
    return lambda value: len(value) > last and picked(value) == wanted
