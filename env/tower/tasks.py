"""A tower's settings, and its commands as tasks.

A task stands for a place in the tower, such as `tower3.5`. The command there follows from the run's seed,
so the same names serve every seed.
"""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from env.draws import Draws
from env.questions import Question, Task
from env.tower.language import KINDS
from env.tower.worlds import LONGEST, World, world

WIDTHS, DEPTHS, MOST_COMMANDS = range(4, 10_001), range(1, 101), 10_000
_NAME = re.compile(r"tower(?:(\d{1,9})\.(\d{1,9}))?(?:\((.*)\))?")


@dataclass(frozen=True)
class Tower:
    """The shape of a generated world of commands."""

    depth: int = 5
    """How many levels it has."""
    width: int = 8
    """How many commands each level has."""
    kind: str = "either"
    """Whether they work on `numbers` or on `words`. With `either`, the seed decides."""

    def __post_init__(self) -> None:
        for name, value, allowed in (("depth", self.depth, DEPTHS), ("width", self.width, WIDTHS)):
            if type(value) is not int or value not in allowed:
                raise ValueError(f"a tower's {name} is {allowed[0]} to {allowed[-1]:,}, not {value!r:.80}")
        if (commands := self.depth * self.width) > MOST_COMMANDS:
            raise ValueError(f"a tower has at most {MOST_COMMANDS:,} commands, not {commands:,}")
        if self.kind not in (*KINDS, "either"):
            raise ValueError(f"a tower's kind is {', '.join(KINDS)} or either, not {self.kind!r:.80}")

    @property
    def tasks(self) -> tuple[str, ...]:
        """The names of its tasks, in the order of teaching."""
        places = product(range(1, self.depth + 1), range(1, self.width + 1))
        return tuple(Place(level, number, self.width, self.kind).name for level, number in places)

    def world(self, seed: int) -> World:
        """What the tasks hide under that seed. Its `commands` are in the order of `tasks`."""
        return world(seed, self.kind, self.width, self.depth)


@dataclass(frozen=True)
class Place:
    """Asks the command at one place of a tower."""

    level: int
    number: int
    width: int
    kind: str

    @property
    def name(self) -> str:
        """The depth is no part of it, since it changes no command."""
        settings = [key for key in ("width", "kind") if getattr(self, key) != getattr(Tower, key)]
        written = ",".join(f"{key}={getattr(self, key)}" for key in settings)
        return f"tower{self.level}.{self.number}" + (f"({written})" if written else "")

    def __call__(self, rng: Draws) -> Iterator[Question]:
        known = world(rng.root, self.kind, self.width, self.level)
        command = known.commands[(self.level - 1) * self.width + self.number - 1]
        write = known.kind.write
        while True:
            items = known.draw_input(rng)
            if 0 < len(answer := command.function(items)) <= LONGEST:
                yield Question(f"{command.name}: {write(items)}.", f"{write(answer)}.")


def find_tower(name: str) -> Tower | None:
    """The tower that `tower` or `tower(depth=10,width=100,kind=words)` names. None for any other name."""
    match = _NAME.fullmatch(name)
    return Tower(**_settings(match[3] or "")) if match and not match[1] else None


def find_place(name: str) -> Task | None:
    """The task that `tower3.5` or `tower3.5(width=100)` names. None for any other name."""
    match = _NAME.fullmatch(name)
    if not (match and match[1]):
        return None
    tower, number = Tower(**_settings(f"{match[3] or ''},depth={match[1]}")), int(match[2])
    if not 1 <= number <= tower.width:
        raise ValueError(f"there is no task {name}: a level's commands are numbered from 1 to {tower.width}")
    place = Place(tower.depth, number, tower.width, tower.kind)
    return Task(place.name, place)


def tower_level(name: str) -> int | None:
    """The level of the tower's task with that name. None for any other name."""
    match = _NAME.fullmatch(name)
    return int(match[1]) if match and match[1] else None


def _settings(text: str) -> dict[str, Any]:
    known = [each.name for each in dataclasses.fields(Tower)]
    settings = {}
    for part in filter(None, text.split(",")):
        key, _, value = (piece.strip(" '\"") for piece in part.partition("="))
        if key not in known:
            raise ValueError(f"a tower's settings are {', '.join(known)}, as in depth=10, not {part!r:.80}")
        settings[key] = int(value) if re.fullmatch("[0-9]{1,9}", value) else value
    return settings
