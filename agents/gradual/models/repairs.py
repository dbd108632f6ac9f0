"""Mending earlier commands when a later one, which is built on them, shows them to be wrong."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agents.gradual.examples import Pair
from agents.gradual.models.command import Command
from agents.gradual.workshop import Workshop
from agents.synthesis.language import numbers, terms
from agents.synthesis.language.library import Definition
from agents.synthesis.language.terms import Term
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.learning import repair
from agents.synthesis.learning.fields import REST
from agents.synthesis.learning.induction import Hypothesis
from agents.synthesis.learning.notation import PLAIN, READERS, has_fixed_word, listing

WRONG_SHARE = 0.7  # Of the examples, for a program that is still worth mending.
MOST_GUESSES, MOST_RELEARNINGS = 4, 4  # Searches for other results of a command, and for its new program.
GUESSING_WORK, RELEARNING_WORK = 1_000, 3_000  # For each, in multiples of the setting `search_rate`.
# How much longer relearning may make a command: in general, for a new length, and with two examples of one.
SLACK_BITS, NEW_LENGTH_BITS, BORNE_OUT_BITS = 6, 14, 30
CHECKED = 30  # Commands built on it whose examples must not suffer.


def add_entries(program: Term, pair: Pair, workshop: Workshop) -> bool:
    """Make the program right by adding entries to its tables, or to those of what it calls."""
    tables = repair.complete_tables(program, workshop.decode([pair])[0], workshop.library)
    if tables:
        workshop.rewrite(lambda term: terms.substitute(term, tables))
    return bool(tables)


class Mending:
    """One attempt to mend what a nearly right program calls."""

    def __init__(self, commands: dict[str, Command], workshop: Workshop, may_guess: bool) -> None:
        self._commands, self._workshop, self._library = commands, workshop, workshop.library
        self._guesses, self._relearnings = MOST_GUESSES * may_guess, MOST_RELEARNINGS
        self._relearned: list[tuple[str, Command, Definition]] = []
        """The commands as they were."""

    def mends(self, hypothesis: Hypothesis, examples: list[Pair], worth: float) -> bool:
        """Says whether the program is then right throughout. Relearning that was no help is undone.

        A command may grow by `worth` bits at most.
        """
        program, workshop = hypothesis.program, self._workshop
        wrong = [pair for row, pair in enumerate(examples) if not hypothesis.rows >> row & 1]
        self._relearned = []
        if len(wrong) <= WRONG_SHARE * len(examples) and all(
            workshop.answer(program, pair[0]) == pair[1]
            or add_entries(program, pair, workshop)
            or self._relearn_suspect(program, pair, wrong, worth)
            for pair in wrong
        ):
            return True
        if sum(workshop.answer(program, q) == a for q, a in wrong) <= len(self._relearned):
            for name, command, definition in reversed(self._relearned):
                self._commands[name] = command
                self._library.define(name, definition)
        return False

    def _seen(self, name: str) -> list[Any]:
        """The arguments that a command's examples gave it."""
        read = READERS.get(self._library.definitions[name].takes[0])
        examples = self._workshop.decode(self._commands[name].examples if name in self._commands else ())
        return [read(self._library.compiled(REST)(text)) for text, _ in examples] if read else []

    def _guess(self, name: str, argument: Any) -> list[Any]:
        """A command is most in doubt on an argument of a length that it was never shown."""
        if not (self._guesses and (seen := self._seen(name))) or len(argument) in map(len, seen):
            return []
        self._guesses -= 1
        workshop = self._workshop
        work = GUESSING_WORK * workshop.settings.search_rate
        workshop.work += work
        return repair.other_results(
            name, seen, argument, workshop.means(self._library.dependants(name)), work
        )

    def _relearn_suspect(self, program: Term, pair: Pair, wrong: list[Pair], worth: float) -> bool:
        """Find a command that went wrong inside the program, and relearn it with the example it lacked."""
        workshop, library = self._workshop, self._library
        for fault in repair.faults(program, workshop.decode([pair])[0], library, self._guess):
            name = fault.name
            if not (new := self._relearn(fault)):
                continue
            old, definition = self._commands[name], library.definitions[name]
            growth = library.bits(new.programs[0]) - library.bits(old.programs[0])
            dependants = library.dependants(name) - {name}
            others = [command for each, command in self._commands.items() if each in dependants]
            before = _right(others[:CHECKED], workshop)
            workshop.define(name, new.programs[0], new.examples, keep_types=True)
            mended = [each for each in wrong if workshop.answer(program, each[0]) == each[1]]
            # A long patch may fit one example by design, but hardly one more.
            slack = BORNE_OUT_BITS if len(mended) > len(self._relearned) + 1 else NEW_LENGTH_BITS
            slack = SLACK_BITS if len(fault.argument) in map(len, self._seen(name)) else slack
            if (
                pair in mended
                and growth <= min(slack, worth)
                and _right(others[:CHECKED], workshop) >= before
            ):
                self._relearned.append((name, old, definition))
                self._commands[name] = new
                return True
            library.define(name, definition)
        return False

    def _relearn(self, fault: repair.Fault) -> Command | None:
        """The command as it would be, had it been shown the right result."""
        workshop, old = self._workshop, self._commands.get(fault.name)
        if not (
            self._relearnings and old and self._seen(fault.name) and (pair := _example(old, fault, workshop))
        ):
            return None
        self._relearnings -= 1
        examples, budget = [pair, *old.examples], RELEARNING_WORK * workshop.settings.search_rate
        best = workshop.induce(
            examples, old.programs[:1], budget, barred=self._library.dependants(fault.name)
        ).best()
        if not (best and best.complete):
            return None
        return replace(
            old,
            examples=examples,
            foreseen=[False, *old.foreseen],
            programs=[best.program],
            sure=old.sure and best.program,
        )


def _right(commands: list[Command], workshop: Workshop) -> int:
    return sum(workshop.answer(each.programs[0], q) == a for each in commands for q, a in each.examples)


def _example(command: Command, fault: repair.Fault, workshop: Workshop) -> Pair | None:
    """The question and answer, in the command's notation, that would have taught it the result."""
    texts, answers = zip(*workshop.decode(command.examples), strict=True)
    rests = [text[:-1].partition(SPACE)[2] for text in texts]

    def written(value: Any, like: Sequence[str]) -> str | None:
        return value if isinstance(value, str) else numbers.write(value, *(listing(like, PLAIN) or PLAIN))

    rest, answer = written(fault.argument, rests), written(fault.result, answers)
    text = f"{texts[0].partition(SPACE)[0]} {rest}{texts[0][-1]}"
    question, wanted = workshop.alphabet.encode(text), workshop.alphabet.encode(answer)
    fits = rest and not has_fixed_word([*map(words, rests)]) and text not in texts
    return (question, wanted) if fits and question and wanted is not None else None
