"""What a program teaches the guide: which values lay on its way, and which operation was applied to each."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from agents.synthesis.language import terms
from agents.synthesis.language.library import CALL_PRIOR, Library
from agents.synthesis.language.operations import OPERATIONS
from agents.synthesis.language.terms import Term
from agents.synthesis.language.types import TRUTH, TYPES, type_of
from agents.synthesis.search.problem import Known, Problem
from agents.synthesis.search.sides import Operator
from agents.synthesis.search.signatures import OF_TARGET, OF_VALUE, ROWS, Target
from agents.synthesis.search.steps import Catalogue, Steps

SLOTS = {(each.name, each.subject): slot for slot, each in enumerate(OPERATIONS)}
"""The network's output for each born operation. One more follows, for all the learned ones."""
CALLING = len(SLOTS)
FEATURES = 2 * OF_VALUE + OF_TARGET + len(TYPES) + 1
BEHAVIOUR = OF_VALUE + OF_TARGET
SIBLINGS, RIVALS = 5, 7  # Values and learned operations that a lesson sets against the right one.
DRAWN_BITS = 9  # The longest sides of a random step.
ABSENT = -60.0  # The prior, in bits, of an operation that does not apply.


class Lesson(NamedTuple):
    """One value on a program's way. In a batch each field has one more axis in front."""

    features: Any
    """[1 + SIBLINGS, FEATURES]: its own, then those of other values that its parent could have led to."""
    siblings: Any
    """[SIBLINGS]: which of those there are."""
    priors: Any
    """[CALLING + 1], in bits."""
    slot: Any
    """The operation that was applied to it, or -1."""
    behaviours: Any
    """[1 + RIVALS, BEHAVIOUR]: if that was a learned one, its behaviour, then that of random others."""


def features(own: Sequence[float], parent: Sequence[float] | None, target: Target, kind: str) -> list[float]:
    return [*own, *(parent or own), *target.signature, *(kind == each for each in TYPES), parent is None]


def behaviour(arguments: Sequence[Any], results: Sequence[Any]) -> tuple[float, ...]:
    """What a learned operation does, as the guide sees it."""
    signatures = []
    for start in range(0, max(len(results) - ROWS, 0) + 1, ROWS):
        target = Target(results[start:])
        signatures.append([*target.compare(arguments[start:]), *target.signature])
    return tuple(np.mean(signatures, 0, float).tolist())


class Sampler:
    """Draws steps by the prior."""

    def __init__(self, problem: Problem, library: Library, learned: Sequence[str], rng: Random) -> None:
        self.problem, self._library, self._rng = problem, library, rng
        self.catalogue = Catalogue(problem, library, learned)
        self._weights: dict[str, list[float]] = {}
        self._choices: dict[tuple[str, int], tuple[list[Steps], list[float]]] = {}

    def weights(self, kind: str) -> list[float]:
        if kind not in self._weights:
            operators = self.catalogue.operators(kind)
            learned = sum(each.weight for each in operators if each.learned)
            calling = self._library.weight(terms.CALL, CALL_PRIOR)
            self._weights[kind] = [
                each.weight * (calling / learned if each.learned else each.gives != TRUTH)
                for each in operators
            ]
        return self._weights[kind]

    def step(self, subject: Known, weights: Sequence[float]) -> Known | None:
        """One step on the subject, unless that has no value."""
        operators, rng = self.catalogue.operators(subject.kind), self._rng
        if not any(weights):
            return None
        (number,) = rng.choices(range(len(operators)), weights)
        if (subject.kind, number) not in self._choices:
            listed = [
                (each, bits)
                for bits in range(DRAWN_BITS + 1)
                for each in self.catalogue.steps(subject.kind, number, bits)
            ]
            self._choices[subject.kind, number] = (
                [each for each, _ in listed],
                [each.choices / 2**bits for each, bits in listed],
            )
        options, shares = self._choices[subject.kind, number]
        if not options:
            return None
        (steps,) = rng.choices(options, shares)
        sides = [rng.choice(pool) for pool in steps.pools]
        values = steps.values(subject.values, sides)
        if values[0] is None or values == subject.values or not any(values):
            return None
        return Known(steps.term(subject.term, sides), operators[number].gives, values, 0)

    def lessons(self, body: Term, targets: Sequence[Any]) -> Iterator[Lesson]:
        target = Target(targets)
        for way in _ways(body):
            parent, before = None, None
            for term, following in zip(way, [*way[1:], None], strict=True):
                values = tuple([self._library.compiled(term)(*row) for row in self.problem.arguments])
                if values[0] is None or (kind := type_of(*values)) not in TYPES[:-1]:
                    break
                signature = target.compare(values)
                rows = np.zeros((1 + SIBLINGS, FEATURES), np.float32)
                rows[0] = features(signature, before, target, kind)
                weights = self.weights(parent.kind) if parent else []
                drawn: Iterable[Known | None] = (
                    (self.step(parent, weights) for _ in range(2 * SIBLINGS)) if parent else ()
                )
                siblings = np.zeros(SIBLINGS, np.float32)
                for at, other in zip(range(SIBLINGS), filter(None, drawn), strict=False):
                    rows[1 + at], siblings[at] = (
                        features(target.compare(other.values), before, target, other.kind),
                        1,
                    )
                yield Lesson(rows, siblings, *self._choice(kind, following))
                parent, before = Known(term, kind, values, 0), signature

    def _choice(self, kind: str, following: Term | None) -> tuple[Any, Any, Any]:
        operators, weights = self.catalogue.operators(kind), self.weights(kind)
        totals = np.zeros(CALLING + 1)
        np.add.at(totals, [slot_of(each, kind) for each in operators], weights)
        priors = np.log2(totals + 2**ABSENT).astype(np.float32)
        behaviours = np.zeros((1 + RIVALS, BEHAVIOUR), np.float32)
        used = next(
            (each for each in operators if following and following[: len(each.head)] == each.head), None
        )
        if used and used.learned:
            learned = [each for each in operators if each.learned]
            rivals = self._rng.choices(learned, [each.weight for each in learned], k=RIVALS)
            behaviours[:] = [each.behaviour for each in (used, *rivals)]
        return priors, np.int32(slot_of(used, kind) if used and used.gives != TRUTH else -1), behaviours


def slot_of(operator: Operator, subject: str) -> int:
    return CALLING if operator.learned else SLOTS[operator.head[0], subject]


def _ways(term: Term) -> Iterator[list[Term]]:
    """Each chain of steps from a field to a piece of the result."""
    if term[0] in (terms.SEQUENCE, terms.OTHERWISE):
        for part in terms.parts(term):
            yield from _ways(part)
        return
    way = [term]
    while way[-1][0] not in (terms.FIELD, terms.ARGUMENT, terms.IF, terms.SEQUENCE) and terms.parts(way[-1]):
        way.append(terms.parts(way[-1])[0])
    if way[-1][0] in (terms.FIELD, terms.ARGUMENT):
        yield way[::-1]
