"""Checks on an agent's settings, each with a one-line error."""

import difflib
import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def require_known(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        nearest = difflib.get_close_matches(str(name).lower(), known, n=1)
        hint = f"did you mean {nearest[0]!r}? " if nearest else ""
        raise ValueError(f"unknown {kind} {name!r}; {hint}known: {', '.join(known) or 'none'}")


def require_count(name: str, value: Any, least: int = 1, most: int = 2**31 - 2) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ValueError(f"{name} must be an integer from {least} to {most:,}, not {value!r}")


def require_number(name: str, value: Any, least: float = 0, most: float = math.inf) -> None:
    if not isinstance(value, Real) or not math.isfinite(value) or not least <= float(value) <= most:
        span = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise ValueError(f"{name} must be a finite number {span}, not {value!r}")
