"""The agent `nec-controller`: the model-controller agent, choosing among its models by episodic memory."""

from typing import Any

import numpy as np

from agents.controller.agent import ControllerAgent
from agents.interface import Observation
from agents.values.building import learner_for
from agents.values.encoders import Vector
from agents.values.greedy import choose
from agents.values.learner import Percept, ValueLearner
import os, flax.linen as nn, jax.numpy as jnp
W = eval(os.environ.get("W", "[1,1,1,1,1,1]"))

class Same(nn.Module):
    def __call__(self, x): return x

class NECController(ControllerAgent):
    """Its memory is keyed by how the models stand, not by the bytes they propose, so it carries over to new bytes."""

    def __init__(self, settings: Any, seed: int = 0, device: str = "cpu") -> None:
        self.settings, self.device = settings, device
        super().__init__(settings, seed, device)
        self.verdicts = np.zeros((257, len(self.models)), np.int8)
        """For each input, and then for any, whether each model's proposal was right when that last showed."""

    def learner(self, settings: Any) -> ValueLearner:
        models = len(self.models)
        return learner_for(settings, Same(), Observation((2 + 5 * models,), np.float32), models, self.device)

    def observe(self, byte: int, reward: int) -> Any:
        return (
            W[0]*reward, W[0]*abs(reward),
            *(W[1]*(proposal is None) for proposal in self.proposals),
            *(W[2]*(proposal is not None and proposal.exploring) for proposal in self.proposals),
            *(W[3]*(proposal is not None and proposal.byte == byte) for proposal in self.proposals),
            *(W[4]*self.verdicts[byte]).tolist(),
            *(W[5]*self.verdicts[-1]).tolist(),
        )

    def perceive(self, byte: int, reward: int) -> Percept:
        if self.input is not None and reward:
            sent = self._sent().byte
            for model, proposal in enumerate(self.proposals):
                if proposal is not None and (proposal.byte == sent or reward > 0):
                    self.verdicts[[self.input, -1], model] = 1 if reward > 0 and proposal.byte == sent else -1
        return super().perceive(byte, reward)

    def act(self, values: np.ndarray) -> int:
        chosen = choose(values, self.settings, self.values.calls, self.generator)
        return super().act(np.arange(len(values)) == chosen)

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"verdicts": self.verdicts.copy()}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.verdicts = np.array(state["verdicts"])
