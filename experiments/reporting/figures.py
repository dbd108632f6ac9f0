"""The report's figures, drawn with Matplotlib."""

import contextlib
import io
import itertools
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from markupsafe import Markup
from matplotlib import rc_context, style, ticker
from matplotlib.figure import Figure

from experiments.cli.text import visible
from experiments.reporting.choices import Choices
from experiments.reporting.curves import Curve

T = TypeVar("T")

# The first seven are Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442"),
    *("#6a3d9a", "#8c564b", "#999999"),
)
LINE_COLOURS = COLOURS[:6] + COLOURS[7:]  # Yellow is too faint for a line.
INK = "#30363d"
WIDTH_INCHES = 10
LABEL_WIDTH, LONGEST_LABEL = 30, 100
MOST_TICKS = 50
STYLE: dict[Any, Any] = {
    "axes.edgecolor": "#9aa1a9",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "grid.color": "#e6e8eb",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "commai",  # The same runs give the same file.
    "text.parse_math": False,  # A name may hold a dollar sign.
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}
NO_DATES: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
    "png": {},
}


@contextlib.contextmanager
def styled() -> Iterator[None]:
    """Draw and save inside this block, so that a user's own matplotlibrc changes nothing."""
    with style.context("default"), rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # The browser's fonts draw the text.
        yield


def tasks_passed(curves: Sequence[Curve], floor: Curve | None, tasks: int, log_steps: bool) -> Figure:
    figure, axes, keys = _bands(curves, "tasks passed", staircase=True)
    if floor is not None:
        (line,) = axes.plot(floor.steps, floor.median, "--", color=INK, lw=1.1, drawstyle="steps-post")
        keys.append((line, floor.label))
    axes.set_ylim(-0.015 * tasks, tasks * 1.03)
    axes.yaxis.set_major_locator(ticker.MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if log_steps:
        passes = [each.steps[each.high > 0] for each in (*curves, floor) if each is not None]
        axes.set_xscale("log")
        axes.set_xlim(min((each[0] for each in passes if len(each)), default=2) / 2, None)
        left, right = axes.get_xlim()
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if right < 3000 * left else (1,)))
    return _finished(figure, axes, keys)


def lines(curves: Sequence[Curve], quantity: str) -> Figure:
    return _finished(*_bands(curves, shortened(quantity, 60), staircase=False))


def accuracy(curves: Sequence[Curve]) -> Figure | None:
    """The axis reaches only as high as the curves, so that weak learners can be told apart."""
    if not curves:
        return None
    (axes,) = (figure := lines(curves, "accuracy")).axes
    top = 1.05 * max(0.05, *(curve.high.max() for curve in curves))
    axes.set_ylim(-0.015 * top, top)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    return figure


def models(choices: Choices) -> Figure:
    count = len(choices.tasks)
    figure = Figure((WIDTH_INCHES, 3.0), layout="constrained")
    axes = figure.subplots()
    edges = np.linspace(0, count, choices.shares.shape[1] + 1)
    tops = np.cumsum(choices.shares, axis=0)
    # Each area is drawn down to zero, over the one above it, which halves the points.
    areas = [
        axes.stairs(top, edges, fill=True, color=colour, zorder=-n)
        for n, (top, colour) in enumerate(zip(tops, COLOURS, strict=False))
    ]
    axes.vlines(range(1, count), 0, 1, color="white", lw=1)
    names = [shortened(task, 18) for task in choices.tasks]
    crowded = count * max(map(len, names)) > 80
    axes.set_xticks(np.arange(count) + 0.5, names, rotation=90 * crowded, fontsize=min(9, 480 / count))
    axes.tick_params(axis="x", length=0)
    axes.set(xlim=(0, count), ylim=(0, 1), ylabel="share of steps")
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    legend(figure, list(zip(areas, choices.models, strict=True))[::-1], loc="outside right upper")
    return figure


def parts(agents: Sequence[T]) -> Iterator[Sequence[T]]:
    """As many at a time as one figure has colours."""
    return (agents[at : at + len(LINE_COLOURS)] for at in range(0, len(agents), len(LINE_COLOURS)))


def name_ticks(axis: Any, names: Sequence[str], size: float = 8.5, upright: bool = False) -> None:
    """Name the positions 0, 1, 2 … of an axis, or evenly spaced ones and the last if they are too many."""
    shown = np.unique(np.linspace(0, len(names) - 1, min(len(names), MOST_TICKS)).round().astype(int))
    labels = [shortened(names[at], 28) for at in shown]
    crowded = axis.axis_name == "x" and not upright and len(labels) * max(map(len, labels), default=0) > 100
    axis.set_ticks(shown, labels, size=size, rotation=90 * crowded)


def saved(figure: Figure, format: str, dpi: int = 160) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=format, dpi=dpi, metadata=NO_DATES[format])
    return file.getvalue()


def inline(figure: Figure) -> Markup:
    """The figure as an element of a page. Matplotlib has escaped its text."""
    svg = saved(figure, "svg").decode()
    box = re.search(r'<svg [^>]*(viewBox="[^"]*")[^>]*>', svg)
    assert box is not None
    # Six decimals of a point are invisible, and half of the file. Only tags change, never text.
    body = re.sub(r"<[^>]*>", lambda tag: _compact(tag[0]), svg[box.end() :])
    return Markup(f'<svg {box[1]} role="img">' + re.sub(r">\s+<", "><", body))


def _compact(tag: str) -> str:
    tag = re.sub(r'^<g id="[^"]*"', "<g", tag)
    return re.sub(r"\s+", " ", re.sub(r"(\.\d\d)\d+", r"\1", tag))


def _bands(curves: Sequence[Curve], quantity: str, staircase: bool) -> tuple[Figure, Any, list[Any]]:
    figure = Figure((WIDTH_INCHES, 4.4 + 0.1 * len(curves)), layout="constrained")
    axes = figure.subplots()
    keys = []
    looks = itertools.cycle(itertools.product(("-", "-.", ":"), LINE_COLOURS))
    for curve, (dashes, colour) in zip(curves, looks, strict=False):
        step: Any = "post" if staircase else None
        axes.fill_between(curve.steps, curve.low, curve.high, step=step, color=colour, alpha=0.18, lw=0)
        drawstyle = "steps-post" if staircase else "default"
        (line,) = axes.plot(curve.steps, curve.median, dashes, color=colour, lw=1.8, drawstyle=drawstyle)
        axes.plot(curve.steps[-1:], curve.median[-1:], "o", color=colour, ms=4)
        keys.append((line, curve.label))
    axes.set(xlabel="steps", ylabel=quantity, axisbelow=True)
    axes.grid()
    return figure, axes, keys


def _finished(figure: Figure, axes: Any, keys: list[Any]) -> Figure:
    if axes.get_xscale() == "linear":
        axes.set_xlim(0, max(axes.get_xlim()[1], 1))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(8, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter(ticker.NullFormatter())
    legend(figure, keys, loc="outside upper center", ncols=4 if len(keys) <= 4 else 3)
    return figure


def legend(figure: Figure, keys: list[Any], **place: Any) -> None:
    labels = [textwrap.fill(shortened(label, LONGEST_LABEL), LABEL_WIDTH) for _, label in keys]
    figure.legend([handle for handle, _ in keys], labels, fontsize=9.5, **place)


def shortened(text: str, length: int) -> str:
    text = visible(text)
    return text if len(text) <= length else f"{text[: length // 2]}…{text[1 - length // 2 :]}"
