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
        path = self.path / INSTANCES
        count = sum(task["instances"] for task in self.result["tasks"])
        try:
            with path.open(encoding="utf-8-sig", newline="") as file:
                for position, task, *numbers in itertools.islice(csv.reader(file), 1, count + 1):
                    yield Instance(int(position), task, *map(int, numbers))
                    count -= 1
        except (OSError, ValueError, TypeError, csv.Error) as error:
            raise _unreadable(path, error) from None
        if count:
            raise BadInput(f"{path} is damaged: its last {count:,} rows are missing")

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
        require_version(path, result["format_version"], FORMAT_VERSION)
        settings = from_dict(result["settings"])
        rows = "tasks" if settings.command == "curriculum" else "episodes"
        missing = {"steps", "stopped", rows} - result.keys()
        if missing:
            raise KeyError(*missing)
    except FileNotFoundError:
        raise BadInput(f"{folder} holds no run: it has no {RESULT}") from None
    except BadInput:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise _unreadable(path, error) from None
    return Record(Path(folder), result, settings)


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


def _unreadable(path: Path, error: Exception) -> BadInput:
    if isinstance(error, OSError) and error.strerror:
        return BadInput(f"cannot read {path}: {error.strerror}")
    return BadInput(f"{path} is damaged: {f'it lacks {error}' if isinstance(error, KeyError) else error}")
