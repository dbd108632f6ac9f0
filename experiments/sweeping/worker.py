"""A process that loads the libraries once, then gives each batch a fresh copy of itself.

So a run inherits nothing from the one before, and a crash costs that run alone. The worker's standard
input is its lifeline: when the sweep closes it, or dies, the run is saved and every process ends.
"""

import contextlib
import importlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from multiprocessing.connection import Connection, wait
from pathlib import Path

import agents
from experiments.sweeping import making
from experiments.sweeping.jobs import Batch, Ended, Progress

LIFELINE = 0
POLL_SECONDS = 0.5

# Ctrl-C reaches the whole process group, and must not break into the imports.
PROGRAM = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import {__name__} as w; w.serve()"


class Worker:
    """The sweep's end of a worker. What its runs print goes to standard error."""

    def __init__(self) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", PROGRAM, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=2,
                pass_fds=[theirs.fileno()],
            )
        self.busy = False
        self._open: dict[Path, None] = {}

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def give(self, batch: Batch, home: Path) -> None:
        """Have the batch made, with `home` as the current folder."""
        self.busy, self._open = True, dict.fromkeys(job.path for job in batch.jobs)
        with contextlib.suppress(OSError):  # `hear` finds out that it died.
            self.connection.send((batch, home))

    def hear(self) -> Iterator[Progress | Ended]:
        """What it has to tell, once `connection` is readable."""
        try:
            message = self.connection.recv()
        except (EOFError, OSError):
            message = self._process.wait()
        if isinstance(message, int):
            self.busy = False
            how = f"was ended by signal {-message}" if message < 0 else f"exited with code {message}"
            yield from (Ended(path, f"its process {how}") for path in self._open)
            return
        if isinstance(message, Ended):
            del self._open[message.path]
        yield message

    def dismiss(self) -> None:
        self.connection.close()
        if self._process.stdin:
            self._process.stdin.close()

    def close(self) -> None:
        self.dismiss()
        self._process.wait()


def serve() -> None:
    connection = Connection(int(sys.argv.pop()))
    os.set_inheritable(connection.fileno(), False)
    # Nothing here has started a thread or a device, so Linux can fork. Elsewhere system libraries may not.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with contextlib.suppress(EOFError, OSError):
        while LIFELINE not in wait([connection, LIFELINE]):
            batch, home = connection.recv()
            _load_libraries(batch)
            child = context.Process(target=_work, args=(batch, home, connection))  # type: ignore[attr-defined]
            child.start()
            while child.is_alive():
                if LIFELINE in wait([child.sentinel, LIFELINE], POLL_SECONDS):
                    child.terminate()
                    child.join(_patience(batch))
                    child.kill()
                    child.join()
            connection.send(child.exitcode)
    os._exit(0)  # Unloading the libraries takes longer than a short run.


def _patience(batch: Batch) -> float:
    """The seconds in which runs that are told to stop must have saved. A stalled learner never would."""
    return 5 + len(batch.jobs) / 2


def _load_libraries(batch: Batch) -> None:
    settings = batch.jobs[0].settings
    names = ["experiments.control_run"] if settings.command == "control" else ["numpy"]
    # The built-in agents that have settings are those with a network.
    if settings.agent_settings and settings.agent in agents.SETTINGS | agents.CONTROL_SETTINGS:
        names += ["jax", "flax.linen", "optax"]
    for name in names:
        importlib.import_module(name)


def _work(batch: Batch, home: Path, connection: Connection) -> None:
    def tell(message: Progress | Ended) -> None:
        with contextlib.suppress(OSError):
            connection.send(message)

    os.chdir(home)
    os.dup2(os.open(os.devnull, os.O_RDONLY), LIFELINE)
    threading.Thread(target=_end_with_parent, args=[batch], daemon=True).start()
    try:
        making.make(batch, tell)
    except KeyboardInterrupt as error:
        number = getattr(error, "number", signal.SIGINT)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)


def _end_with_parent(batch: Batch) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    threading.Event().wait(_patience(batch))
    os.kill(os.getpid(), signal.SIGKILL)
