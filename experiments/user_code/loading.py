"""Load a user's learner or task from `module:name`."""

import importlib
import os
import sys
from types import ModuleType
from typing import Any

from agents.checks import suggestion
from experiments.cli import signals
from experiments.cli.errors import BadInput
from experiments.user_code import fingerprints


def search_current_folder() -> None:
    """Let imports find the user's modules, also in worker processes and under `python -P`."""
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    importlib.invalidate_caches()


def load_module(name: str) -> ModuleType:
    """An error inside the module keeps its traceback."""
    search_current_folder()
    fingerprints.watch_files()
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise BadInput(f"no module {error.name!r} is installed or in {os.getcwd()}") from None
        raise
    signals.check()
    fingerprints.of([name])  # Now, while the files are as they were loaded.
    return module


def module_in(reference: str) -> str:
    """The module of `module:name`, or of `module:name(parameters)`. Empty if it names none."""
    return reference.partition("(")[0].rpartition(":")[0]


def load(reference: str) -> Any:
    """The object that `module:name` refers to."""
    module_name, _, name = reference.partition(":")
    parts = module_name.split(".")
    if parts[-1] == "py" or not name.isidentifier() or not all(part and os.sep not in part for part in parts):
        raise BadInput(
            f"cannot load {reference!r}: write module:name, as in my_file:MyClass for my_file.py, "
            "or folder.my_file:MyClass"
        )
    module = load_module(module_name)
    if not hasattr(module, name):
        raise BadInput(
            f"cannot load {reference!r}: {module_name} has no {name!r}{suggestion(name, dir(module))}"
        )
    return getattr(module, name)


def require_extra(module: str, extra: str, wanted_by: str) -> ModuleType:
    """A module that comes with one of this project's extras."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise BadInput(
            f"{wanted_by} needs the {extra} extra: in the checkout, pip install '.[{extra}]'"
        ) from None
