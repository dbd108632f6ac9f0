"""Start and resume runs from Python. Nothing here prints."""

import contextlib
import dataclasses
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import agents
from experiments import checkpoint, learners, records, task_lists
from experiments.curriculum_run import CurriculumRun, make_teacher
from experiments.errors import BadInput, SaveError
from experiments.folder import Folder
from experiments.run import Run
from experiments.settings import ControlSettings, CurriculumSettings, Settings, flag, from_dict

CHANGEABLE = (
    *("max_steps", "patience", "skip_stuck", "target_return", "target_episodes"),
    *("device", "checkpoint_every", "explain"),
)
"""The settings that a resumed run may change."""

S = TypeVar("S", bound=Settings)


def run(settings: Settings, out: Path | str | None = None, agent: Any = None) -> records.Record:
    """Make a whole run in a new folder, and read it back."""
    started = start(settings, out, agent)
    started.finish()
    return records.read(started.path)


def start(settings: Settings, out: Path | str | None = None, agent: Any = None) -> Run:
    """A new run at step 0. With an `agent` object, `settings.agent` is only its name in the results."""
    settings = complete(settings, own_agent=agent is not None)
    source = None if settings.agent_from is None else _with_agent(settings.agent_from)
    label = f"{settings.agent}-seed{settings.seed}"
    folder = Folder.create(None if out is None else Path(out), label)
    try:
        with _built(settings, folder, agent) as started:
            if source is not None:
                started.adopt(source)
            started.begin()
    except BaseException as error:
        folder.abandon()
        if isinstance(error, SaveError):
            raise BadInput(str(error)) from None
        raise
    return started


def resume(path: Path | str, agent: Any = None, /, **changes: Any) -> Run:
    """The run in this folder, at its last checkpoint. `changes` may name the settings in `CHANGEABLE`."""
    path = Path(path)
    if not os.path.isfile(path / checkpoint.NAME):
        checkpoint.read(path)  # Raises with the cause, before a lock file is left in a stranger's folder.
    folder = Folder(path)
    try:
        saved = checkpoint.read(path)
        settings = _changed(_settings_in(saved, path), changes, saved["steps"])
        with _built(complete(settings, agent is not None, resuming=True), folder, agent) as resumed:
            resumed.restore(saved)
    except BaseException:
        folder.release()
        raise
    return resumed


def complete(settings: S, own_agent: bool = False, resuming: bool = False) -> S:
    """The settings as a run saves them, with every task and agent setting spelt out. Loads no JAX."""
    changes: dict[str, Any] = {}
    if isinstance(settings, CurriculumSettings):
        changes["tasks"] = task_lists.expand(settings.tasks)
    given = settings.agent_settings
    if settings.agent_from is not None and not resuming:
        given = _inherited(settings, saved_settings(settings.agent_from))
    if not own_agent:
        values = learners.full_settings(settings.command, settings.agent, given)
        kind = learners.settings_class(settings.command, settings.agent)
        if isinstance(settings, ControlSettings) and None in values.values() and hasattr(kind, "completed"):
            # Defaults that follow from the observation are saved too, as a later release may have others.
            values = dataclasses.asdict(kind(**values).completed(_observation(settings)))
        changes["agent_settings"] = values
    return dataclasses.replace(settings, **changes)


def check(settings: S) -> S:
    """`complete`, and try the tasks or the environment too, so that a sweep fails before any work."""
    settings = complete(settings)
    any_settings: Settings = settings
    if isinstance(any_settings, CurriculumSettings):
        make_teacher(any_settings)
    else:
        _observation(any_settings)
    return settings


def saved_settings(path: Path | str) -> Settings:
    """The settings in a folder's checkpoint."""
    return _settings_in(checkpoint.read(Path(path)), path)


@contextlib.contextmanager
def _built(settings: Settings, folder: Folder, agent: Any) -> Iterator[Run]:
    """A run with its agent, which is closed again if the block fails."""
    built: Run
    if isinstance(settings, CurriculumSettings):
        built = CurriculumRun(settings, folder, agent)
    else:
        from experiments.control_run import ControlRun  # Gymnasium is slow to load.

        built = ControlRun(settings, folder, agent)
    try:
        if getattr(settings, "explain", False) and not hasattr(built.agent, "explain"):
            raise BadInput(f"--explain needs an agent with a method explain, and {settings.agent} has none")
        if settings.frozen:
            if not hasattr(built.agent, "frozen"):
                raise BadInput(
                    f"--frozen needs an agent with an attribute frozen, and {settings.agent} has none"
                )
            built.agent.frozen = True
        yield built
    except BaseException:
        built.release()
        raise


def _observation(settings: ControlSettings) -> agents.Observation:
    from experiments import spaces

    with contextlib.closing(spaces.make_environment(settings.env)) as environment:
        spaces.actions_of(settings.env, environment.action_space)
        return spaces.observations_of(settings.env, environment.observation_space)[0]


def _settings_in(saved: dict[str, Any], path: Path | str) -> Settings:
    try:
        return from_dict(saved["settings"])
    except (KeyError, TypeError) as error:
        raise BadInput(f"{path} has settings that this release does not know: {error}") from None


def _changed(saved: Settings, changes: dict[str, Any], steps: int) -> Settings:
    changeable = (*CHANGEABLE, "agent_settings") if saved.agent == learners.REMOTE else CHANGEABLE
    for name, value in changes.items():
        if not hasattr(saved, name):
            raise BadInput(f"a run of experiments.{saved.command} has no setting {name!r}")
        if name in changeable:
            continue
        if name == "agent_settings":
            _require_same(
                learners.full_settings(saved.command, saved.agent, saved.agent_settings), value, "--resume"
            )
        else:
            _require_same(
                vars(saved), {name: task_lists.expand(value) if name == "tasks" else value}, "--resume"
            )
    settings = dataclasses.replace(
        learners.without_command(saved), **{key: changes[key] for key in changeable if key in changes}
    )
    if settings.max_steps is not None and settings.max_steps < steps:
        raise BadInput(f"--max-steps {settings.max_steps} is in the past: the run is at step {steps}")
    if (command := saved.agent_settings.get("learner_cmd")) and not settings.agent_settings.get(
        "learner_cmd"
    ):
        raise BadInput(f"a saved command is never run; give --learner-cmd again (it was {command!r:.200})")
    return settings


def _require_same(saved: dict[str, Any], given: dict[str, Any], because: str) -> None:
    for name, value in given.items():
        if (tuple(value) if isinstance(value, list) else value) != learners.with_tuples(saved).get(name):
            raise BadInput(
                f"{because} keeps the saved settings, where {flag(name)} is {saved.get(name)!r:.80}; "
                "leave that flag out, or start afresh"
            )


def _inherited(settings: Settings, source: Settings) -> dict[str, Any]:
    if (source.command, source.agent) != (settings.command, settings.agent):
        raise BadInput(
            f"{settings.agent_from} holds the agent {source.agent} of experiments.{source.command}, "
            f"not {settings.agent} of experiments.{settings.command}"
        )
    if source.agent == learners.REMOTE:
        raise BadInput(f"{settings.agent_from} holds no saved agent: its learner was remote")
    given = {key: value for key, value in settings.agent_settings.items() if key in source.agent_settings}
    _require_same(source.agent_settings, given, "--agent-from")
    return settings.agent_settings | source.agent_settings


def _with_agent(path: str) -> dict[str, Any]:
    saved = checkpoint.read(Path(path))
    if saved["agent"] is None:
        cause = "its agent has no get_state" if saved["steps"] else "it made no step"
        raise BadInput(f"{path} holds no saved agent: {cause}")
    return saved
