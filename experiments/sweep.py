"""Run agents by seeds side by side, on the curriculum or, with --env ID, in a Gymnasium environment."""

import functools
import sys
from collections.abc import Sequence

from experiments.cli.command import command
from experiments.measures import overview
from experiments.sweeping import grid, jobs
from experiments.sweeping.supervision import supervise


@command
def main(words: Sequence[str]) -> int:
    chosen = grid.parse(words, "sweep", __doc__, grid.kind_of(words))
    plan = functools.partial(jobs.plan, chosen.variants, chosen.seeds)
    return supervise("sweep", chosen, plan, overview.tables)


if __name__ == "__main__":
    sys.exit(main())
