"""Programs as data: a tuple of an operation's name and its arguments, which are programs too.

Beside the operations there are:

    QUESTION                        the question
    (CONSTANT, value)
    (FIELD, program)                a part of the question, which a later search may replace by another
    (ARGUMENT, index)               its place in a program that has become an operation
    (SEQUENCE, program, ...)        texts, one after another
    (LOOK_UP, key, table)           a table's entry; the table is a dict, and grows
    (TRANSLATE, items, table)       a list of the entries for each item
    (ARRANGE, items, table)         a list of the items, in the order that a table gives for pairs
"""

from collections.abc import Iterator, Sequence
from typing import Any

from agents.gradual.examples import quote
from agents.gradual.synthesis.operations import FUNCTIONS, letters

Program = tuple[Any, ...]

QUESTION: Program = ("question",)
CONSTANT, FIELD, ARGUMENT, SEQUENCE = "constant", "field", "argument", "sequence"
TABLE_NODES = LOOK_UP, TRANSLATE, ARRANGE = "look up", "translate", "arrange"
SHOWN_ENTRIES = 4


def constant(value: Any) -> Program:
    return (CONSTANT, value)


def sequence(parts: Sequence[Program]) -> Program:
    return parts[0] if len(parts) == 1 else (SEQUENCE, *parts)


def evaluate(program: Program, question: bytes, arguments: Sequence[Any] = ()) -> Any:
    """The program's value. Raises KeyError where a table has no entry."""
    name = program[0]
    if name == CONSTANT:
        return program[1]
    if name == "question":
        return question
    if name == ARGUMENT:
        return arguments[program[1]]
    first = evaluate(program[1], question, arguments)
    if name == FIELD:
        return first
    if name == LOOK_UP:
        return program[2][first]
    if name == TRANSLATE:
        return _translate(letters(first), program[2])
    if name == ARRANGE:
        return _arrange(letters(first), program[2])
    others = [evaluate(part, question, arguments) for part in program[2:]]
    return b"".join([first, *others]) if name == SEQUENCE else FUNCTIONS[name](first, *others)


def _translate(items: tuple[bytes, ...], table: dict[bytes, bytes]) -> tuple[bytes, ...]:
    """A table that leaves most items as they are is taken to leave unknown ones so too."""
    if any(each not in table for each in items) and 2 * sum(a == b for a, b in table.items()) > len(table):
        return tuple([table.get(each, each) for each in items])
    return tuple([table[each] for each in items])


def _arrange(items: tuple[bytes, ...], table: dict[tuple[bytes, bytes], bool]) -> tuple[bytes, ...]:
    """Each item is placed by how many others come before it and after it, directly or through a third."""
    neighbours: dict[tuple[bytes, bool], list[bytes]] = {}
    for (first, second), in_order in table.items():
        neighbours.setdefault((first, in_order), []).append(second)

    def reach(start: bytes, later: bool) -> int:
        found, pending = {start}, [start]
        while pending:
            new = set(neighbours.get((pending.pop(), later), ())) - found
            found |= new
            pending += new
        return len(found)

    places = {each: reach(each, later=False) - reach(each, later=True) for each in items}
    return tuple(sorted(items, key=places.__getitem__))


def answer(program: Program, question: bytes) -> bytes | None:
    try:
        return evaluate(program, question)
    except KeyError:
        return None


def nodes(program: Program) -> Iterator[Program]:
    """The program and its parts, down to its fields."""
    yield program
    if program[0] not in (CONSTANT, FIELD, ARGUMENT):
        for part in program[1:]:
            if type(part) is tuple:
                yield from nodes(part)


def tables(program: Program) -> list[dict[Any, Any]]:
    return [node[2] for node in nodes(program) if node[0] in TABLE_NODES]


def substitute(program: Program, kind: str, olds: Sequence[Program], news: Sequence[Program]) -> Program:
    """The program with each node of that kind, which is one of `olds`, replaced by its like in `news`."""
    if program[0] == kind:
        return news[olds.index(program)]
    if program[0] == CONSTANT:
        return program
    return (program[0], *(substitute(part, kind, olds, news) for part in program[1:]))


def show(program: Program) -> str:
    name = program[0]
    if name == CONSTANT:
        return _show_value(program[1])
    if name == ARGUMENT:
        return f"argument {program[1] + 1}"
    if name == FIELD:
        return show(program[1])
    if name == SEQUENCE:
        return " + ".join(map(show, program[1:]))
    if name in TABLE_NODES:
        return f"{name}({show(program[1])}, {show_table(program[2])})"
    if program == ("take", QUESTION, constant(-1)):
        return "question"
    if name == "item" and program[2][0] == CONSTANT:
        return f"{show(program[1])}[{program[2][1]}]"
    return f"{name}({', '.join(map(show, program[1:]))})" if program[1:] else "whole question"


def show_table(table: dict[Any, Any]) -> str:
    entries = [
        f"{_show_value(key)}: {_show_value(value)}" for key, value in list(table.items())[:SHOWN_ENTRIES]
    ]
    more = [f"{len(table) - SHOWN_ENTRIES} more"] * (len(table) > SHOWN_ENTRIES)
    return f"{{{', '.join(entries + more)}}}"


def _show_value(value: Any) -> str:
    if type(value) is tuple:
        return f"[{', '.join(map(quote, value))}]"
    return quote(value) if type(value) is bytes else str(value).lower()
