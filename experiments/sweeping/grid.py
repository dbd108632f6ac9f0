"""The command line of a sweep: agents, seeds and lists of agent settings, beside the flags of a run."""

import dataclasses
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from tyro.conf import OmitArgPrefixes, arg

from experiments import cli, flags, launch, learners
from experiments.errors import BadInput
from experiments.loading import suggestion
from experiments.measures.tables import Format
from experiments.settings import (
    COMMANDS,
    SEEDS,
    ControlOptions,
    CurriculumOptions,
    RunOptions,
    flag,
    require_count,
)
from experiments.sweeping.jobs import LOCKSTEP_AGENTS

MOST_RUNS = 100_000
MOST_WORKERS = 1024

AGENT_FLAGS = (
    "An agent's settings are flags here too, and a list gives a run for each value: --width 64 128. "
    "A switch takes true false. For a setting that is itself a list, repeat the flag."
)


@dataclass(frozen=True)
class Sweep:
    """Which runs to make, and where."""

    agents: Annotated[tuple[str, ...], arg(metavar="NAME [NAME ...]", aliases=["--agent"])] = ()
    """Built-in agents, expert, or your own as module:Name. Without it, the default agent of a single run."""
    seeds: Annotated[tuple[str, ...], arg(metavar="N [N ...]", aliases=["--seed"])] = ("0..4",)
    """Seeds, or ranges with both ends included, such as 1000..1009."""
    out: Annotated[Path | None, arg(metavar="DIR")] = None
    """The folder for the runs; without it, a new one under runs/. Repeat it to finish what is missing."""
    workers: Annotated[int | None, arg(metavar="N")] = None
    """How many processes work at once. Without it, one for each core, or for each thread of the cluster."""
    scheduler: Annotated[str | None, arg(metavar="ADDRESS")] = None
    """Work on the Dask cluster with this scheduler, such as tcp://127.0.0.1:8786."""
    batched: bool = False
    """Step seeds in lockstep, through one device call for all."""
    lanes: Annotated[int, arg(metavar="N")] = 64
    """With --batched, the most seeds in one process."""
    format: Format = "text"
    """How the table is printed."""

    def __post_init__(self) -> None:
        if self.workers is not None:
            require_count("--workers", self.workers, 1, MOST_WORKERS)
        require_count("--lanes", self.lanes, 1)
        if self.lanes != Sweep.lanes and not self.batched:
            raise BadInput("--lanes goes with --batched")


class Grid(NamedTuple):
    sweep: Any
    variants: list[Any]
    """Each agent with each combination of its settings, checked and spelt out."""
    seeds: list[int]


def parse(words: Sequence[str], name: str, description: str, sweep: Sweep, options: RunOptions) -> Grid:
    """Read the command line of `python -m experiments.NAME`, whose defaults are `sweep` and `options`."""
    command = "control" if isinstance(options, ControlOptions) else "curriculum"
    groups = _by_flag(words)
    helping = {"-h", "--help"}.intersection(words)
    agents, inherited = ([], {}) if helping else _agents(command, groups)
    kinds = {agent: learners.settings_class(command, agent) for agent in agents}
    taken = {"agent", "seed", *vars(sweep), *vars(options)}
    rest, lists = _take_agent_flags(groups, kinds, taken)
    fields: list[Any] = [
        (part, Annotated[type(default), OmitArgPrefixes], default)
        for part, default in (("sweep", sweep), ("run", options))
    ]
    parsed: Any = cli.parse(
        dataclasses.make_dataclass("Command", fields),
        rest,
        prog=f"python -m experiments.{name}",
        description=f"{description}\n\nAgents: {', '.join(learners.built_in(command))}. {AGENT_FLAGS}",
        hint=lambda unknown: _advice(unknown, command, kinds),
    )
    if parsed.sweep.batched and not set(agents).intersection(LOCKSTEP_AGENTS):
        raise BadInput(f"--batched needs one of the agents {', '.join(LOCKSTEP_AGENTS)}")
    seeds = _seeds(parsed.sweep.seeds)
    require_few(len(seeds) * sum(math.prod(map(len, lists[agent].values())) for agent in agents))
    variants = [
        COMMANDS[command](
            **vars(parsed.run),
            agent=agent,
            agent_settings=inherited | dict(zip(lists[agent], values, strict=True)),
        )
        for agent in agents
        for values in itertools.product(*lists[agent].values())
    ]
    launch.check(variants[0])  # The tasks or the environment, which all share.
    return Grid(parsed.sweep, [launch.complete(variant) for variant in variants], seeds)


def parse_in_order(words: Sequence[str], name: str, description: str, sweep: Sweep) -> Grid:
    """The same for a measure that takes the tasks in order, and goes on past one that is not passed."""
    grid = parse(words, name, description, sweep, CurriculumOptions(skip_stuck=True))
    if grid.variants[0].task_scheduler != "consecutive":
        raise BadInput(f"{name} takes the tasks one after the other; leave --task-scheduler out")
    return grid


