"""The operations that the agent is born with. Each is total: where there is no result, it gives None.

A row has a name, a function, the types of its first argument (the subject), the roles of its other arguments,
its result's type, and a prior. The search knows no operation by name, only these rows.
"""

import decimal
import functools
import operator
from collections.abc import Callable, Iterator
from itertools import accumulate, chain, groupby, pairwise
from typing import Any, NamedTuple

from agents.synthesis.language import numbers as n
from agents.synthesis.language import sequences as s
from agents.synthesis.language import texts as t
from agents.synthesis.language.types import (
    AMOUNT,
    ITEM_OF,
    LIST_OF,
    LISTS,
    LONGEST,
    NUMBER,
    NUMBERS,
    TEXT,
    TEXTS,
    TRUTH,
)

# Roles. Each has a type, and says which values are worth trying.
COUNT, POSITION, OCCURRENCE = "count", "position", "occurrence"
OPERAND, MODULUS = "operand", "modulus"
PATTERN, CLASS, FILLER = "pattern", "class", "filler"
COMBINER = "combiner"  # A function of two numbers.
# These follow from the subject's type.
SAME, MEMBER, LISTED = "same", "member", "listed"

COMMON, USUAL, RARE, DEDUCED = 9, 3, 1, 0
"""The prior: how often an operation is taken to have served. One that is only deduced is never enumerated."""


class Takes(NamedTuple):
    """The role of a function from one type to another."""

    argument: str
    result: str


class Operation(NamedTuple):
    name: str
    function: Callable[..., Any]
    subject: str
    roles: tuple[str | Takes, ...]
    gives: str
    prior: float


ANY, FLAT, LISTS_ONLY = (TEXT, NUMBERS, TEXTS, LISTS), (TEXT, NUMBERS, TEXTS), (NUMBERS, TEXTS)
_TEST, _KEY = Takes(MEMBER, TRUTH), Takes(MEMBER, NUMBER)


def _rounding(mode: str) -> Callable[..., Any]:
    return functools.partial(n.to_multiple, rounding=mode)


