"""Run one agent through the tasks, and write its results to a folder."""

import functools
import sys
from collections.abc import Sequence

from experiments import cli, closing, flags, session
from experiments.progress import Progress, Watch
from experiments.settings import CurriculumSettings


def main(argv: Sequence[str] | None = None) -> int:
    return cli.command(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(words: Sequence[str]) -> int:
    default = flags.defaults(CurriculumSettings, words)
    settings, output, _ = flags.parse(default, flags.WatchedOutput(), words, __doc__)
    watching = output.watch or output.watch_rate
    display = functools.partial(Watch, rate=output.watch_rate) if watching else Progress
    return session.conduct(settings, output, closing.report_curriculum, display)


if __name__ == "__main__":
    sys.exit(main())
