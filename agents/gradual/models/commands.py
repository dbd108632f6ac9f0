"""The model for questions that open with a name: each name is a command, with a program of its own."""

import math
from collections.abc import Callable
from itertools import pairwise

from agents.gradual.examples import Example, Pair, Proposal
from agents.gradual.models import repairs
from agents.gradual.models.command import HOPELESS, PROVEN, Command, name_of, restored
from agents.gradual.models.rules import Rules
from agents.gradual.workshop import LONGEST, Workshop
from agents.schemas import Saved, Schema
from agents.synthesis.language import terms
from agents.synthesis.language.terms import Term
from agents.synthesis.learning.answers import is_derived
from agents.synthesis.learning.classification import classes
from agents.synthesis.learning.induction import Hypothesis
from agents.synthesis.learning.notation import fields_of

SCHEMA = Schema()
MOST_UNPROVEN = 256  # Names that are kept without a program that has proved right.
RIVALS = 16  # Programs kept beside the best, until that is beyond doubt.
NEAR = 24  # The programs that are nearly right, of which the shortest may be mended.
MENDING_BITS = 3  # By so much a repair is preferred to a roundabout program of the same length.
SOUND_GAIN = 10  # Bits that a program must save before its tables are given entries without a search.
OVERRULING, GUESS = 2.5, -0.5  # The evidence of a sound program, and of any other.

# Work, in multiples of the setting `search_rate`.
DEEPENING = {1: 4_000, 2: 13_000, 3: 26_000, 5: 70_000, 8: 280_000, 13: 400_000}
"""The numbers of examples at which a search goes deeper, each with the work that a lesson may have had."""
VARIETY_WORK = 5_000  # And at most this for each distinct pair of symbols: dull data hold little to find.
MISTAKE_WORK, SHALLOW_WORK = 1_500, 150  # In any case: after a mistake, and where a deep search is no use.
# For each new name, and what may be saved up or owed. These bound the mean.
EARNED, MOST_SAVED, MOST_DEBT = 35_000, 4_000_000, 10_000


