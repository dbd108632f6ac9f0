"""What the models that search have in common: the alphabet, the library and the guide."""

import contextlib
import functools
import gc
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from random import Random
from typing import Any, Protocol

from threadpoolctl import ThreadpoolController

from agents.gradual.alphabet import Alphabet
from agents.gradual.examples import Pair
from agents.gradual.settings import GradualSettings
from agents.interface import SILENCE
from agents.schemas import Migration, Saved, Schema
from agents.synthesis.language import terms
from agents.synthesis.language.display import show
from agents.synthesis.language.library import Definition, Library
from agents.synthesis.language.terms import INPUT, Term, constant
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.language.types import ITEM_OF, NUMBERS, TEXT, TEXTS, type_of
from agents.synthesis.learning import compression
from agents.synthesis.learning.experience import Sampler, behaviour
from agents.synthesis.learning.fields import BODY, REST, keywords
from agents.synthesis.learning.guide import Guide
from agents.synthesis.learning.induction import Induction, Means, Mixture
from agents.synthesis.learning.notation import PHRASE, Example, are_phrases, fields_of
from agents.synthesis.learning.prediction import predict
from agents.synthesis.search.problem import Known, Problem
from agents.synthesis.search.profiles import profile
from agents.synthesis.search.signatures import ROWS

SCHEMA = Schema(Migration())  # Since version 2, a definition may end with a profile.
MOST_ARGUMENTS = 3
SAMPLE = 12  # Examples from which a behaviour, or the form of answers, is judged.
NAMELESS_USE = 0.3  # What the teacher has not named is less likely to come up again.
COMPRESSED = 100  # The latest operations, among which pieces recur.
LONGEST = 600  # No program is sought for a longer question or answer.


class Holder(Protocol):
    """A model that keeps programs."""

    def rewrite(self, change: Callable[[Term], Term]) -> None: ...


