"""Reads a user's file of records in UTF-8, and names the line of the first bad one."""

import csv
import io
import json
import os
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

MOST_BYTES = 100_000_000

T = TypeVar("T")


def read_records(
    path: str | os.PathLike, parse: Callable[[Iterator[str]], Iterator[T | None]]
) -> Iterator[T]:
    """`parse` makes records of the lines, yields None for each that holds none, and raises at a bad one."""
    try:
        with open(path, "rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MOST_BYTES:
        raise ValueError(f"{path} is over {MOST_BYTES // 10**6} MB, the most that a file may have")
    read = parsed = 0

    def lines() -> Iterator[str]:
        nonlocal read
        for line in io.TextIOWrapper(
            io.BytesIO(content), "latin-1"
        ):  # Decoding line by line finds a bad one.
            read += 1
            yield line if line.isascii() else line.encode("latin-1").decode("utf-8-sig")

    try:
        for record in parse(lines()):
            parsed = read
            if record is not None:
                yield record
    except (ValueError, csv.Error, RecursionError) as error:
        raise ValueError(f"{path}, line {parsed + 1}: {_cause(error)}") from None


def json_fields(value: Any, what: str, keys: str) -> dict[str, Any]:
    """A JSON object, with its keys in lower case."""
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be an object with {keys}: got {value!r:.80}")
    return {key.lower(): each for key, each in value.items()}


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not JSON: {error.msg} (column {error.colno})"
    if isinstance(error, UnicodeError):
        return "its text is not valid UTF-8; save the file in that encoding"
    if isinstance(error, csv.Error):
        return f"it is not CSV: {error}; check its quotes"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
