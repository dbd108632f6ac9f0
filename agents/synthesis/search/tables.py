"""The inverses of the operations that take a table: over words, letters, counts, tests or pairs.

A table is fitted to the rows from the first up to one that contradicts it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from agents.synthesis.language import sequences, terms
from agents.synthesis.language.operations import COUNT, OPERATIONS, POSITION
from agents.synthesis.language.terms import Term, constant
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.language.types import NUMBER, NUMBERS, TEXT, TEXTS, TRUTH
from agents.synthesis.search.problem import Known, Problem
from agents.synthesis.search.schedule import Entry

MOST_KEYS = {TRUTH: 300, NUMBER: 100, TEXT: 60, NUMBERS: 40, TEXTS: 8}
"""The shortest terms of each type are tried."""
MOST_FIELDS = 5
COUNTS = (*range(13), *range(-1, -13, -1))  # What a table may give an operation that takes a number.
ALIGNMENTS = 300  # Steps of backtracking for one row.
KEPT = 6
LARGE = 8  # A table of fewer entries must have foretold half as many.

Pairs = Iterable[tuple[Any, Any]] | None
"""The entries that one row calls for. None where no entries would do."""


def fit(entries: Sequence[Entry | Known], problem: Problem) -> list[Term]:
    """Terms with a table, those first whose entries foretell most, having been learned from other rows."""
    keys = {
        kind: [
            Known(e.term, e.kind, e.values, e.bits)
            for e in entries
            if e.kind == kind and None not in e.values
        ][:most]
        for kind, most in MOST_KEYS.items()
    }
    fitted = []
    for build, bits, rows in _shapes(keys, problem):
        table: dict[Any, Any] = {}
        seen = 0
        for pairs in rows:
            pairs = list(pairs or ())
            new = dict(pairs)
            if not pairs or any(table.get(key, new[key]) != value for key, value in pairs):
                break
            table |= new
            seen += len(pairs)
        if seen > len(table) and (seen >= 1.5 * len(table) or len(table) > LARGE):
            fitted.append((bits + 3 * (2 * len(table) - seen), build(terms.table(table))))
    return [term for _, term in sorted(fitted, key=lambda each: each[0])[:KEPT]]


_Shape = tuple[Callable[[Term], Term], float, Iterable[Pairs]]


def _shapes(keys: dict[str, list[Known]], problem: Problem) -> Iterator[_Shape]:
    """Each way to hold a table: how to build the term, its length, and each row's entries."""
    targets = problem.targets
    for key in [*keys[TEXT], *keys[NUMBER], *keys[TRUTH], *keys[NUMBERS][:1]]:
        yield (
            _applying("look up", key.term),
            key.bits,
            ([pair] for pair in zip(key.values, targets, strict=True)),
        )
    for key in keys[problem.kind]:
        yield _applying("translate", key.term), key.bits, _translations(key.values, targets)
    fields = [each for kind in (TEXT, TEXTS) for each in keys[kind][:MOST_FIELDS]]
    if problem.kind != TEXT:
        return
    yield from _counted(fields, targets)
    for term, kind, values, bits in fields:
        yield from _by_items(term, kind, values, bits, targets)
    # A table for part of the answer, with a copy of something beside it.
    for side, fits, rest in ((1, str.startswith, str.removeprefix), (-1, str.endswith, str.removesuffix)):
        if copies := [
            each for each in keys[TEXT] if each.values[0] and all(map(fits, targets[:3], each.values))
        ]:
            copy = max(copies, key=lambda each: len(each.values[0]))
            for key in [*keys[TEXT][:20], *keys[NUMBER][:10]]:
                rows = zip(key.values, targets, copy.values, strict=True)
                yield (
                    lambda table, a=copy.term, b=key.term, side=side: terms.sequence(
                        [a, ("look up", b, table)][::side]
                    ),  # type: ignore[misc]
                    copy.bits + key.bits,
                    ([(k, rest(y, part))] if fits(y, part) else None for k, y, part in rows),
                )


def _applying(name: str, subject: Term, joint: str | None = None) -> Callable[[Term], Term]:
    return lambda table: (
        (name, subject, table) if joint is None else ("join", (name, subject, table), constant(joint))
    )


