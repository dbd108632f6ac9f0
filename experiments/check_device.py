"""Check a device: the agents' tests pass on it, each agent's runs repeat, and lockstep is fast enough.

Run it from a checkout, with the test extra. It exits with 1 if a check fails.
"""

import functools
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import agents as registry
from agents.checks import require_count, require_known
from experiments.benchmark.bench import Bench
from experiments.benchmark.learning import batched_rate
from experiments.cli.command import command
from experiments.cli.errors import BadInput, LearnerError
from experiments.cli.flags import Flag, parse
from experiments.storage.folder import CHECKPOINT

TESTS = Path(__file__).resolve().parents[1] / "tests" / "agents"
BATCHED = ("controller", "dqn", "nec")
H100_RATE = 40_000


@dataclass(frozen=True)
class Flags:
    """What to check."""

    device: Literal["cpu", "gpu", "tpu"] = "gpu"
    """The JAX back end to check."""
    tests: bool = True
    """Run the agents' tests, with every agent on the device."""
    agents: Annotated[tuple[str, ...], Flag("NAME")] = tuple(registry.SETTINGS)
    """The agents whose runs must repeat. The rate is taken if controller is among them."""
    steps: int = 1000
    """The length of those runs. The rate is taken over ten times as many."""
    lanes: int = 256
    """Seeds in lockstep in each process, for the rate."""
    workers: int = 1
    """Processes that share the device, for the rate."""
    rate: int = H100_RATE
    """The least steps a second in all. The default is the aim for an H100."""

    def __post_init__(self) -> None:
        for name in ("steps", "lanes", "workers", "rate"):
            require_count(f"--{name}", getattr(self, name))
        for name in self.agents:
            require_known("agent", name, registry.SETTINGS)


@command
def main(words: Sequence[str]) -> int:
    flags = parse(Flags, words, "check_device", __doc__)
    if flags.tests and not TESTS.is_dir():
        raise BadInput("the tests come only with a checkout: run this there, or pass --no-tests")
    failures = 0
    with tempfile.TemporaryDirectory(prefix="commai-check-") as folder:
        bench = Bench(Path(folder), device=flags.device)
        bench.require_device()
        for name, check in _checks(bench, flags):
            try:
                passed, found = check()
            except LearnerError as error:
                passed, found = False, str(error)
            failures += not passed
            print(f"{'ok    ' if passed else 'FAILED'}  {name}: {found}", flush=True)
    return int(failures > 0)


def _checks(bench: Bench, flags: Flags) -> Iterator[tuple[str, Callable[[], tuple[bool, str]]]]:
    repeats = functools.partial(functools.partial, _repeats, bench, flags.steps)
    if flags.tests:
        yield f"COMMAI_TEST_DEVICE={flags.device} pytest tests/agents", lambda: _tests(bench)
    for name in flags.agents:
        yield f"{name} on the curriculum", repeats("curriculum", "--agent", name)
        if name in registry.CONTROL_SETTINGS:
            yield f"{name} on CartPole", repeats("control", "--agent", name)
        if name in BATCHED:
            grid = "--agents", name, "--seeds", 0, 1, 2, "--batched", "--workers", 1
            yield f"{name} in lockstep", repeats("sweep", *grid)
    if "controller" in flags.agents:
        yield f"{flags.workers * flags.lanes} seeds of controller in lockstep", lambda: _rate(bench, flags)


def _tests(bench: Bench) -> tuple[bool, str]:
    parallel = "--numprocesses", "auto", "--maxprocesses", 8  # Most of their time is the compiler's.
    done = bench.python("-m", "pytest", "-q", *parallel, TESTS, COMMAI_TEST_DEVICE=bench.device)
    return True, done.output.splitlines()[-1]


def _repeats(bench: Bench, steps: int, name: str, *flags: object) -> tuple[bool, str]:
    """Whether two runs end in the same checkpoint, with its weights and its transcript's hash.

    The second compiles afresh, since a compiler's own choices could part them.
    """
    saved = []
    for cache in ("true", "false"):
        done = bench.command(name, *flags, "--max-steps", steps, JAX_ENABLE_COMPILATION_CACHE=cache)
        saved.append([path.read_bytes() for path in sorted(done.folder.rglob(CHECKPOINT))])
    same = saved[0] == saved[1] != []
    return same, f"two runs of {steps:,} steps {'are the same' if same else 'differ'}"


def _rate(bench: Bench, flags: Flags) -> tuple[bool, str]:
    speed = batched_rate(bench, flags.lanes, 10 * flags.steps, flags.workers)
    return (
        speed >= flags.rate,
        f"{speed:,.0f} steps a second in all, whole process; the aim is {flags.rate:,}",
    )


if __name__ == "__main__":
    sys.exit(main())
