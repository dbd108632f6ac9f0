"""Turn-taking, byte by byte: when to listen, when to answer, and how to make a waiting teacher go on."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agents.gradual.dialogue.conventions import Conventions, Turn
from agents.gradual.dialogue.frames import Speech
from agents.gradual.examples import SPACE, Example
from agents.interface import SILENCE

LONGEST = 1_000  # Of a longer speech or answer only the end is kept.
PATIENCE, MOST_PATIENCE = 12, 96  # So many spaces in a row are a teacher that waits.
DOUBTS = 6  # After so many refusals that may have been for speaking out of turn, listen instead.

Respond = Callable[[list[Example], bytes, bool], bytes | None]
"""Learns the examples, and answers the question, if it is told that it may, or gives up with None."""


@dataclass
class Turns:
    conventions: Conventions = field(default_factory=Conventions)
    heard: bytearray = field(default_factory=bytearray)
    """The teacher's speech since the last answer."""
    start: int | None = 0
    """Where its question starts, if that is beyond doubt."""
    last: Turn | None = None
    unscored: bool = False
    """The last answer ended with no reward, which may yet come."""
    given: bytearray | None = None
    """The answer under way; None while listening."""
    plan: bytes = b""
    """The rest of what to say."""
    tried: bytes | None = None
    foreseen: bool = False
    """Whether the frame told where the question under way ended."""
    probing: bool = False
    """Whether the plan is a series of likely stop bytes."""
    met: bool = False
    """Whether the conventions have taken in the speech under way."""
    patience: int = PATIENCE
    wary: int = 0
    """How many turns to give up, to be sure where they end."""
    doubts: int = 0
    stops: list[int] = field(default_factory=list)
    """Bytes that ended answers, the latest first."""
    hasty: int | None = None
    """How much had been heard when the answer under way was refused as out of turn."""
    lag: int = 0
    """Spaces at the end of each question, which look like waiting."""
    probed: int | None = None
    """The byte that ended the last answer, if it had to be searched for."""
    seen: dict[int, None] = field(default_factory=dict)
    count: int = 0

    def step(self, byte: int, reward: int, respond: Respond) -> int:
        self.seen[byte] = None
        if self.given is not None:
            if not reward and byte == SILENCE:
                return self._speak(self.given)
            self._interrupted(self.given, reward)
        elif reward > 0 and self.unscored and self.last:
            self.last, self.unscored, self.start = self.last._replace(right=True), False, len(self.heard)
        elif reward and self.heard:
            self._close(self._missed(respond), reward)
        return self._listen(byte, respond)

    def _listen(self, byte: int, respond: Respond) -> int:
        heard, frame = self.heard, self.conventions.frame
        heard.append(byte)
        start = frame.split(heard, self._praised(), self.start)
        if start is not None and start < len(heard) == frame.question.find(heard, start):
            self._begin(respond, foreseen=True)
            self.given = bytearray()
            self.plan = SPACE * self.lag + self.plan
        elif byte == SILENCE and heard.endswith(SPACE * self.patience):
            self.given = self._missed(respond)
            del self.given[-1]  # The reply to this space is still to come.
            self.plan = b""
        else:
            if len(heard) > 2 * LONGEST:
                del heard[:LONGEST]
                self.start = None
            return SILENCE
        return self._speak(self.given)

    def _praised(self) -> bool:
        return self.last is not None and self.last.right

    def _speech(self) -> Speech:
        return Speech(bytes(self.heard), self._praised(), self.start)

    def _missed(self, respond: Respond) -> bytearray:
        """The question ended before the spaces. Returns the silence that was taken for an answer."""
        waited = len(self.heard) - max(len(self.heard.rstrip(SPACE)), 1)
        del self.heard[len(self.heard) - waited :]
        self.lag += self.hasty == len(self.heard)
        self.wary = max(self.wary, 2 * (self.hasty != len(self.heard)))
        self._begin(respond, foreseen=False)
        return bytearray(SPACE * (waited + 1))

    def _begin(self, respond: Respond, foreseen: bool) -> None:
        """The question has ended: learn from the feedback before it, and plan the answer."""
        speech, conventions = self._speech(), self.conventions
        examples = conventions.advance(None if self.met else self.last, speech, foreseen)
        self.tried = respond(examples, conventions.question(speech), not self.wary)
        self.foreseen, self.probing, self.met = foreseen, False, True
        self.count += 1
        if self.tried is not None:
            self.plan = self.tried + conventions.reader.stop
        else:
            # A pause shows that the teacher does wait, and its changing length whether a stop byte ends it.
            self.plan = SPACE * (2 + self.count % 3 * (not conventions.reader.stop)) + bytes(self.stops[:1])

    def _speak(self, given: bytearray) -> int:
        if not self.plan and (self.probing or given.endswith(SPACE * (self.patience - 1))):
            likely = [*self.stops[:1], *self.heard[-1:], *self.stops, *reversed(self.seen), *range(256)]
            self.plan, self.probing = bytes(dict.fromkeys(likely)).replace(SPACE, b""), True
        given += self.plan[:1] or SPACE
        self.plan = self.plan[1:]
        del given[:-LONGEST]
        return given[-1]

    def _interrupted(self, given: bytearray, reward: int) -> None:
        """A reward, or a byte from the teacher, came after the latest byte of the answer."""
        stop = self.conventions.reader.stop
        if reward:
            early = reward < 0 and len(given) == self.lag + 1 and stop and given[-1:] not in (stop, SPACE)
        else:
            early = len(given) == 1 or given[-1] == SILENCE or not (self.probing or given[-1] in self.stops)
        if early:  # The teacher had not finished.
            self.hasty = len(self.heard) if reward else None
            self.heard += SPACE * (len(given) - 1)
            self.given = None
        else:
            self._close(given, reward)

    def _close(self, given: bytearray, reward: int) -> None:
        closer = given[-1]
        if self.probing:
            if self.probed not in (None, closer):  # Each byte that seemed to end an answer was mere chance.
                self.patience = min(2 * self.patience, MOST_PATIENCE)
            self.stops = list(dict.fromkeys([closer, *self.stops]))
        self.probed = closer if self.probing else None
        sure = reward >= 0 or len(given) > 1 or closer == SILENCE
        self.doubts = 0 if sure else self.doubts + 1
        self.wary = 2 if self.doubts >= DOUBTS else max(self.wary - 1, 0)
        self.last = Turn(self._speech(), bytes(given[self.lag :] or given), self.tried, reward > 0, sure)
        if reward < 0 and self.tried is not None and self.foreseen:
            self.lag = 0
        self.heard, self.start, self.given, self.hasty = bytearray(), None, None, None
        self.unscored, self.met, self.probing = not reward, False, False
