"""Every `sh` and `python` example in the README and the manual runs, page by page, in an empty folder."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(page):
    return [(kind, code) for kind, code in FENCE.findall(page.read_text()) if kind in ("sh", "python")]


SLOW_PAGES = {"gallery", "ising", "bayes", "spins", "cox", "distributions", "vanishing-penalty"}
RUN = [pytest.param(x, marks=[pytest.mark.slow] * (x.stem in SLOW_PAGES)) for x in PAGES if examples(x)]


@pytest.mark.parametrize("page", RUN, ids=lambda page: page.name)
def test_examples_run(page, command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for kind, code in examples(page):
        if kind == "python":
            # A block that starts with a file's name, as a comment, is that file.
            if named := re.match(r"# (\w+\.py)\n", code):
                Path(named[1]).write_text(code)
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words and words[0] in ("symrep", "scripts/run"):
                expected = re.search(r"#.*\bexits (?:with )?(\d)", line)
                outcome = command(*words[1:])
                assert outcome.status == (int(expected[1]) if expected else 0), f"{line}\n{outcome.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text()))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
