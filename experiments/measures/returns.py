"""For runs in a Gymnasium environment: the final return, and the steps until a target is reached."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from experiments.cli.tables import Row, Table
from experiments.measures.groups import Group, caveats
from experiments.measures.medians import Bounds, interval_notes, median, observed
from experiments.measures.passing import CENSORING_NOTE
from experiments.records import Record


def curve(run: Record, window: int) -> tuple[np.ndarray, np.ndarray]:
    """At the end of each episode: the step, and the mean return of the last `window`, or of all so far."""
    episodes = run.result["episodes"]
    ends = np.cumsum(episodes["steps"])
    sums = np.append(0.0, np.cumsum(episodes["return"]))
    last = np.arange(1, len(sums))
    first = np.maximum(last - window, 0)
    return ends, (sums[last] - sums[first]) / (last - first)


def last_part(run: Record, part: int) -> float:
    """The mean return of the last 1 / `part` of the episodes, or of the last one. There must be one."""
    episodes = run.result["episodes"]
    return _mean(episodes[-max(1, len(episodes) // part) :])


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
        own = group.settings.target_return
        for target in targets or ([] if own is None else [own]):
            reaching.append(_reaching(group, target, window))
    bounded = any(row.values["median_steps_bound"] != "exact" for row in reaching)
    return [
        Table("returns", final, interval_notes(len(group.runs) for group in groups) + caveats(groups)),
        Table("targets", reaching, [CENSORING_NOTE] if bounded else []),
    ]


def _mean(episodes: np.ndarray) -> float:
    return math.fsum(episodes["return"]) / len(episodes)


def _final(group: Group, window: int) -> Row:
    # A run that was cut short, or has no whole episode, is not dropped: its final return might be any.
    steps_of_finished = [run.result["steps"] for run in group.runs if run.finished]
    furthest = max(run.result["steps"] for run in group.runs)
    known = [
        run.finished or (not steps_of_finished and run.result["steps"] == furthest) for run in group.runs
    ]

    def over_seeds(measure: Callable[[Record], float]) -> Any:
        return median(
            [
                observed(measure(run))
                if counts and len(run.result["episodes"])
                else Bounds(-math.inf, math.inf)
                for run, counts in zip(group.runs, known, strict=True)
            ]
        )

    returns = over_seeds(lambda run: _mean(run.result["episodes"][-window:]))
    fifth = over_seeds(lambda run: last_part(run, 5))
    steps = float(np.median(steps_of_finished or [furthest]))
    names = {"environment": group.settings.env, "agent": group.label}
    values = {"seeds": len(known), "steps": steps, "episodes": window, **returns.fields("median_return")}
    cells = {
        "seeds": f"{len(known):,}",
        "steps": f"{steps:,.0f}",
        "last episodes": f"{window:,}",
        "median return": returns.text(",.2f"),
        "95% interval": returns.interval_text(",.2f"),
        "last fifth": fifth.text(",.2f"),
    }
    return Row(names | values | fifth.fields("median_last_fifth"), names | cells)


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
