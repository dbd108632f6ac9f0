"""What a person sees during a run: a live line in a terminal, plain lines elsewhere, or the dialogue."""

import shutil
import sys
import time
from typing import TYPE_CHECKING, Any

import env
from experiments.cli import discard_output
from experiments.records import STEP_BYTES, Steps
from experiments.text import visible

if TYPE_CHECKING:
    from rich.live import Live

LIVE_SECONDS = 0.2
PLAIN_SECONDS = 5.0
UNFINISHED_LINE_SECONDS = 2.0
MARGIN = len("teacher |")


class Progress:
    """Listens to a run, and shows its `status()` with its speed."""

    def __init__(self, run: Any) -> None:
        self._run = run
        self._live: Live | None = None
        self._stage = run.stage
        self._shown = time.monotonic()
        self._shown_step = run.steps

    def __enter__(self) -> None:
        self._run.listener = self._listen
        if sys.stdout.isatty():
            from rich.console import Console
            from rich.live import Live

            if (console := Console()).is_interactive:
                self._live = Live(console=console, auto_refresh=False, transient=True)
                self._live.start()
                self._show(self._run.status())

    def __exit__(self, *_: object) -> None:
        if self._live is not None:
            self._live.stop()

    def _listen(self, block: bytearray) -> None:
        try:
            self.hear(block)
        except OSError:
            discard_output()
            self._run.interrupt()

    def hear(self, block: bytearray) -> None:
        run, now = self._run, time.monotonic()
        waited = now - self._shown
        if waited >= (LIVE_SECONDS if self._live else PLAIN_SECONDS) or run.stage > self._stage:
            rate = (run.steps - self._shown_step) / max(waited, 1e-6)
            self._show(f"step {run.steps:,}   {run.status()}   {rate:,.0f} steps/s")
            self._shown, self._shown_step, self._stage = now, run.steps, run.stage

    def _show(self, line: str) -> None:
        if self._live is None:
            print(visible(line), flush=True)
        else:
            from rich.text import Text

            self._live.update(Text(visible(line), no_wrap=True, overflow="ellipsis"), refresh=True)


class Watch(Progress):
    """Scrolls the dialogue, with teacher, learner and reward aligned."""

    def __init__(self, run: Any, rate: float | None) -> None:
        super().__init__(run)
        self._rate = rate
        self._width = max(20, shutil.get_terminal_size().columns - MARGIN - 1) * STEP_BYTES
        self._waiting = bytearray()
        self._tally = run.tally

    def __enter__(self) -> None:
        self._run.listener = self._listen

    def __exit__(self, *_: object) -> None:
        self._print(everything=True)

    def hear(self, block: bytearray) -> None:
        if self._run.tally is not self._tally:
            self._print(everything=True)
            self._tally = self._run.tally
        self._waiting += block
        self._print(everything=time.monotonic() - self._shown > UNFINISHED_LINE_SECONDS)
        if self._rate is not None:
            time.sleep(min(1.0, len(block) / STEP_BYTES / self._rate))

    def _print(self, everything: bool) -> None:
        while len(self._waiting) >= (1 if everything else self._width):
            steps = Steps.unpack(self._waiting[: self._width])
            del self._waiting[: self._width]
            print(f"{visible(self._tally.name)}, step {self._shown_step + 1:,}")
            print(env.format_dialogue(steps.teacher, steps.learner, steps.rewards), flush=True)
            self._shown, self._shown_step = time.monotonic(), self._shown_step + len(steps.teacher)
