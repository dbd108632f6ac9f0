"""What a task is made of: it says what is asked and what is right, and nothing more."""

import functools
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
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
    closing: str = ""
    """Where answers end by length, and each with the same byte: that byte. Whole turns may leave it out."""
    encoding: str = "latin-1"
    """How its bytes are read as text, for whole turns."""

    def is_right(self, given: str) -> bool:
        return given == self.answer or bool(self.accepts and self.accepts(given))

    def feedback_if_wrong(self) -> str:
        return f"wrong! {self.answer};" if self.correction is None else self.correction


def text_question(text: str, answer: str) -> Question:
    """A question in any script, sent as UTF-8 and phrased as in the exam: a line feed ends each turn."""
    text, answer = (f"{each}\n".encode().decode("latin-1") for each in (text, answer))
    return Question(text, answer, "right\n", f"wrong: {answer}", "\n", encoding="utf-8")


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
    time_out: int = 10_000
    """Under the rules of the micro-tasks, an instance fails if it waits for an answer after so many steps."""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name):
            raise TypeError(f"a task's name must be a string that is not empty, not {self.name!r}")
        if not callable(self.ask):
            raise TypeError(f"task {self.name} needs a function that yields questions, not {self.ask!r}")
        if type(self.cutoff_factor) is not int or self.cutoff_factor < 1:
            raise ValueError(f"cutoff_factor must be an integer of at least 1, not {self.cutoff_factor!r}")

    def __call__(self, *values: Any, **named: Any) -> "Task":
        """The task with these values for its function's parameters after the generator, as `addn(n=2)`."""
        signature = inspect.signature(self.ask)
        try:
            signature.bind(None, *values, **named)
        except TypeError as error:
            raise ValueError(f"the parameters do not fit task {self.name}: {error}") from None
        if not (given := dict(zip(list(signature.parameters)[1:], values, strict=False)) | named):
            return self
        written = ",".join(f"{key}={_written(given[key])}" for key in sorted(given))
        return replace(self, name=f"{self.name}({written})", ask=functools.partial(_ask_with, self, given))

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """`pickle` finds a function by its name, which the decorator has given to the task."""
        module = sys.modules.get(getattr(self.ask, "__module__", ""))
        if module and getattr(module, self.name, None) is self:
            return pkgutil.resolve_name, (f"{module.__name__}:{self.name}",)
        return super().__reduce_ex__(protocol)


def _ask_with(task: Task, parameters: dict[str, Any], rng: Draws) -> Iterator[Question]:
    return task.ask(rng, **parameters)


def _written(value: Any) -> str:
    """A task's name seeds its draws, so a parameter must read the same in every process."""
    text = repr(value) if isinstance(value, str) else getattr(value, "__name__", str(value))
    if isinstance(value, set | frozenset) or text == "<lambda>" or " at 0x" in text:
        raise ValueError(
            f"{text:.80} cannot stand in a task's name: give text, numbers, tuples or named functions"
        )
    return text


def task(ask: Callable[..., Iterator[Question]]) -> Task:
    """Decorator: make a task, under the function's name, of a function that yields questions."""
    return Task(ask.__name__, ask)
