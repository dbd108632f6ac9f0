"""What the instances of all tasks share: a supply of questions, the teacher's speech, and their state."""

from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice, tee
from typing import Any, ClassVar

from env.questions import Question, Task
from env.vetting import TaskError

END = ""
"""Stands in place of the teacher's next symbol when the instance has ended."""

Listener = Callable[[Question, str, str, int, bool | None], None]
"""Is told of a turn as it ends: the question, the answer given, the feedback, the reward and the verdict."""


class Instance:
    """One instance of a task. It deals in symbols: unscrambled bytes, as Latin-1 characters."""

    SAVED: ClassVar[tuple[str, ...]] = ("questions", "right", "solved", "sent", "given")

    listener: Listener | None = None
    prepared: tuple[str, bytes] = ("", b"")
    """The latest answer of a learner that takes whole turns: its text, and the replies that give it."""

    def __init__(self, task: Task, supply: Iterator[Question]) -> None:
        self.task = task
        self._supply, self._drawn = tee(supply)
        self.question = question = next(self._supply)
        self.speech = iter(question.text)
        """What the teacher has yet to send. While there is any, silence only takes the next symbol."""
        self.sent = len(question.text)
        """The symbols sent in this instance by the end of the speech."""
        self.given = ""
        """The learner's answer so far."""
        self.questions = self.right = 0
        self.solved: bool | None = None
        """None while the teacher still wants an answer."""

    def hear(self, reply: str) -> tuple[str, int]:
        """The teacher's next symbol, or END, and the reply's reward."""
        raise NotImplementedError

    def answered(self) -> list[Question]:
        """The questions that have been answered so far."""
        return list(islice(copy(self._drawn), self.questions))

    def get_state(self) -> dict[str, Any]:
        return {name: copy(getattr(self, name)) for name in self.SAVED} | {
            "exchange": self.question.text + self.question.answer,
            "speech": "".join(copy(self.speech)),
            **({"prepared": self.prepared} if self.prepared[1] else {}),
        }

    def set_state(self, state: dict[str, Any]) -> None:
        """Bring a new instance to a saved state. No reply sways the draws, so they are simply made again."""
        for _ in range(state["questions"] - (state["solved"] is not None)):
            self.question = next(self._supply)
        if self.question.text + self.question.answer != state["exchange"]:
            raise TaskError(
                f"task {self.task.name} no longer asks what it asked when the state was saved: "
                "it has changed, or it draws from something other than the generator it is given"
            )
        for name in self.SAVED:
            setattr(self, name, copy(state[name]))
        self.speech = iter(state["speech"])
        self.prepared = state.get("prepared", self.prepared)
