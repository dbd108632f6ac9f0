"""The exam as a course: school, the warm-up, and then the problems with their marks."""

import math
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import env
from experiments.cli.errors import as_bad_input
from experiments.runs.tally import Tally
from experiments.runs.tasks import teacher_of
from experiments.runs.teaching import Teaching
from experiments.settings import ExamSettings

SAMPLE = "sample"
"""Stands in results for the file that comes with the project."""


@dataclass
class Marks:
    """What the learner has made of the problems so far."""

    problems: list[dict[str, Any]] = field(default_factory=list)
    """The rows of result.json, for the problems that are over."""
    solved: int = 0
    answers: list[dict[str, Any]] = field(default_factory=list)
    """With --explain, the test answers of the problem under way."""
    cpu_seconds: dict[str, float] = field(default_factory=dict)
    """By file."""


def read_files(settings: ExamSettings) -> dict[str, list[env.exam.Problem]]:
    paths = {name: Path(name) for name in settings.files} or {SAMPLE: env.exam.SAMPLE}
    with as_bad_input():
        return {name: env.exam.read_problems(path) for name, path in paths.items()}


class Exam(Teaching[ExamSettings]):
    def __init__(self, settings: ExamSettings, folder: Path) -> None:
        files = read_files(settings)
        sources = [name for name, problems in files.items() for _ in problems]
        with as_bad_input():
            tasks, order = env.exam.exam_tasks(
                [each for name in files for each in files[name]], settings.seed
            )
        school = env.SCHOOL if settings.school else ()
        super().__init__(settings, folder, teacher_of([*school, *tasks], settings))
        self._school, self._first = len(school), len(school) + len(env.exam.WARM_UP)
        self._sizes = {name: len(problems) for name, problems in files.items()}
        self._sources = [sources[index] for index in order]
        self._marks = Marks(cpu_seconds=dict.fromkeys(files, 0.0))
        self._clock: float | None = None

    def advance(self, reply: Any) -> bool:
        if not self.settings.explain or self.teacher.position < self._first:
            return super().advance(reply)
        instance: Any = self._instance
        question, marked = instance.question, len(instance.marks)
        ended = super().advance(reply)
        if len(instance.marks) > marked:  # Before the learner hears anything more.
            self._marks.answers[marked:] = [
                {
                    "input": _text(question.text).partition(": ")[2],
                    "output": _text(question.answer),
                    "answer": _text(instance.last_given),
                    "right": instance.marks[-1],
                    "explanation": self._explanation(),
                }
            ]
        return ended

    def apply_limits(self) -> float:
        self._count_time()
        return super().apply_limits()

    def status(self) -> str:
        position, solved = self.teacher.position, self._marks.solved
        if position < self._first:
            return f"school, {super().status()}" if position < self._school else self.teacher.task
        return f"problem {position - self._first + 1:,}/{len(self._sources):,}   {solved:,} solved"

    def summary(self) -> dict[str, Any]:
        marks = self._marks
        passed = sum(tally.passed for tally in self._tallies.values() if tally.position < self._school)
        return super().summary() | {
            "school": {"tasks": self._school, "passed": passed},
            "files": self._sizes,
            "problems": iter(marks.problems),
            "cpu_seconds": {name: round(seconds, 3) for name, seconds in marks.cpu_seconds.items()},
        }

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"marks": vars(self._marks)}

    def restore(self, saved: dict[str, Any], replay: bool) -> None:
        super().restore(saved, replay)
        self._marks = Marks(**saved["marks"])

    @property
    def _patience(self) -> float:
        return self.settings.patience if self.teacher.position < self._school else math.inf

    def _run_out_of_patience(self, tally: Tally) -> None:
        self._give_up(tally, self._school - tally.position)

    def _end_instance(self, ended: env.InstanceEnd) -> bool:
        instance: Any = self._instance
        if ended.position >= self._first:
            row = {"name": ended.task, "right": sum(instance.marks), "questions": len(instance.marks)}
            row["file"] = self._sources[ended.position - self._first]
            self._marks.problems.append(
                row | ({"answers": self._marks.answers} if self._marks.answers else {})
            )
            self._marks.answers = []
            self._marks.solved += ended.solved
            self._explain(self.tally)
        return super()._end_instance(ended)

    def _count_time(self) -> None:
        """The time since the last call belongs to `tally`, as a call follows the end of each task."""
        before, self._clock = self._clock, time.process_time()
        if self.tally.position >= self._first and before is not None:
            self._marks.cpu_seconds[self._sources[self.tally.position - self._first]] += self._clock - before


def _text(symbols: str) -> str:
    return symbols.removesuffix("\n").encode("latin-1").decode(errors="replace")
