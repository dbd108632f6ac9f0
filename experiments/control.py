"""Run one agent in a Gymnasium environment with discrete actions, and write its results to a folder."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from experiments.cli.command import command
from experiments.cli.errors import as_bad_input
from experiments.cli.flags import Flag
from experiments.cli.text import visible
from experiments.settings import ControlSettings
from experiments.single import closing, flags
from experiments.single.supervision import open_run, supervise


@dataclass(frozen=True)
class Filming:
    """How the run is shown."""

    video: Annotated[Path | None, Flag("FILE")] = None
    """Write the last whole episode to this new .mp4 or .gif file. It needs the extra `video`."""


@command
def main(words: Sequence[str]) -> int:
    given, line = flags.read(ControlSettings, words, __doc__, Filming)
    output, path = line.build(flags.Output), line.build(Filming).video
    if path is None:
        return supervise(open_run(ControlSettings, given, output), closing.report_control)

    from experiments.runs import video  # Gymnasium is slow to load.

    with as_bad_input():
        video.require_possible(ControlSettings(**given), path)
    run = open_run(ControlSettings, given, output)
    if (code := supervise(run, closing.report_control)) == 0:
        video.record(run.course, path)  # type: ignore[arg-type]
        print(visible(f"Video: {path}"))
    return code


if __name__ == "__main__":
    sys.exit(main())
