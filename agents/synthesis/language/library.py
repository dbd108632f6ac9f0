"""The language as it stands: the operations that have been learned, and what each operation costs."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from agents.synthesis.language import terms
from agents.synthesis.language.interpreter import Table, function_of
from agents.synthesis.language.operations import FILLING, FORMAT_TESTS, PRIORS
from agents.synthesis.language.terms import Term
from agents.synthesis.language.texts import CLASSES

REMEMBERED = 256  # Results that each learned operation keeps, since searches repeat their calls.
MOST_STEPS, MOST_DEPTH = 4_000, 400  # An operation that unfolds into more, or deeper, is not built on.
MOST_SETS, SET_BITS = 3, 2.0
RECENT, FIRST_USE = 200, 0.9  # The operations whose tests are known, and the discount on a test's count.
FADE = 0.98  # The weight that a count keeps with each newer program.
CALL_PRIOR = 60  # For all learned operations together, in the unit of the operations' priors.
CHAINED, UNCHAINED = "call after a call", "other after a call"
USE = 4  # What one use counts for, in that unit.
LEAST_WEIGHT = 0.2  # Of a learned operation that has long gone unused. A new one has 1 more.
REUSE = 0.5  # What each use adds to that.

# Lengths in bits.
TYPE_BITS = 2.0  # An operation is one of those for its subject's type, not one of all.
REPEAT_BITS = 3.0  # To name a term that the program already has.
PIECE_BITS, IF_BITS, OPERAND_BITS = 2.0, 5.0, 1.0
LETTER_BITS, KEYWORD_BITS = 5.0, 4.0


class Definition(NamedTuple):
    """A learned operation."""

    body: Term
    takes: tuple[str, ...]
    gives: str
    behaviour: tuple[float, ...] = ()
    """The signature of its results against its first argument, by which the guide recalls it."""
    profile: tuple[bytes, ...] = ()
    """Its results on random sequences, as `search.profiles` keeps them."""


def number_bits(number: int) -> float:
    if number and number % 10 == 0:
        return 1.5 + number_bits(number // 10)
    return 0.5 + (number <= 0) + 1.2 * math.log2(abs(number) or 2)


def value_bits(value: Any) -> float:
    """The length of a constant."""
    if type(value) is tuple:
        return 2 + sum(map(value_bits, value))
    if type(value) is str:
        return 1 + LETTER_BITS * (len(value) - 0.8 * value.count(" "))
    if type(value) is float:
        _, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
        return 0.7 * number_bits(int("".join(map(str, digits)))) + 0.7 * abs(int(exponent)) + 1
    return number_bits(value)


def class_bits(name: str) -> float:
    return 1 + math.log2(1 + list(CLASSES).index(name))


@dataclass
class Library:
    definitions: dict[str, Definition] = field(default_factory=dict)
    counts: dict[str, float] = field(default_factory=dict)
    """How often each operation has served of late. All calls count under `terms.CALL`."""
    uses: dict[str, float] = field(default_factory=dict)
    """The same for each learned operation."""

    def __post_init__(self) -> None:
        self._functions: dict[str, Callable[..., Any]] = {}
        self._sizes: dict[str, tuple[int, int]] = {}
        self._sets: list[str] | None = None
        self._tests: dict[str, dict[Term, float]] | None = None
        self._costs: dict[str, float] = {}
        self._call_costs: dict[str, float] = {}
        self.compiled = functools.lru_cache(maxsize=2_048)(lambda term: function_of(term, self))

    def function(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            function = function_of(self.definitions[name].body, self)
            self._functions[name] = functools.lru_cache(maxsize=REMEMBERED)(function)
        return self._functions[name]

    def table(self, term: Term) -> Table:
        return Table(term[1])

    def define(self, name: str, definition: Definition, use: float = 1.0) -> None:
        """`use` is how much a new operation is taken to have served."""
        if name in self.definitions:
            for each in self.dependants(name):
                self._functions.pop(each, None)
                self._sizes.pop(each, None)
            if len(self.dependants(name)) > 1 or definition.body != self.definitions[name].body:
                self.compiled.cache_clear()
        self.definitions[name] = definition
        self.uses.setdefault(name, use)
        self._sets = self._tests = None
        self._call_costs.clear()

    def rewrite(self, change: Callable[[Term], Term]) -> None:
        for name, definition in list(self.definitions.items()):
            if (body := change(definition.body)) != definition.body:
                self.define(name, definition._replace(body=body))

    def dependants(self, name: str) -> set[str]:
        """The operation, and all that are built on it."""
        callers: dict[str, list[str]] = {}
        for caller, definition in self.definitions.items():
            for called in _calls(definition.body):
                callers.setdefault(called, []).append(caller)
        found, pending = {name}, [name]
        while pending:
            new = [each for each in callers.get(pending.pop(), ()) if each not in found]
            found.update(new)
            pending += new
        return found

    def size(self, name: str) -> tuple[int, int]:
        """How many steps the operation unfolds into, and how deep."""
        if name not in self._sizes:
            self._sizes[name] = self.unfolded(self.definitions[name].body)
        return self._sizes[name]

    def unfolded(self, term: Term) -> tuple[int, int]:
        sizes = [self.unfolded(part) for part in terms.parts(term)]
        if term[0] == terms.CALL:
            sizes.append(self.size(term[1]))
        steps = sum(steps for steps, _ in sizes)
        return 1 + steps * (3 if term[0] == terms.FUNCTION else 1), 1 + max([0, *(deep for _, deep in sizes)])

    def usable(self, barred: Iterable[str] = ()) -> list[str]:
        barred = set(barred)
        return [
            name
            for name in self.definitions
            if name not in barred and self.size(name)[0] <= MOST_STEPS and self.size(name)[1] <= MOST_DEPTH
        ]

    def letter_sets(self) -> list[str]:
        """The sets of letters that learned operations test for, such as the vowels. The oldest come first."""
        if self._sets is None:
            found = (
                each for definition in self.definitions.values() for each in _letter_sets(definition.body)
            )
            self._sets = list(dict.fromkeys(found))[:MOST_SETS]
        return self._sets

    def tests(self) -> dict[str, dict[Term, float]]:
        """The tests by which recent operations choose, under their argument's type, each with its length."""
        if self._tests is None:
            recent = [each for each in list(self.definitions.values())[-RECENT:] if len(each.takes) == 1]
            counts = Counter((each.takes[0], test) for each in recent for test in _tests(each.body))
            self._tests = {}
            for (kind, test), count in counts.items():
                bits = 1 + math.log2((counts.total() + 2) / (count - FIRST_USE))
                self._tests.setdefault(kind, {})[test] = bits
        return self._tests

    def count(self, term: Term) -> None:
        """Make the operations of a program that has worked cheaper."""
        for counts in (self.counts, self.uses):
            for name in counts:
                counts[name] *= FADE
        for node in dict.fromkeys(terms.nodes(term)):
            if node[0] in PRIORS or node[0] == terms.CALL:
                self.counts[node[0]] = self.counts.get(node[0], 0) + 1
            if node[0] == terms.CALL:
                self.uses[node[1]] += REUSE
            if node[0] in (*PRIORS, terms.CALL) and terms.parts(node)[0][0] == terms.CALL:
                name = CHAINED if node[0] == terms.CALL else UNCHAINED
                self.counts[name] = self.counts.get(name, 0) + 1
        self._costs.clear()
        self._call_costs.clear()

    def weight(self, name: str, prior: float) -> float:
        return prior + USE * self.counts.get(name, 0)

    def chaining(self) -> float:
        """The odds that the step after a learned operation is another."""
        return (self.counts.get(CHAINED, 0) + 1) / (self.counts.get(UNCHAINED, 0) + 1)

    def chains(self) -> float:
        """How often of late one learned operation has followed another."""
        return self.counts.get(CHAINED, 0)

    def operation_bits(self, name: str) -> float:
        if not self._costs:
            weights = {
                each: self.weight(each, prior) for each, prior in (PRIORS | {terms.CALL: CALL_PRIOR}).items()
            }
            total = sum(weights.values())
            self._costs = {each: max(math.log2(total / w) - TYPE_BITS, 0.5) for each, w in weights.items()}
        return self._costs[name]

    def call_bits(self, name: str) -> float:
        """To name a learned operation among those that take its type."""
        if not self._call_costs:
            totals: dict[str, float] = {}
            for each, definition in self.definitions.items():
                totals[definition.takes[0]] = (
                    totals.get(definition.takes[0], 0) + self.uses[each] + LEAST_WEIGHT
                )
            self._call_costs = {
                each: math.log2((1 + totals[definition.takes[0]]) / (self.uses[each] + LEAST_WEIGHT))
                for each, definition in self.definitions.items()
            }
        return self._call_costs[name]

    def bits(self, term: Term, seen: set[Term] | None = None) -> float:
        """The length of a program: the one measure by which programs are compared."""
        head, seen = term[0], set() if seen is None else seen
        if head == terms.CONSTANT:
            return value_bits(term[1])
        if head == terms.TABLE:
            return sum(
                1 if type(entry) is bool or entry == key else max(value_bits(entry), LETTER_BITS)
                for key, entry in term[1]
            )
        if head in CLASSES:
            return class_bits(head)
        if head == terms.FIELD:
            return term[1]
        if head in (terms.OTHERWISE, "write"):  # The notation is the same for all candidates.
            return self.bits(term[1], seen)
        if head == "again":  # Its operand is one side of a word that has just been tested for.
            return OPERAND_BITS
        if not (parts := terms.parts(term)):
            return 0
        if term in seen:
            return REPEAT_BITS
        seen.add(term)
        if head == terms.IF:
            test, yes, no = parts
            return (
                IF_BITS + self._test_bits(test, seen) + self.bits(yes, seen) + self._bits_given(no, yes, seen)
            )
        operation = head not in (terms.SEQUENCE, terms.FUNCTION)
        total = sum(
            self._mention_bits(part[1], head, at == len(parts) - 1)
            if operation and at and part[0] == terms.CONSTANT
            else self.bits(part, seen)
            for at, part in enumerate(parts)
        )
        if head == terms.SEQUENCE:
            return total + PIECE_BITS * len(parts)
        if head == terms.FUNCTION:
            return total
        return total + self.operation_bits(head) + (self.call_bits(term[1]) if head == terms.CALL else 0)

    def _test_bits(self, test: Term, seen: set[Term]) -> float:
        """A known test, on a field of the input, is shorter than when it is spelled out."""
        field = next((each for each in terms.nodes(test) if each[0] == terms.FIELD), terms.INPUT)
        plain = terms.substitute(test, {field: terms.INPUT})
        known = [each[plain] + self.bits(field) for each in self.tests().values() if plain in each]
        return min([self.bits(test, seen), *known])

    def _mention_bits(self, value: Any, head: str, last: bool) -> float:
        """The length of a constant argument. A text is picked from the examples, unless it is a filler."""
        if value in self.letter_sets():
            return SET_BITS
        if type(value) is not str or (head in FILLING and last and len(value.strip()) > 1):
            return value_bits(value)
        if head in FORMAT_TESTS and len(value) > 1:  # Few words recur in the examples.
            return KEYWORD_BITS
        return 1 if value in ("", " ") else 2.5 + min(len(value), 6) / 2 + 3.5 * any(map(str.isalnum, value))

    def _bits_given(self, term: Term, like: Term, seen: set[Term]) -> float:
        """The length of a branch, which is less if it only varies the other one."""
        own, others = terms.parts(term), terms.parts(like)
        if term == like:
            return 0
        if (
            not own
            or term[0] == terms.FIELD
            or term[: -len(own)] != like[: -len(own)]
            or len(own) != len(others)
        ):
            return self.bits(term, seen)
        return 0.5 + sum(self._bits_given(a, b, seen) for a, b in zip(own, others, strict=True))


_calls = functools.lru_cache(maxsize=8_192)(terms.calls)


@functools.lru_cache(maxsize=8_192)
def _tests(body: Term) -> list[Term]:
    """Those of its choices that are on the argument, and not on an item."""
    tests = [node[1] for node in terms.nodes(body) if node[0] == terms.IF]
    return [each for each in tests if {terms.ITEM, terms.INDEX}.isdisjoint(terms.nodes(each))]


@functools.lru_cache(maxsize=8_192)
def _letter_sets(body: Term) -> list[str]:
    tests = [node[2] for node in terms.nodes(body) if node[0] == "occurs in"]
    return [each[1] for each in tests if each[0] == terms.CONSTANT and len(each[1]) > 2]
