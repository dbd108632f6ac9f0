"""What `--agent` takes: a built-in agent, the expert, a user's own class, or a learner of 2017."""

import dataclasses
import inspect
from collections.abc import Iterable
from typing import Annotated, Any

from tyro.conf import arg

import agents
import env
from agents.baselines import NoSettings
from experiments.errors import BadInput
from experiments.legacy import remote
from experiments.loading import load, seed_global_generators, suggestion
from experiments.settings import ControlSettings, CurriculumSettings, Settings

EXPERT = "expert"
REMOTE = "remote"
PLAIN_TYPES = (bool, int, float, str)
SUPPLIED = ("seed", "device", "observation", "actions")
"""The constructor arguments that a user's class gets from the run, if it names them."""


@dataclasses.dataclass(frozen=True)
class RemoteSettings:
    """A learner in another process, behind a ZeroMQ socket."""

    learner_cmd: Annotated[str | None, arg(metavar="COMMAND")] = None
    """Launch the learner with this command, and the port as its last argument."""
    learner_port: int = remote.PORT
    """The port on which the teacher listens."""
    learner_address: str = remote.ADDRESS
    """The address on which it listens."""
    learner_timeout: float = remote.TIMEOUT
    """Seconds to wait for a reply."""


def built_in(command: str) -> dict[str, type]:
    """The settings class of each agent that this command knows by name."""
    if command == "control":
        return dict(agents.CONTROL_SETTINGS)
    return {**agents.SETTINGS, EXPERT: NoSettings, REMOTE: RemoteSettings}


def settings_class(command: str, name: str) -> type:
    """An agent's settings. For a user's class, they are its constructor's arguments with plain defaults."""
    known = built_in(command)
    if name in known:
        return known[name]
    if command == "curriculum" and _is_dotted(name):
        from experiments.legacy.learner_class import find_class

        find_class(name)
        return NoSettings
    if ":" not in name:
        hint = suggestion(name, list(known)) or ";"
        raise BadInput(f"unknown agent {name!r}{hint} choose from {', '.join(known)}, or write module:Name")
    fields = [
        (each.name, _type_of(each), each.default)
        for each in _parameters(_user_class(name)).values()
        if type(each.default) in PLAIN_TYPES and each.name not in SUPPLIED
    ]
    return dataclasses.make_dataclass("AgentSettings", fields, frozen=True)


def full_settings(command: str, name: str, given: dict[str, Any]) -> dict[str, Any]:
    """Every setting of the agent, checked: the given ones, and the defaults of the rest."""
    kind = settings_class(command, name)
    require_settings(name, kind, given)
    try:
        values = dataclasses.asdict(kind(**with_tuples(given)))
    except ValueError as error:
        raise BadInput(str(error)) from None
    # As JSON and MessagePack return them, so that saved settings equal the given ones.
    return {key: list(value) if isinstance(value, tuple) else value for key, value in values.items()}


def with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}


def require_settings(agent: str, kind: type, names: Iterable[str]) -> None:
    known = [each.name for each in dataclasses.fields(kind)]
    for name in names:
        if name not in known:
            raise BadInput(f"{agent} has no setting {name!r}{suggestion(name, known)}")


def for_curriculum(settings: CurriculumSettings, teacher: env.Environment) -> Any:
    if settings.agent in agents.SETTINGS:
        return _make(agents.make, settings)
    _require_device(settings)
    if settings.agent == EXPERT:
        return env.Expert(teacher)
    if settings.agent == REMOTE:
        return remote.RemoteLearner(*dataclasses.astuple(RemoteSettings(**settings.agent_settings)))
    if _is_dotted(settings.agent):
        from experiments.legacy.learner_class import ClassLearner

        return ClassLearner(settings.agent, settings.seed)
    return _construct(settings)


def for_control(settings: ControlSettings, observation: agents.Observation, actions: int) -> Any:
    if settings.agent in agents.CONTROL_SETTINGS:
        return _make(agents.make_control, settings, observation, actions)
    _require_device(settings)
    return _construct(settings, observation=observation, actions=actions)


def without_command(saved: Settings) -> Settings:
    """Saved settings as they may be used again. A file holds data only, so a command in it is never run."""
    if saved.agent != REMOTE:
        return saved
    return dataclasses.replace(saved, agent_settings=saved.agent_settings | {"learner_cmd": None})


def does_not_repeat(settings: Settings) -> BadInput:
    return BadInput(
        f"cannot resume: {settings.agent} has no get_state and set_state, "
        "and given the recorded steps again it replies otherwise"
    )


def _is_dotted(name: str) -> bool:
    """Whether it names a 2017 learner class."""
    return "." in name and ":" not in name


def _make(make: Any, settings: Settings, *spaces: Any) -> Any:
    values = with_tuples(settings.agent_settings)
    try:
        return make(settings.agent, *spaces, seed=settings.seed, device=settings.device, **values)
    except ValueError as error:
        raise BadInput(str(error)) from None


def _require_device(settings: Settings) -> None:
    if settings.device != "cpu":
        try:
            agents.devices.select(settings.device)
        except ValueError as error:
            raise BadInput(str(error)) from None


def _user_class(name: str) -> type:
    found = load(name)
    if not isinstance(found, type):
        raise BadInput(f"{name} is a {type(found).__name__}, not a class; name the learner's class")
    if not hasattr(found, "step"):
        advice = f"; write a 2017 learner as -l {name.replace(':', '.')}" if hasattr(found, "next") else ""
        raise BadInput(f"{name} is not a learner: it has no method step{advice}")
    if hasattr(found, "get_state") != hasattr(found, "set_state"):
        raise BadInput(f"{name} needs both get_state and set_state, or neither")
    return found


def _construct(settings: Settings, **supplied: Any) -> Any:
    kind = _user_class(settings.agent)
    parameters = _parameters(kind)
    supplied |= {"seed": settings.seed, "device": settings.device}
    arguments = {key: value for key, value in supplied.items() if key in parameters} | settings.agent_settings
    for each in parameters.values():
        if each.default is each.empty and each.name not in arguments:
            raise BadInput(
                f"{settings.agent} needs a default for its argument {each.name!r}: "
                f"a run supplies only {', '.join(supplied)}"
            )
    seed_global_generators(settings.seed)
    return kind(**arguments)


def _parameters(kind: type) -> dict[str, inspect.Parameter]:
    return {
        name: each
        for name, each in inspect.signature(kind).parameters.items()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def _type_of(parameter: inspect.Parameter) -> type:
    return float if parameter.annotation in (float, "float") else type(parameter.default)
