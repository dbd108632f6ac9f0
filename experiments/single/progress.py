"""The trackers that show a run: a line of progress, or the dialogue."""

import abc
import shutil
import sys
import time

import env
from experiments.cli.command import discard_output
from experiments.cli.status import StatusLine
from experiments.cli.text import visible
from experiments.records import Steps
from experiments.runs.loop import Run
from experiments.runs.tracker import Tracker
from experiments.storage.logs import STEP_BYTES

PLAIN_SECONDS = 5.0
UNFINISHED_LINE_SECONDS = 2.0
MARGIN = len("teacher |")


class Display(Tracker, abc.ABC):
    """When nobody reads any more, it stops the run."""

    def __init__(self, run: Run) -> None:
        self._run, self._shown_step = run, run.steps

    def observe(self, block: bytearray) -> None:
        try:
            self._show(block)
        except OSError:
            discard_output()
            self._run.interrupt()

    @abc.abstractmethod
    def _show(self, block: bytearray) -> None: ...


class Progress(Display):
    """Shows where the course stands, and the speed."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._stage = run.course.stage
        self._line = run.resources.enter_context(StatusLine(sys.stdout, PLAIN_SECONDS))

    def _show(self, block: bytearray) -> None:
        course = self._run.course
        if self._line.due or course.stage > self._stage:
            rate = (course.steps - self._shown_step) / max(self._line.seconds, 1e-6)
            self._line.show(f"step {course.steps:,}   {course.status()}   {rate:,.0f} steps/s")
            self._shown_step, self._stage = course.steps, course.stage


class Watch(Display):
    """Scrolls the dialogue, with teacher, learner and reward aligned. `rate` slows the run down."""

    def __init__(self, run: Run, rate: float | None) -> None:
        super().__init__(run)
        self._rate, self._shown = rate, time.monotonic()
        self._width = max(20, shutil.get_terminal_size().columns - MARGIN - 1) * STEP_BYTES
        self._waiting = bytearray()
        self._topic = run.course.topic

    def _show(self, block: bytearray) -> None:
        course = self._run.course
        self._waiting += block
        pausing = time.monotonic() - self._shown > UNFINISHED_LINE_SECONDS
        everything = pausing or course.topic != self._topic or course.stopped is not None
        while len(self._waiting) > (0 if everything else self._width):
            end = self._line_end()
            steps = Steps.unpack(self._waiting[:end])
            del self._waiting[:end]
            print(f"{visible(self._topic)}, step {self._shown_step + 1:,}")
            print(env.format_dialogue(steps.teacher, steps.learner, steps.rewards), flush=True)
            self._shown, self._shown_step = time.monotonic(), self._shown_step + len(steps.teacher)
        self._topic = course.topic
        if self._rate is not None:
            time.sleep(min(1.0, len(block) / STEP_BYTES / self._rate))

    def _line_end(self) -> int:
        """A line ends early where the teacher or the learner would else be inside a character of UTF-8."""
        ends = (self._width - back * STEP_BYTES for back in range(4))
        whole = (end for end in ends if all(byte >> 6 != 0b10 for byte in self._waiting[end : end + 2]))
        return next(whole, self._width)
