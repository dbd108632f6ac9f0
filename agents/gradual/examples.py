"""What the dialogue tells the models, and what they answer."""

import os
from typing import Any, NamedTuple, Protocol

from agents.interface import SILENCE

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
    """From 0 to 1: the model's own grounds. The controller learns what they are worth."""


class Model(Protocol):
    def propose(self, question: bytes) -> Proposal | None: ...

    def explain(self) -> list[str]:
        """What its latest proposals rest on, in readable lines."""


def words(question: bytes) -> list[bytes]:
    """The words of a question, without the byte that ends it."""
    return [word for word in (question[:-1] or question).split(SPACE) if word]


def shared_start(*sequences: Any) -> Any:
    return os.path.commonprefix(sequences)  # noqa: RUF071 (they are no paths)


def quote(text: bytes) -> str:
    return repr(text).removeprefix("b")
