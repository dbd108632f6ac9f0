"""Which bytes spell digits, letters and signs. At birth none does: all but the space are mere marks."""

from collections.abc import Callable, Mapping

from agents.interface import SILENCE
from agents.schemas import Saved, Schema
from agents.synthesis.language.texts import SPACE

FIRST_MARK = 0x2500  # The 256 code points from here are neither letters nor digits, and have no case.
SCHEMA = Schema()


class Alphabet:
    """Turns bytes into the texts of the language of programs, and back.

    Marks are numbered in the order in which they were first met, so nothing depends on a byte's value.
    """

    def __init__(self) -> None:
        self._met = bytes([SILENCE])
        self.roles: dict[str, int] = {}
        """For each digit, letter or sign of the language that has been identified, its byte."""
        self._build()

    def _build(self) -> None:
        self._symbols = {byte: chr(FIRST_MARK + rank) for rank, byte in enumerate(self._met)}
        self._symbols |= {byte: symbol for symbol, byte in (self.roles | {SPACE: SILENCE}).items()}
        self._bytes = {symbol: byte for byte, symbol in self._symbols.items()}

    def decode(self, data: bytes) -> str:
        if new := data.translate(None, self._met):
            self._met += bytes(dict.fromkeys(new))
            self._build()
        return data.decode("latin-1").translate(self._symbols)

    def encode(self, text: str | None) -> bytes | None:
        """None if the text holds a symbol whose byte is not known."""
        try:
            return None if text is None else bytes(map(self._bytes.__getitem__, text))
        except KeyError:
            return None

    def spell(self, text: str) -> str:
        """For people to read."""
        return (self.encode(text) or text.encode()).decode(errors="backslashreplace")

    def assign(self, roles: Mapping[str, str]) -> Callable[[str], str]:
        """Give roles to some present symbols. Returns the way to write an earlier text anew."""
        before, new = self._bytes, {role: self._bytes[symbol] for role, symbol in roles.items()}
        if any(self.roles.get(role, byte) != byte for role, byte in new.items()):
            self.roles = {}  # The teacher writes in another script.
        self.roles = {role: byte for role, byte in self.roles.items() if byte not in new.values()} | new
        self._build()
        table = {ord(symbol): self._symbols[byte] for symbol, byte in before.items()}
        return lambda text: text.translate(table)

    def get_state(self) -> Saved:
        return SCHEMA.stamped({"met": self._met, "roles": dict(self.roles)})

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self._met, self.roles = state["met"], dict(state["roles"])
        self._build()
