"""The settings of a run: one definition for its flags, its help and its saved form."""

import dataclasses
import math
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

from tyro.conf import Suppress, arg

from experiments.errors import BadInput

LARGEST_COUNT = 2**63 - 1
SEEDS = range(2**32)

Count = Annotated[int | None, arg(metavar="N")]


def require_count(flag: str, value: object, least: int, most: int = LARGEST_COUNT) -> None:
    if type(value) is not int or value < least:
        raise BadInput(f"{flag} must be a whole number of at least {least}, not {value!r}")
    if value > most:
        raise BadInput(f"{flag} must be at most {most:,}, not {value!r}")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """What the runs of a sweep share, whatever their environment."""

    max_steps: Count = None
    """End the run at this step."""
    device: Literal["cpu", "gpu", "tpu"] = "cpu"
    """The JAX back end."""
    agent_from: Annotated[str | None, arg(metavar="DIR")] = None
    """Start with the agent saved in this run folder, and with its settings."""
    frozen: bool = False
    """Stop the agent's gradient updates."""
    checkpoint_every: Count = None
    """Steps between checkpoints. Without it they come every few seconds, in at most 2% of the time."""

    def __post_init__(self) -> None:
        if self.max_steps is not None:
            require_count("--max-steps", self.max_steps, 0)
        if self.checkpoint_every is not None:
            require_count("--checkpoint-every", self.checkpoint_every, 1)
        if self.agent_from is not None:
            object.__setattr__(self, "agent_from", str(self.agent_from))


@dataclass(frozen=True, kw_only=True)
class CurriculumOptions(RunOptions):
    """What the runs of a sweep over the curriculum share."""

    tasks: Annotated[tuple[str, ...], arg(metavar="TASK [TASK ...]")] = ("curriculum",)
    """Tasks in order: names (micro5.7), ranges (micro1..micro5.2), your own (module:name) or the groups
    curriculum, micro, mini, transfer, transfer-tuning and transfer-held-out."""
    success_threshold: Annotated[int, arg(metavar="N")] = 5
    """Instances to solve in a row to pass a task."""
    scramble: bool = False
    """Permute the printable bytes, by the seed."""
    task_scheduler: Literal["consecutive", "incremental", "sequential", "random"] = "consecutive"
    """How the next instance's task is chosen."""
    patience: Annotated[int, arg(metavar="N")] = 50_000
    """End the run when the current task has taken this many steps."""
    skip_stuck: bool = False
    """At the patience, record the task as failed and go on to the next."""
    explain: bool = False
    """Keep and print what the agent had learned when each task ended."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.tasks, str) or not all(isinstance(name, str) for name in self.tasks):
            raise BadInput(f"--tasks takes a list of names, not {self.tasks!r}")
        object.__setattr__(self, "tasks", tuple(self.tasks))
        if not self.tasks:
            raise BadInput("--tasks needs at least one task")
        require_count("--success-threshold", self.success_threshold, 1)
        require_count("--patience", self.patience, 1)


@dataclass(frozen=True, kw_only=True)
class ControlOptions(RunOptions):
    """What the runs of a sweep over a Gymnasium environment share."""

    env: Annotated[str, arg(metavar="ID")] = "CartPole-v1"
    """A Gymnasium environment with discrete actions; module:ID imports the module that registers it."""
    max_steps: Count = 100_000
    """End the run at this step."""
    target_return: Annotated[float | None, arg(metavar="R")] = None
    """End the run once the last episodes average this return."""
    target_episodes: Annotated[int, arg(metavar="N")] = 20
    """How many episodes that average covers."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("--target-episodes", self.target_episodes, 1, 10_000)
        if self.target_return is not None and not math.isfinite(self.target_return):
            raise BadInput(f"--target-return must be a finite number, not {self.target_return!r}")


@dataclass(frozen=True, kw_only=True)
class CurriculumSettings(CurriculumOptions):
    """One agent through the tasks."""

    command: ClassVar[str] = "curriculum"

    agent: Annotated[str, arg(metavar="NAME", aliases=("-l", "--learner"))] = "gradual"
    """A built-in agent (listed above), your own as module:Name, or a 2017 learner as module.Class.
    --learner-cmd, --learner-port, --learner-address and --learner-timeout choose and set `remote`."""
    seed: Annotated[int, arg(metavar="N")] = 0
    """Fixes every draw of the teacher and of the agent."""
    agent_settings: Suppress[dict[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("--seed", self.seed, SEEDS[0], SEEDS[-1])


@dataclass(frozen=True, kw_only=True)
class ControlSettings(ControlOptions):
    """One agent in a Gymnasium environment."""

    command: ClassVar[str] = "control"

    agent: Annotated[str, arg(metavar="NAME")] = "nec"
    """A built-in agent (listed above), or your own as module:Name."""
    seed: Annotated[int, arg(metavar="N")] = 0
    """Fixes every draw of the environment and of the agent."""
    agent_settings: Suppress[dict[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("--seed", self.seed, SEEDS[0], SEEDS[-1])


Settings = CurriculumSettings | ControlSettings
COMMANDS: dict[str, type[Settings]] = {"curriculum": CurriculumSettings, "control": ControlSettings}


def to_dict(settings: Settings) -> dict[str, Any]:
    """The settings as plain data, which `from_dict` takes back."""
    return {"command": settings.command, **dataclasses.asdict(settings)}


def from_dict(saved: dict[str, Any]) -> Settings:
    values = dict(saved)
    return COMMANDS[values.pop("command")](**values)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
