"""How a group's runs were made, in a few lines of text."""

import collections
import itertools
from typing import NamedTuple

from experiments.measures.groups import Group
from experiments.settings import to_dict

LONGEST = 1500


class About(NamedTuple):
    seeds: str
    endings: str
    settings: str
    versions: str


def describe(group: Group) -> About:
    endings = collections.Counter(str(run.result["stopped"] or "not ended") for run in group.runs)
    settings = [to_dict(run.settings) for run in group.runs]
    for each in settings:
        each |= {f"agent.{name}": value for name, value in each.pop("agent_settings").items()}
        for shown_elsewhere in ("agent", "seed", "tasks"):
            each.pop(shown_elsewhere, None)
    versions = [found for run in group.runs if isinstance(found := run.result.get("versions"), dict)]
    return About(
        _ranges([run.settings.seed for run in group.runs]),
        ", ".join(f"{name} ({count:,})" for name, count in endings.items()),
        _merged(settings),
        _merged(versions),
    )


def _ranges(seeds: list[int]) -> str:
    stretches = [
        [seed for _, seed in each] for _, each in itertools.groupby(enumerate(seeds), lambda p: p[1] - p[0])
    ]
    return ", ".join(f"{each[0]}..{each[-1]}" if len(each) > 1 else str(each[0]) for each in stretches)


def _merged(tables: list[dict[str, object]]) -> str:
    """Each name with every value that it has."""
    values: dict[str, dict[str, None]] = {}
    for table in tables:
        for name, value in table.items():
            if value is not None and (value is not False or name.startswith("agent.")):
                values.setdefault(name, {})[
                    "+".join(map(str, value)) if isinstance(value, list) else str(value)
                ] = None
    text = ", ".join(f"{name.removeprefix('agent.')} {' or '.join(each)}" for name, each in values.items())
    return text if len(text) <= LONGEST else text[:LONGEST] + "…"
