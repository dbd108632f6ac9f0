"""Put the report together: its sections, within a budget of bytes."""

import itertools
from collections.abc import Sequence
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from experiments.cli.tables import filled_columns
from experiments.cli.text import visible
from experiments.measures import passing
from experiments.measures.groups import Group, caveats, of_command, split
from experiments.records import Record
from experiments.reporting import about, exchanges, gallery, ratios, sections

EXCHANGES_BYTES = 1_800_000
"""The exchanges grow with the runs, so they are capped."""


def render(groups: Sequence[Group], title: str, log_steps: bool, saved: Sequence[ratios.Saved] = ()) -> str:
    template, shown = _template(), gallery.shown(groups, saved)
    curriculum, runs = of_command(shown, "curriculum"), [run for group in groups for run in group.runs]
    dialogues, dialogues_left_out = _dialogues([*curriculum, *of_command(shown, "exam")], template.module)
    return template.render(
        title=title,
        groups=groups,
        describe=about.describe,
        runs=len(runs),
        steps=sum(run.result["steps"] for run in runs),
        warnings=caveats(groups),
        lists=[_task_list(*each) for each in gallery.by_task_list(curriculum)],
        sections=sections.of(shown, saved, log_steps),
        dialogues=dialogues,
        dialogues_left_out=dialogues_left_out,
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value)),
    )
    environment.filters["count"] = "{:,.0f}".format
    environment.filters["filled"] = filled_columns
    environment.filters["percent"] = "{:.0%}".format
    return environment.from_string(resources.files(__package__).joinpath("page.html").read_text("utf-8"))


def _task_list(name: str, groups: list[Group]) -> dict[str, Any]:
    tables = []
    everything: list[passing.Score] = []
    for alike in split(groups, gallery.teaching):
        columns = [passing.scores(group) for group in alike]
        everything += itertools.chain(*columns)
        rows = []
        for cells in [
            *itertools.zip_longest(*(column[:-1] for column in columns)),
            [each[-1] for each in columns],
        ]:
            if reached := [cell for cell in cells if cell and cell.reached]:
                floor = max(reached, key=lambda cell: (cell.floor is not None, cell.seeds, cell.floor)).floor
                rows.append({"task": reached[0].task, "floor": floor, "cells": cells})
        tables.append({"groups": alike, "rows": rows[:-1] if len(columns[0]) == 2 else rows})
    return {"name": name, "tables": tables, "notes": passing.notes(everything)}


def _dialogues(groups: Sequence[Group], macros: Any) -> tuple[list[Markup], int]:
    """Each agent's first seed, then each one's second, while they fit; and how many runs did not."""
    queue: list[tuple[int, int, Group, Record]] = sorted(
        (rank, number, group, run)
        for number, group in enumerate(groups)
        for rank, run in enumerate(run for run in group.runs if run.result["steps"])
    )
    shown: dict[tuple[int, int], Markup] = {}
    left = EXCHANGES_BYTES
    for rank, number, group, run in queue:
        html = Markup(macros.dialogue(group, run, exchanges.of(run), not shown))
        if (left := left - len(html.encode())) < 0:
            break
        shown[number, rank] = html
    return [shown[key] for key in sorted(shown)], len(queue) - len(shown)
