"""Which of several rules a question calls for, judged by the examples that each explains.

A set of examples is an int with a bit for each, the newest highest.
"""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from agents.gradual.examples import quote, words
from agents.gradual.traits import Trait, outline, traits

HORIZON = 8_192  # Examples remembered. A quarter is dropped when there are more.
CHANGE = 2.5  # The evidence, in nats, that it takes to believe that a trait's meaning has changed.
LONG_RUN = 12  # More examples add no evidence, nor do more than half as many for a doubtful trait.
LIKENESS = 3.0
OTHER_SIZES = 2  # The most that examples with another number of words add up to.
OLD = 100  # A trait last seen so many examples ago counts a nat less.
TINY = 1e-4
DOUBT = {"word": 0, "place": 0.5, "words": 1, "equal": 1, "opens": 1.5, "closes": 1.5, "text": 2.5}
"""For each kind of trait, the nats against its being a rule's condition."""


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
        dropped = self.count - HORIZON * 3 // 4 if self.count >= HORIZON else 0
        if dropped:
            self.having = {
                trait: rest for trait, examples in self.having.items() if (rest := examples >> dropped)
            }
        self.count += 1 - dropped
        for trait in traits(question):
            self.having[trait] = self.having.get(trait, 0) | self.newest
        return dropped

    def breaks_with(self, question: bytes, count: int) -> bool:
        """Whether it lacks a trait that so many of the latest questions all had, or is mostly new bytes."""
        latest, own = self.latest(count), set(traits(question))
        new = sum(not self.having.get(("text", bytes([byte])), 0) & latest for byte in question)
        return 2 * new > len(question) or any(
            trait not in own and having & latest == latest for trait, having in self.having.items()
        )

    def similar(self, question: bytes) -> int:
        """The latest example, and the latest one with each of the question's traits."""
        found = self.latest(1)
        for trait in traits(question):
            found |= 1 << self.having.get(trait, 0).bit_length() >> 1
        return found

    def weigh(
        self, question: bytes, records: Sequence[tuple[int, int]], letters: Container[int]
    ) -> list[float]:
        """For each rule, given by its wins and its trials, the evidence in nats that it applies.

        Each trait may be the rule's condition. It speaks for the rule by the examples that have it, since
        the last of them that the rule got wrong, and by how like the question the latest of them is.
        A byte among the `letters` is no condition: it would only stand in for a word that has it.
        """
        shape = [self.having.get(trait, 0) for trait in outline(question)]
        sized = self.having.get(("words", len(words(question))), 0)
        kinds = [(self.latest(self.count), 0.0)] if self.count else []
        kinds += [
            (self.having[trait], -DOUBT[trait[0]])
            for trait in traits(question)
            if trait in self.having and not (trait[0] == "text" and trait[1][0] in letters)
        ]
        priors: dict[int, float] = {}
        for kind, prior in kinds:
            latest = kind.bit_length() - 1
            likeness = sum(having >> latest & 1 for having in shape) / len(shape)
            priors[kind] = max(
                priors.get(kind, -math.inf), prior + LIKENESS * (likeness - 1) - (self.count - latest > OLD)
            )
        evidence = []
        for wins, tried in records:
            failed = tried & ~wins
            odds = TINY
            for kind, prior in priors.items():
                since = (kind & failed).bit_length()
                if cases := ((kind & wins) >> since).bit_count():
                    alike = ((kind & wins & sized) >> since).bit_count()
                    run = alike + min((cases - alike) / 2, OTHER_SIZES)
                    most = LONG_RUN // 2 if since or prior < -CHANGE else LONG_RUN
                    odds += math.exp(prior + min(run, most) - CHANGE * bool(since))
            evidence.append(math.log(odds))
        return evidence

    def describe(self, examples: int, others: int) -> str:
        """A condition that holds for the examples and for none of the others, if there is a simple one."""
        for (kind, *details), having in self.having.items():
            if others and kind in ("word", "words") and examples & having == examples and not others & having:
                return (
                    f"with the word {quote(details[0])}, " if kind == "word" else f"with {details[0]} words, "
                )
        return ""
