"""One rule from its examples: the program that saves most bits, those of the answers less its own."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase, digits
from typing import NamedTuple

from agents.synthesis.language import numbers, terms
from agents.synthesis.language.library import LETTER_BITS, Library, value_bits
from agents.synthesis.language.terms import Term
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.language.types import TEXT
from agents.synthesis.learning import fields, notation
from agents.synthesis.learning.classification import classes, decision_list
from agents.synthesis.learning.notation import Example
from agents.synthesis.search import recursion, tables
from agents.synthesis.search.bank import Guide
from agents.synthesis.search.conditions import Survey
from agents.synthesis.search.problem import Finds, mask, record, size
from agents.synthesis.search.search import Search

ROWS = 8  # Examples on which every program is evaluated. The others only judge the finalists.
FINALISTS = 24  # Partial programs that each stage hands on.
FIRST_STAGE, GROWTH = 12_000, 2.2  # The work of a search's first stage, and the factor for each next one.
LEAST_WORK, BITS_PER_DOUBLING = 2_000, 4.0  # The work that is spent on seeking a shorter program.
AMPLE_GAIN, AMPLE_WORK = 40, 400_000  # A program that saves so many bits gets no more such work than this.
REMAINDER = 0.3  # The share of the work for the examples that the best program leaves.
MISTAKEN_BITS = 18  # Against there being a mistake in the examples. Saying where it is costs more.
UNSEEN = 20  # Until the answers have had so many symbols, others are taken to be likely.
CONDITION_BITS = 3.0  # For naming the kind of example to which a program is confined.


class Hypothesis(NamedTuple):
    program: Term
    rows: int
    """The examples that it gets right, a bit for each."""
    bits: float
    gain: float
    complete: bool

    @property
    def patience(self) -> float:
        """The work that it is worth to seek a shorter program."""
        if not self.complete:
            return math.inf
        work = LEAST_WORK * 2 ** min(self.bits / BITS_PER_DOUBLING, 40)
        if self.gain > max(AMPLE_GAIN, self.bits / 2):
            plain = all(node[0] != terms.TABLE for node in terms.nodes(self.program))
            return min(work, AMPLE_WORK * (10 if plain else 1))
        return work


@dataclass(frozen=True)
class Means:
    """What a search may build on."""

    library: Library
    learned: Sequence[str]
    guide: Guide | None = None
    letters: Container[str] = ()
    """Symbols that answers are made of."""


def answer_bits(answers: Sequence[str]) -> list[float]:
    """What it takes to state each answer: as a constant, or as one of those that come up again."""
    counts, joined = Counter(answers), "".join(answers)
    if notation.listing(answers, notation.PLAIN):
        spelled = [value_bits(numbers.numbers(each)) for each in answers]
    else:
        symbols = len(set(joined)) + max(UNSEEN - len(joined), 2)
        spelled = [1 + min(math.log2(symbols), LETTER_BITS) * len(each) for each in answers]
    return [
        min(bits, math.log2(len(answers) / counts[each]) + bits / counts[each])
        for each, bits in zip(answers, spelled, strict=True)
    ]


def is_derived(examples: Sequence[Example]) -> bool:
    """Whether the answers could be computed from the inputs. Those made of symbols from nowhere need a table."""
    texts, answers = zip(*((text.lower(), answer.lower()) for text, answer in examples[:ROWS]), strict=True)
    fixed = fields.keywords([words(text[:-1]) for text in texts])
    foreign = 0
    for text, answer in zip(texts, answers, strict=True):
        varying = [word for word in words(text[:-1]) if word not in fixed]
        # Arithmetic makes digits, and a substitution makes letters.
        own = "".join(varying) + SPACE + digits + ascii_lowercase * (len(fixed) < 2)
        foreign += any(each not in own and 2 * sum(each in other for other in answers) <= len(answers) for each in answer)
    return 2 * foreign <= len(answers)


class Induction:
    """Searches in stages of growing work, and judges what each finds on all the examples.

    The newest example comes first. If they may follow several rules, `kinds` lists the groups that could share
    one. A program then counts for a group's examples back to the first that it gets wrong.
    """

    def __init__(self, examples: Sequence[Example], means: Means, kinds: Sequence[Sequence[int]] = ()) -> None:
        self.examples, self._means, self._kinds = examples, means, kinds
        self._classes = classes(examples)
        self.reading = notation.read(examples, kinds[0] if kinds else (), means.library, means.letters)
        self._worth = answer_bits([answer for _, answer in examples])
        self._judged: dict[Term, Hypothesis] = {}
        self._branches: Finds = {}
        self._searches: dict[tuple[int, ...], Search] = {}
        self._surveyed = 0
        self.work = 50 * len(examples) * len(self.reading.problem.roots) // 4

    @property
    def search(self) -> Search | None:
        """The first one made."""
        return next(iter(self._searches.values()), None)

    def ranked(self) -> list[Hypothesis]:
        return sorted(self._judged.values(), key=lambda each: -each.gain)

    def best(self) -> Hypothesis | None:
        return max(self._judged.values(), key=lambda each: each.gain, default=None)

    def judge(self, programs: Iterable[Term], length: float | None = None) -> None:
        library, examples = self._means.library, self.examples
        for program in programs:
            if program in self._judged and length is None:
                continue
            function, bits = library.compiled(program), length or library.bits(program)
            right = [function(text) == answer for text, answer in examples]
            self.work += 150 + len(examples) * (10 + library.unfolded(program)[0])
            rows, worth, complete = mask(right), 0.0, all(right)
            if self._kinds:
                complete = all(right[row] for row in self._kinds[0])
            else:
                worth = sum(each for each, flag in zip(self._worth, right, strict=True) if flag)
                worth -= MISTAKEN_BITS * (not complete) + math.log2(math.comb(len(right), sum(right)))
            for rank, kind in enumerate(self._kinds[1:]):
                run = next((place for place, row in enumerate(kind) if not right[row]), len(kind))
                worth = max(worth, sum(self._worth[row] for row in kind[:run]) - math.log2(len(self._kinds)) * bool(rank))
                complete = complete or run == len(kind) > 5
            self._judged[program] = Hypothesis(program, rows, bits, worth - bits if rows else -math.inf, complete)
            if rows and (body := self.reading.body(program)):
                record(self._branches, rows, bits, body)

    def run(self, budget: int) -> None:
        """Search until the best program leaves little hope of a shorter one, or the budget is spent."""
        stage, best, found_at = FIRST_STAGE, self.best(), 0
        rows, conditions = self._choose(range(len(self.examples))), not self._kinds
        if budget and len(self._classes) > 1 and (found := decision_list(self.examples, self._classes, self._means.library, self._means.letters)):
            self.judge([found.term], found.bits)
            self.work += 300 * len(self.examples)
            if (best := self.best()) and best.complete and (best.gain > 0 or len(self.examples) > 2 * ROWS):
                return
        budget += self.work if budget else 0
        while self.work < budget and not (best and self.work >= max(2 * found_at, best.patience)):
            stage = min(stage, max(budget - self.work, FIRST_STAGE))
            best = self.best()
            left = [row for row in range(len(self.examples)) if not (best and best.rows >> row & 1)]
            share = REMAINDER if conditions and 0 < len(left) <= len(self.examples) - 2 else 0
            if len(self._classes) < 2 or len(self.examples) <= 2 * ROWS:
                self._search(rows, int((1 - share) * stage))
                if share:
                    self._search(self._choose(left), int(share * stage))
            if len(self.examples) > 1 and not ((newest := self.best()) and newest.complete and newest.gain > 5):
                self._deduce(stage, conditions)
            self.work += stage // 10
            if (newest := self.best()) and (not best or newest.gain > best.gain + 1 or newest.rows != best.rows):
                found_at = self.work
            best, stage = newest, int(stage * GROWTH)

    def _choose(self, rows: Sequence[int]) -> tuple[int, ...]:
        """The rows to search on: those that trouble most programs, and first one that tells much."""
        problem = self.reading.problem
        # An empty answer to an empty list needs no program.
        if self._kinds:
            return tuple(self._kinds[0])
        rows = [row for row in rows if problem.targets[row] or problem.roots[0].values[row]] or rows
        leaders = self.ranked()[:6]
        chosen = sorted(rows, key=lambda row: (row > 0, sum(each.rows >> row & 1 for each in leaders)))[:ROWS]
        sizes = {row: min(size(problem.targets[row]), 12) + min(size(problem.roots[0].values[row] or ()), 8) / 2 for row in chosen}
        return tuple(sorted(chosen, key=lambda row: -sizes[row] - len(set(self.examples[row][1])) / 20))

    def _search(self, rows: tuple[int, ...], work: int) -> None:
        means = self._means
        if rows not in self._searches:
            self._searches[rows] = Search(self.reading.problem.only(rows), means.library, means.learned, means.guide)
        search = self._searches[rows]
        before = search.work
        search.run(work)
        self.work += search.work - before
        row_bits = sum(self._worth[row] for row in rows) / len(rows)
        finds = sorted(search.finds.items(), key=lambda each: each[1].bits - row_bits * each[0].bit_count())
        bodies = [*search.solutions[-FINALISTS:], *(found.term for _, found in finds[:FINALISTS])]
        self.judge(map(self.reading.program, bodies))

    def _deduce(self, work: int, conditions: bool) -> None:
        """Try the forms that need all the examples: tables, conditions and recursion."""
        problem, means = self.reading.problem, self._means
        if problem.kind == TEXT and work > 4 * self._surveyed and not self._classes and (conditions or work > 100_000):
            self._recurse(work * 4)
        if work > 4 * self._surveyed:
            self._surveyed = work
            effort = min(work * (2 if self._classes else 0.5), 600_000)
            self._survey = Survey(problem, means.library, means.learned, int(effort))
            self.work += self._survey.work + 10_000
            fitted = [each for each in map(self.reading.program, tables.fit(self._survey.entries, problem)) if each not in self._judged]
            self.judge(fitted)
            for program in fitted:  # Some table fits almost anything, so one has to pay for itself.
                if program in self._judged and self._judged[program].gain < -CONDITION_BITS:
                    del self._judged[program]
        if conditions or self._classes:
            if self._classes:
                self.judge(self.reading.program(terms.constant(each)) for each in self._classes)
            before = self._survey.work
            branches = {rows: each for rows, each in self._branches.items() if each.term[0] != terms.IF}
            if self._classes:
                branches = {rows: each for rows, each in branches.items() if each.term[0] == terms.CONSTANT} or branches
            lists = self._survey.decide(branches, sum(self._worth) / len(self._worth))
            self.work += self._survey.work - before
            self.judge(self.reading.program(each.term) for each in lists)

    def _recurse(self, work: int) -> None:
        problem = self.reading.problem
        root = next((each for each in problem.roots if each.kind == TEXT), None)
        if root and None not in root.values and len(problem.targets) > 3:
            joint = SPACE * any(SPACE in each for each in problem.targets)
            meanings = [words(each) if joint else tuple(each) for each in problem.targets]
            induction = recursion.Induction([words(each) for each in root.values], meanings, work)
            self.judge(grammar.term(("words", root.term), joint) for grammar in induction.grammars()[:1])
            self.work += induction.work
