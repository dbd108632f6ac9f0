"""A user's table of questions and answers, in CSV or JSON Lines, as a task. See docs/data.md."""

import csv
import functools
import json
import os
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from env.draws import Draws
from env.files import json_fields, read_records
from env.questions import Question, Task, text_question

Row = tuple[str, str]

COLUMNS = ("question", "answer")
SEPARATORS = ",;\t"
HEADER_LINES = 50
"""Titles and notes may stand above the header, which is looked for in so many lines."""
LONGEST_TEXT = 100_000
"""In characters, and below the limit of `csv`."""
EXCHANGES_IN_TIME = 100
"""An instance's time-out grows by so many of the longest row, so that long rows leave room for a streak."""


def is_question_file(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and os.fspath(name).lower().endswith((".csv", ".jsonl"))


def file_task(path: str | os.PathLike) -> Task:
    """Raises a `ValueError` that names the first bad row. The file is read again only if it has changed."""
    status = os.stat(path) if os.path.isfile(path) else None
    return _read(Path(path), status and (status.st_ino, status.st_ctime_ns, status.st_size))


@functools.lru_cache(maxsize=16)
def _read(path: Path, _version: object) -> Task:
    answers: dict[str, str] = {}
    others: dict[str, set[str]] = {}
    suffix = path.suffix.lower()
    for question, answer in read_records(path, _csv_rows if suffix == ".csv" else _json_rows):
        if answers.setdefault(question, answer) != answer:
            others.setdefault(question, set()).add(text_question(question, answer).answer)
    if not answers:
        raise ValueError(f"{path} holds no question: it needs rows with the columns question and answer")
    longest = max(len((question + answer).encode()) for question, answer in answers.items())
    ask = functools.partial(_questions, list(answers), answers, others)
    return Task(path.stem + suffix, ask, time_out=Task.time_out + EXCHANGES_IN_TIME * longest)


def _questions(
    texts: list[str], answers: dict[str, str], others: dict[str, set[str]], rng: Draws
) -> Iterator[Question]:
    for text in rng.in_rounds(texts):
        question = text_question(text, answers[text])
        question.accepts = others[text].__contains__ if text in others else None
        yield question


def _csv_rows(lines: Iterator[str]) -> Iterator[Row | None]:
    header = None
    for line in islice(lines, HEADER_LINES):
        header = _header(line)
        yield None
        if header:
            break
    if header is None:
        return
    separator, names = header
    question, answer = map(names.index, COLUMNS)
    for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
        if len(cells) > len(names) and "".join(cells[len(names) :]).strip():
            raise ValueError(
                f"the row has more cells than the header; put a text with {separator!r} in quotes"
            )
        cells += [""] * (len(names) - len(cells))
        yield _row(cells[question], cells[answer]) if "".join(cells).strip() else None


def _header(line: str) -> tuple[str, list[str]] | None:
    """The separator and the columns' names, if this line is the header."""
    for separator in SEPARATORS:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        names = [cell.strip().lower() for cell in cells]
        if set(COLUMNS) <= set(names):
            if sum(map(names.count, COLUMNS)) > len(COLUMNS):
                raise ValueError("the header has two columns named question, or two named answer")
            return separator, names
    return None


def _json_rows(lines: Iterator[str]) -> Iterator[Row | None]:
    decode = json.JSONDecoder(parse_int=str, parse_float=str).decode  # A number stays as it is written.
    for line in lines:
        fields = json_fields(decode(line), "a row", "question and answer") if line.strip() else None
        yield None if fields is None else _row(*map(fields.get, COLUMNS))


def _row(question: Any = None, answer: Any = None) -> Row:
    row = _text("question", question), _text("answer", answer)
    if "\n" in row[1]:
        raise ValueError("the row's answer has a line break, where it would end the turn")
    return row


def _text(column: str, value: Any) -> str:
    """Texts that look the same become the same, whatever program saved them."""
    if not isinstance(value, str | bool | None):
        raise ValueError(f"the row's {column} must be text or a number, not {value!r:.80}")
    text = json.dumps(value) if isinstance(value, bool) else (value or "").strip("\0").strip()
    if not text:
        raise ValueError(f"the row has no {column}")
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"the row's {column} is over {LONGEST_TEXT:,} characters")
    if text.isascii():
        return text
    text.encode()  # JSON can spell half of a character.
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
