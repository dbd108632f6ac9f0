"""The model that answers by programs, searches for new ones when they fail, and keeps those that work."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.gradual.examples import Example, Proposal
from agents.gradual.models.precedents import Precedents
from agents.gradual.synthesis import programs, tables
from agents.gradual.synthesis.bank import Skill
from agents.gradual.synthesis.operations import LIST, TEXT
from agents.gradual.synthesis.programs import ARGUMENT, FIELD, Program
from agents.gradual.synthesis.search import Library, search
from agents.gradual.synthesis.tables import Pair, Table

RECENT = 48  # Examples that a search sees, and after which a rule that has foretold nothing is dropped.
PROVEN = 5  # Answers that a rule has to foretell to become an operation.
MOST_RULES, MOST_SKILLS = 400, 32
LEAST_WORK, MOST_WORK = 6_000, 600_000  # Evaluations for one search.
LONGEST = 300  # No program is sought for a longer question or answer.


@dataclass
class Rule:
    program: Program
    wins: int = 0
    """A bit for each example of the precedents that it explains."""
    foretold: int = 0
    """How many of those came after it was found."""
    used: int = 0
    """The count of examples when it last explained one."""


@dataclass
class Rules:
    reuse: bool
    rules: list[Rule] = field(default_factory=list)
    precedents: Precedents = field(default_factory=Precedents)
    skills: list[Skill] = field(default_factory=list)
    frequency: dict[int, int] = field(default_factory=dict)
    recent: list[Pair] = field(default_factory=list)
    """The newest first."""
    mistakes: list[bool] = field(default_factory=list)
    count: int = 0
    credit: int = MOST_WORK
    """The evaluations that searches may still spend."""

    def earn(self, work: int) -> None:
        self.credit = min(self.credit + work, 2 * MOST_WORK)

    def propose(self, question: bytes) -> Proposal | None:
        answers = self._answers(question, self._candidates(question))
        answers.pop(None, None)
        if not answers:
            return None
        answer, evidence = self.precedents.choose(question, answers)
        return None if answer is None else Proposal(answer, evidence)

    def learn(self, example: Example, proposed: bytes | None, known: Sequence[Table]) -> None:
        """Take in an example for which this model had `proposed` an answer."""
        question, answer = example.question, example.answer
        if answer is None or max(len(question), len(answer)) > LONGEST:
            return
        mistaken = proposed != answer
        candidates = self.rules if mistaken else self._candidates(question)
        winners = [rule for rule in candidates if programs.answer(rule.program, question) == answer]
        for rule in winners:
            rule.foretold += 1
            if rule.foretold == PROVEN and self.reuse:
                self._adopt(rule.program)
        grown = mistaken and self._complete_table(question, answer)

        self._record(question, answer, mistaken)
        for rule in [*winners, *([grown] if grown else [])]:
            rule.wins |= self.precedents.newest
            rule.used = self.count
        if mistaken and not (grown and grown.foretold and not winners):
            self._search(known)
        self._forget()

    def explain(self) -> list[str]:
        """The rules that explain the latest examples, each for some that those before it do not."""
        left, lines = self.precedents.latest(RECENT // 2), []
        while left and self.rules:
            rule = max(self.rules, key=lambda rule: ((rule.wins & left).bit_count(), rule.foretold))
            if not rule.wins & left:
                break
            condition = self.precedents.describe(
                rule.wins & left, self.precedents.latest(RECENT // 2) & ~rule.wins
            )
            lines.append(f"{condition}answer {programs.show(rule.program)}")
            left &= ~rule.wins
        return lines

    def _candidates(self, question: bytes) -> list[Rule]:
        similar = self.precedents.similar(question)
        return [rule for rule in self.rules if rule.wins & similar]

    def _answers(self, question: bytes, rules: list[Rule]) -> dict[bytes | None, int]:
        """Each answer, with the examples that its rules explain."""
        answers: dict[bytes | None, int] = {}
        for rule in rules:
            answer = programs.answer(rule.program, question)
            answers[answer] = answers.get(answer, 0) | rule.wins
        return answers

    def _complete_table(self, question: bytes, answer: bytes) -> Rule | None:
        """If the rule that this question calls for lacks entries, add them, and return the rule."""
        candidates = self._candidates(question)
        if not any(programs.tables(rule.program) for rule in candidates):
            return None
        index, _ = self.precedents.choose(question, dict(enumerate(rule.wins for rule in candidates)))
        rule = candidates[index]
        for table in programs.tables(rule.program):
            size = len(table)
            if tables.extend(table, tables.entries(rule.program, question, answer)) and len(table) > size:
                return rule
        return None

    def _record(self, question: bytes, answer: bytes, mistaken: bool) -> None:
        if dropped := self.precedents.add(question):
            for rule in self.rules:
                rule.wins >>= dropped
        self.count += 1
        self.recent = [(question, answer), *self.recent[: RECENT - 1]]
        self.mistakes = [mistaken, *self.mistakes[: RECENT // 2 - 1]]
        for byte in answer:
            self.frequency[byte] = self.frequency.get(byte, 0) + 1

    def _search(self, known: Sequence[Table]) -> None:
        """Search the deeper the more mistakes there have been of late."""
        if self.credit < LEAST_WORK:
            return
        mistakes = sum(self.mistakes)
        depth = 3 + (mistakes > 1) + (mistakes > 4 and self.credit >= MOST_WORK)
        own = [
            table for rule in self.rules if rule.foretold >= PROVEN for table in programs.tables(rule.program)
        ]
        library = Library(self.skills, [*own, *known] if self.reuse else [], self.frequency)
        program, work = search(self.recent, library, depth, min(self.credit, MOST_WORK))
        self.credit -= work
        rule = next((rule for rule in self.rules if rule.program == program), None)
        if rule is None:
            self.rules.append(rule := Rule(program))
        rule.used = self.count
        for age, (question, answer) in enumerate(self.recent):
            if programs.answer(program, question) == answer:
                rule.wins |= self.precedents.newest >> age

    def _adopt(self, program: Program) -> None:
        """Make an operation of a program, unless it is a single one already or holds a table."""
        nodes = list(programs.nodes(program))
        steps = sum(node[0] not in (FIELD, programs.CONSTANT) for node in nodes)
        if programs.tables(program) or steps < 2:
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
            if self.count - rule.used < RECENT or (self.reuse and rule.foretold > 2 and rule.wins)
        ]
        if len(self.rules) > MOST_RULES:
            self.rules.remove(min(self.rules[: -RECENT // 2], key=lambda rule: (rule.foretold, rule.used)))
