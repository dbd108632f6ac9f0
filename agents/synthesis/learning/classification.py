"""Rules with few answers: decision lists over tests of one word against the others."""

import math
from collections import Counter
from collections.abc import Container, Iterator, Sequence

from agents.synthesis.language import numbers, terms
from agents.synthesis.language.library import Library, value_bits
from agents.synthesis.language.terms import ITEM, Term, constant
from agents.synthesis.language.texts import words
from agents.synthesis.language.types import TRUTH
from agents.synthesis.learning import fields
from agents.synthesis.learning.notation import Example
from agents.synthesis.search.conditions import Conditions
from agents.synthesis.search.problem import Found, Known, mask

LATEST, LEAST = 16, 4  # Examples that show whether there are few answers.
USUAL_SHARE = 0.7  # Of those, the share that the few answers must have.
MOST_KEYWORDS = 8
PLACES = (-1, 1, 2, -2, 3, -3)  # Where the word under test may stand.


def classes(examples: Sequence[Example]) -> list[str]:
    """The few answers, other than numbers, that nearly all the latest inputs have. The newest comes first."""
    latest = [answer for _, answer in examples[:LATEST]]
    common = Counter(latest).most_common(2 + len(latest) // 10)
    usual = [answer for answer, count in common if count > 1 and not numbers.numbers(answer)]
    if len(latest) < LEAST or sum(map(latest.count, usual)) < USUAL_SHARE * len(latest):
        return []
    return list(dict.fromkeys([*usual, *latest]))[: max(len(usual), 2)]


def decision_list(
    examples: Sequence[Example], answers: Sequence[str], library: Library, letters: Container[str]
) -> Found | None:
    """The best list over any layout. Its length is that of naming each test among the layout's few."""
    texts = [text for text, _ in examples]
    branches = [(mask(given == each for _, given in examples), Found(0, constant(each))) for each in answers]
    options = []
    for layout in _layouts(texts, letters):
        tests = [Known(test, TRUTH, tuple(map(library.compiled(test), texts)), 2) for test in layout]
        for found in Conditions(tests, len(texts)).greedy(branches, 1):
            errors = sum(library.compiled(found.term)(text) != answer for text, answer in examples)
            used = sum(node in layout for node in terms.nodes(found.term))
            bits = used * math.log2(len(layout)) + sum(map(value_bits, answers))
            options.append((errors + used / 3, Found(bits, found.term)))
    return min(options, key=lambda option: option[0])[1] if options else None


def _layouts(texts: Sequence[str], letters: Container[str]) -> Iterator[list[Term]]:
    """For each word that may be the one under test, the tests."""
    bodies = [text[:-1] for text in texts]
    separators, tried = fields.separators(bodies, letters), []
    for place in PLACES:
        at = slice(place - (place > 0), place - (place > 0) + 1 or None)
        if not all(len(each) > 1 and each[at] for each in map(words, bodies)):
            continue
        inside = "".join(words(body)[at][0] for body in bodies)
        marks = "".join(
            s for s in separators if s not in inside or len({body.count(s) for body in bodies}) == 1
        )
        lists = [words(body, marks) for body in bodies]
        subjects = ["".join(each[at]) for each in lists]
        if len(set(subjects)) > 1 and subjects not in tried:
            tried.append(subjects)
            # A keyword comes up again and again, and is not made of what the words under test are made of.
            alphabet, counts = (
                set("".join(subjects)),
                Counter(word for each in lists for word in dict.fromkeys(each)),
            )
            keywords = [
                word
                for word, count in counts.most_common()
                if (count > 1 and alphabet.isdisjoint(word))
                or (count > max(3, len(lists) / 10) and not any(word in each for each in subjects))
            ][:MOST_KEYWORDS]
            optional = [word for word in keywords if counts[word] < len(lists)]
            yield list(_tests(fields.listed_words(fields.BODY, marks), place, tuple(keywords), optional))


def _tests(listed: Term, place: int, keywords: tuple[str, ...], optional: Sequence[str]) -> Iterator[Term]:
    def field(term: Term) -> Term:
        return (terms.FIELD, fields.SLOT, term)

    subject, others = field(("item", listed, constant(place))), ("remove at", listed, constant(place))
    plain: Term = ("except", others, constant(keywords))
    groups = [plain]
    yield "covered by", subject, field(plain)
    for word in optional:
        yield "contains", field(others), constant(word)
        following: Term = ("following", others, constant(word))
        groups += [("except", following, constant(keywords)), ("except", plain, following)]
    for group in groups:
        yield from (
            (name, field(group), (terms.FUNCTION, ("occurs in", ITEM, subject))) for name in ("all", "any")
        )
    yield from (
        ("any", field(plain), (terms.FUNCTION, (name, subject, ITEM)))
        for name in ("starts with", "ends with")
    )
