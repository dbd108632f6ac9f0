"""The 2017 command line on `curriculum`: its task file and its results file."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from experiments.cli.errors import BadInput
from experiments.cli.flags import Flag
from experiments.legacy import task_file
from experiments.storage.folder import CHECKPOINT, RESULT, RUN_FILES, saving


@dataclass(frozen=True)
class LegacyFlags:
    """As in the 2017 challenge."""

    task_file: Annotated[Path | None, Flag("TASK_FILE", positional=True)] = None
    """A 2017 task file, in place of --tasks."""
    output: Annotated[Path | None, Flag("FILE", ("-o",))] = None
    """Keep a copy of result.json in this file."""


def with_task_file(given: dict[str, Any], path: Path) -> dict[str, Any]:
    """The file's settings, but for those that a flag gives."""
    if "tasks" in given:
        raise BadInput(f"the task file {path} and --tasks both name the tasks; give one of them")
    return task_file.read(path) | given


def check_output(path: Path) -> None:
    """Refuse a file that cannot be written, or that holds anything but an earlier copy."""
    target = Path(os.path.realpath(path))
    if target.name in RUN_FILES and os.path.lexists(target.with_name(CHECKPOINT)):
        raise BadInput(f"-o {path} belongs to a run; choose another file")
    if os.path.isdir(path) or not os.path.isdir(target.parent):
        raise BadInput(f"-o needs a file in a folder that exists, not {path}")
    if not os.access(path if os.path.exists(path) else target.parent, os.W_OK):
        raise BadInput(f"-o {path} cannot be written")
    if os.path.isfile(path) and os.path.getsize(path) and not _is_result(path):
        raise BadInput(f"-o {path} holds something other than a run's results; choose another file")


def copy_result(folder: Path, path: Path) -> None:
    with saving(path):
        path.write_bytes((folder / RESULT).read_bytes())


def _is_result(path: Path) -> bool:
    try:
        return "transcript_sha256" in json.loads(path.read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return False
