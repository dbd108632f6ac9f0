"""A process that loads the libraries once, then gives each batch a fresh copy of itself.

So a run inherits nothing from the one before, and a crash costs that run alone. The worker's standard
input is its lifeline: when the sweep closes it, or dies, the run is saved and every process ends.
"""

import contextlib
import gc
import importlib
import math
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from multiprocessing.connection import Connection, wait
from pathlib import Path

import agents
from experiments import launch
from experiments.cli import signals
from experiments.cli.errors import BadInput
from experiments.runs import learners
from experiments.sweeping import accelerators, batches
from experiments.sweeping.jobs import Batch, Ended, Progress
from experiments.user_code import loading

LIFELINE = 0
POLL_SECONDS = 0.5
EXIT_SECONDS = 0.002

# Ctrl-C reaches the whole process group, and must not break into the imports.
PROGRAM = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import {__name__} as w; w.serve()"


class Worker:
    """The sweep's end of a worker. What its runs print goes to standard error."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", PROGRAM, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=2,
                env=variables,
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
            self.connection.send((batch, home, sys.path))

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
    while (order := _next_order(connection)) is not None:
        batch, home, path = order
        sys.path += [folder for folder in path if folder not in sys.path]  # A script may have added some.
        with contextlib.suppress(BadInput):  # Once for all the batches. Each run reports an absent device.
            accelerators.count(batch.jobs[0].settings.device)
        _load_libraries(batch)
        gc.freeze()  # Or the child's collector would copy every page that they fill.
        ours, theirs = multiprocessing.Pipe()  # Each end sees the other's process die.
        # Nothing here has started a thread or a device. Unlike a child of multiprocessing, this one exits
        # as a single run does, so a learner's open files are flushed.
        if not (child := os.fork()):
            ours.close()
            _work(batch, home, connection, theirs)
            return
        theirs.close()
        with ours, contextlib.suppress(OSError):
            connection.send(_exit_code(child, ours, _patience(batch)))
    os._exit(0)  # Unloading the libraries takes longer than a short run.


def _next_order(connection: Connection) -> tuple[Batch, Path, list[str]] | None:
    try:
        return None if LIFELINE in wait([connection, LIFELINE]) else connection.recv()
    except (EOFError, OSError):
        return None


def _exit_code(child: int, sentinel: Connection, patience: float) -> int:
    """Wait for the child, and end it if the lifeline is cut."""
    deadline = math.inf
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        if time.monotonic() > deadline:
            os.kill(child, signal.SIGKILL)
        ready = wait([sentinel, LIFELINE], POLL_SECONDS)
        if LIFELINE in ready and deadline == math.inf:
            os.kill(child, signal.SIGTERM)
            deadline = time.monotonic() + patience
        if ready:
            time.sleep(EXIT_SECONDS)
    return os.waitstatus_to_exitcode(ended[1])


def _patience(batch: Batch) -> float:
    """The seconds in which runs that are told to stop must have saved. A stalled learner never would."""
    return 5 + len(batch.jobs) / 2


def _load_libraries(batch: Batch) -> None:
    settings = batch.jobs[0].settings
    names = [launch.COURSES[settings.command].partition(":")[0], "numpy"]
    # The built-in agents that have settings are those with a network.
    if settings.agent_settings and settings.agent in agents.SETTINGS | agents.CONTROL_SETTINGS:
        names += ["jax", "flax.linen", "optax"]
    for name in names:
        importlib.import_module(name)


def _work(batch: Batch, home: Path, connection: Connection, parent: Connection) -> None:
    def tell(message: Progress | Ended) -> None:
        with contextlib.suppress(OSError):
            connection.send(message)

    def end_with_parent() -> None:
        parent.poll(None)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_patience(batch))
        os.kill(os.getpid(), signal.SIGKILL)

    settings = batch.jobs[0].settings
    learners.reserve_process(settings.agent, settings.device)
    os.chdir(home)
    for reference, inline in batch.inline.items():
        loading.declare(reference, inline)
    os.dup2(os.open(os.devnull, os.O_RDONLY), LIFELINE)
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        with signals.caught(), accelerators.claimed(settings.device):
            batches.make(batch, tell)
    except KeyboardInterrupt as error:
        sys.exit(signals.exit_code(error))
