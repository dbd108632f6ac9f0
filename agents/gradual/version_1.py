"""Translates the programs of version 1 into the language of version 2.

Version 1 counted positions from 0, sliced as Python does, and gave an empty text where there was no result.
"""

from collections.abc import Sequence
from typing import Any

Term = tuple[Any, ...]

INPUT: Term = ("argument", 0)
ITEM: Term = ("this item",)
INDEX: Term = ("this index",)
UNCHANGED = ("reverse", "unique", "squeeze", "within", "weave", "commonest", "rarest", "longest", "shortest")
RENAMED = {"middle": "half length", "concatenate": "sequence", "sequence": "sequence"} | {
    name: name
    for name in (
        *UNCHANGED,
        "replace",
        "erase",
        "repeat",
        "every",
        "rotate",
        "chunks",
        "length",
        "count",
        "contains",
        "equal",
        "even",
        "starts with",
        "ends with",
        "words",
        "look up",
    )
}
GIVE_LISTS = ("words", "chunks", "split", "translate", "arrange", "having", "by length")
KEEP_TYPE = (
    "reverse",
    "unique",
    "squeeze",
    "within",
    "without",
    "weave",
    "concatenate",
    "take",
    "drop",
    "before",
    "after",
    "repeat",
    "every",
    "rotate",
    "field",
)


def _constant(value: Any) -> Term:
    return ("constant", value)


def _signed(number: Term, natural: Term, negative: Term) -> Term:
    if number[0] == "constant":
        return negative if number[1] < 0 else natural
    return ("if", ("less", number, _constant(0)), negative, natural)


def _plus(number: Term, sign: int, offset: int) -> Term:
    if number[0] == "constant":
        return _constant(sign * number[1] + offset)
    return ("add" if sign > 0 else "subtract from", number, _constant(offset))


class Translator:
    def __init__(self, met: bytes) -> None:
        """Each byte becomes the mark of its place in `met`."""
        self._symbols = {byte: chr(0x2500 + rank) if rank else " " for rank, byte in enumerate(met)}
        self._takes: Sequence[str] = ()

    def value(self, value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(self.value, value))
        return value.decode("latin-1").translate(self._symbols) if type(value) is bytes else value

    def operation(self, body: Term, takes: Sequence[str]) -> tuple[Term, tuple[str, ...]]:
        self._takes = takes
        return self.term(body), tuple("texts" if each == "list" else "text" for each in takes)

    def term(self, old: Any) -> Term:
        if type(old) is dict:
            return ("table", self.value(tuple(old.items())))
        name, *parts = old
        if name in ("question", "argument", "constant"):
            return INPUT if name == "question" else (name, self.value(parts[0]))
        new = [self.term(part) for part in parts]
        if name.startswith("each "):
            return (
                "each",
                new[0],
                ("function", self._step(name.removeprefix("each "), [ITEM, *new[1:]], False, False)),
            )
        return self._step(name, new, self._is_list(parts[0]), self._is_list(parts[-1]))

    def _is_list(self, old: Any) -> bool:
        if type(old) is dict or old[0] == "constant":
            return type(old) is tuple and type(old[1]) is tuple
        if old[0] == "argument":
            return self._takes[old[1]] == "list"
        return (
            old[0] in GIVE_LISTS
            or old[0].startswith("each ")
            or (old[0] in KEEP_TYPE and self._is_list(old[1]))
        )

    def _step(self, name: str, parts: list[Term], listed: bool, last_listed: bool) -> Term:
        x, y = parts[0], parts[-1]
        items, one = x if listed else ("letters of", x), _constant(1)
        match name:
            case "field":
                return ("field", 2.0, x)
            case "item":
                return ("otherwise", ("item", x, _signed(y, _plus(y, 1, 1), y)), _constant(""))
            case "take" | "drop":
                other = "drop last" if name == "take" else "take last"
                return _signed(y, (name, x, y), (other, x, _plus(y, -1, 0)))
            case "join" | "spaced" | "flatten":
                return ("join", items, y if name == "join" else _constant(" " * (name == "spaced")))
            case "without":
                return ("except" if listed == last_listed else "without", x, y)
            case "before" | "after":
                return ("up to" if name == "before" else "past", x, y) if listed else (name, x, y, one)
            case "translate" | "arrange":
                return (name, items, y)
            case "split":
                return ("without", ("split", x, y), _constant(""))
            case "having":
                return ("keep", x, ("function", ("contains", ITEM, y)))
            case "by length":
                return ("sort by", x, ("function", ("length", ITEM)))
            case "shared start":
                return ("take while", x, ("function", ("equal", ITEM, ("item", y, INDEX))))
            case "find":
                return ("subtract", ("find", x, y), one)
            case "longer":
                return ("greater", ("length", x), ("length", y))
        return (RENAMED[name], *parts)

    def decision_list(self, layout: dict[str, Any], clauses: Sequence[Any]) -> Term:
        words: Term = ("words", ("drop last", INPUT, _constant(1)), _constant(self.value(layout["marks"])))
        place, keywords = (
            _constant(layout["place"] + (layout["place"] >= 0)),
            _constant(self.value(layout["keywords"])),
        )
        subject, others = ("field", 1.0, ("item", words, place)), ("field", 1.0, ("remove at", words, place))

        def test(name: str, *details: Any) -> Term:
            group: Term = ("except", others, keywords)
            if name == "there is the word":
                return ("contains", others, _constant(self.value(details[0])))
            if name == "the terms cover the subject":
                return ("covered by", subject, group)
            if details:
                following = ("following", others, _constant(self.value(details[1])))
                group = (
                    ("except", following, keywords) if details[0] == "after" else ("except", group, following)
                )
            relation = "starts with" if "starts" in name else "ends with" if "ends" in name else "contains"
            return ("all" if "every" in name else "any", group, ("function", (relation, subject, ITEM)))

        program = _constant(self.value(clauses[-1][1]))
        for tests, answer in reversed(clauses[:-1]):
            conditions = [test(*each) if way else ("not", test(*each)) for each, way in tests]
            program = (
                "if",
                ("and", *conditions) if len(tests) > 1 else conditions[0],
                _constant(self.value(answer)),
                program,
            )
        return program
