"""Make a batch's runs in this process, and tell how each one ends."""

import contextlib
import os
import time
import traceback
from collections.abc import Callable

from experiments import launch, records
from experiments.cli import signals
from experiments.cli.errors import BadInput, Failure, SaveError
from experiments.runs import learners
from experiments.runs.loop import Run
from experiments.runs.tracker import Tracker
from experiments.storage.folder import CHECKPOINT, LOGS, TRANSCRIPT
from experiments.sweeping.jobs import Batch, Ended, Job, Progress

Tell = Callable[[Progress | Ended], None]
PROGRESS_SECONDS = 1.0


class _Counter(Tracker):
    """Tells of a run's steps now and then, and at its end."""

    def __init__(self, run: Run, tell: Tell) -> None:
        self._run, self._tell, self._told, self._due = run, tell, run.steps, 0.0

    def observe(self, block: bytearray) -> None:
        if time.monotonic() >= self._due or self._run.stopped:
            self._tell(Progress(self._run.steps - self._told))
            self._told, self._due = self._run.steps, time.monotonic() + PROGRESS_SECONDS


def make(batch: Batch, tell: Tell) -> None:
    """A signal saves the runs and raises `KeyboardInterrupt`. Nothing is told of a run that it stopped."""
    for job in batch.jobs if batch.lanes is None else _in_lockstep(batch, tell):
        try:
            _open(job, tell).finish()
        except (Exception, SystemExit) as error:
            signals.check()
            tell(failure(job, error))
        else:
            tell(Ended(job.path))


def failure(job: Job, error: BaseException) -> Ended:
    if isinstance(error, Failure):
        return Ended(job.path, str(error), bad_input=isinstance(error, BadInput))
    return Ended(job.path, f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


def _open(job: Job, tell: Tell) -> Run:
    settings, path = job
    if os.path.lexists(path / CHECKPOINT):
        limits = {
            name: value
            for name, value in vars(settings).items()
            if name in settings.LIMITS + settings.INCIDENTAL
        }
        if settings.agent in (learners.REMOTE, learners.LLM):  # A saved command or address is not trusted.
            limits["agent_settings"] = settings.agent_settings
        run = launch.resume(path, accept_edits=True, **limits)  # The sweep has checked for edits.
    else:
        transcript = path / TRANSCRIPT
        if transcript.is_file() and not transcript.stat().st_size:  # Killed before its first checkpoint.
            for name in LOGS:
                (path / name).unlink(missing_ok=True)
        run = launch.start(settings, path)
    run.trackers.append(_Counter(run, tell))
    return run


def _in_lockstep(batch: Batch, tell: Tell) -> list[Job]:
    """Step the runs together. Returns those to be made alone, because the shared step failed."""
    from agents.lockstep import Lockstep

    going: dict[int, tuple[Job, Run]] = {}

    def end(lane: int, error: BaseException | None = None) -> None:
        job, run = going.pop(lane)
        try:
            run.close(error)
        except Exception as unsaved:
            error = error or unsaved
        if error is not None:
            tell(failure(job, error))
        elif run.stopped in records.FINISHED:
            tell(Ended(job.path))

    for job in batch.jobs:
        try:
            going[len(going)] = job, _open(job, tell)
        except Exception as error:
            tell(failure(job, error))
    runs = [run for _, run in going.values()]
    if not runs:
        return []

    def interrupt() -> None:
        for run in runs:
            run.interrupt()

    with signals.caught(interrupt):
        try:
            group = Lockstep([run.agent for run in runs], lanes=batch.lanes)
        except ValueError as error:
            for lane in list(going):
                end(lane, BadInput(f"{error}; or lower --lanes"))
        for run in runs:
            run.recorder.lanes = len(runs)
        while going:
            inputs = [run.inputs if run.stopped is None else None for run in runs]
            try:
                replies = group.step(inputs)
            except Exception as error:
                # Whose fault it was is unknown, and every agent may be halfway through its step.
                for _, run in going.values():
                    with contextlib.suppress(SaveError):
                        run.close(error)
                return [job for job, _ in going.values()]
            for lane, reply in enumerate(replies):
                if reply is not None:
                    try:
                        runs[lane].advance(reply)
                    except Exception as error:
                        end(lane, error)
                elif lane in going:
                    end(lane)
    return []
