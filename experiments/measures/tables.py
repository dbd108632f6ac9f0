"""Measures as aligned text, CSV and JSON."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

FORMAT_VERSION = 1
Format = Literal["text", "csv", "json"]
# A spreadsheet takes a cell that opens with one of these for a formula.
FORMULA_MARKS = ("=", "+", "-", "@")


class Row(NamedTuple):
    """One row twice: its values for programs, and its cells by heading for people."""

    values: dict[str, Any]
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    measure: str
    rows: Sequence[Row]
    notes: Sequence[str] = ()


def render(tables: Sequence[Table], format: Format) -> str:
    if format == "text":
        return "\n".join(map(_text, tables))
    rows = [{"measure": table.measure, **row.values} for table in tables for row in table.rows]
    if format == "json":
        return json.dumps({"format_version": FORMAT_VERSION, "rows": rows}, indent=1, allow_nan=False) + "\n"
    out = io.StringIO()
    writer = csv.DictWriter(out, list({key: None for row in rows for key in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _spreadsheet_cell(value) for key, value in row.items()} for row in rows)
    return out.getvalue()


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _spreadsheet_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return "'" + text if text.lstrip().startswith(FORMULA_MARKS) else text


def _text(table: Table) -> str:
    columns = []
    for heading in table.rows[0].cells:
        cells = [printable(row.cells[heading]) for row in table.rows]
        if any(cells):
            align = str.ljust if heading in ("task", "agent", "environment") else str.rjust
            width = max(map(len, [heading, *cells]))
            columns.append([align(cell, width) for cell in (heading, "-" * width, *cells)])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    return "".join(f"{line}\n" for line in [*lines, *table.notes])
