"""The tracker that writes a run's folder: its logs, its checkpoint and its result."""

import math
import time
from typing import Any

from experiments.cli.errors import BadInput, LearnerError
from experiments.runs.course import Course
from experiments.runs.provenance import Provenance
from experiments.runs.tracker import Tracker
from experiments.settings import to_dict
from experiments.storage import checkpoint, results
from experiments.storage.folder import CHECKPOINT, RESULT, SCALARS, TRANSCRIPT, write_atomically
from experiments.storage.logs import Lines, Log
from experiments.user_code import generators

CHECKPOINT_SECONDS = 3.0
CHECKPOINT_SHARE = 0.02
"""The most of its time that a process spends on checkpoints."""
SCALARS_EVERY = 100
"""The steps between two rows of the learner's own numbers."""


class Recorder(Tracker):
    def __init__(self, course: Course, provenance: Provenance) -> None:
        self._course, self.provenance = course, provenance
        self._transcript = Log(course.folder / TRANSCRIPT)
        self._scalars = Lines(course.folder / SCALARS)
        self._logs = (self._transcript, self._scalars, *course.logs)
        self.saved_at = course.steps
        """The step of the checkpoint on disk."""
        self.lanes = 1
        """How many runs take turns in this process, and so share its time for checkpoints."""
        self._due = time.monotonic() + CHECKPOINT_SECONDS

    def begin(self) -> None:
        """Write the first files. The checkpoint leads, so that a run killed at any moment can go on."""
        self._write_checkpoint()
        self._flush()
        self._write_result()

    def reopen(self, saved: dict[str, Any]) -> None:
        """Go on from a checkpoint that the course has come back to. Nothing is written unless all fits."""
        if self._course.hash.hexdigest() != saved["transcript_sha256"]:
            raise BadInput(f"{self._transcript.path} is damaged: it is not the checkpoint's transcript")
        for log in self._logs:
            log.reopen(*saved["logs"].get(log.path.name, (0, 0)))
        self._write_result()

    def observe(self, block: bytearray) -> None:
        self._transcript.buffer += block
        if block and self._course.steps % SCALARS_EVERY == 0:
            self._log_scalars()
        if self._course.stopped is not None:
            return
        for log in self._logs:
            log.spill()
        every = self._course.settings.checkpoint_every
        if self._course.steps % every == 0 if every else time.monotonic() >= self._due:
            self._save()

    def steps_ahead(self) -> float:
        course = self._course
        periods = course.settings.checkpoint_every, course.learner.logs is not None and SCALARS_EVERY
        return min((every - course.steps % every for every in periods if every), default=math.inf)

    def close(self, error: BaseException | None) -> None:
        """After an error the results are kept, but the learner is in no state for a checkpoint."""
        if error is not None:
            return self._keep_results(error)
        try:
            self._save()
        except BaseException as failure:
            self._course.stopped = "interrupted" if isinstance(failure, KeyboardInterrupt) else "error"
            self._keep_results(failure)
            raise

    def _log_scalars(self) -> None:
        if (learner := self._course.learner.logs) is None or not (given := learner.scalars()):
            return
        try:
            numbers = {str(name): float(value) for name, value in given.items() if name != "step"}
        except (AttributeError, TypeError, ValueError):
            raise LearnerError(f"scalars() must return a dict of numbers, not {given!r:.80}") from None
        self._scalars.add({"step": self._course.steps, **numbers})

    def _save(self) -> None:
        began = time.monotonic()
        self._flush()
        self._write_checkpoint()
        self._write_result()
        now = time.monotonic()
        self._due = now + max(CHECKPOINT_SECONDS, (now - began) * self.lanes / CHECKPOINT_SHARE)

    def _keep_results(self, error: BaseException) -> None:
        self._flush()
        self._write_result(f"{type(error).__name__}: {error}" if self._course.stopped == "error" else None)

    def _flush(self) -> None:
        for log in self._logs:
            log.flush()

    def _position(self) -> dict[str, Any]:
        return {"steps": self._course.steps, "transcript_sha256": self._course.hash.hexdigest()}

    def _write_checkpoint(self) -> None:
        course, settings, agent = self._course, self._course.settings, None
        # At step 0 the settings make the agent, and its arrays need not be fetched.
        if (
            course.learner.saves is not None
            and not settings.evaluate
            and (course.steps or settings.agent_from)
        ):
            agent = {"state": course.learner.saves.get_state()}
            if self.provenance.modules:
                agent["generators"] = generators.get_state()
        data = {
            **self._position(),
            "settings": to_dict(settings),
            "logs": {log.path.name: [log.size, log.checksum] for log in self._logs},
            "agent": agent,
            **self.provenance.get_state(),
            **course.get_state(),
            **course.evaluated,
        }
        write_atomically(course.folder / CHECKPOINT, checkpoint.encode(data))
        self.saved_at = course.steps

    def _write_result(self, error: str | None = None) -> None:
        course = self._course
        ending = {"stopped": course.stopped, "error": error, "settings": to_dict(course.settings)}
        results.write(
            course.folder / RESULT, self._position() | ending | self.provenance.summary() | course.summary()
        )
