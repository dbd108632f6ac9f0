"""The agent `nec-controller`: the model-controller agent, choosing among its models by episodic memory."""

from typing import Any

import numpy as np

from agents.controller.agent import ControllerAgent
from agents.interface import SILENCE, Observation
from agents.nec.agent import learner_for
from agents.values.encoders import Flat
from agents.values.greedy import choose
from agents.values.learner import Percept, ValueLearner

CUES = 2 * 256
"""A cue is an input, and whether a score came with it: the same digit may be a question or feedback."""


class NECController(ControllerAgent):
    """It sees how the models stand, not which bytes they propose, so what it learns holds for new bytes."""

    def __init__(self, settings: Any, seed: int = 0, device: str = "cpu") -> None:
        self.settings = settings
        super().__init__(settings, seed, device)
        self.verdicts = np.zeros((CUES, len(self.models)), np.int8)
        """For each cue and model, 1 or -1 if its proposal was right or wrong when a score last told."""
        self.unscored = np.zeros(CUES, np.int8)
        """For each cue, 1 if silence went unscored there, and no reply has been rewarded since."""
        self.cue = 0
        self.was_silent = False

    def learner(self, settings: Any) -> ValueLearner:
        models = len(self.models)
        return learner_for(settings, Flat(), Observation((4 + 4 * models,), np.int8), models, self.device)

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
            self._judge(int(self._sent().byte), reward)
        self.cue = int(byte) + 256 * (reward != 0)
        return super().perceive(byte, reward)

    def _judge(self, sent: int, reward: int) -> None:
        self.was_silent = sent == SILENCE
        if self.was_silent or reward > 0:
            self.unscored[self.cue] = reward == 0
        for model, proposal in enumerate(self.proposals):
            if proposal is not None and reward and proposal.byte == sent:
                self.verdicts[self.cue, model] = 1 if reward > 0 else -1
            elif proposal is not None and reward > 0:
                self.verdicts[self.cue, model] = -1

    def act(self, values: np.ndarray) -> int:
        chosen = choose(values, self.settings, self.values.calls, self.generator)
        return super().act(np.arange(len(values)) == chosen)

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {
            "verdicts": self.verdicts.copy(),
            "unscored": self.unscored.copy(),
            "cue": self.cue,
            "was_silent": self.was_silent,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.verdicts, self.unscored = np.array(state["verdicts"]), np.array(state["unscored"])
        self.cue, self.was_silent = state["cue"], state["was_silent"]
