"""Putting an answer together from the bank's texts and from literal bytes, left to right."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from agents.gradual.synthesis.bank import Term
from agents.gradual.synthesis.programs import CONSTANT, Program, constant, sequence

BEAM = 16  # Partial programs kept at each place in the first answer.
MOST_PIECES = 300  # Texts tried at each place.
LOST = -1  # The place reached in an answer that a partial program has got wrong.


def assemble(terms: Sequence[Term], answers: Sequence[bytes]) -> Iterator[tuple[Program, float]]:
    """For each set of the answers that holds the first, the cheapest program found to give them."""
    first = answers[0]
    if not first:
        yield from ((term.program, term.cost) for term in terms if not term.values[0])
    pieces = [term for term in terms if term.values[0] and term.values[0] in first]
    # For each place in the first answer: from the places reached in all of them, to a cost and its parts.
    reached: list[dict[tuple[int, ...], tuple[float, tuple[Program, ...]]]] = [
        {} for _ in range(len(first) + 1)
    ]
    reached[0][(0,) * len(answers)] = (0, ())
    for place in range(len(first)):
        fitting = [term for term in pieces if first.startswith(term.values[0], place)][:MOST_PIECES]
        byte = first[place : place + 1]
        fitting.append(Term(constant(byte), (byte,) * len(answers), 2))
        beam = sorted(reached[place].items(), key=lambda entry: entry[1][0] + 3 * entry[0].count(LOST))[:BEAM]
        for places, (cost, parts) in beam:
            for program, values, extra in fitting:
                ahead = tuple(
                    [
                        at + len(value) if at != LOST and answer.startswith(value, at) else LOST
                        for at, value, answer in zip(places, values, answers, strict=True)
                    ]
                )
                total, best = cost + extra + 0.5 * (program[0] != CONSTANT), reached[ahead[0]]
                if ahead not in best or total < best[ahead][0]:
                    best[ahead] = (total, (*parts, program))
    cheapest: dict[tuple[bool, ...], tuple[float, tuple[Program, ...]]] = {}
    for places, found in sorted(reached[-1].items(), key=lambda entry: entry[1][0]):
        cheapest.setdefault(
            tuple(at == len(answer) for at, answer in zip(places, answers, strict=True)), found
        )
    for cost, parts in cheapest.values():
        yield sequence(_merged(parts) or [constant(b"")]), cost


def _merged(parts: Sequence[Program]) -> list[Program]:
    merged: list[Program] = []
    for literal, run in groupby(parts, lambda part: part[0] == CONSTANT):
        group = list(run)
        merged += [constant(b"".join(part[1] for part in group))] if literal else group
    return merged
