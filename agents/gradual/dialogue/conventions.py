"""The teacher's present habits, learned from the turns since the learner last did well."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agents.gradual.dialogue import feedback, frames
from agents.gradual.dialogue.feedback import Correction, Reader
from agents.gradual.dialogue.frames import Clues, Cut, Frame, Speech
from agents.gradual.examples import Example
from agents.schemas import Saved, Schema

SCHEMA = Schema()
SETTLED = 3  # So many right answers in a row show that the conventions are understood.
KEPT, FITTED = 32, 6  # Turns kept, and the latest of them that frames are fitted to and that are read again.
REFITS = FITTED + 1  # After a surprise the frame is fitted again so often, as more turns come in.
LONGEST_REST = 500
TRUSTED = 24


class Turn(NamedTuple):
    """A speech of the teacher's and the learner's answer."""

    speech: Speech
    given: bytes
    tried: bytes | None
    """The answer that the learner meant, unless it gave up."""
    right: bool
    sure: bool
    """False where the -1 may have been for speaking out of turn."""
    scored: bool
    """Whether a reward came as the answer ended."""

    def saved(self) -> tuple[Any, ...]:
        return tuple(self.speech), *self[1:]


def restored_turn(saved: tuple[Any, ...]) -> Turn:
    return Turn(Speech(*saved[0]), *saved[1:])


@dataclass
class Conventions:
    frame: Frame = field(default_factory=Frame)
    reader: Reader = field(default_factory=Reader)
    sample: bytes = b""
    """The question that followed the last success. A new task starts with such a question."""
    whole: bool = True
    """False if the answer to it may have been out of turn."""
    changes: dict[int, int] = field(default_factory=dict)
    refits: int = 0
    turns: list[Turn] = field(default_factory=list)
    taught: list[Example | None] = field(default_factory=list)
    """How each of the turns was last read."""
    trusted_cuts: list[Cut] = field(default_factory=list)
    trusted_readers: list[Reader] = field(default_factory=list)
    streak: int = 0
    lost: int = 0
    """Turns since the learner last did well. The more there are, the more bytes must pass between fits."""
    rested: int = 0
    is_prompt: bool = True
    """False for a teacher whose rewards come late, or whose corrections come with none."""
    remark: bytes | None = None
    """What the teacher said after each of the latest answers, if it neither scored nor corrected them."""
    confirmed: bool = False
    """Whether frame and reader have led to success, and nothing has surprised them since."""
    proven: Frame = field(default_factory=Frame)
    """The last frame that led to success."""

    def take_for_letters(self, letters: Iterable[int]) -> None:
        """Rare letters would else pass for marks, and a name that has one for a part of the feedback."""
        self.changes |= dict.fromkeys(letters, frames.LETTER)

    def question(self, speech: Speech) -> bytes:
        return speech.text[self._start(speech) :]

    def advance(self, turn: Turn | None, speech: Speech, foreseen: bool) -> list[Example]:
        """Take in a turn and the speech after it. Returns its example, after any that now read otherwise."""
        # A test that breaks into a lesson garbles a speech, and gives no reward by which to mend the frame.
        tested = turn is not None and self.is_prompt and not (turn.scored or turn.right)
        if tested and self.frame != self.proven and self.proven.divides(speech):
            self.frame, foreseen = self.proven, True
        if turn is not None and self._is_ungraded(turn, speech, foreseen):
            self.turns, self.taught, self.sample, self.whole = [], [], self.question(speech), True
            return []
        understood = foreseen and self._is_legible(turn, speech)
        if self.confirmed and (not self.sample if understood else self.turns):
            # A style changes after a success. In mid-lesson the teacher has more likely broken off, which
            # garbles one speech and the question in it.
            self.turns, self.taught, self.whole = [], [], True
            self.sample = self.question(speech) if understood else b""
            return []
        if turn is not None:
            if not self.turns:  # Its feedback was in the old style, which later frames need not fit.
                start = (
                    len(turn.speech.text) - len(self.sample)
                    if turn.speech.text.endswith(self.sample)
                    else None
                )
                turn, self.whole = turn._replace(speech=turn.speech._replace(start=start)), turn.sure
            self.turns, self.taught = [*self.turns, turn], [*self.taught, None]
            self.streak = self.streak + 1 if turn.right else 0
        self.confirmed = self.confirmed and understood
        self.lost = 0 if self.streak >= SETTLED or self.confirmed else self.lost + 1
        self.rested += len(speech.text)
        alert = self.rested >= min(self.lost // 10, LONGEST_REST)
        self.rested *= not alert
        start = self.frame.split(*speech)
        settled = self.streak >= SETTLED + self.refits or not (self.turns or self.sample)
        fresh = settled and start is not None and start < len(speech.text)
        if fresh:
            self.refits = 0
            before, self.sample, self.whole = self.sample[:-1], speech.text[start:], True
            for byte in dict.fromkeys(self.sample[:-1]):
                self.changes[byte] = self.changes.get(byte, 0) + (byte not in before)
        elif self.confirmed and turn and not turn.right:
            self.turns, self.taught = self.turns[-1:], self.taught[-1:]
            self.sample, self.whole = self.question(speech), True
        elif len(self.turns) == KEPT:
            self.turns, self.taught = self.turns[FITTED:], self.taught[FITTED:]
            self.refits = max(self.refits, 1)  # So long without success, the frame may be at fault.
        elif not foreseen and len(self.turns) >= KEPT - FITTED and not self.refits:
            self.sample = b""  # The teacher may have given the task up, and the sample would mislead.
        if speech.start and speech.start < len(speech.text):
            self.sample, self.whole = speech.text[speech.start :], True
        if not foreseen or (not (fresh or self.confirmed) and self._is_doubtful(speech)):
            self.refits = REFITS
        if alert and self.refits and ((evidence := [] if fresh else self._evidence(speech)) or fresh):
            self.refits -= 1
            self.frame = frames.fit(self.frame, evidence, self._clues())
        examples = self._read(speech, alert)
        if fresh:
            if foreseen:
                _promote(
                    self.trusted_cuts, *(cut for cut in self.frame if not self._clues().has_letters(cut))
                )
                _promote(self.trusted_readers, self.reader)
                self.confirmed, self.proven = bool(self.reader.head and self.reader.stop), self.frame
            self.turns, self.taught = [], []
        return examples

    def _is_ungraded(self, turn: Turn, speech: Speech, foreseen: bool) -> bool:
        """Whether the turn was a mere test: no reward, and the same remark as ever, which shows no answer."""
        before, self.remark = self.remark, None
        if turn.scored or turn.right:
            self.is_prompt = turn.scored
        elif self.is_prompt and foreseen:
            said = speech.text[: self._start(speech)]
            self.is_prompt = before in (None, said)
            self.remark = said if self.is_prompt and not self._shows_answer(turn, said) else None
        return self.remark is not None

    def _shows_answer(self, turn: Turn, said: bytes) -> bool:
        return bool(self.reader.head and self.reader.span(Correction(b"", turn.given, said)))

    def _is_legible(self, turn: Turn | None, speech: Speech) -> bool:
        """Whether a correction is just what the reader expects."""
        if not turn or turn.right:
            return True
        correction = Correction(b"", turn.given, speech.text[: self._start(speech)])
        opens = correction.feedback.startswith(self.reader.head or b"")
        return opens and bool(self.reader.span(correction)) and not self.reader.refuted_by(correction)

    def _clues(self) -> Clues:
        return Clues(self.sample, self.whole, self.changes, self.trusted_cuts)

    def _start(self, speech: Speech) -> int:
        return min(self.frame.split(*speech) or 0, len(speech.text) - 1)

    def _is_doubtful(self, speech: Speech) -> bool:
        """A frame can be right about when to speak, and wrong about where the feedback ends."""
        said, reader = speech.text[: self._start(speech)], self.reader
        if (
            len(self.turns) == 1
            and not speech.praised
            and reader.stop
            and not said.startswith(reader.head or reader.stop)
        ):
            return True  # The first correction since the last success is in a new style.
        opening = self.sample[:6]
        return len(self.sample) > 6 and opening in said

    def _evidence(self, newest: Speech) -> list[Speech]:
        """The speeches that surely had an answer on both sides, but for the one that holds the sample."""
        speeches = [
            after.speech
            for before, after in zip(self.turns, self.turns[1:], strict=False)
            if before.sure and after.sure
        ]
        if not self.turns or self.turns[-1].sure:
            speeches.append(newest)
        return list(dict.fromkeys(reversed(speeches)))[:FITTED][::-1]

    def _read(self, newest: Speech, alert: bool) -> list[Example]:
        questions = [self.question(turn.speech) for turn in self.turns]
        speeches = [*(turn.speech for turn in self.turns[1:]), newest]
        corrections = {
            index: Correction(
                questions[index], turn.given, speeches[index].text[: self._start(speeches[index])]
            )
            for index, turn in enumerate(self.turns)
            if not turn.right
        }
        legible = len(self.turns) - 1 not in corrections or self._choose_reader(
            list(corrections.values()), alert
        )
        examples = []
        for index in range(len(self.turns))[-FITTED:]:
            turn = self.turns[index]
            if turn.right:
                answer: bytes | None = turn.given.removesuffix(self.reader.stop)
            else:
                answer = self.reader.read(corrections[index]) if legible else None
            example = Example(questions[index], answer, turn.tried, turn.right)
            if example != self.taught[index] and (answer is not None or self.taught[index] is None):
                self.taught[index] = example
                examples.append(example)
        return examples

    def _choose_reader(self, corrections: list[Correction], alert: bool) -> bool:
        """Keep or change the reader, and say whether it is to be believed."""
        reader, newest = self.reader, corrections[-1]
        stop = feedback.stop_byte(corrections, reader.stop)
        if not newest.feedback:
            self.reader = Reader(stop=stop)
            return False
        familiar = reader in self.trusted_readers and (
            newest.feedback.startswith(reader.head or stop)
            if stop
            else reader.contradictions(corrections) < 2
        )
        if familiar and stop == reader.stop and reader.span(newest) and not reader.refuted_by(newest):
            return True
        if not alert:
            return not reader.refuted_by(newest)
        fitted = feedback.fit(corrections, stop, self.trusted_readers)
        self.reader = fitted or Reader(stop=stop)
        return fitted is not None and (len(corrections) > 1 or fitted in self.trusted_readers)

    def explain(self) -> list[str]:
        ends = f"feedback ends {self.frame.correction}, a question {self.frame.question}"
        return [ends, str(self.reader)] if self.frame.correction != frames.AT_ONCE else [ends]

    def get_state(self) -> Saved:
        return SCHEMA.stamped(
            {
                "frame": [tuple(cut) for cut in self.frame],
                "proven": [tuple(cut) for cut in self.proven],
                "reader": tuple(self.reader),
                "sample": (self.sample, self.whole),
                "changes": dict(self.changes),
                "turns": [turn.saved() for turn in self.turns],
                "taught": [each and tuple(each) for each in self.taught],
                "cuts": [tuple(cut) for cut in self.trusted_cuts],
                "readers": [tuple(reader) for reader in self.trusted_readers],
                "counts": (self.refits, self.streak, self.lost, self.rested),
                "grading": (self.is_prompt, self.remark, self.confirmed),
            }
        )

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self.frame, self.proven = (Frame(*(Cut(*cut) for cut in state[key])) for key in ("frame", "proven"))
        self.reader = Reader(*state["reader"])
        (self.sample, self.whole), self.changes = state["sample"], dict(state["changes"])
        self.turns = [restored_turn(turn) for turn in state["turns"]]
        self.taught = [each and Example(*each) for each in state["taught"]]
        self.trusted_cuts = [Cut(*cut) for cut in state["cuts"]]
        self.trusted_readers = [Reader(*reader) for reader in state["readers"]]
        self.refits, self.streak, self.lost, self.rested = state["counts"]
        self.is_prompt, self.remark, self.confirmed = state["grading"]


def _promote(trusted: list, *items: object) -> None:
    trusted[:] = list(dict.fromkeys([*items, *trusted]))[:TRUSTED]
