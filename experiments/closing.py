"""What the commands print when a run has ended."""

from typing import TYPE_CHECKING

from experiments.curriculum_run import CurriculumRun
from experiments.run import Run
from experiments.text import visible

if TYPE_CHECKING:
    from experiments.control_run import ControlRun

CURVE_ROWS = 10


def report_curriculum(run: CurriculumRun) -> None:
    tasks = run.tasks()
    rows = []
    for task in tasks:
        outcome = "passed" if task["passed"] else "failed" if task["skipped"] else "not passed"
        rows.append(
            (
                task["name"],
                outcome + (" at chance" if task["at_chance"] else ""),
                f"{task['steps']:,}",
                f"{task['instances']:,}",
                f"{task['accuracy']:.1%}" if task["questions"] else "-",
            )
        )
    _print_table(("task", "result"), ("steps", "instances", "accuracy"), rows)
    if any(task["at_chance"] for task in tasks):
        print("At chance: the accuracy is within two standard errors of a coin's, so the pass may be luck.\n")
    for task in tasks:
        if "explanation" in task:
            print(visible(f"{task['name']}:"))
            print(*(f"  {visible(line)}" for line in task["explanation"] or ["(nothing)"]), "", sep="\n")
    passed = sum(task["passed"] for task in tasks)
    print(f"Passed {passed} of {len(run.teacher.tasks)} tasks in {run.steps:,} steps.")
    if run.stopped == "patience":
        name, patience = visible(run.tally.name), run.settings.patience
        print(f"Stopped: {name} was not passed within the patience of {patience:,} steps (--patience).")
    elif run.stopped == "done":
        print(f"Stopped: the last task was {'passed' if tasks[-1]['passed'] else 'given up'}.")
    else:
        _print_cause(run)


def report_control(run: "ControlRun") -> None:
    per_row = -(-run.episodes // CURVE_ROWS)
    rows, returns, steps = [], [], 0
    saved = run.read_episodes() if run.saved_at == run.steps else ()
    for number, episode in enumerate(saved, 1):
        steps += episode["steps"]
        returns.append(episode["return"])
        if len(returns) == per_row or number == run.episodes:
            span = f"{number - len(returns) + 1:,}-{number:,}" if len(returns) > 1 else f"{number:,}"
            rows.append((span, f"{steps:,}", f"{sum(returns) / len(returns):,.2f}", f"{max(returns):,.2f}"))
            returns = []
    _print_table(("episodes",), ("up to step", "mean return", "best"), rows)
    print(f"{visible(run.status())}, after {run.steps:,} steps.")
    count, target = run.settings.target_episodes, run.settings.target_return
    if run.stopped == "target":
        print(
            f"Stopped: the last {count:,} episodes averaged at least {target:g} at step {run.reached_at:,}."
        )
    else:
        _print_cause(run)
        if target is not None:
            print(f"The target return of {target:g} was not reached.")


def _print_cause(run: Run) -> None:
    causes = {
        "max-steps": f"the limit of {run.steps:,} steps was reached (--max-steps)",
        "interrupted": "interrupted",
    }
    print(f"Stopped: {causes.get(run.stopped or '', 'by an error')}.")


def _print_table(words: tuple[str, ...], numbers: tuple[str, ...], rows: list) -> None:
    if not rows:
        return
    lines = [[*words, *numbers], *([visible(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligned = [str.ljust] * len(words) + [str.rjust] * len(numbers)
    print()
    for line in lines:
        print("  ".join(align(cell, width) for align, cell, width in zip(aligned, line, widths, strict=True)))
    print()
