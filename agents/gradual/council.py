"""The models together: each learns from every exchange, and the best-founded proposal is the answer."""

from agents.gradual import literacy
from agents.gradual.examples import Example, Model, Proposal
from agents.gradual.models.commands import Commands
from agents.gradual.models.facts import Facts, Tables, forms
from agents.gradual.models.rules import Rules
from agents.gradual.models.trials import Trials
from agents.gradual.workshop import Workshop
from agents.schemas import Saved, Schema
from agents.synthesis.language import terms

SCHEMA = Schema()
MODEL_NAMES = ("facts", "tables", "rules", "commands", "trials")
FACTS, TABLES, RULES, COMMANDS, TRIALS = range(len(MODEL_NAMES))
RATES = (1, 0.3, 0.1)  # How fast each running mean of a model's record follows its latest outcome.
STABLE = 8  # A mistake after so many right answers in a row means that the hidden facts have changed.
LATEST = 20  # Exchanges over which refusals and answers by rote are remembered.
SHORT_ANSWER = 8  # Bytes in an answer that may teach notation.
LITERACY_EXAMPLES = 200  # The latest such answers, which are looked at.


class Council:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._settings = workshop, workshop.settings
        self._facts, self._rules = Facts(), Rules(workshop)
        self._commands = Commands(workshop, self._rules)
        self.models: tuple[Model, ...] = (self._facts, Tables(), self._rules, self._commands, Trials())
        self._question = b""
        self._proposed: list[bytes | None] = [None] * len(MODEL_NAMES)
        """Each model's answer to that question."""
        self._records = [[0.0] * len(RATES) for _ in MODEL_NAMES]
        self._refused: list[tuple[bytes, bytes]] = []
        """The latest questions with the answers that were wrong for them, since the last change."""
        self._by_rote: list[bytes | None] = []
        """For each of the latest examples, its question if only memory had the answer."""
        self._latest: list[tuple[bytes, bytes]] = []
        self._untold = 0
        """Wrong answers in a row whose feedback did not show the right one."""
        self._streak = 0

    def choose(self, question: bytes) -> tuple[int, bytes] | None:
        """The model with the most evidence and the best record of late, and its answer."""
        blind = self._untold > 1
        reasoning = self._settings.search and not (blind and len(question) == 1)
        asked = (True, self._settings.reuse, reasoning, reasoning, blind)
        proposals: dict[int, Proposal] = {
            index: proposal
            for index, model in enumerate(self.models)
            if asked[index]
            and (proposal := model.propose(question))
            and (question, proposal.answer) not in self._refused
        }
        self._question = question
        self._proposed = [
            proposals[index].answer if index in proposals else None for index in range(len(asked))
        ]
        if not proposals:
            return None
        best = max(
            proposals, key=lambda index: proposals[index].evidence + sum(self._records[index]) / len(RATES)
        )
        return best, proposals[best].answer

    def learn(self, example: Example, latest: bool) -> None:
        """Teach an example. One that is not the `latest` has been read anew."""
        latest = latest and example.question == self._question
        proposed = [each if latest else None for each in self._proposed]
        if latest:
            self._notice_change(example)
            self._keep_records(example, proposed)
        if not example.right:
            self._untold = self._untold + 1 if example.answer is None else 0
            if example.said is not None:
                self._refused = [*self._refused[-LATEST:], (example.question, example.said)]
        if example.answer is not None:
            self._workshop.note(example.answer)
            self._read(example.question, example.answer)

        rote = self._is_rote(example, proposed)
        reasoning = self._settings.search and self._untold < 2
        by_name = self._commands.takes_charge(example.question)
        taught = {
            FACTS: True,
            TABLES: example.answer not in (proposed[RULES], proposed[COMMANDS]),
            RULES: reasoning and not rote,
            COMMANDS: reasoning,
            TRIALS: True,
        }
        for index, model in enumerate(self.models):
            if taught[index]:
                model.learn(
                    example, proposed[index], latest and not rote and not (index == RULES and by_name)
                )

    def _notice_change(self, example: Example) -> None:
        upset = self._streak >= STABLE and not example.right
        if upset or self._facts.contradicts(example):
            self._refused = []
            for model in self.models:
                if upset or model is not self._rules:
                    model.change()
        self._streak = self._streak + 1 if example.right else 0

    def _keep_records(self, example: Example, proposed: list[bytes | None]) -> None:
        """Feedback shows what every proposal would have earned."""
        for record, answer in zip(self._records, proposed, strict=True):
            judged = answer is not None and (example.answer is not None or answer == example.said)
            reward = judged * (1 if answer == example.answer else -1)
            record[:] = [mean + rate * (reward - mean) for mean, rate in zip(record, RATES, strict=True)]

    def _read(self, question: bytes, answer: bytes) -> None:
        """See whether the latest answers show which bytes are digits, letters or signs."""
        is_new = (question, answer) not in self._latest
        self._latest = (
            [(question, answer), *self._latest[: LITERACY_EXAMPLES - 1]]
            if len(answer) <= SHORT_ANSWER
            else []
        )
        if is_new and self._latest and self._settings.search:
            alike = [
                pair
                for pair in self._latest
                if pair[0][-1] == question[-1] and abs(len(pair[0]) - len(question)) < SHORT_ANSWER
            ]
            if roles := literacy.roles(self._workshop.decode(dict.fromkeys(alike))):
                change = self._workshop.alphabet.assign(roles)
                self._workshop.rewrite(lambda term: terms.respell_term(term, change))
                self._commands.reconsider(question)

    def _is_rote(self, example: Example, proposed: list[bytes | None]) -> bool:
        """Whether memory has lately done better than programs on questions of this form."""
        remembered = example.answer is not None and proposed[FACTS] == example.answer
        remembered = remembered and example.answer not in (proposed[RULES], proposed[COMMANDS])
        self._by_rote = [*self._by_rote[-LATEST:], example.question if remembered else None]
        own = dict(forms(example.question))
        return (
            sum(any(form in own for form, _ in forms(question)) for question in self._by_rote if question) > 2
        )

    def get_state(self) -> Saved:
        return SCHEMA.stamped(
            {
                "models": {
                    name: model.get_state() for name, model in zip(MODEL_NAMES, self.models, strict=True)
                },
                "question": self._question,
                "proposed": list(self._proposed),
                "records": [list(each) for each in self._records],
                "refused": list(self._refused),
                "by rote": list(self._by_rote),
                "latest": list(self._latest),
                "untold": self._untold,
                "streak": self._streak,
            }
        )

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        for name, model in zip(MODEL_NAMES, self.models, strict=True):
            model.set_state(state["models"][name])
        self._question, self._untold, self._streak = state["question"], state["untold"], state["streak"]
        self._records = [list(each) for each in state["records"]]
        self._proposed, self._refused = list(state["proposed"]), list(state["refused"])
        self._by_rote, self._latest = list(state["by rote"]), list(state["latest"])
