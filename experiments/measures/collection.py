"""Find the runs under some folders, those that failed before their first step included."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

import env
from experiments import checkpoint, records
from experiments.errors import BadInput
from experiments.folder import write_atomically
from experiments.records import Record
from experiments.settings import LARGEST_COUNT, Settings, from_dict, to_dict

FAILURE = "failure.json"
FORMAT_VERSION = 1
TASK_COUNTS = ("position", "steps", "instances", "questions", "right")
PASS_COUNTS = ("passed_at", "steps_to_pass")
EPISODE = np.dtype([("steps", np.int64), ("return", np.float64)])
"""A run's episodes are held as one array of these, in a twentieth of the memory."""


def find(folders: Iterable[Path]) -> list[Record]:
    """Every run once. A run that cannot be read is an error: leaving it out would bend the measures."""
    found: dict[str, Record] = {}
    for folder in folders:
        if folder.name == records.RESULT and os.path.isfile(folder):
            folder = folder.parent
        if not os.path.isdir(folder):
            cause = "it is a file" if os.path.exists(folder) else "there is no such folder"
            raise BadInput(f"{folder} holds no run: {cause}")
        runs = {os.path.realpath(run.path): run for run in _walk(folder)}
        if not runs:
            raise BadInput(f"{folder} holds no run: there is no {records.RESULT} in or under it")
        found |= runs
    if not found:
        raise BadInput("name at least one folder of runs")
    return list(found.values())


def read(folder: Path) -> Record | None:
    """The run in this very folder, if it has one."""
    if os.path.lexists(folder / records.RESULT):
        return checked(records.read(folder))
    if not os.path.lexists(path := folder / FAILURE):
        return None
    try:
        failure = json.loads(path.read_bytes())
        checkpoint.require_version(path, failure["format_version"], FORMAT_VERSION)
        return unstarted(from_dict(failure["settings"]), folder)
    except BadInput:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{path} is damaged; repeat the sweep, or delete the file") from None


def unstarted(settings: Settings, folder: Path) -> Record:
    """A run that failed before it had a result. It counts, as censored at step 0."""
    return Record(
        folder, {"steps": 0, "stopped": "error", "tasks": [], "episodes": np.empty(0, EPISODE)}, settings
    )


def note_failure(settings: Settings, folder: Path, cause: str, traceback: str) -> None:
    failure = {
        "format_version": FORMAT_VERSION,
        "error": cause,
        "traceback": traceback.splitlines(),
        "settings": to_dict(settings),
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / FAILURE, [json.dumps(failure, indent=1).encode()])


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
        elif checkpoint.NAME in files and records.TRANSCRIPT in files:
            raise BadInput(f"{folder} has lost its {records.RESULT}; resume the run to write it again")


def _natural(name: str) -> list[float | str]:
    """Puts width=64 before width=128."""
    return [float(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+(?:\.\d+)?)", name))]


def checked(run: Record) -> Record:
    """Refuse a result whose values are of the right kinds, but which no run can have given."""
    result, settings = run.result, run.settings
    if settings.command == "curriculum":
        positions = [task["position"] for task in result["tasks"]]
        counts = [task[name] for task in result["tasks"] for name in TASK_COUNTS]
        counts += [task[name] for task in result["tasks"] if task["passed"] for name in PASS_COUNTS]
        sound = vars(settings)["task_scheduler"] in env.SCHEDULERS
        sound &= all(isinstance(task.get("explanation", []), list) for task in result["tasks"])
        sound &= len(set(positions)) == len(positions)
        sound &= sum(task["steps"] for task in result["tasks"]) == result["steps"]
    else:
        counts = [episode["steps"] for episode in result["episodes"]]
        sound = isinstance(vars(settings)["env"], str)
        sound &= all(abs(episode["return"]) <= sys.float_info.max for episode in result["episodes"])
    sound &= all(count is not None and 0 <= count <= LARGEST_COUNT for count in [result["steps"], *counts])
    if not (sound and isinstance(settings.agent, str) and isinstance(settings.agent_settings, dict)):
        raise BadInput(f"{run.path / records.RESULT} is damaged: its values do not fit together")
    if settings.command == "control":
        result["episodes"] = np.array(
            [(each["steps"], each["return"]) for each in result["episodes"]], EPISODE
        )
    return run
