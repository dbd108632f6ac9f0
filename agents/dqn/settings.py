"""The settings of `dqn`."""

from dataclasses import dataclass

from agents.values.settings import SHARED, ValueSettings, WindowSettings


@dataclass(frozen=True)
class DQNSettings(ValueSettings):
    """A deep Q-network. The defaults depend on the kind of observation."""

    DEFAULTS = SHARED | {
        "horizon": (3, 3, 10, 1),
        "epsilon": (0.005, 0.005, 0.005, 0.01),
        "exploration_steps": (5_000, 5_000, 5_000, 5_000),
        "width": (64, 16, 32, 8),
        "hidden": (64, 128, 128, 128),
        "replay_capacity": (100_000, 100_000, 100_000, 10_000),
        "update_period": (1, 4, 4, 1),
        "learning_rate": (1e-3, 1e-3, 5e-4, 1e-3),
        "target_period": (100, 100, 100, 100),
        "warm_up": (500, 500, 500, 100),
    }
    ADJUSTABLE = (*ValueSettings.ADJUSTABLE, "target_period", "warm_up")

    target_period: int | None = None
    """The updates by which the target network lags: at each, it moves by the inverse of this."""
    warm_up: int | None = None
    """Steps before the first update."""


@dataclass(frozen=True)
class ByteDQNSettings(WindowSettings, DQNSettings):
    """A deep Q-network on raw bytes."""
