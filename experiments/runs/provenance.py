"""What made a run, beside its settings: the code, the data and the machine, and what changed on the way."""

import contextlib
import functools
import os
import platform
import shlex
import sys
from collections.abc import Iterable
from importlib import metadata
from typing import Any

import agents
import env
from experiments.cli.errors import BadInput
from experiments.runs import learners, tasks
from experiments.settings import ControlSettings, CurriculumSettings, ExamSettings, Settings
from experiments.storage.folder import CHECKPOINT
from experiments.user_code import fingerprints
from experiments.user_code.loading import load_module, module_in, search_current_folder

PACKAGES = ("commai-curriculum", "jax", "jaxlib", "flax", "optax", "numpy", "gymnasium", "minatar", "ale-py")
PACKAGES_IF_LOADED = ("torch", "stable_baselines3", "minigrid")
"""Those that only a user's code brings in."""


def named_modules(settings: Settings) -> list[str]:
    """The modules of the user's learner, tasks, environment and models."""
    references = (
        list(settings.agent_settings.get("models") or ()) if settings.agent in agents.SETTINGS else []
    )
    if isinstance(settings, CurriculumSettings):
        references += filter(tasks.is_reference, settings.tasks)
    if isinstance(settings, ControlSettings):
        references.append(settings.env)
    names = [learners.module_of(settings), *(module_in(str(each)) for each in references)]
    return list(dict.fromkeys(filter(None, names)))


def named_files(settings: Settings) -> list[str]:
    """The files of questions or problems, and what a launched learner's command names."""
    files = list(settings.files) if isinstance(settings, ExamSettings) else []
    if isinstance(settings, CurriculumSettings):
        files += filter(env.is_question_file, tasks.build(settings.tasks))
    if settings.agent == learners.REMOTE:
        files += shlex.split(settings.agent_settings["learner_cmd"] or "")[1:]
    return files


def load_named_modules(settings: Settings) -> list[str]:
    """Load them so that what they read is seen. One that is absent is reported by whatever needs it."""
    for name in (names := named_modules(settings)):
        with contextlib.suppress(BadInput):
            if all(map(str.isidentifier, name.split("."))):
                load_module(name)
    return names


def edited_files(settings: Settings, fingerprint: fingerprints.Fingerprint) -> list[str]:
    """What has changed since a run was saved. The run that gave it its agent is free to go on."""
    search_current_folder()
    edited = fingerprints.edited(fingerprint, named_modules(settings))
    return [name for name in edited if os.path.basename(name) != CHECKPOINT]


def refusal_of_edits(names: Iterable[str], since: str, afresh: str) -> BadInput:
    return BadInput(
        f"{', '.join(names)} changed since {since}, and two versions must not be mixed; undo the edit, "
        f"{afresh}, or after a deliberate fix add --accept-edits, which the result then records"
    )


class Provenance:
    """`modules` are the user's. Their fingerprint grows as they import more code and read more data."""

    def __init__(self, settings: Settings, modules: Iterable[str] = ()) -> None:
        self._settings, self._schema = settings, learners.schema(settings)
        self.modules = [*named_modules(settings), *modules]
        self._fingerprint = fingerprints.of((), named_files(settings))
        self.changes: list[dict[str, Any]] = []

    def take_over(self, saved: dict[str, Any]) -> None:
        """The agent comes from this checkpoint, which is then part of the run's data."""
        self._fingerprint |= fingerprints.of((), [os.path.join(str(self._settings.agent_from), CHECKPOINT)])
        own = fingerprints.of(filter(None, [learners.module_of(self._settings)]))
        before = saved["fingerprint"]
        self._note_changes(saved, 0, [name for name in own if before.get(name, own[name]) != own[name]])

    def restore(self, saved: dict[str, Any], edited: list[str]) -> None:
        """The run goes on from this checkpoint, though these files were edited since."""
        self.changes = list(saved["changes"])
        self._fingerprint |= saved["fingerprint"] | fingerprints.of((), edited)
        if saved["agent"] is not None or saved["steps"]:
            self._note_changes(saved, saved["steps"], edited)

    @property
    def last_edit(self) -> int | None:
        return max((change["step"] for change in self.changes if change["cause"] == "edited"), default=None)

    def get_state(self) -> dict[str, Any]:
        return {
            "agent_version": self._schema.version,
            "fingerprint": dict(sorted((self._fingerprint | fingerprints.of(self.modules)).items())),
            "changes": self.changes,
        }

    def summary(self) -> dict[str, Any]:
        device = self._settings.device
        packages = (*PACKAGES, *filter(sys.modules.get, PACKAGES_IF_LOADED if self.modules else ()))
        versions = {name: version for name in packages if (version := _version(name))}
        return self.get_state() | {
            "versions": {"python": platform.python_version(), **versions},
            "device": device,
            "hardware": platform.machine() if device == "cpu" else agents.devices.select(device).device_kind,
        }

    def _note_changes(self, saved: dict[str, Any], step: int, edited: list[str]) -> None:
        version = saved["agent_version"]
        if translations := self._schema.translations(version):
            note = (
                f"The agent was saved as version {version}, and has been translated to version "
                f"{self._schema.version}, so the run may part from the old agent's. {' '.join(translations)}"
            )
            self.changes.append(
                {"step": step, "cause": "migrated", "before": {"agent_version": version}, "note": note}
            )
        if edited:
            before = {name: saved["fingerprint"][name] for name in edited}
            note = f"Edited after the agent was saved: {', '.join(edited)}."
            self.changes.append({"step": step, "cause": "edited", "before": before, "note": note})


@functools.cache
def _version(package: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=package)), None)
