"""Graduality and forgetting as figures, from the tables that their commands save beside their runs."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from matplotlib import ticker
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from experiments.measures.groups import split
from experiments.reporting import figures
from experiments.storage.folder import unreadable

RATIOS = {"graduality": "in order / from scratch", "forgetting": "second pass / first pass"}
MARKERS = {"exact": "o", "at most": "v", "at least": "^"}


class Row(msgspec.Struct):
    """Tables of format version 1 have no mistakes."""

    agent: str
    task: str
    ratio: float | None
    ratio_bound: str
    ratio_low: float | None
    ratio_high: float | None
    mistakes_ratio: float | None = None
    mistakes_ratio_bound: str = "unknown"
    mistakes_ratio_low: float | None = None
    mistakes_ratio_high: float | None = None


class _File(msgspec.Struct):
    rows: list[Row]


class Saved(NamedTuple):
    measure: str
    folder: Path
    rows: list[Row]


def find(folders: Iterable[Path]) -> Iterator[Saved]:
    """The tables in or under these folders."""
    for measure in RATIOS:
        for path in {
            path.resolve(): path for top in folders for path in sorted(top.rglob(f"{measure}.json"))
        }.values():
            try:
                yield Saved(measure, path.parent, msgspec.json.decode(path.read_bytes(), type=_File).rows)
            except (OSError, ValueError) as error:
                raise unreadable(path, error) from None


def draw(saved: Saved) -> Figure:
    tasks = {task: x for x, task in enumerate(dict.fromkeys(row.task for row in saved.rows))}
    agents = split(saved.rows, lambda row: row.agent)
    panels = {"steps": "ratio", "mistakes, each plus one": "mistakes_ratio"}
    if all(row.mistakes_ratio is None for row in saved.rows):
        panels.popitem()
    figure = Figure((figures.WIDTH_INCHES, 1.6 + 2.3 * len(panels)), layout="constrained")
    colours = figures.LINE_COLOURS * len(agents)
    for axes, (cost, key) in zip(
        figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0], panels.items(), strict=True
    ):
        for number, rows in enumerate(agents):
            shift = 0.6 * ((number + 0.5) / len(agents) - 0.5)
            for bound, marker in MARKERS.items():
                shown = [row for row in rows if getattr(row, f"{key}_bound") == bound]
                xs = [tasks[row.task] + shift for row in shown]
                axes.plot(xs, [getattr(row, key) for row in shown], marker, ms=5, color=colours[number])
            ends = [
                (tasks[row.task] + shift, getattr(row, f"{key}_low"), getattr(row, f"{key}_high"))
                for row in rows
            ]
            if spans := [each for each in ends if each[1] and each[2]]:
                axes.vlines(*zip(*spans, strict=True), color=colours[number], lw=1)
        axes.axhline(1, color=figures.INK, lw=0.8, zorder=0)
        axes.axvline(len(tasks) - 1.5, color="#9aa1a9", lw=0.8, ls=":")
        axes.set(yscale="log", xlim=(-0.6, len(tasks) - 0.4), ylabel=RATIOS[saved.measure], axisbelow=True)
        axes.set_title(cost, loc="left", size=10)
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, 0.45), max(high, 2.2))
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(ticker.NullFormatter())
        axes.grid(axis="y")
    figures.name_ticks(axes.xaxis, list(tasks))
    keys = [
        (Line2D([], [], marker="o", ls="", color=colour), rows[0].agent)
        for rows, colour in zip(agents, colours, strict=False)
    ]
    figures.legend(figure, keys, loc="outside upper center", ncols=3)
    return figure
