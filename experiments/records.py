"""The files of a run folder, and their reader. docs/formats.md describes them."""

import csv
import gzip
import itertools
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from experiments.checkpoint import require_version
from experiments.errors import BadInput
from experiments.settings import Settings, from_dict

FORMAT_VERSION = 1
RESULT = "result.json"
TRANSCRIPT = "transcript.bin.gz"
INSTANCES = "instances.csv"
EPISODES = "episodes.csv"

STEP_BYTES = 4
BLOCK_STEPS = 1 << 16
NO_MODEL = 255

FINISHED = ("done", "patience", "max-steps", "target")
"""The values of `stopped` for a run that reached its end. The others: interrupted, error, None (running)."""


class Instance(NamedTuple):
    """A row of instances.csv. It covers the steps from `start` up to, and without, `start + steps`."""

    position: int
    task: str
    start: int
    steps: int
    solved: int
    questions: int
    right: int


INSTANCE_COLUMNS: dict[str, type] = Instance.__annotations__
EPISODE_COLUMNS: dict[str, type] = {"steps": int, "return": float}

_TASK = {
    "name": str,
    "accuracy": int | float,
    **dict.fromkeys(("passed", "skipped", "at_chance"), bool),
    **dict.fromkeys(("position", "steps", "instances", "solved", "questions", "right"), int),
    **dict.fromkeys(("passed_at", "steps_to_pass"), int | None),
}
_RUN = {"steps": int, "stopped": str | None, "transcript_sha256": str}
SHAPES = {
    "curriculum": _RUN | {"model_names": [str], "tasks": [_TASK]},
    "control": _RUN | {"episodes": [{"steps": int, "return": int | float}]},
}
"""What a reader of result.json may rely on."""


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


def read(folder: Path | str) -> Record:
    path = Path(folder) / RESULT
    try:
        result = json.loads(path.read_bytes())
        version = result["format_version"]
    except FileNotFoundError:
        raise BadInput(f"{folder} holds no run: it has no {RESULT}") from None
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise _unreadable(path, error) from None
    require_version(path, version, FORMAT_VERSION)
    try:
        settings = from_dict(result["settings"])
        _require_shape(RESULT, result, SHAPES[settings.command])
    except (ValueError, KeyError, TypeError) as error:
        raise _unreadable(path, error) from None
    return Record(Path(folder), result, settings)


def instance_rows(folder: Path, count: int) -> Iterator[Instance]:
    return map(Instance._make, rows(folder / INSTANCES, INSTANCE_COLUMNS, count))


def rows(path: Path, columns: dict[str, type], count: int) -> Iterator[list[Any]]:
    """The first rows of a CSV log. Later ones were written after the result or the checkpoint."""
    if not count:
        return
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = filter(any, csv.reader(file))
            if [name.strip().lower() for name in next(lines, [])] != list(columns):
                raise ValueError(f"its first line is not {','.join(columns)}")
            for cells in itertools.islice(lines, count):
                if len(cells) != len(columns):
                    raise ValueError(f"a row has {len(cells)} cells, not {len(columns)}")
                yield [kind(cell) for kind, cell in zip(columns.values(), cells, strict=True)]
                count -= 1
    except (OSError, ValueError, csv.Error) as error:
        raise _unreadable(path, error) from None
    if count:
        raise BadInput(f"{path} is damaged: its last {count:,} rows are missing")


def transcript_blocks(folder: Path, stop: int, start: int = 0) -> Iterator[bytes]:
    """The transcript's bytes for these steps. A tail that a crash tore off later is never read."""
    path = folder / TRANSCRIPT
    left = (stop - start) * STEP_BYTES
    if left <= 0:
        return
    try:
        with gzip.open(path) as file:
            file.seek(start * STEP_BYTES)
            while left:
                block = file.read(size := min(left, BLOCK_STEPS * STEP_BYTES))
                if len(block) < size:
                    raise EOFError("it ends early")
                left -= size
                yield block
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(path, error) from None


def _require_shape(name: str, value: Any, shape: Any) -> None:
    if not isinstance(value, type(shape) if isinstance(shape, dict | list) else shape):
        raise TypeError(f"{name} holds {value!r:.40}")
    if isinstance(shape, dict):
        for key, part in shape.items():
            _require_shape(key, value[key], part)
    elif isinstance(shape, list):
        for item in value:
            _require_shape(name, item, shape[0])


def _unreadable(path: Path, error: Exception) -> BadInput:
    if isinstance(error, OSError) and error.strerror:
        return BadInput(f"cannot read {path}: {error.strerror}")
    return BadInput(f"{path} is damaged: {f'it lacks {error}' if isinstance(error, KeyError) else error}")
