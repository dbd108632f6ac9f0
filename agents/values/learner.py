"""The one interface of value learners: pure functions over one pytree."""

from typing import Any, NamedTuple, Protocol

from jax import Array

from agents.interface import Observation

GOES_ON, TERMINATED, TRUNCATED = range(3)


class Percept(NamedTuple):
    """What one call tells a learner: NumPy or Python values on the host, arrays on the device.

    On the first call, and on the call after an episode's end, only the observation counts.
    """

    observation: Any
    action: Any
    """int32: the action that led to the observation."""
    reward: Any
    """float32: that action's reward."""
    ending: Any = GOES_ON
    """int32: GOES_ON, or TERMINATED or TRUNCATED if the observation is its episode's last."""


class ValueLearner(Protocol):
    """A frozen dataclass of settings. Equal learners share their compiled code."""

    @property
    def observation(self) -> Observation:
        """Types of 64 bits reach the device as their 32-bit forms."""

    def init(self, key: Array) -> Any:
        """The first state: arrays in named tuples, tuples and dicts, with no typed random keys."""

    def update_due(self, calls: int) -> bool:
        """Whether the call that follows `calls` earlier ones makes an update. The host asks."""

    def values(self, state: Any, observation: Array) -> Array:
        """The value of each action, as far as the learner knows."""

    def step(self, state: Any, percept: Percept, learn: bool) -> tuple[Any, Array]:
        """The next state, and the values by which to choose an action for the percept's observation.

        `learn` is static. When it is False, nothing is changed by a gradient.
        """
