"""The model that answers by programs, searches for new ones when they fail, and keeps those that work."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from agents.gradual.examples import Example, Pair, Proposal
from agents.gradual.models.precedents import Precedents
from agents.gradual.synthesis import programs, tables
from agents.gradual.synthesis.bank import Skill
from agents.gradual.synthesis.fields import common_bytes
from agents.gradual.synthesis.operations import LIST, TEXT
from agents.gradual.synthesis.programs import ARGUMENT, FIELD, Program
from agents.gradual.synthesis.search import SHALLOW, Library, Search
from agents.gradual.synthesis.tables import Table

RECENT = 48  # Examples that a search sees, and after which a rule that has foretold nothing is dropped.
PROVEN = 5  # Answers that a rule has to foretell to become an operation.
MOST_RULES, MOST_SKILLS = 400, 32
LEAST_WORK, MOST_CREDIT = 50_000, 1_200_000  # Evaluations: for one search, and saved up for all.
HOPE = 300  # Examples.
USUAL = 80  # Bytes in a question.
LONGEST = 300  # No program is sought for a longer question or answer.


@dataclass(eq=False)
class Rule:
    program: Program
    cost: float
    born: int
    """The count of the examples before the first that it was tried on."""
    wins: int = 0
    """A bit for each example of the precedents that it explains."""
    foretold: int = 0
    failed: int = 0
    """How often the model proposed this rule's answer and was right, and how often wrong."""
    used: int = 0
    """The count of examples when it last explained one."""

    @property
    def proven(self) -> bool:
        return self.foretold >= PROVEN + self.failed

    @property
    def standing(self) -> float:
        """In nats, how much it is believed whatever the question."""
        return 0.5 * math.log((min(self.foretold, 20) + 1) / (self.failed + 1)) - 0.2 * min(self.cost, 8)


