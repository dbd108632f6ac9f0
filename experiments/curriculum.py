"""Run one agent through the tasks, and write its results to a folder."""

import functools
import sys
from collections.abc import Sequence

from experiments import cli, closing, flags, legacy_flags, session
from experiments.legacy import retired
from experiments.progress import Progress, Watch
from experiments.settings import CurriculumSettings


def main(argv: Sequence[str] | None = None) -> int:
    return cli.command(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(words: Sequence[str]) -> int:
    retired.refuse(words)
    default = flags.defaults(CurriculumSettings, words)
    settings, output, legacy = flags.parse(
        default, flags.WatchedOutput(), words, __doc__, legacy_flags.LegacyFlags()
    )
    if legacy.task_file is not None:
        settings = legacy_flags.with_task_file(settings, legacy.task_file, words)
    if legacy.output is not None:
        legacy_flags.check_output(legacy.output)
    watching = output.watch or output.watch_rate
    display = functools.partial(Watch, rate=output.watch_rate) if watching else Progress
    run = session.open_run(settings, output)
    try:
        return session.conduct(run, closing.report_curriculum, display)
    finally:
        if legacy.output is not None:
            legacy_flags.copy_result(run.path, legacy.output)


if __name__ == "__main__":
    sys.exit(main())
