"""Forward enumeration, likeliest first, with programs of equal values merged.

A clock counts bits: at time t the bank tries the steps that have a chance of about 2^-t to lie on the way to
the answer. It probes each on the first row alone, which is cheap, and keeps it only if it is wanted. `LAG`
bits later it evaluates the step on every row and keeps it in any case, to build on.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress, product, starmap
from typing import Any

from agents.synthesis.language.library import Library
from agents.synthesis.language.types import TEXT, TRUTH, TYPES
from agents.synthesis.search.problem import Problem, size
from agents.synthesis.search.schedule import Entry, Guide, Schedule
from agents.synthesis.search.sides import Operator, Side
from agents.synthesis.search.signatures import Target
from agents.synthesis.search.steps import Catalogue, Steps

LAG = 6
LATEST = 60  # The clock stops here: nothing so unlikely is worth a try.
MOST_ENTRIES, MOST_CELLS = 150_000, 40_000_000  # These bound the memory: of the bank, and of a schedule.
BATCH_CELLS = 500_000  # What is scheduled at once.
BATCH_STEPS = 4_096  # What is tried between looks at the budget.
MOST_RIVALS, RIVAL_BITS = 40, 12  # Of one entry, and how much longer than it they may be.
SAMPLE = 5  # Results that show a learned operation's length, for subjects of one length.
NO_TESTS = {TRUTH: 1_000}

# Work, in units of about a quarter of a microsecond.
GROUP_WORK, ENTRY_WORK, SIGNATURE_WORK, ADVICE_WORK = 25, 12, 120, 1_500
ITEMS_PER_WORK, CELLS_PER_WORK = 16, 6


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
        self.work = self.clock = 0
        self._library, self._guide, self._delays = library, guide, delays
        self._rows, self._target = len(problem.targets), Target(problem.targets)
        self._answer = problem.targets[0] if size(problem.targets[0]) > 1 else None
        self._schedules: dict[str, Schedule] = {}
        self._unscheduled: dict[str, list[Entry]] = {kind: [] for kind in TYPES}
        self._lengths: dict[tuple[tuple[str, ...], int], list[int]] = {}
        self._jobs = self._ticks()
        for term, kind, values, bits in problem.roots:
            self.add(Entry(term, kind, values, bits, bits))

    def run(self, work: int) -> None:
        """Go on for about so much work."""
        until = self.work + work
        for _ in self._jobs:
            if self.work >= until:
                break

    def call_all(self, kind: str) -> Iterator[bool]:
        """Apply each learned operation that needs no sides to the first root, before its time has come."""
        root, operators = (
            next(each for each in self.entries if each.kind == kind),
            self.catalogue.operators(kind),
        )
        for number, operator in enumerate(operators):
            for steps in self.catalogue.steps(kind, number, 0) if operator.learned else ():
                self._grow(steps, [root], -math.log2(operator.weight))
                yield True

    def _ticks(self) -> Iterator[None]:
        while self.clock < LATEST:
            self.clock += 1
            for kind in list(self._schedules):
                yield from self._work_through(kind, 0, self.clock - 1)
            while kind := next((kind for kind, entries in self._unscheduled.items() if entries), ""):
                first = self._schedule(kind)
                yield from self._work_through(kind, first, -LATEST)
            yield

    def _schedule(self, kind: str) -> int:
        """Schedule a batch of new entries. Returns the place of the first."""
        if kind not in self._schedules:
            operators = self.catalogue.operators(kind)
            delays = [self._delays.get(each.gives, 0) for each in operators]
            self._schedules[kind] = Schedule(operators, delays, self._library)
        schedule, waiting = self._schedules[kind], self._unscheduled[kind]
        first, count = len(schedule.entries), BATCH_CELLS // len(schedule.operators) + 1
        entries, waiting[:count] = waiting[:count], []
        if schedule.cells < MOST_CELLS:
            schedule.add(entries, self._guide, self._target)
            self.work += len(entries) * len(schedule.operators) // CELLS_PER_WORK
            self.work += ADVICE_WORK + SIGNATURE_WORK * len(entries) if self._guide else 0
        return first

    def _work_through(self, kind: str, first: int, since: int) -> Iterator[None]:
        """Try the steps that have fallen due after `since`."""
        schedule = self._schedules[kind]
        self.work += GROUP_WORK + (0 if first else schedule.cells // (20 * CELLS_PER_WORK))
        for lag, method in ((0, self._probe), (LAG, self._grow)):
            useful = [bool(lag) or each.gives in self.wanted for each in schedule.operators]
            for number, bits, subjects in schedule.falling_due(first, useful, since - lag, self.clock - lag):
                self.work += 4
                for steps in self.catalogue.steps(kind, number, bits):
                    count = BATCH_STEPS // steps.choices + 1
                    for start in range(0, len(subjects), count):
                        method(steps, subjects[start : start + count], schedule.priors[number] + bits)
                        yield

    def _probe(self, steps: Steps, subjects: list[Entry], prior: float) -> None:
        operator, function = steps.operator, steps.function
        if operator.learned and not operator.roles and self._answer and len(subjects) > SAMPLE:
            self.work += len(subjects)
            subjects = [entry for entry in subjects if self._may_fit(operator, entry)]
        firsts = [entry.values[0] for entry in subjects]
        self.work += GROUP_WORK + _effort(steps, firsts)
        first, *others = self.wanted[operator.gives]
        results = starmap(function, product(firsts, *steps.firsts))
        for subject, *sides in compress(product(subjects, *steps.pools), map(first, results)):
            self.work += 2 + operator.work
            rows = zip(subject.values, *[side.values for side in sides], strict=True)
            whole = next(rows)
            # What gives the whole of the first answer may be one branch of the program.
            if (
                all(
                    None not in row and wanted(function(*row))
                    for wanted, row in zip(others, rows, strict=False)
                )
                or function(*whole) == self._answer
            ):
                self.work += self._rows * operator.work
                self._apply(steps, subject, sides, prior)

    def _may_fit(self, operator: Operator, entry: Entry) -> bool:
        """False for a deep entry whose length, in the samples, always became one other than the answer's."""
        seen = self._lengths.setdefault((operator.head, size(entry.values[0])), [])
        if len(seen) < SAMPLE:
            seen.append(size(operator.function(entry.values[0])))
            return True
        return (
            seen.count(seen[0]) < SAMPLE
            or seen[0] == size(self._answer)
            or not (entry.parent and entry.parent.parent)
        )

    def _grow(self, steps: Steps, subjects: list[Entry], prior: float) -> None:
        self.work += (
            GROUP_WORK + _effort(steps, [entry.values[0] for entry in subjects]) * (self._rows + 3) * 2 // 3
        )
        for subject, *sides in product(subjects, *steps.pools):
            self._apply(steps, subject, sides, prior)

    def _apply(self, steps: Steps, subject: Entry, sides: list[Side], prior: float) -> None:
        operator = steps.operator
        columns, bits, partial = [subject.values], subject.bits + steps.bits, subject.partial
        for side in sides:
            columns.append(side.values)
            bits += side.bits
            partial = partial or side.partial
        values = steps.values(subject.values, sides) if partial else tuple(map(steps.function, *columns))
        seen = self.seen[operator.gives]
        if values not in seen:
            time = (
                subject.time
                + prior
                + math.log2(1 + 2 ** (-subject.calling if operator.learned else subject.calling))
            )
            self.add(
                Entry(
                    steps.term(subject.term, sides),
                    operator.gives,
                    values,
                    bits,
                    time,
                    subject,
                    subject.delay,
                )
            )
        elif known := seen[values]:
            rivals = known.rivals if known.rivals is not None and len(known.rivals) < MOST_RIVALS else None
            if bits < known.bits + RIVAL_BITS * (rivals is not None):
                term = steps.term(subject.term, sides)
                if bits < known.bits:
                    term, known.term, known.bits = known.term, term, bits
                if rivals is not None and term != known.term:
                    rivals.append(term)

    def add(self, entry: Entry) -> None:
        """Keep it, unless its values are known."""
        kind, values = entry.kind, entry.values
        self.work += ENTRY_WORK
        if values in self.seen[kind] or len(self.entries) >= MOST_ENTRIES:
            return
        self.seen[kind][values] = None if values[0] is None else entry
        if values[0] is not None:
            self.entries.append(entry)
            entry.partial = None in values
            if kind == TEXT and (
                not entry.parent or (TEXT in self.wanted and self.wanted[TEXT][0](values[0]))
            ):
                entry.rivals = []
            if kind != TRUTH and any(values):
                self._unscheduled[kind].append(entry)


def _effort(steps: Steps, firsts: list[Any]) -> int:
    """The work of the steps on one row of some subjects."""
    items = sum(map(len, firsts)) if firsts and isinstance(firsts[0], str | tuple) else 0
    return int(
        (len(firsts) + items / ITEMS_PER_WORK) * steps.choices * (steps.operator.work + 2 * steps.relative)
    )
