"""What a task is made of: it says what is asked and what is right, and nothing more."""

import pkgutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex

from env.draws import Draws


@dataclass(slots=True)
class Question:
    """One question, its right answer and the feedback. Each character is one byte, in Latin-1."""

    text: str
    """What the teacher sends. The reply to its last byte opens the answer."""
    answer: str
    """A right answer, with its stop byte."""
    praise: str = "good job! ;"
    """The feedback after a right answer. It may be empty."""
    correction: str | None = None
    """The feedback after a wrong one. With None it is `wrong! `, the answer and `;`."""
    stop: str | None = "."
    """The byte that ends an answer. With None, an answer ends at the right answer's length."""
    fact: str | None = None
    """Names the hidden fact that the answer depends on, which this question's feedback reveals."""
    facts: int = 0
    """How many hidden facts the instance has. The learner is informed once that many have come up."""
    accepts: Callable[[str], bool] | None = None
    """Says which other answers are right too. It gets them with their stop byte."""

    def is_right(self, given: str) -> bool:
        return given == self.answer or bool(self.accepts and self.accepts(given))

    def feedback_if_wrong(self) -> str:
        return f"wrong! {self.answer};" if self.correction is None else self.correction


Ask = Callable[[Draws], Iterator[Question]]


class Quiz(NamedTuple):
    """The length of a task that asks each of its questions once, in a single instance."""

    examples: int
    """The first so many questions are rewarded."""
    tests: int
    """The rest are not."""
    longest_answer: int
    """An answer that has not ended after so many bytes is wrong."""


@dataclass(frozen=True)
class Task:
    """A named series of instances.

    `ask` is called for each instance, and yields its questions without end. They must depend on the
    generator it is given and on nothing else: a saved state is restored by drawing them again.
    """

    name: str
    ask: Ask
    cutoff_factor: int = 2
    """An instance with deadline D fails after question cutoff_factor * (D + 1) + 1."""
    candidates: str = ""
    """Where no feedback shows the hidden facts: the one-byte answers among which to search."""
    mini: bool = False
    """Whether it follows the rules of the mini-tasks, in place of the micro-tasks'."""
    quiz: Quiz | None = None
    """Makes it follow the rules of a quiz instead, as the exam's problems and the probes do."""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name):
            raise TypeError(f"a task's name must be a string that is not empty, not {self.name!r}")
        if not callable(self.ask):
            raise TypeError(f"task {self.name} needs a function that yields questions, not {self.ask!r}")
        if type(self.cutoff_factor) is not int or self.cutoff_factor < 1:
            raise ValueError(f"cutoff_factor must be an integer of at least 1, not {self.cutoff_factor!r}")

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """`pickle` finds a function by its name, which the decorator has given to the task."""
        module = sys.modules.get(getattr(self.ask, "__module__", ""))
        if module and getattr(module, self.name, None) is self:
            return pkgutil.resolve_name, (f"{module.__name__}:{self.name}",)
        return super().__reduce_ex__(protocol)


def task(ask: Ask) -> Task:
    """Decorator: make a task, under the function's name, of a function that yields questions."""
    return Task(ask.__name__, ask)
