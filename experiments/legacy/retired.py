"""The 2017 flags that served the console view and the bit-level tasks, and what replaces them."""

from collections.abc import Iterable

from experiments.cli.errors import BadInput

_VIEW = "use --watch to see the dialogue, or python -m experiments.play to be the learner"
_WORLD = "no task of the curriculum has a world to show; use --watch to see the dialogue"
_DELAY = "use --watch-rate N to watch at N steps a second"

REPLACEMENTS = {
    "-v": _VIEW,
    "--view": _VIEW,
    "--curses": _VIEW,
    "-w": _WORLD,
    "--show-world": _WORLD,
    "-d": _DELAY,
    "--time-delay": _DELAY,
    "--bit-mode": "every task is in bytes now, so leave it out; --watch shows the bytes",
    "--max-reward-per-task": "rewards are not capped; use --success-threshold and --patience to end a task",
}


def refuse(words: Iterable[str]) -> None:
    """Raise `BadInput` at the first retired flag, also when written as `-d0.1` or `--view=ConsoleView`."""
    for word in words:
        flag = word.partition("=")[0] if word.startswith("--") else word[:2]
        if flag in REPLACEMENTS:
            raise BadInput(f"the 2017 flag {flag} is retired: {REPLACEMENTS[flag]}")
