"""Tables inside programs: which entries an example calls for, and which known table they belong to."""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from typing import Any

from agents.gradual.synthesis import programs
from agents.gradual.synthesis.operations import chunks, letters
from agents.gradual.synthesis.programs import (
    LOOK_UP,
    SEQUENCE,
    TABLE_NODES,
    TRANSLATE,
    Program,
    evaluate,
)

Table = dict[Any, Any]
Entries = list[tuple[Any, Any]]

MOST_ENTRIES = 1024
COUNTS = (*range(13), *range(-1, -13, -1))  # What a table may give an operation that takes a number.


def entries(program: Program, question: bytes, answer: bytes) -> Entries | None:
    """The entries that the program's table needs to give this answer, if any would do."""
    name = program[0]
    if name == LOOK_UP:
        return [(evaluate(program[1], question), answer)]
    if name == SEQUENCE:  # One part has the table, and the other stands before or after it.
        first, second = program[1:]
        if first[0] == LOOK_UP:
            copy = evaluate(second, question)
            return entries(first, question, answer.removesuffix(copy)) if answer.endswith(copy) else None
        copy = evaluate(first, question)
        return entries(second, question, answer.removeprefix(copy)) if answer.startswith(copy) else None
    if not counts(program):
        keys = letters(evaluate(program[1][1], question))
        values = _parts(answer, program[2][1], keys)
        if not keys or len(values) != len(keys):
            return None
        if program[1][0] == TRANSLATE:
            return list(zip(keys, values, strict=True))
        if any(keys.count(each) != values.count(each) for each in keys):
            return None
        pairs = [pair for pair in combinations(values, 2) if pair[0] != pair[1]]
        return [entry for a, b in pairs for entry in (((a, b), True), ((b, a), False))]
    (node,) = (node for node in programs.nodes(program) if node[0] == LOOK_UP)
    key = evaluate(node[1], question)
    for count in (node[2][key],) if key in node[2] else COUNTS:
        if evaluate(with_table(program, {key: count}), question) == answer:
            return [(key, count)]
    return None


def counts(program: Program) -> bool:
    """Whether the program's table gives numbers."""
    return program[0] not in (LOOK_UP, SEQUENCE, "join")


def _parts(answer: bytes, joint: bytes, keys: tuple[bytes, ...]) -> tuple[bytes, ...]:
    """The answer cut into a part for each key, if it can be."""
    if joint:
        return tuple(answer.split(joint))
    if len(answer) >= len(keys):
        return chunks(answer, len(answer) // max(len(keys), 1))
    kept = tuple([key if key in answer else b"" for key in keys])  # Some keys may be dropped everywhere.
    return kept if b"".join(kept) == answer else ()


def extend(table: Table, new: Entries | None) -> bool:
    """Add the entries, unless they contradict the table or one another."""
    if new is None or len(table) >= MOST_ENTRIES:
        return False
    added = dict(new)
    if any(table.get(key, added[key]) != value for key, value in new):
        return False
    table.update(added)
    return True


def complete(program: Program, question: bytes, answer: bytes) -> bool:
    """Give the program's table the entries that it lacks for this example. Says whether there were any."""
    for table in programs.tables(program):
        size, new = len(table), entries(program, question, answer)
        return bool(new and _resembles(table, new) and extend(table, new) and len(table) > size)
    return False


def _resembles(table: Table, new: Entries) -> bool:
    """Whether the entries are no longer than the table's own, or only by half."""

    def longest(pairs: Iterable[tuple[Any, Any]]) -> list[int]:
        return [
            max(len(each) if type(each) is bytes else 0 for each in side) for side in zip(*pairs, strict=True)
        ]

    return all(a <= 1.5 * b for a, b in zip(longest(new), longest(table.items()), strict=True))


def recall(table: Table, known: Sequence[Table]) -> tuple[Table, int]:
    """The known table, or inverse of one, that agrees most with `table` and nowhere differs; and how much."""
    best: tuple[Table, int] = ({}, 0)
    clues = list(islice(table.items(), 4))
    key, value = clues[0]
    for other in known:
        options = [other] * any(other.get(a) == b for a, b in clues)
        if any(other.get(b) == a for a, b in clues):
            options.append({b: a for a, b in other.items()})
        for option in options:
            shared = [each for each in table if each in option]
            if (
                all(option[each] == table[each] for each in shared)
                and (len(shared), len(option)) > (best[1], len(best[0]))
                and all((type(a), type(b)) == (type(key), type(value)) for a, b in option.items())
            ):
                best = (option, len(shared))
    return best


def with_table(program: Program, table: Table) -> Program:
    if program[0] in TABLE_NODES:
        return (*program[:2], table)
    if program[0] in (programs.CONSTANT, programs.FIELD):
        return program
    return (program[0], *(with_table(part, table) for part in program[1:]))


def same_shape(first: Program, second: Program) -> bool:
    return with_table(first, {}) == with_table(second, {})
