"""For runs that kept to the Atari 100k protocol: each game's score, and the human-normalised aggregates."""

import json
import statistics
from collections.abc import Sequence

import numpy as np

from experiments.cli.tables import Row, Table
from experiments.measures import returns
from experiments.measures.groups import Group, split

BENCHMARK = "Atari 100k"
LAST_PART = 10
"""A run's score is the mean over this part of its games: the last tenth."""
REFERENCES = {
    "Alien": (227.8, 7127.7),
    "Amidar": (5.8, 1719.5),
    "Assault": (222.4, 742.0),
    "Asterix": (210.0, 8503.3),
    "BankHeist": (14.2, 753.1),
    "BattleZone": (2360.0, 37187.5),
    "Boxing": (0.1, 12.1),
    "Breakout": (1.7, 30.5),
    "ChopperCommand": (811.0, 7387.8),
    "CrazyClimber": (10780.5, 35829.4),
    "DemonAttack": (152.1, 1971.0),
    "Freeway": (0.0, 29.6),
    "Frostbite": (65.2, 4334.7),
    "Gopher": (257.6, 2412.5),
    "Hero": (1027.0, 30826.4),
    "Jamesbond": (29.0, 302.8),
    "Kangaroo": (52.0, 3035.0),
    "Krull": (1598.0, 2665.5),
    "KungFuMaster": (258.5, 22736.3),
    "MsPacman": (307.3, 6951.6),
    "Pong": (-20.7, 14.6),
    "PrivateEye": (24.9, 69571.3),
    "Qbert": (163.9, 13455.0),
    "RoadRunner": (11.5, 7845.0),
    "Seaquest": (68.4, 42054.7),
    "UpNDown": (533.4, 11693.2),
}
"""The benchmark's games, with the usual scores of random play and of a human, as DQN Zoo lists them."""
NOTE = (
    "Score: the mean of the last tenth of the training games. Normalised, random play is 0 and a human 100%."
)


def tables(groups: Sequence[Group]) -> list[Table]:
    games, overall = [], []
    for same in split(filter(_counts, groups), _agent):
        rows = [_game(group) for group in sorted(same, key=_name)]
        games += rows
        overall.append(_overall(same[0].label, [row.values["normalised"] for row in rows]))
    return [Table("atari", games, [NOTE]), Table("atari_overall", overall)]


def _name(group: Group) -> str:
    return group.settings.env.rpartition("/")[2].partition("-")[0]


def _agent(group: Group) -> str:
    """Games are taken together only where the same agent played them, with the same settings."""
    result = group.runs[0].result
    made_by = group.settings.agent_settings, result["agent_version"], result["fingerprint"]
    return json.dumps([group.label, *made_by], sort_keys=True, default=str)


def _counts(group: Group) -> bool:
    return _name(group) in REFERENCES and all(
        (run.result.get("protocol") or {}).get("name") == BENCHMARK and len(run.result["episodes"])
        for run in group.runs
    )


def _game(group: Group) -> Row:
    score = statistics.fmean(returns.last_part(run, LAST_PART) for run in group.runs)
    random, human = REFERENCES[_name(group)]
    normalised = (score - random) / (human - random)
    names = {"environment": group.settings.env, "agent": group.label}
    cells = {"seeds": f"{len(group.runs):,}", "score": f"{score:,.1f}", "normalised": f"{normalised:.1%}"}
    return Row(names | {"seeds": len(group.runs), "score": score, "normalised": normalised}, names | cells)


def _overall(label: str, scores: Sequence[float]) -> Row:
    quarter = len(scores) // 4
    figures = {
        "median": statistics.median(scores),
        "interquartile_mean": float(np.sort(scores)[quarter : len(scores) - quarter].mean()),
        "mean": statistics.fmean(scores),
    }
    cells = {name.replace("_", " "): f"{figure:.1%}" for name, figure in figures.items()}
    return Row(
        {"agent": label, "games": len(scores), **figures},
        {"agent": label, "games": f"{len(scores)} of {len(REFERENCES)}", **cells},
    )
