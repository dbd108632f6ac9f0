"""From a command's function to its exit code, with the cause of a failure on standard error."""

import io
import os
import sys
import traceback
from collections.abc import Callable, Sequence

from experiments.cli import signals
from experiments.cli.errors import BadInput, Failure
from experiments.cli.text import visible


def command(work: Callable[[Sequence[str]], int | None]) -> Callable[..., int]:
    """Decorator: `work` gets the words of the command line, and may return an exit code."""

    def main(argv: Sequence[str] | None = None) -> int:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            with signals.caught():
                code = work(sys.argv[1:] if argv is None else argv)
                sys.stdout.flush()
            return code or 0
        except Failure as error:
            print("error:", visible(" ".join(str(error).splitlines())), file=sys.stderr)
            return 2 if isinstance(error, BadInput) else 1
        except KeyboardInterrupt as error:
            return signals.exit_code(error)
        except Exception as error:
            if not (isinstance(error, BrokenPipeError) and _output_is_closed()):
                traceback.print_exc()
            return 1

    return main


def discard_output() -> None:
    """For when nobody reads any more, as after `| head`. Python would else complain as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _output_is_closed() -> bool:
    try:
        print(flush=True)
    except BrokenPipeError:
        discard_output()
        return True
    return False
