"""Print the measures of the runs and sweeps in these folders."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import Positional, arg

from experiments import cli
from experiments.errors import BadInput
from experiments.measures import collection, overview
from experiments.measures.tables import Format, render
from experiments.settings import require_count


@dataclass(frozen=True)
class Flags:
    folders: Annotated[Positional[tuple[Path, ...]], arg(metavar="DIR [DIR ...]")]
    """Run folders, or folders that hold runs at any depth."""
    format: Format = "text"
    """How the tables are printed."""
    target_return: Annotated[tuple[float, ...], arg(metavar="R [R ...]")] = ()
    """For control runs: count the steps until the last episodes average each of these."""
    target_episodes: Annotated[int | None, arg(metavar="N")] = None
    """How many episodes an average covers. Without it, as many as in the run."""

    def __post_init__(self) -> None:
        if self.target_episodes is not None:
            require_count("--target-episodes", self.target_episodes, 1)
        if not all(map(math.isfinite, self.target_return)):
            raise BadInput("--target-return takes finite numbers")


def main(argv: Sequence[str] | None = None) -> int:
    return cli.command(lambda: _run(argv))


def _run(argv: Sequence[str] | None) -> None:
    flags = cli.parse(Flags, argv, prog="python -m experiments.measures", description=__doc__)
    tables = overview.tables(collection.find(flags.folders), flags.target_return, flags.target_episodes)
    print(render(tables, flags.format), end="")


if __name__ == "__main__":
    sys.exit(main())
