"""The one run loop, with what every run records: its transcript, its checkpoint and its result."""

import abc
import contextlib
import hashlib
import json
import platform
import time
from collections.abc import Callable, Iterator
from importlib import metadata
from types import TracebackType
from typing import Any, Generic, Self, TypeVar

import agents.devices
from experiments import checkpoint, records, signals
from experiments.errors import BadInput, LearnerError, NewerFormat
from experiments.folder import Folder, write_atomically
from experiments.logs import Log, Rows
from experiments.records import STEP_BYTES
from experiments.settings import Settings, to_dict

PACKAGES = ("commai-curriculum", "jax", "jaxlib", "flax", "optax", "numpy", "gymnasium", "minatar")

# The clock decides when a run is shown and saved, never what happens in it.
PAUSE_SECONDS = 0.05
LONGEST_STRIDE = 2048
CHECKPOINT_SECONDS = 3.0
CHECKPOINT_SHARE = 0.02

S = TypeVar("S", bound=Settings)


class Run(abc.ABC, Generic[S]):
    """A run under way. `experiments.launch` makes one.

    Call `finish`, or step it yourself:

        with run:
            while run.stopped is None:
                run.advance(run.agent.step(*run.inputs))
    """

    ROWS: str
    """The name of the CSV log."""
    COLUMNS: dict[str, type]

    agent: Any
    inputs: tuple[Any, ...]
    """The arguments of the agent's next step."""

    def __init__(self, settings: S, folder: Folder) -> None:
        self.settings = settings
        self.path = folder.path
        self.stopped: str | None = None
        self.saved_at = 0
        """The step of the checkpoint on disk."""
        self.listener: Callable[[bytearray], None] | None = None
        """Called with the newest part of the transcript, many times a second and when a task ends."""
        self.lanes = 1
        """How many runs take turns in this process, and so share its time for checkpoints."""
        self._folder = folder
        self._closed = False
        self._transcript = Log(self.path / records.TRANSCRIPT)
        self._rows = Rows(self.path / self.ROWS, self.COLUMNS)
        self._hash = hashlib.sha256()
        self._recorded = 0
        self._pending = bytearray()
        self._pause_at = 0  # A length of `_pending`.
        self._stride = 1
        self._paused = time.monotonic()
        self._save_due = self._paused + CHECKPOINT_SECONDS
        self._versions = _versions()

    @property
    def steps(self) -> int:
        return self._recorded + len(self._pending) // STEP_BYTES

    @abc.abstractmethod
    def advance(self, reply: Any) -> None:
        """Send the agent's reply, record the step, and set `inputs` or `stopped`."""

    @property
    def stage(self) -> int:
        """A number that grows when the run comes to something new."""
        return 0

    @abc.abstractmethod
    def status(self) -> str:
        """Where the run stands, in a few words."""

    @abc.abstractmethod
    def summary(self) -> dict[str, Any]:
        """This kind of run's part of result.json. An iterator stands for a long list."""

    @abc.abstractmethod
    def _apply_limits(self) -> int:
        """Act on this kind of run's own limits, and return how many steps may pass before the next call."""

    @abc.abstractmethod
    def _get_state(self) -> dict[str, Any]: ...

    @abc.abstractmethod
    def _restore(self, saved: dict[str, Any], replay_agent: bool) -> None:
        """Come back to a checkpoint's step, and bring `_hash` and `_rows` there by way of the logs."""

    @abc.abstractmethod
    def adopt(self, saved: dict[str, Any]) -> None:
        """Take over the agent of another run's checkpoint."""

    def _hash_steps(self, block: bytes | bytearray) -> None:
        """Add a part of the transcript to the hash, unless `advance` has."""

    def finish(self) -> None:
        """Run to the end and save. After a signal it saves, then raises `KeyboardInterrupt`."""
        with signals.deferred(self.interrupt), self:
            step, advance = self.agent.step, self.advance
            try:
                while self.stopped is None:
                    advance(step(*self.inputs))
            except SystemExit:
                raise LearnerError(
                    f"the learner or its task called sys.exit at step {self.steps + 1:,}"
                ) from None

    def interrupt(self) -> None:
        self.stopped = self.stopped or "interrupted"

    def begin(self) -> None:
        """Write the first files. The checkpoint leads, so that a run killed at any moment can go on."""
        self._plan()
        self._write_checkpoint()
        self._flush()
        self._write_result()

    def restore(self, saved: dict[str, Any]) -> None:
        """Go on from a checkpoint. The folder is written only once everything has been checked."""
        try:
            records.read(self.path)
        except NewerFormat:
            raise
        except BadInput:
            pass  # The checkpoint and the logs hold all that it said.
        self._restore(saved, replay_agent=saved["agent"] is None)
        if self._hash.hexdigest() != saved["transcript_sha256"]:
            raise BadInput(f"{self._transcript.path} is damaged: it is not the checkpoint's transcript")
        if saved["agent"] is not None:
            self._set_agent(saved["agent"])
        self._transcript.reopen(*saved["logs"][records.TRANSCRIPT])
        self._rows.reopen(*saved["logs"][self.ROWS])
        self._recorded = self.saved_at = saved["steps"]
        self._plan()
        self._write_result()

    def save(self) -> None:
        """Write a checkpoint and the result so far. Call it between steps only."""
        began = time.monotonic()
        self._flush()
        self._write_checkpoint()
        self._write_result()
        now = time.monotonic()
        self._save_due = now + max(CHECKPOINT_SECONDS, (now - began) * self.lanes / CHECKPOINT_SHARE)

    def close(self, error: BaseException | None = None) -> None:
        """Save, and let go of the folder and the agent. A second call does nothing.

        After an error the agent may be halfway through a step, so the results get no new checkpoint.
        """
        if self._closed:
            return
        self._closed = True
        with contextlib.ExitStack() as finally_:
            finally_.callback(self._folder.release)
            finally_.callback(self.release)
            if error is not None:
                return self._keep_results(error)
            self.interrupt()
            try:
                self.save()
            except BaseException as failure:
                self._keep_results(failure)
                raise

    def release(self) -> None:
        """Close what the run has opened, but for its folder."""
        if hasattr(getattr(self, "agent", None), "close"):
            self.agent.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close(error)

    def _keep_results(self, error: BaseException) -> None:
        # Ctrl-C reaches a learner's own process too, so its death is then no failure.
        by_signal = isinstance(error, LearnerError) and self.stopped == "interrupted"
        self.stopped = "interrupted" if by_signal or isinstance(error, KeyboardInterrupt) else "error"
        self._flush()
        self._write_result(f"{type(error).__name__}: {error}" if self.stopped == "error" else None)

    def _set_agent(self, saved: dict[str, Any]) -> None:
        try:
            self.agent.set_state(saved["state"])
        except (KeyError, ValueError) as error:
            if self.settings.agent not in agents.SETTINGS | agents.CONTROL_SETTINGS:
                raise
            raise BadInput(f"the saved {self.settings.agent} does not fit this release: {error!r}") from None

    def _pause(self) -> None:
        """The work that is not done at every step."""
        count = self._record()
        now = time.monotonic()
        self._stride = min(LONGEST_STRIDE, 1 + int(count * PAUSE_SECONDS / (now - self._paused + 1e-6)))
        self._paused = now
        self._plan()
        self._transcript.spill()
        self._rows.spill()
        every = self.settings.checkpoint_every
        if self.stopped is None and (self.steps % every == 0 if every else now >= self._save_due):
            self.save()

    def _plan(self) -> None:
        ahead = min(self._stride, self._apply_limits())
        if (last := self.settings.max_steps) is not None:
            ahead = min(ahead, last - self.steps)
            if self.steps >= last and self.stopped in (None, "interrupted"):
                self.stopped = "max-steps"
        if every := self.settings.checkpoint_every:
            ahead = min(ahead, every - self.steps % every)
        self._pause_at = ahead * STEP_BYTES

    def _record(self) -> int:
        block, count = self._pending, len(self._pending) // STEP_BYTES
        self._recorded, self._pending = self._recorded + count, bytearray()
        self._hash_steps(block)
        self._transcript.buffer += block
        if self.listener is not None:
            self.listener(block)
        return count

    def _flush(self) -> None:
        if self._pending:
            self._pause_at -= self._record() * STEP_BYTES
        self._transcript.flush()
        self._rows.flush()

    def _write_checkpoint(self) -> None:
        # At step 0 the settings make the agent, and its arrays need not be fetched.
        with_agent = hasattr(self.agent, "get_state") and (self.steps or self.settings.agent_from)
        data = {
            "settings": to_dict(self.settings),
            "steps": self.steps,
            "transcript_sha256": self._hash.hexdigest(),
            "logs": {log.path.name: [log.size, log.checksum] for log in (self._transcript, self._rows)},
            "agent": {"state": self.agent.get_state()} if with_agent else None,
            **self._get_state(),
        }
        write_atomically(self.path / checkpoint.NAME, checkpoint.encode(data))
        self.saved_at = self.steps

    def _write_result(self, error: str | None = None) -> None:
        device = self.settings.device
        result = {
            "format_version": records.FORMAT_VERSION,
            "steps": self.steps,
            "transcript_sha256": self._hash.hexdigest(),
            "stopped": self.stopped,
            "error": error,
            "settings": to_dict(self.settings),
            "versions": self._versions,
            "device": device,
            "hardware": platform.machine() if device == "cpu" else agents.devices.select(device).device_kind,
            **self.summary(),
        }
        write_atomically(self.path / records.RESULT, map(str.encode, _json_lines(result)))


def _json_lines(result: dict[str, Any]) -> Iterator[str]:
    """JSON with a line for each key and for each item of an iterator, which is never held whole."""
    for number, (key, value) in enumerate(result.items()):
        yield f"{',' if number else '{'}\n {json.dumps(key)}: "
        if isinstance(value, Iterator):
            yield "["
            yield from (f"{',' if index else ''}\n  {json.dumps(item)}" for index, item in enumerate(value))
            yield "\n ]"
        else:
            yield json.dumps(value)
    yield "\n}\n"


def _versions() -> dict[str, str]:
    found = {name: next(iter(metadata.distributions(name=name)), None) for name in PACKAGES}
    versions = {name: package.version for name, package in found.items() if package is not None}
    return {"python": platform.python_version(), **versions}
