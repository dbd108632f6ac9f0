"""The models together: each learns from every exchange, and has a record of how its proposals fared."""

from dataclasses import dataclass, field
from typing import NamedTuple

from agents.gradual.examples import Example, Model, Proposal
from agents.gradual.models.facts import Facts, Tables, forms
from agents.gradual.models.rules import Rules
from agents.gradual.models.trials import Trials
from agents.gradual.models.verdicts import Verdicts

MODEL_NAMES = ("facts", "tables", "rules", "verdicts", "trials")
FACTS, TABLES, RULES, VERDICTS, TRIALS = range(len(MODEL_NAMES))
RATES = (1, 0.3, 0.1)  # How fast each running mean of a model's record follows its latest outcome.
FEATURES = 5 + len(RATES)
STABLE = 8  # A mistake after so many right answers in a row means that the hidden facts have changed.
ROTE = 20


class Outcome(NamedTuple):
    model: int
    reward: float


@dataclass
class Council:
    search: bool
    reuse: bool
    rules: Rules
    facts: Facts = field(default_factory=Facts)
    tables: Tables = field(default_factory=Tables)
    verdicts: Verdicts = field(default_factory=Verdicts)
    trials: Trials = field(default_factory=Trials)
    question: bytes = b""
    proposals: list[Proposal | None] = field(default_factory=lambda: [None] * len(MODEL_NAMES))
    """Each model's, for that question."""
    records: list[list[float]] = field(default_factory=lambda: [[0.0] * len(RATES) for _ in MODEL_NAMES])
    refused: list[tuple[bytes, bytes]] = field(default_factory=list)
    """The latest questions with the answers that were wrong for them, since the last change."""
    by_rote: list[bytes | None] = field(default_factory=list)
    """For each of the latest examples, its question if only memory had the answer."""
    untold: int = 0
    """Wrong answers in a row whose feedback did not show the right one."""
    streak: int = 0

    @property
    def models(self) -> tuple[Model, ...]:
        return self.facts, self.tables, self.rules, self.verdicts, self.trials

    def propose(self, question: bytes) -> list[Proposal | None]:
        blind = self.untold > 1
        reasoning = self.search and not (blind and len(question) == 1)
        consulted = (True, self.reuse, reasoning, reasoning, blind)
        proposals = [
            model.propose(question) if asked else None
            for model, asked in zip(self.models, consulted, strict=True)
        ]
        self.question = question
        self.proposals = [
            None if each and (question, each.answer) in self.refused else each for each in proposals
        ]
        return self.proposals

    def features(self) -> list[list[float]]:
        """For each model, what the controller knows of its proposal."""
        answers = [each and each.answer for each in self.proposals]
        return [
            [
                each is not None,
                each.evidence if each else 0,
                answers.count(each.answer) - 1 if each else 0,
                min(self.streak / STABLE, 2),
                self.streak == 0,
                *record,
            ]
            for each, record in zip(self.proposals, self.records, strict=True)
        ]

    def learn(self, example: Example, latest: bool) -> list[Outcome]:
        """Teach an example. If it is the `latest`, returns what each proposal would have earned."""
        latest = latest and example.question == self.question
        answers = [each.answer if each and latest else None for each in self.proposals]
        if latest:
            upset = self.streak >= STABLE and not example.right
            if upset or self.facts.contradicts(example):
                self._change()
            if upset:
                self.rules.change()
            self.streak = self.streak + 1 if example.right else 0
        if not example.right:
            self.untold = self.untold + 1 if example.answer is None else 0
            if example.said is not None:
                self.refused = [*self.refused[-ROTE:], (example.question, example.said)]

        if self.search and self.untold < 2 and not self._is_rote(example, answers):
            self.rules.learn(
                example, answers[RULES], self.tables.known if latest and not example.right else None
            )
            self.verdicts.learn(example, answers[VERDICTS])
        self.facts.learn(example)
        self.trials.learn(example)
        if example.answer != answers[RULES]:
            self.tables.learn(example)

        outcomes = [
            Outcome(index, 1 if answer == example.answer else -1)
            for index, answer in enumerate(answers)
            if answer is not None and (example.answer is not None or answer == example.said)
        ]
        for index in range(len(MODEL_NAMES)) if latest else ():
            reward = dict(outcomes).get(index, 0)
            self.records[index] = [
                mean + rate * (reward - mean) for mean, rate in zip(self.records[index], RATES, strict=True)
            ]
        return outcomes

    def _change(self) -> None:
        for model in (self.facts, self.tables, self.trials):
            model.change()
        self.refused = []

    def _is_rote(self, example: Example, answers: list[bytes | None]) -> bool:
        """Whether memory has lately done better than programs on questions of this form."""
        remembered = example.answer is not None and answers[FACTS] == example.answer != answers[RULES]
        self.by_rote = [*self.by_rote[-ROTE:], example.question if remembered else None]
        own = dict(forms(example.question))
        alike = [
            question
            for question in self.by_rote
            if question and any(form in own for form, _ in forms(question))
        ]
        return len(alike) > 2
