"""Run one agent through the tasks, and write its results to a folder."""

import sys
from collections.abc import Sequence

from experiments.cli.command import command
from experiments.legacy import flags as legacy
from experiments.legacy import retired
from experiments.settings import CurriculumSettings
from experiments.single import closing, flags
from experiments.single.supervision import open_run, supervise


@command
def main(words: Sequence[str]) -> int:
    retired.refuse(words)
    given, line = flags.read(CurriculumSettings, words, __doc__, flags.Watching, legacy.LegacyFlags)
    watching, old = line.build(flags.Watching), line.build(legacy.LegacyFlags)
    if old.task_file is not None:
        given = legacy.with_task_file(given, old.task_file)
    if old.output is not None:
        legacy.check_output(old.output)
    run = open_run(CurriculumSettings, given, line.build(flags.Output))
    try:
        return supervise(run, closing.report_curriculum, watching.display)
    finally:
        if old.output is not None:
            legacy.copy_result(run.path, old.output)


if __name__ == "__main__":
    sys.exit(main())
