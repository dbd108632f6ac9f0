"""Forward enumeration, likeliest first, with programs of equal values merged (Udupa et al. 2013).

A clock counts bits: at time t the bank tries the steps that have a chance of about 2^-t to lie on the way to
the answer. It probes each on the first row alone, which is cheap, and keeps it only if it is wanted. `LAG`
bits later it evaluates the step on every row and keeps it in any case, to build on.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, product, starmap
from typing import Any, NamedTuple, Protocol

import numpy as np

from agents.synthesis.language import terms
from agents.synthesis.language.library import CALL_PRIOR, Library
from agents.synthesis.language.operations import CALCULATING
from agents.synthesis.language.terms import Term
from agents.synthesis.language.types import TEXT, TRUTH, TYPES
from agents.synthesis.search.problem import Problem, size
from agents.synthesis.search.signatures import Target
from agents.synthesis.search.steps import MOST_BITS, Catalogue, Operator, Side, Steps

LAG = 6
MOST_RIVALS, RIVAL_BITS = 40, 12  # Of one entry, and how much longer than it they may be.
WRAPPED_BITS = 7
DOUBT = 3  # Bits. The guide puts nothing off by more than this.
SAMPLE = 5  # Results of one length that show a learned operation's length for subjects of one length.
LEAST_STEP = 0.5  # Bits. However promising a value looks, it comes after the one that it was made from.
MOST_ENTRIES = 150_000
NO_TESTS = {TRUTH: 1_000}
# Work, in units of about a quarter of a microsecond.
GROUP_WORK, ENTRY_WORK, SIGNATURE_WORK, ADVICE_WORK = 25, 12, 120, 1_500
ITEMS_PER_WORK = 16  # An operation counts once more for every so many items of its subject.


@dataclass(slots=True, eq=False)
class Entry:
    term: Term
    kind: str
    values: tuple[Any, ...]
    bits: float
    time: float
    """Minus the logarithm of the chance that the answer is built on it."""
    parent: "Entry | None" = None
    partial: bool = False
    """Whether it lacks a value in some row."""
    signature: list[float] | None = None
    rivals: list[Term] | None = None
    """If it is wanted, other short terms with its values."""
    calling: float = 0
    """In bits, the prior odds that the next step is a learned operation."""


class Advice(NamedTuple):
    """Corrections to the prior, in bits of evidence for each entry."""

    promise: np.ndarray
    """[entries]: that the answer is built on it."""
    operators: np.ndarray
    """[entries, operators]: that the operator is applied to it next."""
    calling: np.ndarray
    """[entries]: that a learned operation is."""


class Guide(Protocol):
    def advise(self, entries: Sequence[Entry], target: Target, operators: Sequence[Operator]) -> Advice:
        """The entries are of one type, and they and their parents have signatures."""


@dataclass
class _Shelf:
    """The entries of one type."""

    operators: list[Operator]
    delays: np.ndarray
    entries: list[Entry] = field(default_factory=list)
    fresh: list[Entry] = field(default_factory=list)
    due: np.ndarray | None = None
    """[entries, operators]: when the operator's shortest steps are probed."""

    def __post_init__(self) -> None:
        self.most = np.array(
            [MOST_BITS if each.roles else 3 * (each.head[0] in CALCULATING) for each in self.operators],
            np.int16,
        )
        self.learned = np.array([each.learned for each in self.operators], bool)
        self.weights = np.log2([each.weight for each in self.operators])
        self.born_total = float(_log_sum(self.weights[None, ~self.learned])[0, 0])


