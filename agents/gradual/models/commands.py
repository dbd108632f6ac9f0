"""The model for questions that open with a name: each name is a command, with one program for all its examples."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agents.gradual.examples import SPACE, Example, Pair, Proposal
from agents.gradual.models.rules import Rules
from agents.gradual.workshop import LONGEST, Workshop
from agents.schemas import Saved, Schema
from agents.synthesis.language import numbers, terms
from agents.synthesis.language.terms import Term
from agents.synthesis.learning import notation, repair
from agents.synthesis.learning.classification import classes
from agents.synthesis.learning.induction import ROWS, Hypothesis, is_derived

SCHEMA = Schema()
KEPT, KEPT_OF_CLASSES = 32, 200  # Examples of a command. One with few answers needs more.
MOST_UNPROVEN = 256  # Names that are kept without a program that has proved right.
RIVALS = 3  # Programs kept beside the best, for a question on which that has no value.
PROVEN, SURE = 3, 10  # Answers that a program has to foretell to become an operation, and to be beyond doubt.
SOUND_GAIN = 10  # Bits. A program that saves fewer is searched on even while it is right.
SURE_EVIDENCE = 2.5
# Work, in multiples of the setting `search_rate`. A lesson of n examples may use n squared times the first, for n
# in DEEPENING. The gaps between those keep the work that is repeated small.
LESSON_WORK, MISTAKE_WORK, SHALLOW_WORK, REPAIR_WORK = 4_000, 1_500, 150, 3_000
DEEPENING = (1, 2, 3, 5, 8, 13)
HOPELESS = 34  # Mistakes after which a name with no sound program is given up.
MOST_FAULTS = 4  # Operations that are relearned for one mistake.
REPAIR_BITS, NEW_LENGTH_BITS = 6, 30  # How much longer a repair may make one: in general, and for a new length.


@dataclass
class Command:
    examples: list[Pair] = field(default_factory=list)
    """The newest first."""
    foreseen: list[bool] = field(default_factory=list)
    """For each, whether the program had it right beforehand."""
    programs: list[Term] = field(default_factory=list)
    """The best, and its rivals."""
    gain: float = 0
    complete: bool = False
    foretold: int = 0
    """By the present program."""
    proven: bool = False
    sure: Term | None = None
    upsets: list[bool] = field(default_factory=list)
    mistakes: int = 0
    spent: int = 0
    patience: float = 0
    retired: bool = False
    """The name turned out to stand for more than one thing, or for nothing that can be learned."""


def name_of(question: bytes) -> str:
    """Its opening word, unless that comes up again, as a keyword would."""
    opening, space, rest = question[:-1].partition(SPACE)
    return opening.decode("latin-1") if space and opening not in rest and len(question) <= LONGEST else ""


class Commands:
    def __init__(self, workshop: Workshop, rules: Rules) -> None:
        self._workshop, self._rules = workshop, rules
        workshop.holders.append(self)
        self._commands: dict[str, Command] = {}
        self._latest = ""
        """The name in the latest question."""
        self._runs: list[tuple[str, int]] = [("", 0), ("", 0)]
        """The two latest names in examples, each with the number of examples in a row that had it."""

    def takes_charge(self, question: bytes) -> bool:
        """Whether to search here, and not among the rules: the teacher seems to be teaching by names."""
        name = name_of(question)
        command, (last, run) = self._commands.get(name), self._runs[-1]
        if not command:
            return bool(name and last) and run >= PROVEN
        upset = any(command.upsets) and not all(command.foreseen[:4])
        return not command.retired and not upset and (command.proven or (name == last and run >= len(command.examples)))

    def is_sure(self, question: bytes) -> bool:
        command = self._commands.get(name_of(question))
        return bool(command and not command.retired and command.foretold >= SURE)

    def propose(self, question: bytes) -> Proposal | None:
        self._latest = name_of(question)
        if not (command := self._commands.get(self._latest)) or command.retired:
            return None
        answers = (self._workshop.answer(program, question) for program in command.programs)
        answer = next(answers, None)
        if not answer and all(known for _, known in command.examples):  # It may well have missed its mark.
            answer = next(filter(None, answers), answer)
        sound = len(command.examples) > 1 and (command.gain > 0 or (command.complete and len(command.examples) > 3))
        evidence = -0.5 if not sound else SURE_EVIDENCE if self.takes_charge(question) else 1
        return None if answer is None else Proposal(answer, evidence)

    def learn(self, example: Example, proposed: bytes | None, may_search: bool) -> None:
        name, (question, answer, _, _) = name_of(example.question), example
        in_charge = self.takes_charge(question)
        last, run = self._runs[-1]
        self._runs = [self._runs[0], (name, run + 1)] if name == last else [(last, run), (name, 1)]
        if not name or answer is None or len(answer) > LONGEST:
            return
        if name not in self._commands:
            self._make_room()
        command = self._commands.setdefault(name, Command())
        if command.retired:
            return
        right = bool(command.programs) and self._workshop.answer(command.programs[0], question) == answer
        self._record(command, (question, answer), right)
        if right and not (in_charge and self._is_worth_searching(command)):
            command.foretold += 1
            command.gain += 5
        elif not (command.retired or (not right and self._complete(name, command))):
            command.foretold += right
            searching = may_search and (in_charge or command.proven) and (right or not example.right)
            self._relearn(name, command, self._allowance(command) if searching else 0)
        if command.foretold >= PROVEN and right and (command.foretold == PROVEN or not command.proven):
            self._workshop.define(name, command.programs[0], command.examples)
            if not command.proven:
                self._workshop.study(command.programs[0], command.examples)
            command.proven = True
        if right and all(command.foreseen[:SURE]) and len(command.foreseen) > SURE:
            command.sure = command.programs[0]

    def change(self) -> None:
        """A command keeps its meaning."""

    def _make_room(self) -> None:
        if len(self._commands) % MOST_UNPROVEN == 0:
            for name in [name for name, each in self._commands.items() if not each.proven][:-MOST_UNPROVEN]:
                del self._commands[name]

    def _record(self, command: Command, pair: Pair, right: bool) -> None:
        contradicted = any(question == pair[0] and answer != pair[1] for question, answer in command.examples)
        kept = [each for each in zip(command.examples, command.foreseen, strict=True) if each[0][0] != pair[0]]
        kept.insert(0, (pair, right))
        usual = classes(self._workshop.decode(each for each, _ in kept[: 2 * ROWS]))
        if len(usual) > 1 and len(kept) > 2 * ROWS:  # Any other answer was misread.
            kept = [each for at, each in enumerate(kept) if at < 2 * ROWS or self._workshop.alphabet.decode(each[0][1]) in usual]
        while len(kept) > (KEPT_OF_CLASSES if usual else KEPT):  # Those that surprised it tell most.
            del kept[next((at for at in range(len(kept) - 1, SURE, -1) if kept[at][1]), -1)]
        command.examples, command.foreseen = [each for each, _ in kept], [foreseen for _, foreseen in kept]
        command.mistakes += not right
        command.upsets = [*command.upsets[-3:], command.sure is not None and not usual and self._workshop.answer(command.sure, pair[0]) != pair[1]]
        redefined = sum(command.upsets) > 2 and command.foreseen[:4].count(False) > 1
        hopeless = command.mistakes > HOPELESS and command.gain <= 0
        command.retired = not usual and (redefined or hopeless or (contradicted and command.gain <= 0))

    def _is_worth_searching(self, command: Command) -> bool:
        """Whether to seek a better program, although this one was right."""
        return len(command.examples) in DEEPENING and command.spent < command.patience

    def _allowance(self, command: Command) -> int:
        rate, examples = self._workshop.settings.search_rate, self._workshop.decode(command.examples)
        if classes(examples) or not is_derived(examples):
            return SHALLOW_WORK * rate
        depth = max(each for each in DEEPENING if each <= max(len(examples), 1))
        least = MISTAKE_WORK if command.mistakes < HOPELESS / 2 and not command.foreseen[0] else SHALLOW_WORK
        return max(int(LESSON_WORK * rate * depth**1.7) - command.spent, least * rate)

    def _relearn(self, name: str, command: Command, budget: int) -> None:
        workshop = self._workshop
        barred = workshop.library.dependants(name) if name in workshop.library.definitions else set()
        candidates = [*command.programs, *self._rules.fitting(command.examples[0])]
        candidates = [each for each in candidates if barred.isdisjoint(terms.calls(each))]
        if not (budget or candidates):
            return
        induction = workshop.induce(command.examples, candidates, budget, barred=barred)
        command.spent += induction.work
        ranked = [each for each in induction.ranked() if each.rows]
        if ranked and budget:
            near = [each for each in ranked[:8] if not each.complete and terms.calls(each.program)]
            for each in near[:2]:
                if (not ranked[0].complete or ranked[0].bits > each.bits + 10) and self._repair(command, each):
                    ranked = workshop.induce(command.examples, [each.program, ranked[0].program], 0).ranked()
                    break
        if ranked:
            rivals = [each.program for each in ranked[1:] if each.rows == ranked[0].rows or each.gain > 0]
            command.gain, command.complete = ranked[0].gain, ranked[0].complete
            command.patience = min(ranked[0].patience, 1e18)
            self._adopt(name, command, [workshop.with_names(ranked[0].program, command.examples, barred), *rivals[:RIVALS]])

    def _adopt(self, name: str, command: Command, programs: list[Term]) -> None:
        changed, command.programs = programs[:1] != command.programs[:1], programs
        if changed:
            command.foretold = min(command.foretold, PROVEN) * (command.proven or command.foreseen[0])
            if command.gain > 0 and not any(node[0] == terms.IF for node in terms.nodes(programs[0])):
                self._rules.offer(programs[0])
            if command.proven and command.complete:
                self._workshop.define(name, programs[0], command.examples)

    def _complete(self, name: str, command: Command) -> bool:
        """Mend the latest mistake by adding entries to tables, if the program is sound otherwise."""
        return bool(command.programs) and command.gain >= SOUND_GAIN and self._add_entries(command.programs[0], command.examples[0])

    def _add_entries(self, program: Term, pair: Pair) -> bool:
        (example,) = self._workshop.decode([pair])
        tables = repair.complete_tables(program, example, self._workshop.library)
        if tables:
            self._workshop.rewrite(lambda term: terms.substitute(term, tables))
        return bool(tables)

    def rewrite(self, change: Callable[[Term], Term]) -> None:
        for command in self._commands.values():
            command.programs, command.sure = [change(each) for each in command.programs], command.sure and change(command.sure)

    def _repair(self, command: Command, hypothesis: Hypothesis) -> bool:
        """Mend the operations that a nearly right program calls. Says whether it is then right throughout."""
        wrong = [pair for row, pair in enumerate(command.examples) if not hypothesis.rows >> row & 1]
        if hypothesis.gain <= 0 or len(wrong) > min(len(command.examples) / 2, MOST_FAULTS):
            return False
        for question, answer in wrong:
            if self._workshop.answer(hypothesis.program, question) != answer:
                if not (self._add_entries(hypothesis.program, (question, answer)) or self._blame(hypothesis.program, (question, answer))):
                    return False
        return True

    def _blame(self, program: Term, pair: Pair) -> bool:
        """Find a command that went wrong inside the program, and relearn it with the example that it lacked."""
        workshop, tried = self._workshop, 0
        for name, argument, result in repair.faults(program, workshop.decode([pair])[0], workshop.library):
            command = self._commands.get(name)
            if not command or not (inferred := self._as_example(command, argument, result)):
                continue
            if (tried := tried + 1) > MOST_FAULTS:
                break
            old, examples = command.programs[0], [inferred, *command.examples]
            dependants = workshop.library.dependants(name)
            best = workshop.induce(examples, [old], REPAIR_WORK * workshop.settings.search_rate, barred=dependants).best()
            field = notation.fields_of(old)[0]
            lengths = {len(workshop.library.compiled(field)(text)) for text, _ in workshop.decode(command.examples)}
            slack = REPAIR_BITS if len(argument) in lengths else NEW_LENGTH_BITS
            if best and best.complete and best.bits <= workshop.library.bits(old) + slack:
                before = self._score(dependants - {name})
                workshop.define(name, best.program, examples)
                if workshop.answer(program, pair[0]) == pair[1] and self._score(dependants - {name}) >= before:
                    command.examples, command.foreseen = examples, [False, *command.foreseen]
                    command.programs = [best.program]
                    return True
                workshop.define(name, old, command.examples)
        return False

    def _score(self, names: set[str]) -> int:
        """How many of their examples those commands get right."""
        commands = [each for name, each in self._commands.items() if name in names and each.programs][:SURE * 3]
        return sum(self._workshop.answer(each.programs[0], q) == a for each in commands for q, a in each.examples)

    def _as_example(self, command: Command, argument: object, result: object) -> Pair | None:
        """The question and answer that would teach the command this result."""
        workshop, program = self._workshop, command.programs[0]
        examples = workshop.decode(command.examples)
        question = examples[0][0]
        given = notation.listing([text[:-1].partition(" ")[2] for text, _ in examples], notation.PLAIN)
        if isinstance(argument, tuple) and isinstance(result, tuple) and given and program[0] == "write":
            rest, answer = numbers.write(argument, *given), numbers.write(result, *(each[1] for each in program[2:]))
        elif isinstance(argument, str) and isinstance(result, str):
            rest, answer = argument, result
        else:
            return None
        text = f"{question.partition(' ')[0]} {rest}{question[-1]}"
        pair = workshop.alphabet.encode(text), workshop.alphabet.encode(answer)
        known = any(pair[0] == each for each, _ in command.examples)
        fits = [workshop.library.compiled(each)(text) for each in notation.fields_of(program)] == [argument]
        return (pair[0], pair[1]) if fits and not known and pair[0] and pair[1] is not None else None

    def explain(self) -> list[str]:
        command, workshop = self._commands.get(self._latest), self._workshop
        if not command or not command.programs:
            return []
        program, definition = command.programs[0], workshop.library.definitions.get(self._latest)
        pieces = [each for each in terms.calls(definition.body if definition else program) if " " in each]
        if definition and pieces and command.complete and len(definition.takes) == 1:
            program = terms.substitute(definition.body, {terms.INPUT: notation.fields_of(program)[0]})
        shown = [(self._latest, program), *((each, workshop.library.definitions[each].body) for each in pieces)]
        return [f"{workshop.title(name)} = {workshop.show(term)}" for name, term in shown]

    def get_state(self) -> Saved:
        commands = {
            name: {
                "examples": list(each.examples),
                "foreseen": list(each.foreseen),
                "programs": list(each.programs),
                "record": (each.gain, each.complete, each.foretold, each.proven, each.sure, list(each.upsets), each.mistakes, each.spent, each.patience, each.retired),
            }
            for name, each in self._commands.items()
        }
        return SCHEMA.stamped({"commands": commands, "latest": self._latest, "runs": list(self._runs)})

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self._commands = {
            name: Command(list(each["examples"]), list(each["foreseen"]), list(each["programs"]), *each["record"])
            for name, each in state["commands"].items()
        }
        self._latest, self._runs = state["latest"], list(state["runs"])
