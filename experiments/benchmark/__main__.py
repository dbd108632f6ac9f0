"""Time the teacher, the agents and the commands, each as a ratio to a baseline timed in the same run.

Use an idle machine. The agents' baseline is the published controller in PyTorch, if torch is installed.
"""

import inspect
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from agents.checks import require_known, require_number
from experiments.benchmark import learning, lessons, scaling, teaching
from experiments.benchmark.bench import Bench
from experiments.benchmark.figures import HEADING, Figure
from experiments.cli.command import command
from experiments.cli.flags import Flag, parse

Section = Callable[[Bench], Iterator[Figure]]

TARGETS: dict[str, Section] = {
    "teacher": teaching.teacher,
    "controller": learning.controller,
    "gradual": learning.gradual,
    "schooled": learning.schooled,
    "nec": learning.nec,
    "loop": teaching.loop,
    "start": learning.start,
    "turns": lessons.turns,
    "scaling": scaling.scaling,
}
SECTIONS = TARGETS | {
    "memory": learning.memory,
    "workers": scaling.workers,
    "batched": learning.batched,
    "agents": learning.each_agent,
    "interfaces": teaching.interfaces,
    "commands": scaling.commands,
    "tasks": teaching.tasks,
    "tower": lessons.tower,
    "exam": lessons.exam,
    "probes": lessons.probes,
    "files": lessons.files,
    "atari": learning.atari,
    "library": learning.library,
}
GROUPS = {"targets": tuple(TARGETS), "all": tuple(SECTIONS)}


@dataclass(frozen=True)
class Flags:
    """What to time."""

    sections: Annotated[tuple[str, ...], Flag("NAME")] = ("all",)
    """Sections from the list above, or the groups targets (teacher to scaling) and all."""
    size: float = 1.0
    """Multiplies the sizes of the jobs. The targets hold, and are shown, only at 1."""
    device: Literal["cpu", "gpu", "tpu"] = "cpu"
    """The agents' JAX back end. The baseline stays on the CPU."""
    cpu_time: bool = False
    """Count CPU time, and leave out the baseline. It shows how time grows even on a busy machine."""
    exam: Annotated[tuple[Path, ...], Flag("FILE")] = ()
    """The problems for the section schooled. Without it, the sample."""

    def __post_init__(self) -> None:
        require_number("--size", self.size, least=1e-4, most=100)
        for name in self.sections:
            require_known("section", name, [*GROUPS, *SECTIONS])


@command
def main(words: Sequence[str]) -> None:
    listing = "\n\n".join(f"{name}: {inspect.getdoc(section)}" for name, section in SECTIONS.items())
    flags = parse(Flags, words, "benchmark", f"{__doc__}\n{listing}")
    with tempfile.TemporaryDirectory(prefix="commai-benchmark-") as folder:
        bench = Bench(
            Path(folder), flags.size, flags.device, flags.cpu_time, [each.resolve() for each in flags.exam]
        )
        bench.require_device()
        for name in dict.fromkeys(each for word in flags.sections for each in GROUPS.get(word, (word,))):
            print(f"\n### {name}\n\n{inspect.getdoc(SECTIONS[name])}\n\n{HEADING}", flush=True)
            for figure in SECTIONS[name](bench):
                shown = figure if flags.size == 1 else replace(figure, at_least=None, at_most=None)
                print(shown.line(), flush=True)


if __name__ == "__main__":
    sys.exit(main())
