"""The inverse of concatenation: putting an answer together from pieces and literals, left to right."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from agents.synthesis.language import terms
from agents.synthesis.language.library import PIECE_BITS, value_bits
from agents.synthesis.language.terms import Term
from agents.synthesis.search.problem import Finds, mask, record

BEAM = 10  # Partial programs kept at each place in the first answer.
MOST_PIECES = 400  # Pieces tried at each place.
LOST = -1  # The place reached in an answer that a partial program has got wrong.
LOST_BITS = 12  # What a lost answer counts for in the beam.


class Piece(NamedTuple):
    bits: float
    term: Term
    values: tuple[Any, ...]


def assemble(pieces: Sequence[Piece], targets: Sequence[Any]) -> tuple[Finds, int]:
    """The shortest concatenations for sets of the answers that hold the first, and the work that it took."""
    first, work = targets[0], 3 * len(pieces)
    opening: dict[Any, list[Piece]] = {}
    for piece in sorted(pieces, key=lambda piece: piece.bits):
        opening.setdefault(piece.values[0][:1], []).append(piece)
    # For each place in the first answer: from the places reached in all of them, to a length and its parts.
    reached: list[dict[tuple[int, ...], tuple[float, tuple[Term, ...]]]] = [{} for _ in range(len(first) + 1)]
    reached[0][(0,) * len(targets)] = (0, ())
    for place in range(len(first)):
        symbol = first[place : place + 1]
        fitting = [
            p for p in opening.get(symbol, ()) if first[place : place + len(p.values[0])] == p.values[0]
        ]
        literal = value_bits(symbol) - value_bits(first[:0])
        fitting = [*fitting[:MOST_PIECES], Piece(literal, terms.constant(symbol), (symbol,) * len(targets))]
        beam = sorted(
            reached[place].items(), key=lambda state: state[1][0] + LOST_BITS * state[0].count(LOST)
        )
        work += len(beam) + min(len(beam), BEAM) * len(fitting) * (2 + len(targets) // 2)
        for places, (bits, parts) in beam[:BEAM]:
            after_literal = parts and parts[-1][0] == terms.CONSTANT
            for extra, term, values in fitting:
                ahead = tuple(
                    [
                        end
                        if at != LOST and value is not None and target[at : (end := at + len(value))] == value
                        else LOST
                        for at, value, target in zip(places, values, targets, strict=True)
                    ]
                )
                total = bits + extra + PIECE_BITS * (not (after_literal and term[0] == terms.CONSTANT))
                best = reached[ahead[0]]
                if ahead not in best or total < best[ahead][0]:
                    best[ahead] = (total, (*parts, term))
    finds: Finds = {}
    for places, (bits, parts) in reached[-1].items():
        rows = mask(at == len(target) for at, target in zip(places, targets, strict=True))
        record(finds, rows, bits, terms.sequence(_merged(parts) or [terms.constant(first)]))
    return finds, work


def _merged(parts: Sequence[Term]) -> list[Term]:
    """With each run of literals as one."""
    merged: list[Term] = []
    for literal, run in groupby(parts, lambda part: part[0] == terms.CONSTANT):
        group = list(run)
        if literal:
            values = [part[1] for part in group]
            group = [terms.constant("".join(values) if type(values[0]) is str else sum(values, ()))]
        merged += group
    return merged
