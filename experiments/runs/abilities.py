"""What a learner may offer beside its step. docs/extending.md says what each ability gives."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, SupportsFloat, runtime_checkable

from experiments.records import NO_MODEL


@runtime_checkable
class Saves(Protocol):
    def get_state(self) -> Any: ...

    def set_state(self, state: Any) -> None: ...


@runtime_checkable
class Freezes(Protocol):
    frozen: bool


@runtime_checkable
class Evaluates(Protocol):
    evaluating: bool


@runtime_checkable
class Explains(Protocol):
    def explain(self) -> Iterable[object]: ...


@runtime_checkable
class Builds(Protocol):
    def built_on(self) -> Mapping[object, Iterable[object]]: ...


@runtime_checkable
class Chooses(Protocol):
    model_names: Sequence[object]
    choice: int


@runtime_checkable
class Logs(Protocol):
    def scalars(self) -> Mapping[str, SupportsFloat]: ...


@runtime_checkable
class CountsTokens(Protocol):
    def token_counts(self) -> Mapping[str, int]: ...


@runtime_checkable
class Closes(Protocol):
    def close(self) -> None: ...


def track_of(agent: object) -> str:
    """`turns` for a learner, or a class of them, that takes whole turns, and else `bytes`."""
    return "turns" if hasattr(agent, "answer") and not callable(getattr(agent, "step", None)) else "bytes"


class Learner:
    """An agent with its abilities. Each is the agent itself, or None if it lacks that one."""

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.stepper = agent
        """What the run calls `step` on: the agent itself, unless that takes whole turns."""
        self.saves = agent if isinstance(agent, Saves) else None
        self.freezes = agent if isinstance(agent, Freezes) else None
        self.evaluates = agent if isinstance(agent, Evaluates) else None
        self.explains = agent if isinstance(agent, Explains) else None
        self.builds = agent if isinstance(agent, Builds) else None
        self.logs = agent if isinstance(agent, Logs) and callable(agent.scalars) else None
        self.counts_tokens = agent if isinstance(agent, CountsTokens) else None
        self.closes = agent if isinstance(agent, Closes) else None
        self.chooses = (
            agent if isinstance(agent, Chooses) and 0 < len(agent.model_names) <= NO_MODEL else None
        )
