"""The runs of a sweep: their folders, which of them are still to make, and how they are grouped."""

import dataclasses
import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from experiments import records
from experiments.cli.errors import BadInput
from experiments.cli.flags import flag
from experiments.cli.values import same
from experiments.runs import learners, provenance, resolution
from experiments.settings import Settings, from_dict, to_dict
from experiments.storage import checkpoint
from experiments.storage.folder import CHECKPOINT, RESULT
from experiments.user_code import fingerprints, loading

LONGEST_NAME = 100
LOCKSTEP_AGENTS = ("controller", "nec-controller", "nec", "dqn")


class Job(NamedTuple):
    settings: Settings
    path: Path


class Batch(NamedTuple):
    """What one process makes: a single run, or seeds that go in lockstep over this many `lanes`."""

    jobs: Sequence[Job]
    lanes: int | None = None
    inline: Mapping[str, loading.Inline] = {}
    """The classes and tasks that its runs name, and that no process can import."""


class Progress(NamedTuple):
    """A run has made this many further steps."""

    steps: int


class Ended(NamedTuple):
    """A run is over. `cause` is None if it reached its end."""

    path: Path
    cause: str | None = None
    traceback: str = ""
    bad_input: bool = False


def plan(variants: Iterable[Settings], seeds: Sequence[int], out: Path) -> list[Job]:
    """Each variant with each seed. A folder's name depends on that run alone, so a sweep can grow."""
    folders = [(settings, out / _variant_name(settings)) for settings in variants]
    return [
        Job(dataclasses.replace(settings, seed=seed), folder / f"seed-{seed}")
        for seed in seeds
        for settings, folder in folders
    ]


def folder_name(text: str) -> str:
    """A name that any file system takes. Different texts give different names."""
    name = re.sub(r"[^\w.,=+-]|^[.-]", "_", text, flags=re.ASCII)[:LONGEST_NAME]
    return name if name == text else f"{name}-{hashlib.sha256(ascii(text).encode()).hexdigest()[:6]}"


def refuse_edits(jobs: Sequence[Job]) -> None:
    """Raise if these runs, or other seeds in their folders, were made with another version of the code."""
    for folder, settings in {job.path.parent: job.settings for job in jobs}.items():
        modules = provenance.named_modules(settings)
        for path in sorted(folder.glob("seed-*")):
            if (saved := _saved(path)) and (edited := fingerprints.edited(saved["fingerprint"], modules)):
                raise provenance.refusal_of_edits(edited, f"{path} was made", "choose another --out")


def is_missing(job: Job) -> bool:
    """Whether the run has steps to make. `BadInput` if its folder holds a run that cannot become it."""
    if (saved := _saved(job.path)) is None:
        return True
    before, stopped = from_dict(saved["settings"]), saved["stopped"]
    if saved["agent_version"] != learners.schema(before).version:  # It had other settings and defaults.
        before = dataclasses.replace(before, agent_settings={})
    old, new = _flat(before), _flat(job.settings)
    # An agent may have gained a setting since.
    changed = {name for name in new if name in old and not same(old[name], new[name])}
    for name in sorted(changed):
        if not _may_change(name, old, new, saved):
            raise BadInput(
                f"{job.path} holds a run whose {'command' if name == 'command' else flag(name)} is "
                f"{old[name]!r:.60}, not {new[name]!r:.60}; repeat its flags, or choose another --out"
            )
    return stopped not in records.FINISHED or not changed.isdisjoint(records.FINISHED[stopped])


def batches(jobs: Sequence[Job], missing: Sequence[Job], lanes: int | None) -> list[Batch]:
    """Rounding depends on the number of lanes, so seeds that are finished still count toward it."""
    if lanes is None:
        return [_batch([job]) for job in missing]
    wanted = {job.path for job in missing}
    variants: dict[Path, list[Job]] = {}
    for job in jobs:
        if job.settings.agent in LOCKSTEP_AGENTS:
            variants.setdefault(job.path.parent, []).append(job)
    groups = [seeds[at : at + lanes] for seeds in variants.values() for at in range(0, len(seeds), lanes)]
    together = [([job for job in group if job.path in wanted], len(group)) for group in groups]
    alone = [_batch([job]) for job in missing if job.path.parent not in variants]
    return [_batch(rest, size) for rest, size in together if rest] + alone


def _batch(jobs: Sequence[Job], lanes: int | None = None) -> Batch:
    named = provenance.named_modules(jobs[0].settings)
    return Batch(jobs, lanes, {name: loading.INLINE[name] for name in named if name in loading.INLINE})


def _saved(folder: Path) -> dict[str, Any] | None:
    if os.path.lexists(folder / RESULT):
        return records.read(folder).result
    if os.path.lexists(folder / CHECKPOINT):
        return checkpoint.read(folder, arrays=False) | {"stopped": None}
    return None


def _variant_name(settings: Settings) -> str:
    plain = dataclasses.replace(settings, agent_settings={}, agent_from=None)
    defaults = resolution.resolve(plain).agent_settings
    changed = {
        name: value for name, value in settings.agent_settings.items() if not same(value, defaults[name])
    }
    words = [
        f"{name}={'+'.join(map(str, value)) if isinstance(value, list) else value}"
        for name, value in sorted(changed.items())
    ]
    return folder_name(",".join([settings.agent.replace(":", "."), *words]))


def _flat(settings: Settings) -> dict[str, Any]:
    own = {f"agent.{name}": value for name, value in settings.agent_settings.items()}
    return json.loads(json.dumps(to_dict(settings) | own | {"agent_settings": None}))


def _may_change(name: str, old: dict[str, Any], new: dict[str, Any], saved: dict[str, Any]) -> bool:
    """Whether a run that goes on with the new value equals one that had it from the start."""
    if old["command"] != new["command"]:
        return name != "command"
    if name == "max_steps":
        return new[name] is None or new[name] >= saved["steps"]
    if name == "max_questions":
        return new[name] is None or new[name] > sum(task["questions"] for task in saved.get("tasks", ()))
    if name in ("patience", "skip_stuck"):
        return not old.get("skip_stuck", True) and new["patience"] >= old["patience"]
    return name in ("device", "checkpoint_every", "log_turns")
