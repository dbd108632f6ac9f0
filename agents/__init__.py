"""The learners. They see bytes and rewards, or a Gymnasium environment's observations, and nothing else.

Importing this package, and with it every agent's settings, loads no JAX: an agent's own module is
imported when the agent is made.
"""

import dataclasses
import gc
import pkgutil
from typing import Any, NamedTuple

from agents import devices
from agents.baselines import NoSettings
from agents.checks import require_count, require_known
from agents.controller.settings import ControllerSettings
from agents.dqn.settings import ByteDQNSettings, DQNSettings
from agents.gradual.settings import GradualSettings
from agents.interface import Agent, ControlAgent, Observation
from agents.nec.settings import ByteNECSettings, NECSettings
from agents.nec_controller.settings import NECControllerSettings
from agents.schemas import Schema

__all__ = [
    "CONTROL_SETTINGS",
    "SETTINGS",
    "Agent",
    "ControlAgent",
    "Observation",
    "make",
    "make_control",
    "schema",
]


class _Entry(NamedTuple):
    settings: type
    agent: str
    """Its class, as module:Name."""
    schema: str | None = None
    """Its `Schema`, as module:NAME, once it has a migration. That module loads no JAX."""


# The class is called as Class(settings, seed, device).
_AGENTS = {
    "gradual": _Entry(
        GradualSettings, "agents.gradual.agent:GradualAgent", "agents.gradual.migrations:SCHEMA"
    ),
    "controller": _Entry(ControllerSettings, "agents.controller.agent:ControllerAgent"),
    "dqn": _Entry(ByteDQNSettings, "agents.dqn.agent:ByteDQN", "agents.dqn.migrations:SCHEMA"),
    "nec": _Entry(ByteNECSettings, "agents.nec.agent:ByteNEC", "agents.nec.migrations:SCHEMA"),
    "nec-controller": _Entry(
        NECControllerSettings,
        "agents.nec_controller.agent:NECController",
        "agents.nec_controller.migrations:SCHEMA",
    ),
    "random": _Entry(NoSettings, "agents.baselines:RandomAgent"),
    "silent": _Entry(NoSettings, "agents.baselines:SilentAgent"),
}

# The same for Gymnasium, called as Class(settings, observation, actions, seed, device).
_CONTROL_AGENTS = {
    "dqn": _Entry(DQNSettings, "agents.dqn.agent:GymnasiumDQN", "agents.dqn.migrations:SCHEMA"),
    "nec": _Entry(NECSettings, "agents.nec.agent:GymnasiumNEC", "agents.nec.migrations:SCHEMA"),
    "random": _Entry(NoSettings, "agents.baselines:RandomControlAgent"),
}

SETTINGS: dict[str, type] = {name: entry.settings for name, entry in _AGENTS.items()}
CONTROL_SETTINGS: dict[str, type] = {name: entry.settings for name, entry in _CONTROL_AGENTS.items()}


def make(name: str, seed: int = 0, device: str = "cpu", **settings: Any) -> Agent:
    """An agent for the curriculum. `settings` are fields of `SETTINGS[name]`."""
    return _build(_AGENTS, name, settings, seed, device)


def make_control(
    name: str, observation: Observation, actions: int, seed: int = 0, device: str = "cpu", **settings: Any
) -> ControlAgent:
    """An agent for a Gymnasium environment. `settings` are fields of `CONTROL_SETTINGS[name]`."""
    require_count("the number of actions", actions)
    return _build(_CONTROL_AGENTS, name, settings, seed, device, observation, actions)


def schema(name: str, control: bool = False) -> Schema:
    """The versions of an agent's settings and state. An agent that is not built in has only the first."""
    entry = (_CONTROL_AGENTS if control else _AGENTS).get(name)
    return pkgutil.resolve_name(entry.schema) if entry and entry.schema else Schema()


def _build(
    table: dict[str, _Entry], name: str, given: dict[str, Any], seed: int, device: str, *spaces: Any
) -> Any:
    require_known("agent", name, table)
    settings_class, agent_class, _ = table[name]
    for setting in given:
        require_known(f"{name} setting", setting, [each.name for each in dataclasses.fields(settings_class)])
    settings = settings_class(**given)
    require_count("the seed", seed, least=0, most=2**63 - 1)
    require_known("device", device, devices.NAMES)
    collecting = gc.isenabled()
    gc.disable()  # Importing JAX leaves little garbage, and looking for it takes a fifth of the time.
    try:
        if device != "cpu":
            devices.select(device)  # Agents without a network refuse an absent device too.
        return pkgutil.resolve_name(agent_class)(settings, *spaces, int(seed), device)
    finally:
        if collecting:
            gc.enable()
