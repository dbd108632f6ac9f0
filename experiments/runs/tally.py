"""What a run has made of one entry of its task list."""

from dataclasses import dataclass, field
from typing import Any

import env
from env.instances import Instance

MOST_ANSWERS = 32
"""Distinct right answers that are counted. With more, none is common enough to pass a task by luck."""


@dataclass
class Tally:
    """One entry of the task list, up to the start of the current instance."""

    position: int
    name: str
    passed_at: int | None = None
    """The run's step when the task was first passed."""
    steps_to_pass: int | None = None
    mistakes_to_pass: int | None = None
    skipped: bool = False
    steps: int = 0
    instances: int = 0
    solved: int = 0
    questions: int = 0
    right: int = 0
    answers: dict[str, int] = field(default_factory=dict)
    """For a mini-task, how often each answer was the right one."""
    patience_from: int = 0
    """Some schedulers come back to a passed task. Each instance solved there renews the patience."""
    explanation: list[str] | None = None

    @property
    def passed(self) -> bool:
        return self.passed_at is not None

    def count(self, instance: Instance, steps: int) -> None:
        """Add the teacher's instance, which has taken so many steps."""
        answer = instance.question.answer
        self.steps += steps
        self.questions += instance.questions
        self.right += instance.right
        if instance.task.mini and instance.questions and len({*self.answers, answer}) <= MOST_ANSWERS:
            self.answers[answer] = self.answers.get(answer, 0) + 1

    def row(self) -> dict[str, Any]:
        """As result.json gives it."""
        row = {"name": self.name, "passed": self.passed, "accuracy": self.right / max(self.questions, 1)}
        row |= {
            key: value for key, value in vars(self).items() if key not in ("patience_from", "explanation")
        }
        row |= env.chance.fields(row)
        return row if self.explanation is None else row | {"explanation": self.explanation}
