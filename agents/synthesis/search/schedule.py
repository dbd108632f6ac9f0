"""When each operation is tried on each value: at minus the logarithm of its chance to lead to the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from agents.synthesis.language import terms
from agents.synthesis.language.library import CALL_PRIOR, Library
from agents.synthesis.language.terms import Term
from agents.synthesis.search.sides import MOST_BITS, Operator
from agents.synthesis.search.signatures import Target

# Bits. The guide may be wrong, so it puts off no step, and no whole program, by more than these.
STEP_DOUBT, DOUBT = 6, 4
LEAST_STEP = 0.5  # Bits. However promising a value looks, it comes after the one that it was made from.
NEVER = 100.0  # Bits.


@dataclass(slots=True, eq=False)
class Entry:
    """A term with its value in each row."""

    term: Term
    kind: str
    values: tuple[Any, ...]
    bits: float
    time: float
    """In bits, against the answer being built on it."""
    parent: "Entry | None" = None
    delay: float = 0
    """By how much the guide has put that time off."""
    partial: bool = False
    """Whether it lacks a value in some row."""
    signature: list[float] | None = None
    rivals: list[Term] | None = None
    """If it is a wanted text, other short terms with its values."""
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


class Schedule:
    """For the entries of one type. The prior counts how often each operation has served."""

    def __init__(self, operators: list[Operator], delays: Sequence[int], library: Library) -> None:
        self.operators, self._delays = operators, np.array(delays)
        self.entries: list[Entry] = []
        self._due = np.zeros((0, len(operators)), np.int16)
        """[entries, operators]: when the shortest steps are due. Each longer one is due as much later."""
        self._longest = np.array([each.longest for each in operators], np.int16)
        self._learned = np.array([each.learned for each in operators], bool)
        self._weights = np.log2([each.weight for each in operators])
        self._born = float(_log_sum(self._weights[None, ~self._learned])[0, 0])
        first, chained = np.log2([library.weight(terms.CALL, CALL_PRIOR), library.chaining()])
        self._odds = (first - self._born, chained) if self._learned.any() else (-NEVER, -NEVER)
        self.priors: list[float] = (
            np.where(self._learned, 0, self._born) - self._weights + self._delays
        ).tolist()
        """Each operator's length among the born ones, or among the learned."""

    @property
    def cells(self) -> int:
        return self._due.size

    def add(self, entries: list[Entry], guide: Guide | None, target: Target) -> None:
        for entry in entries:
            entry.calling = self._odds[entry.term[0] == terms.CALL]
        odds = np.array([entry.calling for entry in entries])
        shares = self._shares(np.tile(self._weights, (len(entries), 1)), odds)
        chances = shares - np.array([entry.time - entry.delay for entry in entries])[:, None]
        if guide:
            for entry in entries:
                for each in (entry, entry.parent or entry):
                    each.signature = each.signature or target.compare(each.values)
            advice = guide.advise(entries, target, self.operators)
            logits = self._weights + advice.operators
            odds += advice.calling + self._born - _log_sum(logits[:, ~self._learned])[:, 0]
            shares = np.logaddexp2(self._shares(logits, odds), shares - STEP_DOUBT)
            for entry, promise in zip(
                entries, np.logaddexp2(advice.promise, -STEP_DOUBT).tolist(), strict=True
            ):
                if entry.parent:
                    change = max(-promise, entry.parent.time + LEAST_STEP - entry.time)
                    entry.time, entry.delay = entry.time + change, entry.delay + change
            times = np.array([entry.time for entry in entries])
            chances = np.logaddexp2(shares - times[:, None], chances - DOUBT)
        self.entries += entries
        self._due = np.concatenate([self._due, np.rint(self._delays - chances).astype(np.int16)])

    def _shares(self, logits: np.ndarray, odds: np.ndarray) -> np.ndarray:
        """[entries, operators]: the logarithm of each one's chance, given the odds of the learned ones."""
        learned = self._learned
        totals = np.where(
            learned, _log_sum(logits[:, learned]) - odds[:, None], _log_sum(logits[:, ~learned])
        )
        return logits - totals - np.logaddexp2(odds, 0)[:, None]

    def falling_due(
        self, first: int, useful: Sequence[bool], since: int, until: int
    ) -> Iterator[tuple[int, int, list[Entry]]]:
        """Each operator and length of sides that falls due in that time, with its entries from `first` on."""
        due = self._due[first:]
        rows, operators = np.nonzero((due <= until) & (due > since - self._longest) & np.array(useful))
        if not len(rows):
            return
        start = due[rows, operators].astype(np.int64)
        shortest, longest = (
            np.maximum(since + 1 - start, 0),
            np.minimum(until - start, self._longest[operators]),
        )
        counts = longest - shortest + 1
        offsets = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        keys = np.repeat(operators * (MOST_BITS + 1) + shortest, counts) + offsets
        order = np.argsort(keys, kind="stable")
        ordered = np.repeat(rows + first, counts)[order]
        distinct, starts = np.unique(keys[order], return_index=True)
        for key, group in zip(distinct.tolist(), np.split(ordered, starts[1:]), strict=True):
            number, bits = divmod(key, MOST_BITS + 1)
            yield number, bits, list(map(self.entries.__getitem__, group.tolist()))


def _log_sum(logits: np.ndarray) -> np.ndarray:
    """[rows, 1], to base 2."""
    return np.log2(np.exp2(logits).sum(1, keepdims=True) + 2**-NEVER)
