"""What the commands print when a run has ended."""

from typing import TYPE_CHECKING, Any

import env
from env.chance import NOTES
from experiments import records
from experiments.cli.tables import aligned, render
from experiments.cli.text import visible
from experiments.runs.course import Course
from experiments.runs.curriculum import Curriculum
from experiments.runs.exam import Exam

if TYPE_CHECKING:
    from experiments.runs.control import Control

CURVE_ROWS = 10


def report_curriculum(course: Curriculum) -> None:
    tasks = course.tasks()
    _print_table(
        [
            {
                "task": task["name"],
                "result": "passed" if task["passed"] else "failed" if task["skipped"] else "not passed",
                "steps": f"{task['steps']:,}",
                "mistakes": f"{_mistakes(task):,}",
                "instances": f"{task['instances']:,}",
                "accuracy": f"{task['accuracy']:.1%}" if task["questions"] else "-",
                "note": task["chance"] if task["chance"] in NOTES else "",
            }
            for task in tasks
        ]
    )
    for verdict, note in NOTES.items():
        if any(task["chance"] == verdict for task in tasks):
            print(note, end="\n\n")
    for task in tasks:
        if "explanation" in task:
            _print_explanation(f"{task['name']}:", task["explanation"])
            print()
    if course.settings.probed or any(env.tower_level(task["name"]) for task in tasks):
        _print_measures(course)
    passed = sum(task["passed"] for task in tasks)
    print(f"Passed {passed} of {len(course.teacher.tasks)} tasks in {course.steps:,} steps.")
    if course.stopped == "patience":
        name, patience = visible(course.tally.name), course.settings.patience
        print(f"Stopped: {name} was not passed within the patience of {patience:,} steps (--patience).")
    elif course.stopped == "done":
        print(f"Stopped: the last task was {'passed' if tasks[-1]['passed'] else 'given up'}.")
    else:
        _print_cause(course)


def report_exam(course: Exam) -> None:
    summary = course.summary()
    problems, school = list(summary["problems"]), summary["school"]
    for problem in problems:
        for each in problem.get("answers", ()):
            verdict = "right" if each["right"] else f"wrong: {each['output']}"
            heading = f"{problem['name']}: {each['input']} -> {each['answer']:.200} ({verdict})"
            _print_explanation(heading, each["explanation"])
    print()
    _print_measures(course)
    if school["tasks"]:
        print(f"Passed {school['passed']} of {school['tasks']} tasks at school.")
    solved = sum(row["right"] == row["questions"] for row in problems)
    right, questions = (sum(row[key] for row in problems) for key in ("right", "questions"))
    print(f"Solved {solved:,} of {len(problems):,} problems; {right:,} of {questions:,} answers right.")
    if course.stopped != "done":
        _print_cause(course)


def report_control(course: "Control") -> None:
    rows, per_row = [], -(-len(course.returns) // CURVE_ROWS)
    for first in range(0, len(course.returns), per_row or 1):
        returns = course.returns[first : first + per_row]
        last = first + len(returns)
        rows.append(
            {
                "episodes": f"{first + 1:,}-{last:,}" if len(returns) > 1 else f"{last:,}",
                "up to step": f"{sum(course.lengths[:last]):,}",
                "mean return": f"{sum(returns) / len(returns):,.2f}",
                "best": f"{max(returns):,.2f}",
            }
        )
    _print_table(rows)
    print(f"{visible(course.status())}, after {course.steps:,} steps.")
    if protocol := course.protocol():
        print(f"Protocol: {protocol['name']}. The returns are {protocol['returns']}.")
    count, target, step = course.settings.target_episodes, course.settings.target_return, course.reached_at
    if course.stopped == "target":
        print(f"Stopped: the last {count:,} episodes averaged at least {target:g} at step {step:,}.")
    else:
        _print_cause(course)
        if target is not None:
            print(f"The target return of {target:g} was not reached.")


def _mistakes(task: dict[str, Any]) -> int:
    """Before the pass, or so far."""
    return task["questions"] - task["right"] if task["mistakes_to_pass"] is None else task["mistakes_to_pass"]


def _print_explanation(heading: str, lines: list[str]) -> None:
    print(visible(heading), *(f"  {visible(line)}" for line in lines or ["(nothing)"]), sep="\n")


def _print_measures(course: Course) -> None:
    """The tables that `measures` has for a finished run, beyond the task table."""
    from experiments.measures import groups, overview  # NumPy is slow to load.

    if course.stopped in records.FINISHED:
        print(render(overview.further_tables(groups.group([records.read(course.folder)])), "text"))


def _print_cause(course: Course) -> None:
    causes = {
        "max-steps": f"the limit of {course.steps:,} steps was reached (--max-steps)",
        "max-questions": "the limit on questions was reached (--max-questions)",
        "interrupted": "interrupted",
    }
    print(f"Stopped: {causes.get(course.stopped or '', 'by an error')}.")


def _print_table(rows: list[dict[str, str]]) -> None:
    if rows:
        print(f"\n{aligned(rows)}")
