"""What a search starts from: the parts of a question that vary, and likely constants, found by alignment."""

import difflib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from agents.gradual.examples import SPACE, shared_start
from agents.gradual.synthesis.operations import LIST, TEXT, item, words
from agents.gradual.synthesis.programs import QUESTION, Program, constant
from agents.interface import SILENCE

BODY: Program = ("take", QUESTION, constant(-1))
MOST_WORDS = 12  # How far from either end of a question a word can be picked out.

Field = tuple[Program, str, int]
"""A program, the type of its value, and its cost."""


def fields(questions: Sequence[bytes], frequency: Mapping[int, int]) -> Iterator[Field]:
    """Fields of the first question, from aligning it with its nearest few, which follow it in order.

    `frequency` counts the bytes that have opened or closed answers: the others are the likelier separators.
    """
    bodies, letters = [question[:-1] for question in questions], common_bytes(frequency)
    for size in dict.fromkeys((len(bodies), min(3, len(bodies)), min(2, len(bodies)))):
        group = bodies[:size]
        marks = separators(group, frequency)
        for count in range(min(len(marks), 3) + 1):
            # A byte that answers are made of is shared by a few examples by mere chance.
            common = not letters.isdisjoint(marks[:count])
            if common and len(group) < 4:
                break
            for program, kind, cost in _from_words(group, marks[:count]):
                yield program, kind, cost + 2 * common
        yield from _from_bytes(group)
    yield QUESTION, TEXT, 1 if len(questions[0]) == 1 else 3


def common_bytes(frequency: Mapping[int, int]) -> set[int]:
    """Those that open or close more than one answer in fifty: letters, and hardly separators."""
    least = max(sum(frequency.values()) / 100, 2)
    return {byte for byte, count in frequency.items() if count > least and byte != SILENCE}


def separators(bodies: Sequence[bytes], frequency: Mapping[int, int]) -> bytes:
    """The bytes that every body has in a word that is not in them all, the likeliest separators first."""
    lists = [words(body) for body in bodies]
    fixed = keywords(lists)
    varying = [b"".join(word for word in each if word not in fixed) for each in lists]
    shared = [byte for byte in dict.fromkeys(varying[0]) if all(byte in text for text in varying)]
    return bytes(
        sorted(shared, key=lambda byte: (frequency.get(byte, 0), len({text.count(byte) for text in varying})))
    )


def keywords(lists: Sequence[Sequence[bytes]]) -> tuple[bytes, ...]:
    """The words that all lists have. One list alone shows none."""
    if len(lists) < 2:
        return ()
    return tuple(word for word in dict.fromkeys(lists[0]) if all(word in other for other in lists))


def _ends(sequences: Sequence[Any]) -> tuple[int, int]:
    """The lengths of the opening and of the close that all share."""
    if len(sequences) < 2:
        return 0, 0
    opening = len(shared_start(*sequences))
    return opening, len(shared_start(*(each[opening:][::-1] for each in sequences)))


def _inner(program: Program, opening: int, closing: int) -> Program:
    program = ("drop", program, constant(opening)) if opening else program
    return ("take", program, constant(-closing)) if closing else program


def _from_words(bodies: Sequence[bytes], marks: bytes) -> Iterator[Field]:
    listed: Program = ("words", BODY, constant(marks)) if marks else ("words", BODY)
    lists = [words(body, marks) for body in bodies]
    fixed, first = keywords(lists), lists[0]
    for index in [*range(len(first))[:MOST_WORDS], *range(-1, -len(first) - 1, -1)[:MOST_WORDS]]:
        steady = len(lists) > 1 and all(item(each, index) == first[index] for each in lists)
        if not steady or len(lists) < 4:
            # Where the number of words varies, those far from the end that they are counted from shift.
            shifts = any(len(each) != len(first) for each in lists) and abs(2 * index + 1) > len(first) + 1
            yield ("item", listed, constant(index)), TEXT, 1 + (shifts or steady)
    if max(map(len, lists)) < 2:
        return
    inner = _inner(listed, *_ends(lists))
    yield inner, LIST, 1
    yield ("join", inner, constant(SPACE)), TEXT, 1
    yield ("without", listed, constant(fixed)), LIST, 2
    for index in range(len(first) - 2):
        if first[index] == first[index + 2]:  # A word that comes before each item of a list, or between them.
            yield from (
                (("every", _inner(listed, start, 0), constant(2)), LIST, 1)
                for start in (index + 1, max(index - 1, 0))
            )
            break
    opening, closing = _ends(lists)
    for word in fixed:
        if first[opening : len(first) - closing].count(word) == 1:
            for side in ("before", "after"):
                yield (side, inner, constant(word)), LIST, 1


def _from_bytes(bodies: Sequence[bytes]) -> Iterator[Field]:
    """What lies between the shared opening and close, which may share a few bytes more by chance."""
    opening, closing = _ends(bodies)
    body = bodies[0]
    yield _inner(BODY, opening, closing), TEXT, 2 - (SPACE not in body)
    word_start = body.rfind(SPACE, 0, opening) + 1
    for start in (word_start, len(body[:word_start].rstrip(SPACE))):
        yield _inner(BODY, start, 0), TEXT, 2 - (2 * SPACE in body)


def constants(questions: Sequence[bytes], answers: Sequence[bytes]) -> list[bytes]:
    """Texts that the first answer did not get from its question, or shares with the next answers."""
    question, answer = questions[0], answers[0]
    found = [bytes(run) for foreign, run in groupby(answer, lambda byte: byte not in question) if foreign]
    if len(answers) > 1:
        blocks = difflib.SequenceMatcher(None, answer, answers[1], autojunk=False).get_matching_blocks()
        shared = [answer[start : start + size] for start, _, size in blocks if size]
        shared = [bytes([byte]) for byte, count in Counter(answer).most_common(1) if count > 1] + shared
        shared += [bytes([byte]) for byte in dict.fromkeys(answer)]
        found = [text for text in shared + found if all(text in other for other in answers[:3])] + found[:1]
    return list(dict.fromkeys([SPACE, *found]))[:4]
