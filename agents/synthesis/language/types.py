"""The types of values. Lists are tuples, and None stands for no value, whatever the type."""

from decimal import Decimal
from typing import Any

NUMBER, TRUTH, TEXT, AMOUNT = "number", "truth", "text", "amount"
NUMBERS, TEXTS, LISTS = "numbers", "texts", "lists of numbers"
TYPES = (NUMBERS, TEXT, TEXTS, LISTS, NUMBER, TRUTH)
"""Those that are enumerated. Amounts, which have decimals, are only deduced."""

ITEM_OF = {TEXT: TEXT, NUMBERS: NUMBER, TEXTS: TEXT, LISTS: NUMBERS}
"""The types of sequences, each with the type of its items. A letter is a text."""
LIST_OF = {NUMBER: NUMBERS, TEXT: TEXTS, NUMBERS: LISTS}

LONGEST = 1_000  # Items in a sequence. An operation that would make more gives no value.
LARGEST = 10**18  # The same for a number's size.

_SCALARS = {int: NUMBER, bool: TRUTH, str: TEXT, Decimal: AMOUNT}


def type_of(*values: Any) -> str | None:
    """The type of some values, if any of them shows it."""
    for value in values:
        if type(value) is not tuple:
            if value is not None:
                return _SCALARS.get(type(value))
        elif value:
            return LISTS if type(value[0]) is tuple else LIST_OF.get(_SCALARS[type(value[0])])
    return None
