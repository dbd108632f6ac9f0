"""Tables that set each task's steps under one condition over its steps under another, seed by seed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from experiments.cli.tables import Row, Table
from experiments.measures.medians import Bounds, interval_notes, median, total
from experiments.measures.passing import ALL, CENSORING_NOTE, TaskRow, chance, chance_notes, steps_to_pass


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

    def add(agent: str, task: str, sides: list[list[Bounds]], lucky: bool) -> None:
        ratio = median([top.over(bottom) for top, bottom in zip(*sides, strict=True)])
        values: dict[str, Any] = {"agent": agent, "task": task, "seeds": len(sides[0])}
        cells = {"agent": agent, "task": task}
        for name, side in zip((over, under), sides, strict=True):
            steps, passed = median(side), sum(each.least == each.most for each in side)
            key = name.replace(" ", "_")
            values |= {f"{key}_passed": passed, **steps.fields(f"{key}_steps")}
            cells[name] = f"{steps.text()} ({passed}/{len(side)})"
        values |= {**ratio.fields("ratio"), "at_chance": lucky}
        cells |= {"ratio": ratio.text(".2f"), "95% interval": ratio.interval_text(".2f")}
        rows.append(Row(values, cells | {"note": "at chance" if lucky else ""}))

    for agent, tasks in agents:
        steps = [[list(map(steps_to_pass, side)) for side in (each.over, each.under)] for each in tasks]
        lucky = ["at chance" in (chance(each.over), chance(each.under)) for each in tasks]
        for each, sides, luck in zip(tasks, steps, lucky, strict=True):
            add(agent, each.task, sides, luck)
        totals = [[total(seed) for seed in zip(*side, strict=True)] for side in zip(*steps, strict=True)]
        add(agent, ALL, totals, any(lucky))
    notes = [
        "Median steps, with the seeds that passed in brackets. The ratio is the median of each seed's own."
    ]
    if any(row.values["ratio_bound"] != "exact" for row in rows):
        notes.append(CENSORING_NOTE)
    notes += chance_notes(row.cells["note"] for row in rows if row.cells)
    notes += interval_notes(row.values["seeds"] for row in rows)
    return Table(measure, rows, notes + caveats)
