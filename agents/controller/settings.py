"""The settings of the model-controller agent. The defaults are the published ones."""

from dataclasses import dataclass

from agents.checks import require_count, require_known, require_number
from agents.controller.models import MODELS


@dataclass(frozen=True)
class ModelSettings:
    """What every controller has, whichever way it learns values."""

    models: tuple[str, ...] = tuple(MODELS)
    """The models, by name or as module:Class. The first stands in for one that has no conclusion."""

    def __post_init__(self) -> None:
        if not isinstance(self.models, list | tuple) or not self.models:
            raise ValueError(f"models must be a list of at least one model, not {self.models!r}")
        object.__setattr__(self, "models", tuple(self.models))
        for model in self.models:
            if isinstance(model, str) and ":" not in model:
                require_known("model", model, MODELS)


@dataclass(frozen=True)
class ControllerSettings(ModelSettings):
    """The published agent: a Q-network chooses among the models."""

    ADJUSTABLE = (
        "first_dropout",
        "second_dropout",
        "discount",
        "batch_size",
        "learning_rate",
        "mixed_precision",
    )
    """The settings on which the saved state does not depend."""

    width: int = 128
    """The size of a byte's embedding and of each hidden layer."""
    first_dropout: float = 0.1
    """The share of the first layer's outputs dropped in an update."""
    second_dropout: float = 0.25
    """The share of the second layer's outputs dropped in an update."""
    discount: float = 0.9
    """The weight of the next step's value."""
    batch_size: int = 64
    """Incidents in each step's update."""
    replay_capacity: int = 10_000
    """How many of the latest incidents are kept to draw from."""
    learning_rate: float = 1e-3
    """Adam's step size."""
    weight_decay: float = 1e-4
    """The share of each weight that is added to its gradient."""
    mixed_precision: bool = True
    """Round the factors of an update's large matrix products to bfloat16. All else stays float32."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("width", "batch_size", "replay_capacity"):
            require_count(name, getattr(self, name))
        for name in ("first_dropout", "second_dropout"):
            require_number(name, getattr(self, name), most=0.99)
        require_number("discount", self.discount, most=1)
        require_number("learning_rate", self.learning_rate, most=1)
        require_number("weight_decay", self.weight_decay, most=1)
        if not isinstance(self.mixed_precision, bool):
            raise ValueError(f"mixed_precision must be True or False, not {self.mixed_precision!r}")
