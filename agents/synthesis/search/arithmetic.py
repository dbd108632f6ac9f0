"""The inverse of arithmetic: a formula over the bank's numbers, sought among many at once in arrays."""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from agents.synthesis.language.library import Library, number_bits
from agents.synthesis.language.terms import Term, constant
from agents.synthesis.search.schedule import Entry

LIMIT = 10**6  # Larger numbers are left out, so that products fit in 64 bits.
FACTORS = (1, -1, 2, 3, -2, 4, 5, 10, 6, 7, 8, 9, -3)
PAIRED: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "subtract from": lambda a, b: b - a,
    "multiply": operator.mul,
    "divide": lambda a, b: a // np.where(b, b, 1),
    "modulo": lambda a, b: a % np.where(b, b, 1),
    "distance": lambda a, b: abs(a - b),
    "larger": np.maximum,
    "smaller": np.minimum,
}
SCREENED = 4  # Rows on which every formula is tried.
FINALISTS = 3


def formulas(
    entries: Sequence[Entry], targets: Sequence[int], partners: int, library: Library
) -> Iterator[Term]:
    """Terms (a op b) + c and a * k + c, perhaps with a modulus. b is among the first `partners` entries."""
    entries = [each for each in entries if not each.partial and max(map(abs, each.values)) < LIMIT]
    if not entries or max(map(abs, targets)) >= LIMIT:
        return
    values, wanted = np.array([each.values for each in entries]), np.array(targets)
    lengths = np.array([each.bits for each in entries])
    # Rows with distinct answers tell most.
    rows = np.concatenate([np.unique(wanted, return_index=True)[1][::-1], np.arange(len(wanted))])[:SCREENED]
    top = int(wanted.max())
    moduli = [0, *dict.fromkeys((10 ** len(str(top)), top + 1) if wanted.min() >= 0 < top else ())]

    factors = np.array(FACTORS)[:, None].repeat(len(wanted), 1)
    own = [number_bits(k) + library.operation_bits("multiply") * (k != 1) for k in FACTORS]
    families = [("multiply", factors, np.array(own), [constant(k) for k in FACTORS])]
    others = [each.term for each in entries[:partners]]
    families += [
        (name, values[:partners], lengths[:partners] + library.operation_bits(name), others)
        for name in PAIRED
    ]
    found = []
    for name, sides, side_lengths, side_terms in families:
        combine = PAIRED[name]
        residues = wanted[rows] - combine(values[:, None, rows], sides[None, :, rows])
        spread = residues[..., 1:] - residues[..., :1]
        for modulus in moduli:
            first, second = np.nonzero(~(spread % modulus if modulus else spread).any(-1))
            residue = wanted - combine(values[first], sides[second])
            residue = residue % modulus if modulus else residue
            fits = (residue == residue[:, :1]).all(1)
            first, second, offsets = first[fits], second[fits], residue[fits, 0]
            totals = lengths[first] + side_lengths[second] + (offsets != 0) * (5 + np.log2(1 + abs(offsets)))
            for at in np.argsort(totals, kind="stable")[:FINALISTS]:
                term, side, offset = entries[first[at]].term, side_terms[second[at]], int(offsets[at])
                term = term if side == constant(1) else (name, term, side)
                term = ("add" if offset > 0 else "subtract", term, constant(abs(offset))) if offset else term
                found.append(
                    (totals[at] + 8 * bool(modulus), ("modulo", term, constant(modulus)) if modulus else term)
                )
    yield from (term for _, term in sorted(found, key=lambda each: each[0])[:FINALISTS])
