"""Why a program got an example wrong: an entry that a table lacks, or a learned operation at fault."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, product
from typing import Any, NamedTuple

from agents.synthesis.language import numbers, terms
from agents.synthesis.language.interpreter import Table, function_of
from agents.synthesis.language.library import Library
from agents.synthesis.language.sequences import like
from agents.synthesis.language.terms import Term
from agents.synthesis.language.texts import ORDERS
from agents.synthesis.language.types import type_of
from agents.synthesis.learning.induction import ROWS, Means
from agents.synthesis.learning.notation import READERS, Example
from agents.synthesis.search.bank import Bank
from agents.synthesis.search.problem import Known, Problem
from agents.synthesis.search.tables import COUNTS

MOST_MISSING, MOST_ENTRIES = 16, 1_024
MOST_CALLS, MOST_RESULTS = 40, 30  # Those that are suspected, and what other programs give for one.
LONGEST_SLICED = 32  # In a longer answer, only the whole is tried as a result.

Guess = Callable[[str, Any], Iterable[Any]]
"""Other results that a learned operation might have for an argument."""


class Fault(NamedTuple):
    """Had the operation given this result, the program would have been right."""

    name: str
    argument: Any
    result: Any


class _Watched(Table):
    def __init__(self, term: Term, trial: "_Trial") -> None:
        super().__init__(term[1])
        self._term, self._trial = term, trial

    def __missing__(self, key: Any) -> Any:
        return self._trial.entries.setdefault((self._term, key))


class _Trial:
    """Runs a program on one input. It notes calls and missing entries, and lets either be overruled."""

    def __init__(self, program: Term, text: str, library: Library) -> None:
        self._library, self._text = library, text
        self._functions: dict[str, Callable[..., Any]] = {}
        self._tables: dict[Term, Table] = {}
        self.entries: dict[tuple[Term, Any], Any] = {}
        self.overruled: dict[tuple[str, tuple[Any, ...]], Any] = {}
        self.calls: dict[tuple[str, tuple[Any, ...]], Any] = {}
        self._program = function_of(program, self)

    def run(self) -> Any:
        self.calls = dict(self.overruled)
        return self._program(self._text)

    def function(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            body = function_of(self._library.definitions[name].body, self)

            def call(*arguments: Any) -> Any:
                if (name, arguments) not in self.calls:
                    self.calls[name, arguments] = body(*arguments)
                return self.calls[name, arguments]

            self._functions[name] = call
        return self._functions[name]

    def table(self, term: Term) -> Table:
        return self._tables.setdefault(term, _Watched(term, self))


def complete_tables(program: Term, example: Example, library: Library) -> dict[Term, Term]:
    """Tables of the program, or of what it calls, each with the entries added that make it right. Or none."""
    text, answer = example
    trial = _Trial(program, text, library)

    def score(place: tuple[Term, Any], entry: Any) -> tuple[bool, int]:
        trial.entries[place] = entry
        result = trial.run() or ""
        return result == answer, sum(map(operator.eq, result, answer)) + sum(
            map(operator.eq, result.split(), answer.split())
        )

    def missing() -> list[tuple[Term, Any]]:
        kept = trial.entries = {place: entry for place, entry in trial.entries.items() if entry is not None}
        trial.run()
        return [place for place, entry in kept.items() if entry is None]

    for _ in range(MOST_MISSING):
        if not (places := missing()) or len(places[0][0][1]) >= MOST_ENTRIES:
            break
        place = places[0]
        if not (options := list(dict.fromkeys(_entries(*place, answer)))):
            break
        trial.entries[place] = max(options, key=lambda entry: score(place, entry))
    if missing() or trial.run() != answer:
        return {}
    added: dict[Term, dict[Any, Any]] = {}
    for (table, key), entry in trial.entries.items():
        added.setdefault(table, dict(table[1]))[key] = entry
    return {table: terms.table(entries) for table, entries in added.items()}


def _entries(table: Term, key: Any, answer: str) -> Iterator[Any]:
    """Values like those that the table has, the likeliest first."""
    known = [entry for _, entry in table[1]]
    if type(known[0]) is int:
        yield from sorted([*numbers.numbers(answer), *COUNTS], key=known.__contains__)
    elif type(known[0]) is tuple:
        yield numbers.numbers(answer)
    elif type(known[0]) is str:
        if 2 * sum(a == b for a, b in table[1]) > len(known):
            yield key
        yield from answer.split() * all(len(each) > 1 and each.isalpha() for each in known)
        lengths = range(min(map(len, known)), max(map(len, known)) * 3 // 2 + 1)
        yield from [answer] * (len(answer) in lengths)
        parts = [
            answer[at : at + size] for size in lengths[:8] for at in range(min(len(answer), LONGEST_SLICED))
        ]
        parts += [each for order in ORDERS if known[0] and known[0] in order for each in order]
        yield from sorted(parts, key=known.__contains__)


def faults(
    program: Term, example: Example, library: Library, guess: Guess = lambda *_: ()
) -> Iterator[Fault]:
    """Calls with one argument, inner ones first, each with a result that would mend the program."""
    text, answer = example
    trial = _Trial(program, text, library)
    trial.run()
    direct = terms.calls(program)
    for (name, arguments), given in list(trial.calls.items())[-MOST_CALLS:]:
        if len(arguments) == 1 and (read := READERS.get(gives := library.definitions[name].gives)):
            options = [*_other_branches(library, name, arguments), *arguments, read("")]
            options += _slices(read(answer)) if name in direct else ()
            for result in chain(dict.fromkeys(options), guess(name, *arguments)):
                trial.overruled = {(name, arguments): result}
                if type(result) is type(given) and type_of(result) in (None, gives) and trial.run() == answer:
                    yield Fault(name, arguments[0], result)
                    break


def other_results(name: str, seen: Sequence[Any], argument: Any, means: Means, work: int) -> list[Any]:
    """What programs that agree with an operation on the arguments `seen` give for another."""
    _, (takes,), gives, *_ = means.library.definitions[name]
    given = (*sorted(seen, key=len, reverse=True)[:ROWS], argument)
    targets = tuple(map(means.library.function(name), given))
    problem = Problem(
        (Known(terms.INPUT, takes, given, 0),), gives, targets, tuple((each,) for each in given)
    )
    bank = Bank(problem, means.library, means.learned, means.guide)
    bank.wanted[gives] = [{each}.__contains__ for each in targets[:2]]
    bank.run(work)
    agreeing = [each for each in bank.entries if each.kind == gives and each.values[:-1] == targets[:-1]]
    results = [each.values[-1] for each in sorted(agreeing, key=lambda each: each.bits)][:MOST_RESULTS]
    if takes == gives and len(argument) <= 2:  # So few items can be put in every order.
        results += [like(argument, each) for count in range(1, 5) for each in product(argument, repeat=count)]
    return list(dict.fromkeys(results))


def _other_branches(library: Library, name: str, arguments: Sequence[Any]) -> Iterator[Any]:
    body = library.definitions[name].body
    for node in terms.nodes(body):
        if node[0] == terms.IF:
            yield from (
                library.compiled(terms.substitute(body, {node: branch}))(*arguments) for branch in node[2:]
            )


def _slices(whole: Any) -> list[Any]:
    """The whole, and its starts and ends."""
    cuts = range(1, len(whole)) if len(whole) <= LONGEST_SLICED else ()
    return [whole, *(part for cut in cuts for part in (whole[:cut], whole[cut:]))]
