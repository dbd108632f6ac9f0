"""Library learning in one pure step: programs in, an abstraction out."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from agents.synthesis.language import terms
from agents.synthesis.language.terms import INDEX, INPUT, ITEM, Term

LEAST_STEPS, MOST_STEPS = 2, 4  # In a piece, from its argument to its result.
LEAST_USES = 3
CALL_BITS = 7.0  # What it will take to name the piece.
_HOLE: Term = ("hole",)


class Abstraction(NamedTuple):
    body: Term
    """A term of one argument."""
    argument: Term
    """What the newest program applies it to."""
    uses: int
    saving: float
    """In bits, its own length being paid for."""


def compress(programs: Sequence[Term], bits: Callable[[Term], float]) -> Abstraction | None:
    """The piece of the last program that saves most by having a name, if any does."""
    options = []
    for body, (_, argument) in _pieces(programs[-1]).items():
        if sum(bool(terms.parts(node)) for node in terms.nodes(body)) < LEAST_STEPS:
            continue
        uses = sum(body in _pieces(program) for program in programs)
        if uses >= LEAST_USES and (saving := uses * (bits(body) - CALL_BITS) - bits(body)) > 0:
            options.append(Abstraction(body, argument, uses, saving))
    return max(options, key=lambda each: each.saving, default=None)


def rewrite(program: Term, body: Term, name: str) -> Term:
    """The program with a call in place of the piece."""
    while found := _pieces(program).get(body):
        program = terms.substitute(program, {found[0]: (terms.CALL, name, found[1])})
    return program


def with_names(program: Term, names: Mapping[Term, str], fits: Callable[[str, Term], bool]) -> Term:
    """The program with calls in place of the pieces that have names, where those fit their arguments."""
    for body, (node, argument) in sorted(_pieces(program).items(), key=lambda piece: -len(repr(piece[0]))):
        if body in names and fits(names[body], argument):
            return with_names(
                terms.substitute(program, {node: (terms.CALL, names[body], argument)}), names, fits
            )
    return program


@functools.lru_cache(maxsize=512)
def _pieces(program: Term) -> dict[Term, tuple[Term, Term]]:
    """Each piece as a term of one argument, with the place where it stands and its argument there."""
    pieces = {}
    for node in _outside_functions(program):
        argument = node
        for _ in range(MOST_STEPS):
            if not terms.parts(argument) or argument[0] in (terms.OTHERWISE, terms.FIELD):
                break
            argument = terms.parts(argument)[0]
            body = terms.substitute(node, {argument: _HOLE})
            closed = all(
                each[0] not in (terms.ARGUMENT, terms.FIELD, terms.TABLE) for each in terms.nodes(body)
            )
            if closed and argument[0] != terms.CONSTANT and argument not in (ITEM, INDEX):
                pieces[terms.substitute(body, {_HOLE: INPUT})] = node, argument
    return pieces


def _outside_functions(term: Term) -> Iterator[Term]:
    if term[0] not in (terms.FUNCTION, terms.FIELD):
        yield term
        for part in terms.parts(term):
            yield from _outside_functions(part)
