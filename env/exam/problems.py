"""Reads and checks a file of problems, which has a line of JSON for each."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from env.files import json_fields, read_records

SAMPLE = Path(__file__).parent.parent / "data" / "sample-exam.jsonl"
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
    if not (problems := list(read_records(path, _problems))):
        raise ValueError(f"{path} holds no problem")
    return problems


def _problems(lines: Iterator[str]) -> Iterator[Problem | None]:
    named: dict[str, Problem] = {}
    for line in lines:
        problem = _problem(json.loads(line)) if line.strip() else None
        if problem and named.setdefault(problem.name, problem) is not problem:
            raise ValueError(f"an earlier problem is named {problem.name!r:.80} too")
        yield problem


def _problem(value: Any) -> Problem:
    fields = json_fields(value, "a problem", "name, train and test")
    name = fields.get("name", fields.get("idx"))
    if type(name) not in (str, int) or not str(name).encode():  # Encoding refuses half a surrogate pair.
        raise ValueError(f"a problem needs a name or idx that is text or an integer: got {name!r:.80}")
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
        example = json_fields(value, place, "input and output")
        for key in ("input", "output"):
            if not isinstance(example.get(key), str):
                raise ValueError(f"{place} needs an {key} that is text: got {example.get(key)!r:.80}")
            if "\n" in example[key]:
                raise ValueError(f"{place} has a line feed in its {key}, where it would end the turn")
        examples.append((example["input"].encode(), example["output"].encode()))
        if len(examples[-1][1]) >= LONGEST_ANSWER:
            raise ValueError(f"{place} has an output past the longest answer, {LONGEST_ANSWER - 1} bytes")
    return tuple(examples)
