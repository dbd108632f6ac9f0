"""The agents `nec` and `dqn`: epsilon-greedy on a value learner, in Gymnasium or on raw bytes."""

import math
from abc import abstractmethod
from random import Random
from typing import Any

import flax.linen as nn
import numpy as np

from agents import generators
from agents.interface import REPLIES, SILENCE, Observation
from agents.values.agent import ValueAgent
from agents.values.compiled import CompiledLearner
from agents.values.encoders import ByteWindow, Image, Vector
from agents.values.learner import GOES_ON, TERMINATED, TRUNCATED, Percept, ValueLearner


def choose(values: np.ndarray, settings: Any, calls: int, generator: Random) -> int:
    """One of the best actions or, by a chance that falls with the calls made, any action."""
    listed = values.tolist()
    if not math.isfinite(sum(listed)):
        raise FloatingPointError(
            "the actions' values are no longer finite; check the observations, or lower the learning rate"
        )
    left = 1 - calls / settings.exploration_steps if calls < settings.exploration_steps else 0
    if generator.random() < settings.epsilon + left * (1 - settings.epsilon):
        return generator.randrange(len(values))
    best = max(listed)
    if listed.count(best) == 1:
        return listed.index(best)
    return generator.choice([action for action, value in enumerate(listed) if value == best])


class GreedyAgent(ValueAgent):
    """What the agent in Gymnasium and the agent on bytes share."""

    def __init__(
        self,
        settings: Any,
        encoder: nn.Module,
        observation: Observation,
        actions: int,
        seed: int,
        device: str,
    ) -> None:
        self.settings = settings
        self.values = CompiledLearner(
            self.learner(settings, encoder, observation, actions, device), seed, device
        )
        self.generator = Random(f"exploration {seed}")
        self.action = 0

    @staticmethod
    @abstractmethod
    def learner(
        settings: Any, encoder: nn.Module, observation: Observation, actions: int, device: str
    ) -> ValueLearner:
        """The agent's own part: its value learner, on `encoder`."""

    def act(self, values: np.ndarray) -> int:
        self.action = choose(values, self.settings, self.values.calls, self.generator)
        return self.action

    def get_state(self) -> dict[str, Any]:
        return {
            "values": self.values.get_state(),
            "generator": generators.save(self.generator),
            "action": self.action,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self.values.set_state(state["values"])
        generators.restore(self.generator, state["generator"])
        self.action = state["action"]


class GymnasiumAgent(GreedyAgent):
    """Sees images through convolutions, and anything else as a vector."""

    def __init__(
        self, settings: Any, observation: Observation, actions: int, seed: int = 0, device: str = "cpu"
    ) -> None:
        settings = settings.completed(observation)
        observation = Observation(tuple(observation.shape), np.dtype(observation.dtype))
        encoder = Image(settings.width) if len(observation.shape) == 3 else Vector(settings.width)
        super().__init__(settings, encoder, observation, actions, seed, device)

    def perceive(self, observation: Any, reward: float, terminated: bool, truncated: bool) -> Percept:
        ending = TERMINATED if terminated else TRUNCATED if truncated else GOES_ON
        return Percept(observation, self.action, reward, ending)


class ByteAgent(GreedyAgent):
    """Sees the latest bytes, rewards and replies, and has an action for each printable byte."""

    def __init__(self, settings: Any, seed: int = 0, device: str = "cpu") -> None:
        self.window = np.full((settings.window, 3), SILENCE, np.uint8)
        encoder = ByteWindow(settings.width, settings.fade)
        super().__init__(
            settings, encoder, Observation(self.window.shape, np.uint8), len(REPLIES), seed, device
        )

    def perceive(self, byte: int, reward: int) -> Percept:
        newest = np.array([[byte, reward % 256, REPLIES[self.action]]], np.uint8)
        self.window = np.concatenate([newest, self.window[:-1]])
        return Percept(self.window, self.action, reward)

    def act(self, values: np.ndarray) -> int:
        return REPLIES[super().act(values)]

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"window": self.window.copy()}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.window = np.array(state["window"])
