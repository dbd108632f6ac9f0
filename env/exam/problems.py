"""Reads and checks a file of problems, which has a line of JSON for each."""

import json
from pathlib import Path
from typing import Any, NamedTuple

SAMPLE = Path(__file__).parent.parent / "data" / "sample-exam.jsonl"
MOST_BYTES = 100_000_000
LONGEST_ANSWER = 1_000
"""In bytes, with its line feed."""

Example = tuple[bytes, bytes]
"""An input and its output, in UTF-8."""


class Problem(NamedTuple):
    name: str
    train: tuple[Example, ...]
    test: tuple[Example, ...]


def read_problems(path: str | Path) -> list[Problem]:
    """Raises a `ValueError` that names the first bad line and its fault."""
    with open(path, "rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"{path} is over {MOST_BYTES // 10**6} MB, the most that an exam's file may have")
    problems: dict[str, Problem] = {}
    for number, line in enumerate(content.splitlines(), 1):
        try:
            if text := line.decode("utf-8-sig").strip():
                problem = _problem(json.loads(text))
                if problems.setdefault(problem.name, problem) is not problem:
                    raise ValueError(f"an earlier problem is named {problem.name!r:.80} too")
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path}, line {number}: {_cause(error)}") from None
    if not problems:
        raise ValueError(f"{path} holds no problem")
    return list(problems.values())


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not JSON: {error.msg} (column {error.colno})"
    if isinstance(error, UnicodeError):
        return "its text is not valid UTF-8"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)


def _problem(value: Any) -> Problem:
    fields = _fields(value, "a problem", "name, train and test")
    name = fields.get("name", fields.get("idx"))
    if type(name) not in (str, int) or not str(name).strip() or not str(name).isprintable():
        raise ValueError(
            f"a problem needs a name or idx that is printable text or an integer: got {name!r:.80}"
        )
    problem = Problem(str(name), _examples(fields, "train"), _examples(fields, "test"))
    if not problem.test:
        raise ValueError("test is empty, so there is nothing to score")
    return problem


def _examples(fields: dict[str, Any], part: str) -> tuple[Example, ...]:
    if not isinstance(fields.get(part), list):
        raise ValueError(f"{part} must be a list of inputs with their outputs: got {fields.get(part)!r:.80}")
    examples = []
    for number, value in enumerate(fields[part], 1):
        place = f"example {number} of {part}"
        example = _fields(value, place, "input and output")
        for key in ("input", "output"):
            if not isinstance(example.get(key), str):
                raise ValueError(f"{place} needs an {key} that is text: got {example.get(key)!r:.80}")
            if "\n" in example[key]:
                raise ValueError(f"{place} has a line feed in its {key}, where it would end the turn")
        examples.append((example["input"].encode(), example["output"].encode()))
        if len(examples[-1][1]) >= LONGEST_ANSWER:
            raise ValueError(f"{place} has an output past the longest answer, {LONGEST_ANSWER - 1} bytes")
    return tuple(examples)


def _fields(value: Any, what: str, keys: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be an object with {keys}: got {value!r:.80}")
    return {key.lower(): each for key, each in value.items()}
