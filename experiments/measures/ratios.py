"""Tables that set a task's steps and mistakes under one condition over those under another, by seed."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from experiments.cli.tables import Row, Table
from experiments.measures.medians import Bounds, Median, interval_notes, median, total
from experiments.measures.passing import (
    ALL,
    CENSORING_NOTE,
    TaskRow,
    chance,
    chance_notes,
    mistakes_to_pass,
    steps_to_pass,
)

IN_ORDER, SCRATCH = "in-order", "from-scratch"
"""The folders of graduality's two kinds of run."""


class Pairs(NamedTuple):
    """One agent on one task: each seed's row of result.json, for the ratio's numerator and denominator."""

    task: str
    over: Sequence[TaskRow]
    under: Sequence[TaskRow]


def table(
    measure: str, over: str, under: str, agents: Sequence[tuple[str, Sequence[Pairs]]], caveats: list[str]
) -> Table:
    """`over` and `under` name the two conditions."""
    rows = []
    for agent, tasks in agents:
        rows += [_row(agent, each.task, (over, under), [each]) for each in tasks]
        rows.append(_row(agent, ALL, (over, under), tasks))
    notes = [
        "Median steps, with the seeds that passed in brackets. A ratio is the median of each seed's own.",
        f"Mistakes are {over} / {under}. Their ratio adds one to both, as either may be 0.",
    ]
    if any(row.values["ratio_bound"] != "exact" for row in rows):
        notes.append(CENSORING_NOTE)
    notes += chance_notes(row.cells["note"] for row in rows if row.cells)
    notes += interval_notes(row.values["seeds"] for row in rows)
    return Table(measure, rows, notes + caveats)


def _row(agent: str, task: str, conditions: tuple[str, str], tasks: Sequence[Pairs]) -> Row:
    steps, mistakes = _sums(tasks, steps_to_pass), _sums(tasks, mistakes_to_pass)
    lucky = any("at chance" in (chance(each.over), chance(each.under)) for each in tasks)
    values: dict[str, Any] = {"agent": agent, "task": task, "seeds": len(steps[0])}
    cells = {"agent": agent, "task": task}
    for name, side, its_mistakes in zip(conditions, steps, mistakes, strict=True):
        key, passed = name.replace(" ", "_"), sum(each.least == each.most for each in side)
        values |= {f"{key}_passed": passed, **median(side).fields(f"{key}_steps")}
        values |= median(its_mistakes).fields(f"{key}_mistakes")
        cells[name] = f"{median(side).text()} ({passed}/{len(side)})"
    ratio = _ratio(*steps)
    mistakes_ratio = _ratio(*([total([each, Bounds(1, 1)]) for each in side] for side in mistakes))
    values |= {**ratio.fields("ratio"), **mistakes_ratio.fields("mistakes_ratio"), "at_chance": lucky}
    cells |= {
        "ratio": ratio.text(".2f"),
        "95% interval": ratio.interval_text(".2f"),
        "mistakes": " / ".join(median(side).text(",.10g") for side in mistakes),
        "their ratio": mistakes_ratio.text(".2f"),
        "note": "at chance" if lucky else "",
    }
    return Row(values, cells)


def _sums(tasks: Sequence[Pairs], cost: Callable[[TaskRow], Bounds]) -> list[list[Bounds]]:
    """For each of the two conditions, each seed's cost over all these tasks."""
    sides = ([each.over for each in tasks], [each.under for each in tasks])
    return [[total(list(map(cost, seed))) for seed in zip(*side, strict=True)] for side in sides]


def _ratio(over: Sequence[Bounds], under: Sequence[Bounds]) -> Median:
    return median([top.over(bottom) for top, bottom in zip(over, under, strict=True)])
