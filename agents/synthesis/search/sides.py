"""The operators of one problem, and their sides: the arguments other than the subject."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from agents.synthesis.language import operations as roles
from agents.synthesis.language import terms, texts
from agents.synthesis.language.interpreter import compile_term
from agents.synthesis.language.library import REPEAT_BITS, SET_BITS, Library, class_bits
from agents.synthesis.language.operations import OPERATIONS, Takes
from agents.synthesis.language.terms import INDEX, ITEM, Term, constant
from agents.synthesis.language.types import NUMBER, NUMBERS, TEXT, TEXTS
from agents.synthesis.search.literals import literals
from agents.synthesis.search.problem import Known, Problem
from agents.synthesis.search.summaries import summaries, summarising

MOST_BITS = 18  # For the sides of one step.
VARIABLE_BITS = 2.0  # To take a side from the input, and not a constant.
SUMMARISED = 3  # The first roots, whose summaries are variables too.
PLAIN_WORK, FUNCTION_WORK, CALL_WORK, STEPS_PER_WORK = 2, 8, 4, 9

Role = str | Takes
_TYPES: dict[Role, str] = dict.fromkeys((roles.COUNT, roles.POSITION, roles.OPERAND, roles.MODULUS), NUMBER)
_TYPES |= dict.fromkeys((roles.PATTERN, roles.FILLER), TEXT)


class Operator(NamedTuple):
    """An operation, born or learned, as the search applies it."""

    head: tuple[str, ...]
    """Its term, up to the subject."""
    function: Callable[..., Any]
    roles: tuple[Role, ...]
    gives: str
    bits: float
    weight: float
    """How likely it is, beside the other born ones or the other learned ones for its subject."""
    work: int
    behaviour: tuple[float, ...] = ()

    @property
    def learned(self) -> bool:
        return self.head[0] == terms.CALL

    @property
    def calculates(self) -> bool:
        return self.head[0] in roles.CALCULATING and self.gives == NUMBERS

    @property
    def longest(self) -> int:
        """The most bits that its steps have beyond its own."""
        return MOST_BITS if self.roles or self.calculates else 0


class Side(NamedTuple):
    term: Term
    values: tuple[Any, ...]
    bits: float
    partial: bool = False


Pool = list[Side]


class Sides:
    """Pools of sides, by role and by length in whole bits. They are made on demand."""

    def __init__(self, problem: Problem, library: Library, learned: Sequence[str]) -> None:
        self._problem, self._library, self._learned = problem, library, learned
        self._rows = len(problem.targets)
        self.operators = functools.cache(self._operators)
        self.relatives = functools.cache(self._relatives)
        self._pools, self._functions = functools.cache(self._pools_of), functools.cache(self._functions_of)
        self._on_items = functools.cache(self._operators_on_items)

    @functools.cached_property
    def variables(self) -> list[Known]:
        """The roots and their summaries, the shortest first."""
        roots = self._problem.roots
        found = [*roots, *(each for root in roots[:SUMMARISED] for each in summaries(root, self._library))]
        return sorted(found, key=lambda known: known.bits)

    def combinations(self, wanted: Sequence[Role], bits: int) -> Iterator[tuple[Pool, ...]]:
        """Each way to fill the roles with so many bits in all."""
        if not wanted:
            yield from [()] * (not bits)
            return
        role, *others = wanted
        for own in range(bits + 1) if others else [bits]:
            if pool := self._functions(role, own) if isinstance(role, Takes) else self._pools(role).get(own):
                yield from ((pool, *rest) for rest in self.combinations(others, bits - own))

    def _operators(self, subject: str) -> list[Operator]:
        """The born ones, then the learned."""
        library, found = self._library, []
        for name, function, taken, others, gives, prior in OPERATIONS:
            higher = any(isinstance(role, Takes) for role in others)
            # Inside a function, another function would hide its variables.
            if taken == subject and (self._problem.arguments or not higher):
                work = FUNCTION_WORK if higher or roles.COMBINER in others else PLAIN_WORK
                bits, weight = library.operation_bits(name), library.weight(name, prior)
                found.append(Operator((name,), function, others, gives, bits, weight, work))
        for name in self._learned:
            _, takes, gives, behaviour, _ = library.definitions[name]
            if takes[0] == subject:
                own, work = library.call_bits(name), CALL_WORK + library.size(name)[0] // STEPS_PER_WORK
                head, bits = (terms.CALL, name), own + library.operation_bits(terms.CALL)
                found.append(
                    Operator(head, library.function(name), takes[1:], gives, bits, 2**-own, work, behaviour)
                )
        return found

    def _fixed(self, term: Term, value: Any, bits: float) -> Side:
        return Side(term, (value,) * self._rows, bits)

    def _pools_of(self, role: str) -> dict[int, Pool]:
        if role == roles.COMBINER:
            return _by_bits(self._combiners())
        found = [(constant(value), value, bits) for value, bits in literals(self._problem, role)]
        if role in (roles.CLASS, roles.PATTERN):
            extra = role == roles.PATTERN
            found = [
                ((name,), each, class_bits(name) + extra) for name, each in texts.CLASSES.items()
            ] + found
        if role == TEXT:
            found += [(constant(letters), letters, SET_BITS) for letters in self._library.letter_sets()]
        variables: dict[tuple[Any, ...], Side] = {}
        for term, kind, values, bits in self.variables:
            if kind == _TYPES.get(role, role) and values[0] is not None:
                variables.setdefault(values, Side(term, values, bits + VARIABLE_BITS, None in values))
        return _by_bits([*(self._fixed(*each) for each in found), *variables.values()])

    def _combiners(self) -> Iterator[Side]:
        for name, _, _, others, gives, prior in OPERATIONS:
            if others == (roles.OPERAND,) and gives == NUMBER:
                term = (terms.FUNCTION, (name, ITEM, INDEX))
                function = compile_term(term, self._library)((), None, None)
                yield self._fixed(term, function, math.log2(4 * roles.COMMON / prior))

    def _relatives(self, subject: str, role: Role) -> dict[int, Pool]:
        """Sides that are the subject or a summary of it. Their values are functions of the subject."""
        options = [(ITEM, subject, 0.0, _itself), *summarising(subject, self._library)]
        wanted = None if role in (roles.PATTERN, roles.FILLER) else _TYPES.get(role, role)
        return _by_bits(
            self._fixed(term, f, bits + REPEAT_BITS) for term, kind, bits, f in options if kind == wanted
        )

    def _functions_of(self, role: Takes, bits: int) -> Pool:
        """Functions of one step on an item."""
        pool = []
        for operator, subject, own in self._on_items(role):
            function = operator.function if subject == ITEM else functools.partial(_alone, operator.function)
            if bits == own + REPEAT_BITS and [_TYPES.get(each) for each in operator.roles] == [role.argument]:
                term = (terms.FUNCTION, (*operator.head, ITEM, ITEM))
                pool.append(
                    self._fixed(
                        term,
                        _bound(functools.partial(relative, function), _itself),
                        operator.bits + REPEAT_BITS,
                    )
                )
            for pools in self.combinations(operator.roles, bits - own) if bits >= own else ():
                for sides in product(*pools):
                    term = (terms.FUNCTION, (*operator.head, subject, *(side.term for side in sides)))
                    rows = zip(*(side.values for side in sides), strict=True) if sides else [()] * self._rows
                    pool.append(
                        Side(
                            term, tuple([_bound(function, *row) for row in rows]), operator.bits + bits - own
                        )
                    )
        return pool

    def _operators_on_items(self, role: Takes) -> list[tuple[Operator, Term, int]]:
        """Each with its subject and length. A learned one for lists takes an item as a list of one."""
        fitting = [
            (each, ITEM)
            for each in self.operators(role.argument)
            if each.gives == role.result and not any(isinstance(other, Takes) for other in each.roles)
        ]
        total = sum(each.weight for each, _ in fitting if not each.learned)
        if listed := {NUMBER: NUMBERS, TEXT: TEXTS * (role.result == TEXTS)}.get(role.argument):
            fitting += [
                (each, ("only", ITEM))
                for each in self.operators(listed)
                if each.learned and each.gives == role.result
            ]
        return [
            (each, subject, round(math.log2((2 if each.learned else total) / each.weight)))
            for each, subject in fitting
        ]


def relative(function: Callable[..., Any], subject: Any, summary: Callable[[Any], Any]) -> Any:
    return None if (side := summary(subject)) is None else function(subject, side)


def _by_bits(sides: Iterable[Side]) -> dict[int, Pool]:
    pools = defaultdict(list)
    for side in sides:
        pools[round(side.bits)].append(side)
    return dict(pools)


def _itself(value: Any) -> Any:
    return value


def _alone(function: Callable[..., Any], item: Any, *sides: Any) -> Any:
    return function((item,), *sides)


def _bound(function: Callable[..., Any], *sides: Any) -> Callable[[Any, Any], Any]:
    if None in sides:
        return lambda item, index: None
    return lambda item, index: function(item, *sides)
