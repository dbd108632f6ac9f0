"""Start and resume runs from Python. Nothing here prints."""

import contextlib
import dataclasses
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any

from experiments import records
from experiments.cli import signals
from experiments.cli.errors import BadInput, NewerFormat, SaveError
from experiments.runs import learners, provenance, resolution
from experiments.runs.abilities import Learner
from experiments.runs.course import Course
from experiments.runs.loop import Run
from experiments.runs.provenance import Provenance
from experiments.runs.recorder import Recorder
from experiments.settings import ControlSettings, Settings
from experiments.storage import checkpoint, migrations
from experiments.storage.folder import CHECKPOINT, Folder
from experiments.user_code import fingerprints, generators

# By name, since Gymnasium is slow to load.
COURSES = {
    "curriculum": "experiments.runs.curriculum:Curriculum",
    "exam": "experiments.runs.exam:Exam",
    "control": "experiments.runs.control:Control",
}


def run(settings: Settings, out: Path | str | None = None, agent: Any = None) -> records.Record:
    """Make a whole run in a new folder, and read it back."""
    started = start(settings, out, agent)
    started.finish()
    return records.read(started.path)


def start(settings: Settings, out: Path | str | None = None, agent: Any = None) -> Run:
    """A new run at step 0.

    An `agent` object is recorded under its class's name, or under a name of your own in `settings.agent`.
    """
    settings = resolution.resolve(settings, agent)
    source = None if settings.agent_from is None else _with_agent(Path(settings.agent_from))
    folder = Folder.create(None if out is None else Path(out), f"{settings.agent}-seed{settings.seed}")
    try:
        with contextlib.ExitStack() as resources:
            course, origin = _open(settings, folder.path, agent, resources)
            if source is not None:
                course.check_fit(source)
                _set_agent(course, source)
                if not settings.evaluate:
                    course.take_over(_owed(source))
                origin.take_over(source)
            started = Run(course, Recorder(course, origin))
            started.recorder.begin()
            started.resources.callback(folder.release)
            started.resources.push(resources.pop_all())
    except BaseException as error:
        folder.abandon()
        if isinstance(error, SaveError):
            raise BadInput(str(error)) from None
        raise
    return started.begin()


def resume(path: Path | str, agent: Any = None, /, accept_edits: bool = False, **changes: Any) -> Run:
    """The run in this folder, at its last checkpoint. `changes` may name its limits and its device."""
    path = Path(path)
    if not os.path.isfile(path / CHECKPOINT):
        checkpoint.read(path)  # Raises with the cause, before a lock file is left in a stranger's folder.
    with contextlib.ExitStack() as resources:
        resources.callback(Folder(path).release)
        saved = checkpoint.read(path)
        _refuse_newer_result(path)
        before = resolution.saved_settings(path, saved)
        edited = provenance.edited_files(before, saved["fingerprint"])
        if edited and not accept_edits:
            raise provenance.refusal_of_edits(edited, f"{path} was saved", "start a new run")
        settings = resolution.resolve_resumed(before, changes, agent)
        if settings.max_steps is not None and settings.max_steps < saved["steps"]:
            raise BadInput(
                f"--max-steps {settings.max_steps} is in the past: the run is at step {saved['steps']}"
            )
        course, origin = _open(settings, path, agent, resources)
        origin.restore(saved, edited)
        course.edited_at = saved["steps"] if edited else origin.last_edit
        # An evaluation saves the agent as it found it, and steps it from there.
        if settings.evaluate and saved["agent"] is not None:
            _set_agent(course, saved)
        course.restore(saved, replay=settings.evaluate or saved["agent"] is None)
        if not settings.evaluate and saved["agent"] is not None:
            _set_agent(course, saved)
        resumed = Run(course, Recorder(course, origin))
        resumed.recorder.reopen(saved)
        resumed.resources.push(resources.pop_all())
    return resumed.begin()


