"""Run one agent in a Gymnasium environment with discrete actions, and write its results to a folder."""

import sys
from collections.abc import Sequence

from experiments.cli.command import command
from experiments.settings import ControlSettings
from experiments.single import closing, flags
from experiments.single.supervision import open_run, supervise


@command
def main(words: Sequence[str]) -> int:
    given, line = flags.read(ControlSettings, words, __doc__)
    return supervise(open_run(ControlSettings, given, line.build(flags.Output)), closing.report_control)


if __name__ == "__main__":
    sys.exit(main())
