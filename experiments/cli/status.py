"""A line of progress: rewritten in place in a terminal, and printed now and then elsewhere."""

import time
from typing import Any, Self, TextIO

from experiments.cli.text import visible

LIVE_SECONDS = 0.2


class StatusLine:
    def __init__(self, file: TextIO, plain_seconds: float) -> None:
        self._file, self._plain_seconds = file, plain_seconds
        self._live: Any = None
        self._shown = time.monotonic()

    def __enter__(self) -> Self:
        if self._file.isatty():
            from rich.console import Console
            from rich.live import Live

            if (console := Console(file=self._file, soft_wrap=True)).is_interactive:
                self._live = Live(console=console, auto_refresh=False, transient=True)
                self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live is not None:
            self._live.stop()

    @property
    def seconds(self) -> float:
        """Since the line was last shown."""
        return time.monotonic() - self._shown

    @property
    def due(self) -> bool:
        return self.seconds >= (self._plain_seconds if self._live is None else LIVE_SECONDS)

    def show(self, line: str) -> None:
        self._shown = time.monotonic()
        if self._live is None:
            print(visible(line), file=self._file, flush=True)
        else:
            from rich.text import Text

            self._live.update(Text(visible(line), no_wrap=True, overflow="ellipsis"), refresh=True)
