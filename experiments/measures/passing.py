"""For each task and agent: the share of seeds that passed, their steps and mistakes, and the floor."""

import collections
import contextlib
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import env
from experiments.cli.tables import Row, Table
from experiments.measures import floor
from experiments.measures.groups import Group, caveats
from experiments.measures.medians import Bounds, Median, interval_notes, median, observed, total
from experiments.records import Record
from experiments.runs import tasks
from experiments.user_code import fingerprints
from experiments.user_code.loading import module_in

TaskRow = dict[str, Any] | None
"""A row of result.json, or None for a task that the run never reached."""

ALL = "all tasks"
FLOOR_STEPS = 100_000
CENSORING_NOTE = "Seeds that did not pass count as censored: > and ≤ mark a bound, and - an unknown median."


class Entry(NamedTuple):
    """An entry of a task list. `task` is None for a user's task whose own version is not loaded."""

    name: str
    earlier: int
    task: str | env.Task | None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.earlier + 1})" if self.earlier else self.name


@dataclass(frozen=True)
class Score:
    """One group on one task, or on all of them."""

    task: str
    seeds: int
    reached: int
    passed: int
    passed_at_chance: int
    chance: str | None
    """The verdict on the answers of all the seeds."""
    steps: Median
    mistakes: Median
    accuracy: float | None
    floor: float | None

    @property
    def at_chance(self) -> bool:
        return self.chance == "at chance"

    @property
    def note(self) -> str:
        return self.chance if self.chance in env.chance.NOTES else ""


def entries(runs: Sequence[Record]) -> list[Entry]:
    """The task list that these runs share. A results file is data, so nothing that it names is imported."""
    listed: list[str | env.Task | None] = []
    settings: Any = runs[0].settings
    seen = {row["position"]: row["name"] for run in runs for row in run.result["tasks"]}
    known = {*env.task_names(), *filter(env.tower_level, settings.tasks)}
    for name in settings.tasks:
        listed += [name] if name in known else _at_hand(name, runs)
    names = [getattr(task, "name", task) for task in listed]
    if None in listed or any(names[at : at + 1] != [name] for at, name in seen.items()):
        # A user's entry may have been a list, so only the results say what stood where.
        complete = any(run.result["stopped"] == "done" for run in runs)
        names = [seen[at] for at in sorted(seen)] + ([] if complete else list(settings.tasks[len(seen) :]))
        listed = [name if name in known else None for name in names]
    counts: collections.Counter[str] = collections.Counter()
    found_entries = []
    for name, task in zip(map(str, names), listed, strict=True):
        found_entries.append(Entry(name, counts[name], task))
        counts[name] += 1
    return found_entries


def rows_by_position(run: Record) -> dict[int, dict[str, Any]]:
    return {row["position"]: row for row in run.result["tasks"]}


def steps_to_pass(row: TaskRow) -> Bounds:
    """A task that was never reached is censored at 0 steps."""
    if row is None:
        return observed(0, False)
    return observed(row["steps_to_pass"]) if row["passed"] else observed(row["steps"], False)


def mistakes_to_pass(row: TaskRow) -> Bounds:
    """The questions answered wrongly before the pass. Format version 1 may give only those in all."""
    made = row["questions"] - row["right"] if row else 0
    if not (row and row["passed"]):
        return observed(made, False)
    return Bounds(0, made) if row["mistakes_to_pass"] is None else observed(row["mistakes_to_pass"])


def chance(rows: Sequence[TaskRow]) -> str | None:
    """One seed has few answers, so all the seeds' are judged together."""
    return env.chance.verdict([row for row in rows if row is not None])


def chance_notes(verdicts: Iterable[str | None]) -> list[str]:
    found = set(verdicts)
    return [note for verdict, note in env.chance.NOTES.items() if verdict in found]


def floors(group: Group, entry: Entry) -> list[int] | None:
    """Each seed's floor."""
    settings = group.settings
    if entry.task is None or settings.task_scheduler != "consecutive":
        return None
    # A threshold, or a user's task, may be beyond even this player. It gets as long as the runs took.
    limit = max(FLOOR_STEPS, *(run.result["steps"] for run in group.runs))
    found = []
    for run in group.runs:
        steps = floor.steps(entry.task, entry.earlier, run.settings.seed, settings.success_threshold, limit)
        if steps is None:
            return None
        found.append(steps)
    return found


