"""The models that remember: the answer that a question had, and whole tables of such answers."""

from dataclasses import dataclass, field

from agents.gradual.examples import Example, Proposal, words
from agents.gradual.synthesis.programs import show_table
from agents.gradual.synthesis.tables import MOST_ENTRIES, Table, extend, recall

MOST_FACTS = 8_192
MOST_FORMS, TABLES_PER_FORM, LEAST_ENTRIES = 128, 12, 5
MOST_WORDS = 12  # A longer question is no table's.

Form = tuple[bytes, ...]
"""The words of a question, with an empty one in place of the key."""


def forms(question: bytes) -> list[tuple[Form, bytes]]:
    """Each way to see the question as a form and a key."""
    found = words(question)
    if len(found) > MOST_WORDS:
        return []
    return [((*found[:index], b"", *found[index + 1 :]), key) for index, key in enumerate(found)]


@dataclass
class Facts:
    """Proposes what last answered the very question. Facts from before the last change are stale."""

    stale: dict[bytes, bytes] = field(default_factory=dict)
    fresh: dict[bytes, bytes] = field(default_factory=dict)

    def propose(self, question: bytes) -> Proposal | None:
        for facts, evidence in ((self.fresh, 1), (self.stale, 0)):
            if question in facts:
                return Proposal(facts[question], evidence)
        return None

    def contradicts(self, example: Example) -> bool:
        fact = self.fresh.get(example.question)
        return (
            fact is not None
            and not example.right
            and (fact == example.said or example.answer not in (None, fact))
        )

    def learn(self, example: Example) -> None:
        if example.answer is not None:
            self.fresh[example.question] = example.answer
        elif self.stale.get(example.question) == example.said:
            self.stale.pop(example.question, None)
        if len(self.fresh) > MOST_FACTS:
            self.change()

    def change(self) -> None:
        for question, answer in self.fresh.items():
            self.stale.pop(question, None)
            self.stale[question] = answer
        self.fresh = {}
        while len(self.stale) > MOST_FACTS:
            del self.stale[next(iter(self.stale))]

    def explain(self) -> list[str]:
        return [f"remember {show_table(dict(reversed(self.fresh.items())))}"]


@dataclass
class Tables:
    """Proposes from an earlier table, or its inverse, that agrees with the facts since the last change."""

    present: dict[Form, Table] = field(default_factory=dict)
    shelf: dict[Form, list[Table]] = field(default_factory=dict)
    latest: Table = field(default_factory=dict)
    """A copy of the table last proposed from."""

    def known(self) -> list[Table]:
        return [table for tables in reversed(self.shelf.values()) for table in tables]

    def propose(self, question: bytes) -> Proposal | None:
        for form, key in forms(question):
            if form in self.present and key not in self.present[form]:
                table, agreed = recall(self.present[form], self.known())
                if key in table:
                    self.latest = dict(table)
                    return Proposal(table[key], agreed / (agreed + 1))
        return None

    def learn(self, example: Example) -> None:
        if example.answer is not None:
            for form, key in forms(example.question):
                if len(table := self.present.setdefault(form, {})) < MOST_ENTRIES:
                    table[key] = example.answer
        if len(self.present) > MOST_FACTS:
            self.change()

    def change(self) -> None:
        """Shelve the present tables. One that does not contradict an earlier one of its form completes it."""
        for form, table in self.present.items():
            tables = self.shelf.get(form, [])
            if not any(extend(other, list(table.items())) for other in tables):
                if len(table) < LEAST_ENTRIES:
                    continue
                tables = [table, *tables][:TABLES_PER_FORM]
            self.shelf.pop(form, None)
            self.shelf[form] = tables
        self.present = {}
        while len(self.shelf) > MOST_FORMS:
            del self.shelf[next(iter(self.shelf))]

    def explain(self) -> list[str]:
        return [f"recall the table {show_table(self.latest)}"]
