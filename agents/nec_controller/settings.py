"""The settings of `nec-controller`."""

from dataclasses import dataclass

from agents.controller.settings import ModelSettings
from agents.nec.settings import NECSettings


@dataclass(frozen=True)
class NECControllerSettings(NECSettings, ModelSettings):
    """The model-controller agent, choosing among its models by episodic memory."""

    def __post_init__(self) -> None:
        self._complete("proposals")
        NECSettings.__post_init__(self)
        ModelSettings.__post_init__(self)
