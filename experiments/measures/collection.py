"""Find the runs under some folders, those that failed before their first step included."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from experiments import records
from experiments.cli.errors import BadInput
from experiments.records import Record
from experiments.settings import Settings
from experiments.storage import results
from experiments.storage.folder import CHECKPOINT, FAILURE, RESULT, TRANSCRIPT

EPISODE = np.dtype([("steps", np.int64), ("return", np.float64)])
"""A run's episodes are held as one array of these, in a twentieth of the memory."""


def find(folders: Iterable[Path]) -> list[Record]:
    """Every run once. A run that cannot be read is an error: leaving it out would bend the measures."""
    found: dict[str, Record] = {}
    for folder in folders:
        if folder.name == RESULT and os.path.isfile(folder):
            folder = folder.parent
        if not os.path.isdir(folder):
            cause = "it is a file" if os.path.exists(folder) else "there is no such folder"
            raise BadInput(f"{folder} holds no run: {cause}")
        runs = {os.path.realpath(run.path): run for run in _walk(folder)}
        if not runs:
            raise BadInput(f"{folder} holds no run: there is no {RESULT} in or under it")
        found |= runs
    if not found:
        raise BadInput("name at least one folder of runs")
    return list(found.values())


def read(folder: Path) -> Record | None:
    """The run in this very folder, if it has one."""
    if os.path.lexists(folder / RESULT):
        run = records.read(folder)
        if (episodes := run.result.get("episodes")) is not None:
            run.result["episodes"] = np.array([(each["steps"], each["return"]) for each in episodes], EPISODE)
        return run
    return unstarted(folder, *results.read(folder / FAILURE)) if os.path.lexists(folder / FAILURE) else None


def unstarted(folder: Path, failure: dict[str, Any], settings: Settings) -> Record:
    """A run that failed before it had a result. It counts, as censored at step 0."""
    nothing: dict[str, Any] = {
        "steps": 0,
        "transcript_sha256": None,
        "tasks": [],
        "episodes": np.empty(0, EPISODE),
    }
    return Record(folder, failure | nothing | {"stopped": "error"}, settings)


def _walk(top: Path) -> Iterator[Record]:
    def refuse(error: OSError) -> None:
        raise BadInput(f"cannot read {error.filename}: {error.strerror}")

    seen = set()
    for folder, children, files in os.walk(top, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            children.clear()
            continue
        seen.add(real)
        children[:] = sorted((child for child in children if not child.startswith(".")), key=_natural)
        if run := read(Path(folder)):
            yield run
        elif CHECKPOINT in files and TRANSCRIPT in files:
            raise BadInput(f"{folder} has lost its {RESULT}; resume the run to write it again")


def _natural(name: str) -> list[float | str]:
    """Puts width=64 before width=128."""
    return [float(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+(?:\.\d+)?)", name))]