class Commands:
    def __init__(self, workshop: Workshop, rules: Rules) -> None:
        self._workshop, self._rules, self._rate = workshop, rules, workshop.settings.search_rate
        workshop.holders.append(self)
        self._commands: dict[str, Command] = {}
        self._asked = ""
        """The name in the latest question."""
        self._run = ("", 0)
        """The name in the latest example, and how many in a row have had it."""
        self._credit = MOST_SAVED * self._rate

    def takes_charge(self, question: bytes) -> bool:
        """Whether to search here, and not among the rules: the teacher seems to be teaching by names."""
        name, (last, run) = name_of(question), self._run
        if not (command := self._commands.get(name)):
            return bool(name and last) and run >= PROVEN
        unbroken = name == last and run >= len(command.examples)
        return not (command.retired or command.is_upset) and (command.proven or unbroken)

    def propose(self, question: bytes) -> Proposal | None:
        self._asked = name_of(question)
        command = self._commands.get(self._asked)
        if not command or command.retired or not command.programs:
            return None
        answer = self._workshop.predict(command.programs, question, command.examples)
        evidence = GUESS if not command.is_sound else OVERRULING if self.takes_charge(question) else 1
        return None if answer is None else Proposal(answer, evidence)

    def learn(self, example: Example, proposed: bytes | None, may_search: bool) -> None:
        question, answer, workshop = example.question, example.answer, self._workshop
        name, in_charge = name_of(question), self.takes_charge(question)
        self._run = (name, 1 + self._run[1] * (name == self._run[0]))
        if not name or answer is None or len(answer) > LONGEST:
            return
        if (command := self._commands.get(name) or self._admit(name)).retired:
            return
        right = bool(command.programs) and workshop.answer(command.programs[0], question) == answer
        command.record((question, answer), right, workshop)
        if right:
            command.gain += len(answer) + 1  # A low estimate, until a search takes it again.
            if (
                may_search
                and in_charge
                and len(command.examples) in DEEPENING
                and command.spent < command.patience
            ):
                self._relearn(name, command, self._allowance(command))
            if command.foretold >= PROVEN and (command.foretold == PROVEN or not command.proven):
                self._prove(name, command)
        elif not command.retired:
            if command.gain >= SOUND_GAIN and repairs.add_entries(
                command.programs[0], (question, answer), workshop
            ):
                return
            searching = may_search and (in_charge or command.proven) and not example.right
            self._relearn(name, command, self._allowance(command) if searching else 0)

    def reconsider(self, question: bytes) -> None:
        """Search again for the question's command, since the language has gained a meaning."""
        if command := self._commands.get(name := name_of(question)):
            command.retired, command.mistakes, command.spent = False, 0, 0
            self._relearn(name, command, MISTAKE_WORK * self._rate)

    def change(self) -> None:
        """A command keeps its meaning."""

    def rewrite(self, change: Callable[[Term], Term]) -> None:
        for command in self._commands.values():
            command.programs = [*map(change, command.programs)]
            command.sure = command.sure and change(command.sure)

    def explain(self) -> list[str]:
        """The latest command, after the unnamed pieces that it calls."""
        command, workshop = self._commands.get(self._asked), self._workshop
        if not command or not command.programs:
            return []
        program, definitions = command.programs[0], workshop.library.definitions
        if self._asked in definitions and command.complete:  # Compression may have shortened that.
            body = definitions[self._asked].body
            program = (
                body
                if len(fields_of(program)) == 1 and terms.calls(body) != terms.calls(program)
                else program
            )
        pieces = [
            (name, definitions[name].body) for name in terms.calls(program) if name not in self._commands
        ]
        return [
            f"{workshop.title(name)} = {workshop.show(term)}"
            for name, term in [*pieces, (self._asked, program)]
        ]

    def _admit(self, name: str) -> Command:
        if len(self._commands) % MOST_UNPROVEN == 0:
            unproven = [other for other, each in self._commands.items() if not each.proven]
            for other in unproven[:-MOST_UNPROVEN]:
                del self._commands[other]
        self._credit = min(
            max(self._credit, -MOST_DEBT * self._rate) + EARNED * self._rate, MOST_SAVED * self._rate
        )
        return self._commands.setdefault(name, Command())

    def _prove(self, name: str, command: Command) -> None:
        self._workshop.define(name, command.programs[0], command.examples)
        if not command.proven:
            self._workshop.study(command.programs[0], command.examples)
        command.proven = True

    def _allowance(self, command: Command) -> int:
        examples = self._workshop.decode(command.examples)
        if len(classes(examples)) > 1:
            return (
                MISTAKE_WORK if len(examples) in DEEPENING or command.mistakes % 4 == 0 else SHALLOW_WORK
            ) * self._rate
        if not is_derived(examples):
            return SHALLOW_WORK * self._rate
        depth = max(each for each in DEEPENING if each <= len(examples))
        variety = len(
            {pair for text, answer in examples for pair in pairwise(text.partition(" ")[2] + answer)}
        )
        total = self._rate * min(DEEPENING[depth], VARIETY_WORK * variety)
        deserved = min(total - command.spent, self._credit)
        hopeful = command.mistakes < HOPELESS / 2 and not command.foreseen[0]
        return max(deserved, (MISTAKE_WORK if hopeful else SHALLOW_WORK) * self._rate)

    def _relearn(self, name: str, command: Command, budget: int) -> None:
        """Choose anew among its programs, the rules that fit, and what a search finds."""
        workshop, examples = self._workshop, command.examples
        barred = workshop.library.dependants(name) if name in workshop.library.definitions else set()
        candidates = [*command.programs, *self._rules.fitting(examples[0])]
        candidates = [each for each in candidates if barred.isdisjoint(terms.calls(each))]
        if not (budget or candidates):
            return
        before, induction = workshop.work, workshop.induce(examples, candidates, budget, barred=barred)
        if not (ranked := [each for each in induction.ranked() if each.rows]):
            return
        best = self._mended(ranked, examples, budget) if budget else ranked[0]
        command.spent += workshop.work - before
        self._credit -= workshop.work - before
        command.gain, command.complete, command.patience = best.gain, best.complete, best.patience
        program = workshop.with_names(best.program, examples, barred)
        changed, command.programs = (
            [program] != command.programs[:1],
            [program, *induction.rivals(best)[:RIVALS]],
        )
        if changed:
            command.foretold = min(command.foretold, PROVEN) * (command.proven or command.foreseen[0])
            if command.gain > 0 and all(node[0] != terms.IF for node in terms.nodes(program)):
                self._rules.offer(program)
            if command.proven and command.complete:
                workshop.define(name, program, examples)

    def _mended(self, ranked: list[Hypothesis], examples: list[Pair], budget: int) -> Hypothesis:
        """The best program, given that a short one that is nearly right may be let down by what it calls."""
        best, workshop = ranked[0], self._workshop
        near = [
            each
            for each in ranked
            if each.gain > SOUND_GAIN and not each.complete and terms.calls(each.program)
        ]
        mending = repairs.Mending(self._commands, workshop, may_guess=budget >= MISTAKE_WORK * self._rate)
        for each in sorted(near[:NEAR], key=lambda each: each.bits - each.gain / 4)[:2]:
            worth = best.bits - each.bits + MENDING_BITS if best.complete else math.inf
            if worth > 2 * MENDING_BITS and mending.mends(each, examples, worth):
                return workshop.induce(examples, [each.program, best.program], 0).ranked()[0]
        return best

    def get_state(self) -> Saved:
        commands = {name: each.saved() for name, each in self._commands.items()}
        return SCHEMA.stamped(
            {"commands": commands, "asked": self._asked, "run": self._run, "credit": self._credit}
        )

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self._commands = {name: restored(each) for name, each in state["commands"].items()}
        self._asked, self._run, self._credit = state["asked"], state["run"], state["credit"]
