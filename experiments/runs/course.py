"""What a run takes its learner through: the curriculum, or a Gymnasium environment."""

import abc
import hashlib
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from experiments.cli.errors import BadInput
from experiments.runs.abilities import Learner
from experiments.settings import Settings
from experiments.storage.logs import Log, Rows

S = TypeVar("S", bound=Settings)


class Course(abc.ABC, Generic[S]):
    """It makes the steps and keeps the score. It knows nothing of clocks, displays or checkpoints."""

    LOG: ClassVar[tuple[str, dict[str, type]]]
    """The name and the columns of its CSV log."""

    inputs: tuple[Any, ...]
    """The arguments of the learner's next step."""
    learner: Learner

    def __init__(self, settings: S, folder: Path) -> None:
        self.settings, self.folder = settings, folder
        self.steps = 0
        self.stopped: str | None = None
        self.transcript = bytearray()
        """The steps since the last `take_transcript`, at `STEP_BYTES` each."""
        self.hash = hashlib.sha256()
        self.log = Rows(folder / self.LOG[0], self.LOG[1])
        self.logs: list[Log] = [self.log]
        self.edited_at: int | None = None
        """The step of the last edit that the user accepted. Up to there, the code need not repeat itself."""
        self._replayed = 0
        self.evaluated: dict[str, Any] = {}
        """Under --evaluate, the agent as it was given. Checkpoints hold it in place of the live one."""
        self.modules: list[str] = []
        """The user's modules that it uses, beside those that the settings name."""

    @abc.abstractmethod
    def make_agent(self) -> Any:
        """The agent that the settings name."""

    def enrol(self, learner: Learner) -> None:
        self.learner = learner

    @abc.abstractmethod
    def advance(self, reply: Any) -> bool:
        """Send the learner's reply, record the step and set `inputs`. True asks for `apply_limits` now."""

    @abc.abstractmethod
    def apply_limits(self) -> float:
        """Act on its own limits, which may set `stopped`. Returns how many steps may pass until next time."""

    def take_transcript(self) -> bytearray:
        block, self.transcript = self.transcript, bytearray()
        return block

    @property
    def stage(self) -> int:
        """A number that grows when it comes to something new."""
        return 0

    @property
    def topic(self) -> str:
        """What the next steps are about, such as a task's name."""
        return ""

    @abc.abstractmethod
    def status(self) -> str:
        """Where it stands, in a few words."""

    def remarks(self) -> list[str]:
        """What the user should know before it starts."""
        return []

    @abc.abstractmethod
    def summary(self) -> dict[str, Any]:
        """Its part of result.json. An iterator stands for a long list."""

    @abc.abstractmethod
    def get_state(self) -> dict[str, Any]:
        """Its part of the checkpoint."""

    @abc.abstractmethod
    def restore(self, saved: dict[str, Any], replay: bool) -> None:
        """Bring itself, `hash` and `log` to a checkpoint's step. With `replay`, step the learner there."""

    def check_fit(self, saved: dict[str, Any]) -> None:
        """Refuse the agent of another run's checkpoint, if it cannot work here."""

    @abc.abstractmethod
    def take_over(self, inputs: Any) -> None:
        """Settle the `inputs` that the other run still owed the learner, which now has its state."""

    def close(self) -> None:
        """Close what it has opened."""

    def replay_step(self, inputs: tuple[Any, ...], reply: int) -> None:
        self._replayed += 1
        self._require_repeated(self.learner.agent.step(*inputs) == reply, self._replayed)

    def _require_repeated(self, same: bool, step: int) -> None:
        if not same and step > (self.edited_at or 0):
            raise BadInput(
                f"cannot resume: {self.settings.agent} has no get_state and set_state, "
                "and given the recorded steps again it replies otherwise"
            )
