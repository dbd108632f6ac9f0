"""The standard tables for any mixture of runs."""

from collections.abc import Sequence

from experiments.cli.tables import Table
from experiments.measures import passing, returns
from experiments.measures.groups import group
from experiments.records import Record


def tables(runs: Sequence[Record], targets: Sequence[float] = (), episodes: int | None = None) -> list[Table]:
    groups = group(runs)
    curriculum = [each for each in groups if each.settings.command == "curriculum"]
    control = [each for each in groups if each.settings.command == "control"]
    found = [passing.table(curriculum), *returns.tables(control, targets, episodes)]
    return [table for table in found if table.rows]
