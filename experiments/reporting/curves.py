"""What the figures show, as numbers: a median over seeds with a band, in a few hundred points at most."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from experiments.measures import passing, returns
from experiments.measures.groups import Group
from experiments.records import Record

POINTS = 250
BAND = 0.1
"""The share of the seeds that may lie beyond each edge of a band."""
WINDOW = 0.05
"""The share of a run's steps over which its accuracy is taken."""

Points = tuple[np.ndarray, np.ndarray]
"""One run's steps, in order, and its value at each."""


class Curve(NamedTuple):
    label: str
    steps: np.ndarray
    median: np.ndarray
    low: np.ndarray
    high: np.ndarray


def tasks_passed(group: Group) -> Curve:
    """A run that has ended stays at the number that it passed."""
    passes = [[row["passed_at"] for row in run.result["tasks"] if row["passed"]] for run in group.runs]
    return _staircase(_with_seeds(group), passes, max(run.result["steps"] for run in group.runs))


def floor(group: Group) -> Curve | None:
    """The player told the rules, on the group's tasks and seeds."""
    floors = [passing.floors(group, entry) for entry in passing.entries(group.runs)]
    if None in floors:
        return None
    passes = np.cumsum(np.array(floors), axis=0).T  # [seeds, tasks]
    return _staircase("a player told the rules", passes.tolist(), int(np.ceil(np.median(passes[:, -1]))))


def mean_return(group: Group, window: int) -> Curve | None:
    return _over_seeds(group, [returns.curve(run, window) for run in group.runs])


def accuracy(group: Group) -> Curve | None:
    return _over_seeds(group, [_accuracy(run) for run in group.runs if run.result["steps"]])


def scalars(group: Group) -> dict[str, Curve | None]:
    """The learner's own numbers, by name."""
    seeds = list(map(_scalars, group.runs))
    names = dict.fromkeys(name for each in seeds for name in each)
    return {name: _over_seeds(group, [each[name] for each in seeds if name in each]) for name in names}


def _accuracy(run: Record) -> Points:
    """Only whole turns are always logged. Else the answers of an instance are spread evenly over it."""
    totals = _totals_by_turn(run) if run.track == "turns" else _totals_by_instance(run)
    ends, questions, right = np.fromiter(totals, (float, 3)).T
    steps = np.linspace(0, run.result["steps"], POINTS + 1)[1:]
    starts = steps - WINDOW * run.result["steps"]
    asked, earned = (
        np.interp(steps, ends, each) - np.interp(starts, ends, each) for each in (questions, right)
    )
    return steps[asked > 0], earned[asked > 0] / asked[asked > 0]


def _totals_by_turn(run: Record) -> Iterator[tuple[int, int, int]]:
    """The steps, questions and right answers so far: at the start, and after each turn."""
    yield 0, 0, (right := 0)
    for questions, turn in enumerate((turn for turn in run.turns() if turn["right"] is not None), 1):
        yield turn["step"], questions, (right := right + turn["right"])


def _totals_by_instance(run: Record) -> Iterator[tuple[int, int, int]]:
    tasks, so_far = run.result["tasks"], (0, 0, 0)
    whole = np.cumsum([(0, 0, 0), *((row["steps"], row["questions"], row["right"]) for row in tasks)], axis=0)
    in_order = getattr(run.settings, "task_scheduler", "consecutive") == "consecutive"
    starts = dict(zip((row["position"] for row in tasks), whole.tolist(), strict=False)) if in_order else {}
    yield so_far
    for instance in run.instances():
        if instance.start > so_far[0] and in_order:  # An instance that was given up has no row.
            yield (so_far := starts[instance.position])
        yield (
            so_far := (
                instance.start + instance.steps,
                so_far[1] + instance.questions,
                so_far[2] + instance.right,
            )
        )
    if in_order:
        yield from whole[whole[:, 0] > so_far[0]]


def _scalars(run: Record) -> dict[str, Points]:
    """Neighbouring rows are averaged where there are more than a figure has points."""
    found: dict[str, array] = {}
    for row in run.scalars():
        for name, value in row.items():
            if type(value) is float:  # And so neither the step, nor the null that stands for NaN.
                found.setdefault(name, array("d")).extend((row["step"], value))
    points = {}
    for name, pairs in found.items():
        parts = np.array_split(np.reshape(pairs, (-1, 2)), min(POINTS, len(pairs) // 2))
        points[name] = (
            np.array([part[-1, 0] for part in parts]),
            np.array([part[:, 1].mean() for part in parts]),
        )
    return points


def _over_seeds(group: Group, seeds: list[Points]) -> Curve | None:
    """From the step at which every seed has a value. A run that has ended stays at its last."""
    if not (seeds := [(ends, values) for ends, values in seeds if len(ends)]):
        return None
    steps = np.linspace(max(ends[0] for ends, _ in seeds), max(ends[-1] for ends, _ in seeds), POINTS)
    at_steps = np.array([values[np.searchsorted(ends, steps, "right") - 1] for ends, values in seeds])
    return Curve(_with_seeds(group, len(seeds)), steps, *_spread(at_steps))


def _staircase(label: str, passes: Sequence[Sequence[int]], end: int) -> Curve:
    times = np.full((len(passes), max(map(len, passes))), np.inf)  # [seeds, tasks]
    for row, each in zip(times, passes, strict=True):
        row[: len(each)] = sorted(each)
    middle, early, late = _spread(times)
    steps = np.unique(np.concatenate([[0, end], middle, early, late]))
    steps = steps[steps <= end]
    steps = steps[np.unique(np.linspace(0, len(steps) - 1, POINTS).round().astype(int))]
    return Curve(label, steps, *(np.searchsorted(each, steps, "right") for each in (middle, late, early)))


def _spread(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The median and the band's edges, over the first axis."""
    ranked = np.sort(values, axis=0)
    seeds = len(ranked)
    outside = int(BAND * (seeds - 1))
    return (ranked[(seeds - 1) // 2] + ranked[seeds // 2]) / 2, ranked[outside], ranked[-1 - outside]


def _with_seeds(group: Group, drawn: int | None = None) -> str:
    seeds = len(group.runs)
    part = "" if drawn in (None, seeds) else f"{drawn} of "
    return f"{group.label} ({part}{seeds} seed{'s' * (seeds != 1)})"
