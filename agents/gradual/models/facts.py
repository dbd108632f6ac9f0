"""The models that remember: the answer that a question had, and whole tables of such answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from agents.gradual.examples import Example, Proposal, quote, words
from agents.schemas import Saved, Schema

SCHEMA = Schema()
MOST_FACTS, MOST_ENTRIES, SHOWN_ENTRIES = 8_192, 1_024, 4
MOST_FORMS, TABLES_PER_FORM, LEAST_ENTRIES = 128, 12, 5
MOST_WORDS = 12  # A longer question is no table's.

Table = dict[bytes, bytes]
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

    def learn(self, example: Example, proposed: bytes | None, may_search: bool) -> None:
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
        return [f"remember {_show(dict(reversed(self.fresh.items())))}"]

    def get_state(self) -> Saved:
        return SCHEMA.stamped({"stale": dict(self.stale), "fresh": dict(self.fresh)})

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self.stale, self.fresh = dict(state["stale"]), dict(state["fresh"])


@dataclass
class Tables:
    """Proposes from an earlier table, or its inverse, that agrees with the facts since the last change."""

    present: dict[Form, Table] = field(default_factory=dict)
    shelf: dict[Form, list[Table]] = field(default_factory=dict)
    latest: Table = field(default_factory=dict)
    """A copy of the table last proposed from."""

    def propose(self, question: bytes) -> Proposal | None:
        for form, key in forms(question):
            if form in self.present and key not in self.present[form]:
                known = (table for tables in reversed(self.shelf.values()) for table in tables)
                table, agreed = _recall(self.present[form], known)
                if key in table:
                    self.latest = dict(table)
                    return Proposal(table[key], agreed / (agreed + 1))
        return None

    def learn(self, example: Example, proposed: bytes | None, may_search: bool) -> None:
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
            agreeing = (each for each in tables if len(each) < MOST_ENTRIES and _agreement(table, each) >= 0)
            if other := next(agreeing, None):
                other |= table
            elif len(table) >= LEAST_ENTRIES:
                tables = [table, *tables][:TABLES_PER_FORM]
            else:
                continue
            self.shelf.pop(form, None)
            self.shelf[form] = tables
        self.present = {}
        while len(self.shelf) > MOST_FORMS:
            del self.shelf[next(iter(self.shelf))]

    def explain(self) -> list[str]:
        return [f"recall the table {_show(self.latest)}"]

    def get_state(self) -> Saved:
        return SCHEMA.stamped(_copied(self.present, self.shelf, self.latest))

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self.present, self.shelf, self.latest = _copied(
            state["present"], state["shelf"], state["latest"]
        ).values()


def _copied(present: dict[Form, Table], shelf: dict[Form, list[Table]], latest: Table) -> Saved:
    return {
        "present": {form: dict(table) for form, table in present.items()},
        "shelf": {form: [*map(dict, tables)] for form, tables in shelf.items()},
        "latest": dict(latest),
    }


def _agreement(table: Table, other: Table) -> int:
    """How many entries they share, or -1 if they differ in one."""
    shared = [key for key in table if key in other]
    return len(shared) if all(table[key] == other[key] for key in shared) else -1


def _recall(table: Table, known: Iterable[Table]) -> tuple[Table, int]:
    """The known table, or inverse of one, that agrees most with `table` and nowhere differs; and how much."""
    clues, options = list(islice(table.items(), 4)), []
    for other in known:
        options += [other] * any(other.get(a) == b for a, b in clues)
        if any(other.get(b) == a for a, b in clues):
            options.append({b: a for a, b in other.items()})
    agreeing = [(each, agreed) for each in options if (agreed := _agreement(table, each)) > 0]
    return max(agreeing, key=lambda option: (option[1], len(option[0])), default=({}, 0))


def _show(table: Table) -> str:
    entries = [f"{quote(key)}: {quote(answer)}" for key, answer in islice(table.items(), SHOWN_ENTRIES)]
    more = [f"{len(table) - SHOWN_ENTRIES} more"] * (len(table) > SHOWN_ENTRIES)
    return f"{{{', '.join(entries + more)}}}"
