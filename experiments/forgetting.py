"""Measure forgetting: each task's steps in a second pass, with new draws, over its steps in the first."""

import sys
from collections.abc import Sequence

from experiments.cli.command import command
from experiments.settings import CurriculumSettings
from experiments.sweeping import grid, studies
from experiments.sweeping.supervision import supervise


@command
def main(words: Sequence[str]) -> None:
    supervise(
        studies.forgetting(grid.parse(words, "forgetting", __doc__, CurriculumSettings, **studies.IN_ORDER))
    )


if __name__ == "__main__":
    sys.exit(main())
