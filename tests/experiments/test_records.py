import json

import pytest

from experiments import launch, records
from experiments.cli.errors import BadInput
from experiments.settings import CurriculumSettings


@pytest.fixture
def record(tmp_path):
    return launch.run(CurriculumSettings(agent="expert", tasks=["micro4", "micro1"]), tmp_path)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\n\n").rstrip().encode(),
    ],
)
def test_files_saved_by_an_editor_read_like_clean_ones(record, resave):
    instances = list(record.instances())
    for name in ("result.json", "instances.csv"):
        (record.path / name).write_bytes(resave((record.path / name).read_text()))
    assert records.read(record.path) == record
    assert list(record.instances()) == instances


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 3}, "newer"),
        ({"format_version": "1"}, "damaged"),
        ({"steps": "many"}, r"got `str` - at `\$.steps`"),
        ({"tasks": [{"name": "micro1"}]}, "missing required field"),
        ({"tasks": None}, r"got `null` - at `\$.tasks`"),
        ({"settings": {"command": "curriculum", "seed": -1}}, "damaged: --seed"),
    ],
)
def test_a_result_that_cannot_be_relied_on_is_refused(record, change, cause):
    (record.path / "result.json").write_text(json.dumps(record.result | change))
    with pytest.raises(BadInput, match=cause):
        records.read(record.path)


@pytest.mark.parametrize("text", ["", "[]", "{", "[" * 100_000], ids=len)
def test_a_file_that_is_no_result_is_refused(tmp_path, text):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(BadInput, match="damaged"):
        records.read(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: lines[:-2], "last 2 rows are missing"),
        (lambda lines: [lines[0], *reversed(lines[1:])], "out of order"),
        (lambda lines: [lines[0].replace("start,steps", "steps,start"), *lines[1:]], "first line"),
    ],
)
def test_rows_that_were_cut_or_moved_are_never_misread(record, change, cause):
    path = record.path / "instances.csv"
    path.write_text("\n".join(change(path.read_text().splitlines())))
    with pytest.raises(BadInput, match=cause):
        list(record.instances())
