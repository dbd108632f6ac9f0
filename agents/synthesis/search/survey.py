"""The tests that a problem suggests, for the conditions of a choice or of `keep`."""

import math
import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from agents.synthesis.language import terms
from agents.synthesis.language.library import Library, number_bits, value_bits
from agents.synthesis.language.operations import FORMAT_TESTS, FUNCTIONS, OPERATIONS
from agents.synthesis.language.terms import constant
from agents.synthesis.language.texts import CLASSES
from agents.synthesis.language.types import LISTS, NUMBER, NUMBERS, TEXT, TEXTS, TRUTH
from agents.synthesis.search.bank import Bank
from agents.synthesis.search.conditions import NOT_BITS, Conditions, choice
from agents.synthesis.search.problem import Finds, Found, Known, Problem
from agents.synthesis.search.schedule import Entry
from agents.synthesis.search.sides import SUMMARISED
from agents.synthesis.search.summaries import summaries

DELAYS = {TRUTH: -3, NUMBER: -1, TEXT: 3, NUMBERS: 3, TEXTS: 5, LISTS: 8}
COMPARED = 16  # The shortest numbers, which are compared with each other and with thresholds.
LETTERS, MEMBERS = 4, 5  # The same for single letters, and for the letters or words of the input.
MOST_BRANCHES, MOST_TOKENS = 24, 60


