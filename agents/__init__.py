"""The learners. They see bytes and rewards, or a Gymnasium environment's observations, and nothing else.

Importing this package, and with it every agent's settings, loads no JAX: an agent's own module is
imported when the agent is made.
"""

import dataclasses
import difflib
import pkgutil
from collections.abc import Collection
from typing import Any

from agents import devices
from agents.baselines import NoSettings
from agents.interface import Agent, ControlAgent, Observation

__all__ = ["CONTROL_SETTINGS", "SETTINGS", "Agent", "ControlAgent", "Observation", "make", "make_control"]

# Name: (settings class, agent class). The class is called as Class(settings, seed, device).
_AGENTS: dict[str, tuple[type, str]] = {
    "random": (NoSettings, "agents.baselines:RandomAgent"),
    "silent": (NoSettings, "agents.baselines:SilentAgent"),
}

# The same for Gymnasium, called as Class(settings, observation, actions, seed, device).
_CONTROL_AGENTS: dict[str, tuple[type, str]] = {
    "random": (NoSettings, "agents.baselines:RandomControlAgent"),
}

SETTINGS: dict[str, type] = {name: settings for name, (settings, _) in _AGENTS.items()}
CONTROL_SETTINGS: dict[str, type] = {name: settings for name, (settings, _) in _CONTROL_AGENTS.items()}


def make(name: str, seed: int = 0, device: str = "cpu", **settings: Any) -> Agent:
    """An agent for the curriculum. `settings` are fields of `SETTINGS[name]`."""
    return _build(_AGENTS, name, settings, seed, device)


def make_control(
    name: str, observation: Observation, actions: int, seed: int = 0, device: str = "cpu", **settings: Any
) -> ControlAgent:
    """An agent for a Gymnasium environment. `settings` are fields of `CONTROL_SETTINGS[name]`."""
    if actions < 1:
        raise ValueError(f"an agent needs at least 1 action, not {actions}")
    return _build(_CONTROL_AGENTS, name, settings, seed, device, observation, actions)


def _build(
    table: dict[str, tuple[type, str]], name: str, given: dict[str, Any], seed: int, device: str, *spaces: Any
) -> Any:
    _require_known("agent", name, table)
    settings_class, agent_class = table[name]
    for setting in given:
        _require_known(f"{name} setting", setting, [each.name for each in dataclasses.fields(settings_class)])
    settings = settings_class(**given)
    if not hasattr(seed, "__index__") or not 0 <= seed < 2**63:
        raise ValueError(f"the seed must be an integer from 0 to 2**63 - 1, not {seed!r}")
    _require_known("device", device, devices.NAMES)
    if device != "cpu":
        devices.select(device)  # Agents without a network refuse an absent device too.
    return pkgutil.resolve_name(agent_class)(settings, *spaces, int(seed), device)


def _require_known(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        nearest = difflib.get_close_matches(str(name).lower(), known, n=1)
        hint = f"did you mean {nearest[0]!r}? " if nearest else ""
        raise ValueError(f"unknown {kind} {name!r}; {hint}known: {', '.join(known) or 'none'}")
