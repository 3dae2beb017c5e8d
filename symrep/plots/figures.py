"""The look that all figures share. It is applied to each figure, never to matplotlib's global state."""

import contextlib
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from symrep.tables import output

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")

_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.formatter.useoffset": False,
    "axes.titlesize": 10,
    "figure.titlesize": 10,
    "font.size": 9,
    "legend.columnspacing": 1.4,
    "legend.frameon": False,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
}


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        return _rendered(self, "png", dpi=110)


@contextlib.contextmanager
def styled(width: float, height: float) -> Iterator[Figure]:
    """A figure of this size in inches, to be drawn on inside the `with` block."""
    with matplotlib.rc_context(_STYLE):
        yield _Figure(figsize=(width, height), layout="constrained")


def printable(name: object, longest: int | None = None) -> str:
    """A user's name for something, on one line. No font has control characters, and SVG forbids most of them."""
    line = " ".join(str(name).split())
    text = "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs", "Cn") else c for c in line)
    return (
        text if longest is None or len(text) <= longest else text[: longest - 1] + "\N{HORIZONTAL ELLIPSIS}"
    )


def save(figure: Figure, path: Path) -> None:
    output.write(path, _rendered(figure, path.suffix[1:].lower(), dpi=200))


def _rendered(figure: Figure, extension: str, dpi: int) -> bytes:
    content = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}):  # journals refuse Type 3 fonts
        figure.savefig(content, format=extension, dpi=dpi)
    return content.getvalue()
