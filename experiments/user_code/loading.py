"""Load a user's learner or task from `module:name`."""

import importlib
import os
import pickle
import sys
from types import ModuleType
from typing import Any, NamedTuple

from agents.checks import suggestion
from experiments.cli import signals
from experiments.cli.errors import BadInput
from experiments.user_code import fingerprints


class Inline(NamedTuple):
    """A class or task that was given as an object, in the form in which it reaches a sweep's processes."""

    pickled: bytes
    digest: str
    imports: list[str]


INLINE: dict[str, Inline] = {}
"""By reference. They come from this program's own objects, and never from a file."""
_objects: dict[str, Any] = {}


def declare(reference: str, inline: Inline, original: Any = None) -> None:
    """From now on the reference stands for this, and is a module of its own in fingerprints."""
    INLINE[reference], _objects[reference] = inline, original
    fingerprints.declare(reference, inline.digest, inline.imports)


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
    return reference if reference in INLINE else reference.partition("(")[0].rpartition(":")[0]


def load(reference: str) -> Any:
    """The object that `module:name` refers to."""
    if reference in INLINE:
        fingerprints.watch_files()
        if _objects[reference] is None:
            _objects[reference] = pickle.loads(INLINE[reference].pickled)
        return _objects[reference]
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