def scores(group: Group) -> list[Score]:
    """A score for each entry of the task list, then one for the whole list."""
    listed = entries(group.runs)
    by_seed = [rows_by_position(run) for run in group.runs]
    columns = [[rows.get(position) for rows in by_seed] for position in range(len(listed))]
    lowest = [
        floors(group, entry) if any(rows) else None for entry, rows in zip(listed, columns, strict=True)
    ]
    found = [_score(*each) for each in zip(listed, columns, lowest, strict=True)]
    whole = [[rows.get(position) for position in range(len(listed))] for rows in by_seed]
    totals = [total([steps_to_pass(row) for row in rows]) for rows in whole]
    passed = [rows for rows in whole if all(row and row["passed"] for row in rows)]
    known = [each for each in lowest if each is not None]
    return [
        *found,
        Score(
            ALL,
            seeds=len(whole),
            reached=len(whole),
            passed=len(passed),
            passed_at_chance=sum(any(row and row["at_chance"] for row in rows) for rows in passed),
            chance="at chance" if passed and any(each.at_chance for each in found) else None,
            steps=median(totals),
            mistakes=median([total([mistakes_to_pass(row) for row in rows]) for rows in whole]),
            accuracy=None,
            floor=statistics.median(map(sum, zip(*known, strict=True))) if known == lowest else None,
        ),
    ]


def table(groups: Sequence[Group]) -> Table:
    scored = [(group, score) for group in groups for score in scores(group)]
    rows = [_row(group, score) for group, score in scored]
    return Table("tasks", rows, notes([score for _, score in scored]) + caveats(groups))


def notes(found: Sequence[Score]) -> list[str]:
    wanted = {
        CENSORING_NOTE: any(score.steps.bound != "exact" for score in found),
        "Tasks that no seed reached are not listed.": any(not score.reached for score in found),
    }
    return [
        *(note for note, needed in wanted.items() if needed),
        *chance_notes(score.chance for score in found),
        *interval_notes(score.seeds for score in found),
    ]


def _at_hand(name: str, runs: Sequence[Record]) -> Sequence[env.Task | None]:
    """What a user's entry stands for, if its code is loaded or its file is there, as the runs knew it."""
    now = fingerprints.of((), [name]) if env.is_question_file(name) else fingerprints.of([module_in(name)])
    before = [change["before"] for run in runs for change in run.result["changes"]]
    versions = [*before, *(run.result["fingerprint"] for run in runs)]
    if now and all(each.get(file, digest) == digest for each in versions for file, digest in now.items()):
        with contextlib.suppress(ValueError):
            return env.find_tasks(tasks.build([name]))
    return [None]


def _score(entry: Entry, rows: list[TaskRow], lowest: list[int] | None) -> Score:
    reached = [row for row in rows if row is not None]
    passed = [row for row in reached if row["passed"]]
    right, questions = (sum(row[key] for row in reached) for key in ("right", "questions"))
    return Score(
        entry.label,
        seeds=len(rows),
        reached=len(reached),
        passed=len(passed),
        passed_at_chance=sum(row["at_chance"] for row in passed),
        chance=chance(rows),
        steps=median([steps_to_pass(row) for row in rows]),
        mistakes=median([mistakes_to_pass(row) for row in rows]),
        accuracy=right / questions if questions else None,
        floor=None if lowest is None else statistics.median(lowest),
    )


def _row(group: Group, score: Score) -> Row:
    values = {
        "agent": group.label,
        "track": group.runs[0].track,
        "task": score.task,
        "seeds": score.seeds,
        "reached": score.reached,
        "passed": score.passed,
        "share_passed": score.passed / score.seeds,
        **score.steps.fields("median_steps"),
        **score.mistakes.fields("median_mistakes"),
        "accuracy": score.accuracy,
        "floor": score.floor,
        "at_chance": score.at_chance,
        "passed_at_chance": score.passed_at_chance,
        "chance": score.chance,
    }
    cells = {
        "agent": group.label,
        "task": score.task,
        "passed": f"{score.passed}/{score.seeds}",
        "median steps": score.steps.text(),
        "95% interval": score.steps.interval_text(),
        "mistakes": score.mistakes.text(",.10g"),
        "accuracy": "" if score.accuracy is None else f"{score.accuracy:.1%}",
        "floor": "" if score.floor is None else f"{score.floor:,.0f}",
        "note": score.note,
    }
    return Row(values, cells if score.reached else None)
