"""The search for programs that hold a table over words, letters, counts, tests or pairs."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from agents.gradual.examples import SPACE, Pair
from agents.gradual.synthesis import tables
from agents.gradual.synthesis.bank import Bank, Term
from agents.gradual.synthesis.operations import LIST, NUMBER, TEXT, TRUTH
from agents.gradual.synthesis.programs import ARRANGE, LOOK_UP, SEQUENCE, TRANSLATE, Program, constant
from agents.gradual.synthesis.tables import Table

MOST_KEYS = {TRUTH: 1500, NUMBER: 200, TEXT: 40, LIST: 8}  # The cheapest programs of each type are tried.
WORK = 15  # What fitting one example counts for, in evaluations.


class Fitted(NamedTuple):
    program: Program
    cost: float
    bits: float
    """How much of the answers its entries foretold, having been learned from other examples."""


def worth(texts: Sequence[bytes]) -> Callable[[bytes], float]:
    """The bits that it takes to state one of the texts: byte by byte, or as one that came up before."""
    counts, joined = Counter(texts), b"".join(texts)
    per_byte = math.log2(min(len(set(joined)) + max(20 - len(joined), 2), 32))

    def bits(text: bytes) -> float:
        spelled = per_byte * max(len(text), 1)
        return min(spelled, math.log2((len(texts) + 1) / (counts[text] - 1))) if counts[text] > 1 else spelled

    return bits


def search(
    bank: Bank, answers: Sequence[bytes], groups: Sequence[Sequence[Pair]], known: Sequence[Table]
) -> Iterator[Fitted]:
    """Tables fitted to each group of examples, which run from the newest, the bank's first, to the oldest."""
    for shape, cost in _shapes(bank, answers):
        for group in groups:
            if bank.work >= bank.budget:
                return
            if fitted := _fit(shape, cost, group, known, bank):
                yield fitted


def _shapes(bank: Bank, answers: Sequence[bytes]) -> Iterator[tuple[Program, float]]:
    """Programs with an empty table, and their costs."""
    keys = {
        kind: sorted(bank.terms[kind], key=lambda term: term.cost)[:most] for kind, most in MOST_KEYS.items()
    }
    for term in [*keys[TEXT], *keys[LIST]]:
        if (items := len(term.values[0])) > 1:
            joints = [bytes([byte]) for byte, count in Counter(answers[0]).items() if count == items - 1]
            for joint in dict.fromkeys([b"", *(each for each in joints[:2] if items > 2 or each == SPACE)]):
                for node in (TRANSLATE, ARRANGE) if term.cost == 1 else (TRANSLATE,):
                    yield ("join", (node, term.program, {}), constant(joint)), term.cost + 2
    texts, lists = ([term for term in keys[kind] if term.cost == 1] for kind in (TEXT, LIST))
    yield from _counted(texts, lists, answers[0])
    for kind in (TEXT, NUMBER, TRUTH):
        yield from (((LOOK_UP, term.program, {}), term.cost + 1) for term in keys[kind])
    # A table for part of the answer, with a copy of something beside it.
    for side, fits in ((1, bytes.startswith), (-1, bytes.endswith)):
        if copies := [
            term for term in keys[TEXT] if term.values[0] and all(map(fits, answers[:3], term.values))
        ]:
            copy = max(copies, key=lambda term: len(term.values[0]))
            for term in [*keys[TEXT], *keys[NUMBER][:20]]:
                parts = [copy.program, (LOOK_UP, term.program, {})][::side]
                yield (SEQUENCE, *parts), copy.cost + term.cost + 2


def _counted(texts: list[Term], lists: list[Term], answer: bytes) -> Iterator[tuple[Program, float]]:
    """Operations on a field that take their number from a table, by another field."""
    for term in [*texts, *lists]:
        value = term.values[0]
        if not set(answer) <= set(SPACE + (value if type(value) is bytes else b"".join(value))):
            continue
        listed = term.program if type(value) is tuple else ("words", term.program)
        for key in texts:
            if key is not term and (len(set(key.values)) < len(key.values) or len(key.values[0]) == 1):
                count: Program = (LOOK_UP, key.program, {})
                yield ("item", term.program, count), 4
                for name in ("take", "drop", "repeat", "rotate"):
                    if SPACE in answer or type(value) is tuple or name == "repeat":
                        yield ("spaced", (name, listed, count)), 4.5
                    if type(value) is bytes:
                        yield (name, term.program, count), 4


def _fit(
    shape: Program, cost: float, group: Sequence[Pair], known: Sequence[Table], bank: Bank
) -> Fitted | None:
    table: Table = {}
    program = tables.with_table(shape, table)
    work = WORK * (len(tables.COUNTS) if tables.counts(shape) else 1)
    found: list[tuple[Any, Any, bytes]] = []  # Each entry, with the text that it gave.
    for question, answer in group:
        bank.work += work
        new = tables.entries(program, question, answer)
        if not tables.extend(table, new):
            break
        found += [(key, value, value if type(value) is bytes else answer) for key, value in new or []]
    if not table:
        return None
    # That a key stands for itself, or a test for a word, is no sign of a known table.
    key, value = next(iter(table.items()))
    recalled, agreed = tables.recall(table, known if key != value and type(key) is not bool else [])
    if len(found) == len(table) and not agreed:
        return None
    worth_of = worth([text for _, _, text in found])
    foretold = set(recalled)
    bits = -math.log2(len(known)) / 2 if agreed else 0.0
    for key, value, text in found:
        if key in foretold:
            bits += (
                value if type(value) is bool else worth_of(text) * bool(text)
            )  # An order is one bit a pair.
        foretold.add(key)
    table |= recalled
    return Fitted(program, cost, bits)
