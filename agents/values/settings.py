"""The settings of `nec`, `dqn` and `nec-controller`. None stands for the default in the tables."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from agents import devices
from agents.checks import require_count, require_number
from agents.interface import Observation

KINDS = ("vectors", "images", "bytes", "proposals")

# For each setting, its default for each of the KINDS. `dqn` never sees proposals.
SHARED: dict[str, tuple[Any, ...]] = {
    "discount": (0.99, 0.99, 0.2, 0.2),
    "epsilon": (0.0, 0.001, 0.001, 0.0),
}
# Other counts run from 1, and other numbers from 0 to 1.
_RANGES: dict[str, tuple[Any, ...]] = {
    "exploration_steps": (0, 2**31 - 2),
    "warm_up": (0, 2**31 - 2),
    "capacity": (1, 2**30),
    "key_size": (1, 256),
    "horizon": (1, 100_000),
    "key_scale": (1e-6, 1e6),
    "bandwidth": (1e-6, 1e6),
    "reach": (0, 1e6),
}
REPLAY_BYTES = 2**30
"""For large observations, the default replay is shortened to take about this much."""


@dataclass(frozen=True)
class ValueSettings:
    """What every agent that learns values has."""

    DEFAULTS: ClassVar[dict[str, tuple[Any, ...]]]

    discount: float | None = None
    """The weight of the next step's value."""
    epsilon: float | None = None
    """The chance of a random action, once it has stopped falling."""
    exploration_steps: int | None = None
    """The steps over which that chance falls from 1."""
    width: int | None = None
    """The encoder's hidden units, its filters, or the size of a byte's embedding."""
    batch_size: int | None = None
    """Replayed steps in each update."""
    replay_capacity: int | None = None
    """How many of the latest steps are kept to draw from."""
    update_period: int | None = None
    """Steps between updates."""
    learning_rate: float | None = None
    """The network's step size."""

    def __post_init__(self) -> None:
        for name, defaults in self.DEFAULTS.items():
            if (value := getattr(self, name)) is None:
                continue
            if isinstance(defaults[0], int):
                require_count(name, value, *_RANGES.get(name, ()))
            else:
                require_number(name, value, *_RANGES.get(name, (0, 1)))

    def completed(self, observation: Observation) -> Self:
        """These settings with no None left, for a Gymnasium environment."""
        import numpy as np  # Here, so that importing the settings stays quick.

        missing = self._missing("images" if len(observation.shape) == 3 else "vectors")
        if "replay_capacity" in missing:
            row = 2 * math.prod(observation.shape) * np.dtype(observation.dtype).itemsize
            missing["replay_capacity"] = min(missing["replay_capacity"], REPLAY_BYTES // max(row, 1))
        return dataclasses.replace(self, **missing)

    def shared(self) -> dict[str, Any]:
        """The settings that every value learner takes."""
        names = ("discount", "batch_size", "replay_capacity", "learning_rate", "update_period")
        return {name: getattr(self, name) for name in names}

    def require_room_for_batch(self: Any, observation: Observation, device: str) -> int:
        """About the bytes that an update's activations and their gradients take."""
        places = math.prod(observation.shape[:2]) if len(observation.shape) > 1 else 1
        row = math.prod(observation.shape) + places * self.width + getattr(self, "hidden", 0)
        needed = 16 * self.batch_size * row
        devices.require_memory(needed, device, f"a batch of {self.batch_size:,}")
        return needed

    def _missing(self, kind: str) -> dict[str, Any]:
        column = KINDS.index(kind)
        return {name: row[column] for name, row in self.DEFAULTS.items() if getattr(self, name) is None}

    def _complete(self, kind: str) -> None:
        for name, value in self._missing(kind).items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True)
class WindowSettings(ValueSettings):
    """What an agent on raw bytes has besides."""

    window: int = 4
    """How many of the latest steps it sees: the byte, the reward and the reply of each."""
    fade: float = 0.1
    """How much of its weight a step keeps with each newer one."""

    def __post_init__(self) -> None:
        self._complete("bytes")
        super().__post_init__()
        require_count("window", self.window, most=1024)
        require_number("fade", self.fade, most=1)
