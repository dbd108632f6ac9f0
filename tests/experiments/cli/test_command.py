import signal
import subprocess
import sys

import pytest

from experiments.cli.command import command
from experiments.cli.errors import BadInput, LearnerError


@pytest.mark.parametrize(("kind", "code"), [(BadInput, 2), (LearnerError, 1)])
def test_a_cause_is_one_line_that_cannot_steer_the_terminal(capsys, kind, code):
    def main(words):
        raise kind("two\nlines\x1b[2J")

    assert command(main)([]) == code
    assert capsys.readouterr().err == "error: two lines\\x1b[2J\n"


def test_a_signal_that_a_library_turns_into_an_error_is_still_a_signal(capsys):
    def main(words):
        try:
            signal.raise_signal(signal.SIGTERM)
        except KeyboardInterrupt:
            raise ImportError from None

    assert (command(main)([]), capsys.readouterr().err) == (143, "")


def test_a_commands_own_check_gets_one_line_also_where_it_runs_as_main():
    words = [sys.executable, "-m", "experiments.benchmark", "--size", "0"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stderr[:13], done.stderr.count("\n")) == (2, "error: --size", 1)
