"""Share out a machine's accelerators: its GPUs go to the processes in turn, and a TPU admits one at a time.

The processes agree through lock files, so this holds for a cluster's workers and for two sweeps as well.
"""

import contextlib
import functools
import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import filelock

from experiments.cli.errors import BadInput

VISIBLE_GPUS = "CUDA_VISIBLE_DEVICES"


@functools.cache
def count(device: str) -> int:
    """Asked of another process, since one that has opened a device may keep the workers from it."""
    if device == "cpu":
        return 1
    program = f"import agents.devices; print(len(agents.devices.available({device!r})))"
    answer = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    if answer.returncode:
        raise BadInput(answer.stderr.strip().rpartition("\n")[2].removeprefix("ValueError: "))
    return int(answer.stdout.split()[-1])


@contextlib.contextmanager
def claimed(device: str) -> Iterator[None]:
    """Hold this process's place at the device. Enter it before JAX starts a back end."""
    with contextlib.ExitStack() as stack:
        if device == "tpu":
            stack.enter_context(_lock("tpu"))
        gpus = _visible_gpus() if device == "gpu" else []
        for turn, gpu in enumerate(itertools.cycle(gpus)):
            with contextlib.suppress(filelock.Timeout):
                stack.enter_context(
                    _lock(f"gpu-{gpu.replace('/', '-')}-{turn // len(gpus)}").acquire(timeout=0)
                )
                os.environ[VISIBLE_GPUS] = gpu
                break
        yield


def _visible_gpus() -> list[str]:
    if visible := os.environ.get(VISIBLE_GPUS):
        return visible.split(",")
    try:
        return list(map(str, range(count("gpu"))))
    except BadInput:  # Each run reports it.
        return []


def _lock(name: str) -> filelock.BaseFileLock:
    return filelock.FileLock(Path(tempfile.gettempdir(), f"commai-{os.getuid()}-{name}.lock"))
