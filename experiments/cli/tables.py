"""Tables as aligned text, CSV and JSON."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from experiments.cli.text import spreadsheet_cell, visible

FORMAT_VERSION = 1
Format = Literal["text", "csv", "json"]
WORD_COLUMNS = ("task", "agent", "environment", "note", "result", "file", "level", "name", "definition")


class Row(NamedTuple):
    """One row twice: its values for programs, and its cells by heading for people, if they need it."""

    values: dict[str, Any]
    cells: dict[str, str] | None


@dataclass(frozen=True)
class Table:
    measure: str
    rows: Sequence[Row]
    notes: Sequence[str] = ()


def values_of(tables: Sequence[Table]) -> list[dict[str, Any]]:
    return [{"measure": table.measure, **row.values} for table in tables for row in table.rows]


def render(tables: Sequence[Table], format: Format) -> str:
    if format == "text":
        shown = [([row.cells for row in table.rows if row.cells], table.notes) for table in tables]
        return "\n".join(aligned(rows) + "".join(f"{note}\n" for note in notes) for rows, notes in shown)
    rows = values_of(tables)
    if format == "json":
        return json.dumps({"format_version": FORMAT_VERSION, "rows": rows}, indent=1, allow_nan=False) + "\n"
    out = io.StringIO()
    writer = csv.DictWriter(out, list({key: None for row in rows for key in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return out.getvalue()


def aligned(rows: Sequence[dict[str, str]]) -> str:
    """Rows of cells by heading, as lines of text. A column that is empty throughout is left out."""
    from rich.cells import cell_len  # Its tables take a millisecond a row.

    if not (headings := filled_columns(rows)):
        return ""
    columns = []
    for heading in headings:
        cells = [heading, *(visible(row[heading]) for row in rows)]
        width, pad = max(map(cell_len, cells)), str.ljust if heading in WORD_COLUMNS else str.rjust
        columns.append([pad(cell, width + len(cell) - cell_len(cell)) for cell in cells])
    top, *lines = map("  ".join, zip(*columns, strict=True))
    return "".join(f"{line.rstrip()}\n" for line in (top, "-" * cell_len(top), *lines))


def filled_columns(rows: Iterable[dict[str, str]]) -> list[str]:
    """The headings under which some row has something."""
    rows = list(rows)
    return [heading for heading in (rows[0] if rows else ()) if any(row[heading] for row in rows)]


def _cell(value: Any) -> Any:
    return spreadsheet_cell(value) if isinstance(value, str) else value
