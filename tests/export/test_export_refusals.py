"""An exported solver and the library, side by side on each side of each limit of the theories."""

import math
import re
import subprocess

import pytest

from symrep import GLM, Cox, InputError, Ising, UnsolvedError
from symrep.export.solvers import export

MCP = "Piecewise((lam*Abs(b) - b**2/(2*a), Abs(b) <= a*lam), (a*lam**2/2, True))"
TWO_WELLS = "-log(exp(-(y - u - 2)**2/2) + w*exp(-(y - u + 2)**2/2))"
LINEAR = "alpha=2 S=1 sigma=0.5 lam=1"

# Each is a model, a point, and changes to that point with the exit status that they should give.
EDGES = {
    "ridge": (GLM, LINEAR, {"alpha=1 lam=0": 1, "alpha=0.5 lam=0": 1, "alpha=1.01 lam=0": 0, "lam=-1": 2}),
    "singular": (lambda: GLM(spectrum=[0, 2]), LINEAR, {"": 0, "lam=0": 1}),
    "student": (lambda: GLM(noise="student"), LINEAR, {"nu=2.1": 0, "nu=2": 1, "nu=0.5": 1}),
    "cauchy": (lambda: GLM("absolute", noise="student"), LINEAR, {"nu=1.01": 0, "nu=1": 0}),
    "logistic": (
        lambda: GLM("logistic", teacher="logistic"),
        "S=2 lam=0",
        {"alpha=3.2": 0, "alpha=2.89": 1, "alpha=0.5": 1, "alpha=2 lam=0.1": 0},
    ),
    "hinge": (
        lambda: GLM("hinge", teacher="probit"),
        "alpha=9 S=1 sigma=1 lam=0",
        {"": 0, "alpha=2.2": 1, "sigma=0": 1},
    ),
    "clusters": (
        lambda: GLM("logistic", data="clusters"),
        "S=1 lam=0",
        {"alpha=3": 1, "alpha=5": 0, "alpha=5 share=1": 2},
    ),
    "features": (
        lambda: GLM(data="features", activation="tanh(x)"),
        LINEAR + " width=2",
        {"": 0, "alpha=0.5 lam=0": 1},
    ),
    "prior": (lambda: GLM(prior="Finite([0, 2], [0.7, 0.3])"), "alpha=2 sigma=1 lam=1", {"": 0}),
    "dead zone": (
        lambda: GLM(penalty="lam*Max(0, Abs(b) - 1)"),
        LINEAR,
        {"alpha=0.01": 1, "alpha=0.3": 1, "alpha=0.5": 0},
    ),
    "mcp": (
        lambda: GLM(penalty=MCP),
        LINEAR + " a=3 sparsity=0.5",
        {"": 0, "alpha=1 lam=0.1": 1, "alpha=1.5 sigma=1 lam=0.4 a=2.5": 1, "alpha=1.05 lam=1e-10": 1},
    ),
    "bridge": (lambda: GLM(penalty="lam*Abs(b)**r"), LINEAR, {"r=1.5": 0, "r=0.5": 1}),
    "two wells": (
        lambda: GLM(TWO_WELLS, intercept=True),
        "alpha=20 S=1 sigma=0.3 lam=5",
        {"w=0.5": 0, "w=1": 1},
    ),
    "cox": (
        lambda: Cox("eta*b**2 + mu*log(1 + b**2)", "variational"),
        "zeta=0.3 S=1 eta=0.2 mu=0.1",
        {"": 0, "mu=2": 2, "zeta=1 eta=0 mu=0": 1, "zeta=1.5 eta=0 mu=0": 1},
    ),
    "exact cox": (
        lambda: Cox("lam*Abs(b)"),
        "zeta=0.5 S=1 lam=0.3",
        {
            "": 0,
            "zeta=2 sparsity=0.1 t_max=3 t_end=2 shape=2 t=1.5": 0,
            "t_end=1 t=2": 0,
            "zeta=1 lam=0": 1,
            "zeta=0.9 lam=0 t_max=2.43": 1,
            "S=100": 1,
            "t_end=1e-15": 1,
            "t_max=0": 2,
        },
    ),
    "grid": (
        lambda: Ising(theory="asymptotic", graph="grid"),
        "N=225 M=400 K0=0.2 lam=0.15",
        {"": 0, "N=200": 2, "d=3": 2},
    ),
    "ising": (
        lambda: Ising("(y - c)**2/2 + k*cos(y)", "asymptotic"),
        "N=200 M=400 d=3 K0=0.4 lam=0.15 c=1 k=0.1",
        {"": 0, "k=2": 2, "c=-1": 2, "K0=1": 2},
    ),
}


def source(model, target):
    """With no derivation in its header, which would take longer than all the rest."""
    return export(model.screen(), target, "", model.parameters, model.tables)


def in_the_library(model, point):
    try:
        return 0, model.solve(**point)
    except (UnsolvedError, InputError) as error:
        return 2 if isinstance(error, InputError) else 1, str(error)


def compare(name, model, solve):
    """`solve` takes a command's words, and gives its exit status and what it wrote to each stream."""
    _, base, edges = EDGES[name]
    for changes, expected in edges.items():
        point = dict(word.split("=") for word in f"{base} {changes}".split())
        status, answer = in_the_library(model, {key: float(value) for key, value in point.items()})
        outcome, out, err = solve([f"{key}={value}" for key, value in point.items()])
        assert (status, outcome) == (expected, expected), (changes, answer, err)
        if status == 0:
            printed = dict(line.split(" = ") for line in out.splitlines())
            of_exact_cox = {"censored", "fpr", "Lambda0", "Lambda"} if name == "exact cox" else set()
            for result in {"mse", "intercept", "J", "test_loss", *of_exact_cox} & answer.keys():
                value = math.nan if answer[result] is None else answer[result]
                assert float(printed[result]) == pytest.approx(value, rel=1e-8, nan_ok=True), changes
        else:
            # The library's message has the numbers behind it.
            cause = re.sub(
                r"S_tilde = \S+", "S_tilde", re.sub(r"past zeta = \S+", "past some smaller zeta", answer)
            )
            assert out == "" and (status == 2 or cause.startswith(err.strip())), (changes, answer, err)


@pytest.mark.parametrize("name", EDGES)
def test_c_refuses_where_the_library_does(name, tmp_path):
    model = EDGES[name][0]()
    (tmp_path / "solver.c").write_text(source(model, "c"), encoding="utf-8")
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    flags += ["-O1"] * (name in ("two wells", "exact cox"))  # the others take longer to optimise than to run
    subprocess.run(["cc", *flags, "solver.c", "-o", "solver", "-lm"], cwd=tmp_path, check=True)

    def solve(words):
        done = subprocess.run([tmp_path / "solver", *words], capture_output=True, text=True, check=False)
        return done.returncode, done.stdout, done.stderr

    compare(name, model, solve)


@pytest.mark.parametrize("name", ["ridge", "student"])
def test_mpmath_refuses_where_the_library_does(name, capsys):
    model, solver = EDGES[name][0](), {"__name__": "solver"}
    exec(source(model, "mpmath"), solver)
    compare(name, model, lambda words: (solver["main"]([*words, "--digits", "12"]), *capsys.readouterr()))
