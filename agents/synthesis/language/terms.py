"""Programs as data. A term is a tuple of an operation's name and its arguments, which are terms too.

Beside the operations there are:

    (CONSTANT, value)
    (TABLE, pairs)              a table, as a tuple of keys with their values
    (ARGUMENT, position)        an argument of the program
    (FIELD, bits, term)         a part of the input, with its length; an argument, once the program is named
    (FUNCTION, body)            a function of ITEM and INDEX, for an operation such as `each`
    (IF, test, yes, no)
    (OTHERWISE, term, other)    the other, where the term has no value
    (CALL, name, term, ...)     a learned operation
    (SEQUENCE, term, ...)       texts or lists, one after another
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

Term = tuple[Any, ...]

CONSTANT, TABLE, ARGUMENT, FIELD = "constant", "table", "argument", "field"
FUNCTION, IF, OTHERWISE, CALL, SEQUENCE = "function", "if", "otherwise", "call", "sequence"
INPUT: Term = (ARGUMENT, 0)
ITEM: Term = ("this item",)
INDEX: Term = ("this index",)
"""The second variable of a function: the item's position, or the other operand in a fold."""


def constant(value: Any) -> Term:
    return (CONSTANT, value)


def table(entries: Mapping[Any, Any]) -> Term:
    return (TABLE, tuple(entries.items()))


def sequence(pieces: Sequence[Term]) -> Term:
    return pieces[0] if len(pieces) == 1 else (SEQUENCE, *pieces)


def parts(term: Term) -> Sequence[Term]:
    """The terms directly inside it."""
    return () if term[0] in (CONSTANT, TABLE, ARGUMENT) else term[1 + (term[0] in (CALL, FIELD)) :]


def with_parts(term: Term, new: Sequence[Term]) -> Term:
    return (*term[: len(term) - len(new)], *new)


def nodes(term: Term) -> Iterator[Term]:
    """The term and all that it is made of, down to its fields."""
    yield term
    if term[0] != FIELD:
        for part in parts(term):
            yield from nodes(part)


def calls(term: Term) -> list[str]:
    """The learned operations that it names."""
    return list(dict.fromkeys(node[1] for node in nodes(term) if node[0] == CALL))


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    if term in replacements:
        return replacements[term]
    return with_parts(term, [substitute(part, replacements) for part in parts(term)])


def rename(term: Term, name: str, new: str) -> Term:
    """With calls to one learned operation in place of those to another."""
    term = (CALL, new, *term[2:]) if term[:2] == (CALL, name) else term
    return with_parts(term, [rename(part, name, new) for part in parts(term)])


def respell(data: Any, change: Callable[[str], str]) -> Any:
    """A value, or tuples of values, with each text changed."""
    if type(data) is tuple:
        return tuple(respell(each, change) for each in data)
    return change(data) if type(data) is str else data


def respell_term(term: Term, change: Callable[[str], str]) -> Term:
    """The term with each text in its constants and tables changed."""
    if term[0] in (CONSTANT, TABLE):
        return (term[0], respell(term[1], change))
    return with_parts(term, [respell_term(part, change) for part in parts(term)])
