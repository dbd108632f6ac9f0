"""The inverses of `each`, `spread` and `keep`: a smaller problem, with a row for each item."""

import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from agents.synthesis.language import sequences
from agents.synthesis.language.library import REPEAT_BITS, Library
from agents.synthesis.language.terms import INDEX, ITEM, Term, constant
from agents.synthesis.language.types import ITEM_OF, LISTS, NUMBER, NUMBERS, TEXT, TRUTH
from agents.synthesis.search.problem import Known, Problem
from agents.synthesis.search.schedule import Entry
from agents.synthesis.search.signatures import is_subsequence
from agents.synthesis.search.summaries import summaries

MOST_ROWS = 48
INDEX_BITS, CONTEXT_BITS, NEIGHBOUR_BITS = 2.0, 2.0, 5.0


class Itemwise(NamedTuple):
    """What an operation's function would have to give for some of the subject's items."""

    operation: str
    kind: str
    wanted: dict[tuple[int, int], Any]
    """By example and index."""


def itemwise(entry: Entry, kind: str, targets: Sequence[Any], may_sort: bool) -> Itemwise | None:
    """The way, if there is one, in which the answers could come from the entry's items one by one."""
    first = entry.values[0]
    if entry.partial or not first:
        return None
    pairs = list(zip(entry.values, targets, strict=True))
    width = len(targets[0]) // len(first)
    if (
        entry.kind == kind
        and all(len(v) == len(y) and Counter(v) == Counter(y) for v, y in pairs)
        and may_sort
    ):
        return Itemwise("sort by", NUMBER, _by_item([_ranks(value, target) for value, target in pairs]))
    if width and all(len(target) == width * len(value) for value, target in pairs):
        if width == 1 and kind != TEXT and (entry.kind, kind) != (TEXT, NUMBERS):
            return Itemwise("each", ITEM_OF[kind], _by_item([list(target) for target in targets]))
        if entry.kind == kind or (entry.kind, kind) == (LISTS, NUMBERS):
            chunks = [[y[at : at + width] for at in range(0, len(y), width)] for y in targets]
            return Itemwise("spread", kind, _by_item(chunks))
    elif entry.kind == kind and all(is_subsequence(target, value) for value, target in pairs):
        wanted: dict[tuple[int, int], Any] = {}
        for row, (value, target) in enumerate(pairs):
            # Where equal items leave a doubt, the earliest and the latest choice differ.
            early, late = _kept(value, target), _kept(value[::-1], target[::-1])[::-1]
            wanted |= {(row, at): kept for at, kept in enumerate(early) if kept == late[at]}
        return Itemwise("keep", TRUTH, wanted) if wanted else None
    elif entry.kind == kind and all(is_subsequence(value, target) for value, target in pairs):
        return _insertions(pairs, kind)
    return None


def _insertions(pairs: list[tuple[Any, Any]], kind: str) -> Itemwise | None:
    """Each item with what was put in after it, or else before it. Equal neighbours would leave a doubt."""
    step = 1 if all(target[:1] == value[:1] for value, target in pairs) else -1
    wanted: dict[tuple[int, int], Any] = {}
    for row, (value, target) in enumerate(pairs):
        if all(map(operator.ne, value, value[1:])):
            starts = [at for at, kept in enumerate(_kept(target[::step], value[::step])) if kept]
            parts = [target[::step][start:end][::step] for start, end in pairwise([*starts, len(target)])]
            wanted |= {(row, at): part for at, part in enumerate(parts[::step])}
    return Itemwise("spread", kind, wanted) if wanted else None


def _by_item(rows: list[list[Any]]) -> dict[tuple[int, int], Any]:
    return {(row, at): value for row, values in enumerate(rows) for at, value in enumerate(values)}


def _ranks(value: Any, target: Any) -> list[int]:
    """Where each item goes. Equal ones keep their order."""
    order = sorted(range(len(target)), key=target.__getitem__)
    places = dict(zip(sorted(range(len(value)), key=value.__getitem__), order, strict=True))
    return [places[at] for at in range(len(value))]


