"""The ways in which a command fails. Each message is one line that names the cause."""

import contextlib
import sys
import traceback
from collections.abc import Iterator
from typing import Any

NOT_THE_USERS = {"env", "agents", "experiments", "gymnasium", *sys.stdlib_module_names}


class Failure(Exception):
    """A failure whose message says it all, so that it needs no traceback."""


class BadInput(Failure, ValueError):
    """A flag, file or folder that cannot be used. Commands exit with 2."""


class NewerFormat(BadInput):
    """A file that a later release wrote."""


class LearnerError(Failure, RuntimeError):
    """The learner died, stalled or sent an illegal reply. Commands exit with 1."""


class SaveError(Failure, RuntimeError):
    """The run folder could not be written. Commands exit with 1."""


def package_of(names: dict[str, Any]) -> str:
    """The top package of the module with these globals, also where it runs as `__main__`."""
    return str(getattr(names.get("__spec__"), "name", names.get("__name__"))).partition(".")[0]


def raised_by_user(error: BaseException) -> bool:
    """Whether the error passed through a user's code. It then keeps its traceback."""
    frames = traceback.walk_tb(error.__traceback__)
    return any(package_of(frame.f_globals) not in NOT_THE_USERS for frame, _ in frames)


@contextlib.contextmanager
def as_bad_input() -> Iterator[None]:
    """`env` and `agents` refuse bad input with a `ValueError`. This makes it a `BadInput`."""
    try:
        yield
    except ValueError as error:
        if isinstance(error, BadInput) or raised_by_user(error):
            raise
        raise BadInput(str(error)) from None
