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
    chosen = grid.parse(words, "sweep", __doc__, grid.Sweep(), grid.options_for(words))
    plan = functools.partial(jobs.plan, chosen.variants, chosen.seeds)
    return conduct("sweep", chosen, plan, overview.tables)


if __name__ == "__main__":
    sys.exit(main())
