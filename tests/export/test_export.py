import decimal
import functools
import io
import json
import os
import re
import subprocess
import sys
from types import ModuleType

import mpmath as mp
import numpy as np
import pandas as pd
import pytest
import sympy as sp

import symrep
from symrep import Average, Minimum, Model, Parameter, Table

STRICT_C = ["cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
z, u, a = sp.symbols("z u a", real=True)
q, beta = sp.symbols("q beta", positive=True)
# Names that would end a comment or a string, form a trigraph, or collide with a keyword or the runtime.
ODD = 'end */ ??/ "quoted" \\\nraise SystemExit(3) # \N{GREEK SMALL LETTER LAMDA}'
NAMES = {ODD: 0.3, "double": 1.5, "work": 0.7}


@functools.cache
def glass():
    h = sp.Symbol("h", real=True)
    field = beta * (sp.sqrt(q) * z + h)
    return Model(
        -beta * (1 - q) ** 2 / 4 - Average(sp.log(2 * sp.cosh(field)), z) / beta,
        {q: 0.5},
        {"magnetisation": Average(sp.tanh(field), z)},
        parameters=[Parameter("h", default=0.3), Parameter("beta", above=0, at_most=50)],
    )


@functools.cache
def thresholded():
    """q = double + work <a**2 soft(sqrt(q) z, ODD)**2>, whose mean square has a closed form."""
    cut, floor, gain = (sp.Symbol(name, positive=True) for name in NAMES)
    x = sp.Symbol("x", real=True)
    estimate = Minimum((u - sp.sqrt(q) * z) ** 2 / 2 + cut * sp.Abs(u), u).minimiser
    return Model(
        x * (q - floor - gain * Average(a**2 * Average(estimate**2, z), a, Table("sizes"))),
        {q: 1, x: 0},
        {"lambda */": sp.log(sp.erfc(q)) + sp.LambertW(sp.exp(q)) / 3},
        tables={"sizes": (np.array([0.1, 0.7, 1.2]), np.array([1.0, 1.0, 1.0]))},
    )


CASES = {
    "smooth": (glass, {"beta": 1.5}),
    "kinked with a table": (thresholded, NAMES),
    "ising": (
        lambda: symrep.Ising("logistic", "asymptotic"),
        {"N": 200, "M": 400, "d": 3, "K0": 0.4, "lam": 0.15},
    ),
    "cox": (lambda: symrep.Cox(hazard="variational", spectrum=[0.2, 1.8]), {"zeta": 0.3, "S": 1, "eta": 0.2}),
    "glm": (lambda: symrep.GLM("huber"), {"alpha": 3, "S": 1, "lam": 0.5, "sigma": 1, "delta": 0.8}),
}


@functools.cache
def source(case, target):
    return CASES[case][0]().generate(target)


def loaded(text):
    module = ModuleType("solver")
    exec(text, vars(module))
    return module


def uncompiled(text):
    """Each numba file would compile the same runtime again."""
    return re.sub(r"(?m)^@(jit|allocating|numba\.njit.*)\n", "", text)


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """The command that runs a case's solver. Python's runs where symrep cannot be imported."""

    @functools.cache
    def build(case, target):
        folder = tmp_path_factory.mktemp("export")
        path = folder / ("solver.c" if target == "c" else "solver.py")
        path.write_text(source(case, target), encoding="utf-8")
        if target != "c":
            for absent in ("symrep", "sympy", *["numpy"] * (target == "mpmath")):
                (folder / f"{absent}.py").write_text("raise ImportError")
            return [sys.executable, path]
        subprocess.run([*STRICT_C, path, "-o", folder / "solver", "-lm"], check=True)
        return [folder / "solver"]

    return build


def run(command, values, *flags):
    words = [f"{name}={value}" for name, value in values.items()]
    return subprocess.run([*command, *words, *flags], capture_output=True, text=True, check=False)


def assert_agrees(case, results):
    make, point = CASES[case]
    model = make()
    expected = model.solve(**point)
    assert set(results) == {*model.theory.results, "residual", "error"}
    assert max(results["residual"], results["error"]) <= 1e-9
    for name in set(model.theory.results) & set(expected):
        assert float(results[name]) == pytest.approx(expected[name], rel=2e-9, abs=1e-12), name


@pytest.mark.parametrize(
    ("target", "case"),
    [
        *(("c", case) for case in CASES),
        ("mpmath", "kinked with a table"),
    ],
)
def test_the_command_agrees_with_the_library(program, target, case):
    done = run(program(case, target), CASES[case][1], "--digits", "10")
    assert done.returncode == 0, done.stderr
    printed = dict(line.rsplit(" = ", 1) for line in done.stdout.splitlines())
    assert_agrees(case, {name: float(value) for name, value in printed.items()})


@pytest.mark.parametrize("case", ["smooth", "glm"])
def test_mpmath_agrees_with_the_library(case):
    assert_agrees(case, loaded(source(case, "mpmath")).solve(CASES[case][1], digits=9))


@pytest.mark.parametrize("case", ["smooth", "ising", "kinked with a table"])
def test_the_numba_source_agrees_with_the_library(case):
    text = uncompiled(source(case, "numba"))
    with np.errstate(all="ignore"):
        assert_agrees(case, loaded(text).solve(**CASES[case][1]))


@pytest.mark.slow
def test_numba_loads_in_every_way_from_one_cache(tmp_path):
    (tmp_path / "ridge.py").write_text(symrep.GLM().generate("numba"), encoding="utf-8")
    (tmp_path / "symrep.py").write_text("raise ImportError")
    report = (
        "print(solve(alpha=2, S=1, sigma=0.5, lam=0)['mse'], len(run.stats.cache_hits), flush=True); "
        "solve(alpha=1, S=1, sigma=0.5, lam=0)"
    )
    by_runpy = ["-c", f"import runpy; globals().update(runpy.run_path('ridge.py')); {report}"]
    by_import = ["-c", f"from ridge import run, solve; {report}"]
    environment = os.environ | {"NUMBA_OPT": "1", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def python(*words):
        command = [sys.executable, *words]
        return subprocess.run(
            command, capture_output=True, text=True, check=False, cwd=tmp_path, env=environment
        )

    for words, hits in ((by_runpy, 0), (by_import, 1), (by_runpy, 1)):
        done = python(*words)
        assert list(map(float, done.stdout.split())) == pytest.approx([0.25, hits]), done.stderr
        assert "ArithmeticError: no single estimate" in done.stderr
    assert python("ridge.py", "alpha=2", "S=1", "sigma=0.5", "lam=0").returncode == 0


def test_fifty_digits_of_a_smooth_model():
    found = loaded(source("smooth", "mpmath")).solve(beta=0.8, digits=50)
    assert mp.mp.dps == 15
    with mp.workdps(60):
        beta, h, overlap = mp.mpf("0.8"), mp.mpf("0.3"), +found["q"]

        def mean(power):
            return mp.quad(
                lambda z: mp.npdf(z) * mp.tanh(beta * (mp.sqrt(overlap) * z + h)) ** power,
                [-18, -8, -3, 0, 3, 8, 18],
                method="gauss-legendre",
            )

        assert overlap > 0.01
        assert abs(mean(2) / overlap - 1) < 1e-50
        assert abs(mean(1) / found["magnetisation"] - 1) < 1e-50


def test_fifty_digits_of_a_kinked_model_with_a_table():
    found = loaded(source("kinked with a table", "mpmath")).solve(NAMES, digits=50)
    with mp.workdps(60):
        cut, floor, gain = map(mp.mpf, map(str, NAMES.values()))

        def excess(q):
            t = cut / mp.sqrt(q)
            mean_square = 2 * q * ((1 + t * t) * mp.ncdf(-t) - t * mp.npdf(t))
            return floor + gain * mp.mpf("1.94") / 3 * mean_square - q

        q = mp.findroot(excess, 2)
        assert abs(found["q"] / q - 1) < 1e-50
        assert abs(found["lambda */"] / (mp.log(mp.erfc(q)) + mp.lambertw(mp.exp(q)) / 3) - 1) < 1e-50


def test_two_hundred_digits_of_ridge_regression():
    """Its Gaussians are rotated, with a guard against underflow that must shrink as the precision grows."""
    found = loaded(symrep.GLM().generate("mpmath")).solve(alpha=2, S=1, lam=1, sigma=0.5, digits=200)
    with mp.workdps(210):
        response = mp.sqrt(2) - 1  # V solves 1/V = lam + alpha/(1 + V)
        gain = 2 * (response / (1 + response)) ** 2
        assert abs(found["V"] - response) < mp.mpf("1e-200")
        assert abs(found["mse"] - (response**2 + gain / 4) / (1 - gain)) < mp.mpf("1e-200")


@pytest.mark.parametrize(
    ("case", "changes", "flags", "status", "message"),
    [
        ("smooth", {"beta": 51}, [], 2, "beta must be a finite number > 0 and <= 50"),
        ("smooth", {"beta": "inf"}, [], 2, "beta must be"),
        ("smooth", {"beta": "warm"}, [], 2, "warm"),
        ("smooth", {}, ["beta=2"], 2, "given twice"),
        ("smooth", {"bta": 1}, [], 2, "bta"),
        ("smooth", {}, ["--start", "q=-1"], 2, "the starting value of q must be positive"),
        ("ising", {"d": 2.5}, [], 2, "d must be a whole number"),
        ("ising", {"d": 1}, [], 2, "2 <= d < N"),
        ("ising", {"K0": 1.0}, [], 2, "paramagnetic"),
    ],
)
@pytest.mark.parametrize("target", ["c", "mpmath"])
def test_bad_input_is_refused(program, capsys, target, case, changes, flags, status, message):
    values = CASES[case][1] | changes
    if target == "c":
        done = run(program(case, "c"), values, *flags)
        outcome, out, err = done.returncode, done.stdout, done.stderr
    else:
        outcome = loaded(source(case, target)).main([*(f"{k}={v}" for k, v in values.items()), *flags])
        out, err = capsys.readouterr()
    assert (outcome, out) == (status, "")
    assert message in err


def test_no_number_is_printed_without_a_solution(program):
    command = program("kinked with a table", "c")
    runaway, too_fine = run(command, NAMES | {"work": 5}), run(command, NAMES, "--digits", "17")
    assert (runaway.returncode, runaway.stdout, too_fine.returncode, too_fine.stdout) == (1, "", 1, "")
    assert "no solution" in runaway.stderr
    assert "missing parameter" in run(command, {"work": 1}).stderr


def test_c_is_called_from_another_program(tmp_path):
    (tmp_path / "solver.c").write_text(source("smooth", "c"))
    (tmp_path / "user.c").write_text(
        "#include <stdio.h>\nint solve(const double *, const double *, double, double *);\n"
        "long sweep(long, const double *, const double *, double, double *, int *);\n"
        "int main(void) { double at[] = {1.5, 0.3, -1, 0.3, 2, 0.3}, out[15]; int statuses[3];\n"
        'statuses[0] = solve(at, NULL, 1e-9, out); printf("[%.17g, %d, ", out[0], statuses[0]);\n'
        'printf("%ld, ", sweep(3, at, NULL, 1e-9, out, statuses));\n'
        'printf("%d, %d, %.17g]", statuses[1] != 0, statuses[2], out[10]); return 0; }\n'
    )
    subprocess.run([*STRICT_C, "-O1", "-DNO_MAIN", "solver.c", "user.c", "-lm"], cwd=tmp_path, check=True)
    assert json.loads(run([tmp_path / "a.out"], {}).stdout) == pytest.approx(
        [glass().solve(beta=1.5)["q"], 0, 1, 1, 0, glass().solve(beta=2)["q"]], 2e-9
    )


def test_the_header_states_the_model(command, tmp_path):
    path = tmp_path / "huber.c"
    assert command("generate", "glm", "--loss", "huber", "--output", path).status == 0
    header = path.read_text().partition("*/")[0]
    for part in (
        "Model: glm",
        "loss: huber",
        "penalty: lam*b**2/2",
        "Equations of state",
        "delta: the residual",
    ):
        assert part in header


def test_what_cannot_be_exported_is_refused(command, tmp_path):
    class Sampled(symrep.Family):
        takes, reports = (Parameter("x"),), {"mean": ""}

        def predict(self, points, settings):
            raise AssertionError

    with pytest.raises(symrep.InputError, match="samples"):
        Sampled().generate("c")
    (tmp_path / "triangle.txt").write_text("a b\nb c\nc a\n")
    assert "sampled" in command("generate", "ising", "--graph", tmp_path / "triangle.txt").err
    with pytest.raises(symrep.InputError, match="would hide the module mpmath"):
        glass().generate("mpmath", output=tmp_path / "mpmath.py")
    with pytest.raises(symrep.InputError, match="unknown target fortran"):
        glass().generate("fortran")


@functools.cache
def magnet():
    """Below T = 1 it has two stable branches, and a sweep in h stays on its own. It is undefined at T = 3."""
    m, h, T = sp.symbols("m h T", real=True)
    energy = m**2 / 2 - T * sp.log(sp.cosh((m + h) / T)) + m**2 * sp.log(2.5 - T) / 100
    spins = Parameter("N", whole=True, at_least=1, default=1)
    return Model(energy, {m: 0.5}, parameters=[Parameter("T", above=0), spins])


@pytest.mark.parametrize("target", ["c", "mpmath", "numba"])
def test_a_range_is_followed_as_the_library_follows_it(target, tmp_path, capsys):
    if target == "c":
        (tmp_path / "solver.c").write_text(magnet().generate("c"))
        subprocess.run([*STRICT_C, "solver.c", "-lm"], cwd=tmp_path, check=True)
    else:
        solver = loaded(uncompiled(magnet().generate(target)))

    def answer(values):
        if target == "c":
            done = run([tmp_path / "a.out"], values)
            return done.returncode, done.stdout, done.stderr
        with np.errstate(all="ignore"):
            return solver.main([f"{k}={v}" for k, v in values.items()]), *capsys.readouterr()

    for values in (
        {"T": "0.5,3,2", "h": "-0.9:0.9:13"},
        {"h": "-2:-0.01:4:log,0.1", "N": "1:3:7", "T": 0.4},
    ):
        status, out, _ = answer(values)
        table, expected = (
            pd.read_csv(io.StringIO(out), float_precision="round_trip"),
            magnet().sweep(**values),
        )
        assert status == ("3" in str(values["T"]))
        assert table["status"].tolist() == expected["status"].tolist()
        assert table[["T", "h", "N"]].to_numpy() == pytest.approx(
            expected[["T", "h", "N"]].to_numpy(), rel=1e-14
        )
        assert table["m"].tolist() == pytest.approx(expected["m"].tolist(), abs=1e-9, nan_ok=True)
    assert table["m"].iloc[-1] < 0 < magnet().solve(T=0.4, h=0.1)["m"]

    for text, cause in {
        "1:2": "start:stop:count",
        "1:2:3:lin": "start:stop:count",
        "1:2:2.5": "whole number >= 2",
        "0:2:3:log": "cannot reach or cross 0",
        "1:2:1e9": "limit",
        "1,,2": "1,,2",
        "1:-1:3": "T must be",
    }.items():
        status, out, err = answer({"T": text, "h": 0})
        assert (status, out) == (2, "") and cause in err, text

    if target != "c":
        with np.errstate(all="ignore"):
            columns = solver.sweep(T=np.array([2.0, 3.0]), h=[0.1])
        assert float(columns["m"][0]) == pytest.approx(magnet().solve(T=2, h=0.1)["m"])
        assert columns["status"][0] == "ok" != columns["status"][1]
        with pytest.raises(ValueError, match="use sweep"):
            solver.solve(T=[1, 2], h=0)


def test_more_digits_never_change_the_solution():
    solver = loaded(magnet().generate("mpmath"))
    assert solver.solve(T=0.5, h=0, digits=20)["m"] > 0.9
    assert solver.solve(T=0.5, h=0, digits=20, start={"m": 0})["m"] == 0
    unsolved = solver.sweep(T=3, h=0.1, digits=30)
    assert unsolved["status"] != ["ok"] and solver.shown(unsolved["h"][0], 30) == "0.1"


def test_bounds_confine_the_solution_and_its_start(tmp_path):
    x, c = sp.symbols("x c", real=True)
    model = Model(sp.integrate((c - x) * (x + 1) * (x - 3), x), {x: 0.9}, bounds={x: (0, 1)})
    (tmp_path / "solver.c").write_text(model.generate("c"))
    subprocess.run([*STRICT_C, "solver.c", "-lm"], cwd=tmp_path, check=True)
    table = pd.read_csv(io.StringIO(run([tmp_path / "a.out"], {"c": "0.25,1.5"}).stdout))
    assert table["x"].tolist() == pytest.approx([0.25, np.nan], nan_ok=True)
    outside = run([tmp_path / "a.out"], {"c": 0.25}, "--start", "x=3")
    assert outside.returncode == 2 and "between 0 and 1" in outside.stderr


@pytest.mark.parametrize("name", ["exp", "expm1", "log", "log1p", "tanh"])
def test_the_functions_that_go_by_a_table_keep_sixty_digits(name):
    solver = loaded(source("smooth", "mpmath"))
    with decimal.localcontext(solver.ARITHMETIC), mp.workdps(200):
        solver.set_precision(34)  # which works with 61
        sizes = map(
            decimal.Decimal, ["1e-70", "0.00097", "0.00098", "0.3", "0.9995", "1.0005", "7131.7", "1e6"]
        )
        for x in (sign * size for size in sizes for sign in (1, -1)):
            if isinstance(exact := getattr(mp, name)(mp.mpf(str(x))), mp.mpf):
                assert abs(mp.mpf(str(getattr(solver, name)(x))) / exact - 1) < 1e-60, x


@pytest.mark.slow
def test_the_exact_cox_theory_has_more_digits_than_a_float():
    """A lasso that selects nothing leaves the marginal hazard, and each row's information is its chance of an event."""
    solver = loaded(symrep.Cox("lam*Abs(b)").generate("mpmath"))
    point = {"zeta": 4, "lam": 100, "S": 0.5, "sparsity": 0.1, "t_end": 0.01}
    with mp.workdps(25):
        events = mp.quad(lambda y: -mp.npdf(y) * mp.expm1(-mp.exp(y / 2) / 100), [-14, -4, 0, 4, 14])
        # Only the refinement, from a start that is wrong in m and in the last digits of g and f.
        start = [0.0027, float(events / 4), float(-events / 4)]
        [row], _ = solver.solve_at_precision(17, solver.points_of(point), start)
        found = dict(zip([*solver.PARAMETERS, *solver.RESULTS_REPORTED], row, strict=True))
        assert abs(found["g"] * 4 / events - 1) < 1e-17
        assert abs(found["f"] * 4 / events + 1) < 1e-17
        assert abs(found["censored"] + events - 1) < 1e-17
