"""A sweep as a command makes it: find what is missing, have it made, show how it goes, and save the table."""

import contextlib
import functools
import shlex
import sys
import time
from collections.abc import Callable, Generator, Sequence
from pathlib import Path

from rich.console import Console
from rich.live import Live

from experiments import learners, records
from experiments.errors import BadInput, SaveError
from experiments.folder import RUN_FILES, Folder, saving, write_atomically
from experiments.measures import collection
from experiments.measures.tables import Table, render
from experiments.sweeping import cluster, local
from experiments.sweeping.grid import Grid
from experiments.sweeping.jobs import Ended, Job, Progress, batches, is_missing
from experiments.text import visible

LIVE_SECONDS = 0.2
PLAIN_SECONDS = 30.0


def conduct(
    name: str,
    grid: Grid,
    plan: Callable[[Path], list[Job]],
    measure: Callable[[list[records.Record]], Sequence[Table]],
) -> int:
    """Make the runs that `plan` puts under a folder, and print their measure. Returns the exit code."""
    sweep, device = grid.sweep, grid.variants[0].device
    with contextlib.ExitStack() as stack:
        client = None
        if sweep.scheduler is None:
            local.require_device(device)
        else:
            client = stack.enter_context(cluster.connect(sweep.scheduler))
        folder = _claim(sweep.out, name)
        stack.callback(folder.release)
        out = folder.path
        jobs = plan(out)
        missing = [job for job in jobs if is_missing(job)]
        work = batches(jobs, missing, sweep.lanes if sweep.batched else None)
        _say(f"Runs in {out}: {len(jobs) - len(missing):,} finished, {len(missing):,} to make.")
        # Remote learners would all want the same port.
        workers = 1 if any(job.settings.agent == learners.REMOTE for job in missing) else sweep.workers
        if client is None:
            messages = local.make(work, workers or local.cores(), Path.cwd())
        else:
            if missing and not client.nthreads():
                _say("The cluster has no worker yet: waiting for one.")
            messages = cluster.make(work, workers, client)
        again = f"repeat the command{'' if sweep.out else f' with --out {shlex.quote(str(out))}'}"
        try:
            failed = _follow(messages, missing, out)
        except KeyboardInterrupt:
            _say(f"Interrupted. To go on, {again}.")
            raise
        if len(failed) == len(jobs) and all(end.bad_input for end in failed):
            raise BadInput(failed[0].cause)
        tables = measure([collection.read(job.path) or collection.unstarted(*job) for job in jobs])
        for format in ("csv", "json"):
            write_atomically(out / f"{name}.{format}", [render(tables, format).encode()])
        print(render(tables, sweep.format), end="", flush=True)
        _say(f"Table: {out / name}.csv and .json")
        _say(f"Figures: python -m experiments.report {shlex.quote(str(out))}")
        if failed:
            _say(f"error: {len(failed):,} of {len(jobs):,} runs failed; to try them again, {again}")
        return int(bool(failed))


def _claim(out: Path | None, label: str) -> Folder:
    if out is not None and any((out / name).exists() for name in RUN_FILES):
        raise BadInput(f"{out} holds a single run; give the sweep a folder of its own")
    return Folder.create(out, label)


def _follow(messages: Generator[Progress | Ended, None, None], jobs: Sequence[Job], out: Path) -> list[Ended]:
    """Print a line for each run that ends, and return those that failed."""
    by_path = {job.path: job for job in jobs}
    tracebacks = set()
    failed = []
    ended = steps = 0
    began = shown = time.monotonic()
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
    with contextlib.closing(messages), live if console.is_interactive else contextlib.nullcontext():
        for message in messages:
            now = time.monotonic()
            if isinstance(message, Progress):
                steps += message.steps
                if now - shown >= (LIVE_SECONDS if live.is_started else PLAIN_SECONDS):
                    shown = now
                    status = f"[{ended}/{len(jobs)}] {steps:,} steps so far, in {now - began:,.0f} s"
                    (functools.partial(live.update, refresh=True) if live.is_started else _say)(status)
                continue
            shown, ended = now, ended + 1
            if message.traceback not in tracebacks:  # Seeds tend to fail alike.
                tracebacks.add(message.traceback)
                for line in message.traceback.splitlines():
                    _say(line)
            if message.cause is not None:
                failed.append(message)
            outcome = _outcome(by_path[message.path], message)
            _say(f"[{ended}/{len(jobs)}] {message.path.relative_to(out)}: {outcome}")
    return failed


def _outcome(job: Job, end: Ended) -> str:
    if end.cause is not None:
        with contextlib.suppress(SaveError), saving(job.path):  # It is told below, whatever the disk does.
            collection.note_failure(job.settings, job.path, end.cause, end.traceback)
        return f"failed: {end.cause}"
    (job.path / collection.FAILURE).unlink(missing_ok=True)
    result = records.read(job.path).result
    if "tasks" in result:
        return f"{sum(task['passed'] for task in result['tasks'])} passed in {result['steps']:,} steps"
    return f"{len(result['episodes']):,} episodes in {result['steps']:,} steps"


def _say(line: str) -> None:
    """Standard output holds the table alone."""
    print(visible(line), file=sys.stderr, flush=True)
