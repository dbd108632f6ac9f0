"""Programs that hold a table: one entry for the whole answer, or one for each letter or word."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from agents.gradual.examples import SPACE
from agents.gradual.synthesis import programs
from agents.gradual.synthesis.bank import Bank
from agents.gradual.synthesis.operations import LIST, NUMBER, TEXT, TRUTH, chunks, letters
from agents.gradual.synthesis.programs import LOOK_UP, SEQUENCE, TRANSLATE, Program, constant, evaluate

Table = dict[Any, bytes]
Pair = tuple[bytes, bytes]
"""A question and its answer."""

MOST_ENTRIES = 512
MOST_KEYS = {TRUTH: 1500, NUMBER: 200, TEXT: 40, LIST: 8}


class Fitted(NamedTuple):
    program: Program
    cost: float
    bits: float
    """How much of the answers its entries foretold, having been learned from other examples."""


def worth(texts: Sequence[bytes]) -> Callable[[bytes], float]:
    """The bits that it takes to state one of the texts: byte by byte, or as one that came up before."""
    counts = Counter(texts)
    per_byte = math.log2(min(len(set(b"".join(texts))) + max(20 - len(b"".join(texts)), 2), 32))

    def bits(text: bytes) -> float:
        return min(per_byte * max(len(text), 1), math.log2((len(texts) + 1) / (counts[text] - 1 + 1e-30)))

    return bits


def entries(program: Program, question: bytes, answer: bytes) -> list[tuple[Any, bytes]] | None:
    """The entries that the program's table needs to give this answer, if any would do."""
    parts = program[1:] if program[0] == SEQUENCE else (program,)
    place = next(index for index, part in enumerate(parts) if programs.tables(part))
    head, tail = (
        b"".join(evaluate(part, question) for part in side) for side in (parts[:place], parts[place + 1 :])
    )
    if not (answer.startswith(head) and answer[len(head) :].endswith(tail)):
        return None
    rest, part = answer[len(head) : len(answer) - len(tail)], parts[place]
    if part[0] == LOOK_UP:
        return [(evaluate(part[1], question), rest)]
    keys, joint = letters(evaluate(part[1][1], question)), part[2][1]
    if not keys:
        return None
    if joint:
        values = tuple(rest.split(joint))
    elif len(rest) < len(keys):
        values = _kept(keys, rest)
    else:
        values = chunks(rest, len(rest) // len(keys))
    return list(zip(keys, values, strict=True)) if len(values) == len(keys) else None


def _kept(keys: tuple[bytes, ...], rest: bytes) -> tuple[bytes, ...]:
    """Each key, or nothing in its place, if `rest` is what is left when some keys are dropped everywhere."""
    values = tuple(key if key in rest else b"" for key in keys)
    return values if b"".join(values) == rest else ()


def extend(table: Table, new: list[tuple[Any, bytes]] | None) -> bool:
    """Add the entries, unless they contradict the table or one another."""
    if new is None or len(table) >= MOST_ENTRIES:
        return False
    added = dict(new)
    if any(table.get(key, added[key]) != value for key, value in new):
        return False
    table.update(added)
    return True


def resembles(table: Table, new: list[tuple[Any, bytes]]) -> bool:
    """Whether the entries are no longer than the table's own, or only by half."""

    def longest(pairs: Iterable[tuple[Any, bytes]]) -> list[int]:
        return [
            max(len(each) if type(each) is bytes else 0 for each in side) for side in zip(*pairs, strict=True)
        ]

    return all(a <= 1.5 * b for a, b in zip(longest(new), longest(table.items()), strict=True))


def recall(table: Table, known: Sequence[Table]) -> tuple[Table, int]:
    """The known table, or inverse of one, that agrees most with `table` and nowhere differs; and how much."""
    best: tuple[Table, int] = ({}, 0)
    key, value = next(iter(table.items()))
    for other in known:
        options = [other] * (other.get(key) == value)
        if other.get(value) == key:
            options.append({b: a for a, b in other.items()})
        for option in options:
            shared = [key for key in table if key in option]
            if all(option[key] == table[key] for key in shared) and (len(shared), len(option)) > (
                best[1],
                len(best[0]),
            ):
                best = (option, len(shared))
    return best


def search(
    bank: Bank, answers: Sequence[bytes], groups: Sequence[Sequence[Pair]], known: Sequence[Table]
) -> Iterator[Fitted]:
    """Tables fitted to each group of examples, which run from the newest, the bank's first, to the oldest."""
    for program, cost in _shapes(bank, answers):
        for group in groups:
            if bank.work < bank.budget and (fitted := _fit(program, cost, group, known, bank)):
                yield fitted


def _shapes(bank: Bank, answers: Sequence[bytes]) -> Iterator[tuple[Program, float]]:
    """Programs with an empty table."""
    keys = {
        kind: sorted(bank.terms[kind], key=lambda term: term.cost)[:most] for kind, most in MOST_KEYS.items()
    }
    for kind in (TEXT, LIST):
        for term in keys[kind]:
            for joint in dict.fromkeys([b"", SPACE, *_joints(answers[0], len(term.values[0]))]):
                if len(term.values[0]) > 1:
                    yield ("join", (TRANSLATE, term.program, {}), constant(joint)), term.cost + 2
    for kind in (TEXT, NUMBER, TRUTH):
        yield from (((LOOK_UP, term.program, {}), term.cost + 1) for term in keys[kind])
    # A table for part of the answer, with a copy of something beside it.
    for side, fits in ((1, bytes.startswith), (-1, bytes.endswith)):
        copies = [term for term in keys[TEXT] if term.values[0] and all(map(fits, answers[:3], term.values))]
        if copies:
            copy = max(copies, key=lambda term: len(term.values[0]))
            for term in [*keys[TEXT], *keys[NUMBER][:20]]:
                yield (
                    (SEQUENCE, *[copy.program, (LOOK_UP, term.program, {})][::side]),
                    copy.cost + term.cost + 2,
                )


def _joints(answer: bytes, items: int) -> list[bytes]:
    """Bytes that part the answer into so many items."""
    return [bytes([byte]) for byte, count in Counter(answer).items() if count == items - 1 > 1][:1]


def _fit(
    shape: Program, cost: float, group: Sequence[Pair], known: Sequence[Table], bank: Bank
) -> Fitted | None:
    table: Table = {}
    found: list[tuple[Any, bytes]] = []
    for question, answer in group:
        bank.work += 8
        new = entries(shape, question, answer)
        if not extend(table, new):
            break
        found += new or []
    if not table:
        return None
    # That a key stands for itself, or a test for a word, is no sign of a known table.
    key, value = next(iter(table.items()))
    recalled, agreed = recall(table, known if key != value and type(key) is not bool else [])
    if len(found) == len(table) and not agreed:
        return None
    program = _with_table(shape, recalled | table)
    worth_of = worth([value for _, value in found])
    foretold = dict.fromkeys(recalled)
    bits = -math.log2(len(known)) / 2 if agreed else 0.0
    for key, value in found:
        if key in foretold and value:
            bits += worth_of(value)
        foretold[key] = None
    return Fitted(program, cost, bits)


def same_shape(first: Program, second: Program) -> bool:
    return bool(programs.tables(first)) and _with_table(first, {}) == _with_table(second, {})


def _with_table(program: Program, table: Table) -> Program:
    if program[0] in (LOOK_UP, TRANSLATE):
        return (*program[:2], table)
    return (
        program[0],
        *(_with_table(part, table) if programs.tables(part) else part for part in program[1:]),
    )
