"""The agent `llm`: a language model reached through a chat endpoint, with each reply kept as it comes."""

import hashlib
import json
import os
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from agents.llm import LanguageModel, LLMSettings, Message
from experiments.cli.errors import BadInput, LearnerError
from experiments.storage.folder import REPLIES
from experiments.storage.logs import Lines
from experiments.user_code.loading import require_extra

KEY = "OPENAI_API_KEY"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
TOKENS = ("prompt_tokens", "completion_tokens")


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    """What is read of a reply. The package `openai` would hand on whatever a server sends, unchecked."""

    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: _Usage | None = None


class ServedModel(LanguageModel):
    """A run goes on from its last checkpoint, and takes the replies since then from its folder."""

    def __init__(self, settings: LLMSettings, seed: int, folder: Path) -> None:
        super().__init__(settings)
        if not (settings.model and settings.base_url):
            raise BadInput(
                "--agent llm needs --model NAME and --base-url URL, such as http://127.0.0.1:8000/v1"
            )
        self._key = os.environ.get(KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise BadInput(f"{KEY} holds a character that no key has")
        self._openai = require_extra("openai", "llm", "--agent llm")
        self._client = self._openai.OpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",  # The package wants one, though a local server does not.
            timeout=settings.timeout,
            max_retries=settings.retries,
        )
        options = {
            "model": settings.model,
            "temperature": settings.temperature,
            "max_tokens": settings.max_tokens,
            "seed": None if settings.temperature == 0 else seed,  # Some servers refuse one.
        }
        self._options = {name: value for name, value in options.items() if value is not None}
        self._counts = dict.fromkeys(("requests", *TOKENS), 0)
        self._log = Lines(folder / REPLIES)
        self._earlier = {row["request"]: self._counted(row) for row in self._log.take_up()}

    def complete(self, messages: list[Message], number: int) -> str:
        body = self._options | {"messages": messages}
        request = hashlib.sha256(json.dumps([number, body]).encode()).hexdigest()
        if request in self._earlier:
            return self._earlier.pop(request)
        completion = self._post(body)
        row = {"request": request, "reply": completion.choices[0].message.content or ""}
        self._log.add(row := row | msgspec.structs.asdict(completion.usage or _Usage()))
        self._log.flush(durable=False)
        return self._counted(row)

    def token_counts(self) -> dict[str, int]:
        """As the server reports them, over every request of the run: those of probes too."""
        return self._counts | {"total_tokens": sum(self._counts[name] for name in TOKENS)}

    def close(self) -> None:
        self._client.close()

    def _counted(self, row: dict[str, Any]) -> str:
        self._counts["requests"] += 1
        for name in TOKENS:
            self._counts[name] += row[name] or 0
        return row["reply"]

    def _post(self, body: dict[str, Any]) -> _Completion:
        try:
            content = self._client.post("/chat/completions", body=body, cast_to=bytes)
            return msgspec.json.decode(content, type=_Completion)
        except self._openai.APIStatusError as error:
            cause = f"status {error.status_code}: {error.body}"
        except self._openai.OpenAIError as error:
            cause = f"{error} {error.__cause__ or ''}".strip()
        except (msgspec.DecodeError, UnicodeError) as error:
            cause = f"its reply is no chat completion: {error}"
        cause = cause.replace(self._key, KEY) if self._key else cause  # A server may quote it.
        raise LearnerError(f"the model at {self._settings.base_url} failed: {cause:.500}")


def require_trusted(saved: dict[str, Any], given: dict[str, Any]) -> None:
    """A run folder may be a stranger's, so the key goes to no other machine that only a file names."""
    address = saved["base_url"]
    if "base_url" not in given and os.environ.get(KEY) and urlsplit(address).hostname not in LOOPBACK:
        raise BadInput(
            f"your key is not sent to a saved address; give --base-url again (it was {address!r:.200})"
        )
