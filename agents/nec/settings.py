"""The settings of `nec`."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal, Self

from agents.checks import require_known
from agents.interface import Observation
from agents.values.settings import SHARED, ValueSettings, WindowSettings

_NEC = SHARED | {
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
class ByteNECSettings(WindowSettings, NECSettings):
    """Neural Episodic Control on raw bytes."""
