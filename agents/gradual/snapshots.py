"""The agent's dataclasses and named tuples as plain data. Their names and fields are part of saved state."""

import dataclasses
from collections.abc import Iterable
from typing import Any

KIND = "kind"  # No dict in the agent has a key of type str.


def save(value: Any) -> Any:
    """A deep copy in dicts, lists, tuples, numbers, text and bytes."""
    if type(value) in (list, tuple):
        return type(value)(map(save, value))
    if type(value) is dict:
        return {key: save(each) for key, each in value.items()}
    if type(value) is bytearray:
        return {KIND: "bytearray", "source": bytes(value)}
    if dataclasses.is_dataclass(value) or isinstance(value, tuple):
        fields = value._asdict() if isinstance(value, tuple) else vars(value)  # type: ignore[attr-defined]
        return {KIND: type(value).__name__} | save(fields)
    return value


def restore(data: Any, classes: Iterable[type]) -> Any:
    """The value that was saved, if it is made of the `classes`."""
    known = {each.__name__: each for each in (bytearray, *classes)}

    def build(data: Any) -> Any:
        if type(data) in (list, tuple):
            return type(data)(map(build, data))
        if type(data) is not dict:
            return data
        fields = {key: build(each) for key, each in data.items()}
        return known[fields.pop(KIND)](**fields) if KIND in fields else fields

    return build(data)
