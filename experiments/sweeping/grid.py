"""What a sweep is given: agents, seeds and lists of agent settings, beside the flags of a run."""

import dataclasses
import itertools
import math
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from agents.checks import require_count, suggestion
from experiments.cli import values
from experiments.cli.errors import BadInput, as_bad_input
from experiments.cli.flags import CommandLine, Flag, flag, peek
from experiments.cli.tables import Format
from experiments.runs import learners, resolution
from experiments.settings import LAST_SEED, ControlSettings, CurriculumSettings, ExamSettings, Settings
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

    agents: Annotated[tuple[str, ...], Flag("NAME", ("--agent",), once=True)] = ()
    """Built-in agents, expert, or your own as module:Name. Without it, the default agent of a single run."""
    seeds: Annotated[tuple[str, ...], Flag("N", ("--seed",), once=True)] = ("0..4",)
    """Seeds, or ranges with both ends included, such as 1000..1009."""
    out: Annotated[Path | None, Flag("DIR")] = None
    """The folder for the runs; without it, a new one under runs/. Repeat it to finish what is missing."""
    accept_edits: bool = False
    """Go on though your code or data has changed. The tables keep the versions apart."""
    workers: int | None = None
    """How many processes work at once. Without it, one for each core, or for each thread of the cluster."""
    scheduler: Annotated[str | None, Flag("ADDRESS")] = None
    """Work on the Dask cluster with this scheduler, such as tcp://127.0.0.1:8786."""
    batched: bool = False
    """Step seeds in lockstep, through one device call for all."""
    lanes: int = 64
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


def parse(
    words: Sequence[str],
    name: str,
    description: str,
    kind: type[Settings],
    sweep: type = Sweep,
    **defaults: Any,
) -> Grid:
    """Read the command line of `python -m experiments.NAME`. `defaults` stand for those of `kind`."""
    named = peek(sweep, words, "agents") | peek(kind, words, "agent_from", "env")
    kinds, defaults = _agents(kind, named, defaults)
    about = f"{description}\n\nAgents: {', '.join(learners.built_in(kind.command))}. {AGENT_FLAGS}"
    line = CommandLine(words, name, about)
    line.add(sweep)
    line.add(kind, without=("agent", "seed"), defaults=defaults)
    for each in kinds.values():
        line.add(each, prefix="agent", lists=True)
    line.read(lambda unknown: _advice(unknown, kind))
    lists = {agent: line.given_lists(each) for agent, each in kinds.items()}
    return _grid(line.build(sweep), kind, defaults | line.given(kind), lists)


def from_arguments(given: dict[str, Any], kind: type[Settings], sweep: type = Sweep, **defaults: Any) -> Grid:
    """The same from Python, with the flags' names. `agent_settings` holds those that share a run's name."""
    kinds, defaults = _agents(kind, given, defaults)
    own = dict(given)
    chosen, shared = ({name: own.pop(name) for name in _types(each) if name in own} for each in (sweep, kind))
    own |= shared.pop("agent_settings", {})
    types = {agent: _types(each) for agent, each in kinds.items()}
    known = [name for each in (_types(sweep), _types(kind), *types.values()) for name in each]
    for name in own:
        if not any(name in each for each in types.values()):
            raise BadInput(f"unknown setting {name!r}{_advice(flag(name), kind) or suggestion(name, known)}")
    lists = {
        agent: {name: values.several(each[name], own[name]) for name in own if name in each}
        for agent, each in types.items()
    }
    with as_bad_input():
        return _grid(sweep(**chosen), kind, defaults | shared, lists)


def _types(kind: type) -> dict[str, Any]:
    hints = typing.get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _agents(
    kind: type[Settings], given: dict[str, Any], defaults: dict[str, Any]
) -> tuple[dict[str, type], dict[str, Any]]:
    """Each agent's settings class, and the defaults with what the run of --agent-from adds to them."""
    agents = given.get("agents")
    if source := given.get("agent_from"):
        saved = resolution.saved_settings(source)
        agents = agents or [saved.agent]
        defaults |= resolution.environment_of(saved, given.get("env")) if kind is ControlSettings else {}
    return {agent: learners.settings_class(kind.command, agent) for agent in agents or [kind.agent]}, defaults


def _grid(
    chosen: Sweep, kind: type[Settings], given: dict[str, Any], lists: dict[str, dict[str, list[Any]]]
) -> Grid:
    if chosen.batched and lists.keys().isdisjoint(LOCKSTEP_AGENTS):
        raise BadInput(f"--batched needs one of the agents {', '.join(LOCKSTEP_AGENTS)}")
    with as_bad_input():
        seeds = _seeds(chosen.seeds)
        shared = kind(**given)
    if chosen.batched and isinstance(shared, CurriculumSettings) and shared.probed:
        raise BadInput("a probe steps one seed alone, so it does not go with --batched")
    require_few(len(seeds) * sum(math.prod(map(len, each.values())) for each in lists.values()))
    variants = [
        resolution.resolve(
            dataclasses.replace(shared, agent=agent, agent_settings=dict(zip(own, each, strict=True)))
        )
        for agent, own in lists.items()
        for each in itertools.product(*own.values())
    ]
    resolution.try_out(variants[0])  # The tasks or the environment, which all share.
    return Grid(chosen, variants, seeds)


def kind_of(given: dict[str, Any]) -> type[Settings]:
    """The runs are those of `control` with --env, and else those of --agent-from or of `curriculum`."""
    source = resolution.saved_settings(given["agent_from"]) if given.get("agent_from") else None
    return ControlSettings if "env" in given or isinstance(source, ControlSettings) else CurriculumSettings


def require_few(runs: int) -> None:
    if runs > MOST_RUNS:
        raise BadInput(f"that would be {runs:,} runs, and a sweep makes at most {MOST_RUNS:,}; split it")


def _seeds(words: Sequence[str]) -> list[int]:
    ranges = []
    for word in words:
        first, dots, last = word.partition("..")
        try:
            ends = int(first), int(last if dots else first)
        except ValueError:
            raise BadInput(f"--seeds takes whole numbers, or ranges such as 0..9, not {word!r}") from None
        for end in ends:
            require_count("a seed", end, 0, LAST_SEED)
        if ends[0] > ends[1]:
            raise BadInput(f"the range {word!r} runs backwards; write {last}..{first}")
        ranges.append(range(ends[0], ends[1] + 1))
    require_few(sum(map(len, ranges)))
    return list(dict.fromkeys(itertools.chain(*ranges)))


def _advice(unknown: str, kind: type[Settings]) -> str:
    other = CurriculumSettings if kind is ControlSettings else ControlSettings
    if unknown == "--resume":
        return "; to go on with a sweep, repeat its command with the same --out"
    if kind is not ExamSettings and unknown in map(flag, vars(other()).keys() - {"env"}):
        return f"; that flag is for sweeps {'with' if other is ControlSettings else 'without'} --env"
    return learners.whose_setting(unknown, kind.command)
