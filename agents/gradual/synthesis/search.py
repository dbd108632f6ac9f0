"""The search for the program that best explains the newest example, and others of its kind."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from agents.gradual.examples import Pair
from agents.gradual.synthesis import fields, programs, table_search
from agents.gradual.synthesis.assembly import assemble
from agents.gradual.synthesis.bank import Bank, Skill
from agents.gradual.synthesis.operations import NUMBER, TEXT, TRUTH
from agents.gradual.synthesis.programs import Program
from agents.gradual.synthesis.tables import Table
from agents.gradual.traits import Trait, outline, traits

ALIGNED = 6  # Examples on which every program is evaluated. The others only judge the finalists.
ALIKE = 0.6  # The share of its outline that an example from before a change must have to count.
BITS_PER_COST = 3.0  # Each unit of cost makes about eight times as many programs.
CONDITION_BITS = 3.0  # For naming the trait to which a program is confined.
SLACK = 8.0  # A program is worth a try if it is at most so many bits longer than what it explains.
COMPLETE = 4  # A program that explains all of so many examples of a kind ends the search.
SHALLOW, SIMPLE = 3, 5.5  # A search goes past that depth when it is told to, or has nothing of that cost.


class Library(NamedTuple):
    """What the agent has learned, that a search can build on."""

    programs: Sequence[Program]
    """Those that have worked, and explain the newest example."""
    skills: Sequence[Skill]
    tables: Sequence[Table]
    frequency: Mapping[int, int]
    """How often each byte has opened or closed an answer."""


class Search:
    """Seeks the program that saves most bits: those of the answers that it explains, less its own.

    A program counts for the examples that share some trait with the newest, back to the first that it
    gets wrong. So a lucky hit on another kind of question earns nothing.
    """

    def __init__(
        self, present: Sequence[Pair], earlier: Sequence[Pair], library: Library, budget: int
    ) -> None:
        """Examples run from the newest to the oldest. The `earlier` ones came before something changed."""
        self.library = library
        self.recent, self.near = _relevant(present, earlier)
        self.questions, self.answers = zip(*self.near, strict=True)
        self.bank = Bank(self.questions, budget)
        kinds = _kinds(self.recent)
        self.kinds = list(dict.fromkeys(kinds.values()))
        self.commands = [
            kind for trait, kind in kinds.items() if not trait or (trait[0] == "word" and len(trait[1]) > 2)
        ]
        """The kinds that one program is likely to explain whole."""
        worth = table_search.worth([answer for _, answer in self.recent])
        self.bits = [worth(answer) for _, answer in self.recent]
        self.best: Program | None = None
        self.gain, self.cost = -SLACK, math.inf
        self.complete = False
        """Whether the best program explains every example of a kind."""

    def run(self, depth: int) -> Program | None:
        """The best program found. Its pieces cost at most `depth` each, or one more if no simple one fits."""
        bank, wanted = self.bank, self.answers[0]
        self._judge((program, 2.0) for program in self.library.programs)
        for field in sorted(
            fields.fields(self.questions, self.library.frequency), key=lambda field: field[2]
        ):
            bank.add_field(*field)
        for text in fields.constants(self.questions, self.answers):
            bank.add_constant(text, TEXT, 1)
        for skill in self.library.skills:
            bank.add_skill(skill, wanted)

        # An answer with bytes from nowhere comes from a table, which no deeper search would find.
        others = self.answers[1:3]
        derived = all(byte in self.questions[0] or any(byte in each for each in others) for byte in wanted)
        for cost in range(2, max(depth, SHALLOW + 1) + 1):
            if cost > SHALLOW and not (derived and others and (cost <= depth or self.cost > SIMPLE)):
                break
            bank.grow(cost - 1)
            # Single bytes are found everywhere, so only cheap programs may give one as a part.
            bank.probe(cost, wanted, least=1 if cost <= SHALLOW else min(2, len(wanted)))
            self._judge(assemble(bank.terms[TEXT], self.answers))
            if self.complete:
                return self.best
        self._fit_tables(depth)
        return self.best

    def _judge(self, finalists: Iterable[tuple[Program, float]]) -> None:
        for program, cost in finalists:
            self.bank.work += 4 * len(self.recent)
            right = [programs.answer(program, question) == answer for question, answer in self.recent]
            for rank, kind in enumerate(self.kinds):
                run = next((place for place, index in enumerate(kind) if not right[index]), len(kind))
                bits = sum(self.bits[index] for index in kind[:run]) - CONDITION_BITS * bool(rank)
                self._offer(
                    program,
                    cost,
                    bits,
                    complete=run == len(kind) >= min(COMPLETE, len(self.recent)) and kind in self.commands,
                )

    def _offer(self, program: Program, cost: float, bits: float, complete: bool = False) -> None:
        if (gain := bits - BITS_PER_COST * cost) > self.gain:
            self.best, self.gain, self.cost, self.complete = program, gain, cost, complete and gain > 0

    def _fit_tables(self, depth: int) -> None:
        bank, budget = self.bank, self.bank.budget // 2
        answers = [answer for _, answer in self.recent[:8]]
        if len(answers) > 3 and len(set(answers)) <= 0.7 * len(answers):  # So few call for a count or a test.
            bank.budget = bank.work + budget
            bank.grow(SHALLOW, (TRUTH, NUMBER))
            for cost in range(SHALLOW + 1, depth + 1):
                bank.grow(cost, (TRUTH,) if len(set(answers)) <= 2 else (NUMBER,))
        bank.budget = bank.work + budget
        # A kind that is a run of the newest examples adds nothing: a fit ends at the first that differs.
        kinds = [kind for kind in self.kinds[1:] if len(kind) > 2 and kind != self.kinds[0][: len(kind)]]
        groups = [[self.recent[index] for index in kind] for kind in [self.kinds[0], *kinds[:3]]]
        for fitted in table_search.search(bank, self.answers, groups, self.library.tables):
            # Some table fits almost anything, so one that does not pay for itself is not tried.
            if fitted.bits > BITS_PER_COST * fitted.cost - CONDITION_BITS:
                self._offer(*fitted)


def _relevant(present: Sequence[Pair], earlier: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """The examples that may follow the same rule as the first, and the few of them most like it."""
    own = set(outline(present[0][0]))
    likeness: dict[bytes, float] = {}
    recent = []
    for age, (question, answer) in enumerate([*present, *earlier]):
        share = len(own.intersection(outline(question))) / len(own)
        if question not in likeness and (age < len(present) or share >= ALIKE):
            likeness[question] = share * 0.98**age
            recent.append((question, answer))
    others = sorted(recent[1:], key=lambda pair: -likeness[pair[0]])[: ALIGNED - 1]
    return recent, [recent[0], *(pair for pair in others if likeness[pair[0]] >= likeness[others[0][0]] / 2)]


def _kinds(recent: list[Pair]) -> dict[Trait, tuple[int, ...]]:
    """All the examples, and then those that have each trait of the first, the words first."""
    having = [set(traits(question)) for question, _ in recent]
    return {
        trait: tuple(index for index, each in enumerate(having) if not trait or trait in each)
        for trait in [(), *traits(recent[0][0])]
    }
