"""Timing processes, and the two baselines: an empty method call, and the controller in PyTorch."""

import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from experiments import records
from experiments.benchmark import stopwatch
from experiments.cli.errors import BadInput, LearnerError

T = TypeVar("T")
BASELINE_STEPS = 3000
NEVER = 10**9
PATIENT = ("--patience", NEVER)


class Finished(NamedTuple):
    """A process that has ended."""

    seconds: float
    megabytes: float
    """Its peak resident memory."""
    output: str
    folder: Path
    """Where it ran."""

    @property
    def result(self) -> dict[str, Any]:
        return records.read(self.folder / "out").result


@dataclass
class Bench:
    """Runs the measured processes, each in a new folder under `folder`."""

    folder: Path
    size: float = 1
    device: str = "cpu"
    cpu_time: bool = False
    exam: Sequence[Path] = ()
    _baseline = (-float("inf"), 0.0)
    """When it was last taken, and what it gave."""

    def now(self) -> float:
        return time.process_time() if self.cpu_time else time.perf_counter()

    def require_device(self) -> None:
        if self.device != "cpu":
            try:
                self.command("curriculum", "--agent", "silent", "--max-steps", 0)
            except LearnerError as error:
                raise BadInput(str(error).rpartition("error: ")[2]) from None

    def sized(self, steps: int) -> int:
        return max(1, round(steps * self.size))

    def sizes(self, usual: int, least: int = 1) -> tuple[int, int]:
        """The usual size of a job, and ten times that."""
        return (small := max(least, self.sized(usual))), 10 * small

    def python(self, *words: object, typed: str = "", **variables: str) -> Finished:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        (folder / "input").write_text(typed)
        # The packages may be in a checkout, and not installed.
        path = [str(Path(__file__).resolve().parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(path)} | variables
        command = [sys.executable, "-I", "-S", stopwatch.__file__, sys.executable, *map(str, words)]
        with (
            open(folder / "input") as source,
            open(folder / "output", "w") as sink,
            subprocess.Popen(
                command, stdin=source, stdout=sink, stderr=sink, cwd=folder, env=environment, process_group=0
            ) as process,
        ):
            try:
                failed = process.wait()
            except BaseException:
                os.killpg(process.pid, signal.SIGTERM)
                raise
        output = (folder / "output").read_text(errors="replace")
        if failed:
            cause = output.strip().rpartition("\n")[2]
            raise LearnerError(f"python {' '.join(map(str, words)):.200} failed: {cause}")
        wall, cpu, peak = map(float, (folder / "usage").read_text().split())
        return Finished(cpu if self.cpu_time else wall, peak / 1e6, output, folder)

    def module(self, name: str, *words: object, typed: str = "") -> Finished:
        return self.python("-m", f"experiments.{name}", *words, typed=typed)

    def command(self, name: str, *flags: object, **variables: str) -> Finished:
        """A command that makes runs, from its start to its exit."""
        words = "-m", f"experiments.{name}", *flags, "--device", self.device, "--out", "out"
        return self.python(*words, typed="", **variables)

    def warm(self, name: str, *flags: object) -> Finished:
        """The same, after a run of one step has filled the compile cache."""
        self.command(name, *flags, "--max-steps", 1)
        return self.command(name, *flags)

    def in_process(self, name: str, *arguments: object) -> tuple[Any, float]:
        """What a function of `in_process` returns in a process of its own, and that process's megabytes."""
        done = self.module("benchmark.in_process", name, json.dumps([self.cpu_time, self.device, *arguments]))
        return json.loads(done.output.splitlines()[-1]), done.megabytes

    def beside_baseline(self, work: Callable[[], T]) -> tuple[T, float | None]:
        """The work's result, and the PyTorch baseline's steps a second: the mean of before and after."""
        if importlib.util.find_spec("torch") is None or self.cpu_time:
            return work(), None
        before, result = self._baseline_rate(), work()
        return result, (before + self._baseline_rate()) / 2

    def _baseline_rate(self) -> float:
        if time.monotonic() - self._baseline[0] > 0.1:
            done = self.module("benchmark.torch_controller", self.sized(BASELINE_STEPS))
            self._baseline = time.monotonic(), float(done.output.split()[-1])
        return self._baseline[1]


class _Idle:
    def step(self, reply: int) -> None:
        pass


def seconds_to_step(stepper: Any, replies: Iterable[int]) -> float:
    """In CPU time: these loops never wait, and are short enough for another process to distort."""
    began = time.thread_time()
    for reply in replies:
        stepper.step(reply)
    return time.thread_time() - began


def best_of_three(measure: Callable[..., Sequence[float]], *arguments: Any) -> list[float]:
    return [min(each) for each in zip(*(measure(*arguments) for _ in range(3)), strict=True)]


def empty_call(count: int = 100_000) -> float:
    """The seconds of a call to an empty method, in the loop that times the teacher."""
    return min(seconds_to_step(_Idle(), bytes(count)) for _ in range(3)) / count
