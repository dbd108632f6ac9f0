"""What a run loop may ask of an agent."""

import string
from typing import Any, NamedTuple, Protocol

SILENCE = ord(" ")
REPLIES = string.printable.encode()
"""The bytes among which an agent searches."""


class Observation(NamedTuple):
    """The shape and NumPy type of the arrays that an agent is shown."""

    shape: tuple[int, ...]
    dtype: Any


class FrameStack(Observation):
    """The first axis holds the latest frames, oldest first. An episode's first one fills in at its start."""


class Resumable(Protocol):
    """An agent whose whole state is plain data."""

    frozen: bool
    """True stops gradient updates."""

    def get_state(self) -> dict[str, Any]:
        """A snapshot that shares nothing with the live agent."""

    def set_state(self, state: dict[str, Any]) -> None:
        """Go on from the snapshot of an agent with the same settings."""


class Agent(Resumable, Protocol):
    """A learner in the curriculum."""

    def step(self, byte: int, reward: int) -> int:
        """The reply to `byte`. The reward is for the reply before."""


class ControlAgent(Resumable, Protocol):
    """A learner in a Gymnasium environment with discrete actions."""

    def step(self, observation: Any, reward: float, terminated: bool, truncated: bool) -> int:
        """The next action. Called after every reset and step; it is ignored at an episode's end."""
