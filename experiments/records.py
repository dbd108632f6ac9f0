"""Read a run folder. docs/formats.md describes its files."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from experiments.cli.errors import BadInput
from experiments.settings import Settings
from experiments.storage import results
from experiments.storage.folder import INSTANCES, RESULT, SCALARS, TURNS
from experiments.storage.logs import STEP_BYTES, read_lines, read_rows, transcript_blocks

NO_MODEL = 255

FINISHED: dict[str | None, tuple[str, ...]] = {
    "done": (),
    "target": (),
    "patience": ("patience", "skip_stuck"),
    "max-steps": ("max_steps",),
    "max-questions": ("max_questions",),
}
"""The values of `stopped` for a run that reached its end, each with the limits that would let it go on.
The others are interrupted, error, and None while it runs."""


class Instance(NamedTuple):
    """A row of instances.csv. It covers the steps from `start` up to, and without, `start + steps`."""

    position: int
    task: str
    start: int
    steps: int
    solved: int
    questions: int
    right: int


class Steps(NamedTuple):
    """Consecutive steps on the curriculum, a byte of each field for each step."""

    teacher: bytes
    learner: bytes
    signed_rewards: bytes
    models: bytes

    @classmethod
    def unpack(cls, block: bytes | bytearray) -> "Steps":
        return cls(*(bytes(block[column::STEP_BYTES]) for column in range(STEP_BYTES)))

    @property
    def rewards(self) -> list[int]:
        """What each reply earned."""
        return memoryview(self.signed_rewards).cast("b").tolist()


@dataclass(frozen=True)
class Record:
    """A run folder, read. The logs are read on demand, as far as `result` goes."""

    path: Path
    result: dict[str, Any]
    settings: Settings

    @property
    def finished(self) -> bool:
        return self.result["stopped"] in FINISHED

    @property
    def track(self) -> str:
        """`turns` if the learner took whole turns, and else `bytes`, as in all of format version 1."""
        return self.result.get("track", "bytes")

    def turns(self) -> Iterator[dict[str, Any]]:
        """Each question with its answer and feedback, if the run kept them."""
        return self._lines(TURNS)

    def scalars(self) -> Iterator[dict[str, Any]]:
        """The learner's own numbers, each row with its `step`."""
        return self._lines(SCALARS)

    def instances(self) -> Iterator[Instance]:
        names = {task["position"]: task["name"] for task in self.result["tasks"]}
        end = 0
        for row in instance_rows(self.path, sum(task["instances"] for task in self.result["tasks"])):
            if row.position not in names or not end <= row.start <= self.result["steps"] - row.steps:
                raise BadInput(
                    f"{self.path / INSTANCES} is damaged: a row is out of order, or of another run"
                )
            end = row.start + row.steps
            yield row._replace(task=names[row.position])

    def blocks(self) -> Iterator[Steps]:
        """The whole transcript, a part at a time."""
        return map(Steps.unpack, transcript_blocks(self.path, self.result["steps"]))

    def steps(self, start: int = 0, stop: int | None = None) -> Steps:
        """The steps from `start` up to, and without, `stop`. Each call reads from the file's beginning."""
        stop = self.result["steps"] if stop is None else min(stop, self.result["steps"])
        return Steps.unpack(b"".join(transcript_blocks(self.path, stop, start)))

    def _lines(self, name: str) -> Iterator[dict[str, Any]]:
        rows = (row for row, _ in read_lines(self.path / name))
        return itertools.takewhile(lambda row: row["step"] <= self.result["steps"], rows)


def read(folder: Path | str) -> Record:
    if not os.path.lexists(path := Path(folder) / RESULT):
        raise BadInput(f"{folder} holds no run: it has no {RESULT}")
    return Record(Path(folder), *results.read(path))


def instance_rows(folder: Path, count: int) -> Iterator[Instance]:
    return map(Instance._make, read_rows(folder / INSTANCES, Instance.__annotations__, count))
