"""Classes and tasks given as objects, as in a notebook: a name for each, and a digest of its code."""

import contextlib
import hashlib
import io
import pickle
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

import env
from env.catalog import is_built_in
from experiments.cli.errors import BadInput
from experiments.user_code import loading

MODULE = "inline"
"""Stands in `module:name` for what no process can import."""
INCIDENTAL = {"__dict__", "__weakref__", "__slotnames__", "__firstlineno__", "_abc_impl"}
"""What Python puts into a class by itself, and changes when the class does not."""


def references(things: Iterable[Any]) -> tuple[str, ...]:
    """For each class or task, the text by which settings name it. Names and paths stand for themselves."""
    named: dict[str, list[Any]] = {}
    return tuple(_reference(thing, named) for thing in things)


def _reference(thing: Any, named: dict[str, list[Any]]) -> str:
    if isinstance(thing, str) or env.is_question_file(thing):
        return str(thing)
    if not isinstance(thing, type | env.Task):
        raise BadInput(f"{thing!r:.80} is no name, no class, and no function decorated with @env.task")
    name, code = (thing.__name__, thing) if isinstance(thing, type) else (thing.name, thing.ask)
    if isinstance(thing, env.Task) and is_built_in(thing):
        return name
    module = getattr(code, "__module__", "")
    if _is_importable(module) and getattr(sys.modules.get(module), name, None) is thing:
        return f"{module}:{name}"
    namesakes = named.setdefault(name, [])  # Several may come from one factory.
    namesakes += [] if thing in namesakes else [thing]
    reference = f"{MODULE}:{name}" + (f"#{number + 1}" if (number := namesakes.index(thing)) else "")
    loading.declare(reference, _packed(name, thing), thing)
    return reference


def _packed(name: str, thing: Any) -> loading.Inline:
    pickled, description = io.BytesIO(), io.BytesIO()
    try:
        (describer := _Describer(description)).dump(thing)
        _Pickler(pickled).dump(thing)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise BadInput(f"{name} cannot be sent to a run's process: {error}; make that inside it") from None
    return loading.Inline(
        pickled.getvalue(), hashlib.sha256(description.getvalue()).hexdigest(), describer.imports
    )


def _is_importable(module: str) -> bool:
    package = module.partition(".")[0]
    return package not in ("", "__main__") and any(each.find_spec(package, None) for each in sys.meta_path)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, env.Task):  # By itself it would go by its name.
            return env.Task, tuple(vars(value).values())
        if isinstance(value, type | FunctionType) and not _is_importable(module := value.__module__ or ""):
            with contextlib.suppress(KeyError):  # A module that was loaded from a path, as test runners do.
                cloudpickle.register_pickle_by_value(sys.modules[module])
        return super().reducer_override(value)


class _Describer(_Pickler):
    """Writes what an object's behaviour rests on, less what differs between sessions, such as file names."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.imports: list[str] = []
        self._seen: set[Any] = set()

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames
        if isinstance(value, ModuleType):
            self.imports.append(value.__name__)
            return value.__name__
        if not isinstance(value, type | FunctionType):
            return None
        if value in self._seen or ("<" not in value.__qualname__ and _is_importable(value.__module__ or "")):
            self.imports.append(value.__module__)
            return value.__module__, value.__qualname__
        self._seen.add(value)
        if isinstance(value, type):
            return value.__bases__, {key: each for key, each in vars(value).items() if key not in INCIDENTAL}
        used = {name: value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__}
        return value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, used


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names(inner) if isinstance(inner, CodeType) else ()
