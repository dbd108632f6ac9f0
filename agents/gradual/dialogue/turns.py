"""Turn-taking, byte by byte: when to listen, when to answer, and how to make a waiting teacher go on.

LISTENING -> ANSWERING     the frame says that the question has ended, or the teacher is plainly waiting
ANSWERING -> PROBING       the answer is out, and the teacher still waits: it wants another stop byte
either    -> LISTENING     a reward comes, or the teacher speaks
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from agents.gradual.dialogue.conventions import Conventions, Turn, restored_turn
from agents.gradual.dialogue.frames import Speech
from agents.gradual.examples import SPACE, Example
from agents.interface import SILENCE
from agents.schemas import Saved, Schema

SCHEMA = Schema()
LONGEST = 1_000  # Of a longer speech or answer only the end is kept.
PATIENCE, MOST_PATIENCE = 12, 96  # So many spaces in a row are a teacher that waits.
MOST_UNSURE = 6  # After so many refusals that may have been for speaking out of turn, give some turns up.
SKIPPED = 2  # Turns that are given up, to be sure where they end.

Respond = Callable[[list[Example], bytes, bool], bytes | None]
"""Learns the examples, and answers the question, if it is told that it may, or gives up with None."""


class Phase(StrEnum):
    LISTENING = "listening"
    ANSWERING = "answering"
    PROBING = "probing"


@dataclass
class Attempt:
    """The learner's go at the question that it has heard."""

    meant: bytes | None
    """The answer, unless the turn is given up."""
    foreseen: bool
    """Whether the frame told where the question ended."""
    plan: bytes
    """The rest of what to say."""
    given: bytes = b""
    refused_at: int | None = None
    """How much had been heard when it was refused as out of turn."""


