"""Put the report together: its sections, within a budget of bytes."""

import itertools
from collections.abc import Sequence
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup
from matplotlib.figure import Figure

from experiments.cli.tables import filled_columns
from experiments.cli.text import visible
from experiments.measures import passing, returns
from experiments.measures.groups import Group, caveats, of_command, split
from experiments.measures.groups import group as grouped
from experiments.measures.ratios import SCRATCH
from experiments.records import Record
from experiments.reporting import about, choices, curves, exam_bars, exchanges, figures, ratios, sections

# The tables and curves grow with the agents alone. These two parts grow with the runs, so they are capped.
CHOICES_BYTES = 1_200_000
EXCHANGES_BYTES = 1_800_000


def render(groups: Sequence[Group], title: str, log_steps: bool, saved: Sequence[ratios.Saved] = ()) -> str:
    template = _template()
    # Graduality's figure stands for its runs from scratch, which would else have a section for each task.
    alone = {(each.folder / SCRATCH).resolve() for each in saved}
    shown = [group for group in groups if alone.isdisjoint(group.runs[0].path.resolve().parents)]
    curriculum, control = of_command(shown, "curriculum"), of_command(shown, "control")
    runs = [run for group in groups for run in group.runs]
    charts, charts_left_out = _choice_figures(curriculum)
    dialogues, dialogues_left_out = _dialogues([*curriculum, *of_command(shown, "exam")], template.module)
    return template.render(
        title=title,
        groups=groups,
        describe=about.describe,
        runs=len(runs),
        steps=sum(run.result["steps"] for run in runs),
        warnings=caveats(groups),
        lists=[_task_list(alike, log_steps) for alike in _by_task_list(curriculum)],
        sections=sections.of(shown, saved),
        charts=charts,
        charts_left_out=charts_left_out,
        environments=[_environment(alike) for alike in split(control, lambda group: group.settings.env)],
        dialogues=dialogues,
        dialogues_left_out=dialogues_left_out,
    )


def main_figure(groups: Sequence[Group], log_steps: bool) -> Figure:
    """Tasks passed against steps on the longest task list, or else the exam, or the first learning curves."""
    if curriculum := of_command(groups, "curriculum"):
        return _progress_figure(_by_task_list(curriculum)[0], log_steps)
    if exam := of_command(groups, "exam"):
        return exam_bars.draw(next(figures.parts(exam)))
    return _return_figure(split(groups, lambda group: group.settings.env)[0])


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


def _by_task_list(groups: Sequence[Group]) -> list[list[Group]]:
    """The longest list first. Under a list's own heading, a group needs less of a label."""
    alike = split((run for group in groups for run in group.runs), lambda run: vars(run.settings)["tasks"])
    return sorted(map(grouped, alike), key=lambda each: -len(each[0].settings.tasks))


def _teaching(group: Group) -> tuple[int, str]:
    """What the floor depends on, beside the tasks and the seeds."""
    return group.settings.success_threshold, group.settings.task_scheduler


def _progress_figure(groups: Sequence[Group], log_steps: bool) -> Figure:
    widest = max(groups, key=lambda group: (len(group.runs), group.label))
    shared = len(set(map(_teaching, groups))) == 1 and all(each.settings.agent != "expert" for each in groups)
    tasks = max(len(passing.entries(group.runs)) for group in groups)
    lines = [curves.tasks_passed(group) for group in groups]
    return figures.tasks_passed(lines, curves.floor(widest) if shared else None, tasks, log_steps)


def _task_list(groups: list[Group], log_steps: bool) -> dict[str, Any]:
    tables = []
    everything: list[passing.Score] = []
    for alike in split(groups, _teaching):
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
    tasks = groups[0].settings.tasks
    return {
        "name": ", ".join(tasks)
        if len(tasks) < 4
        else f"{len(tasks):,} tasks, from {tasks[0]} to {tasks[-1]}",
        "figures": [figures.inline(_progress_figure(part, log_steps)) for part in figures.parts(groups)],
        "tables": tables,
        "notes": passing.notes(everything),
    }


def _return_figure(groups: Sequence[Group]) -> Figure:
    window = max(group.settings.target_episodes for group in groups)
    return figures.returns([line for group in groups if (line := curves.mean_return(group, window))], window)


def _environment(groups: list[Group]) -> dict[str, Any]:
    return {
        "name": groups[0].settings.env,
        "figures": [figures.inline(_return_figure(part)) for part in figures.parts(groups)],
        "tables": [table for table in returns.tables(groups) if table.rows],
    }


def _choice_figures(groups: Sequence[Group]) -> tuple[list[tuple[Group, Markup]], int]:
    """The figures, and how many did not fit."""
    wanted = [group for group in groups if any(run.result.get("model_names") for run in group.runs)]
    charts: list[tuple[Group, Markup]] = []
    left = CHOICES_BYTES
    for number, group in enumerate(wanted):
        if (found := choices.of(group)) is not None:
            svg = figures.inline(figures.models(found))
            if (left := left - len(svg.encode())) < 0:
                return charts, len(wanted) - number
            charts.append((group, svg))
    return charts, 0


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
