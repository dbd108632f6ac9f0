"""A step is an operation with all its arguments but the subject. These are the steps, by their length."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from agents.synthesis.language import operations as roles
from agents.synthesis.language import terms, texts
from agents.synthesis.language.interpreter import compile_term
from agents.synthesis.language.library import REPEAT_BITS, SET_BITS, Library, class_bits
from agents.synthesis.language.operations import OPERATIONS, Takes
from agents.synthesis.language.terms import INDEX, ITEM, Term, constant
from agents.synthesis.language.types import ITEM_OF, LIST_OF, NUMBER, NUMBERS, TEXT, TEXTS
from agents.synthesis.search.literals import literals, moduli
from agents.synthesis.search.problem import Known, Problem

MOST_BITS = 18  # For the other arguments of one step.
WRAP_BITS = 1  # To do arithmetic modulo the bound that all the answers keep to.
VARIABLE_BITS = 2.0  # To take an argument from the input, and not a constant.

# Short terms of a sequence (ITEM) that may be another argument, with their types and lengths.
_MEMBER, _SAME = roles.MEMBER, roles.SAME
_SUMMARIES: list[tuple[Term, str, float, tuple[str, ...]]] = [
    (("item", ITEM, constant(1)), _MEMBER, 1, (TEXT, NUMBERS, TEXTS)),
    (("item", ITEM, constant(-1)), _MEMBER, 2, (TEXT, NUMBERS, TEXTS)),
    (("item", ITEM, constant(2)), _MEMBER, 3, (NUMBERS, TEXTS)),
    (("item", ITEM, constant(3)), _MEMBER, 4, (NUMBERS,)),
    (("largest", ITEM), _MEMBER, 3, (TEXT, NUMBERS)),
    (("smallest", ITEM), _MEMBER, 3, (TEXT, NUMBERS)),
    (("sum", ITEM), NUMBER, 4, (NUMBERS,)),
    (("length", ITEM), NUMBER, 2, (TEXT, NUMBERS, TEXTS)),
    (("half length", ITEM), NUMBER, 3.5, (TEXT, NUMBERS, TEXTS)),
    (("rank", ITEM), NUMBER, 5, (TEXT,)),
    (("reverse", ITEM), _SAME, 2, (TEXT, NUMBERS)),
    (("drop", ITEM, constant(1)), _SAME, 3, (NUMBERS,)),
    (("indices", ITEM), NUMBERS, 2, (NUMBERS,)),
    (("each", ITEM, (terms.FUNCTION, ("subtract", INDEX, constant(1)))), NUMBERS, 3, (NUMBERS,)),
]
_TYPE_OF_ROLE = dict.fromkeys((roles.COUNT, roles.POSITION, roles.OPERAND, roles.MODULUS), NUMBER) | {
    roles.PATTERN: TEXT,
    roles.FILLER: TEXT,
}


class Operator(NamedTuple):
    """An operation, born or learned, as the search applies it."""

    head: tuple[str, ...]
    """Its term, up to the subject."""
    function: Callable[..., Any]
    roles: tuple[str | Takes, ...]
    gives: str
    bits: float
    weight: float
    """How likely it is, beside the others of its kind for the same subject."""
    work: int
    behaviour: tuple[float, ...] = ()

    @property
    def learned(self) -> bool:
        return self.head[0] == terms.CALL


class Side(NamedTuple):
    """An argument other than the subject."""

    term: Term
    values: tuple[Any, ...]
    bits: float
    partial: bool = False


class Steps(NamedTuple):
    """An operator with every choice of one side from each pool."""

    function: Callable[..., Any]
    pools: tuple[list[Side], ...]
    firsts: tuple[list[Any], ...]
    """The pools' values in the first row."""
    relative: bool = False
    """Whether the one side is a function of the subject."""
    modulus: int = 0
    """If there is one, the result is wrapped round it."""

    def term(self, operator: Operator, subject: Term, sides: Sequence[Side]) -> Term:
        others = [_of(sides[0].term, subject)] if self.relative else [side.term for side in sides]
        term = (*operator.head, subject, *others)
        return ("wrap", term, constant(self.modulus)) if self.modulus else term

    def values(self, subject: tuple[Any, ...], sides: Sequence[Side]) -> tuple[Any, ...]:
        rows = zip(subject, *[side.values for side in sides], strict=True)
        return tuple([None if None in row else self.function(*row) for row in rows])


def _of(summary: Term, subject: Term) -> Term:
    return subject if summary == ITEM else (summary[0], subject, *summary[2:])


def summaries(known: Known, library: Library) -> Iterator[Known]:
    for term, kind, bits, function in _summaries(known.kind, library):
        values = tuple([None if value is None else function(value) for value in known.values])
        yield Known(_of(term, known.term), kind, values, known.bits + bits)