def options_for(words: Sequence[str]) -> RunOptions:
    """The flags of a run: those of `control` with --env, and else those of `curriculum`."""
    if any(name == "env" for name, _ in _by_flag(words)):
        return ControlOptions()
    if source := flags.peek(words, "--agent-from"):
        saved = launch.saved_settings(source)
        if isinstance(saved, ControlOptions):
            return ControlOptions(env=saved.env)
    return CurriculumOptions()


def require_few(runs: int) -> None:
    if runs > MOST_RUNS:
        raise BadInput(f"that would be {runs:,} runs, and a sweep makes at most {MOST_RUNS:,}; split it")


def _by_flag(words: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each flag's name as a field, with its words: the flag itself, then its values."""
    groups: list[tuple[str, list[str]]] = [("", [])]
    for word in words:
        if word.startswith("--"):
            parts = word.split("=", 1)
            groups.append((parts[0][2:].replace("-", "_"), parts))
        else:
            groups[-1][1].append(word)
    return groups


def _agents(command: str, groups: list[tuple[str, list[str]]]) -> tuple[list[str], dict[str, Any]]:
    """The agents, and the settings that they take from --agent-from."""
    for spellings in (("agents", "agent"), ("seeds", "seed")):
        given = [words for name, words in groups if name in spellings]
        if len(given) > 1 or any(len(words) == 1 for words in given):
            raise BadInput(f"give --{spellings[0]} once, with one value or more after it")
    source = [word for name, words in groups if name == "agent_from" for word in words]
    default = flags.defaults(COMMANDS[command], source)
    named = [agent for name, words in groups if name in ("agents", "agent") for agent in words[1:]]
    agents = list(dict.fromkeys(named or [default.agent]))
    return agents, default.agent_settings if agents == [default.agent] else {}


def _take_agent_flags(
    groups: list[tuple[str, list[str]]], kinds: dict[str, type], taken: set[str]
) -> tuple[list[str], dict[str, dict[str, list[Any]]]]:
    """The words that are left, and each agent's values for each of its settings that has a flag."""
    rest: list[str] = []
    lists: dict[str, dict[str, list[Any]]] = {agent: {} for agent in kinds}
    for name, words in groups:
        owned = False
        for agent, kind in kinds.items():
            defaults = vars(kind())
            setting, texts = name.removeprefix("agent."), words[1:]
            if isinstance(defaults.get(setting.removeprefix("no_")), bool) and not texts:
                setting, texts = setting.removeprefix("no_"), [str(not setting.startswith("no_"))]
            if setting not in defaults or {name, name.removeprefix("no_")} & taken:
                continue
            if not texts:
                raise BadInput(f"{words[0]} needs a value")
            owned = True
            values = lists[agent].setdefault(setting, [])
            for value in _values(kind, setting, texts):
                if value not in values:
                    values.append(value)
        if not owned:
            rest += words
    return rest, lists


def _values(kind: type, setting: str, texts: list[str]) -> list[Any]:
    """The values that one flag gives a setting, each read as a single run would read it."""
    default, name = getattr(kind(), setting), flag(setting)
    if isinstance(default, bool):
        if not {text.lower() for text in texts} <= {"true", "false"}:
            raise BadInput(f"{name} is a switch: write it alone, or with true or false")
        return [text.lower() == "true" for text in texts]
    lines = [[name, *texts]] if isinstance(default, tuple) else [[f"{name}={text}"] for text in texts]
    return [getattr(cli.parse(kind, line), setting) for line in lines]


def _seeds(words: Sequence[str]) -> list[int]:
    ranges = []
    for word in words:
        first, dots, last = word.partition("..")
        try:
            ends = int(first), int(last if dots else first)
        except ValueError:
            raise BadInput(f"--seeds takes whole numbers, or ranges such as 0..9, not {word!r}") from None
        for end in ends:
            require_count("a seed", end, SEEDS[0], SEEDS[-1])
        if ends[0] > ends[1]:
            raise BadInput(f"the range {word!r} runs backwards; write {last}..{first}")
        ranges.append(range(ends[0], ends[1] + 1))
    require_few(sum(map(len, ranges)))
    return list(dict.fromkeys(itertools.chain(*ranges)))


def _advice(unknown: str, command: str, kinds: dict[str, type]) -> str:
    def names(kind: type) -> list[str]:
        return [flag(each.name) for each in dataclasses.fields(kind)]

    if unknown == "--resume":
        return "; to go on with a sweep, repeat its command with the same --out"
    if owners := [agent for agent, kind in learners.built_in(command).items() if unknown in names(kind)]:
        return f"; that is a setting of other agents: {', '.join(owners)}"
    if unknown in names(CurriculumOptions if command == "control" else ControlOptions):
        return f"; that flag is for sweeps {'without' if command == 'control' else 'with'} --env"
    return suggestion(unknown, [name for kind in kinds.values() for name in names(kind)])
