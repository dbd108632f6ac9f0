"""Runs a command, and writes its seconds, CPU seconds and peak bytes to the file `usage`.

A child's peak memory starts from its parent's, so this parent imports next to nothing.
"""

import os
import sys
import time

if __name__ == "__main__":
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
    seconds, unit = time.perf_counter() - began, 1 if sys.platform == "darwin" else 1024
    with open("usage", "w") as file:
        print(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit, file=file)
    sys.exit(status != 0)
