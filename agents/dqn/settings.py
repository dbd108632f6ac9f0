"""The settings of `dqn`."""

from dataclasses import dataclass

from agents.values.settings import SHARED, ValueSettings, WindowSettings

_DQN = SHARED | {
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
class ByteDQNSettings(WindowSettings, DQNSettings):
    """A deep Q-network on raw bytes."""
