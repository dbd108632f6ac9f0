"""The types that a flag can have, and its value in each form: as typed, as saved, and as it is used."""

import contextlib
import types
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

SCALARS = (types.NoneType, bool, int, float, Path, str)
"""In the order in which they are tried, where a type allows several."""
WORDS: dict[type, dict[str, Any]] = {
    types.NoneType: {"None": None},
    bool: {"true": True, "True": True, "false": False, "False": False},
}


def alternatives(kind: Any) -> list[Any]:
    """The parts of a union, or else the type alone."""
    if typing.get_origin(kind) is Annotated:
        return alternatives(kind.__origin__)
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        return [each for part in typing.get_args(kind) for each in alternatives(part)]
    return [kind]


def item_type(kind: Any) -> Any:
    """The type of the items, if this is the type of a list."""
    for each in alternatives(kind):
        if typing.get_origin(each) in (tuple, list, Sequence):
            return typing.get_args(each)[0]
    return None


def choices(kind: Any) -> list[Any]:
    literals = (each for each in alternatives(kind) if typing.get_origin(each) is Literal)
    return [choice for literal in literals for choice in typing.get_args(literal)]


def is_switch(kind: Any) -> bool:
    return set(alternatives(kind)) - {types.NoneType} == {bool}


def can_be_typed(kind: Any) -> bool:
    return all(each in SCALARS or choices(each) for each in alternatives(item_type(kind) or kind))


def from_texts(kind: Any, texts: Sequence[str]) -> Any:
    """The value that a flag's words stand for. The `ValueError` quotes a word that does not fit."""
    allowed = alternatives(kind)
    if (item := item_type(kind)) and not (types.NoneType in allowed and list(texts) == ["None"]):
        return tuple(from_texts(item, [text]) for text in texts)
    (text,) = texts
    for choice in choices(kind):
        if str(choice) == text:
            return choice
    scalar: Any
    for scalar in filter(allowed.__contains__, SCALARS):
        with contextlib.suppress(KeyError, ValueError):
            return WORDS[scalar][text] if scalar in WORDS else scalar(text)
    raise ValueError(repr(text))


def several(kind: Any, given: Any) -> list[Any]:
    """The distinct values that a sweep from Python means by a setting: one, or a list of them."""
    given = given.tolist() if hasattr(given, "tolist") else given  # From NumPy.
    listed = isinstance(given, list | tuple | range) and len(given) > 0
    if listed and item_type(kind):
        listed = any(isinstance(each, list | tuple) for each in given)
    return list({repr(each): each for each in (given if listed else [given])}.values())


def as_saved(value: Any) -> Any:
    """The value as JSON and MessagePack give it back."""
    if isinstance(value, tuple | list):
        return list(map(as_saved, value))
    return str(value) if isinstance(value, Path) else value


def same(one: Any, other: Any) -> bool:
    """Whether two values of a setting are one, as 1 and 1.0 are, and NaN and NaN."""
    return as_saved(one) == as_saved(other) or repr(one) == repr(other)


def as_used(kind: Any, saved: Any) -> Any:
    """The reverse of `as_saved`, for a setting of this type."""
    allowed = alternatives(kind)
    if isinstance(saved, tuple | list):
        container = list if any(typing.get_origin(each) is list for each in allowed) else tuple
        return container(as_used(item_type(kind), item) for item in saved)
    return Path(saved) if isinstance(saved, str) and Path in allowed and str not in allowed else saved
