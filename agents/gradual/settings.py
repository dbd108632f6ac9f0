"""The settings of the gradual agent."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from agents.checks import require_count, require_known, require_number


@dataclass(frozen=True)
class GradualSettings:
    """A search for programs that builds on what it has learned, and a network that guides it."""

    ADJUSTABLE: ClassVar[tuple[str, ...]] = ("search", "reuse", "guide", "search_rate", "learning_rate")

    search: bool = True
    """Whether to search for programs. Without it the agent only remembers."""
    reuse: bool = True
    """Whether to build on earlier programs and tables. Without it no program becomes an operation."""
    guide: Literal["network", "counts"] = "network"
    """What orders the search: the network, or just how often each operation has served."""
    search_rate: int = 150
    """The work that searches may do. Every limit on them is a multiple of this."""
    width: int = 32
    """The size of each hidden layer in the part of the network that learns in the agent's life."""
    batch_size: int = 32
    """Steps of programs in each of the network's updates."""
    replay_capacity: int = 1_024
    """How many of the latest such steps are kept to draw from."""
    learning_rate: float = 3e-3
    """Adam's step size. With 0 the network stays as it was born."""

    def __post_init__(self) -> None:
        for name in ("search_rate", "width", "batch_size", "replay_capacity"):
            require_count(name, getattr(self, name))
        for name in ("search", "reuse"):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be True or False, not {getattr(self, name)!r}")
        require_known("guide", self.guide, ("network", "counts"))
        require_number("learning_rate", self.learning_rate, most=1)
