"""Epsilon-greedy choice, in which a random action may be held for some steps (Dabney et al. 2021)."""

import itertools
import math
import operator
from random import Random
from typing import Any, NamedTuple, Self

import numpy as np

HOLD_EXPONENT = 2
"""Once the rewards have varied. Long holds reach far, but they leave few actions to compare."""


def greedy(values: np.ndarray, generator: Random) -> int:
    """One of the best actions."""
    listed = values.tolist()
    if not math.isfinite(sum(listed)):
        raise FloatingPointError(
            "the actions' values are no longer finite; check the observations, or lower the learning rate"
        )
    best = max(listed)
    if listed.count(best) == 1:
        return listed.index(best)
    return generator.choice([action for action, value in enumerate(listed) if value == best])


class Holds(NamedTuple):
    """A distribution of the steps for which a random action is held."""

    lengths: range
    cumulated: list[float]
    mean: float

    @classmethod
    def falling(cls, exponent: float, longest: int) -> Self:
        lengths = range(1, longest + 1)
        chances = [steps**-exponent for steps in lengths]
        mean = sum(map(operator.mul, lengths, chances)) / sum(chances)
        return cls(lengths, list(itertools.accumulate(chances)), mean)


class Exploration:
    """The share of random steps falls in a line, but only once there is something to learn from."""

    def __init__(self, settings: Any, generator: Random, seed: int = 0) -> None:
        self._settings, self._generator = settings, generator
        self._evaluation = Random(f"evaluation {seed}")
        self._holds = [
            Holds.falling(exponent, settings.longest_hold)
            for exponent in (settings.hold_exponent, HOLD_EXPONENT)
        ]
        self.first_reward: float | None = None
        self.steps = 0
        """Since the rewards first varied."""
        self.held, self.hold = 0, 0
        """A random action, and the steps for which it is still to be taken."""

    def note(self, reward: float, terminated: bool) -> None:
        """Count a step. After an episode has terminated, its rewards are as good as 0."""
        if self.first_reward is None:
            self.first_reward = reward
        if self.steps or reward != self.first_reward or (terminated and reward):
            self.steps += 1

    @property
    def share(self) -> float:
        settings = self._settings
        left = max(0, 1 - self.steps / settings.exploration_steps) if settings.exploration_steps else 0
        return settings.epsilon + left * max(0, settings.initial_epsilon - settings.epsilon)

    def choose(self, values: np.ndarray) -> int:
        share, holds = self.share, self._holds[self.steps > 0]
        if not self.hold and self._generator.random() * (share + (1 - share) * holds.mean) < share:
            self.held = self._generator.randrange(len(values))
            (self.hold,) = self._generator.choices(holds.lengths, cum_weights=holds.cumulated)
        if not self.hold:
            return greedy(values, self._generator)
        self.hold -= 1
        return self.held

    def evaluate(self, values: np.ndarray) -> int:
        """A plain epsilon-greedy choice, which changes nothing that is saved."""
        if self._evaluation.random() < self._settings.epsilon:
            return self._evaluation.randrange(len(values))
        return greedy(values, self._evaluation)

    def get_state(self) -> dict[str, Any]:
        return {"first_reward": self.first_reward, "steps": self.steps, "held": self.held, "hold": self.hold}

    def set_state(self, state: dict[str, Any]) -> None:
        self.first_reward, self.steps = state["first_reward"], state["steps"]
        self.held, self.hold = state["held"], state["hold"]
