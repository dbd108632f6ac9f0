"""Make batches on a Dask cluster. No disk is shared: run folders and the user's files travel as bytes."""

import collections
import contextlib
import dataclasses
import logging
import os
import tempfile
import threading
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

from experiments import launch
from experiments.cli.errors import BadInput, SaveError
from experiments.runs import provenance
from experiments.storage.folder import CHECKPOINT, RUN_FILES, Folder, saving, write_atomically
from experiments.sweeping import local
from experiments.sweeping.batches import failure
from experiments.sweeping.jobs import Batch, Ended, Job, Progress
from experiments.user_code import fingerprints

Files = dict[str, bytes]
CONNECT_SECONDS = 10
# Dask's nanny sets this for its own workers. It has every freed block given back, which doubles a run's time.
NANNY_VARIABLE = "MALLOC_TRIM_THRESHOLD_"


@contextlib.contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        import distributed
    except ModuleNotFoundError:
        raise BadInput("--scheduler needs Dask: in the checkout, pip install '.[cluster]'") from None
    scheme, _, place = address.rpartition("://")
    host, _, port = place.rpartition(":")
    if scheme not in ("", "tcp", "tls") or not host or not port.isdecimal() or int(port) >= 2**16:
        raise BadInput(f"--scheduler takes an address such as tcp://127.0.0.1:8786, not {address!r}")
    for logger in ("distributed", "distributed.client"):  # Each failure gets one line from us.
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError, RuntimeError) as error:
        raise BadInput(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client


def make(batches: Sequence[Batch], count: int | None, client: Any) -> Generator[Progress | Ended, None, None]:
    """Tell of the runs as they come back. Dask gives a lost worker's batch to another."""
    modules = _own_files(batches)
    waiting = collections.deque(batches)
    sent: dict[Any, Batch] = {}
    woken = threading.Event()
    while waiting or sent:
        # Few at a time, since each may carry a checkpoint.
        while waiting and len(sent) < (count or 2 * sum(_threads(client).values()) or 1):
            batch = waiting.popleft()
            ready, folders = [], []
            for job in batch.jobs:
                try:
                    folders.append(_outgoing(job))
                    ready.append(job)
                except Exception as error:
                    yield failure(job, error)
            if ready:
                # In one object, because Dask would take apart the lists and tuples of bare arguments.
                parcel = _Parcel(batch._replace(jobs=ready), folders, modules)
                _require_running(client)
                future = client.submit(parcel.make, pure=False)
                future.add_done_callback(lambda _: woken.set())
                sent[future] = parcel.batch
        woken.wait(local.POLL_SECONDS)
        woken.clear()
        _require_running(client)
        for future in [future for future in sent if future.done()]:
            yield from _incoming(sent.pop(future), future)
        yield Progress(0)


class _Parcel:
    """A batch with all that it needs on another machine."""

    def __init__(self, batch: Batch, folders: list[Files], modules: Files) -> None:
        self.batch, self.folders, self.modules = batch, folders, modules

    def make(self) -> list[tuple[Ended, int, Files]]:
        """On a worker: how each run ended, its share of the steps, and its files."""
        import distributed

        worker = distributed.get_worker()
        task = worker.state.tasks[worker.get_current_task()]
        with tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
            home = Path(scratch)
            jobs = [Job(job.settings, home / f"run-{n}") for n, job in enumerate(self.batch.jobs)]
            for folder, files in zip(
                [home, *(job.path for job in jobs)], [self.modules, *self.folders], strict=True
            ):
                for name, contents in files.items():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(contents)
            ends, steps = {}, 0
            variables = {name: value for name, value in os.environ.items() if name != NANNY_VARIABLE}
            messages = local.make([self.batch._replace(jobs=jobs)], 1, home, variables)
            with contextlib.closing(messages):
                for message in messages:
                    if isinstance(message, Ended):
                        ends[message.path] = message
                    else:
                        steps += message.steps
                    # Dask cannot stop a task that has begun, so it looks for itself whether it is wanted.
                    if task.state == "cancelled" or worker.status.name in ("closing", "closed"):
                        raise distributed.Reschedule
            return [(ends[job.path], steps // len(jobs), _files(job.path)) for job in jobs]


def _require_running(client: Any) -> None:
    if client.status != "running":
        raise SaveError("the scheduler is gone; repeat the command to finish the sweep")


def _threads(client: Any) -> dict[str, int]:
    try:
        return client.nthreads()
    except (OSError, AttributeError):  # The scheduler is gone, which `make` reports.
        return {}


def _files(folder: Path) -> Files:
    return {name: (folder / name).read_bytes() for name in RUN_FILES if (folder / name).is_file()}


def _outgoing(job: Job) -> Files:
    if job.settings.agent_from is not None and not os.path.lexists(job.path / CHECKPOINT):
        # The saved agent is on this disk only, so the run begins here and goes on there.
        launch.start(dataclasses.replace(job.settings, device="cpu"), job.path).close()
    return _files(job.path)


def _incoming(batch: Batch, future: Any) -> Iterator[Progress | Ended]:
    try:
        outcomes = future.result()
    except Exception as error:
        yield from (Ended(job.path, f"on the cluster: {type(error).__name__}: {error}") for job in batch.jobs)
        return
    for job, (end, steps, files) in zip(batch.jobs, outcomes, strict=True):
        try:
            with saving(job.path):
                job.path.mkdir(parents=True, exist_ok=True)
            folder = Folder(job.path)
            try:
                for name in RUN_FILES:
                    if name in files:
                        write_atomically(job.path / name, [files[name]])
            finally:
                folder.release()
        except (BadInput, SaveError) as error:
            end = failure(job, error)
        yield Progress(steps)
        yield end._replace(path=job.path)


def _own_files(batches: Sequence[Batch]) -> Files:
    """The runs' files of questions, and the code and data that they have loaded from the current folder."""
    runs = [batch.jobs[0].settings for batch in batches]
    modules = {name for settings in runs for name in provenance.load_named_modules(settings)}
    paths = map(
        Path, fingerprints.of(modules, {name for each in runs for name in provenance.named_files(each)})
    )
    return {path.as_posix(): path.read_bytes() for path in paths if not path.is_absolute() and path.is_file()}
