"""Print the hidden definitions of a tower's commands. No learner is ever told them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import env
from agents.checks import require_count
from experiments.cli.command import command
from experiments.cli.flags import parse
from experiments.cli.tables import Format, Row, Table, render
from experiments.settings import LAST_SEED


@dataclass(frozen=True)
class Flags(env.Tower):
    """Which tower, and how it is printed."""

    seed: int = 0
    """The seed of the run, which draws the world."""
    format: Format = "text"
    """How the table is printed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("--seed", self.seed, 0, LAST_SEED)


@command
def main(words: Sequence[str]) -> None:
    flags = parse(Flags, words, "tower", __doc__)
    rows = []
    for task, each in zip(flags.tasks, flags.world(flags.seed).commands, strict=True):
        cells = {"task": task, "name": each.name, "definition": each.definition}
        values = {**cells, "level": each.level, "operations": each.operations, "parts": " ".join(each.parts)}
        rows.append(Row(values, cells | {"operations": f"{each.operations:,}"}))
    print(render([Table("tower definitions", rows)], flags.format), end="")


if __name__ == "__main__":
    sys.exit(main())
