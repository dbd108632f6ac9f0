"""The versions of the gradual agent's saved state. Version 1 had another language of programs.

This module is frozen with version 2: it spells out that version's layout, and imports none of today's.
"""

from typing import Any

from agents.gradual.version_1 import Translator
from agents.schemas import Migration, Saved, Schema

BITS_PER_COST = 3.0
BEHAVIOUR = (0.0,) * 50  # Of an operation that the guide has never seen at work.


def _untagged(data: Any) -> Any:
    """Version 1 saved each record as a dict with its class under `kind`."""
    if type(data) in (list, tuple):
        return type(data)(map(_untagged, data))
    if type(data) is not dict:
        return data
    fields = {key: _untagged(each) for key, each in data.items()}
    kind = fields.pop("kind", None)
    if kind in ("Cut", "Frame", "Reader", "Speech", "Turn", "Example", "Proposal"):
        return tuple(fields.values())
    return fields["source"] if kind == "bytearray" else fields


def _dialogue(turns: Saved) -> Saved:
    old = turns["conventions"]
    conventions = {
        "frame": list(old["frame"]),
        "proven": list(old["frame"]),
        "reader": old["reader"],
        "sample": (old["sample"], old["whole"]),
        "changes": old["changes"],
        "turns": [(*turn, True) for turn in old["turns"]],
        "taught": old["taught"],
        "cuts": old["trusted_cuts"],
        "readers": old["trusted_readers"],
        "counts": (old["refits"], old["streak"], old["lost"], old["rested"]),
        "grading": (not turns["unscored"], None, False),
    }
    attempt = (turns["tried"], turns["foreseen"], turns["plan"], turns["given"] or b"", turns["hasty"])
    return {
        "conventions": conventions,
        "phase": "listening" if turns["given"] is None else "probing" if turns["probing"] else "answering",
        "attempt": attempt if turns["met"] else None,
        "last": turns["last"] and (*turns["last"], not turns["unscored"]),
        "seen": bytes(turns["seen"]),
        "stops": bytes(turns["stops"]),
        "probed stop": turns["probed"],
        "trailing": turns["lag"],
        "unsure": turns["doubts"],
        "to skip": turns["wary"],
    } | {key: turns[key] for key in ("heard", "start", "count", "patience")}


def _rules(rules: Saved, translator: Translator, credit: int) -> Saved:
    return {
        "rules": [
            (
                translator.term(each["program"]),
                BITS_PER_COST * each["cost"],
                *(each[key] for key in ("born", "wins", "foretold", "failed", "used")),
            )
            for each in rules["rules"]
        ],
        "traits": rules["precedents"]["having"],
        "precedents": rules["precedents"]["count"],
        "credit": credit,
    } | {key: rules[key] for key in ("recent", "present", "mistakes", "chosen", "count")}


def _command(examples: list[Any], programs: list[Any]) -> Saved:
    """One with no program is retired."""
    return {
        "examples": (examples, [True] * len(examples)),
        "programs": programs,
        "merit": (float(len(examples)), True, 0.0),
        "trust": (0, False, None),
        "upsets": [],
        "effort": (0, 0, not programs),
    }


def _commands(council: Saved, translator: Translator) -> Saved:
    """The rules keep the opening words that they know. The decision list becomes the program of its own."""
    rules, verdicts = council["rules"], council["verdicts"]
    trusted = [rule["wins"] for rule in rules["rules"] if rule["foretold"] > rule["failed"]]
    commands = {
        trait[1]: _command([], [])
        for trait, having in rules["precedents"]["having"].items()
        if trait[0] == "place" and trait[2] == 0 and any((having & wins).bit_count() > 4 for wins in trusted)
    }
    answers = [answer for _, answer in verdicts["clauses"]]
    examples = [pair for pair in reversed(verdicts["examples"]) if pair[1] in answers]
    if len(set(answers)) > 1 and examples:
        name = examples[0][0].partition(b" ")[0]
        examples = list(dict.fromkeys(pair for pair in examples if pair[0].startswith(name + b" ")))[:200]
        commands[name] = _command(
            examples, [translator.decision_list(verdicts["layout"], verdicts["clauses"])]
        )
    return {name.decode("latin-1"): command for name, command in commands.items()}


def _to_version_2(state: Saved) -> Saved:
    mind = _untagged(state["mind"])
    council, rules = mind["council"], mind["council"]["rules"]
    met = bytes(dict.fromkeys([ord(" "), *mind["turns"]["seen"], *range(256)]))
    translator, credit = Translator(met), 5 * rules["credit"]
    operations = {
        f"rule {number}": (*translator.operation(skill["body"], skill["takes"]), "text", BEHAVIOUR)
        for number, skill in enumerate(reversed(rules["skills"]), 1)
    }
    workshop = {
        "alphabet": {"met": met, "roles": {}},
        "guide": None,
        "operations": operations,
        "counts": {},
        "uses": dict.fromkeys(operations, 1.0),
        "edges": rules["frequency"],
        "work": 0,
    }
    models = {name: council[name] for name in ("facts", "tables", "trials")} | {
        "rules": _rules(rules, translator, credit),
        "commands": {
            "commands": _commands(council, translator),
            "asked": "",
            "run": ("", 0),
            "credit": credit,
        },
    }
    return {
        "dialogue": _dialogue(mind["turns"]),
        "workshop": workshop,
        "council": {
            "models": models,
            "proposed": [each and each[0] for each in council["proposals"]],
            "by rote": council["by_rote"],
            "latest": [],
        }
        | {key: council[key] for key in ("question", "records", "refused", "untold", "streak")},
        "choices": mind["choices"],
    }


SCHEMA = Schema(
    Migration(
        _to_version_2,
        translates="The gradual agent was redesigned. It keeps its facts, tables and turn-taking, and its "
        "programs are translated into the new language. Its network starts afresh.",
    ),
    Migration(translates="The gradual agent keeps all that it knew, and searches in another order."),
)
