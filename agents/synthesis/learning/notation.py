"""The notation of inputs and answers. It is inferred once, so that the search is over values."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any, NamedTuple

from agents.synthesis.language import numbers, terms
from agents.synthesis.language.library import Library
from agents.synthesis.language.terms import INPUT, Term, constant
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.language.types import NUMBER, NUMBERS, TEXT, TEXTS
from agents.synthesis.learning import fields
from agents.synthesis.learning.fields import BODY, LIKELY, REST, UNLIKELY, Field
from agents.synthesis.search.problem import Known, Problem

Example = tuple[str, str]
"""An input, with the symbol that ends it, and its answer."""

ALIGNED = 6  # Examples from which fields are inferred.
MOST_NUMBERS = 3  # So many numbers in a text are fields of their own.


class Listing(NamedTuple):
    """How a list of numbers, or of words, is written."""

    opening: str
    separator: str
    closing: str

    def program(self, body: Term) -> Term:
        """A list with no value is written as an empty one."""
        return ("write", (terms.OTHERWISE, body, constant(())), *map(constant, self))


PLAIN = Listing("", SPACE, "")
PHRASE: Term = ("words", REST)
READERS: dict[str, Callable[[str], Any]] = {TEXT: str, NUMBERS: numbers.numbers, TEXTS: words}
"""For each type that a whole input or answer can have, its value from its text."""


class Reading(NamedTuple):
    problem: Problem
    listing: Listing | None
    """That of the answers, if they are lists."""

    def program(self, body: Term) -> Term:
        """From input to answer, for a term that solves the problem."""
        return self.listing.program(body) if self.listing else body

    def body(self, program: Term) -> Term | None:
        """The reverse, if the program has this notation."""
        if not self.listing:
            return None if program[0] == "write" else program
        if program[0] != "write" or self.program(body := program[1][1]) != program:
            return None
        # Numbers and words are written alike, and only the fields tell which a program works on.
        return body if {each.term for each in self.problem.roots}.issuperset(fields_of(body)) else None


def fields_of(term: Term) -> list[Term]:
    return list(dict.fromkeys(node for node in terms.nodes(term) if node[0] == terms.FIELD))


def listing(texts: Sequence[str], like: Listing | None = None) -> Listing | None:
    """The one notation in which all are lists of numbers. What they do not show is `like` another."""
    gaps = max((numbers.WHOLE.split(text) for text in texts), key=len)
    if len(gaps) == 1:
        return like if like and set(texts) == {like.opening + like.closing} else None
    separator = gaps[1] if len(gaps) > 2 else like and like.separator
    if not separator or any(map(str.isalnum, gaps[0] + separator + gaps[-1])):
        return None
    found = Listing(gaps[0], separator, gaps[-1])
    return found if all(numbers.write(numbers.numbers(text), *found) == text for text in texts) else None


def are_phrases(examples: Sequence[Example]) -> bool:
    """Whether a name is given plain lists of words, none of them fixed, and answers with others."""
    rests, answers = [text[:-1].partition(SPACE)[2] for text, _ in examples], [each for _, each in examples]
    return (
        len({text.partition(SPACE)[0] for text, _ in examples}) == 1
        and all(re.fullmatch("[a-z]+( [a-z]+)*", each) for each in rests)
        and all(re.fullmatch("([A-Za-z]+( [A-Za-z]+)*)?", each) for each in answers)
        and any(SPACE in each for each in rests)
        and any(SPACE in each for each in answers)
        and not (len(rests) > 4 and has_fixed_word([*map(words, rests)]))
    )


def has_fixed_word(lists: Sequence[Sequence[str]]) -> bool:
    """Whether one stands at the same place in all. Lists from a small stock share words by mere chance."""
    columns = [*zip(*lists, strict=False), *zip(*map(reversed, lists), strict=False)]
    return any(len(set(column)) == 1 for column in columns)


def read_phrases(examples: Sequence[Example], library: Library) -> Reading:
    return _reading(examples, [Field(PHRASE, TEXTS, 0), Field(REST, TEXT, LIKELY)], TEXTS, PLAIN, library)


def read(
    examples: Sequence[Example], alike: Sequence[int], library: Library, letters: Container[str]
) -> Reading:
    """The examples as a problem. Its fields come from those that are `alike`, or else from the first few."""
    near = examples if not alike else [examples[row] for row in alike]
    bodies = [text[:-1] for text, _ in near]
    openings = [body.split(SPACE)[0] for body in bodies[:ALIGNED]]
    named = len(set(openings)) == 1 and SPACE in bodies[0] and not any(map(str.isdigit, openings[0][:1]))
    rest = REST if named else BODY
    rests = [library.compiled(rest)(text) for text, _ in near]

    given = listing(rests, PLAIN)
    counts = {len(numbers.numbers(text)) for text in rests}
    if given and not (given.opening or (max(counts) > 1 and (SPACE in given.separator or max(counts) > 3))):
        given = None
    if (
        given
        and len(rests) > 1 == len(set(map(len, rests)))
        and min(numbers.numbers(rests[0])[1:], default=0) > 99
    ):
        given = None  # Codes of a fixed width, which may start with zeros.
    written = listing([answer for _, answer in near], given)
    if written and SPACE not in written.separator and written.separator != (given and given.separator):
        written = None

    found = [Field(("numbers", rest), NUMBERS, 0)] if given else []
    if not (given and written):
        bias = 5 * bool(given)
        found += [each._replace(bits=each.bits + bias) for each in _texts(rest, rests, letters)]
    return _reading(examples, found, NUMBERS if written else TEXT, written, library)


def _reading(
    examples: Sequence[Example], found: list[Field], kind: str, written: Listing | None, library: Library
) -> Reading:
    inputs, answers = zip(*examples, strict=True)
    roots: dict[tuple[str, tuple], Known] = {}
    for term, of, bits in sorted(dict.fromkeys(found), key=lambda field: field.bits):
        values = tuple(map(library.compiled(term), inputs))
        roots.setdefault((of, values), Known((terms.FIELD, bits, term), of, values, bits))
    targets = tuple(map(READERS[kind], answers))
    return Reading(Problem(tuple(roots.values()), kind, targets, tuple((text,) for text in inputs)), written)


def _texts(rest: Term, rests: Sequence[str], letters: Container[str]) -> Iterator[Field]:
    yield Field(rest, TEXT, 0 if rest == REST else 2)
    if any(len(words(text)) > 1 for text in rests):
        yield Field(("words", rest), TEXTS, 3)
    yield from fields.columns(rest, rests[:ALIGNED])
    yield from fields.fields(rest, rests[:ALIGNED], letters)
    if rest != REST:
        yield Field(INPUT, TEXT, UNLIKELY if rests[0] else 0)
    counts = [len(numbers.numbers(text)) for text in rests[:ALIGNED]]
    if min(counts):
        yield Field(("numbers", rest), NUMBERS, LIKELY)
        for position in range(1, min(*counts, MOST_NUMBERS) + 1):
            yield Field(("item", ("numbers", rest), constant(position)), NUMBER, LIKELY + position)
