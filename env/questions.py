"""What a task is made of: it says what is asked and what is right, and nothing more."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from env.draws import Draws

SPACE = 32


class TaskError(ValueError):
    """A task produced something that the teacher cannot ask."""


class Question:
    """One question, its right answer and the feedback. Each character is one byte, in Latin-1.

    text: what the teacher sends. The reply to its last byte opens the answer.
    answer: a right answer, with its stop byte.
    praise, correction: the feedback after a right answer and after a wrong one, which may be empty.
        The default correction is `wrong! `, the answer and `;`.
    stop: the byte that ends an answer. With None, an answer ends at the right answer's length.
    fact: names the hidden fact that the answer depends on, which this question's feedback reveals.
    facts: how many hidden facts the instance has, 1 by default if `fact` is given. The learner is
        informed, and its deadline set, once that many have come up.
    accepts: decides which answers are right, where there are several. It gets them with the stop byte.
    """

    __slots__ = ("accepts", "answer", "correction", "fact", "facts", "length", "praise", "stop", "text")

    def __init__(
        self,
        text: str,
        answer: str,
        praise: str = "good job! ;",
        correction: str | None = None,
        stop: str | None = ".",
        fact: str | None = None,
        facts: int = 0,
        accepts: Callable[[str], bool] | None = None,
    ) -> None:
        if correction is None:
            correction = f"wrong! {answer};"
        try:
            self.text = text.encode("latin-1")
            self.answer = answer.encode("latin-1")
            self.praise = praise.encode("latin-1")
            self.correction = correction.encode("latin-1")
        except UnicodeEncodeError as error:
            symbol = error.object[error.start]
            raise TaskError(f"{symbol!r} in {error.object!r} is not one byte: use Latin-1 only") from None
        except AttributeError as error:
            raise TaskError(f"a question's parts must be of type str, not {error.obj!r}") from None
        if not (text and answer):
            raise TaskError(f"neither a question nor its answer may be empty: got {text!r} and {answer!r}")
        if stop is None:
            self.stop, self.length = -1, len(answer)
        elif stop == answer[-1] and answer.count(stop) == 1:
            self.stop, self.length = self.answer[-1], -1
        else:
            raise TaskError(
                f"the answer {answer!r} must end at its first {stop!r}: "
                "add that stop byte, name another with stop=, or pass stop=None to end answers by length"
            )
        if fact is not None and not isinstance(fact, str):
            raise TaskError(f"the name of a hidden fact must be of type str, not {fact!r}")
        if accepts is not None and not accepts(answer):
            raise TaskError(f"accepts= refuses the right answer {answer!r} to {text!r}")
        self.fact = fact
        self.facts = facts or int(fact is not None)
        self.accepts = accepts

    def __repr__(self) -> str:
        return f"Question({self.text.decode('latin-1')!r}, {self.answer.decode('latin-1')!r})"


Ask = Callable[[Draws], Iterator[Question]]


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

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name):
            raise TypeError(f"a task's name must be a string that is not empty, not {self.name!r}")
        if not callable(self.ask):
            raise TypeError(f"task {self.name} needs a function that yields questions, not {self.ask!r}")


def task(ask: Ask) -> Task:
    """Decorator: make a task, under the function's name, of a function that yields questions."""
    return Task(ask.__name__, ask)