class Bank:
    def __init__(
        self,
        problem: Problem,
        library: Library,
        learned: Sequence[str],
        guide: Guide | None = None,
        delays: Mapping[str, int] = NO_TESTS,
    ) -> None:
        """`delays` puts off the steps that give each type, in bits."""
        self.catalogue = Catalogue(problem, library, learned)
        self.seen: dict[str, dict[tuple[Any, ...], Entry | None]] = {kind: {} for kind in TYPES}
        self.entries: list[Entry] = []
        self.wanted: dict[str, list[Callable[[Any], bool]]] = {}
        """For each type, whether a value is worth keeping at once: a test for each of the first rows."""
        self._answer = problem.targets[0] if size(problem.targets[0]) > 1 else None
        self.work, self.budget, self.clock = 0, 0, 0
        self._guide, self._delays, self._rows = guide, delays, len(problem.targets)
        self._target = Target(problem.targets) if guide else None
        self._calling, self._chaining = np.log2([library.weight(terms.CALL, CALL_PRIOR), library.chaining()])
        self._lengths: dict[tuple[str, ...], dict[int, list[int]]] = {}
        self._shelves: dict[str, _Shelf] = {}
        self._jobs: Iterator[None] = iter(())
        for term, kind, values, bits in problem.roots:
            self.add(Entry(term, kind, values, bits, bits))

    def add(self, entry: Entry) -> None:
        seen, values = self.seen[entry.kind], entry.values
        if values in seen:
            if (known := seen[values]) and known.term != entry.term:
                if entry.bits < known.bits:
                    known.term, entry.term, known.bits = entry.term, known.term, entry.bits
                if known.rivals is not None:
                    known.rivals.append(entry.term)
            return
        self.work += ENTRY_WORK
        entry.partial = None in values
        if values[0] is None or len(self.entries) >= MOST_ENTRIES:
            seen[values] = None
            return
        seen[values] = entry
        if entry.kind == TEXT and (
            not entry.parent or (TEXT in self.wanted and self.wanted[TEXT][0](values[0]))
        ):
            entry.rivals = []
        self.entries.append(entry)
        if entry.kind != TRUTH and any(values):
            if entry.kind not in self._shelves:
                operators = self.catalogue.operators(entry.kind)
                delays = np.array([self._delays.get(each.gives, 0) for each in operators])
                self._shelves[entry.kind] = _Shelf(operators, delays)
            self._shelves[entry.kind].fresh.append(entry)

    def advance(self) -> bool:
        """Move the clock on by a bit. Returns False if the budget ran out first; a later call goes on."""
        for attempt in range(2):
            worked = False
            for _ in self._jobs:
                worked = True
                if self.work >= self.budget:
                    return False
            if worked or attempt:
                return True
            self.clock += 1
            self.work += GROUP_WORK
            self._jobs = self._tick()
        return True

    def _tick(self) -> Iterator[None]:
        yield
        for kind, shelf in list(self._shelves.items()):
            if shelf.due is not None:
                yield from self._work_through(kind, shelf, shelf.entries, shelf.due, self.clock - 1)
        while kind := next((kind for kind, shelf in self._shelves.items() if shelf.fresh), ""):
            shelf = self._shelves[kind]
            entries, shelf.fresh = shelf.fresh, []
            due = self._schedule(entries, shelf)
            shelf.entries = shelf.entries + entries
            shelf.due = due if shelf.due is None else np.concatenate([shelf.due, due])
            yield from self._work_through(kind, shelf, entries, due, -MOST_BITS * 10)

    def _schedule(self, entries: list[Entry], shelf: _Shelf) -> np.ndarray:
        """When each operator is due on each of some new entries."""
        born, learned = ~shelf.learned, shelf.learned
        # The odds of a learned operation against a born one, in bits.
        odds = np.where(
            [entry.term[0] == terms.CALL for entry in entries],
            self._chaining,
            self._calling - shelf.born_total,
        ) - (0 if learned.any() else 100)
        priors = _shares(np.tile(shelf.weights, (len(entries), 1)), learned, odds)
        for entry, own in zip(entries, odds.tolist(), strict=True):
            entry.calling = own
        shares = priors
        if self._guide and self._target:
            for entry in entries:
                for each in (entry, entry.parent or entry):
                    each.signature = each.signature or self._target.compare(each.values)
            self.work += ADVICE_WORK + SIGNATURE_WORK * len(entries)
            advice = self._guide.advise(entries, self._target, shelf.operators)
            logits = shelf.weights + advice.operators
            odds = odds + advice.calling - _log_sum(logits[:, born])[:, 0] + shelf.born_total
            # The guide may be wrong, so the prior keeps a share.
            shares = np.logaddexp2(_shares(logits, learned, odds), priors - DOUBT)
            for entry, promise in zip(entries, np.logaddexp2(advice.promise, -DOUBT).tolist(), strict=True):
                if entry.parent:
                    entry.time = max(entry.time - promise, entry.parent.time + LEAST_STEP)
        times = np.array([entry.time for entry in entries])
        self.work += shares.size // 6
        return np.rint(times[:, None] - shares + shelf.delays).astype(np.int16)

    def _work_through(
        self, kind: str, shelf: _Shelf, entries: list[Entry], due: np.ndarray, since: int
    ) -> Iterator[None]:
        """Try the steps that have fallen due after `since`."""
        priors = (np.where(shelf.learned, 0, shelf.born_total) - shelf.weights + shelf.delays).tolist()
        for lag, method in ((0, self._probe), (LAG, self._grow)):
            useful = np.array([bool(lag) or each.gives in self.wanted for each in shelf.operators])
            for number, bits, rows in _falling_due(due, shelf.most, useful, since - lag, self.clock - lag):
                operator = shelf.operators[number]
                self.work += 4
                for steps in self.catalogue.steps(kind, number, bits):
                    for start in range(0, len(rows), 512):
                        subjects = [entries[row] for row in rows[start : start + 512]]
                        method(operator, steps, subjects, priors[number] + bits)
                        yield

    def _effort(self, operator: Operator, steps: Steps, firsts: list[Any]) -> int:
        """The work of the steps in one row."""
        items = sum(map(len, firsts)) if isinstance(firsts[0], str | tuple) else 0
        count = len(firsts) + items / ITEMS_PER_WORK
        for pool in steps.pools:
            count *= len(pool)
        return int(count * (operator.work + 2 * steps.relative))

    def _probe(self, operator: Operator, steps: Steps, subjects: list[Entry], prior: float) -> None:
        if operator.learned and not operator.roles and self._answer and len(subjects) > SAMPLE:
            subjects = self._fitting(operator, subjects)
        if not (firsts := [entry.values[0] for entry in subjects]):
            return
        self.work += GROUP_WORK + self._effort(operator, steps, firsts)
        function, (first, *others) = steps.function, self.wanted[operator.gives]
        results = starmap(function, product(firsts, *steps.firsts))
        for subject, *sides in compress(product(subjects, *steps.pools), map(first, results)):
            for row, wanted in enumerate(others, 1):
                self.work += 2 + operator.work
                values = [subject.values[row], *[side.values[row] for side in sides]]
                if None in values or not wanted(function(*values)):
                    if function(subject.values[0], *[side.values[0] for side in sides]) != self._answer:
                        break
            else:
                self.work += self._rows * operator.work
                self._apply(operator, steps, subject, sides, prior)

    def _fitting(self, operator: Operator, subjects: list[Entry]) -> list[Entry]:
        """Without the deep subjects for whose length the operation's results never have the answer's."""
        lengths, wanted, kept = self._lengths.setdefault(operator.head, {}), size(self._answer), []
        self.work += len(subjects)
        for entry in subjects:
            seen = lengths.setdefault(size(entry.values[0]), [])
            if len(seen) < SAMPLE:
                seen.append(size(operator.function(entry.values[0])))
            elif len(seen) == SAMPLE:  # A last item holds the verdict.
                seen.append(wanted in seen or len(set(seen)) > 1)
            if len(seen) <= SAMPLE or seen[-1] or not (entry.parent and entry.parent.parent):
                kept.append(entry)
        return kept

    def _grow(self, operator: Operator, steps: Steps, subjects: list[Entry], prior: float) -> None:
        effort = self._effort(operator, steps, [entry.values[0] for entry in subjects])
        self.work += GROUP_WORK + effort * (self._rows + 3) * 2 // 3
        for subject, *sides in product(subjects, *steps.pools):
            self._apply(operator, steps, subject, sides, prior)

    def _apply(
        self, operator: Operator, steps: Steps, subject: Entry, sides: list[Side], prior: float
    ) -> None:
        columns, bits, partial = [subject.values], subject.bits + operator.bits, subject.partial
        for side in sides:
            columns.append(side.values)
            bits += side.bits
            partial = partial or side.partial
        values = steps.values(subject.values, sides) if partial else tuple(map(steps.function, *columns))
        known = self.seen[operator.gives].get(values, subject)
        if known and (
            known.values != values
            or bits < known.bits + RIVAL_BITS * (known.rivals is not None and len(known.rivals) < MOST_RIVALS)
        ):
            term = steps.term(operator, subject.term, sides)
            time = (
                subject.time
                + prior
                + math.log2(1 + 2 ** (-subject.calling if operator.learned else subject.calling))
            )
            bits += WRAPPED_BITS * bool(steps.modulus)
            self.add(Entry(term, operator.gives, values, bits, time, subject))


