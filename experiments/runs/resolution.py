"""From the settings as they were given to the one value that a run uses and saves. It loads no JAX."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar, runtime_checkable

import agents
from agents.llm import LLMSettings
from experiments.cli import values
from experiments.cli.errors import BadInput, as_bad_input
from experiments.cli.flags import flag
from experiments.runs import endpoint, exam, learners, tasks
from experiments.settings import (
    ControlSettings,
    CurriculumSettings,
    ExamSettings,
    Settings,
    TeachingSettings,
    from_dict,
)
from experiments.storage import checkpoint

S = TypeVar("S", bound=Settings)


@runtime_checkable
class FollowsObservation(Protocol):
    """Agent settings whose defaults depend on what it sees. They are saved, as a later release may differ."""

    def completed(self, observation: agents.Observation) -> Self: ...


def resolve(given: S, agent: Any = None) -> S:
    """A new run's settings, with every task, default and inherited value spelt out."""
    if agent is not None and given.agent in learners.built_in(given.command):
        given = dataclasses.replace(given, agent=f"{type(agent).__module__}:{type(agent).__qualname__}")
    asked = given.agent_settings
    if given.agent_from is not None:
        given = _inheriting(given, saved_settings(given.agent_from))
    settings = _complete(given, agent is not None)
    if settings.evaluate and "epsilon" in _adjustable(settings) and asked.get("epsilon") is None:
        return dataclasses.replace(settings, agent_settings=settings.agent_settings | {"epsilon": 0.0})
    return settings


def resolve_resumed(saved: Settings, changes: dict[str, Any], agent: Any = None) -> Settings:
    """A resumed run's settings. The `changes` may repeat any saved setting, and alter only some."""
    launched = saved.agent_settings.get("learner_cmd") if saved.agent == learners.REMOTE else None
    changes = dict(changes)
    own = changes.pop("agent_settings", {})
    if "tasks" in changes:
        changes["tasks"] = tasks.expand(changes["tasks"])
    if "env_args" in changes:
        changes["env_args"] = ControlSettings(env_args=changes["env_args"]).env_args
    for name in changes.keys() - vars(saved).keys():
        raise BadInput(f"a run of experiments.{saved.command} has no setting {name!r}")
    kept = {name: value for name, value in changes.items() if name not in (*saved.LIMITS, *saved.INCIDENTAL)}
    _require_same(vars(saved), kept, "--resume")
    if saved.agent == learners.REMOTE:
        if launched and not own.get("learner_cmd"):  # A file holds data only.
            raise BadInput(
                f"a saved command is never run; give --learner-cmd again (it was {launched!r:.200})"
            )
        changes["agent_settings"] = saved.agent_settings | own
    if saved.agent == learners.LLM:
        endpoint.require_trusted(saved.agent_settings, own)
        connection = {name: own[name] for name in LLMSettings.ADJUSTABLE if name in own}
        changes["agent_settings"] = saved.agent_settings | connection
    with as_bad_input():
        settings = _complete(dataclasses.replace(saved, **changes), agent is not None)
    _require_same(settings.agent_settings, own, "--resume")
    return settings


def try_out(settings: Settings) -> None:
    """Open the tasks or the environment, so that a sweep fails before any work."""
    if isinstance(settings, CurriculumSettings):
        tasks.make_teacher(settings)
    if isinstance(settings, ExamSettings):
        exam.read_files(settings)
    if isinstance(settings, ControlSettings):
        _observation(settings)


def saved_settings(folder: Path | str, saved: dict[str, Any] | None = None) -> Settings:
    """The settings in a folder's checkpoint, with the agent's migrated to today's."""
    saved = saved or checkpoint.read(Path(folder), arrays=False)
    with as_bad_input():
        try:
            settings = from_dict(saved["settings"])
        except (KeyError, ValueError) as error:
            raise BadInput(f"{folder} has settings that this release does not know: {error}") from None
        own = learners.schema(settings).upgraded_settings(settings.agent_settings, saved["agent_version"])
    return dataclasses.replace(settings, agent_settings=own)


def environment_of(saved: Settings, named: str | None) -> dict[str, Any]:
    """What a saved run passes on of its environment. That is nothing, if the flags have `named` another."""
    if not isinstance(saved, ControlSettings) or named not in (None, saved.env):
        return {}
    return {"env": saved.env, "env_args": saved.env_args, "preprocess": saved.preprocess}


def _complete(settings: S, own_agent: bool) -> S:
    spelt: dict[str, Any] = {}
    if isinstance(settings, CurriculumSettings):
        spelt["tasks"] = tasks.expand(settings.tasks)
    if isinstance(settings, TeachingSettings):
        spelt["scramble"] = bool(settings.scramble) or settings.scramble_seed is not None
    if not own_agent:
        own = learners.agent_settings(settings)
        if (
            isinstance(settings, ControlSettings)
            and isinstance(own, FollowsObservation)
            and None in vars(own).values()
        ):
            own = own.completed(_observation(settings))
        spelt["agent_settings"] = {name: values.as_saved(value) for name, value in vars(own).items()}
    return dataclasses.replace(settings, **spelt)


def _observation(settings: ControlSettings) -> agents.Observation:
    from experiments.runs import environments  # Gymnasium is slow to load.

    with contextlib.closing(environments.make(settings)) as environment:
        return environment.observation


def _inheriting(given: S, source: Settings) -> S:
    if source.agent != given.agent or isinstance(source, TeachingSettings) != isinstance(
        given, TeachingSettings
    ):
        raise BadInput(
            f"{given.agent_from} holds the agent {source.agent} of experiments.{source.command}, "
            f"not {given.agent} of experiments.{given.command}"
        )
    if source.agent == learners.REMOTE:
        raise BadInput(f"{given.agent_from} holds no saved agent: its learner was remote")
    if source.agent == learners.LLM:
        endpoint.require_trusted(source.agent_settings, given.agent_settings)
    fixed = source.agent_settings.keys() - _adjustable(source)
    kept = {name: value for name, value in given.agent_settings.items() if name in fixed}
    _require_same(source.agent_settings, kept, "--agent-from")
    inherited: dict[str, Any] = {"agent_settings": source.agent_settings | given.agent_settings}
    # What the agent knows holds only under the permutation that it learned with.
    if isinstance(source, TeachingSettings) and source.scramble and _leaves_scramble_open(given):
        inherited["scramble_seed"] = source.seed if source.scramble_seed is None else source.scramble_seed
    return dataclasses.replace(given, **inherited)


def _adjustable(settings: Settings) -> set[str]:
    """The agent's settings on which its saved state does not depend."""
    return set(getattr(learners.built_in(settings.command).get(settings.agent), "ADJUSTABLE", ()))


def _leaves_scramble_open(given: Any) -> bool:
    return given.scramble is not False and given.scramble_seed is None


def _require_same(saved: dict[str, Any], given: dict[str, Any], because: str) -> None:
    for name, value in given.items():
        if not values.same(value, kept := saved.get(name)):
            raise BadInput(
                f"{because} keeps the saved settings, where {flag(name)} is {kept!r:.80}; "
                "leave that flag out, or start afresh"
            )
