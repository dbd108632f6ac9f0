"""Ctrl-C and SIGTERM: they are never lost, and they stop a run between two steps, where it can be saved."""

import contextlib
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from experiments.cli.errors import Failure

# Launchers that forward signals deliver one Ctrl-C twice, so a repeat counts only after this long.
REPEAT_SECONDS = 1.0

_received: list[tuple[int, float]] = []
"""The number and time of each signal, until the outermost `caught` block ends."""


class Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


def exit_code(error: KeyboardInterrupt) -> int:
    return 128 + (error.number if isinstance(error, Interrupted) else signal.SIGINT)


def check() -> None:
    """Raise `Interrupted` if a signal has come. It may have come at a bad moment, or been swallowed."""
    if _received:
        raise Interrupted(_received[0][0])


@contextlib.contextmanager
def caught(ask_to_stop: Callable[[], None] = check) -> Iterator[None]:
    """Call `ask_to_stop` at a signal, and raise `Interrupted` after the block, or at a second one."""

    def handler(number: int, frame: FrameType | None) -> None:
        _received.append((number, time.monotonic()))
        if _received[-1][1] - _received[0][1] > REPEAT_SECONDS:
            check()
        # An extension module that is interrupted as it loads prints a traceback. The next `check` acts.
        elif len(_received) == 1 and not (ask_to_stop is check and _is_importing(frame)):
            ask_to_stop()

    def report_unraisable(report: Any) -> None:  # As from a callback of the garbage collector.
        if not isinstance(report.exc_value, Interrupted):
            unraisablehook(report)

    if threading.current_thread() is not threading.main_thread():  # Python gives signals to no other.
        yield
        return
    outermost = sys.unraisablehook.__module__ != __name__
    unraisablehook, sys.unraisablehook = sys.unraisablehook, report_unraisable
    previous = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        for number in previous:
            signal.signal(number, handler)
        if _received:
            ask_to_stop()
        yield
        check()
    except Exception as error:
        if not isinstance(error, Failure):
            check()  # A library may turn the interruption into an error of its own.
        raise
    finally:
        for number, old in previous.items():
            signal.signal(number, signal.SIG_DFL if old is None else old)
        sys.unraisablehook = unraisablehook
        if outermost:
            _received.clear()


def _is_importing(frame: FrameType | None) -> bool:
    return any(
        each.f_globals.get("__name__") == "importlib._bootstrap" for each, _ in traceback.walk_stack(frame)
    )
