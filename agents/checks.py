"""Checks on settings, each with a one-line error."""

import difflib
import itertools
import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

UNLIMITED = 2**63 - 1


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of an error message, with the nearest known name if one is near."""
    by_lower_case = {each.lower(): each for each in itertools.islice(known, 10_000)}
    nearest = difflib.get_close_matches(str(name)[:100].lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""


def require_known(kind: str, name: str, known: Collection[str], remedy: str = "") -> None:
    if name not in known:
        hint = suggestion(name, known) or ";"
        raise ValueError(f"unknown {kind} {name!r}{hint} known: {', '.join(known) or 'none'}{remedy}")


def require_count(name: str, value: Any, least: int = 1, most: int = 2**31 - 2) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        span = f"of at least {least}" if most == UNLIMITED else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be an integer {span}, not {value!r}")


def require_number(name: str, value: Any, least: float = 0, most: float = math.inf) -> None:
    if not isinstance(value, Real) or not math.isfinite(value) or not least <= float(value) <= most:
        span = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise ValueError(f"{name} must be a finite number {span}, not {value!r}")
