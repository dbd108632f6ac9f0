"""The settings of `nec`."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from agents.checks import require_known
from agents.values.settings import KINDS, MOST_SEGMENTS, SHARED, ValueSettings, WindowSettings

PAPER: dict[str, Any] = {
    "horizon": 100,
    "neighbours": 50,
    "capacity": 500_000,
    "replay_capacity": 100_000,
    "batch_size": 32,
    "update_period": 4,
    "optimiser": "rmsprop",
    # The paper does not give these.
    "alpha": 0.1,
    "epsilon": 0.001,
    "exploration_steps": 5_000,
    "memory_learning_rate": 1e-3,
    # Nor has it any of these.
    "initial_epsilon": 1.0,
    "longest_hold": 1,
    "trace": 1.0,
    "rehearsal": 0.0,
    "reach": 0.0,
    "anchor": 0.0,
    "prior": "zero",
    "optimism": 0.0,
    "count_visits": False,
    "leave_out": False,
    "rekey": False,
}
CHOICES = {
    "preset": ("default", "paper"),
    "kernel": ("inverse", "gaussian"),
    "replacement": ("least-recent", "nearest"),
    "prior": ("zero", "network"),
    "optimiser": ("adam", "rmsprop"),
}
GAUSSIAN_REACH = 3
"""In bandwidths. A softmax ignores how far all the neighbours are, so only the prior tells near from far."""


@dataclass(frozen=True)
class NECSettings(ValueSettings):
    """Neural Episodic Control. The defaults depend on the kind of observation."""

    DEFAULTS = SHARED | {
        "horizon": (1, 10, 20, 1, 1),
        "epsilon": (0.001, 0.005, 0.005, 0.001, 0.0),
        "exploration_steps": (500, 5_000, 5_000, 0, 0),
        "width": (64, 16, 16, 8, 8),
        "hidden": (0, 128, 128, 0, 0),
        "replay_capacity": (100_000, 100_000, 100_000, 10_000, 1_000),
        "update_period": (4, 4, 4, 4, 4),
        "learning_rate": (2e-3, 1e-3, 5e-4, 1e-4, 1e-4),
        "optimiser": ("adam", "adam", "adam", "rmsprop", "rmsprop"),
        "memory_learning_rate": (0.0, 0.0, 0.0, 1e-3, 1e-3),
        "capacity": (16_000, 32_000, 32_000, 25_600, 4_096),
        "key_size": (16, 8, 16, 16, 16),
        "key_scale": (1.0, 1.0, 1.0, 1.0, 1.0),
        "anchor": (0.3, 0.0, 0.0, 0.0, 0.0),
        "neighbours": (16, 8, 8, 8, 8),
        "bandwidth": (0.1, 0.1, 0.1, 0.3, 0.3),
        "reach": (0.5, 0.1, 0.1, 0.3, 1.0),
        "prior": ("zero", "network", "network", "zero", "zero"),
        "alpha": (0.02, 0.05, 0.05, 0.5, 0.2),
        "trace": (0.9, 0.7, 0.9, 1.0, 1.0),
        "rehearsal": (1.0, 1.0, 1.0, 0.0, 0.0),
        "segments": (8, 2, 2, 1, 1),
        "count_visits": (True, True, True, False, False),
        "optimism": (1.0, 0.02, 0.0, 0.0, 0.0),
        "leave_out": (True, True, True, True, True),
        "rekey": (True, True, True, True, True),
    }
    ADJUSTABLE = (
        *ValueSettings.ADJUSTABLE,
        *("kernel", "bandwidth", "reach", "replacement", "alpha", "trace", "rehearsal", "segments"),
        *("count_visits", "optimism", "leave_out", "rekey"),
    )

    preset: Literal["default", "paper"] = "default"
    """With `paper`, the settings that are not given make up the published algorithm."""
    capacity: int | None = None
    """Entries in the memory, in all: each action has an equal share."""
    key_size: int | None = None
    """Numbers in a key."""
    key_scale: float | None = None
    """The length of a key, or without `normalise` a factor on it. Shorter keys make the kernel smoother."""
    anchor: float | None = None
    """The weight of a fixed random projection of the observation, which then takes half of each key."""
    neighbours: int | None = None
    """The entries of an action that make up its value."""
    kernel: Literal["inverse", "gaussian"] = "inverse"
    """How a neighbour's weight falls with its distance."""
    bandwidth: float | None = None
    """The Gaussian kernel's standard deviation."""
    replacement: Literal["least-recent", "nearest"] = "least-recent"
    """Which entry gives way in a full memory: the least recently used as a neighbour, or the nearest key."""
    alpha: float | None = None
    """How far a known state's value moves toward a new return. With `count_visits` it is the least step."""
    optimiser: Literal["adam", "rmsprop"] | None = None
    """The network's."""
    memory_learning_rate: float | None = None
    """The step size of the gradient on the stored keys and values."""
    reach: float | None = None
    """The distance at which the prior counts as one more neighbour. With 0 it does not."""
    prior: Literal["zero", "network"] | None = None
    """The value where the memory holds nothing near: 0, or an estimate that the network learns."""
    trace: float | None = None
    """The lambda of the returns."""
    rehearsal: float | None = None
    """How far a rehearsed step's value moves toward its return, worked out anew. 0 turns rehearsal off."""
    segments: int | None = None
    """Stretches of 16 steps that are rehearsed in each update. The default grows with `update_period`."""
    count_visits: bool | None = None
    """Recognise a state in a look-up by its hash, and weigh and average its entries by their visits."""
    optimism: float | None = None
    """How far a little-tried action in a familiar state is taken to be as good as the best return so far."""
    leave_out: bool | None = None
    """Keep what a replayed step and those around it wrote out of its estimate."""
    rekey: bool | None = None
    """Give a replayed or revisited state the key that the encoder makes now. Not with nearest replacement."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) is not None:
                require_known(name, value, choices)

    @property
    def rekeys(self) -> bool:
        """New keys let the encoder drift, and the nearest-key rule never frees the entries left behind."""
        return bool(self.rekey) and self.replacement != "nearest"

    def _missing(self, kind: str) -> dict[str, Any]:
        missing = super()._missing(kind)
        if self.kernel == "gaussian" and "reach" in missing:
            missing["reach"] = min(round(GAUSSIAN_REACH * (self.bandwidth or missing["bandwidth"]), 9), 1e6)
        if "segments" in missing and self.update_period:  # As many for each step, whatever the period.
            share = self.update_period / self.DEFAULTS["update_period"][KINDS.index(kind)]
            missing["segments"] = min(math.ceil(missing["segments"] * share), MOST_SEGMENTS)
        return (
            {name: PAPER.get(name, value) for name, value in missing.items()}
            if self.preset == "paper"
            else missing
        )


@dataclass(frozen=True)
class ByteNECSettings(WindowSettings, NECSettings):
    """Neural Episodic Control on raw bytes."""
