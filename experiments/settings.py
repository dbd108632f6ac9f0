"""The settings of a run: one definition for its flags, its help and its saved form."""

import ast
import dataclasses
import math
import os
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

from agents.checks import UNLIMITED, require_count
from experiments.cli.errors import BadInput
from experiments.cli.flags import Flag, flag

LAST_SEED = 2**32 - 1
MOST_PROBE_QUESTIONS = 10_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What every run has."""

    command: ClassVar[str]
    LIMITS: ClassVar[tuple[str, ...]]
    """The settings that say when a run, or a part of it, ends. A resumed run may change them."""
    INCIDENTAL: ClassVar[tuple[str, ...]] = ("device", "checkpoint_every", "explain", "log_turns")
    """The settings that make no other experiment of it. A resumed run may change these too."""

    agent: str = ""
    agent_settings: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    """Fixes every draw of the agent, and of its teacher or environment."""
    max_steps: int | None = None
    """End the run at this step."""
    device: Literal["cpu", "gpu", "tpu"] = "cpu"
    """The JAX back end."""
    agent_from: Annotated[str | None, Flag("DIR")] = None
    """Start with the agent saved in this run folder, and with its settings."""
    frozen: bool = False
    """Stop the agent's gradient updates."""
    evaluate: bool = False
    """Change nothing in the agent. It takes random actions only with --epsilon."""
    checkpoint_every: int | None = None
    """Steps between checkpoints. Without it they come every few seconds, in at most 2% of the time."""

    def __post_init__(self) -> None:
        self._require_count("seed", 0, LAST_SEED)
        self._require_count("max_steps", 0, optional=True)
        self._require_count("checkpoint_every", 1, optional=True)
        if self.agent_from is not None:
            object.__setattr__(self, "agent_from", str(self.agent_from))

    def _require_count(self, name: str, least: int, most: int = UNLIMITED, optional: bool = False) -> None:
        if (value := getattr(self, name)) is not None or not optional:
            require_count(flag(name), value, least, most)
            object.__setattr__(self, name, int(value))


@dataclass(frozen=True, kw_only=True)
class TeachingSettings(Settings):
    """What every run with a teacher has."""

    agent: Annotated[str, Flag("NAME", ("-l", "--learner"))] = "gradual"
    """A built-in agent (listed above), your own as module:Name, or a 2017 learner as module.Class.
    --learner-cmd, --learner-port, --learner-address and --learner-timeout choose and set `remote`."""
    success_threshold: int = 5
    """Instances to solve in a row to pass a task."""
    scramble: bool | None = None
    """Permute the printable bytes. It is off, unless the agent of --agent-from learned with it."""
    scramble_seed: int | None = None
    """Scramble with this seed's permutation. Without it, with that of --agent-from, or else of --seed."""
    patience: int = 50_000
    """End the run when the current task has taken this many steps."""
    max_questions: int | None = None
    """End the run after this many questions."""
    log_turns: bool = False
    """Keep the questions, answers and feedback in turns.jsonl, as is always done for whole turns."""
    explain: bool = False
    """Keep and print what the agent had learned when each task ended."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_count("success_threshold", 1)
        self._require_count("patience", 1)
        self._require_count("max_questions", 0, optional=True)
        self._require_count("scramble_seed", 0, LAST_SEED, optional=True)
        if self.scramble is False and self.scramble_seed is not None:
            raise BadInput("--scramble-seed scrambles, so it does not go with --no-scramble")


@dataclass(frozen=True, kw_only=True)
class CurriculumSettings(TeachingSettings):
    """One agent through the tasks."""

    command = "curriculum"
    LIMITS = ("max_steps", "max_questions", "patience", "skip_stuck")

    tasks: Annotated[tuple[str, ...], Flag("TASK")] = ("curriculum",)
    """Tasks in order: names (micro5.7), ranges (micro1..micro5.2), your own (module:name, or with
    parameters 'module:name(n=2)'), files of questions (.csv, .jsonl), the groups curriculum, micro, mini,
    school, transfer, transfer-tuning and transfer-held-out, or a generated tower, as tower or
    'tower(depth=10,width=100,kind=words)'."""
    task_scheduler: Literal["consecutive", "incremental", "sequential", "random"] = "consecutive"
    """How the next instance's task is chosen."""
    skip_stuck: bool = False
    """At the patience, record the task as failed and go on to the next."""
    probe: bool = False
    """Test the agent on every task, without feedback, at the start and after each task."""
    probe_every: int | None = None
    """Probe at the start, and at the end of the instance in which each multiple of so many steps falls."""
    probe_at_end: bool = False
    """Probe once, when the run ends. The other two do so too."""
    probe_questions: int = 10
    """How many questions of each task a probe asks."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.tasks, str) or not all(isinstance(name, str) for name in self.tasks):
            raise BadInput(f"--tasks takes a list of names, not {self.tasks!r}")
        object.__setattr__(self, "tasks", tuple(self.tasks))
        if not self.tasks:
            raise BadInput("--tasks needs at least one task")
        self._require_count("probe_every", 1, optional=True)
        self._require_count("probe_questions", 1, MOST_PROBE_QUESTIONS)
        if self.probe_questions != CurriculumSettings.probe_questions and not self.probed:
            raise BadInput("--probe-questions goes with --probe, --probe-every or --probe-at-end")

    @property
    def probed(self) -> bool:
        return self.probe or self.probe_at_end or self.probe_every is not None


@dataclass(frozen=True, kw_only=True)
class ExamSettings(TeachingSettings):
    """One agent through school and an exam."""

    command = "exam"
    LIMITS = ("max_steps", "max_questions", "patience")

    files: Annotated[tuple[str, ...], Flag("FILE", positional=True)] = ()
    """Problems, as a line of JSON for each. Without a file, the sample that comes with the project."""
    school: bool = True
    """Attend school first."""
    patience: int = 50_000
    """Leave school, and go on to the exam, when one of its tasks has taken this many steps."""
    explain: bool = False
    """Keep and print the rule behind each answer to a test question."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.files, str | os.PathLike):
            raise BadInput(f"files takes a list of paths, not {self.files!r}")
        object.__setattr__(self, "files", tuple(map(os.path.normpath, self.files)))
        if len(set(map(os.path.realpath, self.files))) < len(self.files):
            raise BadInput("a file is named twice, and the learner would meet its problems again")


