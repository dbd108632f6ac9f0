"""The measures of continual learning, from one run's probes. docs/probes.md gives their formulas."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

NAMES = ("final_accuracy", "final_accuracy_new", "backward_transfer", "forward_transfer", "probe_forgetting")


def measures(rows: Sequence[Mapping[str, Any]], columns: Sequence[int | None]) -> dict[str, float | None]:
    """`rows` are a finished run's probes. `columns` gives each task's place in a row, in the order taught.

    It is empty unless there was a probe before the first task and after each. A measure is None if the
    probes cannot give it.
    """
    if not rows:
        return dict.fromkeys(NAMES)
    initial, final, new = rows[0]["accuracy"], rows[-1]["accuracy"], sum(rows[-1]["new_questions"])
    after = {row["after"]: row["accuracy"] for row in rows if row["after"] is not None}
    earlier = {position: row for position, row in after.items() if position != rows[-1]["after"]}
    taught: dict[int, int] = {}  # For each column, where its task is first taught.
    for position, column in enumerate(columns):
        if column is not None:
            taught.setdefault(column, position)
    learned = {column: at for column, at in taught.items() if at in earlier}
    values = (
        _mean(final),
        sum(rows[-1]["new_right"]) / new if new else None,
        _mean(final[column] - after[at][column] for column, at in learned.items()),
        _mean(after[at - 1][column] - initial[column] for column, at in taught.items() if at - 1 in after),
        _mean(
            max(row[column] for position, row in earlier.items() if position >= at) - final[column]
            for column, at in learned.items()
        ),
    )
    return dict(zip(NAMES, values, strict=True))


def _mean(values: Iterable[float]) -> float | None:
    values = list(values)
    return statistics.fmean(values) if values else None