class Workshop:
    def __init__(self, settings: GradualSettings, seed: int, device: str) -> None:
        self.settings, self.alphabet, self.library = settings, Alphabet(), Library()
        self.guide = Guide(
            seed,
            device,
            settings.width,
            settings.learning_rate,
            settings.batch_size,
            settings.replay_capacity,
        )
        self.edges: dict[int, int] = {}
        """How often each byte has opened or closed an answer."""
        self.work = 0
        """That of all searches so far."""
        self.holders: list[Holder] = []

    def decode(self, pairs: Iterable[Pair]) -> list[Example]:
        return [(self.alphabet.decode(question), self.alphabet.decode(answer)) for question, answer in pairs]

    def answer(self, program: Term, question: bytes) -> bytes | None:
        return self.alphabet.encode(self.library.compiled(program)(self.alphabet.decode(question)))

    def predict(self, programs: Sequence[Term], question: bytes, pairs: Sequence[Pair]) -> bytes | None:
        """The answer of several programs that all explain the pairs."""
        answers = [self.alphabet.decode(answer) for _, answer in pairs[: SAMPLE * (len(programs) > 1)]]
        return self.alphabet.encode(predict(programs, self.alphabet.decode(question), answers, self.library))

    def note(self, answer: bytes) -> None:
        for byte in answer[:1] + answer[-1:]:
            self.edges[byte] = self.edges.get(byte, 0) + 1

    def letters(self) -> bytes:
        """The bytes that open or close more than one answer in fifty, and so are hardly separators."""
        least = max(sum(self.edges.values()) / 100, 2)
        return bytes(byte for byte, count in self.edges.items() if count > least and byte != SILENCE)

    def means(self, barred: Iterable[str]) -> Means:
        learned = self.library.usable(barred) if self.settings.reuse else []
        guide = self.guide if self.settings.guide == "network" else None
        return Means(self.library, learned, guide, self.alphabet.decode(self.letters()))

    def induce(
        self,
        pairs: Sequence[Pair],
        candidates: Iterable[Term],
        budget: int,
        mixture: Mixture | None = None,
        barred: Iterable[str] = (),
    ) -> Induction:
        """Judge the candidates, and search for a better program without the `barred` operations."""
        induction = Induction(self.decode(pairs), self.means(barred), mixture)
        induction.judge(candidates)
        with _searching():
            induction.run(budget)
        self.work += induction.work
        return induction

    def with_names(self, program: Term, pairs: Sequence[Pair], barred: Container[str]) -> Term:
        """The same program, saying by their learned names the things that the latest operations do."""
        latest = list(self.library.definitions.items())[-COMPRESSED:]
        names = {
            each.body[1]: name
            for name, each in reversed(latest)
            if name not in barred
            and each.body[0] == terms.OTHERWISE
            and each.body[1][:1] + each.body[1][2:] != (terms.CALL, INPUT)
        }
        texts = [text for text, _ in self.decode(pairs[:ROWS])]

        def fits(name: str, argument: Term) -> bool:
            return self.library.definitions[name].takes == (type_of(*self._values(argument, texts)),)

        named = compression.with_names(program, names, fits)
        return named if all(self.answer(named, q) == self.answer(program, q) for q, _ in pairs) else program

    def study(self, program: Term, pairs: Sequence[Pair]) -> None:
        """Learn from a program that has proved right: which operations serve, and what to try first."""
        body, texts = _body(program), [text for text, _ in self.decode(pairs)]
        texts = sorted(texts, key=len, reverse=True)[:ROWS]
        targets = self._values(body, texts)
        columns = {each: self._values(each, texts) for each in fields_of(body)}
        roots = [
            Known(each, kind, values, 0) for each, values in columns.items() if (kind := type_of(*values))
        ]
        if self.settings.guide == "network" and roots and None not in targets and (kind := type_of(*targets)):
            problem = Problem(tuple(roots), kind, targets, tuple((text,) for text in texts))
            sampler = Sampler(problem, self.library, self.library.usable(), Random(self.work))
            self.guide.learn(sampler.lessons(body, targets))
        self.library.count(body)

    def define(self, name: str, program: Term, pairs: Sequence[Pair], keep_types: bool = False) -> None:
        """Make an operation of a program. With `keep_types`, one that has other types is left as it is."""
        examples = self.decode(pairs[:SAMPLE])
        body, arguments = self._abstracted(program, examples)
        if self.settings.reuse and 0 < len(arguments) <= MOST_ARGUMENTS:
            is_new = name not in self.library.definitions
            columns = [self._values(each, [text for text, _ in examples]) for each in arguments]
            if self._define(name, body, columns, keep_types) and is_new:
                self._compress(columns)

    def _abstracted(self, program: Term, examples: Sequence[Example]) -> tuple[Term, list[Term]]:
        """The body as a term of some arguments, and what it had in their places. Lists come first."""
        body, texts = _body(program), [text for text, _ in examples]
        fields = fields_of(body)
        plain = terms.substitute(body, {each: each[2] for each in fields})
        of_rest = INPUT not in terms.nodes(terms.substitute(plain, {REST: constant("")}))
        if fields and of_rest and are_phrases(examples):
            plain = terms.substitute(plain, {PHRASE: INPUT, REST: ("join", INPUT, constant(SPACE))})
            return plain if program[0] == "write" else ("words", plain), [PHRASE]
        fixed = keywords([words(each or "") for each in self._values(REST, texts)])
        if fields and of_rest and not fixed and [each[2] for each in fields] != [("numbers", REST)]:
            # With no fixed words to mark them off, the fields are parts of one argument.
            return terms.substitute(plain, {REST: INPUT}), [REST]
        fields.sort(key=lambda each: type_of(*self._values(each, texts)) not in (NUMBERS, TEXTS))
        return terms.substitute(body, {each: (terms.ARGUMENT, at) for at, each in enumerate(fields)}), fields

    def _define(
        self, name: str, body: Term, columns: Sequence[Sequence[Any]], keep_types: bool = False
    ) -> bool:
        rows = [row for row in zip(*columns, strict=True) if None not in row]
        rows = [(row, result) for row in rows if (result := self.library.compiled(body)(*row)) is not None]
        takes, gives = tuple(type_of(*column) for column in columns), type_of(*(result for _, result in rows))
        known = self.library.definitions.get(name)
        if (
            None in takes
            or not gives
            or (known and not self.library.dependants(name).isdisjoint(terms.calls(body)))
        ):
            return False
        if known and (known.takes, known.gives) != (takes, gives):
            if keep_types:
                return False
            self._rename(name, self.fresh_name(self.title(name)))
        if gives in (TEXT, NUMBERS, TEXTS):
            body = (terms.OTHERWISE, body, constant("" if gives == TEXT else ()))
        if SPACE in name and any(each.body == body for each in self.library.definitions.values()):
            return False
        seen = behaviour([row[0] for row, _ in rows], [result for _, result in rows])
        definition = Definition(body, takes, gives, seen)  # type: ignore[arg-type]
        if takes == (gives,) and gives in ITEM_OF:
            sampled = profile(self.library.compiled(body), [each for (each,), _ in rows])
            definition = definition._replace(profile=sampled)
        self.library.define(name, definition, NAMELESS_USE if SPACE in name else 1)
        return True

    def _rename(self, name: str, new: str) -> None:
        """Free a name, and let the programs that call the operation go on doing so."""
        self.library.define(new, self.library.definitions[name])
        self.rewrite(lambda term: terms.rename(term, name, new))

    def rewrite(self, change: Callable[[Term], Term]) -> None:
        """Change every program that the agent has."""
        for holder in (self.library, *self.holders):
            holder.rewrite(change)

    def _compress(self, columns: Sequence[Sequence[Any]]) -> None:
        """Name a piece that the newest operation shares with others."""
        library = self.library
        latest = list(library.definitions.items())[-COMPRESSED:]
        if not (found := compression.compress([each.body for _, each in latest], library.bits)):
            return
        piece = self.fresh_name("piece")
        arguments = [
            library.compiled(found.argument)(*row) for row in zip(*columns, strict=True) if None not in row
        ]
        if self._define(piece, found.body, [arguments]):
            for user, definition in latest:
                body = compression.rewrite(definition.body, found.body, piece)
                if body != definition.body and user not in terms.calls(found.body):
                    library.define(user, definition._replace(body=body))

    def fresh_name(self, stem: str) -> str:
        """No word of the teacher's can be this name, since it holds a space."""
        return f"{stem} {1 + sum(name.startswith(stem + SPACE) for name in self.library.definitions)}"

    def _values(self, term: Term, texts: Sequence[str]) -> tuple[Any, ...]:
        return tuple(map(self.library.compiled(term), texts))

    def title(self, name: str) -> str:
        """A name for people to read, without the mark that follows it in questions."""
        if SPACE in name:
            return name
        text = self.alphabet.decode(name.encode("latin-1"))
        return self.alphabet.spell(text[:-1] if text[:-1].isalnum() and not text[-1].isalnum() else text)

    def show(self, program: Term) -> str:
        body = _body(program)
        lists = [("numbers", REST), ("numbers", BODY), *[PHRASE] * (program[0] == "write")]
        plain = [each for each in fields_of(body) if each[2] in lists]
        shown = terms.substitute(body, dict.fromkeys([*plain, REST, BODY], INPUT))
        return show(shown, self.alphabet.spell, self.title)

    def get_state(self) -> Saved:
        library = self.library
        return SCHEMA.stamped(
            {
                "alphabet": self.alphabet.get_state(),
                "guide": self.guide.get_state(),
                "operations": {name: tuple(each) for name, each in library.definitions.items()},
                "counts": dict(library.counts),
                "uses": dict(library.uses),
                "edges": dict(self.edges),
                "work": self.work,
            }
        )

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self.alphabet.set_state(state["alphabet"])
        if state["guide"]:
            self.guide.set_state(state["guide"])
        definitions = {name: Definition(*each) for name, each in state["operations"].items()}
        self.library = Library(definitions, dict(state["counts"]), dict(state["uses"]))
        self.edges, self.work = dict(state["edges"]), state["work"]


_thread_pools = functools.cache(ThreadpoolController)


@contextlib.contextmanager
def _searching() -> Iterator[None]:
    """A search keeps what it makes, and looking for garbage would take a third of its time.

    Its matrix products are small, and between them NumPy's other threads would spin on the other cores.
    """
    with contextlib.ExitStack() as restore:
        restore.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        if gc.isenabled():
            restore.callback(gc.enable)
        gc.disable()
        yield


def _body(program: Term) -> Term:
    """Without the notation of its answer."""
    return program[1][1] if program[0] == "write" else program
