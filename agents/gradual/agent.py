"""The gradual agent: one choice among the models for each turn of the dialogue."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from agents.gradual import controller, snapshots
from agents.gradual.council import MODEL_NAMES, Council, Outcome
from agents.gradual.dialogue.conventions import Conventions, Turn
from agents.gradual.dialogue.feedback import Reader
from agents.gradual.dialogue.frames import Cut, Frame, Speech
from agents.gradual.dialogue.turns import Turns
from agents.gradual.examples import Example, Proposal
from agents.gradual.models.facts import Facts, Tables
from agents.gradual.models.precedents import Precedents
from agents.gradual.models.rules import Rule, Rules
from agents.gradual.models.trials import Trials
from agents.gradual.models.verdicts import Layout, Verdicts
from agents.gradual.settings import GradualSettings
from agents.gradual.synthesis.bank import Skill
from agents.values.compiled import CompiledLearner
from agents.values.learner import GOES_ON, TERMINATED

EXPLAINED = 10  # `explain` covers the models that gave so many of the latest answers.


@dataclass
class Mind:
    """All of the agent's state but the controller's."""

    council: Council
    turns: Turns = field(default_factory=Turns)
    features: list[list[float]] | None = None
    """What the controller was shown for the open question, if the proposals differed."""
    choices: list[int] = field(default_factory=list)
    heard: int = 0
    """Bytes since the last question."""


SAVED = (
    *(Mind, Turns, Conventions, Turn, Speech, Frame, Cut, Reader, Example, Proposal),
    *(Council, Facts, Tables, Trials, Rules, Rule, Precedents, Skill, Verdicts, Layout),
)


class GradualAgent:
    model_names = MODEL_NAMES

    def __init__(self, settings: GradualSettings, seed: int, device: str) -> None:
        self._settings = settings
        self._values = CompiledLearner(controller.learner(settings), seed, device)
        self._mind = Mind(Council(settings.search, settings.reuse, Rules(settings.reuse)))

    @property
    def frozen(self) -> bool:
        return self._values.frozen

    @frozen.setter
    def frozen(self, frozen: bool) -> None:
        self._values.frozen = frozen

    @property
    def choice(self) -> int:
        """The model that gave the latest answer."""
        return self._mind.choices[-1] if self._mind.choices else 0

    def step(self, byte: int, reward: int) -> int:
        mind = self._mind
        mind.heard += 1
        return mind.turns.step(int(byte), reward, self._respond)

    def _respond(self, examples: list[Example], question: bytes, may_answer: bool) -> bytes | None:
        mind, council = self._mind, self._mind.council
        council.rules.earn(mind.heard * self._settings.search_rate)
        mind.heard = 0
        for example in examples:
            self._train(council.learn(example, latest=example is examples[-1]))
        proposals = council.propose(question)
        offered = [index for index, proposal in enumerate(proposals) if proposal]
        mind.features = None
        if not offered or not may_answer:
            return None
        choice = offered[0]
        if len({each.answer for each in proposals if each}) > 1:
            mind.features = council.features()
            values = self._values.step(np.array(mind.features), 0, 0, TERMINATED)
            choice = max(offered, key=lambda index: values[index])
        mind.choices = [*mind.choices[1 - EXPLAINED :], choice]
        return proposals[choice].answer  # type: ignore[union-attr]

    def _train(self, outcomes: list[Outcome]) -> None:
        """Feedback shows what every proposal would have earned, so each is a transition to learn from."""
        if self._mind.features is not None and outcomes:
            features = np.array(self._mind.features)
            for index, outcome in enumerate([Outcome(0, 0), *outcomes]):  # The first call opens the episode.
                self._values.step(features, *outcome, TERMINATED if index == len(outcomes) else GOES_ON)

    def explain(self) -> list[str]:
        """How it takes the teacher to speak, and what its latest answers came from."""
        models = self._mind.council.models
        lines = [line for index in Counter(self._mind.choices) for line in models[index].explain()]
        return [*self._mind.turns.conventions.explain(), *lines]

    def get_state(self) -> dict[str, Any]:
        return {"controller": self._values.get_state(), "mind": snapshots.save(self._mind)}

    def set_state(self, state: dict[str, Any]) -> None:
        self._values.set_state(state["controller"])
        self._mind = snapshots.restore(state["mind"], SAVED)
