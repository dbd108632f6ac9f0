"""The gradual agent: the dialogue turns bytes into examples, and the council of models answers."""

from string import ascii_lowercase

from agents.gradual.council import MODEL_NAMES, Council
from agents.gradual.dialogue.turns import Turns
from agents.gradual.examples import Example
from agents.gradual.migrations import SCHEMA
from agents.gradual.settings import GradualSettings
from agents.gradual.workshop import Workshop
from agents.schemas import Saved
from agents.synthesis.language import terms

EXPLAINED = 10  # `explain` covers the models that gave so many of the latest answers.


class GradualAgent:
    model_names = MODEL_NAMES

    def __init__(self, settings: GradualSettings, seed: int, device: str) -> None:
        self._workshop = Workshop(settings, seed, device)
        self._turns, self._council = Turns(), Council(self._workshop)
        self._choices: list[int] = []
        self.evaluating = False
        """If so it follows the turn-taking, and its models learn nothing."""

    @property
    def frozen(self) -> bool:
        return self._workshop.guide.frozen

    @frozen.setter
    def frozen(self, frozen: bool) -> None:
        self._workshop.guide.frozen = frozen

    @property
    def choice(self) -> int:
        """The model that gave the latest answer."""
        return self._choices[-1] if self._choices else 0

    @property
    def work(self) -> int:
        """That of all its searches so far, in units of about one cheap operation on one example."""
        return self._workshop.work

    def step(self, byte: int, reward: float) -> int:
        return self._turns.step(int(byte), int(reward > 0) - int(reward < 0) if reward else 0, self._respond)

    def _respond(self, examples: list[Example], question: bytes, may_answer: bool) -> bytes | None:
        for example in () if self.evaluating else examples:
            self._council.learn(example, latest=example is examples[-1])
        roles = self._workshop.alphabet.roles
        self._turns.conventions.take_for_letters(roles[each] for each in ascii_lowercase if each in roles)
        chosen = self._council.choose(question)
        if not chosen or not may_answer:
            return None
        self._choices = [*self._choices[1 - EXPLAINED :], chosen[0]]
        return chosen[1]

    def explain(self) -> list[str]:
        """How it takes the teacher to speak, and what its latest answers came from, the very latest last."""
        models = list(dict.fromkeys(reversed(self._choices)))[::-1]
        lines = [line for index in models for line in self._council.models[index].explain()]
        return [*self._turns.conventions.explain(), *lines]

    def built_on(self) -> dict[str, list[str]]:
        """Each learned operation, with the learned operations that it calls."""
        title, definitions = self._workshop.title, self._workshop.library.definitions
        return {title(name): [*map(title, terms.calls(each.body))] for name, each in definitions.items()}

    def get_state(self) -> Saved:
        return SCHEMA.stamped(
            {
                "dialogue": self._turns.get_state(),
                "workshop": self._workshop.get_state(),
                "council": self._council.get_state(),
                "choices": list(self._choices),
            }
        )

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self._turns.set_state(state["dialogue"])
        self._workshop.set_state(state["workshop"])
        self._council.set_state(state["council"])
        self._choices = list(state["choices"])
