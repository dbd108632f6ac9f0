"""The examples of the manual's pages on runs, taken from the pages and run as they stand."""

import dataclasses
import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

from experiments import launch, records
from experiments.cli.flags import flag
from experiments.settings import ControlSettings, CurriculumSettings

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def follow(here, call, capsys, monkeypatch):
    """Saves the files that the pages show. Then runs the commands of a page that mention a word."""
    for source in blocks("extending.md", "python") + blocks("turns.md", "python"):
        # A short training shows as well as a long one that the parts fit.
        (here / source.split()[1]).write_text(source.replace("60_000", "1"))
    (here / "facts.csv").write_text(*blocks("data.md", "csv"), encoding="utf-8")
    monkeypatch.syspath_prepend(here)

    def run(page, word):
        lines = [line for line in "".join(blocks(page, "sh")).splitlines() if word in line]
        assert lines
        for line in lines:
            _, *words = shlex.split(line)
            if words[0] == "-m":
                code, printed, _ = call(words[1].removeprefix("experiments."), *words[2:])
                assert code == 0
            else:
                runpy.run_path(words[0], run_name="__main__")
                printed = capsys.readouterr().out
        return printed

    return run


def test_the_learner_passes_its_task_resumes_and_can_be_read(follow, capsys):
    assert "Passed 1 of 1" in follow("extending.md", "my_learner:")
    whole = records.read("runs/stubborn")
    launch.run(dataclasses.replace(whole.settings, max_steps=23), "half")
    launch.resume("half", max_steps=None).finish()
    assert records.read("half").result == whole.result
    exec(*blocks("formats.md", "python"))
    assert capsys.readouterr().out.count("micro4 1") == 5


def test_the_task_gets_the_standard_scoring(follow):
    assert "Passed 2 of 2" in follow("extending.md", "my_task:")
    assert [task["name"] for task in records.read("runs/addn").result["tasks"]] == ["addn(n=2)", "addn(n=3)"]
    record = records.read("runs/backwards")
    assert (record.result["tasks"][1]["name"], record.result["tasks"][1]["right"]) == ("backwards", 50)
    steps = record.steps(record.result["tasks"][0]["steps"])
    assert steps.learner.split()[0] == re.match(rb"flip: (\w+)", steps.teacher)[1][::-1] + b"."


def test_the_table_of_questions_is_shown_as_text(follow):
    assert "Москва" in follow("data.md", "facts.csv")


def test_the_learner_of_whole_turns_passes_and_logs_as_shown(follow):
    assert "Passed 9 of 9" in follow("turns.md", "my_talker:")
    assert json.loads(*blocks("turns.md", "json")) == list(records.read("runs/rote").turns())[1]


def test_the_network_learns_from_the_corrections_and_resumes(follow, call):
    pytest.importorskip("torch")
    line = "curriculum --agent my_gru:GRU --tasks micro7.1 --success-threshold 1 --patience 20000"
    assert "Passed 1 of 1" in call(f"{line} --out whole").out
    call(f"{line} --max-steps 1005 --out parts")
    call("curriculum --resume parts --max-steps None")
    whole, parts = records.read("whole"), records.read("parts")
    assert (parts.result, list(parts.scalars())) == (whole.result, list(whole.scalars()))
    first, *_, last = whole.scalars()
    assert last["loss"] < first["loss"] / 2


def test_the_scripts_run(follow):
    assert follow("extending.md", "my_loop") == "micro4\n"
    assert follow("extending.md", "my_run") == "50\n"


def test_the_policy_balances_the_pole(follow):
    follow("extending.md", "my_policy:")
    assert records.read("runs/lean").result["mean_return"] > 195


def test_a_third_party_agent_trains_through_gymnasium_and_is_scored(follow):
    pytest.importorskip("stable_baselines3")
    follow("extending.md", "my_ppo")
    assert records.read("runs/ppo").finished


def test_a_run_goes_on_and_lends_its_agent(follow):
    assert "in 40 steps" in follow("running.md", "runs/long")
    assert records.read("runs/long").result["steps"] == 600


def test_the_dialogue_shown_is_the_real_one(call):
    command, *shown = blocks("running.md", "console")[0].splitlines()
    printed = call(command.removeprefix("$ python -m experiments.")).out
    assert [line.rstrip() for line in printed.splitlines()[1:5]] == shown


@pytest.mark.parametrize("kind", [CurriculumSettings, ControlSettings])
def test_every_flag_and_every_key_of_the_result_is_described(tmp_path, kind):
    result = launch.run(kind(agent="random", max_steps=50), tmp_path).result
    running, formats = ((DOCS / page).read_text(encoding="utf-8") for page in ("running.md", "formats.md"))
    assert not [name for name in vars(kind()) if flag(name) not in running and name != "agent_settings"]
    assert not [key for key in (*result, *result.get("tasks", [()])[0]) if f"`{key}`" not in formats]


@pytest.mark.parametrize(
    ("page", "word", "printed"),
    [
        ("tower.md", "--seed 3", "tower5.8"),
        ("exam.md", "runs/sample", "Solved 12 of 12"),
        ("probes.md", "runs/probed", "Wrote probed.html"),
    ],
)
def test_the_tower_the_exam_and_the_probes_work_as_their_pages_say(follow, page, word, printed):
    assert printed in follow(page, word)
    for source in blocks(page, "python"):
        exec(source)


def test_a_trained_agent_is_evaluated_filmed_and_loaded(follow, here, capsys):
    pytest.importorskip("imageio_ffmpeg")
    follow("running.md", "runs/trained")
    exec(*blocks("running.md", "python"))
    assert capsys.readouterr().out in ("0\n", "1\n") and (here / "runs/cart.mp4").stat().st_size