class Turns:
    def __init__(self) -> None:
        self.conventions = Conventions()
        self._phase = Phase.LISTENING
        # The present turn.
        self._heard = bytearray()
        """The teacher's speech since the last answer."""
        self._start: int | None = 0
        """Where its question starts, if that is beyond doubt."""
        self._attempt: Attempt | None = None
        """It stays if it came too early, and shows that the conventions have taken the speech in."""
        self._last: Turn | None = None
        self._count = 0
        # What is known of the teacher.
        self._seen: dict[int, None] = {}
        self._stops: list[int] = []
        """Bytes that ended answers, the latest first."""
        self._probed_stop: int | None = None
        """The byte that ended the last answer, if it had to be searched for."""
        self._trailing = 0
        """Spaces at the end of each question, which look like waiting."""
        self._patience = PATIENCE
        # Caution.
        self._unsure = self._to_skip = 0

    def step(self, byte: int, reward: int, respond: Respond) -> int:
        self._seen[byte] = None
        if self._attempt and self._phase is not Phase.LISTENING:
            if not reward and byte == SILENCE:
                return self._speak(self._attempt)
            self._interrupted(self._attempt, reward)
        elif reward > 0 and self._last and not (self._last.scored or self._last.right):
            self._last, self._start = self._last._replace(right=True), len(self._heard)  # A late reward.
        elif reward and self._heard:
            self._close(self._catch_up(respond), reward)
        return self._listen(byte, respond)

    def _listen(self, byte: int, respond: Respond) -> int:
        heard, frame = self._heard, self.conventions.frame
        heard.append(byte)
        start = frame.split(heard, self._praised(), self._start)
        if start is not None and start < len(heard) == frame.question.find(heard, start):
            attempt = self._begin(respond, foreseen=True)
            attempt.plan = SPACE * self._trailing + attempt.plan
        elif byte == SILENCE and heard.endswith(SPACE * self._patience):
            attempt = self._catch_up(respond)
            attempt.given, attempt.plan = attempt.given[:-1], b""  # The reply to this space is still to come.
        else:
            if len(heard) > 2 * LONGEST:
                del heard[:LONGEST]
                self._start = None
            return SILENCE
        return self._speak(attempt)

    def _praised(self) -> bool:
        return self._last is not None and self._last.right

    def _speech(self) -> Speech:
        return Speech(bytes(self._heard), self._praised(), self._start)

    def _catch_up(self, respond: Respond) -> Attempt:
        """The question ended before the spaces, and the silence since was taken for an answer."""
        waited = len(self._heard) - max(len(self._heard.rstrip(SPACE)), 1)
        del self._heard[len(self._heard) - waited :]
        if self._attempt and self._attempt.refused_at == len(self._heard):
            self._trailing += 1
        else:
            self._to_skip = SKIPPED
        attempt = self._begin(respond, foreseen=False)
        attempt.given = SPACE * (waited + 1)
        return attempt

    def _begin(self, respond: Respond, foreseen: bool) -> Attempt:
        """The question has ended: learn from the feedback before it, and plan the answer."""
        speech, conventions = self._speech(), self.conventions
        examples = conventions.advance(None if self._attempt else self._last, speech, foreseen)
        meant, stop = (
            respond(examples, conventions.question(speech), not self._to_skip),
            conventions.reader.stop,
        )
        self._count += 1
        # A pause shows that the teacher does wait, and its changing length whether a stop byte ends it.
        pause = SPACE * (2 + self._count % 3 * (not stop)) + bytes(self._stops[:1])
        self._attempt = Attempt(meant, foreseen, pause if meant is None else meant + stop)
        self._phase = Phase.ANSWERING
        return self._attempt

    def _speak(self, attempt: Attempt) -> int:
        if not attempt.plan and (
            self._phase is Phase.PROBING or attempt.given.endswith(SPACE * (self._patience - 1))
        ):
            likely = [*self._stops[:1], *self._heard[-1:], *self._stops, *reversed(self._seen), *range(256)]
            attempt.plan, self._phase = bytes(dict.fromkeys(likely)).replace(SPACE, b""), Phase.PROBING
        attempt.given = attempt.given[1 - LONGEST :] + (attempt.plan[:1] or SPACE)
        attempt.plan = attempt.plan[1:]
        return attempt.given[-1]

    def _interrupted(self, attempt: Attempt, reward: int) -> None:
        """A reward, or a byte from the teacher, came after the latest byte of the answer."""
        stop, given = self.conventions.reader.stop, attempt.given
        if reward:
            early = bool(
                reward < 0 and len(given) == self._trailing + 1 and stop and given[-1:] not in (stop, SPACE)
            )
        elif (
            self._phase is Phase.ANSWERING
            and attempt.foreseen
            and self.conventions.is_prompt
            and given[-1] != SILENCE
        ):
            early = bool(
                attempt.plan and stop and given[-1:] != stop
            )  # Such a teacher would have punished it.
        else:
            early = (
                len(given) == 1
                or given[-1] == SILENCE
                or not (self._phase is Phase.PROBING or given[-1] in self._stops)
            )
        if early:  # The teacher had not finished.
            attempt.refused_at = len(self._heard) if reward else None
            self._heard += SPACE * (len(given) - 1)
            self._phase = Phase.LISTENING
        else:
            self._close(attempt, reward)

    def _close(self, attempt: Attempt, reward: int) -> None:
        given, probing = attempt.given, self._phase is Phase.PROBING
        if probing:
            if self._probed_stop not in (
                None,
                given[-1],
            ):  # Each byte that seemed to end an answer was mere chance.
                self._patience = min(2 * self._patience, MOST_PATIENCE)
            self._stops = list(dict.fromkeys([given[-1], *self._stops]))
        self._probed_stop = given[-1] if probing else None
        sure = reward >= 0 or len(given) > 1 or given[-1] == SILENCE
        self._unsure = 0 if sure else self._unsure + 1
        self._to_skip = SKIPPED if self._unsure >= MOST_UNSURE else max(self._to_skip - 1, 0)
        self._last = Turn(
            self._speech(), given[self._trailing :] or given, attempt.meant, reward > 0, sure, bool(reward)
        )
        if reward < 0 and attempt.meant is not None and attempt.foreseen:
            self._trailing = 0
        self._phase, self._heard, self._start, self._attempt = Phase.LISTENING, bytearray(), None, None

    def get_state(self) -> Saved:
        attempt, last = self._attempt, self._last
        return SCHEMA.stamped(
            {
                "conventions": self.conventions.get_state(),
                "phase": str(self._phase),
                "heard": bytes(self._heard),
                "start": self._start,
                "attempt": attempt
                and (attempt.meant, attempt.foreseen, attempt.plan, attempt.given, attempt.refused_at),
                "last": last and last.saved(),
                "count": self._count,
                "seen": bytes(self._seen),
                "stops": bytes(self._stops),
                "probed stop": self._probed_stop,
                "trailing": self._trailing,
                "patience": self._patience,
                "unsure": self._unsure,
                "to skip": self._to_skip,
            }
        )

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self.conventions.set_state(state["conventions"])
        self._phase, self._heard, self._start = (
            Phase(state["phase"]),
            bytearray(state["heard"]),
            state["start"],
        )
        self._attempt = state["attempt"] and Attempt(*state["attempt"])
        self._last, self._count = state["last"] and restored_turn(state["last"]), state["count"]
        self._seen, self._stops = dict.fromkeys(state["seen"]), list(state["stops"])
        self._probed_stop, self._trailing, self._patience = (
            state["probed stop"],
            state["trailing"],
            state["patience"],
        )
        self._unsure, self._to_skip = state["unsure"], state["to skip"]
