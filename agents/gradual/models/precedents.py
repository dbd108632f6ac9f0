"""Which of several rules a question calls for, judged by the examples on which they differed.

A set of examples is an int with a bit for each, the newest highest.
"""

import functools
import math
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, TypeVar

from agents.gradual.examples import SPACE, quote, words

HORIZON = 16_384  # Examples remembered. A quarter is dropped when there are more.
MOST_WORDS = 16  # Of a longer question, only so many words are traits.
CHANGE = 2.5  # The evidence, in nats, that it takes to believe that a trait's meaning has changed.

Option = TypeVar("Option")
Trait = tuple[Any, ...]


@functools.lru_cache(maxsize=64)
def traits(question: bytes) -> tuple[Trait, ...]:
    """What a question is like: its words and their places, their number, which are equal, and its bytes."""
    found = words(question)
    count, found = len(found), found[:MOST_WORDS]
    every: list[Trait] = [("word", word) for word in found]
    every += [("words", count), ("opens", question[:3]), ("closes", question[-3:])]
    every += [("equal", i, j) for (i, a), (j, b) in combinations(enumerate(found), 2) if a == b]
    every += [("word at", word, index) for index, word in enumerate(found) if len(word) == 1]
    every += [("text", bytes([byte])) for byte in question] + [("text", 2 * SPACE)] * (2 * SPACE in question)
    return tuple(dict.fromkeys(every))


@dataclass
class Precedents:
    having: dict[Trait, int] = field(default_factory=dict)
    """For each trait, the examples whose question has it."""
    count: int = 0

    @property
    def newest(self) -> int:
        return 1 << (self.count - 1)

    def latest(self, count: int) -> int:
        return (1 << self.count) - (1 << max(self.count - count, 0))

    def add(self, question: bytes) -> int:
        """Add an example. Returns how many of the oldest were dropped, by which all sets must be shifted."""
        dropped = HORIZON // 4 if self.count == HORIZON else 0
        if dropped:
            self.having = {
                trait: rest for trait, examples in self.having.items() if (rest := examples >> dropped)
            }
        self.count += 1 - dropped
        for trait in traits(question):
            self.having[trait] = self.having.get(trait, 0) | self.newest
        return dropped

    def similar(self, question: bytes) -> int:
        """The latest examples, and the latest one with each of the question's traits."""
        found = self.latest(4)
        for trait in traits(question):
            found |= 1 << self.having.get(trait, 0).bit_length() >> 1
        return found

    def choose(self, question: bytes, wins: dict[Option, int]) -> tuple[Option, float]:
        """The option whose wins are the best precedent for the question, and from 0 to 1 by how much."""
        sets = [
            (self.having[trait], trait[0] == "text") for trait in traits(question) if trait in self.having
        ]
        options = sorted(wins, key=lambda option: -wins[option])
        best, margin = options[0], math.inf
        for option in options[1:]:
            lead = self._lead(wins[best], wins[option], sets)
            best, margin = (best, min(margin, lead)) if lead >= 0 else (option, -lead)
        return best, math.tanh(margin / 8) * math.tanh(wins[best].bit_count() / 4)

    def _lead(self, first: int, second: int, sets: list[tuple[int, bool]]) -> float:
        """The evidence, in nats, for the first of two options."""
        first, second = first & ~second, second & ~first
        if not (first and second):
            return math.inf if not second else -math.inf
        # The option that won last is likely to win again, if they have seldom changed places.
        gaps = ~(first | second) & (2 * self.newest - 1)
        changes = ((first << 1) + gaps & second).bit_count() + ((second << 1) + gaps & first).bit_count()
        persistence = max(math.log((first | second).bit_count() / changes - 0.5), 0.01)
        return (
            math.copysign(persistence, 1 if first > second else -1)
            + _support(first, second, sets)
            - _support(second, first, sets)
        )

    def describe(self, examples: int, others: int) -> str:
        """A condition that holds for the examples and for none of the others, if there is a simple one."""
        for (kind, *details), having in self.having.items():
            if others and kind in ("word", "words") and examples & having == examples and not others & having:
                return (
                    f"with the word {quote(details[0])}, " if kind == "word" else f"with {details[0]} words, "
                )
        return ""


def _support(own: int, other: int, sets: list[tuple[int, bool]]) -> float:
    """How unlikely it is by chance that some trait of the question has gone with `own` alone (Fisher's test)."""
    best = 0.0
    for having, weak in sets:
        since = (having & other).bit_length()
        if cases := ((having & own) >> since).bit_count():
            owns, others = (own >> since).bit_count(), (other >> since).bit_count()
            surprise = _log_choices(owns + others, cases) - _log_choices(owns, cases)
            best = max(best, surprise - CHANGE * bool(since) - weak)
    return best


def _log_choices(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(total - chosen + 1)
