"""A run folder: its files, one writer at a time, and whole files replaced atomically."""

import contextlib
import itertools
import os
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import filelock

from experiments.cli.errors import BadInput, SaveError

RUNS = Path("runs")
LOCK = ".lock"
TRANSCRIPT = "transcript.bin.gz"
INSTANCES = "instances.csv"
EPISODES = "episodes.csv"
TURNS = "turns.jsonl"
SCALARS = "scalars.jsonl"
REPLIES = "replies.jsonl"
CHECKPOINT = "checkpoint.bin"
RESULT = "result.json"
FAILURE = "failure.json"
LOGS = (TRANSCRIPT, INSTANCES, EPISODES, TURNS, SCALARS, REPLIES)
RUN_FILES = (*LOGS, CHECKPOINT, RESULT)
"""In the order of writing: a checkpoint must never stand beside older logs."""


def unreadable(path: Path, error: Exception) -> BadInput:
    if isinstance(error, OSError) and error.strerror:
        return BadInput(f"cannot read {path}: {error.strerror}")
    return BadInput(f"{path} is damaged: {f'it lacks {error}' if isinstance(error, KeyError) else error}")


@contextlib.contextmanager
def saving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SaveError(f"cannot write {path}: {error.strerror or error}") from None


def write_atomically(path: Path, parts: Iterable[bytes | bytearray]) -> None:
    """Replace the file by the joined parts. After a crash or a full disk it is whole: old or new."""
    partial = path.with_name(f".{path.name}.partial")
    with saving(path):
        try:
            with partial.open("wb") as file:
                file.writelines(parts)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


class Folder:
    """A run folder, locked for this process until `release`. The system unlocks it if the process dies."""

    def __init__(self, path: Path, created: Iterable[Path] = ()) -> None:
        self.path = path
        self._created = list(created)
        self._lock = filelock.FileLock(path / LOCK, timeout=0, thread_local=False)
        try:
            (path / LOCK).open("ab").close()  # Some causes of failure would pass for a held lock.
            self._lock.acquire()
        except filelock.Timeout:
            raise BadInput(
                f"{path} is in use by another run; wait for it, or choose another folder"
            ) from None
        except OSError as error:
            raise BadInput(f"cannot write in {path}: {error.strerror}") from None

    @classmethod
    def create(cls, path: Path | None, label: str) -> "Folder":
        """Claim a folder for a new run; without a path, a new one under `runs/`."""
        wanted = RUNS if path is None else path
        try:
            created = [folder for folder in (wanted, *wanted.parents) if not folder.exists()]
            wanted.mkdir(parents=True, exist_ok=True)
            if path is None:
                path = _new_folder(label)
                created.insert(0, path)
        except FileExistsError:
            raise BadInput(f"cannot make the folder {wanted}: a file has that name") from None
        except OSError as error:
            raise BadInput(f"cannot make the folder {wanted}: {error.strerror}") from None
        folder = cls(path, created)
        if any(os.path.lexists(path / name) for name in RUN_FILES):
            folder.release()
            raise BadInput(f"{path} holds another run; choose a new folder, or go on with --resume {path}")
        return folder

    def release(self) -> None:
        self._lock.release()

    def abandon(self) -> None:
        """Leave nothing behind of a new run that never began."""
        with contextlib.suppress(OSError):
            for name in (*RUN_FILES, LOCK):
                (self.path / name).unlink(missing_ok=True)
            for folder in self._created:
                folder.rmdir()
        self.release()


def _new_folder(label: str) -> Path:
    name = time.strftime("%Y%m%d-%H%M%S-") + re.sub(r"[^\w.-]+", "-", label)[:100]
    for number in itertools.count(1):
        path = RUNS / (name if number == 1 else f"{name}-{number}")
        with contextlib.suppress(FileExistsError):
            path.mkdir()
            break
    return path
