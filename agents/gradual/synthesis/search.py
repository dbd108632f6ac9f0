"""The search for the program that best explains the newest example, and others like it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from agents.gradual.examples import words
from agents.gradual.synthesis import fields, programs, tables
from agents.gradual.synthesis.assembly import assemble
from agents.gradual.synthesis.bank import Bank, Skill
from agents.gradual.synthesis.operations import NUMBER, TEXT, TRUTH
from agents.gradual.synthesis.programs import Program
from agents.gradual.synthesis.tables import BITS_PER_BYTE, Pair, Table

ALIGNED = 6  # Examples on which every program is evaluated. The others only judge the finalists.
BITS_PER_COST = 2.0


class Library(NamedTuple):
    """What the agent has learned, that a search can build on."""

    skills: Sequence[Skill]
    tables: Sequence[Table]
    frequency: Mapping[int, int]
    """How often each byte has stood in an answer."""


def search(recent: Sequence[Pair], library: Library, depth: int, budget: int) -> tuple[Program, int]:
    """A program for the first of the `recent` examples, which are newest first, and the evaluations spent.

    It is made of pieces that cost at most `depth` each.
    """
    recent = _distinct(recent)
    near = _nearest(recent)
    questions, answers = zip(*near, strict=True)
    bank = Bank(questions, budget)
    for field in sorted(fields.fields(questions, library.frequency), key=lambda field: field[2]):
        bank.add_field(*field)
    for text in fields.constants(questions, answers):
        bank.add_constant(text, TEXT, 1)
    wanted = answers[0]
    for skill in library.skills:
        bank.add_skill(skill, wanted)

    worth = _worth(recent)
    best: tuple[float, Program] = (-math.inf, programs.constant(wanted))
    for cost in range(2, depth + 1):
        if cost > 2:
            bank.grow(cost - 1)
        # Single bytes are found everywhere, so only cheap programs may give one as a part.
        least = 1 if cost < 4 else min(2, len(wanted))
        bank.probe(cost, lambda value, least=least: value in wanted and len(value) >= least)  # type: ignore[misc]
        for program, price in assemble(bank.terms[TEXT], answers):
            bank.work += 4 * len(recent)
            explained = [programs.answer(program, question) == answer for question, answer in recent]
            gain = (
                sum(bits for bits, right in zip(worth, explained, strict=True) if right)
                - BITS_PER_COST * price
            )
            if gain > best[0]:
                best = (gain, program)
        if len(near) > 2 and all(programs.answer(best[1], question) == answer for question, answer in near):
            return best[1], bank.work

    bank.budget = bank.work + budget // 2
    if len({answer for _, answer in recent[:8]}) <= 3 < len(recent):
        for cost in range(depth, depth + 2):  # So few answers call for a test, and tests are cheap to try.
            bank.grow(cost, (TRUTH, NUMBER) if cost == depth else (TRUTH,))
        bank.budget = bank.work + budget // 2
    for program, price, bits in tables.search(bank, answers, _groups(recent), library.tables):
        if (gain := bits - BITS_PER_COST * price) > best[0]:
            best = (gain, program)
    return best[1], bank.work


def _distinct(recent: Sequence[Pair]) -> list[Pair]:
    latest: dict[bytes, bytes] = {}
    for question, answer in recent:
        latest.setdefault(question, answer)
    return list(latest.items())


def _traits(question: bytes) -> set[bytes | int]:
    found = words(question)
    return {*found, len(found), question[:3], question[-2:]}


def _nearest(recent: list[Pair]) -> list[Pair]:
    """The first example and the few most like it, of those that are at all like it."""
    traits = _traits(recent[0][0])
    likeness = [len(traits & _traits(question)) * 0.98**age for age, (question, _) in enumerate(recent)]
    order = sorted(range(1, len(recent)), key=lambda index: -likeness[index])[: ALIGNED - 1]
    return [recent[0], *(recent[index] for index in order if likeness[index] > 0.5 * likeness[order[0]])]


def _worth(recent: list[Pair]) -> list[float]:
    """The bits that explaining each answer saves. One that often comes up is cheap to guess."""
    counts = Counter(answer for _, answer in recent)
    return [
        min(BITS_PER_BYTE * max(len(answer), 1), math.log2(len(recent) / (counts[answer] - 1 + 1e-9)))
        for _, answer in recent
    ]


def _groups(recent: list[Pair]) -> list[Sequence[Pair]]:
    """All the examples, and for each of a few words of the first those that have it."""
    lists = [words(question) for question, _ in recent]
    groups = [
        tuple(pair for pair, others in zip(recent, lists, strict=True) if word in others) for word in lists[0]
    ]
    groups = sorted((group for group in dict.fromkeys(groups) if len(group) > 2), key=len, reverse=True)[:3]
    # A group that is a run of the newest examples adds nothing: a fit ends at the first one that differs.
    return [recent, *(group for group in groups if list(group) != recent[: len(group)])]
