"""Mending earlier commands when a later one, which is built on them, shows them to be wrong."""

from collections.abc import Mapping
from itertools import islice

from agents.gradual.examples import Pair
from agents.gradual.models.command import Command
from agents.gradual.workshop import Workshop
from agents.synthesis.language import numbers, terms
from agents.synthesis.language.terms import Term
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.learning import notation, repair
from agents.synthesis.learning.fields import REST, keywords
from agents.synthesis.learning.induction import Hypothesis

MOST_WRONG = 4  # Examples that a program may get wrong and still be worth mending.
MOST_SUSPECTS = 4  # Commands that are relearned for one of them.
RELEARNING_WORK = 3_000  # For each, in multiples of the setting `search_rate`.
SLACK_BITS, NEW_LENGTH_BITS = (
    6,
    30,
)  # How much longer that may make it: in general, and for an input of a new length.
CHECKED = 30  # Commands built on it whose examples must not suffer.


def add_entries(program: Term, pair: Pair, workshop: Workshop) -> bool:
    """Make the program right by adding entries to its tables, or to those of what it calls."""
    tables = repair.complete_tables(program, workshop.decode([pair])[0], workshop.library)
    if tables:
        workshop.rewrite(lambda term: terms.substitute(term, tables))
    return bool(tables)


def mend(
    hypothesis: Hypothesis, examples: list[Pair], commands: Mapping[str, Command], workshop: Workshop
) -> bool:
    """Mend what a nearly right program calls. Says whether it is then right throughout."""
    program = hypothesis.program
    wrong = [pair for row, pair in enumerate(examples) if not hypothesis.rows >> row & 1]
    return len(wrong) <= min(len(examples) / 2, MOST_WRONG) and all(
        workshop.answer(program, pair[0]) == pair[1]
        or add_entries(program, pair, workshop)
        or _relearn_suspect(program, pair, commands, workshop)
        for pair in wrong
    )


def _relearn_suspect(program: Term, pair: Pair, commands: Mapping[str, Command], workshop: Workshop) -> bool:
    """Find a command that went wrong inside the program, and relearn it with the example that it lacked."""
    library = workshop.library
    faults = (
        each for each in repair.faults(program, workshop.decode([pair])[0], library) if each.name in commands
    )
    for fault in list(islice(faults, MOST_SUSPECTS)):
        command, dependants = commands[fault.name], library.dependants(fault.name)
        if not (inferred := _example(command, fault, workshop)):
            continue
        old, examples = command.programs[0], [inferred, *command.examples]
        budget = RELEARNING_WORK * workshop.settings.search_rate
        best = workshop.induce(examples, [old], budget, barred=dependants).best()
        rests = [library.compiled(REST)(text) for text, _ in workshop.decode(command.examples)]
        lengths = {len(each if isinstance(fault.argument, str) else numbers.numbers(each)) for each in rests}
        slack = SLACK_BITS if len(fault.argument) in lengths else NEW_LENGTH_BITS
        if not (best and best.complete and best.bits <= library.bits(old) + slack):
            continue
        others = [each for name, each in commands.items() if name in dependants and each is not command][
            :CHECKED
        ]
        before = _right(others, workshop)
        workshop.define(fault.name, best.program, examples)
        if workshop.answer(program, pair[0]) == pair[1] and _right(others, workshop) >= before:
            command.examples, command.foreseen = examples, [False, *command.foreseen]
            command.programs, command.sure = [best.program], command.sure and best.program
            return True
        workshop.define(fault.name, old, command.examples)
    return False


def _right(commands: list[Command], workshop: Workshop) -> int:
    return sum(workshop.answer(each.programs[0], q) == a for each in commands for q, a in each.examples)


def _example(command: Command, fault: repair.Fault, workshop: Workshop) -> Pair | None:
    """The question and answer, in the command's notation, that would have taught it the result."""
    program, texts = command.programs[0], [text for text, _ in workshop.decode(command.examples)]
    rest, answer = fault.argument, fault.result
    if not isinstance(rest, str) or not isinstance(answer, str):
        given = notation.listing([text[:-1].partition(SPACE)[2] for text in texts], notation.PLAIN)
        if not given or program[0] != "write" or isinstance(rest, str):
            return None
        rest, answer = numbers.write(rest, *given), numbers.write(answer, *(each[1] for each in program[2:]))
    text = f"{texts[0].partition(SPACE)[0]} {rest}{texts[0][-1]}"
    question, wanted = workshop.alphabet.encode(text), workshop.alphabet.encode(answer)
    fits = not keywords([words(each.partition(SPACE)[2]) for each in texts])
    return (question, wanted) if fits and text not in texts and question and wanted is not None else None
