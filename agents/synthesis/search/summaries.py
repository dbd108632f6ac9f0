"""Short terms of a sequence, such as its first item or its length. They serve as sides."""

from collections.abc import Callable, Iterator
from typing import Any

from agents.synthesis.language import terms
from agents.synthesis.language.library import Library
from agents.synthesis.language.operations import MEMBER, SAME
from agents.synthesis.language.terms import INDEX, ITEM, Term, constant
from agents.synthesis.language.types import ITEM_OF, NUMBER, NUMBERS, TEXT, TEXTS
from agents.synthesis.search.problem import Known

# Each with ITEM for the sequence, its own type, its length in bits, and the types of sequence that it takes.
_SUMMARIES: list[tuple[Term, str, float, tuple[str, ...]]] = [
    (("item", ITEM, constant(1)), MEMBER, 1, (TEXT, NUMBERS, TEXTS)),
    (("item", ITEM, constant(-1)), MEMBER, 2, (TEXT, NUMBERS, TEXTS)),
    (("item", ITEM, constant(2)), MEMBER, 3, (TEXT, NUMBERS, TEXTS)),
    (("item", ITEM, constant(3)), MEMBER, 4, (NUMBERS,)),
    (("largest", ITEM), MEMBER, 3, (TEXT, NUMBERS)),
    (("smallest", ITEM), MEMBER, 3, (TEXT, NUMBERS)),
    (("sum", ITEM), NUMBER, 4, (NUMBERS,)),
    (("length", ITEM), NUMBER, 2, (TEXT, NUMBERS, TEXTS)),
    (("half length", ITEM), NUMBER, 3.5, (TEXT, NUMBERS, TEXTS)),
    (("rank", ITEM), NUMBER, 5, (TEXT,)),
    (("reverse", ITEM), SAME, 2, (TEXT, NUMBERS)),
    (("drop", ITEM, constant(1)), SAME, 3, (NUMBERS,)),
    (("indices", ITEM), NUMBERS, 2, (NUMBERS,)),
    (("each", ITEM, (terms.FUNCTION, ("subtract", INDEX, constant(1)))), NUMBERS, 3, (NUMBERS,)),
]


def applied(summary: Term, subject: Term) -> Term:
    return subject if summary == ITEM else (summary[0], subject, *summary[2:])


def summaries(known: Known, library: Library) -> Iterator[Known]:
    for term, kind, bits, function in summarising(known.kind, library):
        values = tuple([None if value is None else function(value) for value in known.values])
        yield Known(applied(term, known.term), kind, values, known.bits + bits)


def summarising(subject: str, library: Library) -> Iterator[tuple[Term, str, float, Callable[[Any], Any]]]:
    for term, kind, bits, subjects in _SUMMARIES:
        if subject in subjects:
            function = library.compiled(applied(term, terms.INPUT))
            yield term, {MEMBER: ITEM_OF[subject], SAME: subject}.get(kind, kind), bits, function
