"""For runs in a Gymnasium environment: the final return, and the steps until a target is reached."""

import math
from collections.abc import Sequence

import numpy as np

from experiments.measures.groups import Group, unfinished_note
from experiments.measures.medians import Bounds, median, observed
from experiments.measures.passing import CENSORING_NOTE
from experiments.measures.tables import Row, Table
from experiments.records import Record


def curve(run: Record, window: int) -> tuple[np.ndarray, np.ndarray]:
    """At the end of each episode: the step, and the mean return of the last `window`, or of all so far."""
    episodes = run.result["episodes"]
    ends = np.cumsum(episodes["steps"])
    sums = np.append(0.0, np.cumsum(episodes["return"]))
    last = np.arange(1, len(sums))
    first = np.maximum(last - window, 0)
    return ends, (sums[last] - sums[first]) / (last - first)


def steps_until(run: Record, target: float, window: int) -> Bounds:
    """The steps until `window` whole episodes average the target."""
    ends, means = curve(run, window)
    # Running sums are off by rounding, so they only pick the episodes that are then summed exactly.
    for last in np.flatnonzero(means >= target - 1e-6 * max(abs(target), 1)):
        if last + 1 >= window and _mean(run.result["episodes"][last + 1 - window : last + 1]) >= target:
            return observed(int(ends[last]))
    return observed(run.result["steps"], False)


def tables(
    groups: Sequence[Group], targets: Sequence[float] = (), episodes: int | None = None
) -> list[Table]:
    final, reaching = [], []
    for group in groups:
        window = episodes or group.settings.target_episodes
        final.append(_final(group, window))
        own = {getattr(run.settings, "target_return", None) for run in group.runs}
        for target in targets or sorted(each for each in own if each is not None):
            reaching.append(_reaching(group, target, window))
    bounded = any(row.values["median_steps_bound"] != "exact" for row in reaching)
    return [
        Table("returns", final, unfinished_note(groups)),
        Table("targets", reaching, [CENSORING_NOTE] if bounded else []),
    ]


def _mean(episodes: np.ndarray) -> float:
    return math.fsum(episodes["return"]) / len(episodes)


def _final(group: Group, window: int) -> Row:
    last = [run.result["episodes"][-window:] for run in group.runs]
    # A run without a whole episode has no return. It is not dropped: its return might be any.
    returns = median([observed(_mean(each)) if len(each) else Bounds(-math.inf, math.inf) for each in last])
    steps = float(np.median([run.result["steps"] for run in group.runs]))
    names = {"environment": group.settings.env, "agent": group.label}
    values = {"seeds": len(last), "steps": steps, "episodes": window, **returns.fields("median_return")}
    cells = {
        "seeds": f"{len(last):,}",
        "steps": f"{steps:,.0f}",
        "last episodes": f"{window:,}",
        "median return": returns.text(",.2f"),
        "95% interval": returns.interval_text(",.2f"),
    }
    return Row(names | values, names | cells)


def _reaching(group: Group, target: float, window: int) -> Row:
    each = [steps_until(run, target, window) for run in group.runs]
    steps, reached = median(each), sum(math.isfinite(bounds.most) for bounds in each)
    names = {"environment": group.settings.env, "agent": group.label}
    values = {"seeds": len(each), "episodes": window, "target": target, "reached": reached}
    cells = {
        "target": f"{target:g}",
        "reached": f"{reached}/{len(each)}",
        "median steps": steps.text(),
        "95% interval": steps.interval_text(),
    }
    return Row(names | values | steps.fields("median_steps"), names | cells)
