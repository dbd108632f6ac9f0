"""Two versions of a user's code or data are never mixed in silence."""

import json
import sys

import pytest

from experiments import launch, records
from experiments.settings import CurriculumSettings
from experiments.storage import checkpoint

FILES = {
    "pupil.py": """
class Pupil:
    def step(self, byte, reward):
        from habits import REPLY
        return REPLY
""",
    "habits.py": "REPLY = 97\n",
    "lesson.py": """
import env

@env.task
def ask(rng):
    with open("words.txt") as file:
        word = file.read()
    with open("log.txt", "a+") as log:
        log.write("asked")
    while True:
        yield env.Question(word, "a", praise="ok", stop=None)
""",
    "words.txt": "say",
    "unrelated.py": "",
}
EDITS = [("pupil.py", "REPLY\n", "REPLY  # Fixed.\n"), ("habits.py", "97", "32 + 0")]
EDITS += [("lesson.py", '"ok"', '"good"'), ("words.txt", "say", "speak")]
FLAGS = "--agent pupil:Pupil --tasks lesson:ask"


@pytest.fixture
def edit(here):
    """Changes a file, and forgets the modules as a new process would."""
    for name, text in FILES.items():
        (here / name).write_text(text)

    def change(name, old, new):
        (here / name).write_bytes(FILES[name].replace(old, new).encode())
        for each in FILES:
            sys.modules.pop(each.removesuffix(".py"), None)

    return change


@pytest.mark.parametrize("change", EDITS, ids=lambda change: change[0])
def test_an_edit_is_refused_until_it_is_accepted_and_is_then_recorded(call, here, edit, files_in, change):
    call(f"curriculum {FLAGS} --max-steps 20 --out run")
    before, files = records.read("run").result["fingerprint"], files_in(here / "run")
    assert before.keys() == FILES.keys() - {"unrelated.py"}
    edit(*change)
    outcome = call("curriculum --resume run --max-steps 40")
    assert outcome.refused(f"{change[0]} changed since") and "--accept-edits" in outcome.err
    assert files_in(here / "run") == files
    assert call("curriculum --resume run --max-steps 40 --accept-edits").code == 0
    assert call("curriculum --resume run --max-steps 40").code == 0
    result = records.read("run").result
    ((step, cause, earlier),) = [(each["step"], each["cause"], each["before"]) for each in result["changes"]]
    assert (result["steps"], step, cause, earlier) == (40, 20, "edited", {change[0]: before[change[0]]})
    assert [name for name in before if before[name] != result["fingerprint"][name]] == [change[0]]


@pytest.mark.parametrize("change", [("pupil.py", "\n", "\r\n"), ("habits.py", "REPLY", "\ufeffREPLY")])
def test_code_that_an_editor_only_saved_again_is_the_same(call, edit, change):
    call(f"curriculum {FLAGS} --max-steps 20 --out run")
    edit(*change)
    assert call("curriculum --resume run --max-steps 40").code == 0


def test_a_run_saved_without_a_fingerprint_resumes(call, here, edit):
    call(f"curriculum {FLAGS} --max-steps 20 --out run")
    saved = checkpoint.read(here / "run") | {"fingerprint": {}}
    (here / "run/checkpoint.bin").write_bytes(b"".join(checkpoint.encode(saved)))
    edit(*EDITS[0])
    assert call("curriculum --resume run --max-steps 40").code == 0


def test_a_sweep_keeps_versions_apart_and_gives_no_floor_of_another_version(call, edit):
    line = "sweep --agents expert --tasks lesson:ask --workers 1 --format json --out s --seeds"
    assert call(f"{line} 0 1").code == 0
    edit(*EDITS[2])
    for seeds in ("0 1", "0..2", "2"):
        assert call(f"{line} {seeds}").refused("lesson.py changed since")
    old, new = json.loads(call(f"{line} 0..2 --accept-edits").out)["rows"][::2]
    assert (old["seeds"], old["floor"], new["seeds"], new["floor"]) == (2, None, 1, new["median_steps"])
    assert old["agent"].startswith("expert lesson.py@") and old["median_steps"] < new["median_steps"]
    assert "more than one version of lesson.py" in call("measures.__main__ s").out


def test_the_run_that_gave_its_agent_may_go_on_but_not_within_one_sweep(call):
    call("curriculum --agent random --max-steps 5 --out first")
    line = "sweep --agent-from first --max-steps 5 --seeds 0 --workers 1 --out s"
    call(line)
    call("curriculum --resume first --max-steps 9")
    assert call(line).refused("first/checkpoint.bin changed since")
    assert call("curriculum --resume s/random/seed-0 --max-steps 9").code == 0


class Echo:
    def step(self, byte, reward):
        return byte


def test_what_a_script_reads_between_its_runs_is_not_their_data(here):
    launch.run(CurriculumSettings(max_steps=5), "run", Echo())
    for steps in (6, 7):
        (here / "run/result.json").read_text()
        launch.resume("run", Echo(), max_steps=steps).finish()
    assert [name.rpartition("/")[2] for name in records.read("run").result["fingerprint"]] == [
        "test_fingerprints.py"
    ]
