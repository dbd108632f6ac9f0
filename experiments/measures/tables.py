"""Measures as aligned text, CSV and JSON."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from experiments.text import spreadsheet_cell, visible

FORMAT_VERSION = 1
Format = Literal["text", "csv", "json"]
WORD_COLUMNS = ("task", "agent", "environment", "note")


class Row(NamedTuple):
    """One row twice: its values for programs, and its cells by heading for people, if they need it."""

    values: dict[str, Any]
    cells: dict[str, str] | None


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
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return out.getvalue()


def _cell(value: Any) -> Any:
    return spreadsheet_cell(value) if isinstance(value, str) else value


def _text(table: Table) -> str:
    columns = []
    shown = [row.cells for row in table.rows if row.cells]
    for heading in shown[0]:
        cells = [visible(row[heading]) for row in shown]
        if any(cells):
            align = str.ljust if heading in WORD_COLUMNS else str.rjust
            width = max(map(len, [heading, *cells]))
            columns.append([align(cell, width) for cell in (heading, "-" * width, *cells)])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    return "".join(f"{line}\n" for line in [*lines, *table.notes])
