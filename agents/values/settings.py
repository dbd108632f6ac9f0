"""The settings of `nec`, `dqn` and `nec-controller`. None stands for the default in the tables."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from agents.checks import require_count, require_known, require_number
from agents.controller.settings import ModelSettings
from agents.interface import Observation

KINDS = ("vectors", "images", "bytes", "proposals")

# For each setting, its default for each of the KINDS. `dqn` never sees proposals.
_SHARED: dict[str, tuple[Any, ...]] = {
    "discount": (0.99, 0.99, 0.2, 0.2),
    "epsilon": (0.0, 0.001, 0.001, 0.0),
}
_NEC = _SHARED | {
    "exploration_steps": (500, 5_000, 0, 0),
    "width": (32, 16, 8, 8),
    "batch_size": (8, 32, 32, 32),
    "replay_capacity": (30_000, 20_000, 10_000, 1_000),
    "update_period": (1, 4, 4, 4),
    "learning_rate": (1e-3, 1e-3, 1e-4, 1e-4),
    "memory_learning_rate": (1e-4, 1e-2, 1e-3, 1e-3),
    "capacity": (8_000, 49_152, 100_000, 4_096),
    "key_size": (4, 16, 16, 16),
    "key_scale": (0.25, 1.0, 1.0, 1.0),
    "neighbours": (16, 16, 8, 8),
    "bandwidth": (0.05, 2.0, 0.3, 0.3),
    "horizon": (10, 3, 1, 1),
    "alpha": (0.1, 0.1, 0.5, 0.2),
    "reach": (0.15, 0.0, 0.3, 1.0),
    "rehearsal": (0.5, 0.2, 0.0, 0.0),
}
_DQN = _SHARED | {
    "epsilon": (0.01, 0.01, 0.01),
    "exploration_steps": (5_000, 20_000, 5_000),
    "width": (64, 16, 8),
    "batch_size": (32, 32, 32),
    "replay_capacity": (100_000, 100_000, 10_000),
    "update_period": (1, 4, 1),
    "learning_rate": (1e-3, 2.5e-4, 1e-3),
    "hidden": (64, 128, 128),
    "target_period": (100, 250, 100),
    "warm_up": (500, 1_000, 100),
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

    def _missing(self, kind: str) -> dict[str, Any]:
        column = KINDS.index(kind)
        return {name: row[column] for name, row in self.DEFAULTS.items() if getattr(self, name) is None}

    def _complete(self, kind: str) -> None:
        for name, value in self._missing(kind).items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True)
class NECSettings(ValueSettings):
    """Neural Episodic Control. The defaults depend on whether it sees vectors, images or bytes."""

    DEFAULTS = _NEC

    capacity: int | None = None
    """Entries in the memory, in all: each action has an equal share."""
    key_size: int | None = None
    """Numbers in a key."""
    key_scale: float | None = None
    """A factor on the encoder's output. Smaller keys make the kernel smoother."""
    neighbours: int | None = None
    """The nearest entries that make up a value."""
    kernel: Literal["inverse", "gaussian"] = "inverse"
    """How a neighbour's weight falls with its distance."""
    bandwidth: float | None = None
    """The Gaussian kernel's standard deviation."""
    replacement: Literal["least-recent", "nearest"] = "least-recent"
    """Which entry gives way in a full memory: the least recently used as a neighbour, or the nearest key."""
    horizon: int | None = None
    """The N of the N-step return."""
    alpha: float | None = None
    """How far a known state's value moves toward a new return."""
    memory_learning_rate: float | None = None
    """The step size of the stored keys and values."""
    reach: float | None = None
    """If above 0, each look-up has one more neighbour, of value 0, at this distance."""
    rehearsal: float | None = None
    """How far a replayed state's value moves toward its return, worked out anew. 0 turns it off."""
    leave_out: bool = True
    """Keep a replayed state's own entry out of the estimate that is trained."""
    rekey: bool = True
    """Give a replayed state's own entry the key that the encoder makes now. Not with nearest replacement."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_known("kernel", self.kernel, ("inverse", "gaussian"))
        require_known("replacement", self.replacement, ("least-recent", "nearest"))

    def completed(self, observation: Observation) -> Self:
        settings: Any = super().completed(observation)
        if self.kernel == "gaussian" and self.reach is None:
            # A softmax ignores how far all the neighbours are, so nothing else holds queries near the keys.
            return dataclasses.replace(settings, reach=min(round(3 * settings.bandwidth, 9), 1e6))
        return settings


@dataclass(frozen=True)
class DQNSettings(ValueSettings):
    """A deep Q-network. The defaults depend on whether it sees vectors, images or bytes."""

    DEFAULTS = _DQN

    hidden: int | None = None
    """Units in the layer between the encoder and the values."""
    target_period: int | None = None
    """Updates between copies to the target network."""
    warm_up: int | None = None
    """Steps before the first update."""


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


@dataclass(frozen=True)
class ByteNECSettings(WindowSettings, NECSettings):
    """Neural Episodic Control on raw bytes."""


@dataclass(frozen=True)
class ByteDQNSettings(WindowSettings, DQNSettings):
    """A deep Q-network on raw bytes."""


@dataclass(frozen=True)
class NECControllerSettings(NECSettings, ModelSettings):
    """The model-controller agent, choosing among its models by episodic memory."""

    def __post_init__(self) -> None:
        self._complete("proposals")
        NECSettings.__post_init__(self)
        ModelSettings.__post_init__(self)
