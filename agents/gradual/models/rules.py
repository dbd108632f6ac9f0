"""The model for questions of any wording: a pool of programs, chosen among by their precedents."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from agents.gradual.examples import Example, Pair, Proposal, words
from agents.gradual.models.precedents import Precedents
from agents.gradual.traits import outline, traits
from agents.gradual.workshop import LONGEST, Workshop
from agents.schemas import Saved, Schema
from agents.synthesis.language import terms
from agents.synthesis.language.terms import Term
from agents.synthesis.learning import repair
from agents.synthesis.learning.answers import is_derived
from agents.synthesis.learning.classification import LATEST, classes
from agents.synthesis.learning.induction import Mixture
from agents.synthesis.learning.notation import ALIGNED

SCHEMA = Schema()
RECENT = 48  # Examples that a search sees, and after which a rule that has foretold nothing is dropped.
RECENT_OF_CLASSES = 200  # The same where there are few answers.
PROVEN = 5  # Answers that a rule has to foretell to become an operation.
MOST_RULES, MOST_OPERATIONS = 128, 64
# Work, in multiples of the setting `search_rate`: for any search, for each recent mistake, and saved up.
LEAST_WORK, MISTAKE_WORK, MOST_CREDIT = 100, 400, 40_000
FULL_PAY = 300  # Examples. A task that has gone unlearned for longer earns ever less work.
ALIKE = 0.6  # The share of its outline that an example from before a change must have to count.
NEARLY = 0.8  # An example is searched on if it has this share of the likeness of the most alike.
SLACK = 8.0  # A program is worth a try if it is at most so many bits longer than what it explains.
STEADY = 20  # A trait that so many questions in a row have had marks their task.


@dataclass(eq=False)
class Rule:
    program: Term
    bits: float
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
        return 0.5 * math.log((min(self.foretold, 20) + 1) / (self.failed + 1)) - min(self.bits, 40) / 25


class Rules:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._rate = workshop, workshop.settings.search_rate
        workshop.holders.append(self)
        self._rules: list[Rule] = []
        self._precedents = Precedents()
        self._recent: list[Pair] = []
        """The newest first."""
        self._present = 0
        """How many of them came since the last change."""
        self._mistakes: list[bool] = []
        self._chosen: int | None = None
        """The rule behind the open proposal."""
        self._count = 0
        self._credit = MOST_CREDIT * self._rate
        """The work that searches may still spend."""

    def propose(self, question: bytes) -> Proposal | None:
        for evidence, rule in self._ranked(question) if len(question) <= LONGEST else ():
            if (answer := self._workshop.answer(rule.program, question)) is not None:
                self._chosen = self._rules.index(rule)
                return Proposal(answer, 1 / (1 + math.exp(2 - evidence / 2)))
        return None

    def fitting(self, pair: Pair) -> list[Term]:
        """The programs that explain the newest example, if it is this one."""
        newest = self._precedents.latest(1) if self._recent[:1] == [pair] else 0
        return [rule.program for rule in self._rules if rule.wins & newest and rule.foretold]

    def learn(self, example: Example, proposed: bytes | None, may_search: bool) -> None:
        question, answer, workshop = example.question, example.answer, self._workshop
        chosen, self._chosen = self._chosen, None
        if answer is None or max(len(question), len(answer)) > LONGEST:
            return
        mistaken, text, wanted = proposed != answer, *workshop.decode([(question, answer)])[0]
        winners = [rule for rule in self._rules if workshop.library.compiled(rule.program)(text) == wanted]
        called = [rule for _, rule in self._ranked(question)[:1]] if mistaken else []
        self._record(question, answer, mistaken)
        if proposed is not None and chosen is not None:
            rule = self._rules[chosen]
            rule.failed += mistaken
            rule.foretold += not mistaken
            if rule.foretold == PROVEN + rule.failed and not mistaken and may_search:
                self._adopt(rule)

        found, gain = self._search(winners) if mistaken and may_search and not example.right else (None, 0)
        # Unless the search has a better idea, the rule that was called for may only lack an entry.
        for rule in called:
            bettered = found and gain > 0 and _shape(found) != _shape(rule.program)
            may_lack = not bettered and _shape(rule.program) != rule.program
            if may_lack and (
                tables := repair.complete_tables(rule.program, (text, wanted), workshop.library)
            ):
                rule.program = terms.substitute(rule.program, tables)
                winners, found = [*winners, rule], None
        for rule in winners:
            rule.wins |= self._precedents.newest
            rule.used = self._count
        if found:
            self.offer(found)
        self._forget()

    def change(self) -> None:
        self._present = 0
        self._earn(MOST_CREDIT // 4)

    def offer(self, program: Term) -> None:
        """Take a program into the pool."""
        if any(rule.program == program for rule in self._rules):
            return
        recent = self._recent[:RECENT]
        ages = [age for age, pair in enumerate(recent) if self._workshop.answer(program, pair[0]) == pair[1]]
        # What came before a change does not count against a rule that explains none of it.
        tried = min(len(recent), self._present) if all(age < self._present for age in ages) else len(recent)
        wins = sum(self._precedents.newest >> age for age in ages)
        bits = self._workshop.library.bits(program)
        self._rules.append(Rule(program, bits, self._count - tried, wins, used=self._count))

    def rewrite(self, change: Callable[[Term], Term]) -> None:
        for rule in self._rules:
            rule.program = change(rule.program)

    def explain(self) -> list[str]:
        """The rules that explain the latest examples, each for some that those before it do not."""
        left = latest = self._precedents.latest(min(self._present, RECENT // 2))
        lines = []
        used = [rule for rule in self._rules if rule.foretold]
        while left and used:
            rule = max(used, key=lambda rule: ((rule.wins & left).bit_count(), rule.foretold))
            if not rule.wins & left:
                break
            condition = self._precedents.describe(rule.wins & left, latest & ~rule.wins)
            lines.append(f"{condition}answer = {self._workshop.show(rule.program)}")
            left &= ~rule.wins
        if not lines and self._chosen is not None:
            return [f"answer = {self._workshop.show(self._rules[self._chosen].program)}"]
        return lines

    def _ranked(self, question: bytes) -> list[tuple[float, Rule]]:
        """The rules that have any claim to the question, each with its evidence, the strongest first."""
        similar = self._precedents.similar(question)
        rules = [rule for rule in self._rules if rule.wins & similar]
        records = [(rule.wins, self._precedents.latest(self._count - rule.born)) for rule in rules]
        evidence = self._precedents.weigh(question, records, self._workshop.letters())
        ranked = [(each + rule.standing, rule) for each, rule in zip(evidence, rules, strict=True)]
        return sorted(ranked, key=lambda entry: -entry[0])

    def _earn(self, work: int) -> None:
        self._credit = min(
            self._credit + self._rate * work * FULL_PAY // max(self._present, FULL_PAY),
            MOST_CREDIT * self._rate,
        )

    def _record(self, question: bytes, answer: bytes, mistaken: bool) -> None:
        stuck = self._present >= STEADY and sum(self._mistakes) > STEADY / 2
        if stuck and self._precedents.breaks_with(question, STEADY):
            self.change()
            self._mistakes = []
        if dropped := self._precedents.add(question):
            for rule in self._rules:
                rule.wins >>= dropped
        self._count += 1
        self._present += 1
        self._earn(len(question) + len(answer))
        self._recent = [(question, answer), *self._recent[: RECENT_OF_CLASSES - 1]]
        self._mistakes = [mistaken, *self._mistakes[: RECENT // 2 - 1]]

    def _search(self, winners: list[Rule]) -> tuple[Term | None, float]:
        """The best program and its gain. The more mistakes there have been of late, the longer the search."""
        workshop, mistakes = self._workshop, sum(self._mistakes[: self._present])
        usual = [*map(workshop.alphabet.encode, classes(workshop.decode(self._recent[:LATEST])))]
        examples, alike = _relevant(self._recent, self._present, usual)
        budget = min(self._credit // 2, self._rate * MISTAKE_WORK * max(mistakes, (mistakes - 3) ** 2))
        if not is_derived(workshop.decode(examples[row] for row in alike)):
            budget = 0
        mixture = None if len(usual) > 1 and len(examples) > ALIGNED else Mixture(alike, _kinds(examples))
        candidates = [rule.program for rule in winners if rule.proven]
        induction = workshop.induce(examples, candidates, max(budget, self._rate * LEAST_WORK), mixture)
        self._credit -= induction.work
        best = next((each for each in induction.ranked() if each.rows & 1), None)
        return (best.program, best.gain) if best and best.gain > -SLACK else (None, 0)

    def _adopt(self, rule: Rule) -> None:
        """Learn from a rule, and make an operation of it named after a word that all its questions have."""
        workshop = self._workshop
        pairs = [
            pair
            for age, pair in enumerate(self._recent[:RECENT])
            if age == 0 or rule.wins & self._precedents.newest >> age
        ]
        if rule.program[0] in (terms.CONSTANT, terms.FIELD):
            return
        workshop.study(rule.program, pairs)
        shared = [
            word for word in words(pairs[0][0]) if all(word in words(question) for question, _ in pairs)
        ]
        steps = sum(bool(terms.parts(node)) and node[0] != terms.FIELD for node in terms.nodes(rule.program))
        if steps > 1 and sum(" " in name for name in workshop.library.definitions) < MOST_OPERATIONS:
            stem = workshop.title(max(shared, key=len).decode("latin-1")) if shared else "rule"
            workshop.define(workshop.fresh_name(stem), rule.program, pairs)

    def _forget(self) -> None:
        reuse = self._workshop.settings.reuse
        self._rules = [
            rule
            for rule in self._rules
            if self._count - rule.used < RECENT or (reuse and rule.foretold > 1 + rule.failed and rule.wins)
        ]
        while len(self._rules) > MOST_RULES:
            self._rules.remove(min(self._rules[: -RECENT // 2], key=lambda rule: (rule.foretold, rule.used)))

    def get_state(self) -> Saved:
        return SCHEMA.stamped(
            {
                "rules": [
                    (r.program, r.bits, r.born, r.wins, r.foretold, r.failed, r.used) for r in self._rules
                ],
                "traits": dict(self._precedents.having),
                "precedents": self._precedents.count,
                "recent": list(self._recent),
                "present": self._present,
                "mistakes": list(self._mistakes),
                "chosen": self._chosen,
                "count": self._count,
                "credit": self._credit,
            }
        )

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self._rules = [Rule(*each) for each in state["rules"]]
        self._precedents = Precedents(dict(state["traits"]), state["precedents"])
        self._recent, self._mistakes = list(state["recent"]), list(state["mistakes"])
        self._present, self._chosen = state["present"], state["chosen"]
        self._count, self._credit = state["count"], state["credit"]


def _relevant(recent: list[Pair], present: int, usual: list[bytes | None]) -> tuple[list[Pair], list[int]]:
    """The examples that may follow the same rule as the newest, and the places of the few most like it."""
    # A long word is likelier to be a keyword.
    own = {trait: len(trait[1]) if trait[0] == "word" else 3 for trait in outline(recent[0][0])}
    likeness: dict[bytes, float] = {}
    examples = []
    for age, (question, answer) in enumerate(recent):
        if question not in likeness and (age < RECENT or answer in usual):
            share = sum(own.get(trait, 0) for trait in outline(question)) / sum(own.values())
            if age < present or share >= ALIKE:
                likeness[question] = share * 0.995**age
                examples.append((question, answer))
    scores = list(likeness.values())
    others = sorted(range(1, len(scores)), key=lambda row: -scores[row])[: ALIGNED - 1]
    return examples, [0, *(row for row in others if scores[row] >= NEARLY * scores[others[0]])]


def _kinds(examples: list[Pair]) -> list[tuple[int, ...]]:
    """All the examples, and then those that have each trait of the first."""
    having = [set(traits(question)) for question, _ in examples]
    groups = (
        tuple(row for row, each in enumerate(having) if not trait or trait in each)
        for trait in [(), *traits(examples[0][0])]
    )
    return list(dict.fromkeys(groups))


def _shape(program: Term) -> Term:
    """With its tables emptied."""
    return terms.substitute(
        program, {node: terms.table({}) for node in terms.nodes(program) if node[0] == terms.TABLE}
    )
