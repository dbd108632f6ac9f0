"""Run agents by seeds side by side, on the curriculum or, with --env ID, in a Gymnasium environment."""

import sys
from collections.abc import Sequence

from experiments.cli.command import command
from experiments.cli.flags import peek
from experiments.settings import ControlSettings
from experiments.sweeping import grid, studies
from experiments.sweeping.supervision import supervise


@command
def main(words: Sequence[str]) -> None:
    kind = grid.kind_of(peek(ControlSettings, words, "env", "agent_from"))
    supervise(studies.plain("sweep", grid.parse(words, "sweep", __doc__, kind)))


if __name__ == "__main__":
    sys.exit(main())
