"""The flags of `curriculum` and `control`: a run's settings, its agent's, and where its output goes."""

import argparse
import dataclasses
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from tyro.conf import OmitArgPrefixes, arg

from experiments import cli, launch, learners
from experiments.errors import BadInput
from experiments.legacy import remote
from experiments.settings import ControlSettings, CurriculumSettings, Settings, flag


@dataclass(frozen=True)
class Output:
    """Where the run is kept."""

    out: Annotated[Path | None, arg(metavar="DIR")] = None
    """The folder for the results. Without it, a new one under runs/."""
    resume: Annotated[Path | None, arg(metavar="DIR")] = None
    """Go on with the run in this folder. It keeps its settings, but for the limits and the device."""

    def __post_init__(self) -> None:
        if self.out and self.resume and self.out.resolve() != self.resume.resolve():
            raise BadInput(
                "--resume goes on in the run's own folder; leave --out out, or copy the folder first"
            )


@dataclass(frozen=True)
class WatchedOutput(Output):
    """Where the run is kept, and how it is shown."""

    watch: bool = False
    """Scroll the dialogue during the run."""
    watch_rate: Annotated[float | None, arg(metavar="N")] = None
    """Watch, and slow the run down to this many steps a second."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.watch_rate is not None and not 1 <= self.watch_rate < math.inf:
            raise BadInput(f"--watch-rate must be at least 1, not {self.watch_rate}")


class Flags(NamedTuple):
    settings: Any
    output: Any
    more: Any


def peek(words: Sequence[str], *names: str) -> str | None:
    """The value of one flag, read ahead of the others because it decides which there are."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    spellings = dict.fromkeys((*names, *(name[:2] + name[2:].replace("-", "_") for name in names)))
    parser.add_argument(*spellings, dest="value", nargs="?")
    return parser.parse_known_args(words)[0].value


def defaults(kind: type[Settings], words: Sequence[str]) -> Settings:
    """What the flags leave unsaid: the saved settings with --resume, the saved agent with --agent-from."""
    settings = kind()
    resume, source = peek(words, "--resume"), peek(words, "--agent-from")
    if folder := resume or source:
        saved = launch.saved_settings(folder)
        if not isinstance(saved, kind):
            raise BadInput(
                f"{folder} holds a run of another command; use python -m experiments.{saved.command}"
            )
        kept = ("agent", "agent_settings", *(["env"] if kind is ControlSettings else []))
        settings = saved if resume else kind(**{name: getattr(saved, name) for name in kept})
    agent = _agent_in(words) if kind is CurriculumSettings else peek(words, "--agent")
    if agent not in (None, settings.agent):
        return dataclasses.replace(settings, agent=str(agent), agent_settings={})
    return learners.without_command(settings)


def parse(
    default: Settings, output: Output, words: Sequence[str], description: str, more: Any = None
) -> Flags:
    """Read the command line. `more` is a further dataclass of flags."""
    agent = learners.settings_class(default.command, default.agent)
    values = learners.full_settings(default.command, default.agent, default.agent_settings)
    groups = {"run": default, "output": output} | ({} if more is None else {"more": more})
    taken = {each.name for group in groups.values() for each in dataclasses.fields(group)}
    if values:
        groups["agent"] = agent(**learners.with_tuples(values))
    # A user's learner may have a setting named like one of the run's. All are then --agent.NAME.
    prefixed = "agent" if values.keys() & {*taken, "help", "learner"} else None
    fields: list[Any] = [
        (
            name,
            type(group) if name == prefixed else Annotated[type(group), OmitArgPrefixes],
            dataclasses.field(default_factory=functools.partial(groups.get, name)),
        )
        for name, group in groups.items()
    ]
    command = dataclasses.make_dataclass("Command", fields)
    names = ", ".join(learners.built_in(default.command))
    parsed: Any = cli.parse(
        command,
        words,
        prog=f"python -m experiments.{default.command}",
        description=f"{description}\n\nAgents: {names}. --agent NAME --help lists an agent's settings.",
        hint=lambda unknown: _whose(default, unknown),
    )
    chosen = dataclasses.asdict(parsed.agent) if values else {}
    settings = dataclasses.replace(parsed.run, agent=default.agent, agent_settings=chosen)
    return Flags(settings, parsed.output, getattr(parsed, "more", None))


def _agent_in(words: Sequence[str]) -> str | None:
    agent = peek(words, "--agent", "-l", "--learner")
    implied = agent is None and peek(words, *(flag(name) for name in vars(learners.RemoteSettings())))
    return learners.REMOTE if implied or agent == remote.NAME else agent


def _whose(settings: Settings, unknown: str) -> str:
    owners = [
        agent
        for agent, kind in learners.built_in(settings.command).items()
        if unknown.replace("_", "-") in (flag(each.name) for each in dataclasses.fields(kind))
    ]
    return f"; that is a setting of {', '.join(owners)}; the agent is {settings.agent}" if owners else ""
