"""The command line of a single run: its settings, its agent's, and where its output goes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from experiments.cli.errors import BadInput
from experiments.cli.flags import CommandLine, Flag, peek
from experiments.legacy import remote
from experiments.runs import learners, resolution
from experiments.runs.loop import Run
from experiments.runs.tracker import Tracker
from experiments.settings import Settings, TeachingSettings
from experiments.single.progress import Progress, Watch


@dataclass(frozen=True)
class Output:
    """Where the run is kept."""

    out: Annotated[Path | None, Flag("DIR")] = None
    """The folder for the results. Without it, a new one under runs/."""
    resume: Annotated[Path | None, Flag("DIR")] = None
    """Go on with the run in this folder. It keeps its settings, but for the limits and the device."""
    accept_edits: bool = False
    """Resume though your code or data has changed. The result records it."""

    def __post_init__(self) -> None:
        if self.out and self.resume and self.out.resolve() != self.resume.resolve():
            raise BadInput(
                "--resume goes on in the run's own folder; leave --out out, or copy the folder first"
            )


@dataclass(frozen=True)
class Watching:
    """How the run is shown."""

    watch: bool = False
    """Scroll the dialogue during the run."""
    watch_rate: Annotated[float | None, Flag("N")] = None
    """Watch, and slow the run down to this many steps a second."""

    def __post_init__(self) -> None:
        if self.watch_rate is not None and not 1 <= self.watch_rate < math.inf:
            raise BadInput(f"--watch-rate must be at least 1, not {self.watch_rate}")

    def display(self, run: Run) -> Tracker:
        return Watch(run, self.watch_rate) if self.watch or self.watch_rate else Progress(run)


def read(
    kind: type[Settings], words: Sequence[str], description: str, *more: type
) -> tuple[dict[str, Any], CommandLine]:
    """The settings that the flags give, and the command line, for `Output` and for `more` dataclasses."""
    given = _read_ahead(kind, words)
    learners.reserve_process(given["agent"], given["device"])  # Before a user's module can start JAX.
    agent = learners.settings_class(kind.command, given["agent"])
    names = ", ".join(learners.built_in(kind.command))
    about = f"{description}\n\nAgents: {names}. --agent NAME --help lists an agent's settings."
    line = CommandLine(words, kind.command, about)
    for flags in (kind, Output, *more):
        line.add(flags)
    line.add(agent, prefix="agent")
    line.read(lambda unknown: learners.whose_setting(unknown, kind.command))
    return given | line.given(kind) | {"agent": given["agent"], "agent_settings": line.given(agent)}, line


def _read_ahead(kind: type[Settings], words: Sequence[str]) -> dict[str, Any]:
    """The agent, the environment and the device: as the flags name them, or else as a saved run does."""
    given = peek(kind, words, "agent", "agent_from", "env", "device")
    if given.get("agent") == remote.NAME or ("agent" not in given and peek(remote.RemoteSettings, words)):
        given["agent"] = learners.REMOTE
    resume = peek(Output, words, "resume").get("resume")
    if folder := resume or given.get("agent_from"):
        saved = resolution.saved_settings(folder)
        taught = not resume and issubclass(kind, TeachingSettings)  # It can go from any teacher to any other.
        if not isinstance(saved, TeachingSettings if taught else kind):
            raise BadInput(
                f"{folder} holds a run of another command; use python -m experiments.{saved.command}"
            )
        given = {"agent": saved.agent} | resolution.environment_of(saved, given.get("env")) | given
        given = ({"device": saved.device} if resume else {}) | given
    return {"agent": kind.agent, "device": kind.device} | given
