"""What a search starts from: the parts of an input that vary, found by aligning it with others like it."""

import os
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from agents.synthesis.language.library import number_bits
from agents.synthesis.language.terms import INPUT, Term, constant
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.language.types import TEXT, TEXTS

BODY: Term = ("drop last", INPUT, constant(1))
"""An input without the symbol that ends it."""
REST: Term = ("after", BODY, constant(SPACE), constant(1))
"""The same without its opening word."""
MOST_WORDS = 12  # How far from either end a word can be picked out.
SLOT, LIKELY, LESS_LIKELY, UNLIKELY = 1.0, 4.0, 7.0, 9.0  # Bits.
MARK_BITS, LETTER_BITS = 2.0, 6.0  # To take a mark for a separator, and to take a letter for one.


class Field(NamedTuple):
    term: Term
    kind: str
    bits: float


def shared_start(*sequences: Any) -> Any:
    return os.path.commonprefix(sequences)  # noqa: RUF071 (they are no paths)


def fields(base: Term, bodies: Sequence[str], letters: Container[str]) -> Iterator[Field]:
    """Fields of the first body, which is the value of `base`. The others follow, the most alike first.

    `letters` are symbols that answers are made of, which are unlikely to be separators.
    """
    for size in dict.fromkeys((len(bodies), min(3, len(bodies)), min(2, len(bodies)))):
        group = bodies[:size]
        marks = separators(group, letters)
        for count in range(min(len(marks), 3) + 1):
            # A letter is shared by a few examples by mere chance.
            doubtful = any(mark in letters for mark in marks[:count])
            if doubtful and len(group) < 4:
                break
            for term, kind, bits in _from_words(base, group, marks[:count]):
                yield Field(term, kind, bits + LETTER_BITS * doubtful + MARK_BITS * count)
        yield from _from_symbols(base, group)


def separators(bodies: Sequence[str], letters: Container[str]) -> str:
    """The marks that every body has in a word that is not in them all, the likeliest separators first."""
    lists = [words(body) for body in bodies]
    fixed = keywords(lists)
    varying = ["".join(word for word in each if word not in fixed) for each in lists]
    shared = [s for s in dict.fromkeys(varying[0]) if not s.isalnum() and all(s in text for text in varying)]
    return "".join(sorted(shared, key=lambda s: (s in letters, len({text.count(s) for text in varying}))))


def keywords(lists: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """The words that all lists have. One list alone shows none."""
    if len(lists) < 2:
        return ()
    return tuple(word for word in dict.fromkeys(lists[0]) if all(word in other for other in lists))


def listed_words(base: Term, marks: str) -> Term:
    return ("words", base, constant(marks)) if marks else ("words", base)


def _ends(sequences: Sequence[Any]) -> tuple[int, int]:
    """The lengths of the opening and of the close that all share."""
    if len(sequences) < 2:
        return 0, 0
    opening = len(shared_start(*sequences))
    return opening, len(shared_start(*(each[opening:][::-1] for each in sequences)))


def _inner(term: Term, opening: int, closing: int) -> Term:
    term = ("drop", term, constant(opening)) if opening else term
    return ("drop last", term, constant(closing)) if closing else term


def _from_words(base: Term, bodies: Sequence[str], marks: str) -> Iterator[Field]:
    listed, lists = listed_words(base, marks), [words(body, marks) for body in bodies]
    fixed, first = keywords(lists), lists[0]
    # Between fixed words, those that vary are surely the arguments.
    likely = SLOT if fixed and len(set(map(len, lists))) == 1 else LIKELY
    for index in [*range(len(first))[:MOST_WORDS], *range(-1, -len(first) - 1, -1)[:MOST_WORDS]]:
        steady = len(lists) > 1 and all(each[index : index + 1 or None] == (first[index],) for each in lists)
        if not steady or len(lists) < 4:
            # Where the number of words varies, those far from the end that they are counted from shift.
            shifts = any(len(each) != len(first) for each in lists) and abs(2 * index + 1) > len(first) + 1
            position = index + (index >= 0)
            bits = (LESS_LIKELY if shifts or steady else likely) + number_bits(position) / 4
            yield Field(("item", listed, constant(position)), TEXT, bits)
    if max(map(len, lists)) < 2:
        return
    opening, closing = _ends(lists)
    inner = _inner(listed, opening, closing)
    yield Field(inner, TEXTS, LIKELY)
    yield Field(("join", inner, constant(SPACE)), TEXT, LIKELY)
    yield Field(("except", listed, constant(fixed)), TEXTS, LESS_LIKELY)
    for index in range(len(first) - 2):
        if first[index] == first[index + 2]:  # A word that comes before each item of a list, or between them.
            for start in (index + 1, max(index - 1, 0)):
                yield Field(("every", _inner(listed, start, 0), constant(2)), TEXTS, LIKELY)
            break
    for word in fixed:
        if first[opening : len(first) - closing].count(word) == 1:
            yield from (Field((side, inner, constant(word)), TEXTS, LIKELY + 1) for side in ("up to", "past"))


def _from_symbols(base: Term, bodies: Sequence[str]) -> Iterator[Field]:
    """What lies between the shared opening and close, which may share a few symbols more by chance."""
    opening, closing = _ends(bodies)
    body = bodies[0]
    yield Field(_inner(base, opening, closing), TEXT, LESS_LIKELY if SPACE in body else LIKELY)
    word_start = body.rfind(SPACE, 0, opening) + 1
    for start in (word_start, len(body[:word_start].rstrip(SPACE))):
        yield Field(_inner(base, start, 0), TEXT, LIKELY if 2 * SPACE in body else LESS_LIKELY)


def columns(rest: Term, texts: Sequence[str]) -> Iterator[Field]:
    """The parts between marks that stand alone, equally often in every text."""
    for word in dict.fromkeys(words(texts[0])):
        separator = SPACE + word + SPACE
        counts = {text.count(separator) for text in texts}
        if len(word) == len(counts) == 1 and not word.isalnum() and 0 < min(counts) < MOST_WORDS:
            for position in range(1, min(counts) + 2):
                yield Field(("item", ("split", rest, constant(separator)), constant(position)), TEXT, 1)
