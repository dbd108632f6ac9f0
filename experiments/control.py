"""Run one agent in a Gymnasium environment with discrete actions, and write its results to a folder."""

import sys
from collections.abc import Sequence

from experiments import cli, closing, flags, session
from experiments.settings import ControlSettings


def main(argv: Sequence[str] | None = None) -> int:
    return cli.command(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(words: Sequence[str]) -> int:
    settings, output, _ = flags.parse(flags.defaults(ControlSettings, words), flags.Output(), words, __doc__)
    return session.conduct(session.open_run(settings, output), closing.report_control)


if __name__ == "__main__":
    sys.exit(main())
