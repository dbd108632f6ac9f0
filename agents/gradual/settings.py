"""The settings of the gradual agent."""

from dataclasses import dataclass

from agents.checks import require_count, require_number


@dataclass(frozen=True)
class GradualSettings:
    """Models that learn programs, facts and predicates, and a Q-network that chooses among them."""

    search: bool = True
    """Whether to search for programs and predicates. Without it the agent only remembers."""
    reuse: bool = True
    """Whether to build on earlier programs and tables. Without it, one that is out of use is dropped."""
    search_rate: int = 150
    """How many programs the search may try for each byte that the teacher sends."""
    width: int = 32
    """The size of each of the controller's two hidden layers."""
    batch_size: int = 32
    """Proposals in each of the controller's updates."""
    replay_capacity: int = 4_096
    """How many of the latest proposals are kept to draw from."""
    learning_rate: float = 3e-3
    """Adam's step size. With 0 the controller learns nothing."""

    def __post_init__(self) -> None:
        for name in ("search_rate", "width", "batch_size", "replay_capacity"):
            require_count(name, getattr(self, name))
        for name in ("search", "reuse"):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be True or False, not {getattr(self, name)!r}")
        require_number("learning_rate", self.learning_rate, most=1)
