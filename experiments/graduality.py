"""Measure graduality: each task's steps and mistakes after the tasks before it, over those from scratch."""

import sys
from collections.abc import Sequence

from experiments.cli.command import command
from experiments.settings import CurriculumSettings
from experiments.sweeping import grid, studies
from experiments.sweeping.supervision import supervise


@command
def main(words: Sequence[str]) -> None:
    chosen = grid.parse(
        words, "graduality", __doc__, CurriculumSettings, studies.GradualitySweep, **studies.IN_ORDER
    )
    supervise(studies.graduality(chosen))


if __name__ == "__main__":
    sys.exit(main())
