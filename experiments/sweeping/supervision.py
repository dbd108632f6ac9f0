"""A sweep from start to end: find what is missing, have it made, show how it goes, and save the table."""

import contextlib
import shlex
import sys
import time
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from experiments import records
from experiments.cli.errors import BadInput, Failure, SaveError
from experiments.cli.status import StatusLine
from experiments.cli.tables import Table, render
from experiments.cli.text import visible
from experiments.measures import collection
from experiments.runs import learners
from experiments.runs.provenance import Provenance
from experiments.settings import to_dict
from experiments.storage import results
from experiments.storage.folder import FAILURE, RUN_FILES, Folder, saving, write_atomically
from experiments.sweeping import accelerators, cluster, local
from experiments.sweeping.jobs import Ended, Job, Progress, batches, is_missing, refuse_edits
from experiments.sweeping.studies import Study

PLAIN_SECONDS = 30.0


class Outcome(NamedTuple):
    folder: Path
    tables: Sequence[Table]
    failure: Failure | None
    """To be raised, if some runs failed."""


def supervise(study: Study) -> None:
    """Make the study and print its tables."""
    out, tables, failure = make(study)
    print(render(tables, study.grid.sweep.format), end="", flush=True)
    _say(f"Table: {out / study.name}.csv and .json")
    _say(f"Figures: python -m experiments.report {shlex.quote(str(out))}")
    if failure:
        raise failure


def make(study: Study) -> Outcome:
    """Make the runs that are missing, and save the tables beside them."""
    name, grid, plan, measure = study
    sweep, device = grid.sweep, grid.variants[0].device
    with contextlib.ExitStack() as stack:
        client = None
        if sweep.scheduler is None:
            accelerators.count(device)
        else:
            client = stack.enter_context(cluster.connect(sweep.scheduler))
        folder = _claim(sweep.out, name)
        stack.callback(folder.release)
        out = folder.path
        jobs = plan(out)
        if not sweep.accept_edits:
            refuse_edits(jobs)
        missing = list(filter(is_missing, jobs))
        work = batches(jobs, missing, sweep.lanes if sweep.batched else None)
        _say(f"Runs in {out}: {len(jobs) - len(missing):,} finished, {len(missing):,} to make.")
        # Remote learners would all want the same port, and a TPU admits one process.
        remote = any(job.settings.agent == learners.REMOTE for job in missing)
        workers = 1 if remote or (device == "tpu" and client is None) else sweep.workers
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
        tables = measure(list(map(_record, jobs)))
        for format in ("csv", "json"):
            write_atomically(out / f"{name}.{format}", [render(tables, format).encode()])
        cause = f"{len(failed):,} of {len(jobs):,} runs failed; to try them again, {again}"
        return Outcome(out, tables, Failure(cause) if failed else None)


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
    began = time.monotonic()
    with contextlib.closing(messages), StatusLine(sys.stderr, PLAIN_SECONDS) as status:
        for message in messages:
            if isinstance(message, Progress):
                steps += message.steps
                if status.due:
                    status.show(
                        f"[{ended}/{len(jobs)}] {steps:,} steps so far, in {time.monotonic() - began:,.0f} s"
                    )
                continue
            ended += 1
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
            job.path.mkdir(parents=True, exist_ok=True)
            failure = {"error": end.cause, "traceback": iter(end.traceback.splitlines())}
            results.write(job.path / FAILURE, failure | _origin(job))
        return f"failed: {end.cause}"
    (job.path / FAILURE).unlink(missing_ok=True)
    result = records.read(job.path).result
    if "problems" in result:
        solved = sum(row["right"] == row["questions"] for row in result["problems"])
        return f"{solved:,} of {sum(result['files'].values()):,} problems solved"
    if "tasks" in result:
        return f"{sum(task['passed'] for task in result['tasks'])} passed in {result['steps']:,} steps"
    return f"{len(result['episodes']):,} episodes in {result['steps']:,} steps"


def _origin(job: Job) -> dict[str, Any]:
    settings = job.settings
    return {
        "settings": to_dict(settings),
        "track": learners.track(settings),
        **Provenance(settings).get_state(),
    }


def _record(job: Job) -> records.Record:
    return collection.read(job.path) or collection.unstarted(job.path, _origin(job), job.settings)


def _say(line: str) -> None:
    """Standard output holds the table alone."""
    print(visible(line), file=sys.stderr, flush=True)