def load_agent(path: Path | str, evaluate: bool = True, **changes: Any) -> Any:
    """The agent saved in this run folder. `changes` are settings of the agent, as under --agent-from."""
    saved = _with_agent(Path(path))
    before = resolution.saved_settings(path, saved)
    given = dataclasses.replace(
        before, agent_from=str(path), agent_settings=changes, evaluate=evaluate, frozen=False, device="cpu"
    )
    with contextlib.ExitStack() as resources:
        course, _ = _open(resolution.resolve(given), Path(path), None, resources)
        _set_agent(course, saved)
        course.close()
        resources.pop_all()
    return course.learner.agent


def load_environment(path: Path | str) -> Any:
    """A fresh Gymnasium environment like that of this run of `control`, in its agent's terms."""
    from experiments.runs import environments  # Gymnasium is slow to load.

    if not isinstance(settings := resolution.saved_settings(path), ControlSettings):
        raise BadInput(f"{path} holds a run of experiments.{settings.command}, which has no environment")
    return environments.make(settings)


def _open(
    settings: Settings, folder: Path, agent: Any, resources: contextlib.ExitStack
) -> tuple[Course, Provenance]:
    """The course at step 0 with its learner. `resources` closes them."""
    given = [] if agent is None else list(filter(fingerprints.is_users, [type(agent).__module__]))
    if seeded := bool(given or provenance.load_named_modules(settings)):
        fingerprints.watch_files()
        generators.seed(settings.seed)
    course: Course = pkgutil.resolve_name(COURSES[settings.command])(settings, folder)
    resources.callback(course.close)
    if seeded or course.modules:
        generators.seed(settings.seed)  # Again, so that the learner starts alike whatever the course drew.
    learner = Learner(course.make_agent() if agent is None else agent)
    if learner.closes is not None:
        resources.callback(learner.closes.close)
    if settings.frozen:
        if learner.freezes is None:
            raise BadInput(f"--frozen needs an agent with an attribute frozen, and {settings.agent} has none")
        learner.freezes.frozen = True
    if settings.evaluate:
        if learner.evaluates is None:
            raise BadInput(
                f"--evaluate needs an agent with an attribute evaluating, and {settings.agent} has none"
            )
        learner.evaluates.evaluating = True
    course.enrol(learner)
    signals.check()
    return course, Provenance(settings, [*given, *course.modules])


def _set_agent(course: Course, saved: dict[str, Any]) -> None:
    name, state = course.settings.agent, saved["agent"]["state"]
    if (saves := course.learner.saves) is None:
        raise BadInput(f"{name} was saved with its state, but now has no get_state and set_state")
    try:
        saves.set_state(state)
    except Exception as error:
        if name in learners.built_in(course.settings.command) and isinstance(
            error, KeyError | TypeError | ValueError
        ):
            raise BadInput(f"the saved {name} does not fit this release: {error!r}") from None
        if saved["format_version"] > 1 or "torch" not in sys.modules:
            raise
        saves.set_state(migrations.with_tensors(state))
    if "generators" in saved["agent"]:
        generators.set_state(saved["agent"]["generators"])
    if course.settings.evaluate:
        course.evaluated = {"agent": saved["agent"] | {"state": saves.get_state()}, "owed": _owed(saved)}


def _owed(saved: dict[str, Any]) -> Any:
    """The inputs that the saved agent was about to be given. An evaluation passes them on unused."""
    return saved.get("owed", saved["inputs"])


def _with_agent(path: Path) -> dict[str, Any]:
    saved = checkpoint.read(path)
    if saved["agent"] is None:
        cause = "its agent has no get_state" if saved["steps"] else "it made no step"
        raise BadInput(f"{path} holds no saved agent: {cause}")
    return saved


def _refuse_newer_result(path: Path) -> None:
    try:
        records.read(path)
    except NewerFormat:
        raise
    except BadInput:
        pass  # The checkpoint and the logs hold all that it said.