@dataclass
class Rules:
    reuse: bool
    rules: list[Rule] = field(default_factory=list)
    precedents: Precedents = field(default_factory=Precedents)
    skills: list[Skill] = field(default_factory=list)
    frequency: dict[int, int] = field(default_factory=dict)
    recent: list[Pair] = field(default_factory=list)
    """The newest first."""
    present: int = 0
    """How many of them came since the last change."""
    mistakes: list[bool] = field(default_factory=list)
    chosen: int | None = None
    """The rule behind the open proposal."""
    count: int = 0
    credit: int = MOST_CREDIT
    """The evaluations that searches may still spend."""

    def earn(self, work: int) -> None:
        """Add credit, the less the longer the present task has gone unlearned."""
        self.credit = min(self.credit + work * HOPE // max(self.present, HOPE), MOST_CREDIT)

    def propose(self, question: bytes) -> Proposal | None:
        for evidence, rule in self._ranked(question):
            if (answer := programs.answer(rule.program, question)) is not None:
                self.chosen = self.rules.index(rule)
                return Proposal(answer, 1 / (1 + math.exp(2 - evidence / 2)))
        return None

    def learn(
        self, example: Example, proposed: bytes | None, known: Callable[[], list[Table]] | None
    ) -> None:
        """Take in an example for which this model had `proposed` an answer.

        A mistake sets off a search, unless the `known` tables are left out.
        """
        question, answer = example.question, example.answer
        if answer is None or max(len(question), len(answer)) > LONGEST:
            return
        mistaken = proposed != answer
        winners = [rule for rule in self.rules if programs.answer(rule.program, question) == answer]
        if proposed is not None and self.chosen is not None:
            rule = self.rules[self.chosen]
            rule.failed += mistaken
            rule.foretold += not mistaken
            if rule.foretold == PROVEN + rule.failed and self.reuse:
                self._adopt(rule.program)
        self.chosen = None
        called = [rule for _, rule in self._ranked(question)[:1]] if mistaken else []

        self._record(question, answer, mistaken)
        search = self._search(winners, known()) if mistaken and known and self.credit > 0 else None
        found = search.best if search else None
        for rule in called:
            # Unless the search has a better idea, the rule that was called for may only lack an entry.
            better = search and found and search.gain > 0 and not tables.same_shape(found, rule.program)
            if not better and tables.complete(rule.program, question, answer):
                winners, found = [*winners, rule], None
        for rule in winners:
            rule.wins |= self.precedents.newest
            rule.used = self.count
        if search and found:
            self._add(found, search.cost)
        self._forget()

    def change(self) -> None:
        self.present = 0
        self.earn(MOST_CREDIT // 4)

    def explain(self) -> list[str]:
        """The rules that explain the latest examples, each for some that those before it do not."""
        left = latest = self.precedents.latest(min(self.present, RECENT // 2))
        lines = []
        used = [rule for rule in self.rules if rule.foretold]
        while left and used:
            rule = max(used, key=lambda rule: ((rule.wins & left).bit_count(), rule.foretold))
            if not rule.wins & left:
                break
            condition = self.precedents.describe(rule.wins & left, latest & ~rule.wins)
            lines.append(f"{condition}answer {programs.show(rule.program)}")
            left &= ~rule.wins
        return lines

    def _ranked(self, question: bytes) -> list[tuple[float, Rule]]:
        """The rules that have any claim to the question, each with its evidence, the strongest first."""
        similar = self.precedents.similar(question)
        rules = [rule for rule in self.rules if rule.wins & similar]
        evidence = self.precedents.weigh(
            question,
            [(rule.wins, self.precedents.latest(self.count - rule.born)) for rule in rules],
            common_bytes(self.frequency),
        )
        ranked = [(each + rule.standing, rule) for each, rule in zip(evidence, rules, strict=True)]
        return sorted(ranked, key=lambda entry: -entry[0])

    def _record(self, question: bytes, answer: bytes, mistaken: bool) -> None:
        if dropped := self.precedents.add(question):
            for rule in self.rules:
                rule.wins >>= dropped
        self.count += 1
        self.present += 1
        self.recent = [(question, answer), *self.recent[: RECENT - 1]]
        self.mistakes = [mistaken, *self.mistakes[: RECENT // 2 - 1]]
        for byte in answer[:1] + answer[-1:]:
            self.frequency[byte] = self.frequency.get(byte, 0) + 1

    def _search(self, winners: list[Rule], known: list[Table]) -> Search:
        """Search the deeper the more mistakes there have been of late."""
        mistakes = sum(self.mistakes)
        depth = SHALLOW + (mistakes > 3) + (mistakes > 6 and self.credit > MOST_CREDIT // 3)
        own = [table for rule in self.rules if rule.proven for table in programs.tables(rule.program)]
        fitting = [rule.program for rule in winners if rule.proven]
        library = Library(fitting, self.skills, [*own, *known] if self.reuse else [], self.frequency)
        effort = 1 + len(self.recent[0][0]) // USUAL  # Longer texts take longer to evaluate.
        budget = max(self.credit // 2, LEAST_WORK) // effort
        search = Search(self.recent[: self.present], self.recent[self.present :], library, budget)
        search.run(depth)
        self.credit -= search.bank.work * effort
        return search

    def _add(self, program: Program, cost: float) -> None:
        if any(rule.program == program for rule in self.rules):
            return
        ages = [age for age, pair in enumerate(self.recent) if programs.answer(program, pair[0]) == pair[1]]
        # What came before a change does not count against a rule that explains none of it.
        tried = (
            min(len(self.recent), self.present)
            if all(age < self.present for age in ages)
            else len(self.recent)
        )
        wins = sum(self.precedents.newest >> age for age in ages)
        self.rules.append(Rule(program, cost, self.count - tried, wins, used=self.count))

    def _adopt(self, program: Program) -> None:
        """Make an operation of a program, unless it is a mere field or holds a table."""
        nodes = list(programs.nodes(program))
        steps = sum(node[0] not in (FIELD, programs.CONSTANT) for node in nodes)
        if programs.tables(program) or not steps:
            return
        fields = list(dict.fromkeys(node for node in nodes if node[0] == FIELD))
        if 0 < len(fields) <= 3:
            body = programs.substitute(
                program, FIELD, fields, [(ARGUMENT, index) for index in range(len(fields))]
            )
            takes = tuple(TEXT if type(programs.evaluate(each, b"")) is bytes else LIST for each in fields)
            self.skills = list(dict.fromkeys([Skill(body, takes), *self.skills]))[:MOST_SKILLS]

    def _forget(self) -> None:
        self.rules = [
            rule
            for rule in self.rules
            if self.count - rule.used < RECENT
            or (self.reuse and rule.foretold > 1 + rule.failed and rule.wins)
        ]
        if len(self.rules) > MOST_RULES:
            self.rules.remove(min(self.rules[: -RECENT // 2], key=lambda rule: (rule.foretold, rule.used)))
