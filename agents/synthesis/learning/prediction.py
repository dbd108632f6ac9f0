"""The answer to a new input, from several programs that agree on the examples and may differ on it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from agents.synthesis.language.library import Library
from agents.synthesis.language.terms import Term

TEMPERATURE = 1.5  # Lengths in bits overstate how much likelier the shorter program is.
ODD_BITS = 3.0  # Against an answer, for each pair of neighbouring tokens of a sort that no example had.
_TOKENS = re.compile(r"([0-9]+)|([A-Z]{2,}(?![a-z]))|([A-Z][a-z]*)|([a-z]+)|.")


def predict(programs: Sequence[Term], text: str, answers: Sequence[str], library: Library) -> str | None:
    """Each program votes by its length, and by how like the examples' `answers` its own looks."""
    results = [library.compiled(program)(text) for program in programs]
    if len(set(results)) == 1:
        return results[0]
    usual = set().union(*map(_form, answers))
    least, votes = library.bits(programs[0]), dict.fromkeys(results, 0.0)
    for program, result in zip(programs, results, strict=True):
        if result is not None:
            bits = max(library.bits(program) - least, 0) / TEMPERATURE + ODD_BITS * len(_form(result) - usual)
            votes[result] = max(votes[result], 2**-bits) + 2**-bits / 4
    return max(votes, key=votes.__getitem__)


def _form(answer: str) -> set[tuple[int | str, int | str]]:
    sorts = [token.lastindex or token[0] for token in _TOKENS.finditer(answer)]
    return set(pairwise(["", *sorts, ""]))
