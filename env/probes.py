"""Probes: fresh questions of a teacher's tasks, with no reward and no correction. See docs/probes.md."""

import dataclasses
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import methodcaller

from env.catalog import is_built_in
from env.draws import Draws
from env.micro import STREAK
from env.questions import Question, Quiz, Task
from env.quiz import NOTED
from env.vetting import vetted_questions

SLACK = 100
"""An answer is cut off this many bytes past the longest right one of its round."""
SURVEY = 30
"""So many instances of a user's task, and so many questions of each, show its feedback and hidden facts."""


@dataclasses.dataclass(frozen=True)
class Round:
    """The questions of all the tasks that take turns alike, shuffled together."""

    questions: tuple[Question, ...]
    columns: tuple[int, ...]
    """For each question, its task's index in `Probes.tasks`."""

    @property
    def quiz(self) -> Task:
        longest = SLACK + max(len(question.answer) for question in self.questions)
        return Task("probe", lambda _: iter(self.questions), quiz=Quiz(0, len(self.questions), longest))


class Probes:
    """Draws `count` questions of each task for each probe, from generators that no lesson uses."""

    def __init__(self, tasks: Sequence[Task], seed: int, count: int) -> None:
        self._seed, self._count = seed, count
        self.tasks: list[Task] = []
        """The tasks that can be probed, each once."""
        self.columns: list[int | None] = []
        """For each given task, its index among those. None if each instance has hidden facts of its own."""
        self._styles: dict[tuple[str | None, str], list[int]] = {}
        seen: dict[tuple[str, int], int | None] = {}
        for task in tasks:
            if (key := (task.name, 0 if is_built_in(task) else id(task))) not in seen:
                seen[key] = self._add(task)
            self.columns.append(seen[key])

    def rounds(self, number: int) -> Iterator[Round]:
        """The rounds of the run's probe with that number."""
        order = Draws(self._seed, "probe order").start(number)
        for (_, noted), columns in self._styles.items():
            drawn = [(each, column) for column in columns for each in self._draw(column, number, noted)]
            yield Round(*zip(*order.shuffled(drawn), strict=True))

    def _add(self, task: Task) -> int | None:
        survey = list(self._survey(task))
        if task.candidates or _has_hidden_facts(survey):
            return None
        self._styles.setdefault((survey[0].stop, _noted(task, survey)), []).append(len(self.tasks))
        self.tasks.append(task)
        return len(self.tasks) - 1

    def _survey(self, task: Task) -> Iterator[Question]:
        rng, size = Draws(self._seed, task.name, "survey"), 3 if is_built_in(task) else SURVEY
        for instance in range(size):
            supply = vetted_questions(task, rng.start(instance))
            yield next(supply)
            rng.seed(0)  # From here on, instances differ only by what they drew before their first question.
            yield from islice(supply, 0 if task.mini else size)

    def _draw(self, column: int, number: int, noted: str) -> Iterator[Question]:
        """Each from an instance of its own, and from among the first ten, which every instance asks."""
        task = self.tasks[column]
        rng = Draws(self._seed, task.name, "probe", number)
        for index in range(self._count):
            supply = vetted_questions(task, rng.start(index))
            question = next(islice(supply, 0 if task.mini else index % STREAK, None))
            accepts = methodcaller("endswith", question.answer) if task.mini else question.accepts
            yield dataclasses.replace(question, praise=noted, correction=noted, accepts=accepts)


def _has_hidden_facts(survey: list[Question]) -> bool:
    """Whether the task says so, or gives one question two answers that do not stand for each other."""
    answers: dict[str, str] = {}
    for question in survey:
        other = answers.setdefault(question.text, question.answer)
        if question.facts or not question.is_right(other):
            return True
    return False


def _noted(task: Task, survey: list[Question]) -> str:
    """What follows each answer. It ends as the task's praise always does, to show where a question starts."""
    endings = {" "} if task.mini else {question.praise[-1:] for question in survey}
    return NOTED + endings.pop() if len(endings) == 1 and "" not in endings else ""
