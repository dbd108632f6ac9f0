"""Measure forgetting: each task's steps in a second pass, with new draws, over its steps in the first."""

import dataclasses
import functools
import sys
from collections.abc import Sequence

from experiments.cli.command import command
from experiments.cli.tables import Table
from experiments.measures import passing, ratios
from experiments.measures.groups import caveats, group
from experiments.records import Record
from experiments.sweeping import grid, jobs
from experiments.sweeping.supervision import supervise


@command
def main(words: Sequence[str]) -> int:
    chosen = grid.parse_in_order(words, "forgetting", __doc__)
    twice = [dataclasses.replace(variant, tasks=variant.tasks * 2) for variant in chosen.variants]
    return supervise("forgetting", chosen, functools.partial(jobs.plan, twice, chosen.seeds), _measure)


def _measure(runs: list[Record]) -> list[Table]:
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


if __name__ == "__main__":
    sys.exit(main())
