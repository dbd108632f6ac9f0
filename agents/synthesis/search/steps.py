"""A step is an operation with all its arguments but the subject. These are the steps, by their length."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from agents.synthesis.language.library import Library
from agents.synthesis.language.terms import Term, constant
from agents.synthesis.language.types import NUMBER
from agents.synthesis.search.literals import moduli
from agents.synthesis.search.problem import Problem
from agents.synthesis.search.sides import Operator, Pool, Side, Sides, relative
from agents.synthesis.search.summaries import applied

WRAP_BITS = 7  # The length of wrapping a result round a modulus. The search puts such steps off by far less.


class Steps(NamedTuple):
    """An operator with every choice of one side from each pool."""

    operator: Operator
    function: Callable[..., Any]
    pools: tuple[Pool, ...]
    firsts: tuple[list[Any], ...]
    """The pools' values in the first row."""
    choices: int
    bits: float
    """Without the sides."""
    relative: bool
    """Whether the one side is a function of the subject."""
    modulus: int = 0
    """If there is one, the result is wrapped round it."""

    def term(self, subject: Term, sides: Sequence[Side]) -> Term:
        others = [applied(sides[0].term, subject)] if self.relative else [side.term for side in sides]
        term = (*self.operator.head, subject, *others)
        return ("wrap", term, constant(self.modulus)) if self.modulus else term

    def values(self, subject: tuple[Any, ...], sides: Sequence[Side]) -> tuple[Any, ...]:
        rows = zip(subject, *[side.values for side in sides], strict=True)
        return tuple([None if None in row else self.function(*row) for row in rows])


class Catalogue:
    """The steps of one problem. They are listed on demand, since most searches end early."""

    def __init__(self, problem: Problem, library: Library, learned: Sequence[str]) -> None:
        self.sides, self._moduli = Sides(problem, library, learned), moduli(problem)
        self.operators, self.steps = self.sides.operators, functools.cache(self._steps)

    def _steps(self, subject: str, number: int, bits: int) -> list[Steps]:
        """The steps of the subject's operator of that number whose sides are so long."""
        operator = self.operators(subject)[number]
        found = [_steps(operator, pools, False) for pools in self.sides.combinations(operator.roles, bits)]
        if len(operator.roles) == 1 and (pool := self.sides.relatives(subject, operator.roles[0]).get(bits)):
            found.append(_steps(operator, (pool,), True))
        # Where all the answers keep below a bound, arithmetic may be modulo that.
        for delay, modulus in enumerate(self._moduli[:bits] if operator.calculates else (), 1):
            found += [
                each._replace(
                    function=functools.partial(_wrapped, each.function, modulus),
                    bits=each.bits + WRAP_BITS,
                    modulus=modulus,
                )
                for each in self.steps(subject, number, bits - delay)
                if not each.modulus and (each.relative or operator.roles != (NUMBER,))
            ]
        return found


def _steps(operator: Operator, pools: tuple[Pool, ...], of_subject: bool) -> Steps:
    function = functools.partial(relative, operator.function) if of_subject else operator.function
    firsts = tuple([side.values[0] for side in pool] for pool in pools)
    return Steps(operator, function, pools, firsts, math.prod(map(len, pools)), operator.bits, of_subject)


def _wrapped(function: Callable[..., Any], modulus: int, *arguments: Any) -> Any:
    return (result := function(*arguments)) and tuple([each % modulus for each in result])
