import re
import shlex
import sys
from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs" / "2017.md"


def test_the_pages_task_file_class_and_client_work_and_play_alike(command, port, tmp_path):
    blocks = re.findall("```(?:json|python)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "learners").mkdir()
    for name, block in zip(["tasks_config.json", "learners/my_learner.py", "echo.py"], blocks, strict=True):
        (tmp_path / name).write_text(block)
    shared = "tasks_config.json", "--max-steps", 200
    local = command(*shared, "-l", "learners.my_learner.MyLearner", out="local").result
    launched = "--learner-cmd", shlex.join([sys.executable, "echo.py"]), "--learner-port", port
    remote = command(*shared, *launched, out="remote").result
    assert [(row["name"], row["passed"]) for row in local["tasks"]] == [
        ("micro4", True),
        ("micro5.12", False),
    ]
    assert remote["transcript_sha256"] == local["transcript_sha256"]
