"""The model-controller agent: the host's work around the value learner's call."""

import pkgutil
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np

from agents import devices, generators
from agents.controller.learner import ControllerLearner
from agents.controller.models import MODELS, Incident, Model, Proposal, Repeat, SpecialCharacter
from agents.controller.network import ControllerNetwork
from agents.interface import SILENCE, Observation
from agents.values.agent import ValueAgent
from agents.values.compiled import CompiledLearner
from agents.values.learner import Percept, ValueLearner

# How a value learner sees a model without a conclusion. No published model proposes this byte unprompted.
NO_CONCLUSION = Proposal(0, exploring=True)
_LAST_RESORT = Proposal(SILENCE, exploring=True)


class ControllerAgent(ValueAgent):
    """Sends the proposal of the model with the highest value.

    For another value learner or another view of the proposals, override `learner` and `observe`.
    """

    def __init__(self, settings: Any, seed: int = 0, device: str = "cpu") -> None:
        self.device = device
        self.generator = Random(f"controller {seed}")
        self.models = [_model_class(model)(self.generator) for model in settings.models]
        self.model_names = tuple(getattr(model, "__name__", model) for model in settings.models)
        self._own = [place for place, model in enumerate(self.models) if type(model) not in MODELS.values()]
        self.values = CompiledLearner(self.learner(settings), seed, device)
        self.choice = 0
        """The model behind the last reply: the one chosen, or the first if that had no conclusion."""
        self.chosen = 0
        self.input: int | None = None
        self.proposals: list[Proposal | None] = []

    def learner(self, settings: Any) -> ValueLearner:
        models = len(self.models)
        embedded = 2 * settings.batch_size * (1 + models) * settings.width * 4
        devices.require_memory(2 * embedded, self.device, f"a batch of {settings.batch_size:,}")
        echoing, constant = (
            tuple(place for place, model in enumerate(self.models) if type(model) is kind)
            for kind in (Repeat, SpecialCharacter)
        )
        dropouts = (settings.first_dropout, settings.second_dropout)
        factors = jnp.bfloat16 if settings.mixed_precision else jnp.float32
        return ControllerLearner(
            ControllerNetwork(models, settings.width, dropouts, echoing, constant, factors),
            Observation((1 + 2 * models,), np.uint8),
            discount=settings.discount,
            batch_size=settings.batch_size,
            replay_capacity=settings.replay_capacity,
            learning_rate=settings.learning_rate,
            weight_decay=settings.weight_decay,
        )

    def observe(self, byte: int, reward: int) -> Any:
        """What the value learner sees: the input, each model's byte, and whether each is exploring."""
        codes, marks = zip(*[proposal or NO_CONCLUSION for proposal in self.proposals], strict=True)
        return (byte, *codes, *marks)

    def perceive(self, byte: int, reward: int) -> Percept:
        if self.input is not None and not self.evaluating:
            incident = Incident(self.input, self.proposals, self.chosen, self._sent(), reward, byte)
            for model in self.models:
                model.update(incident)
        self.input = byte
        self.proposals = [model.infer(byte) for model in self.models]
        for place in self._own:
            _check(self.proposals[place], self.model_names[place])
        return Percept(self.observe(byte, reward), self.chosen, reward)

    def act(self, values: np.ndarray) -> int:
        self.chosen = int(values.argmax())
        self.choice = self.chosen if self.proposals[self.chosen] else 0
        return self._sent().byte

    def _sent(self) -> Proposal:
        return self.proposals[self.choice] or _LAST_RESORT

    def get_state(self) -> dict[str, Any]:
        return {
            "values": self.values.get_state(),
            "generator": generators.save(self.generator),
            "models": [model.get_state() for model in self.models],
            "input": self.input,
            "proposals": [proposal and list(proposal) for proposal in self.proposals],
            "chosen": self.chosen,
            "choice": self.choice,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self.values.set_state(state["values"])
        generators.restore(self.generator, state["generator"])
        for model, saved in zip(self.models, state["models"], strict=True):
            model.set_state(saved)
        self.input, self.chosen, self.choice = state["input"], state["chosen"], state["choice"]
        self.proposals = [proposal and Proposal(*proposal) for proposal in state["proposals"]]


def _check(proposal: Any, model: str) -> None:
    byte = proposal.byte if isinstance(proposal, Proposal) else None
    if proposal is not None and not (isinstance(byte, int | np.integer) and 0 <= byte <= 255):
        raise ValueError(f"the model {model} must give None or a Proposal of 0 to 255, not {proposal!r}")


def _model_class(model: str | type[Model]) -> type[Model]:
    found: Any = model
    if isinstance(model, str):
        try:
            found = MODELS.get(model) or pkgutil.resolve_name(model)
        except (ImportError, AttributeError, ValueError) as error:
            raise ValueError(f"cannot load the model {model!r}: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise ValueError(f"the model {model!r} is not a subclass of agents.controller.models.Model")
    return found
