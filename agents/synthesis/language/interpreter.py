"""The one interpreter. It turns a term into nested closures, and no value (None) spreads outward."""

from collections.abc import Callable
from typing import Any, Protocol

from agents.synthesis.language import terms
from agents.synthesis.language.operations import FUNCTIONS
from agents.synthesis.language.sequences import bounded
from agents.synthesis.language.terms import Term
from agents.synthesis.language.texts import CLASSES

Code = Callable[[tuple[Any, ...], Any, Any], Any]
"""Takes the program's arguments, and the two variables of the innermost function."""


class Table(dict[Any, Any]):
    def __missing__(self, key: Any) -> Any:
        return None


class Names(Protocol):
    """What the calls and tables in a term stand for."""

    def function(self, name: str) -> Callable[..., Any]: ...

    def table(self, term: Term) -> Table: ...


def compile_term(term: Term, names: Names) -> Code:
    head = term[0]
    if head in (terms.CONSTANT, terms.TABLE) or head in CLASSES:
        value = term[1] if head == terms.CONSTANT else CLASSES.get(head) or names.table(term)
        return lambda arguments, item, index: value
    if head == terms.ARGUMENT:
        position = term[1]
        return lambda arguments, item, index: arguments[position]
    if term == terms.ITEM:
        return lambda arguments, item, index: item
    if term == terms.INDEX:
        return lambda arguments, item, index: index
    parts = [compile_term(part, names) for part in terms.parts(term)]
    if head == terms.FIELD:
        return parts[0]
    if head == terms.FUNCTION:
        (body,) = parts
        return lambda arguments, *_: lambda item, index: body(arguments, item, index)
    if head == terms.IF:
        return _choice(*parts)
    if head == terms.OTHERWISE:
        return _otherwise(*parts)
    if head == terms.SEQUENCE:
        return _application(_joined, parts)
    function = names.function(term[1]) if head == terms.CALL else FUNCTIONS[head]
    subject, *others = terms.parts(term)
    if len(others) == 1 and others[0][0] == terms.CONSTANT:  # The commonest shapes get quicker closures.
        return _with_constant(function, parts[0], others[0][1])
    if not others and subject == terms.INPUT:
        return lambda arguments, item, index: function(arguments[0])
    return _application(function, parts)


def function_of(term: Term, names: Names) -> Callable[..., Any]:
    """The term as a function of its arguments."""
    code = compile_term(term, names)
    return lambda *arguments: code(arguments, None, None)


def _joined(first: Any, *others: Any) -> Any:
    return bounded("".join((first, *others)) if type(first) is str else sum(others, first))


def _otherwise(first: Code, other: Code) -> Code:
    def either(arguments: tuple[Any, ...], item: Any, index: Any) -> Any:
        value = first(arguments, item, index)
        return other(arguments, item, index) if value is None else value

    return either


def _with_constant(function: Callable[..., Any], subject: Code, value: Any) -> Code:
    return lambda arguments, item, index: (
        None if (a := subject(arguments, item, index)) is None else function(a, value)
    )


def _choice(test: Code, yes: Code, no: Code) -> Code:
    return lambda arguments, item, index: (yes if test(arguments, item, index) else no)(
        arguments, item, index
    )


def _application(function: Callable[..., Any], parts: list[Code]) -> Code:
    first, second = parts[0], parts[-1]

    def one(arguments: tuple[Any, ...], item: Any, index: Any) -> Any:
        return None if (a := first(arguments, item, index)) is None else function(a)

    def two(arguments: tuple[Any, ...], item: Any, index: Any) -> Any:
        a, b = first(arguments, item, index), second(arguments, item, index)
        return None if a is None or b is None else function(a, b)

    def many(arguments: tuple[Any, ...], item: Any, index: Any) -> Any:
        values = [part(arguments, item, index) for part in parts]
        return None if None in values else function(*values)

    return one if len(parts) == 1 else two if len(parts) == 2 else many
