"""The agent `nec-controller`: the model-controller agent, choosing among its models by episodic memory."""

from typing import Any

import flax.linen as nn
import numpy as np

from agents.controller.agent import ControllerAgent
from agents.interface import SILENCE, Observation
from agents.nec.agent import make_learner
from agents.nec_controller.migrations import SCHEMA
from agents.values.exploration import Exploration
from agents.values.learner import Percept, ValueLearner

CUES = 2 * 256
"""A cue is an input, and whether a score came with it: the same digit may be a question or feedback."""


class Unchanged(nn.Module):
    """The encoder of features that need no hidden layer."""

    def __call__(self, features: Any) -> Any:
        return features


class NECController(ControllerAgent):
    """It sees how the models stand, not which bytes they propose, so what it learns holds for new bytes."""

    def __init__(self, settings: Any, seed: int = 0, device: str = "cpu") -> None:
        super().__init__(settings, seed, device)
        self.exploration = Exploration(settings, self.generator, seed)
        self.verdicts = np.zeros((CUES, len(self.models)), np.int8)
        """For each cue and model, 1 or -1 if its proposal was right or wrong when a score last told."""
        self.unscored = np.zeros(CUES, np.int8)
        """For each cue, 1 if silence went unscored there, and no reply has been rewarded since."""
        self.cue = 0
        self.was_silent = False

    def learner(self, settings: Any) -> ValueLearner:
        models = len(self.models)
        return make_learner(
            settings, Unchanged(), Observation((1, 4 + 4 * models), np.int8), models, self.device
        )

    def observe(self, byte: int, reward: int) -> Any:
        return (
            (reward > 0) - (reward < 0),
            reward != 0,
            self.unscored[self.cue],
            self.was_silent,
            *(proposal is None for proposal in self.proposals),
            *(proposal is not None and proposal.exploring for proposal in self.proposals),
            *(proposal is not None and proposal.byte == byte for proposal in self.proposals),
            *self.verdicts[self.cue].tolist(),
        )

    def perceive(self, byte: int, reward: int) -> Percept:
        reward = int(reward)
        if self.input is not None:
            self.was_silent = int(self._sent().byte) == SILENCE
        if self.input is not None and not self.evaluating:
            self._judge(int(self._sent().byte), reward)
            self.exploration.note(reward, terminated=False)
        self.cue = int(byte) + 256 * (reward != 0)
        return super().perceive(byte, reward)

    def _judge(self, sent: int, reward: int) -> None:
        if self.was_silent or reward > 0:
            self.unscored[self.cue] = reward == 0
        for model, proposal in enumerate(self.proposals):
            if proposal is not None and reward and proposal.byte == sent:
                self.verdicts[self.cue, model] = 1 if reward > 0 else -1
            elif proposal is not None and reward > 0:
                self.verdicts[self.cue, model] = -1

    def act(self, values: np.ndarray) -> int:
        chosen = self.exploration.evaluate(values) if self.evaluating else self.exploration.choose(values)
        return super().act(np.arange(len(values)) == chosen)

    def get_state(self) -> dict[str, Any]:
        return SCHEMA.stamped(super().get_state()) | {
            "exploration": self.exploration.get_state(),
            "verdicts": self.verdicts.copy(),
            "unscored": self.unscored.copy(),
            "cue": self.cue,
            "was_silent": self.was_silent,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state := SCHEMA.upgraded(state))
        self.exploration.set_state(state["exploration"])
        self.verdicts, self.unscored = np.array(state["verdicts"]), np.array(state["unscored"])
        self.cue, self.was_silent = state["cue"], state["was_silent"]
