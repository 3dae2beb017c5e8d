#!/usr/bin/env python3
"""Typeset the equations of the tutorial's loss as docs/figures/equations.png. Needs pdflatex and pdftoppm."""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

import symrep

MODEL = symrep.GLM(loss="c**2*(sqrt(1 + ((y - u)/c)**2) - 1)", noise="mixture")
FIGURE = Path(__file__).parents[1] / "docs" / "figures" / "equations.png"
HEADING = r"\subsection*{"


def in_two_columns(document: str) -> str:
    """The general equations beside this loss's, without the results."""
    preamble, *sections = document.removesuffix("\\end{document}\n").split(HEADING)
    energy, general, specific, _, averages = (HEADING + section for section in sections)
    columns = (
        rf"\begin{{minipage}}[t]{{4.9in}}{text}\end{{minipage}}"
        for text in (energy + general, specific + averages)
    )
    page = r"\pdfpagewidth=13in \pagestyle{empty}"
    return preamble + page + r"\mbox{" + "".join(columns) + r"}\end{document}"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page.tex").write_text(in_two_columns(MODEL.derive("latex")))
        for command in (
            "pdflatex -halt-on-error page.tex",
            "pdftoppm -r 150 -gray -png -singlefile page.pdf page",
        ):
            subprocess.run(
                command.split(), cwd=folder, check=True, capture_output=True, stdin=subprocess.DEVNULL
            )
        page = Image.open(Path(folder, "page.png")).convert("L")
    ImageOps.expand(page.crop(ImageOps.invert(page).getbbox()), 30, "white").save(FIGURE, optimize=True)


if __name__ == "__main__":
    main()
