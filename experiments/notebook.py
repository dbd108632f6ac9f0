"""Sweeps, measures and figures as functions, for notebooks and scripts. See docs/notebooks.md.

Keyword arguments are the commands' flags, such as `max_steps=1000`. Agents may be classes, and tasks may be
`env.Task` objects. Bad input raises a `ValueError`.
"""

import dataclasses
import functools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from experiments import launch
from experiments.cli.tables import Table, values_of
from experiments.measures import collection, overview
from experiments.measures.groups import group
from experiments.records import Record
from experiments.settings import CurriculumSettings, ExamSettings
from experiments.sweeping import grid, studies, supervision
from experiments.user_code import inline

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Place = str | os.PathLike | Record
"""A folder of runs, the rows that a sweep returned, or one run."""


class Rows(list[dict[str, Any]]):
    """A sweep's rows, for `pandas.DataFrame`. They stand for its `folder` wherever a path is wanted."""

    def __init__(self, tables: Sequence[Table], folder: Path) -> None:
        super().__init__(values_of(tables))
        self.folder = folder

    def __fspath__(self) -> str:
        return str(self.folder)


def run(agent: Any = None, tasks: Any = None, *, seed: int = 0, out: Any = None, **settings: Any) -> Record:
    """Make one run in this process, where a debugger can follow it."""
    given = _given(settings, agents=agent, tasks=tasks)
    variant, *more = grid.from_arguments(given, grid.kind_of(given)).variants
    if more:
        raise ValueError("a run takes one agent, and one value of each setting; use sweep for more")
    return launch.run(dataclasses.replace(variant, seed=seed), out)


def sweep(agents: Any = None, tasks: Any = None, **settings: Any) -> Rows:
    """Run each agent with each of the `seeds`, and return the measures. With `env`, in Gymnasium.

    A list for one of an agent's settings gives a run for each value. The same `out` adds what is missing.
    """
    given = _given(settings, agents=agents, tasks=tasks)
    return _made(studies.plain("sweep", grid.from_arguments(given, grid.kind_of(given))))


def exam(agents: Any = None, files: Any = (), **settings: Any) -> Rows:
    """A sweep of the exam on these files, or else on the sample."""
    given = _given(settings, agents=agents) | {"files": _listed(files)}
    return _made(studies.plain("exam", grid.from_arguments(given, ExamSettings)))


def graduality(agents: Any = None, tasks: Any = None, *, after: Any = None, **settings: Any) -> Rows:
    """Each task's cost after the earlier ones, over its cost from scratch. `after` is learned first."""
    given = _given(settings, agents=agents, tasks=tasks, after=after)
    chosen = grid.from_arguments(given, CurriculumSettings, studies.GradualitySweep, **studies.IN_ORDER)
    return _made(studies.graduality(chosen))


def forgetting(agents: Any = None, tasks: Any = None, **settings: Any) -> Rows:
    """Each task's cost in a second pass, over its cost in the first."""
    given = _given(settings, agents=agents, tasks=tasks)
    return _made(studies.forgetting(grid.from_arguments(given, CurriculumSettings, **studies.IN_ORDER)))


def runs(*places: Place) -> list[Record]:
    """Every run in or under these folders."""
    return collection.find(_folders(places))


def measures(
    *places: Place, target_return: Any = (), target_episodes: int | None = None
) -> list[dict[str, Any]]:
    """The rows of `measures --format json` for the runs in these folders."""
    return values_of(overview.tables(runs(*places), _listed(target_return), target_episodes))


def figures(*places: Place, log_steps: bool = False) -> dict[str, "Figure"]:
    """The report's figures: the first of each kind under that name, such as `accuracy`, and then the rest."""
    from experiments.reporting import figures, gallery, ratios  # Matplotlib is slow to load.

    saved = list(ratios.find(_folders(places)))
    found: dict[str, Figure] = {}
    with figures.styled():
        for kind, drawings in gallery.of(
            gallery.shown(group(runs(*places)), saved), saved, log_steps
        ).items():
            for heading, figure in drawings:
                if figure is not None:
                    first = heading.partition(": ")[0] if kind == "scalars" else kind
                    names = first, f"{kind}: {heading}", f"{kind}: {heading} ({len(found) + 1})"
                    found[next(name for name in names if name not in found)] = figure
                    # Jupyter shows a figure that is not pyplot's only if it has this method.
                    vars(figure)["_repr_png_"] = functools.partial(figures.saved, figure, "png", dpi=100)
    return found


def _given(settings: dict[str, Any], **objects: Any) -> dict[str, Any]:
    """The arguments as a command line would give them: with a reference for each class and task."""
    given = dict(settings)
    lists = {name: _listed(each) for name, each in objects.items() if each is not None}
    references = iter(inline.references(thing for each in lists.values() for thing in each))
    given |= {name: tuple(next(references) for _ in each) for name, each in lists.items()}
    if (seeds := given.pop("seeds", given.pop("seed", None))) is not None:
        given["seeds"] = tuple(map(str, _listed(seeds)))
    for name in ("agents", "seeds"):
        if given.get(name) == ():
            raise ValueError(f"the list of {name} is empty")
    return given | ({"out": Path(given["out"])} if given.get("out") else {})


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _folders(places: Iterable[Place]) -> list[Path]:
    return [each.path if isinstance(each, Record) else Path(each) for each in places]


def _made(study: studies.Study) -> Rows:
    folder, tables, failure = supervision.make(study)
    if failure:
        raise failure
    return Rows(tables, folder)