@dataclass(frozen=True, kw_only=True)
class ControlSettings(Settings):
    """One agent in a Gymnasium environment."""

    command = "control"
    LIMITS = ("max_steps", "target_return", "target_episodes")

    agent: Annotated[str, Flag("NAME")] = "nec"
    """A built-in agent (listed above), or your own as module:Name."""
    env: Annotated[str, Flag("ID")] = "CartPole-v1"
    """A Gymnasium environment with discrete actions; module:ID imports the module that registers it."""
    env_args: Annotated[tuple[str, ...], Flag("NAME=VALUE")] = ()
    """Arguments for the environment, such as is_slippery=False. A value is a Python literal, or else text."""
    preprocess: bool = True
    """Play an ALE game as the Atari 100k benchmark does. Otherwise it comes as Gymnasium makes it."""
    max_steps: int | None = 100_000
    target_return: Annotated[float | None, Flag("R")] = None
    """End the run once the last episodes average this return."""
    target_episodes: int = 20
    """How many episodes that average covers."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_count("target_episodes", 1, 10_000)
        if self.target_return is not None and not math.isfinite(self.target_return):
            raise BadInput(f"--target-return must be a finite number, not {self.target_return!r}")
        if isinstance(self.env_args, str):
            raise BadInput(f"--env-args takes a list of NAME=VALUE, not {self.env_args!r}")
        spelt = tuple(f"{name}={value!r}" for name, value in sorted(self.arguments().items()))
        object.__setattr__(self, "env_args", spelt)

    def arguments(self) -> dict[str, Any]:
        """`env_args`, as the environment takes them."""
        return dict(map(_argument, self.env_args))


def _argument(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not (equals and name.isidentifier()):
        raise BadInput(f"--env-args takes NAME=VALUE, not {text!r:.60}")
    try:
        # As text, `false` would count as true.
        return name, ast.literal_eval(value.title() if value.lower() in ("true", "false", "none") else value)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return name, value


COMMANDS: dict[str, type[Settings]] = {
    kind.command: kind for kind in (CurriculumSettings, ExamSettings, ControlSettings)
}


def to_dict(settings: Settings) -> dict[str, Any]:
    """The settings as plain data, which `from_dict` takes back."""
    return {"command": settings.command, **dataclasses.asdict(settings)}


def from_dict(saved: dict[str, Any]) -> Settings:
    import msgspec

    settings = msgspec.convert(saved, COMMANDS[saved["command"]], strict=False)
    return dataclasses.replace(settings)  # Else `vars` would lack the settings that came after it was saved.
