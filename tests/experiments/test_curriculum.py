import io
import json
import subprocess
import sys

import pytest

import env
from experiments import launch, records
from experiments.settings import CurriculumSettings


def test_a_run_writes_its_result_and_says_how_it_went(call, here):
    code, out, err = call("curriculum --agent expert --tasks micro4 micro7.1 --seed 4")
    (folder,) = (here / "runs").iterdir()
    result = json.loads((folder / "result.json").read_text())
    assert (code, err, result["format_version"], result["device"]) == (0, "", 2, "cpu")
    assert [task["steps"] for task in result["tasks"]] == [50, 1000]
    assert result["settings"]["seed"] == 4
    assert {"python", "jax", "commai-curriculum"} <= result["versions"].keys()
    assert ["micro7.1", "passed", "1,000", "0", "5", "100.0%"] in map(str.split, out.splitlines())
    assert "Passed 2 of 2 tasks in 1,050 steps" in out
    assert "task 2/2 micro7.1   0/5 in a row" in out
    assert folder.name in out


@pytest.mark.parametrize(
    ("limit", "cause"), [("--patience 30", "patience of 30"), ("--max-steps 30", "limit of 30")]
)
def test_a_limit_is_no_failure_and_is_named(call, limit, cause):
    code, out, _ = call(f"curriculum --agent silent {limit}")
    assert code == 0
    assert cause in out


def test_runs_of_the_same_second_get_folders_of_their_own(call, here):
    for _ in range(3):
        call("curriculum --agent silent --max-steps 0")
    assert len(list((here / "runs").iterdir())) == 3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tasks micro5.71", "did you mean 'micro5.7'"),
        ("--tasks MICRO1", "did you mean 'micro1'?"),
        ("--tasks", "--tasks"),
        ("--agent controler", "did you mean 'controller'"),
        ("--agent=", "unknown agent"),
        ("--success-threshold 0", "at least 1"),
        ("--max-steps -1", "--max-steps"),
        ("--patience -5", "--patience"),
        ("--patience many", "error: --patience cannot be 'many'; see"),
        ("--max-steps 1e3", "error: --max-steps cannot be '1e3'; see"),
        ("--tasks micro1,micro2", "not commas"),
        ("--seed -1", "--seed"),
        ("--seed 4294967296", "--seed"),
        ("--device tpu", "no tpu"),
        ("--device quantum", "--device"),
        ("--paitence 4", "did you mean '--patience'"),
        ("--learning-rate 0.1", "a setting of other agents: gradual, controller"),
        ("--agent controller --batch-size 0", "batch_size"),
        ("--agent controller --learning-rate nan", "learning_rate"),
        ("--explain", "method explain"),
        ("--watch-rate 0", "--watch-rate"),
        ("--resume nowhere", "no such folder"),
        ("--agent-from nowhere", "no such folder"),
        ("-o nowhere/result.json", "folder that exists"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(call, here, flags, cause):
    assert call(f"curriculum --agent silent {flags}").refused(cause)
    assert not any(here.iterdir())


def test_a_folder_that_cannot_be_written_is_refused(call, here):
    (here / "file").touch()
    (here / "closed").mkdir()
    (here / "closed/.lock").symlink_to("no/where")  # Permissions would not stop the superuser.
    assert call("curriculum --agent silent --out file").refused("a file has that name")
    assert call("curriculum --agent silent --out file/run").refused("cannot make the folder")
    assert call("curriculum --agent silent --out closed").refused("cannot write in closed")


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_a_bad_flag_reads_the_same_in_any_encoding(call, monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    assert (
        call("curriculum --patience 0").err == "error: --patience must be an integer of at least 1, not 0\n"
    )


def test_a_finished_run_is_never_overwritten(call, here, files_in):
    call("curriculum --agent random --max-steps 9 --out run")
    before = files_in(here / "run")
    assert call("curriculum --agent silent --out run").refused("holds another run")
    assert call("control --agent random --out run").refused("holds another run")
    assert call("curriculum --agent silent -o run/result.json").refused("belongs to a run")
    assert files_in(here / "run") == before


def test_the_results_file_replaces_only_an_earlier_one(call, here):
    (here / "notes.json").write_text('{"mine": 1}')
    assert call("curriculum --agent silent -o notes.json").refused("something other than")
    assert (here / "notes.json").read_text() == '{"mine": 1}'
    for steps in (3, 4):
        call(f"curriculum --agent silent --max-steps {steps} -o copy.json")
        assert json.loads((here / "copy.json").read_text())["steps"] == steps


def test_a_folder_has_one_writer_at_a_time(call):
    with launch.start(CurriculumSettings(agent="silent"), "run"):
        assert call("curriculum --agent silent --out run").refused("in use")
        assert call("curriculum --resume run").refused("in use")
    assert call("curriculum --resume run --max-steps 5").code == 0


def test_an_agents_settings_are_flags_and_are_all_saved(call):
    call("curriculum --agent controller --max-steps 0 --out run --width 4 --models repeat silence")
    saved = records.read("run").settings.agent_settings
    assert (saved["width"], saved["models"], saved["batch_size"]) == (4, ["repeat", "silence"], 64)


def test_watching_shows_every_step_once_and_changes_nothing(call):
    flags = "curriculum --agent expert --tasks micro4 micro7.1 --success-threshold 1"
    out = call(f"{flags} --out seen --watch").out
    call(f"{flags} --out unseen")
    steps = records.read("unseen").steps()
    assert records.read("seen").steps() == steps
    for row in env.format_dialogue(steps.teacher, steps.learner, steps.rewards).splitlines():
        shown = [line[9:] for line in out.splitlines() if line.startswith(row[:9])]
        assert "".join(shown) == row[9:]
    assert "micro7.1, step 11\n" in out


@pytest.mark.parametrize("command", ["curriculum", "control"])
def test_help_loads_no_numerical_library(command):
    words = [sys.executable, "-X", "importtime", "-m", f"experiments.{command}", "--help"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    assert "--resume" in done.stdout
    assert not {"jax", "numpy", "gymnasium"} & set(done.stderr.split())
