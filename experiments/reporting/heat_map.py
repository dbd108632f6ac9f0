"""The accuracy matrix as a heat map: a row for each probe, and a column for each task."""

import statistics

import numpy as np
from matplotlib import ticker
from matplotlib.figure import Figure

from experiments.measures import passing, probes
from experiments.measures.groups import Group, split
from experiments.reporting import figures


def draw(group: Group) -> Figure | None:
    """The mean over the seeds that took each probe. A dot marks the task that had just been taught."""
    entries, columns = passing.entries(group.runs), probes.columns(group)
    names = {place: entry.name for entry, place in zip(entries, columns, strict=False) if place is not None}
    alike = _probes_alike(group)
    if not (names and alike):
        return None
    matrix = np.array([np.mean([row["accuracy"] for row in rows], axis=0) for rows in alike])
    figure = Figure((figures.WIDTH_INCHES, min(8.5, 3.0 + 0.14 * len(alike))), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(matrix, cmap="YlGnBu", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    figure.colorbar(image, label="answers right", format=ticker.PercentFormatter(1), fraction=0.03, pad=0.015)
    labels, taught = [], []
    for number, rows in enumerate(alike):
        after, step = rows[0]["after"], statistics.median(row["step"] for row in rows)
        if after is None or after >= len(entries):
            labels.append(f"step {step:,.0f}")
            continue
        labels.append(f"after {entries[after].label}")
        taught += [] if columns[after] is None else [(columns[after], number)]
    if 0 < len(taught) <= figures.MOST_TICKS * 2:
        axes.plot(*zip(*taught, strict=True), "o", ms=3, color="#d55e00", mec="white", mew=0.5)
    figures.name_ticks(axes.xaxis, list(names.values()))
    figures.name_ticks(axes.yaxis, labels)
    axes.set(xlabel="task probed")
    return figure


def _probes_alike(group: Group) -> list[list[dict]]:
    """Each seed's probes after the same task or, where there are none such, with the same number."""
    by_task = group.settings.probe and group.settings.task_scheduler == "consecutive"
    keyed = [
        (row["after"] if by_task else number, row if by_task else row | {"after": None})
        for run in group.runs
        for number, row in enumerate(run.result.get("probes", ()))
        if not by_task or row["after"] is not None or number == 0
    ]
    return [[row for _, row in each] for each in split(keyed, lambda pair: pair[0])]
