"""For each level of a tower: the share of its commands that were learned, and the mistakes on each."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

import env
from env.micro import TIME_OUT
from experiments.cli.tables import Row, Table
from experiments.measures import passing, probes
from experiments.measures.groups import Group
from experiments.records import Record

QUESTIONS = 60
NOTE = (
    f"Learned: ten right answers in a row within a command's first {QUESTIONS} questions. "
    "Mistakes: the mean before that."
)


def table(groups: Sequence[Group]) -> Table:
    return Table(
        "tower", [row for group in groups for row in _rows(group)], [NOTE, *probes.final_notes(groups)]
    )


def _rows(group: Group) -> Iterator[Row]:
    """Commands are pooled over the seeds. One that a run never reached is not learned."""
    levels: dict[int, list[int]] = {}
    for position, entry in enumerate(passing.entries(group.runs)):
        if (level := env.tower_level(entry.name)) and not entry.earlier:
            levels.setdefault(level, []).append(position)
    if not levels:
        return
    parts = {str(level): levels[level] for level in sorted(levels)}
    if len(levels) > 1:
        parts["combined"] = [position for level in levels if level > 1 for position in levels[level]]
        parts["all"] = [position for level in levels for position in levels[level]]
    by_seed, columns = list(map(_mistakes, group.runs)), probes.columns(group)
    for name, positions in parts.items():
        learned = [seed[position] for seed in by_seed for position in positions if position in seed]
        commands, mistakes = len(positions) * len(by_seed), statistics.fmean(learned) if learned else None
        final = probes.final(group.runs, (columns[position] for position in positions if columns))
        names = {"agent": group.label, "level": name}
        values = {
            "seeds": len(by_seed),
            "commands": commands,
            "learned": len(learned),
            "share_learned": len(learned) / commands,
            "mean_mistakes": mistakes,
        }
        cells = {
            "learned": f"{len(learned):,}/{commands:,}",
            "share": f"{len(learned) / commands:.1%}",
            "mistakes": "" if mistakes is None else f"{mistakes:,.2f}",
        }
        yield Row(names | values | final.fields(), names | cells | final.cells())


def _mistakes(run: Record) -> dict[int, int]:
    """For the position of each command that was learned, the mistakes before that."""
    questions: Counter[int] = Counter()
    right: Counter[int] = Counter()
    learned: dict[int, int] = {}
    for instance in run.instances():
        at = instance.position
        questions[at] += instance.questions
        right[at] += instance.right
        # So early, only a streak or the time-out ends an instance. A streak counts even past the deadline.
        if questions[at] <= QUESTIONS and (instance.solved or instance.steps < TIME_OUT):
            learned.setdefault(at, questions[at] - right[at])
    return learned