def _log_sum(logits: np.ndarray) -> np.ndarray:
    """[rows, 1], to base 2."""
    return np.log2(np.exp2(logits).sum(1, keepdims=True) + 1e-30)


def _shares(logits: np.ndarray, learned: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """[entries, operators]: the logarithm of each operator's chance, given the odds of the learned ones."""
    totals = np.where(learned, _log_sum(logits[:, learned]) - odds[:, None], _log_sum(logits[:, ~learned]))
    return logits - totals - np.logaddexp2(odds, 0)[:, None]


def _falling_due(
    due: np.ndarray, most: np.ndarray, useful: np.ndarray, since: int, until: int
) -> Iterator[tuple[int, int, list[int]]]:
    """Each operator and length of sides that falls due in that time, with the entries for which it does."""
    rows, operators = np.nonzero((due <= until) & (due + most > since) & useful)
    if not len(rows):
        return
    start = due[rows, operators].astype(np.int64)
    first, last = np.maximum(since + 1 - start, 0), np.minimum(until - start, most[operators])
    counts = last - first + 1
    offsets = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    keys = np.repeat(operators * (MOST_BITS + 1) + first, counts) + offsets
    order = np.argsort(keys, kind="stable")
    ordered = np.repeat(rows, counts)[order].tolist()
    distinct, starts = np.unique(keys[order], return_index=True)
    bounds = [*starts.tolist(), len(ordered)]
    for key, begin, end in zip(distinct.tolist(), bounds, bounds[1:], strict=False):
        yield *divmod(key, MOST_BITS + 1), ordered[begin:end]
