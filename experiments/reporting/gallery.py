"""Every figure that some runs give, by kind. The report and the notebook interface both show these."""

from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure

from experiments.measures import exams, passing, probes
from experiments.measures.groups import Group, group, of_command, split
from experiments.measures.ratios import SCRATCH
from experiments.reporting import choices, curves, exam_bars, figures, heat_map, lineage, ratios

Drawings = Iterator[tuple[str, Figure | None]]
"""Figures with their headings, each drawn when it is asked for. None stands for one with nothing to show."""


def of(groups: Sequence[Group], saved: Sequence[ratios.Saved], log_steps: bool) -> dict[str, Drawings]:
    curriculum, exam = of_command(groups, "curriculum"), of_command(groups, "exam")
    lists, environments = list(_parts(by_task_list(curriculum))), list(_parts(_by_environment(groups)))
    lessons = [*lists, *(("exam", part) for part in figures.parts(exam))]
    return {
        "progress": ((name, _progress(part, log_steps)) for name, part in lists),
        "accuracy": ((name, figures.accuracy(_drawn(map(curves.accuracy, part)))) for name, part in lessons),
        "scalars": _scalars([*lessons, *environments]),
        "exam": (("", exam_bars.draw(part)) for part in figures.parts(list(filter(exams.scores, exam)))),
        "probes": ((_probed(each), heat_map.draw(each)) for each in curriculum if probes.columns(each)),
        **{measure: _ratios(measure, saved) for measure in ratios.RATIOS},
        "built-on": _lineages(groups),
        "models": ((each.label, figures.models(found)) for each in curriculum if (found := choices.of(each))),
        "control": ((name, _returns(part)) for name, part in environments),
    }


def shown(groups: Sequence[Group], saved: Sequence[ratios.Saved]) -> list[Group]:
    """Graduality's figure stands for its runs from scratch, which would else have one for each task."""
    alone = {(each.folder / SCRATCH).resolve() for each in saved}
    return [each for each in groups if alone.isdisjoint(each.runs[0].path.resolve().parents)]


def main_figure(groups: Sequence[Group], log_steps: bool) -> Figure:
    """Tasks passed against steps on the longest task list, or else the exam, or the first learning curves."""
    if curriculum := of_command(groups, "curriculum"):
        return _progress(by_task_list(curriculum)[0][1], log_steps)
    if exam := of_command(groups, "exam"):
        return exam_bars.draw(next(figures.parts(exam)))
    return _returns(_by_environment(groups)[0][1])


def by_task_list(groups: Sequence[Group]) -> list[tuple[str, list[Group]]]:
    """The longest list first, each with its name. Under that, a group needs less of a label."""
    lists = []
    for runs in split((run for each in groups for run in each.runs), lambda run: vars(run.settings)["tasks"]):
        tasks = vars(runs[0].settings)["tasks"]
        name = ", ".join(tasks) if len(tasks) < 4 else f"{len(tasks):,} tasks, from {tasks[0]} to {tasks[-1]}"
        lists.append((name, group(runs)))
    return sorted(lists, key=lambda each: -len(each[1][0].settings.tasks))


def teaching(group: Group) -> tuple[int, str]:
    """What the floor depends on, beside the tasks and the seeds."""
    return group.settings.success_threshold, group.settings.task_scheduler


def _by_environment(groups: Sequence[Group]) -> list[tuple[str, list[Group]]]:
    parts = split(of_command(groups, "control"), lambda each: each.settings.env)
    return [(alike[0].settings.env, alike) for alike in parts]


def _parts(named: list[tuple[str, list[Group]]]) -> Iterator[tuple[str, Sequence[Group]]]:
    return ((name, part) for name, alike in named for part in figures.parts(alike))


def _drawn(lines: Iterator[curves.Curve | None]) -> list[curves.Curve]:
    return [line for line in lines if line is not None]


def _progress(groups: Sequence[Group], log_steps: bool) -> Figure:
    widest = max(groups, key=lambda each: (len(each.runs), each.label))
    shared = len(set(map(teaching, groups))) == 1 and all(each.settings.agent != "expert" for each in groups)
    tasks = max(len(passing.entries(each.runs)) for each in groups)
    lines = [curves.tasks_passed(each) for each in groups]
    return figures.tasks_passed(lines, curves.floor(widest) if shared else None, tasks, log_steps)


def _returns(groups: Sequence[Group]) -> Figure:
    window = max(each.settings.target_episodes for each in groups)
    lines = _drawn(curves.mean_return(each, window) for each in groups)
    return figures.lines(lines, f"mean return of the last {window:,} episodes")


def _scalars(parts: list[tuple[str, Sequence[Group]]]) -> Drawings:
    for place, part in parts:
        found = [curves.scalars(each) for each in part]
        for name in dict.fromkeys(name for each in found for name in each):
            yield f"{name}: {place}", figures.lines(_drawn(each.get(name) for each in found), name)


def _probed(group: Group) -> str:
    hidden = zip(passing.entries(group.runs), probes.columns(group), strict=False)
    names = ", ".join(dict.fromkeys(entry.name for entry, place in hidden if place is None))
    return group.label + (f" (not probed: {figures.shortened(names, 300)})" if names else "")


def _ratios(measure: str, saved: Sequence[ratios.Saved]) -> Drawings:
    return ((str(each.folder), ratios.draw(each)) for each in saved if each.measure == measure)


def _lineages(groups: Sequence[Group]) -> Drawings:
    for each in groups:
        if run := next((run for run in each.runs if run.result.get("built_on")), None):
            built_on = run.result["built_on"]
            drawn = sum(map(len, lineage.layers(built_on)))
            heading = f"{each.label}, seed {run.settings.seed}: {drawn:,} of {len(built_on):,} operations"
            yield heading, lineage.draw(built_on)
