"""What is known of one name: its examples, its programs, and how far those are trusted."""

from dataclasses import dataclass, field

from agents.gradual.examples import SPACE, Pair
from agents.gradual.workshop import LONGEST, Workshop
from agents.schemas import Saved
from agents.synthesis.language.terms import Term
from agents.synthesis.learning.classification import LATEST, classes

KEPT, KEPT_OF_CLASSES = 32, 200  # Examples. A command with few answers needs more.
PROVEN, SURE = 3, 10  # Answers that a program has to foretell to become an operation, and to be beyond doubt.
UPSETS = 4  # If what was beyond doubt fails on all but one of so many examples, the name has a new meaning.
HOPELESS = 34  # Mistakes after which a name is given up, unless its program explains something.


def name_of(question: bytes) -> str:
    """Its opening word, unless that comes up again, as a keyword would."""
    opening, space, rest = question[:-1].partition(SPACE)
    return opening.decode("latin-1") if space and opening not in rest and len(question) <= LONGEST else ""


@dataclass
class Command:
    examples: list[Pair] = field(default_factory=list)
    """The newest first."""
    foreseen: list[bool] = field(default_factory=list)
    """For each, whether the program of the time had it right."""
    programs: list[Term] = field(default_factory=list)
    """The best, and its rivals."""
    gain: float = 0
    """The bits that the best saves."""
    complete: bool = False
    """Whether it explained every example when it was chosen."""
    patience: float = 0
    """The work that it is worth to seek a better one."""
    foretold: int = 0
    proven: bool = False
    """Whether it has been made an operation."""
    sure: Term | None = None
    """The last program that was beyond doubt."""
    upsets: list[bool] = field(default_factory=list)
    """Whether that one failed on each of the latest examples."""
    mistakes: int = 0
    spent: int = 0
    """The work of its searches."""
    retired: bool = False
    """The name has turned out to stand for more than one thing, or for nothing that can be learned."""

    @property
    def is_sound(self) -> bool:
        return len(self.examples) > 1 and (self.gain > 0 or (self.complete and len(self.examples) > PROVEN))

    @property
    def is_upset(self) -> bool:
        return any(self.upsets) and not all(self.foreseen[:UPSETS])

    def record(self, pair: Pair, right: bool, workshop: Workshop) -> None:
        """Keep an example, and retire if it shows that no one program will do."""
        kept = list(zip(self.examples, self.foreseen, strict=True))
        contradicted = any(question == pair[0] and answer != pair[1] for question, answer in self.examples)
        kept = [(pair, right), *(each for each in kept if each[0][0] != pair[0])]
        usual = [*map(workshop.alphabet.encode, classes(workshop.decode(each for each, _ in kept[:LATEST])))]
        if len(usual) > 1:  # Any other answer was misread.
            kept[LATEST:] = [each for each in kept[LATEST:] if each[0][1] in usual]
        while len(kept) > (KEPT_OF_CLASSES if usual else KEPT):  # Those that surprised it tell most.
            del kept[next((at for at in range(len(kept) - 1, SURE, -1) if kept[at][1]), -1)]
        self.examples, self.foreseen = [each for each, _ in kept], [foreseen for _, foreseen in kept]
        self.programs[1:] = [
            each for each in self.programs[1:] if workshop.answer(each, pair[0]) == pair[1] or not right
        ]
        self.mistakes += not right
        self.foretold += right
        if len(kept) > SURE and all(self.foreseen[:SURE]):
            self.sure, self.programs = self.programs[0], self.programs[:1]
        upset = not usual and self.sure is not None and workshop.answer(self.sure, pair[0]) != pair[1]
        self.upsets = [*self.upsets[1 - UPSETS :], upset]
        redefined = sum(self.upsets) >= UPSETS - 1 and self.foreseen[:UPSETS].count(False) > 1
        self.retired = not usual and (
            redefined or (self.gain <= 0 and (contradicted or self.mistakes > HOPELESS))
        )

    def saved(self) -> Saved:
        return {
            "examples": (list(self.examples), list(self.foreseen)),
            "programs": list(self.programs),
            "merit": (self.gain, self.complete, self.patience),
            "trust": (self.foretold, self.proven, self.sure),
            "upsets": list(self.upsets),
            "effort": (self.mistakes, self.spent, self.retired),
        }


def restored(saved: Saved) -> Command:
    examples, foreseen = map(list, saved["examples"])
    gain, complete, patience = saved["merit"]
    foretold, proven, sure = saved["trust"]
    merit = (gain, complete, patience, foretold, proven, sure)
    return Command(
        examples, foreseen, list(saved["programs"]), *merit, list(saved["upsets"]), *saved["effort"]
    )
