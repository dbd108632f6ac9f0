"""What `nec` and `dqn` do on the host, in Gymnasium or on raw bytes."""

from collections.abc import Callable
from random import Random
from typing import Any, ClassVar

import flax.linen as nn
import numpy as np

from agents import generators
from agents.interface import REPLIES, SILENCE, Observation
from agents.schemas import Schema
from agents.values.agent import ValueAgent
from agents.values.compiled import CompiledLearner
from agents.values.encoders import ByteWindow, Picture
from agents.values.exploration import Exploration
from agents.values.learner import GOES_ON, TERMINATED, TRUNCATED, Percept, ValueLearner


class GreedyAgent(ValueAgent):
    """Takes the action with the best value, unless it explores."""

    SCHEMA: ClassVar[Schema]
    learner: ClassVar[Callable[..., ValueLearner]]
    """The agent's own part, from its settings, encoder, observation, count of actions and device."""

    def __init__(
        self,
        settings: Any,
        encoder: nn.Module | None,
        observation: Observation,
        actions: int,
        seed: int,
        device: str,
    ) -> None:
        self.settings = settings
        self.values = CompiledLearner(
            type(self).learner(settings, encoder, observation, actions, device), seed, device
        )
        self.generator = Random(f"exploration {seed}")
        self.exploration = Exploration(settings, self.generator, seed)
        self.action = 0
        self.unit = 0.0
        """The size of the first reward that was not 0. The learner counts in it, whatever its scale."""
        self.underway = False
        """Whether the last observation was answered by an action."""

    def percept(self, observation: np.ndarray, reward: float, ending: int) -> Percept:
        if self.evaluating:
            return Percept(observation, 0, 0.0)
        reward = float(reward) * self.underway
        self.unit = self.unit or abs(reward)
        reward /= self.unit or 1
        if self.underway:
            self.exploration.note(reward, ending == TERMINATED)
        else:
            self.exploration.hold = 0
        self.underway = ending == GOES_ON
        return Percept(observation, self.action, reward, ending)

    def act(self, values: np.ndarray) -> int:
        if self.evaluating:
            return self.exploration.evaluate(values)
        self.action = self.exploration.choose(values)
        return self.action

    def get_state(self) -> dict[str, Any]:
        return self.SCHEMA.stamped(
            {
                "values": self.values.get_state(),
                "generator": generators.save(self.generator),
                "exploration": self.exploration.get_state(),
                "action": self.action,
                "unit": self.unit,
                "underway": self.underway,
            }
        )

    def set_state(self, state: dict[str, Any]) -> None:
        state = self.SCHEMA.upgraded(state)
        self.values.set_state(state["values"])
        generators.restore(self.generator, state["generator"])
        self.exploration.set_state(state["exploration"])
        self.action, self.unit, self.underway = state["action"], state["unit"], state["underway"]


class GymnasiumAgent(GreedyAgent):
    """Sees pictures through convolutions, and anything else as a vector."""

    def __init__(
        self, settings: Any, observation: Observation, actions: int, seed: int = 0, device: str = "cpu"
    ) -> None:
        settings = settings.completed(observation)
        self.layout = settings.layout(observation)
        encoder = Picture(settings.width, settings.stride) if self.layout.axes else None
        super().__init__(settings, encoder, self.layout.arranged, actions, seed, device)

    def perceive(self, observation: Any, reward: float, terminated: bool, truncated: bool) -> Percept:
        ending = TERMINATED if terminated else TRUNCATED if truncated else GOES_ON
        return self.percept(self.layout.arrange(observation), np.asarray(reward).item(), ending)


class ByteAgent(GreedyAgent):
    """Sees the latest bytes, rewards and replies, and has an action for each printable byte."""

    def __init__(self, settings: Any, seed: int = 0, device: str = "cpu") -> None:
        self.window, self.reply = np.full((settings.window, 3), SILENCE, np.uint8), REPLIES[0]
        observation = Observation((1, *self.window.shape), np.dtype(np.uint8))
        super().__init__(
            settings, ByteWindow(settings.width, settings.fade), observation, len(REPLIES), seed, device
        )

    def perceive(self, byte: int, reward: int) -> Percept:
        newest = np.array([[byte, int(reward) % 256, self.reply]], np.uint8)
        self.window = np.concatenate([newest, self.window[:-1]])
        return self.percept(self.window[None], reward, GOES_ON)

    def act(self, values: np.ndarray) -> int:
        self.reply = REPLIES[super().act(values)]
        return self.reply

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"window": self.window.copy()}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.window, self.reply = np.array(state["window"]), REPLIES[self.action]