_Row = tuple[str, Callable[..., Any], str | tuple[str, ...], list[str | Takes], str, float]
_ROWS: list[_Row] = [
    # By position.
    ("item", s.item, ANY, [POSITION], MEMBER, COMMON),
    ("take", lambda x, k: x[: max(k, 0)], ANY, [COUNT], SAME, COMMON),
    ("drop", lambda x, k: x[max(k, 0) :], ANY, [COUNT], SAME, COMMON),
    ("take last", lambda x, k: x[-k:] if k > 0 else x[:0], ANY, [COUNT], SAME, USUAL),
    ("drop last", lambda x, k: x[:-k] if k > 0 else x, ANY, [COUNT], SAME, COMMON),
    ("slice", lambda x, i, j: x[max(i - 1, 0) : max(j, 0)], NUMBERS, [COUNT, COUNT], SAME, RARE),
    ("every", lambda x, k: x[::k] if k > 0 else None, FLAT, [COUNT], SAME, USUAL),
    ("pick", s.pick, NUMBERS, [NUMBERS], SAME, RARE),
    ("remove at", s.remove_at, FLAT, [POSITION], SAME, USUAL),
    ("put", s.put, FLAT, [POSITION, MEMBER], SAME, USUAL),
    ("insert", s.insert, FLAT, [POSITION, MEMBER], SAME, USUAL),
    # Order.
    ("reverse", lambda x: x[::-1], ANY, [], SAME, COMMON),
    ("sort", lambda x: s.like(x, sorted(x)), ANY, [], SAME, COMMON),
    ("rotate", s.rotate, FLAT, [POSITION], SAME, USUAL),
    ("swap", s.swap, FLAT, [POSITION, POSITION], SAME, USUAL),
    ("reverse chunks", s.reverse_chunks, FLAT, [COUNT], SAME, RARE),
    ("deal", s.deal, FLAT, [COUNT], SAME, RARE),
    # Longer sequences.
    ("append", s.append, FLAT, [MEMBER], SAME, USUAL),
    ("prepend", s.prepend, FLAT, [MEMBER], SAME, USUAL),
    ("concatenate", lambda x, y: s.bounded(x + y), LISTS_ONLY, [SAME], SAME, USUAL),
    ("repeat", s.repeat, FLAT, [COUNT], SAME, USUAL),
    ("stretch", s.stretch, FLAT, [COUNT], SAME, RARE),
    ("mirror", lambda x: s.bounded(x + x[::-1]), FLAT, [], SAME, RARE),
    ("weave", s.weave, FLAT, [SAME], SAME, USUAL),
    ("intersperse", s.intersperse, (TEXT, NUMBERS), [MEMBER], SAME, USUAL),
    ("only", lambda x: (x,), (NUMBER, TEXT), [], LISTED, COMMON),
    # By value.
    ("unique", lambda x: s.like(x, dict.fromkeys(x)), FLAT, [], SAME, USUAL),
    ("squeeze", lambda x: s.like(x, [each for each, _ in groupby(x)]), FLAT, [], SAME, USUAL),
    ("without", s.without, FLAT, [MEMBER], SAME, USUAL),
    ("without first", lambda x, v: s.remove_at(x, s.find(x, v)), FLAT, [MEMBER], SAME, USUAL),
    ("except", lambda x, y: s.like(x, [each for each in x if each not in y]), FLAT, [SAME], SAME, RARE),
    ("within", lambda x, y: s.like(x, [each for each in x if each in y]), FLAT, [SAME], SAME, RARE),
    (
        "change",
        lambda x, a, b: tuple([b if v == a else v for v in x]),
        LISTS_ONLY,
        [MEMBER, MEMBER],
        SAME,
        RARE,
    ),
    ("up to", lambda x, v: x[: x.index(v)] if v in x else x, LISTS_ONLY, [MEMBER], SAME, RARE),
    ("past", lambda x, v: x[x.index(v) + 1 :] if v in x else (), LISTS_ONLY, [MEMBER], SAME, RARE),
    (
        "following",
        lambda x, v: tuple([b for a, b in pairwise(x) if a == v]),
        LISTS_ONLY,
        [MEMBER],
        SAME,
        RARE,
    ),
    ("commonest", lambda x: max(x, key=x.count, default=None), FLAT, [], MEMBER, RARE),
    ("rarest", lambda x: min(x, key=x.count, default=None), FLAT, [], MEMBER, RARE),
    ("largest", lambda x: max(x, default=None), (TEXT, NUMBERS), [], MEMBER, COMMON),
    ("smallest", lambda x: min(x, default=None), (TEXT, NUMBERS), [], MEMBER, COMMON),
    ("longest", lambda x: max(x, key=len, default=None), (TEXTS, LISTS), [], MEMBER, USUAL),
    ("shortest", lambda x: min(x, key=len, default=None), (TEXTS, LISTS), [], MEMBER, USUAL),
    # Groups.
    ("chunks", s.chunks, (TEXT, NUMBERS), [COUNT], LISTED, USUAL),
    ("runs", s.runs, (TEXT, NUMBERS), [], LISTED, RARE),
    ("gather", s.gather, (TEXT, NUMBERS), [], LISTED, USUAL),
    ("split at", s.split_at, NUMBERS, [MEMBER], LISTS, RARE),
    ("flatten", lambda x: s.bounded(tuple(chain.from_iterable(x))), LISTS, [], NUMBERS, COMMON),
    # Counts.
    ("length", len, ANY, [], NUMBER, COMMON),
    ("half length", lambda x: len(x) // 2, FLAT, [], NUMBER, RARE),
    ("count", lambda x, v: x.count(v), FLAT, [MEMBER], NUMBER, USUAL),
    ("find", s.find, FLAT, [MEMBER], NUMBER, RARE),
    ("positions", s.positions, NUMBERS, [MEMBER], NUMBERS, RARE),
    ("indices", lambda x: tuple(range(1, len(x) + 1)), NUMBERS, [], NUMBERS, USUAL),
    # With functions.
    ("each", s.each, (NUMBERS, LISTS), [Takes(MEMBER, NUMBER)], NUMBERS, 3 * COMMON),
    ("each", s.each, TEXTS, [Takes(TEXT, TEXT)], TEXTS, 3 * COMMON),
    ("spread", s.spread, FLAT, [Takes(MEMBER, SAME)], SAME, COMMON),
    ("spread", s.spread, LISTS, [Takes(NUMBERS, NUMBERS)], NUMBERS, COMMON),
    ("keep", s.keep, ANY, [_TEST], SAME, COMMON),
    ("discard", s.discard, FLAT, [_TEST], SAME, USUAL),
    ("put first", lambda x, f: s.keep(x, f) + s.discard(x, f), FLAT, [_TEST], SAME, USUAL),
    ("take while", lambda x, f: x[: s.passing(x, f)], NUMBERS, [_TEST], SAME, RARE),
    ("drop while", lambda x, f: x[s.passing(x, f) :], NUMBERS, [_TEST], SAME, RARE),
    ("sort by", s.sort_by, (NUMBERS, TEXTS, LISTS), [_KEY], SAME, USUAL),
    ("any", lambda x, f: bool(s.keep(x, f)), LISTS_ONLY, [_TEST], TRUTH, USUAL),
    ("all", lambda x, f: s.passing(x, f) == len(x), LISTS_ONLY, [_TEST], TRUTH, USUAL),
    ("scan", s.scan, NUMBERS, [COMBINER], NUMBERS, USUAL),
    ("fold", s.fold, NUMBERS, [COMBINER], NUMBER, RARE),
    ("zip", s.zip_with, NUMBERS, [SAME, COMBINER], NUMBERS, USUAL),
    ("neighbours", lambda x, f: s.zip_with(x[1:], x, f), NUMBERS, [COMBINER], NUMBERS, USUAL),
    ("recurse", s.recurse, TEXTS, [], TEXTS, DEDUCED),
    ("again", lambda x, again: again(x), TEXTS, [], TEXTS, DEDUCED),
    # Tables.
    ("look up", lambda key, table: table[key], TEXT, [], TEXT, DEDUCED),
    ("translate", s.translate, TEXT, [], TEXT, DEDUCED),
    ("arrange", s.arrange, TEXT, [], TEXT, DEDUCED),
    # Arithmetic.
    ("add", operator.add, NUMBER, [OPERAND], NUMBER, COMMON),
    ("subtract", operator.sub, NUMBER, [OPERAND], NUMBER, COMMON),
    ("subtract from", lambda a, b: b - a, NUMBER, [OPERAND], NUMBER, USUAL),
    ("multiply", n.multiply, NUMBER, [OPERAND], NUMBER, COMMON),
    ("divide", lambda a, b: a // b if b else None, NUMBER, [MODULUS], NUMBER, USUAL),
    ("modulo", lambda a, b: a % b if b else None, NUMBER, [MODULUS], NUMBER, COMMON),
    ("distance", lambda a, b: abs(a - b), NUMBER, [OPERAND], NUMBER, RARE),
    ("larger", max, NUMBER, [OPERAND], NUMBER, USUAL),
    ("smaller", min, NUMBER, [OPERAND], NUMBER, USUAL),
    ("sum", sum, NUMBERS, [], NUMBER, COMMON),
    ("product", n.product, NUMBERS, [], NUMBER, RARE),
    ("running totals", lambda x: tuple(accumulate(x)), NUMBERS, [], NUMBERS, USUAL),
    ("wrap", lambda x, m: tuple([v % m for v in x]) if m else None, NUMBERS, [MODULUS], NUMBERS, COMMON),
    ("count to", lambda k: tuple(range(1, k + 1)) if k <= LONGEST else None, NUMBER, [], NUMBERS, USUAL),
    ("span", n.span, NUMBER, [OPERAND], NUMBERS, USUAL),
    ("copies", lambda v, k: s.repeat((v,), k), NUMBER, [COUNT], NUMBERS, USUAL),
    ("digits of", lambda k: tuple(map(int, str(abs(k)))), NUMBER, [], NUMBERS, USUAL),
    ("from digits", n.from_digits, NUMBERS, [], NUMBER, RARE),
    # Tests.
    ("even", lambda k: k % 2 == 0, NUMBER, [], TRUTH, COMMON),
    ("odd", lambda k: k % 2 == 1, NUMBER, [], TRUTH, COMMON),
    ("multiple of", lambda a, b: a % b == 0 if b else None, NUMBER, [MODULUS], TRUTH, USUAL),
    ("equal", operator.eq, NUMBER, [OPERAND], TRUTH, COMMON),
    ("equal", operator.eq, FLAT, [SAME], TRUTH, USUAL),
    ("greater", operator.gt, NUMBER, [OPERAND], TRUTH, COMMON),
    ("less", operator.lt, NUMBER, [OPERAND], TRUTH, COMMON),
    ("less", operator.lt, TEXT, [MEMBER], TRUTH, RARE),
    ("empty", operator.not_, FLAT, [], TRUTH, USUAL),
    ("contains", operator.contains, LISTS_ONLY, [MEMBER], TRUTH, USUAL),
    ("occurs in", lambda v, x: v in x, (TEXT,), [SAME], TRUTH, USUAL),
    ("occurs in", lambda v, x: v in x, NUMBER, [NUMBERS], TRUTH, RARE),
    ("covered by", t.covered_by, TEXT, [TEXTS], TRUTH, USUAL),
    ("has", lambda x, p: bool(t.expression(p).search(x)), TEXT, [PATTERN], TRUTH, 3 * COMMON),
    ("starts with", lambda x, p: bool(t.expression(p).match(x)), TEXT, [PATTERN], TRUTH, 2 * COMMON),
    ("ends with", t.ends_with, TEXT, [PATTERN], TRUTH, COMMON),
    ("not", operator.not_, TRUTH, [], TRUTH, DEDUCED),
    ("and", operator.and_, TRUTH, [], TRUTH, DEDUCED),
    # Parts of texts.
    ("match", t.match, TEXT, [CLASS, OCCURRENCE], TEXT, 3 * COMMON),
    ("before", t.before, TEXT, [PATTERN, OCCURRENCE], TEXT, 3 * COMMON),
    ("after", t.after, TEXT, [PATTERN, OCCURRENCE], TEXT, 3 * COMMON),
    ("through", t.through, TEXT, [PATTERN, OCCURRENCE], TEXT, COMMON),
    ("onward", t.onward, TEXT, [PATTERN, OCCURRENCE], TEXT, COMMON),
    ("trim", str.strip, TEXT, [], TEXT, COMMON),
    ("erase", lambda x, p: t.replace(x, p, ""), TEXT, [PATTERN], TEXT, USUAL),
    ("replace", t.replace, TEXT, [PATTERN, FILLER], TEXT, USUAL),
    ("words", t.words, TEXT, [], TEXTS, COMMON),
    ("letters of", tuple, TEXT, [], TEXTS, RARE),
    ("matches", t.matches, TEXT, [CLASS], TEXTS, USUAL),
    ("split", t.split, TEXT, [PATTERN], TEXTS, USUAL),
    ("join", lambda x, joint: s.bounded(joint.join(x)), TEXTS, [FILLER], TEXT, 3 * COMMON),
    # Letters.
    ("upper case", str.upper, TEXT, [], TEXT, COMMON),
    ("lower case", str.lower, TEXT, [], TEXT, COMMON),
    ("capitalise", str.capitalize, TEXT, [], TEXT, USUAL),
    ("title case", str.title, TEXT, [], TEXT, USUAL),
    ("swap case", str.swapcase, TEXT, [], TEXT, RARE),
    ("shift", t.shift, TEXT, [POSITION], TEXT, USUAL),
    ("reflect", t.reflect, TEXT, [], TEXT, RARE),
    ("rank", t.rank, TEXT, [], NUMBER, RARE),
    # Numerals.
    ("numbers", n.numbers, TEXT, [], NUMBERS, RARE),
    ("numeral", str, NUMBER, [], TEXT, USUAL),
    ("write", n.write, NUMBERS, [], TEXT, DEDUCED),
    ("amount", n.amount, TEXT, [], AMOUNT, DEDUCED),
    ("round", _rounding(decimal.ROUND_HALF_UP), AMOUNT, [], AMOUNT, DEDUCED),
    ("round down", _rounding(decimal.ROUND_FLOOR), AMOUNT, [], AMOUNT, DEDUCED),
    ("round up", _rounding(decimal.ROUND_CEILING), AMOUNT, [], AMOUNT, DEDUCED),
    ("round toward zero", _rounding(decimal.ROUND_DOWN), AMOUNT, [], AMOUNT, DEDUCED),
    ("round half to even", _rounding(decimal.ROUND_HALF_EVEN), AMOUNT, [], AMOUNT, DEDUCED),
    ("plus", lambda a, b: a + n.exactly(b), AMOUNT, [], AMOUNT, DEDUCED),
    ("minus", lambda a, b: a - n.exactly(b), AMOUNT, [], AMOUNT, DEDUCED),
    ("times", lambda a, b: a * n.exactly(b), AMOUNT, [], AMOUNT, DEDUCED),
    ("written", n.written, AMOUNT, [], TEXT, DEDUCED),
    ("shortest form", n.shortest_form, AMOUNT, [], TEXT, DEDUCED),
    ("decimals", n.decimals, AMOUNT, [], TEXT, DEDUCED),
    ("pad whole", n.pad_whole, AMOUNT, [], TEXT, DEDUCED),
    ("punctuate", n.punctuate, AMOUNT, [], TEXT, DEDUCED),
    ("pad", t.pad, TEXT, [COUNT, FILLER], TEXT, RARE),
    ("pad end", t.pad_end, TEXT, [COUNT, FILLER], TEXT, RARE),
]


def _typed() -> Iterator[Operation]:
    for name, function, subjects, roles, gives, prior in _ROWS:
        for subject in [subjects] if isinstance(subjects, str) else subjects:
            known = {SAME: subject, MEMBER: ITEM_OF.get(subject, ""), LISTED: LIST_OF.get(subject, "")}
            filled = [
                Takes(*(known.get(each, each) for each in role))
                if isinstance(role, Takes)
                else known.get(role, role)
                for role in roles
            ]
            yield Operation(name, function, subject, tuple(filled), known.get(gives, gives), prior)


OPERATIONS = [each for each in _typed() if each.prior]
"""Those that are enumerated, once for each type of subject."""
FUNCTIONS: dict[str, Callable[..., Any]] = {name: function for name, function, *_ in _ROWS}
PRIORS: dict[str, float] = {
    name: prior or (COMMON if AMOUNT in (subject, gives) else USUAL)
    for name, _, subject, _, gives, prior in reversed(_ROWS)
}
FILLING = {name for name, _, _, roles, _, _ in _ROWS if FILLER in roles} | {"occurs in"}
"""Those whose last argument is not simply copied from the examples."""
FORMAT_TESTS = ("has", "starts with", "ends with")
CALCULATING = {"each", "scan", "zip", "neighbours", "running totals", "append", "prepend"}
"""Those that can put larger numbers in a list."""