class Survey(Conditions):
    """Short terms on all of a problem's rows, above all tests and counts."""

    def __init__(self, problem: Problem, library: Library, learned: Sequence[str], budget: int) -> None:
        more = [each for root in problem.roots[:SUMMARISED] for each in summaries(root, library)]
        bank = Bank(replace(problem, roots=(*problem.roots, *more)), library, learned, None, DELAYS)
        bank.run(budget)
        self.entries = sorted(bank.entries, key=lambda entry: entry.bits)
        tests = [each for each in self.entries if each.kind == TRUTH]
        known = _known(problem.roots[0], library, learned) if learned and problem.arguments else ()
        super().__init__(
            [*tests, *known, *_formats(problem, library), *_unchanged(problem.roots[0], library)],
            len(problem.targets),
        )
        self._compare_bits = library.operation_bits("greater")
        whole = [each for each in self.entries if not each.partial]
        self._numbers = [each for each in whole if each.kind == NUMBER][:COMPARED]
        letters = [each for each in whole if each.kind == TEXT and set(map(len, each.values)) == {1}]
        self._letters = letters[:LETTERS]
        members: Sequence[Known | Entry] = [
            each for each in summaries(problem.roots[0], library) if each.kind == TEXT
        ][:MEMBERS]
        self._members = [each for each in members[:2] if None not in each.values]
        compared = [each for each in self.entries if each.kind == NUMBER][
            : max(COMPARED, math.isqrt(budget // 150))
        ]
        for a, b in [*combinations(compared, 2), *combinations([*members, *self._letters], 2)]:
            for name, compare in (("greater", operator.gt), ("less", operator.lt), ("equal", operator.eq)):
                bits = a.bits + b.bits + self._compare_bits + 2
                pairs = zip(a.values, b.values, strict=True)
                self._add(
                    tuple([None if x is None or y is None else compare(x, y) for x, y in pairs]),
                    bits,
                    (name, a.term, b.term),
                )
        self.work = bank.work + (len(self.tests) + len(compared) ** 2) * (6 + len(problem.targets))

    def _threshold(self, rows: int, others: int) -> None:
        """Add the tests that tell the rows from the others by a number's size or by a set of letters."""
        entry: Known | Entry
        for entry in self._letters:
            these, those = (
                {v: None for row, v in enumerate(entry.values) if side >> row & 1} for side in (rows, others)
            )
            if these and those and these.keys().isdisjoint(those):
                members = "".join(these if len(these) <= len(those) else those)
                bits = entry.bits + 2 * self._compare_bits + value_bits(members)
                self._add(
                    tuple(v in members for v in entry.values),
                    bits,
                    ("occurs in", entry.term, constant(members)),
                )
        for entry in [*self._numbers, *self._members]:
            sides = [[v for row, v in enumerate(entry.values) if side >> row & 1] for side in (rows, others)]
            for low, high in (sides, sides[::-1]) if all(sides) else ():
                if (top := max(low)) < (bottom := min(high)):
                    limit = _between(top, bottom)
                    bits = entry.bits + self._compare_bits + value_bits(limit)
                    self._add(
                        tuple(v < limit for v in entry.values), bits, ("less", entry.term, constant(limit))
                    )

    def separate(self, rows: int) -> Found | None:
        """The shortest test that holds on just those rows."""
        self._threshold(rows, self._everything & ~rows)
        found = dict(self._conditions())
        if rows not in found and (other := found.get(self._everything & ~rows)):
            return Found(other.bits + NOT_BITS, ("not", other.term))
        return found.get(rows)

    def decide(self, branches: Finds, row_bits: float) -> list[Found]:
        """Decision lists over the branches: the shortest with one test, and one that is built greedily.

        `row_bits` is what it is worth to get a row right. The second list may get some wrong.
        """
        ranked = sorted(branches.items(), key=lambda each: each[1].bits - row_bits * each[0].bit_count())
        ranked = ranked[:MOST_BRANCHES]
        pairs = [(a, b) for a in ranked for b in ranked if a[0] | b[0] == self._everything != a[0] != b[0]]
        for (first, _), (second, _) in pairs[:8]:
            self._threshold(first & ~second, second & ~first)
        conditions = sorted(self._conditions(), key=lambda test: test[1].bits)
        self.work += len(conditions) * (len(pairs) + 4 * len(ranked)) // 2
        options = []
        for (first, yes), (second, no) in pairs:
            needed, barred = self._everything & ~second, self._everything & ~first
            if test := next(
                (test for rows, test in conditions if rows & needed == needed and not rows & barred), None
            ):
                options.append(choice(test, yes, no))
        return [*sorted(options, key=lambda found: found.bits)[:3], *self.greedy(ranked, row_bits)]


def _between(low: Any, high: Any) -> Any:
    """A short number or text that is above the one, and not above the other."""
    if isinstance(low, str):
        return next(high[:end] for end in range(1, len(high) + 1) if high[:end] > low)
    return min((high // 10 * 10, (low + high + 1) // 2), key=lambda n: (not low < n, number_bits(n)))


def _formats(problem: Problem, library: Library) -> Iterator[Known]:
    """Whether a text has, starts with or ends with a symbol or a word that some of the rows have."""
    texts = [each for each in problem.roots if each.kind == TEXT and None not in each.values]
    for root in texts[:SUMMARISED]:
        rows = [dict.fromkeys([*text, *CLASSES["letters"].findall(text)]) for text in root.values]
        counts = Counter(token for row in rows for token in row).most_common(MOST_TOKENS)
        for (token, count), name in product(counts, FORMAT_TESTS):
            if (count > 1 or not token.isalnum()) and not token.isdigit():
                term = (name, root.term, constant(token))
                bits = root.bits + library.bits((name, terms.INPUT, constant(token)))
                yield Known(term, TRUTH, tuple(FUNCTIONS[name](text, token) for text in root.values), bits)


def _known(root: Known, library: Library, learned: Sequence[str]) -> Iterator[Known]:
    """The tests that learned operations make."""
    for test, bits in library.tests().get(root.kind, {}).items():
        if all(name in learned for name in terms.calls(test)):
            values = tuple([each if each is None else library.compiled(test)(each) for each in root.values])
            yield Known(terms.substitute(test, {terms.INPUT: root.term}), TRUTH, values, root.bits + bits)


def _unchanged(root: Known, library: Library) -> Iterator[Known]:
    """Whether an operation leaves the input as it is: it may be sorted already, or free of repeats."""
    for name, function, subject, roles, gives, _ in OPERATIONS:
        if subject == gives == root.kind and not roles and None not in root.values:
            term = ("equal", (name, root.term), root.term)
            yield Known(
                term, TRUTH, tuple(function(each) == each for each in root.values), library.bits(term)
            )
