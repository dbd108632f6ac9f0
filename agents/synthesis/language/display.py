"""Programs as people read them: `drop 1, then reverse`."""

from collections.abc import Callable
from typing import Any

from agents.synthesis.language import terms
from agents.synthesis.language.terms import Term

SHOWN_ENTRIES = 4


def show(term: Term, spell: Callable[[str], str] = str, title: Callable[[str], str] = str) -> str:
    """Steps on the input are listed in their order. `spell` writes out a text, and `title` a learned name."""

    def value(data: Any) -> str:
        if type(data) is tuple:
            return f"[{', '.join(map(value, data))}]"
        return repr(spell(data)) if type(data) is str else str(data).lower()

    def enclosed(part: Term) -> str:
        text = expression(part)
        return f"({text})" if " " in text and part[0] not in (terms.CONSTANT, terms.TABLE) else text

    def expression(node: Term) -> str:
        head, parts = node[0], terms.parts(node)
        if head == terms.CONSTANT:
            return value(node[1])
        if head == terms.TABLE:
            entries = [f"{value(key)}: {value(entry)}" for key, entry in node[1][:SHOWN_ENTRIES]]
            more = [f"{len(node[1]) - SHOWN_ENTRIES} more"] * (len(node[1]) > SHOWN_ENTRIES)
            return f"{{{', '.join(entries + more)}}}"
        if head == terms.ARGUMENT:
            return f"input {node[1] + 1}" if node[1] else "input"
        if not parts:
            return {terms.ITEM: "it", terms.INDEX: "index"}.get(node) or str(head)
        if head in (terms.FIELD, terms.FUNCTION, terms.OTHERWISE):
            return expression(parts[0])
        if head == terms.SEQUENCE:
            return " + ".join(enclosed(part) for part in parts)
        if head == terms.IF:
            return f"if {enclosed(parts[0])}: {enclosed(parts[1])}, else {expression(parts[2])}"
        subject, *others = parts[:1] if head == "again" else parts
        step = " ".join([title(node[1]) if head == terms.CALL else head, *map(enclosed, others)])
        while subject[0] == terms.FIELD:
            subject = subject[2]
        if subject in (terms.INPUT, terms.ITEM):
            return step
        before = enclosed(subject) if subject[0] in (terms.SEQUENCE, terms.IF) else expression(subject)
        return f"{before}, then {step}"

    return expression(term)
