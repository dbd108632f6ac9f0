"""An exam's results as bars: for each file, each agent's problems solved and answers right."""

import os
from collections.abc import Sequence

from matplotlib import ticker
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from experiments.measures import exams
from experiments.measures.groups import Group
from experiments.reporting import figures


def draw(groups: Sequence[Group]) -> Figure:
    """A bar ends at what is certain: a problem that was not sat earns nothing."""
    scores = [exams.scores(group) for group in groups]
    files = {file: y for y, file in enumerate(dict.fromkeys(score.file for each in scores for score in each))}
    height = min(12, 1.3 + len(files) * (0.2 + 0.24 * len(groups)))
    figure = Figure((figures.WIDTH_INCHES, height), layout="constrained")
    panels, thickness = figure.subplots(1, 2, sharey=True), 0.75 / len(groups)
    for axes, quantity in zip(panels, ("problems solved", "answers right"), strict=True):
        for number, (each, colour) in enumerate(zip(scores, figures.LINE_COLOURS, strict=False)):
            for score in each:
                y = files[score.file] + thickness * (number - (len(groups) - 1) / 2)
                share = score.solved if axes is panels[0] else score.right
                axes.barh(y, share.least, 0.9 * thickness, color=colour)
                if share.low is not None:
                    axes.hlines(y, share.low, share.high, color=figures.INK, lw=1)
                axes.text(
                    max(share.least, share.high or 0) + 0.015, y, f"{share.least:.0%}", va="center", size=9
                )
        axes.set(xlim=(0, 1.12), ylim=(len(files) - 0.5, -0.5), xlabel=quantity, axisbelow=True)
        axes.xaxis.set_major_formatter(ticker.PercentFormatter(1))
        axes.grid(axis="x")
    figures.name_ticks(panels[0].yaxis, [os.path.basename(file) for file in files], size=10)
    keys = [
        (Patch(color=colour), group.label)
        for group, colour in zip(groups, figures.LINE_COLOURS, strict=False)
    ]
    figures.legend(figure, keys, loc="outside upper center", ncols=3)
    return figure
