"""What the instances of all tasks share: a supply of questions, the teacher's speech, and their state."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import copy, deepcopy
from typing import Any, ClassVar

from env.draws import Draws
from env.questions import Question, Task, TaskError

END = -1
"""Stands in place of the teacher's next byte when the instance has ended."""


class Instance(ABC):
    """One instance of a task, in unscrambled bytes."""

    SAVED: ClassVar[tuple[str, ...]] = ("questions", "right", "solved", "sent")

    def __init__(self, task: Task, draws: Draws) -> None:
        self.task = task
        self._supply = task.ask(draws)
        if not hasattr(self._supply, "__next__"):
            raise TaskError(f"task {task.name} must yield its questions, but it returned {self._supply!r}")
        self.question = self._draw()
        self.speech: Iterator[int] = iter(self.question.text)
        """What the teacher has yet to send. While there is any, silence only takes the next byte."""
        self.sent = len(self.question.text)
        """The bytes sent in this instance by the end of the speech."""
        self.given = bytearray()
        """The learner's answer so far."""
        self.questions = self.right = 0
        self.solved: bool | None = None
        """None while the teacher still wants an answer."""

    @abstractmethod
    def hear(self, reply: int) -> tuple[int, int]:
        """The teacher's next byte, or END, and the reply's reward."""

    def _draw(self) -> Question:
        question = next(self._supply, None)
        if isinstance(question, Question):
            return question
        if question is None:
            raise TaskError(f"task {self.task.name} ran out of questions: yield them in a `while True` loop")
        raise TaskError(f"task {self.task.name} yielded {question!r}, which is not an env.Question")

    def get_state(self) -> dict[str, Any]:
        return {name: deepcopy(getattr(self, name)) for name in self.SAVED} | {
            "exchange": self.question.text + self.question.answer,
            "speech": bytes(copy(self.speech)),
            "given": bytes(self.given),
        }

    def set_state(self, state: dict[str, Any]) -> None:
        """Bring a new instance to a saved state. No reply sways the draws, so they are simply made again."""
        for _ in range(state["questions"] - (state["questions"] > 0 and state["solved"] is not None)):
            self.question = self._draw()
        if self.question.text + self.question.answer != state["exchange"]:
            raise TaskError(
                f"task {self.task.name} no longer asks what it asked when the state was saved: "
                "it has changed, or it draws from something other than the generator it is given"
            )
        for name in self.SAVED:
            setattr(self, name, deepcopy(state[name]))
        self.speech = iter(state["speech"])
        self.given = bytearray(state["given"])
