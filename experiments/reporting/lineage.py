"""What was built on what: a learner's operations in layers, each to the right of all that it calls."""

import statistics
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from experiments.reporting import figures

MOST_OPERATIONS, MOST_LAYERS, MOST_ARROWS = 90, 14, 300
"""What one picture can show and still be read."""
REACH = 6
"""Layers to follow down from each new operation, so that one deep chain does not take all the room."""

BuiltOn = Mapping[str, Sequence[str]]


def layers(built_on: BuiltOn) -> list[list[str]]:
    """The operations to draw, by the longest chain of calls below them."""
    calls = {name: [part for part in parts if part != name] for name, parts in built_on.items()}
    waiting = _newest(calls)
    found: list[list[str]] = []
    heights: dict[str, float] = {}

    def beside_its_parts(name: str) -> float:  # So that fewer arrows cross.
        return statistics.fmean([heights[part] for part in calls.get(name, ()) if part in heights] or [0])

    while waiting:
        ready = [name for name in waiting if not set(waiting) & set(calls.get(name, ()))]
        ready = sorted(ready or waiting[:1], key=beside_its_parts)  # With none ready, some call in a circle.
        heights |= {name: (rank + 0.5) / len(ready) for rank, name in enumerate(ready)}
        waiting = [name for name in waiting if name not in heights]
        found.append(ready)
    return found[-MOST_LAYERS:]


def draw(built_on: BuiltOn) -> Figure | None:
    if not (columns := layers(built_on)):
        return None
    at = {name: (x, (y + 0.5) / len(each)) for x, each in enumerate(columns) for y, name in enumerate(each)}
    figure = Figure((figures.WIDTH_INCHES, min(14, 0.6 * max(map(len, columns)) + 0.3)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.5, len(columns) - 0.5), ylim=(1, 0))
    axes.set_axis_off()
    colours = {name: figures.LINE_COLOURS[x % 6] for name, (x, _) in at.items()}
    boxes, size = {}, min(10, 80 / len(columns))
    for name, (x, y) in at.items():
        box = {"boxstyle": "round,pad=0.25", "fc": "white", "ec": colours[name]}
        boxes[name] = axes.text(
            x, y, figures.shortened(name, 14), ha="center", va="center", size=size, bbox=box
        )
    calls = [(part, name) for name in at for part in built_on.get(name, ()) if part in at and part != name]
    for part, name in calls[:MOST_ARROWS]:
        # An arrow that skips a layer bends toward the middle, so as not to run along a row of boxes.
        bend = 0 if at[name][0] - at[part][0] == 1 else 0.12 if at[name][1] + at[part][1] < 1 else -0.12
        arrow = {"arrowstyle": "-|>", "connectionstyle": f"arc3,rad={bend}", "color": colours[name]}
        axes.annotate("", (0, 0.5), (1, 0.5), boxes[name], boxes[part], arrow, zorder=0)
    return figure


def _newest(calls: BuiltOn) -> list[str]:
    """The last operations that call any, and what they rest on, as far as there is room."""
    chosen: dict[str, None] = {}
    for newest in reversed([name for name in calls if calls[name]]):
        frontier = {newest: None}
        for _ in range(REACH):
            chosen |= frontier
            frontier = {part: None for name in frontier for part in calls.get(name, ()) if part not in chosen}
        if len(chosen) >= MOST_OPERATIONS:
            break
    return list(chosen)[:MOST_OPERATIONS][::-1]
