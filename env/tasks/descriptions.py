"""mini0 to mini5: does a string match a description?"""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_uppercase

from env.draws import Draws
from env.questions import Question, Task

PRAISE = ("good job.", "bravo.", "congratulations.", "nice work.", "correct.")


@dataclass(frozen=True)
class Description:
    plain: list[str]
    banned: list[str]
    anything: bool = False
    joint: str = "and"

    def matches(self, text: str) -> bool:
        if any(group in text for group in self.banned):
            return False
        if self.joint == "and" and not all(group in text for group in self.plain):
            return False
        if self.anything:
            return True
        covered = 0
        for start in range(len(text)):
            for group in self.plain:
                if text.startswith(group, start):
                    covered = max(covered, start + len(group))
            if covered <= start:
                return False
        return True

    def ask(self, rng: Draws, text: str) -> Question:
        terms = [*self.plain, *(f"not {group}" for group in self.banned), *["anything"] * self.anything]
        answer = "true." if self.matches(text) else "false."
        return Question(
            f"description: {f' {self.joint} '.join(rng.shuffled(terms))}; verify: {text}.",
            answer,
            praise=rng.choice(PRAISE),
            correction=f"Wrong. The right answer is: {answer}",
        )

    def example(self, rng: Draws, length: int) -> str:
        """A matching string of about that length."""
        while not self.matches(text := "".join(self._pieces(rng, self.plain, length))):
            pass
        return text

    def near_miss(self, rng: Draws, length: int) -> str:
        """A string of about that length, one change away from a match."""
        changes = ["insert a letter"]
        if self.joint == "and" and self.plain and (self.anything or len(self.plain) > 1):
            changes.append("take a group out")
        if self.banned:
            changes.append("put a banned group in")
        while True:
            change = rng.choice(changes)
            if change == "take a group out":
                kept = rng.distinct(self.plain, len(self.plain) - 1)
                text = "".join(self._pieces(rng, kept, length))
                if any(group in text for group in self.banned):
                    continue
            else:
                extra = rng.choice(ascii_uppercase if change == "insert a letter" else self.banned)
                text = self.example(rng, length - len(extra))
                at = rng.choice(range(len(text) + 1))
                text = text[:at] + extra + text[at:]
            if not self.matches(text):
                return text

    def _pieces(self, rng: Draws, groups: list[str], length: int) -> list[str]:
        """The groups that must occur, then more of them or free letters up to the length, shuffled."""
        pieces = list(groups) if self.joint == "and" else [rng.choice(groups)]
        missing = length - sum(map(len, pieces))
        while missing > 0:
            free = self.anything and (not groups or rng.random() < 0.75)
            pieces.append(rng.choice(ascii_uppercase if free else groups))
            missing -= len(pieces[-1])
        return rng.shuffled(pieces)


def _groups(rng: Draws, count: int, letters: str = ascii_uppercase) -> list[str]:
    groups: list[str] = []
    while len(groups) < count:
        group = rng.string(letters, rng.choice((1, 2, 3)))
        if group not in groups:
            groups.append(group)
    return groups


def _verify(rng: Draws, description: Description, lengths: range) -> Iterator[Question]:
    """Half the strings match. The lengths are set to give each task the mean length it had in 2017."""
    length = rng.choice(lengths)
    match = rng.random() < 0.5 or not (description.plain or description.banned)
    yield description.ask(rng, (description.example if match else description.near_miss)(rng, length))


def one_letter(rng: Draws) -> Iterator[Question]:
    """The letter is redrawn every 10 instances, and after 1,000 it becomes a group of two."""
    group = rng.shared_by(10).string(ascii_uppercase, 1 if rng.instance < 1000 else 2)
    description = Description([group], [])
    text = group * rng.choice((2, 3))
    if rng.random() < 0.5:
        while description.matches(text):
            text = rng.string(ascii_uppercase, rng.choice((1, 2)))
    yield description.ask(rng, text)


def one_group(rng: Draws) -> Iterator[Question]:
    return _verify(rng, Description(_groups(rng, 1), []), range(2, 13))


def any_group(rng: Draws) -> Iterator[Question]:
    """Groups joined by `or`, or one time in twenty `anything` alone."""
    if rng.random() < 1 / 20:
        return _verify(rng, Description([], [], anything=True), range(2, 13))
    groups = _groups(rng, rng.choice((1, 2, 3)))
    return _verify(rng, Description(groups, [], joint="or" if groups[1:] else "and"), range(2, 13))


def every_group(rng: Draws) -> Iterator[Question]:
    """Groups joined by `and`, half the time with `anything`."""
    groups = _groups(rng, rng.choice((1, 2, 3)))
    return _verify(rng, Description(groups, [], anything=rng.random() < 0.5), range(5, 29))


def with_negation(rng: Draws) -> Iterator[Question]:
    """As `every_group`, but each group may be negated, which brings `anything` with it."""
    count = rng.choice((1, 2, 3))
    negated = sum(rng.random() < 0.5 for _ in range(count))
    plain = _groups(rng, count - negated)
    unused = "".join(letter for letter in ascii_uppercase if letter not in "".join(plain))
    description = Description(plain, _groups(rng, negated, unused), negated > 0 or rng.random() < 0.5)
    return _verify(rng, description, range(6, 31))


def any_kind(rng: Draws) -> Iterator[Question]:
    return rng.choice((one_group, any_group, every_group, with_negation))(rng)


TASKS = tuple(
    Task(f"mini{number}", ask, mini=True)
    for number, ask in enumerate((one_letter, one_group, any_group, every_group, with_negation, any_kind))
)
