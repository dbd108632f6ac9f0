"""For each agent and file of an exam: the problems solved, the answers right, and the time that they took."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from experiments.cli.tables import Row, Table
from experiments.measures.groups import Group, caveats
from experiments.measures.medians import Bounds, Median, median
from experiments.records import Record

ALL = "all files"
NOTE = "Solved: every test answer is right. Answers right: the mean of each problem's share."


class Score(NamedTuple):
    """One group on one file, or on all of them."""

    file: str
    problems: int
    solved: Median
    right: Median
    cpu_seconds: float | None
    """The mean for a problem."""


def scores(group: Group) -> list[Score]:
    sizes = {file: size for run in group.runs for file, size in run.result.get("files", {}).items()}
    parts = {file: {file: size} for file, size in sizes.items()} | ({ALL: sizes} if len(sizes) > 1 else {})
    return [_score(name, files, group.runs) for name, files in parts.items()]


def table(groups: Sequence[Group]) -> Table:
    rows = [_row(group, score) for group in groups for score in scores(group)]
    notes = [NOTE, *filter(None, map(_school_note, groups))]
    if any(row.values["solved_bound"] != "exact" for row in rows):
        notes.append("≤ marks a bound: some runs have not sat every problem.")
    return Table("exam", rows, notes + caveats(groups))


def _score(name: str, files: dict[str, int], runs: Sequence[Record]) -> Score:
    size = sum(files.values())
    sat = [[row for row in run.result.get("problems", ()) if row["file"] in files] for run in runs]

    def share(mark: Callable[[dict[str, Any]], float]) -> Median:
        """A problem that a run has not sat might go either way."""
        earned = [(sum(map(mark, rows)), size - len(rows)) for rows in sat]
        return median([Bounds(points / size, (points + left) / size) for points, left in earned])

    seconds = sum(run.result.get("cpu_seconds", {}).get(file, 0) for run in runs for file in files)
    return Score(
        name,
        size,
        solved=share(lambda row: row["right"] == row["questions"]),
        right=share(lambda row: row["right"] / row["questions"]),
        cpu_seconds=seconds / count if (count := sum(map(len, sat))) else None,
    )


def _row(group: Group, score: Score) -> Row:
    names = {"agent": group.label, "file": score.file}
    values = {
        "seeds": len(group.runs),
        "problems": score.problems,
        **score.solved.fields("solved"),
        **score.right.fields("answers_right"),
        "cpu_seconds": score.cpu_seconds,
    }
    cells = {
        "seeds": f"{len(group.runs):,}",
        "problems": f"{score.problems:,}",
        "solved": score.solved.text(".1%"),
        "95% interval": score.solved.interval_text(".1%"),
        "answers right": score.right.text(".1%"),
        "CPU s a problem": "" if score.cpu_seconds is None else f"{score.cpu_seconds:,.2f}",
    }
    return Row(names | values, names | cells)


def _school_note(group: Group) -> str | None:
    left = sum(any(task["skipped"] for task in run.result["tasks"]) for run in group.runs)
    return (
        f"{group.label} left school at its patience in {left:,} of {len(group.runs):,} runs."
        if left
        else None
    )
