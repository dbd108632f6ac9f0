"""Agents that learn nothing, to set the learners against."""

from dataclasses import dataclass
from random import Random
from typing import Any

from agents import generators
from agents.interface import REPLIES, SILENCE, Observation


@dataclass(frozen=True)
class NoSettings:
    """This agent has no settings."""


class SilentAgent:
    """Always replies with a space."""

    def __init__(self, settings: NoSettings, seed: int, device: str) -> None:
        self.frozen = False

    def step(self, byte: int, reward: int) -> int:
        return SILENCE

    def get_state(self) -> dict[str, Any]:
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        pass


class _Seeded:
    def __init__(self, seed: int) -> None:
        self.frozen = False
        self._generator = Random(f"random agent {seed}")

    def get_state(self) -> dict[str, Any]:
        return {"generator": generators.save(self._generator)}

    def set_state(self, state: dict[str, Any]) -> None:
        generators.restore(self._generator, state["generator"])


class RandomAgent(_Seeded):
    """Replies uniformly from the 100 bytes of `string.printable`."""

    def __init__(self, settings: NoSettings, seed: int, device: str) -> None:
        super().__init__(seed)

    def step(self, byte: int, reward: int) -> int:
        return REPLIES[int(self._generator.random() * len(REPLIES))]


class RandomControlAgent(_Seeded):
    """Takes every action with equal chance."""

    def __init__(
        self, settings: NoSettings, observation: Observation, actions: int, seed: int, device: str
    ) -> None:
        super().__init__(seed)
        self._actions = actions

    def step(self, observation: Any, reward: float, terminated: bool, truncated: bool) -> int:
        return int(self._generator.random() * self._actions)
