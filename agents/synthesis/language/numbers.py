"""Functions on whole numbers and on amounts, which have decimals, and the numerals of both."""

import decimal
import functools
import math
import re
from decimal import Decimal

from agents.synthesis.language.sequences import bounded
from agents.synthesis.language.texts import POINT
from agents.synthesis.language.types import LARGEST, LONGEST

WHOLE = re.compile(r"(?:(?<![A-Za-z0-9])-)?[0-9]{1,18}")
AMOUNT = re.compile(r"(?:(?<![A-Za-z0-9])-)?(?:[0-9]{1,18}(?:\.[0-9]{1,18})?|(?<![A-Za-z0-9.])\.[0-9]{1,18})")
_EXACT = decimal.Context(prec=80, traps=[])
MOST_DECIMALS = 18


def multiply(first: int, second: int) -> int | None:
    return result if -LARGEST < (result := first * second) < LARGEST else None


def product(items: tuple[int, ...]) -> int | None:
    return result if abs(result := math.prod(items)) < LARGEST else None


def span(first: int, last: int) -> tuple[int, ...] | None:
    """From one number to the other, up or down."""
    step = 1 if last >= first else -1
    return tuple(range(first, last + step, step)) if abs(last - first) < LONGEST else None


def from_digits(items: tuple[int, ...]) -> int | None:
    text = "".join(map(str, items))
    return int(text) if WHOLE.fullmatch(text) else None


@functools.lru_cache(maxsize=1024)
def numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, WHOLE.findall(text)))


def write(items: tuple[int | str, ...], opening: str, separator: str, closing: str) -> str | None:
    return bounded(opening + separator.join(map(str, items)) + closing)


def plain(text: str, group: str, point: str) -> str:
    """With no mark between thousands, and the language's own point."""
    return (text.replace(group, "") if group else text).replace(point, POINT)


def amount(text: str, occurrence: int, group: str = "", point: str = POINT) -> Decimal | None:
    found = AMOUNT.findall(plain(text, group, point))
    return Decimal(found[occurrence - (occurrence > 0)]) if 0 < abs(occurrence) <= len(found) else None


@functools.lru_cache(maxsize=256)
def exactly(unit: float) -> Decimal:
    """A constant such as 0.1 or 25, with no more decimals than it needs."""
    return Decimal(repr(unit).removesuffix(".0"))


def to_multiple(value: Decimal, step: float, rounding: str) -> Decimal:
    unit = exactly(step)
    return _EXACT.multiply(_EXACT.divide(value, unit).to_integral_value(rounding), unit)


def decimals(value: Decimal, places: int) -> str | None:
    """With just so many places, a half being rounded away from zero."""
    if not 0 <= places <= MOST_DECIMALS:
        return None
    return written(value.quantize(Decimal(1).scaleb(-places), decimal.ROUND_HALF_UP, _EXACT))


def written(value: Decimal) -> str:
    return f"{value or abs(value):f}"


def shortest_form(value: Decimal, places: int = 0) -> str | None:
    """With no zeros at its end beyond so many places."""
    short = value.normalize(_EXACT)
    return decimals(short, places) if int(short.as_tuple().exponent) > -places else written(short)


def pad_whole(numeral: str, width: int) -> str:
    """With at least so many digits before the point."""
    return re.sub("[0-9]+", lambda whole: whole[0].zfill(width), numeral, count=1)


def punctuate(numeral: str, group: str, point: str) -> str:
    """The reverse of `plain`."""
    whole, found, fraction = numeral.partition(POINT)
    return re.sub(r"(?<=[0-9])(?=(?:[0-9]{3})+$)", lambda _: group, whole) + point * bool(found) + fraction
