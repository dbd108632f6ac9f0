"""Write one HTML page, which needs no network, about the runs and sweeps in these folders."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from experiments.cli import signals
from experiments.cli.command import command
from experiments.cli.errors import BadInput, SaveError
from experiments.cli.flags import Flag, parse
from experiments.cli.text import visible
from experiments.measures import collection
from experiments.measures.groups import group
from experiments.storage.folder import saving, write_atomically

FIGURE_SUFFIXES = (".svg", ".png", ".pdf")


@dataclass(frozen=True)
class Flags:
    """Which runs to report, and where."""

    folders: Annotated[tuple[Path, ...], Flag("DIR", positional=True)]
    """Run folders, or folders that hold runs at any depth."""
    out: Annotated[Path | None, Flag("FILE")] = None
    """The page. Without it and without --figure, report.html."""
    figure: Annotated[Path | None, Flag("FILE")] = None
    """Save the page's first figure, as .svg, .png or .pdf."""
    title: str = "Report"
    """The page's heading."""
    log_steps: bool = False
    """Draw the tasks passed against steps on a logarithmic axis."""

    def __post_init__(self) -> None:
        if self.figure and self.figure.suffix.lower() not in FIGURE_SUFFIXES:
            raise BadInput(f"--figure must end in .svg, .png or .pdf, which {self.figure} does not")
        for path in (self.out, self.figure):
            if path and os.path.isdir(path):
                raise BadInput(f"{path} is a folder; name a file, such as {path / 'report.html'}")
        if self.out and os.path.exists(self.out) and self.out.suffix.lower() not in (".html", ".htm"):
            raise BadInput(f"{self.out} exists and is no page; choose a name that ends in .html")


@command
def main(words: Sequence[str]) -> None:
    flags = parse(Flags, words, "report", __doc__)
    groups = group(collection.find(flags.folders))
    from experiments.reporting import figures, gallery, page, ratios  # Matplotlib is slow to load.

    signals.check()
    with figures.styled():
        if flags.out or not flags.figure:
            html = page.render(groups, flags.title, flags.log_steps, list(ratios.find(flags.folders)))
            _write(flags.out or Path("report.html"), html.encode())
        if flags.figure:
            figure = gallery.main_figure(groups, flags.log_steps)
            _write(flags.figure, figures.saved(figure, flags.figure.suffix.lower()[1:]))


def _write(path: Path, contents: bytes) -> None:
    try:
        with saving(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, [contents])
    except SaveError as error:
        raise BadInput(str(error)) from None
    print(visible(f"Wrote {path} ({len(contents) / 1000:,.0f} kB)."))


if __name__ == "__main__":
    sys.exit(main())
