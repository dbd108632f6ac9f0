"""Measure forgetting: each task's steps in a second pass, with new draws, over its steps in the first."""

import dataclasses
import functools
import sys
from collections.abc import Sequence

from experiments import cli
from experiments.measures import passing, ratios
from experiments.measures.groups import group
from experiments.measures.tables import Table
from experiments.records import Record
from experiments.sweeping import grid, jobs
from experiments.sweeping.conducting import conduct


def main(argv: Sequence[str] | None = None) -> int:
    return cli.command(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(words: Sequence[str]) -> int:
    chosen = grid.parse_in_order(words, "forgetting", __doc__, grid.Sweep())
    twice = [dataclasses.replace(variant, tasks=variant.tasks * 2) for variant in chosen.variants]
    return conduct("forgetting", chosen, functools.partial(jobs.plan, twice, chosen.seeds), _measure)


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
    return [ratios.table("forgetting", "second pass", "first pass", agents)]


if __name__ == "__main__":
    sys.exit(main())
