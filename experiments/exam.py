"""Put files of few-shot problems to an agent, after school, and write its results to a folder.

With --seeds or --agents it is a sweep, and --seeds 0 --help lists those flags.
"""

import sys
from collections.abc import Sequence

from experiments.cli.command import command
from experiments.settings import ExamSettings
from experiments.single import closing, flags
from experiments.single.supervision import open_run, supervise


@command
def main(words: Sequence[str]) -> int | None:
    if any(word.partition("=")[0] in ("--seeds", "--agents") for word in words):
        _sweep(words)
        return None
    given, line = flags.read(ExamSettings, words, __doc__, flags.Watching)
    display = line.build(flags.Watching).display
    return supervise(open_run(ExamSettings, given, line.build(flags.Output)), closing.report_exam, display)


def _sweep(words: Sequence[str]) -> None:
    from experiments.sweeping import grid, studies, supervision  # A single run starts sooner without these.

    supervision.supervise(studies.plain("exam", grid.parse(words, "exam", __doc__, ExamSettings)))


if __name__ == "__main__":
    sys.exit(main())
