"""A language model as a learner that takes whole turns. It learns in context, from the latest turns."""

import abc
from collections import deque
from dataclasses import dataclass
from typing import Any, ClassVar
from urllib.parse import urlsplit

from agents.checks import require_count, require_number
from agents.schemas import Schema

SCHEMA = Schema()
Message = dict[str, str]

PROMPT = (
    "You are playing a game with a teacher, who asks one question after another. The right answers follow "
    "a rule that you are not told, and the rule changes now and then. After each answer you get a reward and "
    "the teacher's feedback, which may show the right answer. The reward is 1 for a right answer, -1 for a "
    "wrong one, and 0 if none is given. The text may be in a cipher. Work out the rule from the turns so "
    "far. Reply with the answer to the newest question and nothing else: no explanation, and no quotes."
)


@dataclass(frozen=True)
class LLMSettings:
    """A language model behind an OpenAI-compatible chat endpoint. Its key comes from OPENAI_API_KEY."""

    ADJUSTABLE: ClassVar[tuple[str, ...]] = ("base_url", "timeout", "retries")
    """The settings that may change when a saved agent goes on."""

    model: str | None = None
    """The model's name on the server. It must be given."""
    base_url: str | None = None
    """The endpoint, such as http://127.0.0.1:8000/v1. It must be given."""
    prompt: str = PROMPT
    """The system message. An empty one is not sent."""
    history: int = 40
    """How many of the latest turns the model is shown."""
    temperature: float | None = 0.0
    """None leaves it to the server. Above 0, the run's seed is sent too."""
    max_tokens: int | None = 256
    """The longest reply. None leaves it to the server."""
    timeout: float = 120.0
    """The seconds to wait for a reply."""
    retries: int = 6
    """How often a request is repeated after a rate limit, a server's error or a lost connection."""

    def __post_init__(self) -> None:
        require_count("history", self.history, 0, 100_000)
        require_count("retries", self.retries, 0, 1_000)
        require_number("timeout", self.timeout, 0.001, 86_400)
        if self.temperature is not None:
            require_number("temperature", self.temperature)
        if self.max_tokens is not None:
            require_count("max_tokens", self.max_tokens)
        if self.base_url is not None:
            _require_address(self.base_url)


def _require_address(url: str) -> None:
    if "@" in url or "?" in url:
        raise ValueError("the base URL is saved, so it takes no password or query; set OPENAI_API_KEY")
    parts = urlsplit(url)
    if not (url.isprintable() and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0):
        raise ValueError(f"the base URL must be like http://127.0.0.1:8000/v1, not {url!r:.80}")


class LanguageModel(abc.ABC):
    """Keeps the conversation. A subclass reaches the model."""

    def __init__(self, settings: LLMSettings) -> None:
        self._settings = settings
        self._turns: deque[tuple[str, str, str]] = deque(maxlen=settings.history)
        """Each with its question, its answer and the teacher's verdict."""
        self._open = ("", "")
        self._asked = 0

    @abc.abstractmethod
    def complete(self, messages: list[Message], number: int) -> str:
        """The model's reply. `number` counts the questions before this one."""

    def answer(self, question: str) -> str:
        prompt = self._settings.prompt
        messages, before = [{"role": "system", "content": prompt}] * bool(prompt), ""
        for asked, answer, verdict in self._turns:  # Many chat templates need the two roles to alternate.
            messages.append({"role": "user", "content": f"{before}Question: {asked}"})
            messages.append({"role": "assistant", "content": answer or " "})  # Some servers refuse "".
            before = verdict
        messages.append({"role": "user", "content": f"{before}Question: {question}"})
        answer = self.complete(messages, self._asked).strip()
        self._open, self._asked = (question, answer), self._asked + 1
        return answer

    def feedback(self, text: str, reward: int) -> None:
        lines = [f"Reward: {reward}", *[f"Feedback: {text}".removesuffix("\n")] * bool(text)]
        self._turns.append((*self._open, "\n".join(lines) + "\n"))

    def get_state(self) -> dict[str, Any]:
        return SCHEMA.stamped({"turns": list(self._turns), "open": self._open, "asked": self._asked})

    def set_state(self, state: dict[str, Any]) -> None:
        state = SCHEMA.upgraded(state)
        self._turns = deque(state["turns"], self._settings.history)
        self._open, self._asked = state["open"], state["asked"]
