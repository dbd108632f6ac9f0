"""The report's sections of figures and tables, each within a budget of bytes."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from experiments.cli.tables import Table
from experiments.measures import exams, probes, returns, towers
from experiments.measures.groups import Group, of_command
from experiments.reporting import curves, figures, gallery, ratios

SECTION_BYTES = 800_000
"""A section takes no more figures once it is this large."""

_BAND = " The line is the median over seeds. The band holds them all or, of more than ten, the middle 80%."
_KEPT = " A run that has ended keeps its last value, and the dot is the end of the longest."
_RATIO = " A dot is the median over seeds, and a line its 95% interval. A triangle points from a bound."

ABOUT = {
    "progress": ("Tasks passed against steps", _BAND + _KEPT),
    "accuracy": (
        "Accuracy against steps",
        f"The share of questions answered right in the latest {curves.WINDOW:.0%} of a run's steps, whatever "
        "their task. It shows learning that has not led to a pass." + _BAND + _KEPT,
    ),
    "scalars": ("The learners' own numbers", "What their method scalars gave." + _BAND + _KEPT),
    "exam": ("Exam", "The median over seeds, with its 95% interval from six seeds on."),
    "tower": ("Tower", "Commands are pooled over the seeds. The combined ones are those above level 1."),
    "probes": (
        "Probes",
        "The accuracy matrix, as the mean over seeds. Each row is a test without feedback. A dot marks the "
        "task that had just been taught: below it lies what was kept, and above it what came untaught.",
    ),
    "graduality": (
        "Graduality",
        "A task's cost after the earlier ones, over its cost from scratch. Below 1, they helped." + _RATIO,
    ),
    "forgetting": (
        "Forgetting",
        "Each task's cost in a second pass, over that in the first. Above 1, it has become harder." + _RATIO,
    ),
    "built-on": (
        "Built on",
        "What each agent had learned in its first seed. An arrow leads from an operation to one that calls "
        "it. Those that neither call nor are called are left out. Of very many, it shows the newest, and "
        "what they rest on.",
    ),
    "models": (
        "Models chosen",
        "Time runs from left to right. Each task has the same width, however long it took, so that the seeds "
        "which reached it can be averaged.",
    ),
    "control": ("Learning curves", "Training returns, exploration included." + _BAND + _KEPT),
}
"""The title and the note of each kind of section, in the page's order."""


class Section(NamedTuple):
    kind: str
    title: str
    note: str
    tables: list[Table]
    figures: list[tuple[str, Markup]]
    """Each with its heading."""
    cut_short: bool


def of(groups: Sequence[Group], saved: Sequence[ratios.Saved], log_steps: bool) -> list[Section]:
    curriculum, drawings = of_command(groups, "curriculum"), gallery.of(groups, saved, log_steps)
    tables = {
        "exam": [exams.table(list(filter(exams.scores, of_command(groups, "exam"))))],
        "tower": [towers.table(curriculum)],
        "probes": [probes.summary(list(filter(probes.columns, curriculum)))],
        "control": returns.tables(of_command(groups, "control")),
    }
    found = [_section(kind, tables.get(kind, []), drawings.get(kind, iter(()))) for kind in ABOUT]
    return [section for section in found if section.tables or section.figures]


def _section(kind: str, tables: list[Table], drawn: gallery.Drawings) -> Section:
    section, size = Section(kind, *ABOUT[kind], [table for table in tables if table.rows], [], False), 0
    for heading, figure in drawn:
        if size > SECTION_BYTES:
            return section._replace(cut_short=True)
        if figure is not None:
            section.figures.append((heading, figures.inline(figure)))
            size += len(section.figures[-1][1])
    return section
