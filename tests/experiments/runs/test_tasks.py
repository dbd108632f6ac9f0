import io
import json

import pytest

import env
from experiments import records
from experiments.cli.errors import BadInput
from experiments.runs.tasks import expand


def test_groups_stand_for_their_tasks():
    assert expand(["curriculum"]) == expand(["micro", "mini"]) == env.TASKS
    assert len(expand(["micro"])) == 40
    assert expand(["transfer-tuning"]) == env.TRANSFER_TUNING
    assert expand(["transfer"]) == (*env.TRANSFER_TUNING, *expand(["transfer-held-out"]))


def test_a_range_holds_both_its_ends_and_names_may_repeat():
    assert expand(["micro4..micro5.2", "micro4"]) == ("micro4", "micro5.1", "micro5.2", "micro4")


@pytest.mark.parametrize(
    ("word", "cause"),
    [("micro3..micro1", "write micro1..micro3"), ("micro3..", "both ends"), ("micro1..micro17", "'micro17'")],
)
def test_a_bad_range_is_refused(word, cause):
    with pytest.raises(BadInput, match=cause):
        expand([word])


SUMS = """
    import env

    @env.task
    def addn(rng, n, mark="+"):
        while True:
            yield env.Question(f"1{mark}.", f"{1 + n}.")

    def other(n):
        raise AssertionError
"""


def test_tasks_with_parameters_have_their_own_rows_and_floors(call, write_module):
    write_module("sums", SUMS)
    tasks = "sums:addn(n=2)", "sums:addn(10, mark='a:b')", "sums:addn(n=2,mark=plus)"
    assert call("curriculum --agent expert --max-steps 9 --out run --tasks", *tasks).code == 0
    assert call("curriculum --resume run --max-steps None").code == 0
    rows = json.loads(call("measures.__main__ run --format json").out)["rows"][:-1]
    assert [row["task"] for row in rows] == ["addn(n=2)", "addn(mark='a:b',n=10)", "addn(mark='plus',n=2)"]
    assert all(row["floor"] == row["median_steps"] for row in rows)


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("sums:addn", "missing a required argument: 'n'"),
        ("sums:addn(n=2", "cannot read the parameters"),
        ("sums:addn(n=print(1))", "cannot read the parameters"),
        ("sums:other(n=2)", "is not a task"),
        ("absent.csv", "cannot read absent.csv"),
    ],
)
def test_bad_parameters_and_files_are_refused(call, write_module, task, cause):
    write_module("sums", SUMS)
    assert call("curriculum --agent expert --tasks", task).refused(cause)


def test_a_file_of_questions_is_watched_played_and_guarded_against_edits(call, here, monkeypatch):
    (path := here / "a:b..c.csv").write_text("question,answer\nСтолица России?,Москва\n", encoding="utf-8")
    monkeypatch.setenv("COLUMNS", "55")
    shown = call("curriculum --agent expert --watch --out run --tasks", path.name).out
    assert "|Столица России?" in shown
    assert "Москва" in shown
    assert "··" not in shown
    assert records.read("run").result["tasks"][0]["right"] == 50
    row = json.loads(call("measures.__main__ run --format json").out)["rows"][0]
    assert (row["task"], row["floor"]) == (path.name, row["median_steps"])
    monkeypatch.setattr("sys.stdin", io.StringIO("Москва\nПариж\n"))
    assert 'reward -1  "wrong: Москва\\n"' in (played := call("play --tasks", path.name).out)
    assert "Right answers: 1 of 2" in played
    path.write_text("question,answer\nPi?,3.14\n")
    assert call("curriculum --resume run").refused(f"{path.name} changed")
    assert json.loads(call("measures.__main__ run --format json").out)["rows"][0]["floor"] is None
