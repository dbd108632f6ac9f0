"""What the settings of `nec`, `dqn` and `nec-controller` share. None stands for the default in the tables."""

import dataclasses
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from agents.checks import require_count, require_number
from agents.interface import Observation

if TYPE_CHECKING:
    from agents.values.layout import Layout

KINDS = ("vectors", "images", "screens", "bytes", "proposals")
"""Of observations. In a table, each setting has a default for each kind."""
Table = dict[str, tuple[Any, ...]]

SHARED: Table = {
    "discount": (0.99, 0.99, 0.99, 0.2, 0.2),
    "normalise": (True, True, True, False, False),
    "longest_hold": (100, 100, 100, 1, 1),
    "hold_exponent": (1.0, 2.0, 2.0, 2.0, 2.0),
    "initial_epsilon": (0.5, 0.5, 0.5, 1.0, 1.0),
    "batch_size": (32, 32, 32, 32, 32),
}

MOST_SEGMENTS = 256
# Other counts run from 1, and other numbers from 0 to 1.
_RANGES: dict[str, tuple[Any, ...]] = {
    "exploration_steps": (0, 2**31 - 2),
    "warm_up": (0, 2**31 - 2),
    "hidden": (0, 2**31 - 2),
    "longest_hold": (1, 100_000),
    "hold_exponent": (0, 10),
    "capacity": (1, 2**30),
    "key_size": (1, 256),
    "horizon": (1, 100_000),
    "segments": (1, MOST_SEGMENTS),
    "key_scale": (1e-6, 1e6),
    "bandwidth": (1e-6, 1e6),
    "reach": (0, 1e6),
}
REPLAY_BYTES = 2**28
"""For large observations, the default replay is shortened to take about this much."""


@dataclass(frozen=True)
class ValueSettings:
    """What every agent that learns values has."""

    DEFAULTS: ClassVar[Table]
    ADJUSTABLE: ClassVar[tuple[str, ...]] = (
        "discount",
        "epsilon",
        "initial_epsilon",
        "exploration_steps",
        "longest_hold",
        "hold_exponent",
        "batch_size",
        "update_period",
        "learning_rate",
    )
    """The settings on which the saved state does not depend."""

    discount: float | None = None
    """The weight of the next step's value."""
    horizon: int | None = None
    """The N of the N-step return."""
    epsilon: float | None = None
    """The share of random steps, once it has stopped falling."""
    initial_epsilon: float | None = None
    """That share at first."""
    exploration_steps: int | None = None
    """The steps over which it falls, counted from when the rewards first vary."""
    longest_hold: int | None = None
    """The most steps for which a random action is held."""
    hold_exponent: float | None = None
    """Until the rewards vary, the chance of a hold falls as this power of its length. Then it is 2."""
    width: int | None = None
    """The encoder's hidden units, its filters, or the size of a byte's embedding."""
    hidden: int | None = None
    """Units in the layer after the encoder. With 0 there is none."""
    normalise: bool | None = None
    """Arrange and scale the observations, and normalise the hidden layers."""
    resolution: int = 48
    """A picture is averaged down until neither side is longer."""
    stride: int = 3
    """Of the convolutions that then bring its sides down to 16."""
    batch_size: int | None = None
    """Replayed steps in each gradient."""
    replay_capacity: int | None = None
    """How many of the latest steps are kept to draw from."""
    update_period: int | None = None
    """Steps between updates."""
    learning_rate: float | None = None
    """The network's step size."""

    def __post_init__(self) -> None:
        require_count("resolution", self.resolution)
        require_count("stride", self.stride, 2, 16)
        for name, defaults in self.DEFAULTS.items():
            if (value := getattr(self, name)) is None or isinstance(defaults[0], str):
                continue
            if isinstance(defaults[0], bool):
                if not isinstance(value, bool):
                    raise ValueError(f"{name} must be True or False, not {value!r}")
            elif isinstance(defaults[0], int):
                require_count(name, value, *_RANGES.get(name, ()))
            else:
                require_number(name, value, *_RANGES.get(name, (0, 1)))

    def layout(self, observation: Observation) -> "Layout":
        from agents.values.layout import Layout  # Here, so that importing the settings loads no NumPy.

        return Layout.of(observation, self.resolution, as_given=self.normalise is False)

    def completed(self, observation: Observation) -> Self:
        """These settings with no None left, for a Gymnasium environment."""
        layout = self.layout(observation)
        missing, (shape, dtype) = self._missing(layout.kind), layout.arranged
        if "replay_capacity" in missing:
            frame = max(1, math.prod(shape[1:]) * dtype.itemsize)
            missing["replay_capacity"] = max(1, min(missing["replay_capacity"], REPLAY_BYTES // frame))
        return dataclasses.replace(self, **missing)

    def hidden_layers(self: Any, vectors: bool) -> tuple[int, ...]:
        """The encoder of vectors is the first of them."""
        return tuple(filter(None, (vectors and self.width, self.hidden)))

    def timeline_capacity(self: Any, observation: Observation) -> int:
        """The replay's steps, those that await their returns, and the frames before its first."""
        return int(self.replay_capacity + self.horizon + observation.shape[0] - 1)

    def update_bytes(self: Any, observation: Observation, rows: int) -> int:
        """About what the activations of so many replayed steps and their gradients take."""
        places = math.prod(observation.shape[1:3]) if len(observation.shape) > 2 else 1
        return int(16 * rows * (math.prod(observation.shape) + places * self.width + self.hidden))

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
        if self.normalise:
            raise ValueError("normalise is for Gymnasium environments: bytes are embedded as they are")
