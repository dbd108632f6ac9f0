"""A user's learner class: its constructor's arguments are its settings."""

import dataclasses
import inspect
import sys
from pathlib import Path
from typing import Any

from experiments.cli import values
from experiments.cli.errors import BadInput
from experiments.user_code import generators
from experiments.user_code.loading import INLINE, load, module_in

SUPPLIED = ("seed", "device", "observation", "actions")
"""The arguments that it gets from the run, if it names them."""
ANY_SCALAR = bool | int | float | str | None


def find(name: str) -> type:
    if name not in INLINE and module_in(name) not in sys.modules:
        generators.seed(0)  # It may draw as it loads, which is once for all the seeds.
    found = load(name)
    if not isinstance(found, type):
        raise BadInput(f"{name} is a {type(found).__name__}, not a class; name the learner's class")
    return found


def settings_class(kind: type) -> type:
    """A dataclass of the arguments that have a default, and a type that a flag can have."""
    fields = [
        (each.name, type_, dataclasses.field(default=_default(each)))
        for each in _parameters(kind).values()
        if each.name not in SUPPLIED and (type_ := _flag_type(kind, each))
    ]
    about = {"__doc__": f"The arguments of {kind.__name__}."}
    return dataclasses.make_dataclass("Arguments", fields, frozen=True, namespace=about)


def construct(name: str, kind: type, arguments: dict[str, Any], **supplied: Any) -> Any:
    parameters = _parameters(kind)
    arguments = {key: value for key, value in supplied.items() if key in parameters} | arguments
    for each in parameters.values():
        if each.default is each.empty and each.name not in arguments:
            raise BadInput(
                f"{name} needs a default for its argument {each.name!r}: "
                f"a run supplies only {', '.join(supplied)}"
            )
    return kind(**arguments)


def _parameters(kind: type) -> dict[str, inspect.Parameter]:
    return {
        name: each
        for name, each in inspect.signature(kind).parameters.items()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def _default(parameter: inspect.Parameter) -> Any:
    return tuple(parameter.default) if type(parameter.default) is list else parameter.default


def _flag_type(kind: type, parameter: inspect.Parameter) -> Any:
    """Its annotation where a flag can have that, and else what its default shows."""
    annotation, default = parameter.annotation, parameter.default
    if isinstance(annotation, str):
        try:
            annotation = eval(annotation, vars(sys.modules[kind.__module__]))  # As `typing` does.
        except (NameError, KeyError, AttributeError, SyntaxError, TypeError):
            annotation = object
    if default is None and annotation in (parameter.empty, Any):
        return ANY_SCALAR
    is_list = type(default) in (tuple, list)
    scalars = [Path if isinstance(each, Path) else type(each) for each in (default if is_list else [default])]
    if not set(scalars) <= set(values.SCALARS):
        return None
    if values.can_be_typed(annotation):
        return annotation | None if default is None else annotation
    if is_list:
        container: Any = type(default)
        return container[scalars[0] if len(set(scalars)) == 1 else ANY_SCALAR]
    return None if default is None else scalars[0]
