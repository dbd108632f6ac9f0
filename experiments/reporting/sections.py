"""The report's sections on what earlier learning did for later learning. Each is figures and tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup
from matplotlib.figure import Figure

from experiments.cli.tables import Table
from experiments.measures import exams, passing, probes, towers
from experiments.measures.groups import Group, of_command
from experiments.reporting import exam_bars, figures, heat_map, lineage, ratios

SECTION_BYTES = 800_000
"""A section takes no more figures once it is this large."""

NOTES = {
    "Exam": "The median over seeds, with its 95% interval from six seeds on.",
    "Tower": "Commands are pooled over the seeds. The combined ones are those above level 1.",
    "Probes": "The accuracy matrix, as the mean over seeds. Each row is a test without feedback. A dot marks "
    "the task that had just been taught: below it lies what was kept, and above it what came untaught.",
    "Graduality": "A task's cost after the earlier ones, over its cost from scratch. Below 1, they helped.",
    "Forgetting": "Each task's cost in a second pass, over that in the first. Above 1, it has become harder.",
    "Built on": "What each agent had learned in its first seed. An arrow leads from an operation to one "
    "that calls it. Those that neither call nor are called are left out. Of very many, it shows the "
    "newest, and what they rest on.",
}
RATIO_NOTE = " A dot is the median over seeds, and a line its 95% interval. A triangle points from a bound."


class Section(NamedTuple):
    title: str
    note: str
    tables: list[Table]
    figures: list[tuple[str, Markup]]
    """Each with its heading."""
    cut_short: bool


def of(groups: Sequence[Group], saved: Sequence[ratios.Saved]) -> list[Section]:
    curriculum, exam = (
        of_command(groups, "curriculum"),
        list(filter(exams.scores, of_command(groups, "exam"))),
    )
    probed = [group for group in curriculum if probes.columns(group)]
    found = [
        _section("Exam", [exams.table(exam)], (("", exam_bars.draw(part)) for part in figures.parts(exam))),
        _section("Tower", [towers.table(curriculum)], ()),
        _section(
            "Probes", [probes.summary(probed)], ((_heading(each), heat_map.draw(each)) for each in probed)
        ),
        *(_section(measure.title(), [], _ratios(measure, saved), RATIO_NOTE) for measure in ratios.RATIOS),
        _section("Built on", [], _lineages(groups)),
    ]
    return [section for section in found if section.tables or section.figures]


def _section(
    title: str, tables: list[Table], drawn: Iterable[tuple[str, Figure | None]], more: str = ""
) -> Section:
    section, size = (
        Section(title, NOTES[title] + more, [table for table in tables if table.rows], [], False),
        0,
    )
    for heading, figure in drawn:
        if size > SECTION_BYTES:
            return section._replace(cut_short=True)
        if figure is not None:
            section.figures.append((heading, figures.inline(figure)))
            size += len(section.figures[-1][1])
    return section


def _heading(group: Group) -> str:
    hidden = zip(passing.entries(group.runs), probes.columns(group), strict=False)
    names = ", ".join(dict.fromkeys(entry.name for entry, place in hidden if place is None))
    return group.label + (f" (not probed: {figures.shortened(names, 300)})" if names else "")


def _ratios(measure: str, saved: Sequence[ratios.Saved]) -> Iterator[tuple[str, Figure]]:
    return ((str(each.folder), ratios.draw(each)) for each in saved if each.measure == measure)


def _lineages(groups: Sequence[Group]) -> Iterator[tuple[str, Figure | None]]:
    for group in groups:
        if run := next((run for run in group.runs if run.result.get("built_on")), None):
            built_on = run.result["built_on"]
            shown = sum(map(len, lineage.layers(built_on)))
            heading = f"{group.label}, seed {run.settings.seed}: {shown:,} of {len(built_on):,} operations"
            yield heading, lineage.draw(built_on)
