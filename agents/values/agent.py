"""An agent whose step is host work before and after one device call."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from agents.values.compiled import CompiledLearner
from agents.values.learner import Percept


class ValueAgent(ABC):
    """The two halves of a step stand apart so that `Lockstep` can make many agents' calls as one."""

    values: CompiledLearner

    @abstractmethod
    def perceive(self, *args: Any, **kwargs: Any) -> Percept:
        """The work before the call. It takes the arguments of `step`."""

    @abstractmethod
    def act(self, values: np.ndarray) -> int:
        """The work after the call: from the value of each action to what `step` returns."""

    def step(self, *args: Any, **kwargs: Any) -> int:
        return self.act(self.values.step(*self.perceive(*args, **kwargs)))

    @property
    def frozen(self) -> bool:
        return self.values.frozen

    @frozen.setter
    def frozen(self, frozen: bool) -> None:
        self.values.frozen = frozen

    @property
    def evaluating(self) -> bool:
        """While it is True, the agent neither learns nor records."""
        return self.values.evaluating

    @evaluating.setter
    def evaluating(self, evaluating: bool) -> None:
        self.values.evaluating = evaluating