def sorts(keys: Sequence[Any], way: Itemwise) -> bool:
    """Whether a stable sort by these keys, one for each of the way's items, puts each in its place."""
    rows = sorted(zip(way.wanted.items(), keys, strict=False), key=lambda row: (row[0][0][0], row[1]))
    return all(a[0] != b[0] or first < second for ((a, first), _), ((b, second), _) in pairwise(rows))


def _kept(value: Any, target: Any) -> list[bool]:
    flags, at = [], 0
    for each in value:
        flags.append(at < len(target) and each == target[at])
        at += flags[-1]
    return flags


def doubt(entry: Entry, way: Itemwise) -> float:
    """In bits, against the way. It is least where equal items are always treated alike."""
    if way.operation == "sort by":
        return 3
    keys = [entry.values[row][at] for row, at in way.wanted]
    distinct = len(set(zip(keys, way.wanted.values(), strict=True)))
    if distinct == len(set(keys)):
        return max(6 - 2 * (len(keys) - distinct), 0)
    by_index = {(at, value) for (_, at), value in way.wanted.items()}
    return 2 if len(by_index) == len({at for _, at in way.wanted}) < len(keys) else 7


def item_problem(entry: Entry, way: Itemwise, context: Sequence[Known], library: Library) -> Problem:
    """The function's problem. It may use the item, its position, its neighbours and the `context`."""
    places = list(way.wanted)
    if way.operation != "sort by":
        places = places[:: -(-len(places) // MOST_ROWS)]
        places = places[1:] + places[:1]  # The first row is probed, and a first item has no neighbour.
    subject = Known(entry.term, entry.kind, entry.values, REPEAT_BITS if entry.parent else entry.bits)

    def root(term: Term, kind: str, bits: float, values: Iterator[Any]) -> Known:
        return Known(term, kind, tuple(values), bits)

    item, lists = ITEM_OF[entry.kind], [(entry.values[row], at) for row, at in places]
    before: Term = ("subtract", INDEX, constant(1))
    near = subject.bits / 2 + NEIGHBOUR_BITS
    roots = [
        root(ITEM, item, 0, (value[at] for value, at in lists)),
        root(INDEX, NUMBER, INDEX_BITS, (at + 1 for _, at in lists)),
        root(("take", entry.term, before), entry.kind, near, (value[:at] for value, at in lists)),
        root(("take", entry.term, INDEX), entry.kind, near, (value[: at + 1] for value, at in lists)),
        root(("drop", entry.term, INDEX), entry.kind, near + 1, (value[at + 1 :] for value, at in lists)),
        root(("item", ("reverse", entry.term), INDEX), item, near + 1, (value[~at] for value, at in lists)),
        root(
            ("item", entry.term, before),
            item,
            near + 1,
            (value[at - 1] if at else None for value, at in lists),
        ),
        root(
            ("item", ("drop", entry.term, constant(1)), INDEX),
            item,
            near + 1,
            (sequences.item(value, at + 2) for value, at in lists),
        ),
        root(("count", entry.term, ITEM), NUMBER, near, (value.count(value[at]) for value, at in lists)),
    ]
    given = context[0]
    if given.values != entry.values and given.kind == entry.kind and None not in given.values:
        own = [(given.values[row], at, entry.values[row][at]) for row, at in places]
        roots += [
            root(
                ("item", given.term, INDEX),
                item,
                NEIGHBOUR_BITS - 1,
                (sequences.item(value, at + 1) for value, at, _ in own),
            ),
            root(
                ("count", given.term, ITEM),
                NUMBER,
                NEIGHBOUR_BITS,
                (value.count(each) for value, _, each in own),
            ),
        ]
    for term, kind, values, bits in [subject, *summaries(subject, library), *context]:
        if kind in (item, NUMBER) or values is entry.values or values is given.values:
            roots.append(root(term, kind, bits + CONTEXT_BITS, (values[row] for row, _ in places)))
    return Problem(tuple(roots), way.kind, tuple(way.wanted[place] for place in places))
