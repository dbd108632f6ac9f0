"""The examples in the pages on tasks are real."""

import re
from pathlib import Path

import pytest

import env

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(("page", "names"), [("tasks.md", env.TASKS), ("transfer.md", env.TRANSFER_TUNING)])
def test_each_tasks_row_shows_its_first_question_under_seed_0(page, names):
    lines = (DOCS / page).read_text(encoding="utf-8").splitlines()
    for name in names:
        (row,) = [line for line in lines if line.startswith(f"| {name} |")]
        question = env.Environment([name]).instance.question
        plain = row.replace("␣", " ").replace(r"\n", "\n").replace(r"\|", "|")
        assert f"| `{question.text}` | `{question.answer}` |" in plain


def test_the_code_runs_and_the_expert_passes_its_task():
    scope = {}
    for block in re.findall(
        "```python\n(.*?)```", (DOCS / "tasks.md").read_text(encoding="utf-8"), re.DOTALL
    ):
        exec(block, scope)
    teacher = env.Environment([scope["colours"]])
    expert = env.Expert(teacher)
    for _ in range(10_000):
        teacher.step(expert.step(0, 0))
        if teacher.done:
            break
    assert teacher.done and teacher.ended.right < teacher.ended.questions
