"""Load a user's learner or task from `module:name`."""

import difflib
import importlib
import os
import random
import sys
import traceback
from typing import Any

from experiments.errors import BadInput

NOT_THE_USERS = {"env", "agents", "experiments", "gymnasium", *sys.stdlib_module_names}


def raised_by_user(error: BaseException) -> bool:
    """Whether the error passed through a user's code. It then keeps its traceback."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(frame.f_globals.get("__name__", "").partition(".")[0] not in NOT_THE_USERS for frame in frames)


def search_current_folder() -> None:
    """Let imports find the user's modules, also in worker processes and under `python -P`."""
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    importlib.invalidate_caches()


def load(reference: str) -> Any:
    """The object that `module:name` refers to. An error inside the module keeps its traceback."""
    module_name, _, name = reference.partition(":")
    parts = module_name.split(".")
    if parts[-1] == "py" or not name.isidentifier() or not all(part and os.sep not in part for part in parts):
        raise BadInput(
            f"cannot load {reference!r}: write module:name, as in my_file:MyClass for my_file.py, "
            "or folder.my_file:MyClass"
        )
    search_current_folder()
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if f"{module_name}.".startswith(f"{error.name}."):
            raise BadInput(
                f"cannot load {reference!r}: no module {error.name!r} is installed or in {os.getcwd()}"
            ) from None
        raise
    if not hasattr(module, name):
        raise BadInput(
            f"cannot load {reference!r}: {module_name} has no {name!r}{suggestion(name, dir(module))}"
        )
    return getattr(module, name)


def seed_global_generators(seed: int) -> None:
    """Nothing of ours draws from them, but a user's learner may, and its runs should repeat too."""
    import numpy as np

    random.seed(seed)
    np.random.seed(seed)


def suggestion(name: str, known: list[str]) -> str:
    """The end of an error message, with the nearest known name if one is near."""
    nearest = difflib.get_close_matches(name, known, 1) or difflib.get_close_matches(name.lower(), known, 1)
    return f"; did you mean {nearest[0]}?" if nearest else ""
