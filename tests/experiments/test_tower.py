import json
from pathlib import Path

import pytest

from experiments import launch, records
from experiments.settings import CurriculumSettings


def test_the_definitions_printed_are_those_of_the_run(call):
    rows = json.loads(call("tower --seed 2 --depth 2 --width 4 --kind numbers --format json").out)["rows"]
    tower = "tower(depth=2,width=4,kind=numbers)"
    call(f"curriculum --agent tower-keeper --seed 2 --explain --out run --tasks {tower}")
    result = records.read("run").result
    assert [row["task"] for row in rows] == [task["name"] for task in result["tasks"]]
    assert list(result["built_on"]) == [row["name"] for row in rows]
    assert f"{rows[-1]['name']} = " in result["tasks"][-1]["explanation"][0]
    assert call("report run").code == 0 and f">{rows[-1]['name']}</text>" in Path("report.html").read_text(
        "utf-8"
    )
    assert call("tower --width 2").refused("width is 4 to")


@pytest.mark.parametrize(("wrong", "learned"), [(0, 1), (50, 1), (51, 0)])
def test_a_command_is_learned_by_ten_right_in_a_row_within_sixty_questions(call, wrong, learned):
    run = launch.start(CurriculumSettings(agent="expert", tasks=["tower1.1"], success_threshold=1), "run")
    teacher = run.course.teacher
    with run:
        while not run.stopped:
            slips = teacher.waiting and teacher.questions < wrong and not run.course.tally.instances
            run.advance(ord(".") if slips else run.agent.step(*run.inputs))
    task, _, level = json.loads(call("measures.__main__ run --format json").out)["rows"]
    assert task["median_mistakes"] == wrong
    assert (level["learned"], level["mean_mistakes"]) == (learned, wrong if learned else None)
