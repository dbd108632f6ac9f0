"""The standard tables for any mixture of runs."""

from collections.abc import Sequence

from experiments.cli.tables import Table
from experiments.measures import atari, exams, passing, probes, returns, towers
from experiments.measures.groups import Group, group, of_command
from experiments.records import Record


def tables(runs: Sequence[Record], targets: Sequence[float] = (), episodes: int | None = None) -> list[Table]:
    groups = group(runs)
    control = returns.tables(of_command(groups, "control"), targets, episodes)
    control += atari.tables(of_command(groups, "control"))
    found = [passing.table(of_command(groups, "curriculum")), *further_tables(groups), *control]
    return [table for table in found if table.rows]


def further_tables(groups: Sequence[Group]) -> list[Table]:
    """Those of probes, towers and exams."""
    curriculum = of_command(groups, "curriculum")
    found = [*probes.tables(curriculum), towers.table(curriculum), exams.table(of_command(groups, "exam"))]
    return [table for table in found if table.rows]
