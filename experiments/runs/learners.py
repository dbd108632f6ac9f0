"""What `--agent` takes: a built-in agent, a language model, a player told the rules or a user's class."""

import dataclasses
import typing
from pathlib import Path
from typing import Any, ClassVar

import agents
import env
from agents.baselines import NoSettings
from agents.checks import require_count, require_known
from agents.llm import LLMSettings
from agents.schemas import Schema
from experiments.cli import values
from experiments.cli.errors import BadInput, as_bad_input
from experiments.cli.flags import flag
from experiments.legacy import learner_class, remote
from experiments.runs import endpoint
from experiments.runs.abilities import track_of
from experiments.settings import ControlSettings, Settings
from experiments.user_code import classes
from experiments.user_code.loading import module_in

EXPERT = "expert"
LLM = "llm"
REMOTE = "remote"


@dataclasses.dataclass(frozen=True)
class KeeperSettings:
    """The tower's reference player, which keeps what it learns."""

    keeps: ClassVar[bool] = True
    search: int = env.TowerPlayer.SEARCH
    """The programs that it may try after each mistake."""

    def __post_init__(self) -> None:
        require_count("--search", self.search, 1)


@dataclasses.dataclass(frozen=True)
class ForgetterSettings(KeeperSettings):
    """The same player, made to forget after each task."""

    keeps = False
    search: int = 100 * env.TowerPlayer.SEARCH
    """The programs that it may try after each mistake: a hundred times as many as the other."""


TOWER_PLAYERS = {"tower-keeper": KeeperSettings, "tower-forgetter": ForgetterSettings}


def built_in(command: str) -> dict[str, type]:
    """The settings class of each agent that this command knows by name."""
    if command == ControlSettings.command:
        return dict(agents.CONTROL_SETTINGS)
    return {
        **agents.SETTINGS,
        LLM: LLMSettings,
        EXPERT: NoSettings,
        **TOWER_PLAYERS,
        REMOTE: remote.RemoteSettings,
    }


def schema(settings: Settings) -> Schema:
    return agents.schema(settings.agent, control=isinstance(settings, ControlSettings))


def settings_class(command: str, name: str) -> type:
    if _is_of_2017(command, name):
        learner_class.find_class(name)
        return NoSettings
    if ":" in name:
        return classes.settings_class(_users_class(command, name))
    with as_bad_input():
        require_known("agent", name, known := built_in(command), ", or write module:Name")
    return known[name]


def agent_settings(settings: Settings) -> Any:
    """The agent's own settings, checked, as an object of their class."""
    kind = settings_class(settings.command, settings.agent)
    types, names = typing.get_type_hints(kind), [each.name for each in dataclasses.fields(kind)]
    with as_bad_input():
        for name in settings.agent_settings:
            require_known(f"{settings.agent} setting", name, names)
        given = settings.agent_settings.items()
        return kind(**{name: values.as_used(types[name], value) for name, value in given})


def make(
    settings: Settings, teacher: env.Environment | None = None, folder: Path = Path(), **spaces: Any
) -> Any:
    """The agent for a teacher and a run's folder, or for an environment's `observation` and `actions`."""
    name, own = settings.agent, agent_settings(settings)
    where: dict[str, Any] = {"seed": settings.seed, "device": settings.device}
    with as_bad_input():
        if name in (agents.CONTROL_SETTINGS if spaces else agents.SETTINGS):
            return (agents.make_control if spaces else agents.make)(name, **spaces, **where, **vars(own))
        if settings.device != "cpu":
            agents.devices.select(settings.device)
    if teacher and name == EXPERT:
        return env.Expert(teacher)
    if teacher and name in TOWER_PLAYERS:
        return env.TowerPlayer(teacher, own.keeps, own.search)
    if name == LLM:
        return endpoint.ServedModel(own, settings.seed, folder)
    if name == REMOTE:
        return remote.RemoteLearner(*dataclasses.astuple(own))
    if _is_of_2017(settings.command, name):
        return learner_class.ClassLearner(name)
    return classes.construct(name, _users_class(settings.command, name), vars(own), **spaces, **where)


def track(settings: Settings) -> str:
    """That of the agent which the settings name, without making it."""
    if ":" in settings.agent:
        return track_of(classes.find(settings.agent))
    return "turns" if settings.agent == LLM else "bytes"


def reserve_process(agent: str, device: str) -> None:
    """For a process that makes runs and nothing else. A launched learner would inherit the setting."""
    if device == "cpu" and agent != REMOTE:
        agents.devices.keep_to_cpu()


def module_of(settings: Settings) -> str | None:
    """The module of the user's learner."""
    if _is_of_2017(settings.command, settings.agent):
        return settings.agent.rpartition(".")[0]
    return module_in(settings.agent) or None


def whose_setting(unknown: str, command: str) -> str:
    """The end of the message about a flag that only other agents have."""
    owners = [
        agent
        for agent, kind in built_in(command).items()
        if unknown in (flag(each.name) for each in dataclasses.fields(kind))
    ]
    return f"; that is a setting of other agents: {', '.join(owners)}" if owners else ""


def _is_of_2017(command: str, name: str) -> bool:
    return command != ControlSettings.command and "." in name and ":" not in name


def _users_class(command: str, name: str) -> type:
    found = classes.find(name)
    members = set(dir(found))
    methods = ["step"] if command == ControlSettings.command else ["step", "answer"]
    if members.isdisjoint(methods):
        advice = f"; write a 2017 learner as -l {name.replace(':', '.')}" if "next" in members else ""
        raise BadInput(f"{name} is not a learner: it has no method {' or '.join(methods)}{advice}")
    if len(members & {"get_state", "set_state"}) == 1:
        raise BadInput(f"{name} needs both get_state and set_state, or neither")
    return found