def _by_items(
    term: Term, kind: str, values: Sequence[Any], bits: float, targets: Sequence[str]
) -> Iterator[_Shape]:
    """Letters or words, each translated or put in order, and joined."""
    items, listed = len(values[0]), term if kind == TEXTS else ("letters of", term)
    joints = [symbol for symbol, count in Counter(targets[0]).items() if count == items - 1]
    for joint in ["", *(each for each in joints[:2] if items > 2 or each == SPACE)]:
        parts = [tuple(y.split(joint)) if joint else tuple(y) for y in targets]
        rows = [
            (value, part) if len(value) == len(part) else None
            for value, part in zip(values, parts, strict=True)
        ]
        if joint or kind == TEXTS:
            yield (
                _applying("translate", listed, joint),
                bits + 2,
                (row and zip(*row, strict=True) for row in rows),
            )
        yield _applying("arrange", listed, joint), bits + 2, (row and _order(*row) for row in rows)


def _order(value: Any, target: Any) -> Pairs:
    if sorted(value) != sorted(target):
        return None
    return [
        entry
        for a, b in combinations(dict.fromkeys(target), 2)
        for entry in (((a, b), True), ((b, a), False))
    ]


def _translations(values: Sequence[Any], targets: Sequence[Any]) -> Iterator[Pairs]:
    """Item for item; or in a text, each letter for as many as every other, or for none, one or two."""
    width = len(targets[0]) // (len(values[0]) or 1)
    even = all(len(y) == width * len(value) for value, y in zip(values[:4], targets, strict=False))
    table: dict[str, str] = {}
    for value, y in zip(values, targets, strict=True):
        if not value:
            continue
        if even and len(y) == width * len(value) and (width == 1 or (width and type(y) is str)):
            yield zip(value, y if width == 1 else sequences.chunks(y, width) or (), strict=True)
        else:
            yield _alignment(value, y, table) if type(y) is str else None


def _alignment(value: str, target: str, table: dict[str, str]) -> Pairs:
    """Extends the table so that it gives the target, each new letter being kept, doubled or dropped."""
    pending: list[tuple[int, int, dict[str, str]]] = [(0, 0, table)]
    for _ in range(ALIGNMENTS):
        if not pending:
            break
        at, reached, entries = pending.pop()
        if at == len(value) and reached == len(target):
            table |= entries
            return [(letter, table[letter]) for letter in value]
        for letter in value[at : at + 1]:
            for entry in [entries[letter]] if letter in entries else ["", 2 * letter, letter]:
                if target.startswith(entry, reached):
                    pending.append((at + 1, reached + len(entry), entries | {letter: entry}))
    return None


def _counted(fields: list[Known], targets: Sequence[str]) -> Iterator[_Shape]:
    """Operations on one field that take their number from a table, by another field."""
    keys = [key for key in fields if key.kind == TEXT and len(set(key.values)) < len(key.values)]
    subjects = [
        *fields,
        *(
            Known(("words", f.term), TEXTS, tuple(map(words, f.values)), f.bits + 2)
            for f in fields
            if f.kind == TEXT
        ),
    ]
    for term, kind, values, bits in subjects if keys else ():
        if not set(targets[0]) <= {SPACE, *"".join(values[0])}:
            continue
        for name, function, subject, roles, gives, _ in OPERATIONS:
            if subject == kind and roles in ((COUNT,), (POSITION,)) and gives in (TEXT, TEXTS):
                for key in keys:
                    yield (
                        lambda table, n=name, s=term, k=key.term, g=gives: _spaced(
                            (n, s, ("look up", k, table)), g
                        ),  # type: ignore[misc]
                        bits + key.bits + 5,
                        _counts(
                            function,
                            values,
                            key.values,
                            [words(y) for y in targets] if gives == TEXTS else targets,
                        ),
                    )


def _spaced(term: Term, kind: str) -> Term:
    return ("join", term, constant(SPACE)) if kind == TEXTS else term


def _counts(
    function: Callable[..., Any], values: Sequence[Any], keys: Sequence[str], targets: Sequence[Any]
) -> Iterator[Pairs]:
    chosen: dict[str, int] = {}
    for value, key, y in zip(values, keys, targets, strict=True):
        count = next(
            (k for k in ([chosen[key]] if key in chosen else COUNTS) if function(value, k) == y), None
        )
        yield None if count is None else [(key, chosen.setdefault(key, count))]
