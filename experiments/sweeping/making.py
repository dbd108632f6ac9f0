"""Make a batch's runs in this process, and tell how each one ends."""

import contextlib
import os
import time
import traceback
from collections.abc import Callable

from experiments import checkpoint, launch, learners, records, signals
from experiments.errors import BadInput, LearnerError, SaveError
from experiments.run import Run
from experiments.sweeping.jobs import Batch, Ended, Job, Progress

Tell = Callable[[Progress | Ended], None]
PROGRESS_SECONDS = 1.0


class _Counter:
    """Listens to a run, and tells of its steps now and then."""

    def __init__(self, run: Run, tell: Tell) -> None:
        self._run, self._tell, self._told, self._due = run, tell, run.steps, 0.0

    def __call__(self, _: bytearray) -> None:
        if time.monotonic() >= self._due:
            self.flush()

    def flush(self) -> None:
        self._tell(Progress(self._run.steps - self._told))
        self._told, self._due = self._run.steps, time.monotonic() + PROGRESS_SECONDS


def make(batch: Batch, tell: Tell) -> None:
    """A signal saves the runs and raises `KeyboardInterrupt`. Nothing is told of a run that it stopped."""
    for job in batch.jobs if batch.lanes is None else _in_lockstep(batch, tell):
        try:
            run = _open(job)
            run.listener = counter = _Counter(run, tell)
            run.finish()
        except (Exception, SystemExit) as error:
            tell(failure(job, error))
        else:
            counter.flush()
            tell(Ended(job.path))


def failure(job: Job, error: BaseException) -> Ended:
    if isinstance(error, BadInput | LearnerError | SaveError):
        return Ended(job.path, str(error), bad_input=isinstance(error, BadInput))
    return Ended(job.path, f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


def _open(job: Job) -> Run:
    settings, path = job
    if os.path.lexists(path / checkpoint.NAME):
        limits = {name: value for name, value in vars(settings).items() if name in launch.CHANGEABLE}
        if settings.agent == learners.REMOTE:  # A saved command is never run.
            limits["agent_settings"] = settings.agent_settings
        run = launch.resume(path, **limits)
    else:
        transcript = path / records.TRANSCRIPT
        if transcript.is_file() and not transcript.stat().st_size:  # Killed before its first checkpoint.
            for name in (records.TRANSCRIPT, records.INSTANCES, records.EPISODES):
                (path / name).unlink(missing_ok=True)
        run = launch.start(settings, path)
    return run


def _in_lockstep(batch: Batch, tell: Tell) -> list[Job]:
    """Step the runs together. Returns those to be made alone, because the shared step failed."""
    from agents.lockstep import Lockstep

    going: dict[int, tuple[Job, Run]] = {}

    def end(lane: int, error: BaseException | None = None) -> None:
        job, run = going.pop(lane)
        counters[lane].flush()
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
            going[len(going)] = job, _open(job)
        except Exception as error:
            tell(failure(job, error))
    runs = [run for _, run in going.values()]
    counters = [_Counter(run, tell) for run in runs]
    if not runs:
        return []

    def interrupt() -> None:
        for run in runs:
            run.interrupt()

    with signals.deferred(interrupt):
        try:
            group = Lockstep([run.agent for run in runs], lanes=batch.lanes)
        except ValueError as error:
            for lane in list(going):
                end(lane, BadInput(f"{error}; or lower --lanes"))
        for run, counter in zip(runs, counters, strict=True):
            run.lanes, run.listener = len(runs), counter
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
