"""What the probes showed: the measures of continual learning, and each task's accuracy at the end."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from experiments.cli.tables import Row, Table
from experiments.measures import passing
from experiments.measures.groups import Group
from experiments.measures.medians import Bounds, median, observed
from experiments.records import Record
from experiments.runs import probe_measures

HEADINGS = ("final accuracy", "on new questions", "backward transfer", "forward transfer", "forgetting")
NOT_PROBED = "not probed"


class Final(NamedTuple):
    """The last probes of some runs on some tasks, pooled."""

    accuracy: float | None
    new_questions: int
    accuracy_new: float | None

    def fields(self) -> dict[str, Any]:
        return dict(zip(("final_accuracy", "new_questions", "final_accuracy_new"), self, strict=True))

    def cells(self) -> dict[str, str]:
        shares = ("" if share is None else f"{share:.1%}" for share in (self.accuracy, self.accuracy_new))
        return dict(zip(HEADINGS, shares, strict=False))


def columns(group: Group) -> list[int | None]:
    """For each entry of the task list, its place in a probe's figures. Empty if there were no probes."""
    return next(filter(None, (run.result.get("probe_columns") for run in group.runs)), [])


def final(runs: Iterable[Record], places: Iterable[int | None]) -> Final:
    """A run that was cut short has no final probe, and adds nothing."""
    last = [run.result["probes"][-1] for run in runs if run.result.get("final_accuracy") is not None]
    wanted = [place for place in dict.fromkeys(places) if place is not None]
    accuracy, new, right = (
        [row[key][place] for row in last for place in wanted]
        for key in ("accuracy", "new_questions", "new_right")
    )
    return Final(
        sum(accuracy) / len(accuracy) if accuracy else None,
        sum(new),
        sum(right) / sum(new) if any(new) else None,
    )


def final_notes(groups: Iterable[Group]) -> list[str]:
    missing = sum(not run.finished for group in groups if columns(group) for run in group.runs)
    return [f"Runs cut short, which have no final accuracy to pool: {missing:,}."] if missing else []


def tables(groups: Sequence[Group]) -> list[Table]:
    probed = [group for group in groups if columns(group)]
    by_task = [row for group in probed for row in _tasks(group)]
    notes = ["New questions are those that no lesson had asked.", *final_notes(probed)]
    if not all(row.values["probed"] for row in by_task):
        notes.append("Not probed: each instance of the task has hidden facts of its own.")
    return [Table("probed tasks", by_task, notes), summary(probed)]


def summary(groups: Sequence[Group]) -> Table:
    rows = []
    for group in groups:
        values: dict[str, Any] = {"agent": group.label, "seeds": len(group.runs)}
        cells = {"agent": group.label, "seeds": f"{len(group.runs):,}"}
        for name, heading in zip(probe_measures.NAMES, HEADINGS, strict=True):
            seeds = [run.result.get(name) for run in group.runs]
            found = median(
                [Bounds(-math.inf, math.inf) if each is None else observed(each) for each in seeds]
            )
            spec = ".1%" if name.startswith("final") else "+z.1%"
            interval = found.interval_text(spec)
            values |= found.fields(name)
            cells[heading] = found.text(spec) + (f" ({interval})" if interval else "")
        rows.append(Row(values, cells))
    notes = ["Medians over seeds. Transfer and forgetting need --probe, and the tasks one after the other."]
    return Table("probes", rows, notes)


def _tasks(group: Group) -> Iterable[Row]:
    for entry, place in zip(passing.entries(group.runs), columns(group), strict=False):
        names, found = {"agent": group.label, "task": entry.label}, final(group.runs, [place])
        cells = found.cells() | {"new questions": "" if place is None else f"{found.new_questions:,}"}
        note = {"note": NOT_PROBED if place is None else ""}
        yield Row(names | {"probed": place is not None} | found.fields(), names | cells | note)
