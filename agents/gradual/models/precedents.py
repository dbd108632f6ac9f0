"""Which of several rules a question calls for, judged by the examples on which they differed.

A set of examples is an int with a bit for each, the newest highest.
"""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agents.gradual.examples import quote
from agents.gradual.traits import Trait, traits

HORIZON = 16_384  # Examples remembered. A quarter is dropped when there are more.
CHANGE = 2.5  # The evidence, in nats, that it takes to believe that a trait's meaning has changed.
DECISIVE = 30.0


class Claim(NamedTuple):
    option: Any
    wins: int
    """The examples that an option explains."""
    standing: float
    """In nats, how much it is believed before they are looked at."""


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

    def choose(self, question: bytes, claims: list[Claim]) -> tuple[Any, float]:
        """The option of the claim that fares best against its strongest rival, and from 0 to 1 how well."""
        sets = [
            (self.having[trait], trait[0] == "text") for trait in traits(question) if trait in self.having
        ]
        claims = sorted(claims, key=lambda claim: -claim.wins)
        best, margin = claims[0], -math.inf
        rivals = list(claims)
        for claim in claims:
            worst = DECISIVE
            for place, rival in enumerate(rivals):
                if rival.option != claim.option:
                    worst = min(
                        worst, self._lead(claim.wins, rival.wins, sets) + claim.standing - rival.standing
                    )
                    if worst <= margin:
                        rivals.insert(0, rivals.pop(place))  # It is likely to beat the next claim too.
                        break
            if worst > margin:
                best, margin = claim, worst
            if margin > 0:  # It beats every rival, so no other option can.
                break
        return best.option, math.tanh(max(margin, 0) / 8) * math.tanh(best.wins.bit_count() / 4)

    def _lead(self, first: int, second: int, sets: list[tuple[int, bool]]) -> float:
        """The evidence, in nats, for the first of two options."""
        first, second = first & ~second, second & ~first
        if not (first and second):
            return (
                0
                if first == second
                else math.copysign(
                    CHANGE + min((first | second).bit_count(), DECISIVE), first - second > 0 or -1
                )
            )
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
