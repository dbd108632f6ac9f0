"""What the dialogue tells the models, and the one interface that they have."""

from typing import NamedTuple, Protocol

from agents.interface import SILENCE
from agents.schemas import Saved

SPACE = bytes([SILENCE])

Pair = tuple[bytes, bytes]
"""A question and its answer."""


class Example(NamedTuple):
    """A finished exchange. Answers come without their stop byte."""

    question: bytes
    answer: bytes | None
    """A right answer, if the reward or the feedback showed one."""
    said: bytes | None
    """What the learner answered, if it tried."""
    right: bool


class Proposal(NamedTuple):
    answer: bytes
    evidence: float
    """The model's own grounds: 0 for a guess, 1 if it is sure, and more to overrule the others."""


class Model(Protocol):
    def propose(self, question: bytes) -> Proposal | None: ...

    def learn(self, example: Example, proposed: bytes | None, may_search: bool) -> None:
        """Take in an example for which it had `proposed` an answer."""

    def change(self) -> None:
        """The teacher's hidden facts, or its task, seem to have changed."""

    def explain(self) -> list[str]:
        """What its latest proposals rest on, in readable lines."""

    def get_state(self) -> Saved: ...

    def set_state(self, state: Saved) -> None: ...


def words(question: bytes) -> list[bytes]:
    """The words of a question, without the byte that ends it."""
    return [word for word in (question[:-1] or question).split(SPACE) if word]


def quote(text: bytes) -> str:
    return repr(text).removeprefix("b")
