"""The six published kinds of model, and the interface that a user's own shares with them."""

import copy
from abc import ABC, abstractmethod
from random import Random
from typing import Any, NamedTuple

from agents.interface import REPLIES, SILENCE


class Proposal(NamedTuple):
    byte: int
    exploring: bool = False


class Incident(NamedTuple):
    """A finished step."""

    input: int
    proposals: list[Proposal | None]
    """Every model's, with None for no conclusion."""
    chosen: int
    """The model that the controller chose."""
    sent: Proposal
    """That model's proposal, or the first model's if it had none."""
    reward: int
    next_input: int


class Model(ABC):
    """A source of proposals. Its attributes are its saved state, so they must be plain data."""

    def __init__(self, generator: Random) -> None:
        self.generator = generator
        """Seeded and saved by the agent, and shared by its models."""

    @abstractmethod
    def infer(self, byte: int) -> Proposal | None:
        """A reply to `byte`, or None for no conclusion."""

    def update(self, incident: Incident) -> None:  # noqa: B027
        """Learn from a step, whichever model was chosen. It comes before `infer` of the next input."""

    def get_state(self) -> dict[str, Any]:
        return copy.deepcopy({name: value for name, value in vars(self).items() if name != "generator"})

    def set_state(self, state: dict[str, Any]) -> None:
        vars(self).update(copy.deepcopy(state))


_EXPLOITING = [Proposal(byte) for byte in range(256)]
_EXPLORING = [Proposal(byte, exploring=True) for byte in range(256)]


class RandomByte(Model):
    """A random printable byte."""

    def infer(self, byte: int) -> Proposal:
        return _EXPLORING[REPLIES[int(self.generator.random() * len(REPLIES))]]


class SpecialCharacter(Model):
    """One fixed byte: a space, which is silence, unless a subclass names another."""

    character = SILENCE

    def infer(self, byte: int) -> Proposal:
        return _EXPLOITING[self.character]


class Map(Model):
    """For each input, the byte that earned a positive reward, until it earns a negative one.

    Without such a byte it explores: it offers the next one not yet tried, and starts over when none is left.
    """

    def __init__(self, generator: Random) -> None:
        super().__init__(generator)
        self.known: list[int | None] = [None] * 256
        self.untried = [REPLIES] * 256

    def infer(self, byte: int) -> Proposal:
        known = self.known[byte]
        return _EXPLORING[self.untried[byte][0]] if known is None else _EXPLOITING[known]

    def update(self, incident: Incident) -> None:
        self._note(incident.input, incident.sent.byte, incident.reward)

    def _note(self, key: int, sent: int, reward: int) -> None:
        if reward > 0:
            self.known[key], self.untried[key] = sent, REPLIES
        elif self.known[key] is None or (reward < 0 and self.known[key] == sent):
            self.known[key] = None
            self.untried[key] = self.untried[key].replace(bytes([sent]), b"") or REPLIES


class LastPositive(Map):
    """The byte that last earned a positive reward: a Map to which all inputs are one.

    An echo may be right only as an echo. So its reward counts only while there is no byte, and only for
    one that has not failed in the present search.
    """

    def infer(self, byte: int) -> Proposal:
        return super().infer(0)

    def update(self, incident: Incident) -> None:
        sent, reward, known = incident.sent.byte, incident.reward, self.known[0]
        if sent != incident.input or incident.sent.exploring or (reward < 0 and sent == known):
            self._note(0, sent, reward)
        elif reward > 0 and known is None and sent in self.untried[0]:
            self.known[0] = sent


class Repeat(Model):
    """The input."""

    def infer(self, byte: int) -> Proposal:
        return _EXPLOITING[byte]


class Feedback(Model):
    """For each input that came with a reward of 0, the input that followed it.

    An input that comes with a score is itself likely to be feedback, so there it has no conclusion.
    Where the follower has changed twice running, as after a separator, the proposal is marked exploring.
    """

    def __init__(self, generator: Random) -> None:
        super().__init__(generator)
        self.followers: list[int | None] = [None] * 256
        self.changes = [0] * 256
        self.scored = False

    def infer(self, byte: int) -> Proposal | None:
        follower = self.followers[byte]
        if self.scored or follower is None:
            return None
        return _EXPLOITING[follower] if self.changes[byte] < 2 else _EXPLORING[follower]

    def update(self, incident: Incident) -> None:
        if not self.scored:
            byte, follower = incident.input, incident.next_input
            self.changes[byte] = 0 if self.followers[byte] in (None, follower) else self.changes[byte] + 1
            self.followers[byte] = follower
        self.scored = incident.reward != 0


MODELS: dict[str, type[Model]] = {
    "random": RandomByte,
    "silence": SpecialCharacter,
    "last-positive": LastPositive,
    "map": Map,
    "repeat": Repeat,
    "feedback": Feedback,
}
