import csv
import io
import json

import pytest

from experiments.cli.tables import Row, Table, render


def table_of(name):
    return [Table("tasks", [Row({"task": name, "steps": -1.5}, {"task": name, "steps": "-1.5", "x": ""})])]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1"])
def test_a_name_that_looks_like_a_formula_stays_text_in_a_spreadsheet(name):
    (row,) = csv.DictReader(io.StringIO(render(table_of(name), "csv")))
    assert row == {"measure": "tasks", "task": "'" + name, "steps": "-1.5"}


def test_json_keeps_names_exactly():
    name = '=a,"b"\r\n\x1b[2J'
    assert json.loads(render(table_of(name), "json")) == {
        "format_version": 1,
        "rows": [{"measure": "tasks", "task": name, "steps": -1.5}],
    }


def test_text_is_aligned_drops_empty_columns_and_spells_out_control_characters():
    assert render(table_of("\x1b[2J"), "text") == "task     steps\n--------------\n\\x1b[2J   -1.5\n"