def _summaries(subject: str, library: Library) -> Iterator[tuple[Term, str, float, Callable[[Any], Any]]]:
    for term, kind, bits, subjects in _SUMMARIES:
        if subject in subjects:
            function = library.compiled(_of(term, terms.INPUT))
            yield term, {_MEMBER: ITEM_OF[subject], _SAME: subject}.get(kind, kind), bits, function


class Catalogue:
    """The steps of one problem. They are listed on demand, since most searches end early."""

    def __init__(self, problem: Problem, library: Library, learned: Sequence[str]) -> None:
        self._problem, self._library, self._learned = problem, library, learned
        self._rows = len(problem.targets)
        self._steps: dict[tuple[str, int, int], list[Steps]] = {}
        self._operators: dict[str, list[Operator]] = {}
        self._pools: dict[Any, Any] = {}

    def operators(self, subject: str) -> list[Operator]:
        """The born ones, then the learned."""
        if subject not in self._operators:
            self._operators[subject] = [*self._born(subject), *self._calls(subject)]
        return self._operators[subject]

    def _born(self, subject: str) -> Iterator[Operator]:
        library = self._library
        for name, function, taken, others, gives, prior in OPERATIONS:
            higher = any(isinstance(role, Takes) for role in others)
            # Inside a function, another function would hide its variables.
            if taken == subject and (self._problem.arguments or not higher):
                work = 8 if higher or roles.COMBINER in others else 2
                bits, weight = library.operation_bits(name), library.weight(name, prior)
                yield Operator((name,), function, others, gives, bits, weight, work)

    def _calls(self, subject: str) -> Iterator[Operator]:
        library = self._library
        for name in self._learned:
            _, takes, gives, behaviour = library.definitions[name]
            if takes[0] == subject:
                own = library.call_bits(name)
                bits, work = own + library.operation_bits(terms.CALL), 4 + library.size(name)[0] // 9
                yield Operator(
                    (terms.CALL, name),
                    library.function(name),
                    takes[1:],
                    gives,
                    bits,
                    2**-own,
                    work,
                    behaviour,
                )

    def steps(self, subject: str, number: int, bits: int) -> list[Steps]:
        """The steps of that operator whose sides are so long."""
        key = (subject, number, bits)
        if key not in self._steps:
            operator = self._operators[subject][number]
            self._steps[key] = [
                Steps(operator.function, pools, tuple([side.values[0] for side in pool] for pool in pools))
                for pools in self._combinations(operator.roles, bits)
            ]
            if len(operator.roles) == 1 and (pool := self._relatives(subject, operator.roles[0]).get(bits)):
                function = functools.partial(_relative, operator.function)
                self._steps[key].append(Steps(function, (pool,), ([side.values[0] for side in pool],), True))
            if operator.head[0] in roles.CALCULATING and operator.gives == NUMBERS:
                for modulus, own in self._moduli:
                    plain = self.steps(subject, number, bits - own) if bits >= own else []
                    self._steps[key] += [
                        each._replace(
                            function=functools.partial(_wrapped, each.function, modulus), modulus=modulus
                        )
                        for each in plain
                        if not each.modulus and (each.relative or operator.roles != (NUMBER,))
                    ]
        return self._steps[key]

    @functools.cached_property
    def _moduli(self) -> list[tuple[int, int]]:
        return [(modulus, WRAP_BITS + rank) for rank, modulus in enumerate(moduli(self._problem))]

    def _combinations(self, wanted: Sequence[str | Takes], bits: int) -> Iterator[tuple[list[Side], ...]]:
        if len(wanted) < 2:
            if not (wanted or bits):
                yield ()
            elif wanted and (pool := self._pool(wanted[0], bits)):
                yield (pool,)
            return
        for own in range(bits + 1):
            if pool := self._pool(wanted[0], own):
                yield from ((pool, *rest) for rest in self._combinations(wanted[1:], bits - own))

    def _pool(self, role: str | Takes, bits: int) -> list[Side] | None:
        if isinstance(role, Takes):
            if (role, bits) not in self._pools:
                self._pools[role, bits] = list(self._functions(role, bits))
            return self._pools[role, bits]
        if role not in self._pools:
            self._pools[role] = _by_bits(self._values(role))
        return self._pools[role].get(bits)

    def _values(self, role: str) -> Iterator[Side]:
        if role == roles.COMBINER:
            for name, _, _, others, gives, prior in OPERATIONS:
                if others == (roles.OPERAND,) and gives == NUMBER:
                    term = (terms.FUNCTION, (name, ITEM, INDEX))
                    function = compile_term(term, self._library)((), None, None)
                    yield Side(term, (function,) * self._rows, math.log2(4 * roles.COMMON / prior))
            return
        if role in (roles.CLASS, roles.PATTERN):
            for name, pattern in texts.CLASSES.items():
                yield Side((name,), (pattern,) * self._rows, class_bits(name) + (role == roles.PATTERN))
        for value, bits in literals(self._problem, role):
            yield Side(constant(value), (value,) * self._rows, bits)
        for letters in self._library.letter_sets() if role == TEXT else ():
            yield Side(constant(letters), (letters,) * self._rows, SET_BITS)
        seen = set()
        for known in self.variables:
            if known.kind == _TYPE_OF_ROLE.get(role, role) and known.values[0] is not None:
                if known.values not in seen:
                    yield Side(known.term, known.values, known.bits + VARIABLE_BITS, None in known.values)
                seen.add(known.values)

    @functools.cached_property
    def variables(self) -> list[Known]:
        """The roots, and short terms of them."""
        roots = self._problem.roots
        found = [*roots, *(each for root in roots[:3] for each in summaries(root, self._library))]
        return sorted(found, key=lambda known: known.bits)

    def _relatives(self, subject: str, role: str | Takes) -> dict[int, list[Side]]:
        if (subject, role) not in self._pools:
            options = [(ITEM, subject, 0.0, lambda value: value), *_summaries(subject, self._library)]
            self._pools[subject, role] = _by_bits(
                Side(term, (function,) * self._rows, bits + REPEAT_BITS)
                for term, kind, bits, function in options
                if kind == _TYPE_OF_ROLE.get(role, role) and role not in (roles.PATTERN, roles.FILLER)  # type: ignore[arg-type]
            )
        return self._pools[subject, role]

    def _functions(self, role: Takes, bits: int) -> Iterator[Side]:
        """Functions of one step on an item. A learned operation on lists may take it as a list of one."""
        for operator, subject, own in self._item_operators(role):
            function = operator.function if subject == ITEM else functools.partial(_alone, operator.function)
            if bits == round(own + REPEAT_BITS) and [_TYPE_OF_ROLE.get(each) for each in operator.roles] == [
                role.argument
            ]:  # type: ignore[arg-type]
                twice = _bound(functools.partial(_relative, function), lambda item: item)
                yield Side(
                    (terms.FUNCTION, (*operator.head, ITEM, ITEM)),
                    (twice,) * self._rows,
                    operator.bits + REPEAT_BITS,
                )
            for pools in self._combinations(operator.roles, bits - round(own)) if bits >= round(own) else ():
                for sides in product(*pools):
                    columns = [side.values for side in sides]
                    values = tuple(map(functools.partial(_bound, function), *columns)) if sides else None
                    term = (terms.FUNCTION, (*operator.head, subject, *(side.term for side in sides)))
                    yield Side(
                        term,
                        values or (_bound(function),) * self._rows,
                        operator.bits + bits - round(own) + 0.0,
                    )

    def _item_operators(self, role: Takes) -> list[tuple[Operator, Term, float]]:
        if ("on items", role) not in self._pools:
            fitting: list[tuple[Operator, Term]] = [
                (operator, ITEM)
                for operator in self.operators(role.argument)
                if operator.gives == role.result and not any(isinstance(r, Takes) for r in operator.roles)
            ]
            total = sum(operator.weight for operator, _ in fitting if not operator.learned)
            if role.argument == NUMBER:
                calls = [each for each in self.operators(LIST_OF[NUMBER]) if each.learned]
                fitting += [(each, ("only", ITEM)) for each in calls if each.gives == role.result]
            self._pools["on items", role] = [
                (operator, subject, math.log2((2 if operator.learned else total) / operator.weight))
                for operator, subject in fitting
            ]
        return self._pools["on items", role]


def _by_bits(sides: Iterator[Side]) -> dict[int, list[Side]]:
    pools = defaultdict(list)
    for side in sides:
        pools[round(side.bits)].append(side)
    return dict(pools)


def _relative(function: Callable[..., Any], subject: Any, summary: Callable[[Any], Any]) -> Any:
    return None if (side := summary(subject)) is None else function(subject, side)


def _wrapped(function: Callable[..., Any], modulus: int, *arguments: Any) -> Any:
    return (result := function(*arguments)) and tuple([each % modulus for each in result])


def _alone(function: Callable[..., Any], item: Any, *sides: Any) -> Any:
    return function((item,), *sides)


def _bound(function: Callable[..., Any], *sides: Any) -> Callable[[Any, Any], Any]:
    if None in sides:
        return lambda item, index: None
    return lambda item, index: function(item, *sides)
