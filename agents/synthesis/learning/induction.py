"""One rule from its examples: the program that saves most bits, those of the answers less its own."""

import math
from collections.abc import Container, Iterable, Sequence
from itertools import compress, takewhile
from typing import NamedTuple

from agents.synthesis.language import terms
from agents.synthesis.language.library import Library
from agents.synthesis.language.terms import Term
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.language.types import TEXT, TEXTS
from agents.synthesis.learning import notation
from agents.synthesis.learning.answers import answer_bits
from agents.synthesis.learning.classification import classes, decision_list
from agents.synthesis.learning.notation import Example
from agents.synthesis.search import recursion, tables
from agents.synthesis.search.bank import MOST_RIVALS, RIVAL_BITS
from agents.synthesis.search.problem import Finds, Known, mask, record, size
from agents.synthesis.search.schedule import Entry, Guide
from agents.synthesis.search.search import Search
from agents.synthesis.search.survey import Survey

ROWS = 8  # Examples on which every program is evaluated. The others only judge the finalists.
FINALISTS = 24  # Partial programs that each stage hands on.
FIRST_STAGE, GROWTH = 12_000, 2.2  # The work of a search's first stage, and the factor for each next one.
LEAST_WORK, BITS_PER_DOUBLING = 2_000, 4.0  # The work that is spent on seeking a shorter program.
AMPLE_GAIN, AMPLE_WORK = 40, 4_000_000  # A program that saves so many bits gets no more such work than this.
CHOICE_DOUBT = 3  # The factor on that work for a choice, which easily fits a few examples by chance.
AS_TEXT = 0.1  # The share of the work for reading phrases as mere text.
REMAINDER = 0.3  # The share of the work for the examples that the best program leaves.
MISTAKEN_BITS = 18  # Against there being a mistake in the examples. Saying where it is costs more.
TABLE_SLACK = 3.0  # Bits by which a table may be longer than what it explains.
READING_WORK, JUDGING_WORK, CLASSIFYING_WORK, TABLES_WORK, MOST_SURVEY_WORK = 12, 250, 300, 10_000, 600_000
PARSING_WORK = 3_000_000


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
        heads = {node[0] for node in terms.nodes(self.program)}
        # A long program is not suspect for holding a table, and less so the more it explains.
        grounds = (self.gain > max(AMPLE_GAIN, self.bits / 2)) + (terms.TABLE in heads)
        work = min(work, (math.inf, AMPLE_WORK, AMPLE_WORK / 10)[grounds])
        return work * (CHOICE_DOUBT if terms.IF in heads and self.rows.bit_count() <= ROWS else 1)


class Means(NamedTuple):
    """What a search may build on."""

    library: Library
    learned: Sequence[str]
    guide: Guide | None = None
    letters: Container[str] = ()
    """Symbols that answers are made of."""


class Mixture(NamedTuple):
    """Says that the examples may follow several rules, of which the newest example's is sought."""

    alike: Sequence[int]
    """The few examples that are most like the newest, with that one first."""
    kinds: Sequence[Sequence[int]]
    """Groups that could share a rule. A program counts for a group up to its first mistake there."""


