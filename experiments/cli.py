"""What every command shares: flags from a dataclass, one-line errors and exit codes."""

import contextlib
import io
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import tyro

from experiments import signals
from experiments.errors import BadInput, LearnerError, SaveError
from experiments.loading import suggestion
from experiments.text import visible

T = TypeVar("T")
UNFIT_VALUE = r"^Error parsing (\S+): (?:no type matching|invalid literal|could not convert).*: ('.*?').*"


def command(main: Callable[[], int | None]) -> int:
    """Call `main` and return the exit code, with the cause of a failure on standard error."""
    received = []

    def interrupt(number: int) -> None:
        received.append(number)
        raise signals.Interrupted(number)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with signals.handled(interrupt):
            code = main() or 0
            sys.stdout.flush()
            return code
    except (BadInput, LearnerError, SaveError) as error:
        print("error:", visible(" ".join(str(error).splitlines())), file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    except KeyboardInterrupt as error:
        return 128 + getattr(error, "number", signal.SIGINT)
    except Exception as error:
        if received:  # A library that is interrupted as it loads raises an error of its own.
            return 128 + received[0]
        if isinstance(error, BrokenPipeError) and _output_is_closed():
            return 1
        traceback.print_exc()
        return 1


def parse(
    kind: type[T],
    argv: Sequence[str] | None = None,
    hint: Callable[[str], str] = lambda flag: "",
    **options: Any,
) -> T:
    """`tyro.cli`, with `BadInput` in place of its framed messages. `hint` may explain an unknown flag."""
    words = list(sys.argv[1:] if argv is None else argv)
    if {"-h", "--help"}.intersection(words):
        words = ["--help"]
    try:
        with contextlib.redirect_stderr(io.StringIO()) as message:
            return tyro.cli(kind, args=words, **options)
    except SystemExit as exit_:
        if exit_.code != 2:
            raise
        raise BadInput(_unframed(message.getvalue(), hint)) from None


def discard_output() -> None:
    """For when nobody reads any more, as after `| head`. Python would else complain as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _unframed(message: str, hint: Callable[[str], str]) -> str:
    """Tyro draws a title, then parts between rules; in ASCII where the output is not UTF-8."""
    lines = re.sub(r"\x1b\[[\d;]*m", "", message).splitlines()[1:-1]
    text = " ".join(line.strip("│ ") for line in lines)
    cause, *rest = re.split(r"[─-]{10,}", text.lstrip("-").lstrip())
    cause, own = re.subn(r"^(Error parsing [a-z]\w*: )", "", cause)  # A dataclass's own message.
    cause = re.sub(UNFIT_VALUE, r"\1 cannot be \2", cause)
    flags = re.findall(r"--[\w-]+", " ".join(rest[:-1]))
    unknown = re.match(r"Unrecognized \w+: (--[\w-]+)", cause)
    advice = (hint(unknown[1]) or suggestion(unknown[1], flags)) if unknown else ""
    return cause.strip().removesuffix(".") + (advice or ("" if own else "; see --help"))


def _output_is_closed() -> bool:
    try:
        print(flush=True)
    except BrokenPipeError:
        discard_output()
        return True
    return False
