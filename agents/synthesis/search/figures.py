"""The inverses of rounding and of number formats: each figure in the answers, from a figure in the inputs."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import product

from agents.synthesis.language import numbers
from agents.synthesis.language.library import Library
from agents.synthesis.language.operations import FUNCTIONS
from agents.synthesis.language.terms import Term, constant
from agents.synthesis.language.texts import MINUS, POINT
from agents.synthesis.language.types import TEXT
from agents.synthesis.search.assembly import Piece
from agents.synthesis.search.problem import Known, Problem

MOST_TEXTS, MOST_FIGURES = 6, 4  # Roots that are looked at, and figures in each of them and in the answer.
SCALES = (1, -1, 100, 0.001, 0.01, 1e-6, 1000, 0.1, 10, 0.5, 2)
UNITS = [
    round(digits * 10.0**power, 6)
    for power in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, 6)
    for digits in (1, 5, 25, 2)
]
ROUNDINGS = ("round", "round down", "round up", "round toward zero", "round half to even")
KEPT = 4  # Formulas for each figure.
WORK = 12_000  # For each pair of figures.

Amounts = tuple[Decimal | None, ...]


def figures(problem: Problem, library: Library) -> tuple[list[Piece], int]:
    """Pieces that write figures of the answers, and the work that it took."""
    sources = {values: term for term, values in reversed(list(_sources(problem.roots)))}
    pieces: list[Piece] = []
    work = 0
    for group, point in _marks(problem.targets) if sources else ():
        before: list[tuple[Term, Amounts]] = []
        plain = [numbers.plain(each, group, point) for each in problem.targets]
        found = [numbers.AMOUNT.findall(each) for each in plain]
        for position in range(min(len(found[0]), MOST_FIGURES)):
            numerals = [each[position] if position < len(each) else None for each in found]
            wanted, shown = tuple(each and Decimal(each) for each in numerals), [*filter(None, numerals)]
            # The second end of a range is likeliest to follow from the first.
            formulas = [each for term, values in before for each in _shifted(term, values, wanted)]
            # Where no formula gives every figure, one that gives the first and another may be a branch.
            for rows in [range(len(wanted)), *((0, row) for row in range(1, len(wanted)) if len(wanted) > 2)]:
                if formulas:
                    break
                work += WORK * len(sources)
                some = tuple(each if row in rows else None for row, each in enumerate(wanted))
                formulas = [
                    each for values, term in sources.items() for each in _formulas(term, values, some)
                ]
                shown = [each for row, each in enumerate(numerals) if each and row in rows]
            formulas = sorted(formulas, key=library.bits)[:KEPT]
            before = [(each, wanted) for each in formulas[:1]]
            for term, write in product(formulas, _formats(shown, group, point)):
                function = library.compiled(write(term))
                pieces.append(
                    Piece(
                        library.bits(write(term)),
                        write(term),
                        tuple(function(*row) for row in problem.arguments),
                    )
                )
    return [each for each in pieces if each.values[0]], work


def _marks(texts: Sequence[str]) -> list[tuple[str, str]]:
    """Each way to take the marks between digits: one that groups thousands, if any, and one for the point."""
    marks = dict.fromkeys(re.findall(r"(?<=[0-9])[^A-Za-z0-9](?=[0-9])", "  ".join(texts)))

    def groups(mark: str) -> bool:
        odd = rf"[0-9]{re.escape(mark)}(?=[0-9])(?![0-9]{{3}}(?![0-9]))"
        return not any(re.search(odd, text) for text in texts)

    options = product(["", *filter(groups, marks)], dict.fromkeys([POINT, *marks]))
    return [(group, point) for group, point in options if group != point and point != " "][:4]


def _sources(roots: Sequence[Known]) -> Iterator[tuple[Term, Amounts]]:
    for root in [each for each in roots if each.kind == TEXT and None not in each.values][:MOST_TEXTS]:
        for group, point in _marks(root.values):
            marks = [constant(group), constant(point)] * ((group, point) != ("", POINT))
            for occurrence in (1, -1, *range(2, MOST_FIGURES + 1)):
                values = tuple(numbers.amount(each, occurrence, group, point) for each in root.values)
                if values[0] is not None:
                    yield ("amount", root.term, constant(occurrence), *marks), values


def _formulas(term: Term, values: Amounts, wanted: Amounts) -> Iterator[Term]:
    """The amount scaled, rounded and shifted, as far as it needs to be."""
    pairs = [(a, b) for a, b in zip(values, wanted, strict=True) if a is not None and b is not None]
    if not pairs:
        return
    given, goals = zip(*pairs, strict=True)
    for scale in SCALES:
        scaled = [FUNCTIONS["times"](each, scale) for each in given]
        base = term if scale == 1 else ("times", term, constant(float(scale)))
        yield from _shifted(base, scaled, goals)
        gaps = [abs(a - b) for a, b in zip(scaled, goals, strict=True)]
        spread, step = float(max(gaps) - min(gaps)), float(abs(goals[0] - goals[-1]))
        for unit in UNITS:
            if spread <= unit >= float(max(gaps)) / 2 and (not step or unit <= step):
                for name in ROUNDINGS:
                    rounded = [FUNCTIONS[name](each, unit) for each in scaled]
                    yield from _shifted((name, base, constant(unit)), rounded, goals)


def _shifted(
    term: Term, values: Sequence[Decimal | None], wanted: Sequence[Decimal | None]
) -> Iterator[Term]:
    gaps = [b - a for a, b in zip(values, wanted, strict=True) if a is not None and b is not None]
    if len(set(gaps)) == 1 and (not gaps[0] or len(gaps) > 1):
        yield ("plus" if gaps[0] > 0 else "minus", term, constant(float(abs(gaps[0])))) if gaps[0] else term


def _formats(numerals: Sequence[str], group: str, point: str) -> Iterator[Callable[[Term], Term]]:
    places = {len(each.partition(POINT)[2]) for each in numerals}
    wholes = [each.partition(POINT)[0].lstrip(MINUS) for each in numerals]
    padded = [len(each) for each in wholes if re.match("0[0-9]", each)]
    least = constant(min(places))
    writers: list[tuple[str | Term, ...]] = [("shortest form",), ("written",)]
    if len(places) == 1 or min(places):
        writers.append(("decimals" if len(places) == 1 else "shortest form", least))
    for name, *others in writers:

        def write(term: Term, name: object = name, others: Sequence[object] = others) -> Term:
            if name == "decimals" and term[0] == "round" and term[2][1] == round(0.1 ** min(places), 6):
                term = term[1]  # Writing it so rounds it.
            term = (name, term, *others)
            term = ("pad whole", term, constant(padded[0])) if padded else term
            return (
                term
                if (group, point) == ("", POINT)
                else ("punctuate", term, constant(group), constant(point))
            )

        yield write
