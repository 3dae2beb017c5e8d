import re
import subprocess
from pathlib import Path

import pytest
import sympy as sp

import symrep
from symrep import Average, InputError, Model

q, beta, h = sp.symbols("q beta h", positive=True)
z = sp.Symbol("z", real=True)


def spin_glass(field=h, name="magnetisation", **others):
    local = beta * (sp.sqrt(q) * z + field)
    energy = -beta * (1 - q) ** 2 / 4 - Average(sp.log(2 * sp.cosh(local)), z) / beta
    return Model(energy, unknowns={q: 0.5}, observables={name: Average(sp.tanh(local), z)}, **others)


def test_the_text_reads_as_in_a_textbook():
    lines = spin_glass().derive().splitlines()
    assert "  q = <tanh(beta*(h + sqrt(q)*z))**2>" in lines
    assert "  magnetisation = <tanh(beta*(h + sqrt(q)*z))>" in lines
    assert "  z ~ Normal(0, 1)" in lines


def test_equations_are_sympy_objects_that_render():
    equations = spin_glass().equations
    [equation] = equations
    assert equation.lhs == q and equations.subs(h, 1)[0] == equation.subs(h, 1)
    assert r"q &= \Bigl\langle \tanh^{2}" in equations._repr_latex_()


def test_steps_come_first_and_only_on_request(command):
    plain, whole = command("derive", "cox").out, command("derive", "cox", "--steps").out
    titles = [step.title for step in symrep.Cox().steps()]
    assert not any(title in plain for title in titles)
    places = [whole.index(title + "\n-") for title in (*titles, "Free energy", "Equations of state")]
    assert places == sorted(places)


def test_a_steps_letter_gives_way_to_a_parameter():
    text = " ".join(symrep.GLM("log(cosh(beta*(y - u)))").derive(steps=True).split())
    letter = re.search(r"inverse temperature (\w+) grows", text)[1]
    assert letter != "beta" and f"Q - q = V/{letter}" in text


def test_the_manuals_sample_is_what_is_printed():
    sample = (Path(__file__).parents[2] / "docs" / "derive.md").read_text().split("```text\n")[1]
    assert sample.partition("```")[0] in symrep.GLM(penalty="lam*Abs(b)").derive()


@pytest.mark.parametrize(
    "make",
    [
        lambda: symrep.Ising(loss="logistic"),
        lambda: symrep.Cox(),
        lambda: symrep.GLM(loss="huber", penalty="lam*Abs(b)", noise="mixture"),
        lambda: spin_glass(sum(sp.Piecewise((h, z > k), (q, True)) * sp.sin(k * z) for k in range(1, 5))),
        lambda: spin_glass(sp.Symbol("champ_é_1", real=True), r"100% \input{a}_$#"),
    ],
    ids=["ising", "cox", "glm", "cases", "odd names"],
)
def test_the_latex_compiles_and_fits_the_page(make, tmp_path):
    document = make().derive("latex", steps=True)
    assert "resizebox" not in document
    assert_compiles(document, tmp_path)


def test_a_fragment_fits_an_ordinary_article(command, tmp_path):
    fragment = command("derive", "glm", "--loss", "huber", "--penalty", "lam*Abs(b)", "--fragment").out
    assert not {"documentclass", "section", "newcommand"} & set(re.findall(r"\w+", fragment))
    assert_compiles(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{fragment}\end{{document}}",
        tmp_path,
    )
    with pytest.raises(InputError, match="a fragment is LaTeX"):
        spin_glass().derive("text", fragment=True)


def test_a_model_sets_its_own_notation():
    fragment = spin_glass(notation={q: r"q_\mathrm{EA}", "magnetisation": "h"}).derive(fragment=True)
    assert r"q_\mathrm{EA} &=" in fragment and "\nh &=" in fragment
    assert r"\mathrm{h} + " in fragment  # the field, which must not look like the magnetisation

    assert r"\frac{1}{(1/T)}" in spin_glass(notation={beta: "1/T"}).derive(fragment=True)

    class Own(symrep.Family):
        notation = {"beta": "T^{-1}"}  # noqa: RUF012
        system = staticmethod(lambda: symrep.System(q**2 - beta**2 * q, {q: 1}))

    assert r"q &= \frac{(T^{-1})^{2}}{2}" in Own().derive(fragment=True)
    for notation, message in [
        ({"betta": "b"}, "did you mean beta"),
        ({q: "\beta"}, "raw string"),
        (["q"], "each name"),
    ]:
        with pytest.raises(InputError, match=message):
            spin_glass(notation=notation).derive()


def assert_compiles(document, tmp_path):
    (tmp_path / "theory.tex").write_text(document)
    words = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "theory.tex"]
    run = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0 and r"Overfull \hbox" not in run.stdout, run.stdout[-1500:]


def test_an_unknown_format():
    with pytest.raises(InputError, match="did you mean latex"):
        spin_glass().derive("LaTeX")


def test_a_huge_exponent_is_printed_without_factoring():
    x, z, a = sp.symbols("x z a", real=True)
    peak = Average(1 + 10**5 * sp.exp(-(10**10) * (z**3 - a) ** 2), z)
    assert "exp(-10000000000*" in Model(x**2 / 2 - x * peak, {x: 1}).derive()
