"""The inverse of `if`: tests that tell rows apart, and decision lists over partial programs."""

from collections.abc import Iterable
from itertools import combinations

from agents.synthesis.language import terms
from agents.synthesis.language.library import IF_BITS
from agents.synthesis.language.terms import Term
from agents.synthesis.search.problem import Finds, Found, Known, mask, record
from agents.synthesis.search.schedule import Entry

CONJOINED = 40  # The shortest tests, which are also tried in pairs.
MOST_CLAUSES = 6
WRONG_WEIGHT = 8  # The right rows that a wrong one outweighs.
CLAUSE_SLACK = 4  # The bits that a clause may lose.
NOT_BITS, AND_BITS = 0.5, 4.0


class Conditions:
    """Tests on a problem's rows, and what can be decided by them."""

    def __init__(self, tests: Iterable[Known | Entry], rows: int) -> None:
        self._everything, self.work = (1 << rows) - 1, 0
        self.tests: Finds = {}
        for each in tests:
            self._add(each.values, each.bits, each.term)

    def _add(self, values: tuple[bool | None, ...], bits: float, term: Term) -> None:
        rows = mask(values)
        record(self.tests, rows, bits, term)
        others = mask([each is False for each in values]) if None in values else self._everything & ~rows
        record(self.tests, others, bits + NOT_BITS, ("not", term))

    def _conditions(self) -> list[tuple[int, Found]]:
        single = sorted(self.tests.items(), key=lambda test: test[1].bits)
        found = dict(single)
        for (first, a), (second, b) in combinations(single[:CONJOINED], 2):
            record(found, first & second, a.bits + b.bits + AND_BITS, ("and", a.term, b.term))
        return list(found.items())

    def greedy(self, branches: list[tuple[int, Found]], row_bits: float) -> list[Found]:
        """A decision list, which may get some rows wrong. `row_bits` is what it is worth to get one right."""
        left, conditions = self._everything, self._conditions()
        clauses: list[tuple[Found, Found]] = []
        while branches and len(clauses) < MOST_CLAUSES and all(left & ~rows for rows, _ in branches):
            gain, rows, test, branch = max(
                (
                    (_merit(held & left, own, row_bits, test.bits + branch.bits), held & left, test, branch)
                    for held, test in conditions
                    for own, branch in branches
                    if held & left & own
                ),
                key=lambda option: option[0],
                default=(0, 0, None, None),
            )
            if not (test and branch) or gain <= -CLAUSE_SLACK:
                break
            clauses.append((test, branch))
            left &= ~rows
        if not clauses:
            return []
        _, found = min(branches, key=lambda each: (-(each[0] & left).bit_count(), each[1].bits))
        for test, branch in reversed(clauses):
            found = found if branch == found else choice(test, branch, found)
        return [found]


def _merit(rows: int, right: int, row_bits: float, bits: float) -> float:
    """Of a clause that takes those rows. Its length counts for little: the whole list is judged later."""
    return row_bits * ((rows & right).bit_count() - WRONG_WEIGHT * (rows & ~right).bit_count()) - bits / 4


def choice(test: Found, yes: Found, no: Found) -> Found:
    return Found(IF_BITS + test.bits + yes.bits + no.bits, (terms.IF, test.term, yes.term, no.term))
