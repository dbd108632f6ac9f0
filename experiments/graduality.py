"""Measure graduality: each task's steps and mistakes after the tasks before it, over those from scratch."""

import dataclasses
import functools
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from experiments.cli.command import command
from experiments.cli.errors import BadInput
from experiments.cli.flags import Flag
from experiments.cli.tables import Table
from experiments.measures import passing, ratios
from experiments.measures.groups import caveats, group
from experiments.records import Record
from experiments.runs import resolution
from experiments.runs.tasks import build, expand
from experiments.settings import CurriculumSettings
from experiments.sweeping import grid, jobs
from experiments.sweeping.supervision import supervise


@dataclass(frozen=True)
class Flags(grid.Sweep):
    """Which runs to make, and where."""

    after: Annotated[tuple[str, ...], Flag("TASK")] = ()
    """Tasks that the agent learns first, and that are not measured."""


@command
def main(words: Sequence[str]) -> int:
    sweep, variants, seeds = chosen = grid.parse_in_order(words, "graduality", __doc__, Flags)
    tasks, before = variants[0].tasks, expand(sweep.after)
    if variants[0].agent_from is not None:
        raise BadInput("an agent from --agent-from cannot start from scratch; name its tasks with --after")
    for task in tasks:
        if len(build([task])) != 1:
            raise BadInput(f"{task} is a list, and each task must run alone as well; name them one by one")
    in_order = [dataclasses.replace(each, tasks=before + tasks) for each in variants]
    resolution.try_out(in_order[0])
    grid.require_few(len(variants) * len(seeds) * (1 + len(set(tasks))))
    first = len(build(before))
    return supervise(
        "graduality",
        chosen,
        functools.partial(_plan, in_order, tasks, seeds),
        functools.partial(_measure, tasks, first),
    )


def _plan(
    variants: list[CurriculumSettings], tasks: Sequence[str], seeds: list[int], out: Path
) -> list[jobs.Job]:
    planned = jobs.plan(variants, seeds, out / ratios.IN_ORDER)
    for task in dict.fromkeys(tasks):
        alone = [dataclasses.replace(each, tasks=(task,)) for each in variants]
        planned += jobs.plan(alone, seeds, out / ratios.SCRATCH / jobs.folder_name(task))
    return planned


def _measure(tasks: Sequence[str], first: int, runs: list[Record]) -> list[Table]:
    """The runs come in the order of `_plan`: a block in order, then a like block for each task."""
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


if __name__ == "__main__":
    sys.exit(main())
