"""Make batches side by side on this machine."""

import collections
import os
from collections.abc import Generator, Mapping, Sequence
from multiprocessing.connection import wait
from pathlib import Path

from experiments.cli import signals
from experiments.sweeping.jobs import Batch, Ended, Progress
from experiments.sweeping.worker import POLL_SECONDS, Worker


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def make(
    batches: Sequence[Batch], count: int, home: Path, variables: Mapping[str, str] = os.environ
) -> Generator[Progress | Ended, None, None]:
    """Tell of the runs, twice a second at least. Closing the generator saves them and ends every process."""
    waiting = collections.deque(batches)
    workers: list[Worker] = []
    try:
        while waiting or any(worker.busy for worker in workers):
            for worker in [worker for worker in workers if not worker.busy and not worker.alive]:
                worker.close()
                workers.remove(worker)
            while len(workers) < min(count, len(waiting) + sum(worker.busy for worker in workers)):
                workers.append(Worker(variables))
            for worker in workers:
                if waiting and not worker.busy:
                    worker.give(waiting.popleft(), home)
            busy = {worker.connection: worker for worker in workers if worker.busy}
            for connection in wait(list(busy), POLL_SECONDS):
                yield from busy[connection].hear()  # type: ignore[index]
            signals.check()
            yield Progress(0)
    finally:
        with signals.caught(lambda: None):  # Each worker ends within seconds.
            for worker in workers:
                worker.dismiss()
            for worker in workers:
                worker.close()
