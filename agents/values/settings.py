"""The settings of `nec`, `dqn` and `nec-controller`. One left as None follows from the kind of observation."""

import dataclasses
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from agents.checks import require_count, require_known, require_number
from agents.controller.settings import ModelSettings
from agents.interface import Observation

KINDS = ("vectors", "images", "bytes", "proposals")

# For each setting, its default for each of the KINDS.
_SHARED: dict[str, tuple[Any, ...]] = {
    "discount": (0.99, 0.99, 0.5, 0.5),
    "width": (64, 16, 8, 8),
    "batch_size": (32, 32, 32, 32),
    "epsilon": (0.001, 0.001, 0.001, 0.0),
}
_NEC = _SHARED | {
    "exploration_steps": (500, 5_000, 0, 0),
    "replay_capacity": (10_000, 100_000, 10_000, 1_000),
    "update_period": (1, 4, 4, 4),
    "learning_rate": (1e-4, 1e-4, 1e-4, 1e-4),
    "memory_learning_rate": (1e-3, 1e-3, 1e-3, 1e-3),
    "capacity": (16_000, 48_000, 100_000, 6_000),
    "key_size": (8, 16, 16, 16),
    "neighbours": (16, 16, 8, 8),
    "horizon": (20, 10, 1, 1),
    "alpha": (0.1, 0.1, 0.5, 0.5),
    "bandwidth": (0.1, 0.1, 0.1, 0.1),
    "reach": (0.0, 0.0, 1.0, 1.0),
}
_DQN = _SHARED | {
    "exploration_steps": (5_000, 20_000, 5_000),
    "epsilon": (0.01, 0.01, 0.01),
    "replay_capacity": (100_000, 100_000, 10_000),
    "update_period": (1, 4, 1),
    "learning_rate": (1e-3, 2.5e-4, 1e-3),
    "hidden": (64, 128, 128),
    "target_period": (100, 250, 100),
    "warm_up": (500, 1_000, 100),
}
_COUNTS_FROM_ZERO = ("exploration_steps", "warm_up", "rehearsals")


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
                require_count(name, value, least=0 if name in _COUNTS_FROM_ZERO else 1)
            else:
                require_number(name, value, most=1e6 if name in ("bandwidth", "reach") else 1)

    def completed(self, observation: Observation) -> Self:
        """These settings with no None left, for a Gymnasium environment."""
        return dataclasses.replace(self, **self._missing("images" if len(observation.shape) == 3 else "vectors"))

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
    rehearsals: int = 0
    beta: float = 0.5
    own_target: bool = False
    leave_out: bool = True
    rekey: bool = True
    scale: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_known("kernel", self.kernel, ("inverse", "gaussian"))
        require_known("replacement", self.replacement, ("least-recent", "nearest"))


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
    fade: float = 0.3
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
