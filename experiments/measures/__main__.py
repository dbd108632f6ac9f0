"""Print the measures of the runs and sweeps in these folders."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from agents.checks import require_count
from experiments.cli.command import command
from experiments.cli.errors import BadInput
from experiments.cli.flags import Flag, parse
from experiments.cli.tables import Format, render
from experiments.measures import collection, overview


@dataclass(frozen=True)
class Flags:
    """Which runs to measure, and how."""

    folders: Annotated[tuple[Path, ...], Flag("DIR", positional=True)]
    """Run folders, or folders that hold runs at any depth."""
    format: Format = "text"
    """How the tables are printed."""
    target_return: Annotated[tuple[float, ...], Flag("R")] = ()
    """For control runs: count the steps until the last episodes average each of these."""
    target_episodes: int | None = None
    """How many episodes an average covers. Without it, as many as in the run."""

    def __post_init__(self) -> None:
        if self.target_episodes is not None:
            require_count("--target-episodes", self.target_episodes, 1)
        if not all(map(math.isfinite, self.target_return)):
            raise BadInput("--target-return takes finite numbers")


@command
def main(words: Sequence[str]) -> None:
    flags = parse(Flags, words, "measures", __doc__)
    tables = overview.tables(collection.find(flags.folders), flags.target_return, flags.target_episodes)
    print(render(tables, flags.format), end="")


if __name__ == "__main__":
    sys.exit(main())
