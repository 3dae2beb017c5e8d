"""What `derive` prints, in text and in LaTeX, is parsed back and must hold at the solution.

SYMREP_FORMULAS sets how many random pairs of a loss and a penalty are tried.
"""

import os
import re
import runpy
from pathlib import Path

import pytest
import sympy as sp
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from latex_reader import as_text

import symrep
from symrep.presentation.reading import equations

POINT = {"alpha": 3, "S": 1.2, "sigma": 0.5, "lam": 0.4, "sparsity": 0.6, "c": 0.7, "k": 0.3, "h0": 0.2}
POINT |= {"eps": 0.1, "sigma_out": 3}
# Convex, and each with a way of its own through the closed forms: none, a threshold, cases, omega, or smoothness.
OF_RESIDUAL = [
    "{a}*({r})**2",
    "{a}*Abs({r})",
    "Max(0, Abs({r}) - c)**2",
    "Max({a}*({r}), -c*({r}))",
    "Piecewise((({r})**2, Abs({r}) < {a}), (2*{a}*Abs({r}) - {a}**2, True))",
    "log(cosh({a}*({r})))",
    "sqrt(c + ({r})**2)",
    "exp({a}*({r})) - {a}*({r})",
]
OF_MARGIN = ["Max(0, {a} - y*u)", "Max(0, c - y*u)**2", "exp(-{a}*y*u)", "log(1 + exp(-{a}*y*u))"]
PENALTIES = [
    "lam*Abs(b)",
    "lam*b**2",
    "lam*Abs(b) + k*b**2",
    "lam*Max(b, -{a}*b) + b**2/9",
    "lam*(b - {a})**2",
    "lam*Max(0, Abs(b) - k) + b**2/5",
    "lam*sqrt({a} + b**2)",
]


def assert_reads_back(model, **point):
    """An equation in LaTeX is evaluated only if it does not read as the very expression that the text does."""
    text = model.derive()
    latex = as_text(model.derive(fragment=True), text, model.notation)
    symbols = {x: sp.Symbol(x, real=True) for x in (*model.parameters, *model.results, "free_energy")}
    from_text, from_latex = (equations(source, symbols, {}) for source in (text, latex))
    assert len(from_text) == len(from_latex) == text.count(" = ")
    others = [new.text for old, new in zip(from_text, from_latex, strict=True) if new.sides != old.sides]
    for source in (text, *[only(latex, others)] * bool(others)):
        frame = model.check(source, **point)
        assert frame["holds"].all(), frame[~frame["holds"]].to_string()
    return text


def only(text, starts):
    """The definitions and laws of a text, with those of its equations that start so."""
    lines = [line.strip() for line in re.sub(r"\n {6}", " ", text).splitlines()]
    return "\n".join(x for x in lines if re.search(" (:=|~) ", x) or x.startswith(tuple(starts)))


def random_model(random):
    def number():
        return f"({random.randint(2, 9)}/{random.choice([5, 7])})"

    options = {"penalty": random.choice(PENALTIES).format(a=number()), "intercept": random.random() < 0.3}
    if random.random() < 0.3:
        return symrep.GLM(random.choice(OF_MARGIN).format(a=number()), teacher="logistic", **options)
    loss = random.choice(OF_RESIDUAL).format(a=number(), r=random.choice(["y - u", "u - y"]))
    loss += random.choice(["", " + (y - u)**2/8"])
    return symrep.GLM(loss, noise=random.choice(["gaussian", "gaussian", "mixture"]), **options)


@pytest.mark.slow
@settings(max_examples=int(os.environ.get("SYMREP_FORMULAS", 2)), phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
def test_random_losses_and_penalties(random):
    model = random_model(random)
    assert_reads_back(model, **{name: value for name, value in POINT.items() if name in model.parameters})


def test_clusters():
    assert_reads_back(symrep.GLM("hinge", data="clusters", intercept=True), alpha=2, S=2, share=0.3, lam=0.5)


def test_random_features():
    assert_reads_back(
        symrep.GLM(data="features", activation="tanh(x)"), alpha=2, S=1, sigma=1, width=2, lam=0.5
    )


def test_the_ising_equations_and_a_slip_in_them():
    model, point = symrep.Ising(theory="asymptotic"), {"N": 200, "M": 300, "d": 3, "K0": 0.4, "lam": 0.1}
    text = assert_reads_back(model, **point)
    slipped = text.replace("T := tanh(K0)", "T := K0").replace("(x + chi)", "(x - chi)")
    frame = model.check(only(slipped, ["J = Max", "F = M*(", "c0 =", "prox_l(x, chi)"]), **point)
    assert frame["holds"].tolist() == [False] * 4
    # Below the threshold, J rests at 0.
    assert model.check(only(text, ["J = Max"]), **point | {"lam": 0.5})["holds"].tolist() == [True]


@pytest.mark.parametrize(
    ("name", "point"),
    [
        ("gardner_perceptron", {"alpha": 1, "kappa": 0.2}),
        ("sherrington_kirkpatrick", {"beta": 1.5, "h": 0.2}),
    ],
)
def test_a_users_model(name, point):
    assert_reads_back(
        runpy.run_path(str(Path(__file__).parents[2] / "examples" / f"{name}.py"))["model"], **point
    )
