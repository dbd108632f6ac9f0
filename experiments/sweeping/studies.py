"""What a sweep is for: which runs it makes under its folder, and which tables it takes from them."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from experiments.cli.errors import BadInput
from experiments.cli.flags import Flag
from experiments.cli.tables import Table
from experiments.measures import overview, passing, ratios
from experiments.measures.groups import caveats, group
from experiments.records import Record
from experiments.runs import resolution
from experiments.runs.tasks import build, expand
from experiments.sweeping import jobs
from experiments.sweeping.grid import Grid, Sweep, require_few

IN_ORDER: dict[str, Any] = {"skip_stuck": True}
"""The defaults of graduality and forgetting, which go on past a task that is not passed."""


class Study(NamedTuple):
    name: str
    grid: Grid
    plan: Callable[[Path], list[jobs.Job]]
    measure: Callable[[list[Record]], Sequence[Table]]


@dataclass(frozen=True)
class GradualitySweep(Sweep):
    """Which runs to make, and where."""

    after: Annotated[tuple[str, ...], Flag("TASK")] = ()
    """Tasks that the agent learns first, and that are not measured."""


def plain(name: str, grid: Grid) -> Study:
    return Study(name, grid, functools.partial(jobs.plan, grid.variants, grid.seeds), overview.tables)


def forgetting(grid: Grid) -> Study:
    _require_in_order("forgetting", grid)
    twice = [dataclasses.replace(variant, tasks=variant.tasks * 2) for variant in grid.variants]
    return Study("forgetting", grid, functools.partial(jobs.plan, twice, grid.seeds), _second_passes)


def graduality(grid: Grid) -> Study:
    _require_in_order("graduality", grid)
    sweep, variants, seeds = grid
    tasks, before = variants[0].tasks, expand(sweep.after)
    if variants[0].agent_from is not None:
        raise BadInput("an agent from --agent-from cannot start from scratch; name its tasks with --after")
    for task in tasks:
        if len(build([task])) != 1:
            raise BadInput(f"{task} is a list, and each task must run alone as well; name them one by one")
    in_order = [dataclasses.replace(each, tasks=before + tasks) for each in variants]
    resolution.try_out(in_order[0])
    require_few(len(variants) * len(seeds) * (1 + len(set(tasks))))

    def plan(out: Path) -> list[jobs.Job]:
        planned = jobs.plan(in_order, seeds, out / ratios.IN_ORDER)
        for task in dict.fromkeys(tasks):
            alone = [dataclasses.replace(each, tasks=(task,)) for each in variants]
            planned += jobs.plan(alone, seeds, out / ratios.SCRATCH / jobs.folder_name(task))
        return planned

    return Study("graduality", grid, plan, functools.partial(_against_scratch, tasks, len(build(before))))


def _require_in_order(name: str, grid: Grid) -> None:
    if grid.variants[0].task_scheduler != "consecutive":
        raise BadInput(f"{name} takes the tasks one after the other; leave --task-scheduler out")


def _second_passes(runs: list[Record]) -> list[Table]:
    agents = []
    for each in group(runs):
        entries = passing.entries(each.runs)
        rows = [passing.rows_by_position(run) for run in each.runs]
        count = len(entries) // 2
        pairs = [
            ratios.Pairs(
                entry.label, [seed.get(count + at) for seed in rows], [seed.get(at) for seed in rows]
            )
            for at, entry in enumerate(entries[:count])
        ]
        agents.append((each.label, pairs))
    return [ratios.table("forgetting", "second pass", "first pass", agents, caveats(group(runs)))]


def _against_scratch(tasks: Sequence[str], first: int, runs: list[Record]) -> list[Table]:
    """The runs come in the order of the plan: a block in order, then a like block for each task."""
    distinct = list(dict.fromkeys(tasks))
    block = len(runs) // (1 + len(distinct))
    index = {run.path: at for at, run in enumerate(runs)}
    agents = []
    for each in group(runs[:block]):
        entries = passing.entries(each.runs)
        rows = [passing.rows_by_position(run) for run in each.runs]
        pairs = []
        for position, task in enumerate(tasks, first):
            alone = [runs[block * (1 + distinct.index(task)) + index[run.path]] for run in each.runs]
            after = [seed.get(position) for seed in rows]
            scratch = [passing.rows_by_position(run).get(0) for run in alone]
            pairs.append(ratios.Pairs(entries[position].label, after, scratch))
        agents.append((each.label, pairs))
    return [ratios.table("graduality", "in order", "from scratch", agents, caveats(group(runs)))]
