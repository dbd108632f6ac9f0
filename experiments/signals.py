"""Ctrl-C and SIGTERM stop a run between two steps, where it can be saved."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator

# Launchers that forward signals deliver one Ctrl-C twice, so a repeat counts only after this long.
REPEAT_SECONDS = 1.0


class Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


@contextlib.contextmanager
def handled(handler: Callable[[int], None]) -> Iterator[None]:
    """Send SIGINT and SIGTERM to the handler. Python allows that in the main thread only."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    previous = {
        number: signal.signal(number, lambda number, _: handler(number))
        for number in (signal.SIGINT, signal.SIGTERM)
        if in_main_thread
    }
    try:
        yield
    finally:
        for number, old in previous.items():
            signal.signal(number, signal.SIG_DFL if old is None else old)


@contextlib.contextmanager
def deferred(ask_to_stop: Callable[[], None]) -> Iterator[None]:
    """Call `ask_to_stop` at a signal and raise `Interrupted` after the block; at a second one, at once."""
    received: list[tuple[int, float]] = []

    def handler(number: int) -> None:
        received.append((number, time.monotonic()))
        ask_to_stop()
        if received[-1][1] - received[0][1] > REPEAT_SECONDS:
            raise Interrupted(number)

    with handled(handler):
        yield
    if received:
        raise Interrupted(received[0][0])
