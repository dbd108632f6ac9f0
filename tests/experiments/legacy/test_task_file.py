import codecs
import json
import sys

import pytest

import env
from experiments.cli.errors import BadInput
from experiments.legacy import task_file

MICRO = "tasks.challenge.round1.challenge_micro."
MINI = "tasks.challenge.round1.challenge_mini."


def document(scheduler="Consecutive", task=None, **args):
    return {
        "worlds": {"gw": {"type": "worlds.grid_world.GridWorld"}},
        "tasks": {
            "echo": task or {"type": MICRO + "Micro4Task"},
            "täble": {"type": MICRO + "Micro5Sub12Task"},
            "mini": {"type": MINI + "TaskSet3", "world": "gw"},
            "unused": {"type": "tasks.competition.repetition.BeSilentTask"},
        },
        "scheduler": {
            "type": f"core.scheduler.{scheduler}TaskScheduler",
            "args": {"tasks": ["mini", "echo", "täble", "echo"]} | args,
        },
    }


@pytest.fixture
def read(tmp_path):
    def write_and_read(content):
        path = tmp_path / "tasks_config.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return task_file.read(path)

    return write_and_read


EXPECTED = {
    "tasks": ("mini3", "micro4", "micro5.12", "micro4"),
    "success_threshold": 2,
    "task_scheduler": "consecutive",
}
TEXT = json.dumps(document(), indent=2, ensure_ascii=False)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n").encode(),
        TEXT.encode("utf-16"),
        TEXT.upper().encode(),
        TEXT.encode().ljust(1_000_000),
    ],
    ids=["clean", "notepad", "powershell", "capitals", "largest"],
)
def test_a_file_as_people_save_it_gives_the_scheduled_tasks_and_a_threshold_of_two(read, content):
    assert read(content) == EXPECTED


def test_every_task_has_its_2017_type():
    assert tuple(task_file.TASK_TYPES.values()) == env.TASKS
    for name, kind in {
        "micro1": "Micro1Task",
        "micro13.2": "Micro13Sub2Task",
        "micro20": "Micro20Task",
    }.items():
        assert task_file.TASK_TYPES[MICRO + kind] == name


@pytest.mark.parametrize("threshold", [7, 7.0, "7"])
def test_the_threshold_is_read(read, threshold):
    assert repr(read(document(success_threshold=threshold))["success_threshold"]) == "7"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"tasks": {},\n}', "not valid JSON.*line"),
        (b"\xe4{}", "not valid JSON"),
        (b"1" * 5_000, "not valid JSON"),
        (TEXT.encode().ljust(1_000_001), "larger than the limit of 1 MB"),
        (b"[" * 400_000 + b"]" * 400_000, "nested more than 32"),
        (document() | {"worlds": json.loads("[" * 32 + "]" * 32)}, "nested more than 32"),
        ([], "the file must be a JSON object"),
        ({"tasks": {}}, 'has no "scheduler"'),
        (document() | {"tasks": []}, "maps ids to tasks"),
        (document("Dependencies"), "unknown scheduler type"),
        (document(tasks=[]), "one or more task ids"),
        (document(tasks="echo"), "one or more task ids"),
        (document(tasks=[["echo"]]), "one or more task ids"),
        (document(tasks=["ecko"]), "unknown task id 'ecko'; did you mean 'echo'"),
        (document(tasks=["unused"]), "unknown task type"),
        (document(task={"type": MICRO + "Micro17Task"}), "unknown task type.*did you mean"),
        (document(task={"type": 4}), "task type must be a string"),
        (document(task={"world": "gw"}), "task 'echo' has no \"type\""),
        (document(task={"type": MICRO + "Micro4Task", "args": {"max_time": 5}}), "take none"),
        (document(success_treshold=5), "not 'success_treshold'"),
        *(
            (document(success_threshold=bad), "whole number")
            for bad in (0, 1.5, "five", True, None, float("inf"))
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_in_a_line_that_names_it_and_the_cause(read, content, cause):
    with pytest.raises(BadInput, match=rf"^task file .*tasks_config.json: .*{cause}") as caught:
        read(content)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "cause"), [("absent.json", "No such file"), (".", "directory"), ("tasks_config.py", "only JSON")]
)
def test_what_is_no_json_file_is_refused_before_any_work(command, tmp_path, name, cause):
    ended = command(name, "--agent", "silent")
    assert (ended.code, ended.error.count("\n")) == (2, 1) and cause in ended.error
    assert not (tmp_path / "run").exists()


def test_type_names_are_never_imported(command, tmp_path):
    (tmp_path / "planted.py").write_text("class Task: pass")
    (tmp_path / "tasks.json").write_text(json.dumps(document(task={"type": "planted.Task"})))
    assert command("tasks.json", "--agent", "silent").code == 2
    assert "planted" not in sys.modules


@pytest.mark.parametrize(
    ("scheduler", "stopped", "order"),
    [
        ("Consecutive", "done", "0011"),
        ("Incremental", "max-steps", "00110011"),
        ("Sequential", "max-steps", "01010101"),
    ],
)
def test_the_command_follows_the_files_scheduler(command, tmp_path, scheduler, stopped, order):
    (tmp_path / "tasks.json").write_text(json.dumps(document(scheduler, tasks=["echo", "echo"])))
    ended = command("tasks.json", "--agent", "expert", "--max-steps", 80)
    rows = (tmp_path / "run" / "instances.csv").read_text().splitlines()[1:]
    assert (ended.code, ended.result["stopped"], "".join(row[0] for row in rows)) == (0, stopped, order)


def test_the_random_scheduler_reaches_every_task(command, tmp_path):
    (tmp_path / "tasks.json").write_text(json.dumps(document("Random")))
    rows = command("tasks.json", "--agent", "expert", "--max-steps", 10_000).result["tasks"]
    assert sorted(row["position"] for row in rows) == [0, 1, 2, 3]
