"""The one run loop. The course makes the steps, and trackers beside it record and show them."""

import contextlib
import time
from types import TracebackType
from typing import Any, Self

import env
from experiments.cli import signals
from experiments.cli.errors import LearnerError
from experiments.runs.course import Course
from experiments.runs.recorder import Recorder
from experiments.runs.tracker import Tracker

# The clock decides when trackers are called, never what happens in a run.
PAUSE_SECONDS = 0.05
LONGEST_STRIDE = 2048


class Run:
    """A run under way. `experiments.launch` makes one.

    Call `finish`, or step it yourself:

        with run:
            while run.stopped is None:
                run.advance(run.agent.step(*run.inputs))
    """

    def __init__(self, course: Course, recorder: Recorder) -> None:
        self.course, self.settings, self.path = course, course.settings, course.folder
        self.agent = course.learner.stepper
        self.recorder = recorder
        self.trackers: list[Tracker] = [recorder]
        self.resources = contextlib.ExitStack()
        """What it lets go of at its end: the learner, the course and the folder."""
        self._closed = False
        self._stride, self._paused, self._paused_at = 1, time.monotonic(), course.steps
        self._pause_at: float = 0

    @property
    def inputs(self) -> tuple[Any, ...]:
        return self.course.inputs

    @property
    def steps(self) -> int:
        return self.course.steps

    @property
    def stopped(self) -> str | None:
        return self.course.stopped

    def begin(self) -> Self:
        """Act on the limits before the first step. That may probe the learner, which may fail."""
        try:
            self._apply_limits()
        except BaseException as error:
            self.close(error)
            raise
        return self

    def advance(self, reply: Any) -> None:
        if self.course.advance(reply) or self.course.steps >= self._pause_at:
            self._pause()

    def finish(self) -> None:
        """Run to the end and save. After a signal it saves, then raises `KeyboardInterrupt`."""
        course, step, advance = self.course, self.agent.step, self.course.advance
        with signals.caught(self.interrupt), self:
            try:
                while course.stopped is None:
                    # As `self.advance`, less a call that takes a tenth of the time.
                    if advance(step(*course.inputs)) or course.steps >= self._pause_at:
                        self._pause()
            except SystemExit:
                raise LearnerError(
                    f"the learner or its task called sys.exit at step {self.steps + 1:,}"
                ) from None
            except env.IllegalReply as error:  # Of a learner that takes whole turns.
                raise LearnerError(
                    f"the learner's reply at step {self.steps + 1:,} is illegal: {error}"
                ) from None

    def interrupt(self) -> None:
        self.course.stopped = self.stopped or "interrupted"

    def close(self, error: BaseException | None = None) -> None:
        """Stop, and close the trackers and the resources. A second call does nothing."""
        if self._closed:
            return
        self._closed = True
        # Ctrl-C reaches a learner's own process too, so its death is then no failure.
        by_signal = isinstance(error, LearnerError) and self.stopped == "interrupted"
        if error is None:
            self.interrupt()
        else:
            self.course.stopped = (
                "interrupted" if by_signal or isinstance(error, KeyboardInterrupt) else "error"
            )
        with self.resources:
            for tracker in self.trackers:
                self.resources.callback(tracker.close, error)
            self._tell_trackers()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close(error)

    def _pause(self) -> None:
        """The work that is not done at every step."""
        now, count = time.monotonic(), self.steps - self._paused_at
        fitting = 1 + int(count * PAUSE_SECONDS / (now - self._paused + 1e-6))
        self._stride = min(LONGEST_STRIDE, 2 * self._stride, fitting)  # Slow steps may follow quick ones.
        self._paused, self._paused_at = now, self.steps
        ahead = self._apply_limits()
        self._tell_trackers()
        self._pause_at = self.steps + min(
            self._stride, ahead, *(each.steps_ahead() for each in self.trackers)
        )

    def _apply_limits(self) -> float:
        ahead, last = self.course.apply_limits(), self.settings.max_steps
        if last is None:
            return ahead
        if self.steps >= last and self.stopped in (None, "interrupted"):
            self.course.stopped = "max-steps"
        return min(ahead, last - self.steps)

    def _tell_trackers(self) -> None:
        block = self.course.take_transcript()
        for tracker in self.trackers:
            tracker.observe(block)
