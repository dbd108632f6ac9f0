"""result.json and failure.json: what a reader may rely on, and how they are written and read."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from agents.checks import UNLIMITED
from experiments.cli.errors import BadInput
from experiments.settings import Settings, from_dict
from experiments.storage import migrations
from experiments.storage.folder import FAILURE, unreadable, write_atomically

Count = Annotated[int, Meta(ge=0, le=UNLIMITED)]
Share = Annotated[float, Meta(ge=0, le=1)]
Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


class Change(Struct):
    step: Count
    cause: str
    before: dict[str, Any]


class Origin(Struct):
    """What made a run. It is all that a reader needs of failure.json, beside the settings."""

    agent_version: Count
    fingerprint: dict[str, str]
    changes: list[Change]


class Result(Origin):
    steps: Count
    stopped: str | None
    transcript_sha256: str


class TaskRow(Struct):
    name: str
    position: Count
    passed: bool
    skipped: bool
    at_chance: bool
    steps: Count
    instances: Count
    solved: Count
    questions: Count
    right: Count
    answers: dict[str, Count]
    accuracy: float
    passed_at: Count | None
    steps_to_pass: Count | None
    mistakes_to_pass: Count | None
    explanation: list[str] = []

    def __post_init__(self) -> None:
        if self.passed and None in (self.passed_at, self.steps_to_pass):
            raise ValueError("a passed task does not say when")
        if max(self.right, sum(self.answers.values())) > self.questions:
            raise ValueError("a task has more answers than questions")


class TeachingResult(Result, kw_only=True):
    model_names: list[str]
    tasks: list[TaskRow]
    track: Literal["bytes", "turns"] = "bytes"
    built_on: dict[str, list[str]] = {}

    def __post_init__(self) -> None:
        if len({task.position for task in self.tasks}) < len(self.tasks):
            raise ValueError("two tasks have one position")
        if sum(task.steps for task in self.tasks) != self.steps:
            raise ValueError("the tasks' steps do not add up to the run's")


class Probe(Struct):
    step: Count
    after: Count | None
    accuracy: list[Share]
    new_questions: list[Count]
    new_right: list[Count]


class CurriculumResult(TeachingResult):
    probe_columns: list[Count | None] = []
    probes: list[Probe] = []
    final_accuracy: Share | None = None
    final_accuracy_new: Share | None = None
    backward_transfer: Finite | None = None
    forward_transfer: Finite | None = None
    probe_forgetting: Finite | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        columns = 1 + max((column for column in self.probe_columns if column is not None), default=-1)
        lists: list[list[Any]] = [
            each for row in self.probes for each in (row.accuracy, row.new_questions, row.new_right)
        ]
        if any(len(each) != columns for each in lists):
            raise ValueError("a probe does not have a figure for each task")


class ProblemRow(Struct):
    name: str
    file: str
    right: Count
    questions: Annotated[int, Meta(ge=1)]


class School(Struct):
    tasks: Count
    passed: Count


class ExamResult(TeachingResult):
    school: School
    files: dict[str, Annotated[int, Meta(ge=1)]]
    problems: list[ProblemRow]
    cpu_seconds: dict[str, Finite]


class Episode(Struct):
    steps: Count
    total: Finite = msgspec.field(name="return")


class ControlResult(Result):
    episodes: list[Episode]


RESULTS: dict[str, type[Result]] = {
    "curriculum": CurriculumResult,
    "exam": ExamResult,
    "control": ControlResult,
}


def read(path: Path) -> tuple[dict[str, Any], Settings]:
    """The file's contents, checked and in today's layout, and its settings."""
    try:
        saved = json.loads(path.read_bytes())
        migrations.require_version(path, saved["format_version"])
    except BadInput:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise unreadable(path, error) from None
    try:
        saved = migrations.upgraded(saved, saved["format_version"])
        settings = from_dict(saved["settings"])
        msgspec.convert(saved, Origin if path.name == FAILURE else RESULTS[settings.command])
    except (ValueError, KeyError, TypeError) as error:
        raise unreadable(path, error) from None
    return saved, settings


def write(path: Path, contents: dict[str, Any]) -> None:
    write_atomically(path, map(str.encode, _lines({"format_version": migrations.FORMAT_VERSION, **contents})))


def _lines(contents: dict[str, Any]) -> Iterator[str]:
    """JSON with a line for each key and for each item of an iterator, which is never held whole."""
    for number, (key, value) in enumerate(contents.items()):
        yield f"{',' if number else '{'}\n {json.dumps(key)}: "
        if isinstance(value, Iterator):
            yield "["
            yield from (f"{',' if index else ''}\n  {json.dumps(item)}" for index, item in enumerate(value))
            yield "\n ]"
        else:
            yield json.dumps(value)
    yield "\n}\n"
