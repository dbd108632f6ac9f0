"""The name of a group of runs: its agent's, with whatever sets it apart from the other groups."""

import collections
import hashlib
import os
from collections.abc import Iterable, Sequence
from typing import Any

import env
from experiments.cli.values import same
from experiments.records import Record

Conditions = dict[str, Any]
SHOWN_ELSEWHERE = ("command", "env", "agent", "agent_settings", "agent_version", "changes", "track")
SHORT_DIGEST = 7
LONGEST_VALUE = 60


def distinct(groups: Sequence[tuple[Conditions, Sequence[Record]]]) -> list[str]:
    """A label for each group. Where settings and versions do not tell two apart, their folders do."""
    files = files_with_versions(run for _, runs in groups for run in runs)
    tables = [(conditions["command"], conditions.get("env")) for conditions, _ in groups]
    names = []
    for table, (conditions, runs) in zip(tables, groups, strict=True):
        others = [other for its_table, (other, _) in zip(tables, groups, strict=True) if its_table == table]
        versions = {name: digest for run in runs for name, digest in run.result["fingerprint"].items()}
        words = [conditions["agent"], *_words(conditions, others, vars(type(runs[0].settings)()))]
        words += [f"{name}@{versions[name][:SHORT_DIGEST]}" for name in files if name in versions]
        names.append(" ".join(filter(None, words)))
    for place in (_common_folder, _first_folder):
        counts = collections.Counter(zip(tables, names, strict=True))
        names = [
            name if counts[table, name] == 1 else f"{name} {place(runs)}"
            for table, name, (_, runs) in zip(tables, names, groups, strict=True)
        ]
    return names


def files_with_versions(runs: Iterable[Record]) -> list[str]:
    """The user's files of which these runs have more than one version."""
    versions = {version for run in runs for version in run.result["fingerprint"].items()}
    return sorted(
        name for name, count in collections.Counter(name for name, _ in versions).items() if count > 1
    )


def _words(conditions: Conditions, others: list[Conditions], defaults: Conditions) -> Iterable[str]:
    same_agent = [other for other in others if other["agent"] == conditions["agent"]]
    if any(other["agent_version"] != conditions["agent_version"] for other in same_agent):
        yield f"v{conditions['agent_version']}"
    same_design = [other for other in same_agent if other["agent_version"] == conditions["agent_version"]]
    for name, value in conditions["agent_settings"].items():
        if any(not same(other["agent_settings"].get(name), value) for other in same_design):
            yield _word(name, value)
    for name, value in conditions.items():
        usual = value in (defaults.get(name), env.TASKS) or (value is False and not defaults.get(name))
        if name not in SHOWN_ELSEWHERE and not usual and any(other[name] != value for other in others):
            yield _word(name, value)
    yield from dict.fromkeys(cause for cause, _ in conditions["changes"])
    if conditions["track"] == "turns":  # Always, since a row or a figure may be quoted alone.
        yield "(whole turns)"


def _word(name: str, value: Any) -> str:
    if name == "tasks" and isinstance(value, tuple):
        return f"on {'+'.join(value)}" if len(value) < 3 else f"on {value[0]}..{value[-1]} ({len(value)})"
    if value is True:
        return name
    if isinstance(value, str) and len(value) > LONGEST_VALUE:  # Such as a prompt.
        digest = hashlib.sha256(ascii(value).encode()).hexdigest()
        value = f"{value[: LONGEST_VALUE // 2]}…{digest[:SHORT_DIGEST]}"
    return f"{name}={'+'.join(map(str, value)) if isinstance(value, list | tuple) else value}"


def _common_folder(runs: Sequence[Record]) -> str:
    return f"in {os.path.relpath(os.path.commonpath([os.path.realpath(run.path) for run in runs]))}"


def _first_folder(runs: Sequence[Record]) -> str:
    return f"with {os.path.relpath(os.path.realpath(runs[0].path))}"
