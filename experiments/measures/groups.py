"""Sort runs into groups that differ in nothing but their seeds, and name each by what sets it apart."""

import collections
import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import env
from experiments.records import Record
from experiments.settings import to_dict

# A limit only censors a run, and the rest changes none of its steps. The environment has its own column.
UNIMPORTANT = (
    "seed",
    "max_steps",
    "target_return",
    "target_episodes",
    "checkpoint_every",
    "explain",
    "device",
)
UNNAMED = ("command", "agent", "env")

T = TypeVar("T")


@dataclass(frozen=True)
class Group:
    label: str
    runs: Sequence[Record]
    """In the order of their seeds, which differ."""

    @property
    def settings(self) -> Any:
        return self.runs[0].settings

    @property
    def unfinished(self) -> int:
        return sum(not run.finished for run in self.runs)


def group(runs: Iterable[Record]) -> list[Group]:
    alike = split(runs, lambda run: json.dumps(_conditions(run), sort_keys=True))
    conditions = [_conditions(each[0]) for each in alike]
    groups = []
    for members, label in zip(alike, _labels(conditions), strict=True):
        # A copy of a run is no further evidence.
        members = [same[0] for same in split(members, _identity)]
        for part, place in _apart(members):
            groups.append(Group(f"{label} in {place}" if place else label, sorted(part, key=_seed)))
    return groups


def unfinished_note(groups: Sequence[Group]) -> list[str]:
    count = sum(each.unfinished for each in groups)
    note = f"Runs that failed, were interrupted or are still going: {count:,}. They count as far as they got."
    return [note] if count else []


def _conditions(run: Record) -> dict[str, Any]:
    values = {name: value for name, value in to_dict(run.settings).items() if name not in UNIMPORTANT}
    patience = values.pop("patience", None)
    if values.get("skip_stuck"):  # Then the patience decides when the next task begins.
        values["skip_stuck"] = patience
    return values


def _labels(conditions: list[dict[str, Any]]) -> list[str]:
    """The agent's name, with each setting that differs among the groups that it would be taken for."""
    labels = {}
    for indices in split(
        range(len(conditions)), lambda n: (conditions[n]["command"], conditions[n].get("env"))
    ):
        varied = [name for name in _varied([conditions[n] for n in indices]) if name not in UNNAMED]
        for same_agent in split(indices, lambda n: conditions[n]["agent"]):
            own = _varied([conditions[n]["agent_settings"] for n in same_agent])
            for n in same_agent:
                values = conditions[n]
                words = [_word(name, values["agent_settings"].get(name)) for name in own]
                words += [
                    _word(name, values[name])
                    for name in varied
                    if name != "agent_settings" and values.get(name) not in (None, False)
                ]
                labels[n] = " ".join([values["agent"], *filter(None, words)])
    counts = collections.Counter(
        (conditions[n]["command"], conditions[n].get("env"), labels[n]) for n in labels
    )
    return [
        labels[n] if counts[each["command"], each.get("env"), labels[n]] == 1 else f"{labels[n]} #{n + 1}"
        for n, each in enumerate(conditions)
    ]


def _varied(tables: list[dict[str, Any]]) -> list[str]:
    names = {name: None for table in tables for name in table}
    return [name for name in names if any(table.get(name) != tables[0].get(name) for table in tables)]


def _word(name: str, value: Any) -> str:
    if name == "tasks" and isinstance(value, tuple):
        if value == env.TASKS:
            return ""
        return f"on {'+'.join(value)}" if len(value) < 3 else f"on {value[0]}..{value[-1]} ({len(value)})"
    if value is True:
        return name
    return f"{name}={'+'.join(map(str, value)) if isinstance(value, list) else value}"


def _apart(runs: list[Record]) -> list[tuple[list[Record], str]]:
    """Runs with one seed and two transcripts are not of one experiment: a learner's code may have changed."""
    if len(set(map(_seed, runs))) == len(runs):
        return [(runs, "")]
    parts = []
    for neighbours in split(runs, lambda run: run.path.parent):
        if len(set(map(_seed, neighbours))) == len(neighbours):
            parts.append((neighbours, str(neighbours[0].path.parent)))
        else:
            parts += [([run], str(run.path)) for run in neighbours]
    return parts


def _seed(run: Record) -> int:
    return run.settings.seed


def _identity(run: Record) -> Hashable:
    return run.settings.seed, str(run.result.get("transcript_sha256"))


def split(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    parts: dict[Hashable, list[T]] = {}
    for item in items:
        parts.setdefault(key(item), []).append(item)
    return list(parts.values())
