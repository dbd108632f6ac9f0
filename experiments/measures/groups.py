"""Sort runs into groups that differ in nothing but their seeds, and name each by what sets it apart.

No run is left out but an exact copy, and the groups do not depend on the order of the runs.
"""

import json
import math
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from experiments.measures import labels
from experiments.records import FINISHED, Record
from experiments.settings import to_dict

T = TypeVar("T")


@dataclass(frozen=True)
class Group:
    label: str
    runs: Sequence[Record]
    """In the order of their seeds, which differ."""
    copies: int = 0
    """Further runs, each with the seed and the transcript of one of these."""

    @property
    def settings(self) -> Any:
        return self.runs[0].settings


def group(runs: Iterable[Record]) -> list[Group]:
    """The groups come in the order of their first runs."""
    runs = list(runs)
    conditions = {id(run): _conditions(run) for run in runs}
    for neighbours in split(runs, lambda run: (_parent(run), _key(conditions[id(run)], run.settings.LIMITS))):
        limits = _shared_limits(neighbours)
        for run in neighbours:
            conditions[id(run)] |= limits
    alike = split(runs, lambda run: _key(conditions[id(run)]))
    parts = [part for each in alike for same_code in _by_version(each) for part in _by_experiment(same_code)]
    order = {id(run): number for number, run in enumerate(runs)}
    parts.sort(key=lambda part: min(order[id(run)] for run in part))
    kept = [sorted((same[0] for same in split(part, _seed)), key=_seed) for part in parts]
    names = labels.distinct([(conditions[id(each[0])], each) for each in kept])
    return [
        Group(name, each, len(part) - len(each)) for name, each, part in zip(names, kept, parts, strict=True)
    ]


def of_command(groups: Iterable[Group], command: str) -> list[Group]:
    return [each for each in groups if each.settings.command == command]


def caveats(groups: Sequence[Group]) -> list[str]:
    """What a reader of these groups' figures must know."""
    runs = [run for each in groups for run in each.runs]
    counts = {
        "Runs that failed, were interrupted or are still going: {:,}. They count as cut short.": sum(
            not run.finished for run in runs
        ),
        "Runs whose code changed on the way: {:,}. Their results say how, under `changes`.": sum(
            bool(run.result["changes"]) for run in runs
        ),
        "Exact copies of another run: {:,}. They count once.": sum(each.copies for each in groups),
    }
    notes = [note.format(count) for note, count in counts.items() if count]
    if {run.track for run in runs} == {"bytes", "turns"}:
        notes.append("Whole turns are an easier game: the learner need not find out when to speak or stop.")
    if files := labels.files_with_versions(runs):
        notes.append(f"The runs were made with more than one version of {', '.join(files)}.")
    return notes


def split(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    parts: dict[Hashable, list[T]] = {}
    for item in items:
        parts.setdefault(key(item), []).append(item)
    return list(parts.values())


def _conditions(run: Record) -> dict[str, Any]:
    settings = to_dict(run.settings)
    for name in ("seed", *run.settings.INCIDENTAL):
        settings.pop(name, None)
    return settings | {
        "agent_settings": {
            name: value for name, value in settings["agent_settings"].items() if value is not None
        },
        "track": run.track,
        "agent_version": run.result["agent_version"],
        "changes": [(change["cause"], change["before"]) for change in run.result["changes"]],
    }


def _key(conditions: dict[str, Any], without: Sequence[str] = ()) -> str:
    text = json.dumps({name: conditions[name] for name in conditions.keys() - without}, sort_keys=True)
    return repr(
        json.loads(text, parse_float=lambda number: number.removesuffix(".0"), parse_int=str)
    )  # 1.0 is 1.


def _shared_limits(runs: list[Record]) -> dict[str, Any]:
    """For the seeds in one folder: the highest limits of any, if all would have gone just so under those.

    A sweep that is repeated with higher limits does not touch the runs that ended within the lower ones.
    """
    limits = [{name: vars(run.settings)[name] for name in run.settings.LIMITS} for run in runs]
    highest = max(limits, key=lambda each: list(map(_ceiling, each.values())))
    distinct_seeds = len(set(map(_seed, runs))) == len(runs)
    return highest if distinct_seeds and all(_holds_under(run, highest) for run in runs) else {}


def _holds_under(run: Record, limits: dict[str, Any]) -> bool:
    own, stopped = vars(run.settings), run.result["stopped"]
    changed = {name for name in limits if limits[name] != own[name]}
    for name in changed & {"max_steps", "max_questions"}:
        if name not in FINISHED.get(stopped, ()) and _ceiling(limits[name]) >= _ceiling(own[name]):
            changed.remove(name)
    if changed & {"patience", "skip_stuck"} and limits["patience"] >= own["patience"]:
        ran_out = stopped == "patience" or any(task["skipped"] for task in run.result["tasks"])
        changed -= set() if ran_out else {"patience", "skip_stuck"}
    return not changed


def _ceiling(limit: float | None) -> float:
    return math.inf if limit is None else limit


def _by_version(runs: list[Record]) -> list[list[Record]]:
    """A run may not have come to read a file, so only files that have two versions set runs apart."""
    files = labels.files_with_versions(runs)
    return split(runs, lambda run: tuple(map(run.result["fingerprint"].get, files)))


def _by_experiment(runs: list[Record]) -> list[list[Record]]:
    """One seed with two transcripts means two experiments. Each takes whole folders, as many as fit."""
    ranked = sorted(runs, key=lambda run: (not run.finished, os.path.realpath(run.path)))
    folders = [part for each in split(ranked, _parent) for part in _merged([run] for run in each)]
    return _merged(sorted(folders, key=len, reverse=True))


def _merged(parts: Iterable[list[Record]]) -> list[list[Record]]:
    """Each part joins the first earlier one with which it agrees on every seed that both have."""
    merged: list[tuple[dict[int, object], list[Record]]] = []
    for part in parts:
        hashes = {_seed(run): run.result["transcript_sha256"] for run in part}
        for known, members in merged:
            if all(known.get(seed, value) == value for seed, value in hashes.items()):
                known |= hashes
                members += part
                break
        else:
            merged.append((hashes, list(part)))
    return [members for _, members in merged]


def _parent(run: Record) -> str:
    return os.path.dirname(os.path.realpath(run.path))


def _seed(run: Record) -> int:
    return run.settings.seed
