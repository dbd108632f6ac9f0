"""The commands, and the Python interface to runs: `notebook`, `launch`, `records` and `settings`."""

import os
import signal
import sys

# `python -m` imports this package before the command, whose own imports take a while. Until the command
# handles signals itself nothing has been written, so Ctrl-C just ends the process, without a traceback.
if sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)].removeprefix("-m").startswith(f"{__name__}."):
    for _number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(_number, lambda number, _: os._exit(128 + number))