class Induction:
    """Searches in stages of growing work, and judges the finds on all the examples (newest first)."""

    def __init__(
        self, examples: Sequence[Example], means: Means, mixture: Mixture | None = None, as_text: bool = False
    ) -> None:
        """With `as_text`, phrases are not read as lists of words."""
        self.examples, self._means, self._mixture = examples, means, mixture
        self._classes = classes(examples)
        if not (mixture or as_text) and notation.are_phrases(examples):
            self.reading = notation.read_phrases(examples, means.library)
        else:
            self.reading = notation.read(
                examples, mixture.alike if mixture else (), means.library, means.letters
            )
        self._worth = answer_bits([answer for _, answer in examples])
        self._judged: dict[Term, Hypothesis] = {}
        self._branches: Finds = {}
        self._searches: dict[tuple[int, ...], Search] = {}
        self._survey: Survey | None = None
        self._surveyed = 0
        """The work of the stage in which that was made."""
        self._limit = 0
        self.work = READING_WORK * len(examples) * len(self.reading.problem.roots)

    @property
    def _first(self) -> Search | None:
        return next(iter(self._searches.values()), None)

    def ranked(self) -> list[Hypothesis]:
        return sorted(self._judged.values(), key=lambda each: -each.gain)

    def best(self) -> Hypothesis | None:
        return max(self._judged.values(), key=lambda each: each.gain, default=None)

    def rivals(self, best: Hypothesis) -> list[Term]:
        """Short programs that are right wherever the best is. Lists need none."""
        if self.reading.listing:
            return []
        parts = set(terms.nodes(best.program))
        for search in self._searches.values():
            for entry in search.bank.entries:
                if entry.rivals and entry.term in parts:
                    self.judge(terms.substitute(best.program, {entry.term: each}) for each in entry.rivals)
        equal = [
            each
            for each in self.ranked()
            if each.rows == best.rows and best.bits - 1 <= each.bits < best.bits + RIVAL_BITS
        ]
        return [each.program for each in equal if each.program != best.program][:MOST_RIVALS]

    def judge(self, programs: Iterable[Term]) -> None:
        for program in programs:
            if program not in self._judged:
                self._judge(program, self._means.library.bits(program))

    def _judge(self, program: Term, bits: float) -> Hypothesis:
        library = self._means.library
        function = library.compiled(program)
        right = [function(text) == answer for text, answer in self.examples]
        self.work += JUDGING_WORK + len(right) * (10 + library.unfolded(program)[0] // 2)
        rows, (worth, complete) = mask(right), self._explained(right)
        gain = worth - bits if rows else -math.inf
        if gain < 0 and not (complete or self._mixture):  # It is neither right nor short.
            gain -= MISTAKEN_BITS
        self._judged[program] = Hypothesis(program, rows, bits, gain, complete)
        if rows and (body := self.reading.body(program)) and body[0] != terms.IF:
            record(self._branches, rows, bits, body)
        return self._judged[program]

    def _explained(self, right: list[bool]) -> tuple[float, bool]:
        """What it is worth, in bits, to get those examples right, and whether nothing is left to explain."""
        if not self._mixture:
            worth = sum(compress(self._worth, right)) - math.log2(math.comb(len(right), sum(right)))
            return worth - MISTAKEN_BITS * (not all(right)), all(right)
        alike, kinds = self._mixture
        runs = [list(takewhile(right.__getitem__, kind)) for kind in kinds]
        worths = [
            sum(self._worth[row] for row in run) - math.log2(len(kinds)) * bool(at)
            for at, run in enumerate(runs)
        ]
        whole = any(len(run) == len(kind) >= notation.ALIGNED for run, kind in zip(runs, kinds, strict=True))
        return max(worths), whole or all(right[row] for row in alike)

    def run(self, budget: int) -> None:
        """Search until the best program leaves little hope of a shorter one, or the budget is spent."""
        if not budget or self._classify():
            return
        stage, best, found_at, self._limit = FIRST_STAGE, self.best(), 0, self.work + budget
        rows = self._choose(range(len(self.examples)))
        if self.reading.problem.kind == TEXTS:  # The answers' words may be put together from parts of words.
            plain = Induction(self.examples, self._means, as_text=True)
            plain.run(int(AS_TEXT * budget))
            self.judge(each.program for each in plain.ranked()[:FINALISTS])
            self.work += plain.work
        while self.work < self._limit and not (best and self.work >= max(2 * found_at, best.patience)):
            self._stage(rows, min(stage, max(self._limit - self.work, FIRST_STAGE)))
            if (newest := self.best()) and (
                not best or newest.gain > best.gain + 1 or newest.rows != best.rows
            ):
                found_at = self.work
            best, stage = newest, int(stage * GROWTH)

    def _classify(self) -> bool:
        """Try a decision list, if there are few answers. Says whether that settles it."""
        if len(self._classes) < 2:
            return False
        self.work += CLASSIFYING_WORK * len(self.examples)
        found = decision_list(self.examples, self._classes, self._means.library, self._means.letters)
        judged = found and self._judge(found.term, found.bits)
        return bool(judged and judged.complete and (judged.gain > 0 or len(self.examples) > 2 * ROWS))

    def _stage(self, rows: tuple[int, ...], work: int) -> None:
        count = len(self.examples)
        covered = max(
            self._branches, key=lambda rows: self._worth_of(rows) - self._branches[rows].bits, default=0
        )
        left = [row for row in range(count) if not covered >> row & 1]
        share = REMAINDER if not self._mixture and 0 < len(left) <= count - 2 else 0
        if len(self._classes) < 2 or count <= 2 * ROWS:
            self._search(rows, int((1 - share) * work))
            if share:
                self._search(self._choose(left), int(share * work))
        if count > 1 and not ((best := self.best()) and best.complete and best.gain > 5):
            self._deduce(work)
        self.work += work // 10  # A search that has run dry must end too.

    def _worth_of(self, rows: int) -> float:
        return sum(worth for row, worth in enumerate(self._worth) if rows >> row & 1)

    def _choose(self, rows: Sequence[int]) -> tuple[int, ...]:
        """The rows to search on: those that trouble most programs, and first one that tells much."""
        if self._mixture:
            return tuple(self._mixture.alike)
        targets, given = self.reading.problem.targets, self.reading.problem.roots[0].values
        rows = [
            row for row in rows if targets[row] or given[row]
        ] or rows  # Nothing from nothing needs no program.
        leaders = self.ranked()[:6]
        chosen = sorted(rows, key=lambda row: (row > 0, sum(each.rows >> row & 1 for each in leaders)))[:ROWS]

        def telling(row: int) -> float:
            return (
                min(size(targets[row]), 12) + min(size(given[row] or ()), 8) / 2 + len(set(targets[row])) / 20
            )

        chosen.sort(key=telling, reverse=True)
        if len(rows) > 3 and len(rows) % 2:
            # A program must be right on the first row to be found, and what it calls may fail on long lists.
            plain = [row for row in chosen if size(targets[row]) > 2]
            first = min(plain or chosen[:1], key=lambda row: size(given[row] or ()))
            chosen.sort(key=first.__ne__)
        return tuple(chosen)

    def _search(self, rows: tuple[int, ...], work: int) -> None:
        library, learned, guide, _ = self._means
        before = self._searches[rows].work if rows in self._searches else 0
        if not before:
            self._searches[rows] = Search(self.reading.problem.only(rows), library, learned, guide)
        search = self._searches[rows]
        search.run(work)
        self.work += search.work - before
        row_bits = sum(self._worth[row] for row in rows) / len(rows)
        finds = sorted(search.finds.items(), key=lambda each: each[1].bits - row_bits * each[0].bit_count())
        bodies = [*search.goals.solutions[-FINALISTS:], *(found.term for _, found in finds[:FINALISTS])]
        self.judge(map(self.reading.program, bodies))

    def _deduce(self, work: int) -> None:
        """Try the forms that need all the examples: recursion, tables and conditions."""
        problem, (library, learned, *_) = self.reading.problem, self._means
        if not self._survey or work > 4 * self._surveyed:
            if (
                problem.kind in (TEXT, TEXTS)
                and not self._classes
                and (not self._mixture or work > 8 * FIRST_STAGE)
            ):
                self._recurse(min(4 * work, max(self._limit - self.work, 4 * FIRST_STAGE)))
            effort = min(2 * work if self._classes else work // 2, MOST_SURVEY_WORK)
            self._survey, self._surveyed = Survey(problem, library, learned, effort), work
            self.work += self._survey.work + TABLES_WORK
            self._fit_tables(self._survey.entries)
        if self._first and self._first.pairing.relabelled:
            entries, self._first.pairing.relabelled = (
                sorted(self._first.pairing.relabelled, key=lambda entry: entry.bits)[:4],
                [],
            )
            columns = (
                tuple(library.compiled(each.term)(*row) for row in problem.arguments) for each in entries
            )
            self._fit_tables(
                [Known(e.term, e.kind, values, e.bits) for e, values in zip(entries, columns, strict=True)]
            )
        if self._classes or not self._mixture:
            self.judge(
                self.reading.program(terms.constant(each)) for each in self._classes if problem.kind == TEXT
            )
            before = self._survey.work
            lists = self._survey.decide(self._branches, sum(self._worth) / len(self._worth))
            self.work += self._survey.work - before
            self.judge(self.reading.program(each.term) for each in lists)

    def _fit_tables(self, keys: Sequence[Entry | Known]) -> None:
        """Some table fits almost anything, so one has to pay for itself."""
        for program in map(self.reading.program, tables.fit(keys, self.reading.problem)):
            if (
                program not in self._judged
                and self._judge(program, self._means.library.bits(program)).gain < -TABLE_SLACK
            ):
                del self._judged[program]

    def _recurse(self, work: int) -> None:
        problem = self.reading.problem
        root = next((each for each in problem.roots if each.kind == TEXT), None)
        if root and None not in root.values and len(problem.targets) > 3:
            joint = SPACE * any(SPACE in answer for _, answer in self.examples)
            meanings = [words(answer) if joint else tuple(answer) for _, answer in self.examples]
            sentences = [words(each) for each in root.values]
            parser = recursion.GrammarSearch(sentences, meanings)
            # Words that are taught alone are a strong sign of a language.
            taught = sum(len(each) == 1 for each in sentences) > 1 and not (self._mixture or self._survey)
            if grammar := parser.best(max(work, PARSING_WORK * taught)):
                self.judge([grammar.term(("words", root.term), joint)])
            self.work += parser.work
