"""Run agents by seeds side by side, on the curriculum or, with --env ID, in a Gymnasium environment."""

import functools
import sys
from collections.abc import Sequence

from experiments import cli
from experiments.measures import overview
from experiments.sweeping import grid, jobs
from experiments.sweeping.conducting import conduct


def main(argv: Sequence[str] | None = None) -> int:
    return cli.command(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(words: Sequence[str]) -> int:
    sweep, variants, seeds = grid.parse(words, "sweep", __doc__, grid.Sweep(), grid.options_for(words))
    return conduct("sweep", sweep, functools.partial(jobs.plan, variants, seeds), overview.tables)


if __name__ == "__main__":
    sys.exit(main())
