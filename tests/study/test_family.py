import functools
import pickle
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from scipy import optimize

import symrep
from symrep import Family, FormulaOption, InputError, Option, System

# The minimum of loss(m - mu) + weight m^2/2. Every change below moves it.
FILE = """
import os

import symrep
import weights

class Shrunk(symrep.Family):
    "A mean under a ridge."

    loss = symrep.FormulaOption("the cost of a residual", "square", variable="r", names={"square": "r**2/2"})
    copies = symrep.Option("how many times the ridge counts", 1)
    mirrored = symrep.Option("take -mu", False)

    @staticmethod
    def system(loss, copies, mirrored):
        import sympy as sp

        m, mu = sp.symbols("m mu", real=True)
        weight = copies * weights.WEIGHT * int(open("weight.txt").read()) * int(os.environ.get("WEIGHT", 1))
        return symrep.System(loss(m + mu if mirrored else m - mu) + weight * m**2 / 2, {m: 0})

model = Shrunk
"""

PURE = FILE.replace(' * int(open("weight.txt").read()) * int(os.environ.get("WEIGHT", 1))', "")


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name, text in {"shrunk.py": FILE, "weights.py": "WEIGHT = 1", "weight.txt": "1"}.items():
        (tmp_path / name).write_text(text)
    yield tmp_path
    sys.modules.pop("weights", None)


def test_a_file_takes_formulas_and_options(lab, command):
    def solved(*words):
        [record] = command("solve", "shrunk.py", "mu=2", "--json", *words).json
        return record

    assert (solved()["m"], solved("--copies", 3, "--mirrored")["m"]) == pytest.approx((1, -0.5))
    record = solved("--loss", "c*cosh(r)", "c=3")
    assert record["m"] == pytest.approx(optimize.brentq(lambda m: 3 * np.sinh(m - 2) + m, 0, 2))
    assert (record["model"], record["loss"], solved()["loss_formula"]) == ("shrunk", "c*cosh(r)", "r**2/2")
    assert "how many times" in command("solve", "shrunk.py", "--help").out
    (lab / "shrunk.py").write_text(FILE + "model = Shrunk(copies=3)")
    assert solved("--mirrored")["m"] == pytest.approx(-0.5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--copies", "two"], "copies cannot be 'two'"),
        (["--copies", "2.5"], "whole number"),
        (["--loss", "sqare"], "did you mean square"),
        (["--loss", "c*x**2"], "does not depend on r"),
        (["--loss", "m*r**2"], "the name m has two meanings"),
    ],
)
def test_faulty_options(lab, command, words, message):
    outcome = command("solve", "shrunk.py", "mu=2", *words)
    assert outcome.status == 2 and message in outcome.err


def test_the_cache_follows_all_that_the_system_depends_on(lab, command, monkeypatch):
    def weight():
        sys.modules.pop("weights", None)
        return 2 / command("solve", "shrunk.py", "mu=2", "--json").json[0]["m"] - 1

    assert weight() == pytest.approx(1)
    (lab / "weight.txt").write_text("2")
    assert weight() == pytest.approx(2)
    (lab / "weights.py").write_text("WEIGHT = 2")
    assert weight() == pytest.approx(4)
    (lab / "shrunk.py").write_text(FILE.replace("m**2 / 2", "m**2"))
    assert weight() == pytest.approx(8)
    monkeypatch.setenv("WEIGHT", "2")
    assert weight() == pytest.approx(16)
    (lab / "shrunk.py").write_text(PURE)
    assert weight() == pytest.approx(2)
    for helper in "WEIGHT = 3", "import os; WEIGHT = 1 + int(os.environ['WEIGHT'])":
        (lab / "weights.py").write_text(helper)
        assert weight() == pytest.approx(3)
    monkeypatch.setenv("WEIGHT", "3")
    assert weight() == pytest.approx(4)


def test_a_model_keeps_the_values_that_it_was_made_with(tmp_path, monkeypatch):
    monkeypatch.setenv("SYMREP_CACHE", str(tmp_path))
    notebook = {"__name__": "__main__", "sp": sp, "System": System, "centre": 3}
    exec("def system(): return System((sp.Symbol('m') - centre) ** 2, {sp.Symbol('m'): 0})", notebook)
    family = type("Centred", (Family,), {"system": notebook["system"]})
    built, remembered, notebook["centre"] = family(), family(), 5
    assert built.free_energy.subs(*built.free_energy.free_symbols, 3) == 0
    with pytest.raises(InputError, match="make the model again"):
        remembered.derive()


def test_a_second_run_needs_no_sympy(lab):
    (lab / "shrunk.py").write_text(PURE)
    script = "import sys, symrep.cli; symrep.cli.main(['solve', 'shrunk.py', 'mu=2']); print('sympy' in sys.modules)"
    for _ in range(2):
        printed = subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, check=True
        ).stdout
    assert printed.split()[1:3] == ["m", "1"] and printed.endswith("False\n")


def test_a_plain_model_is_cached_by_its_whole_expression():
    def key(number=1.0, **assumptions):
        m, z = sp.Symbol("m", real=True), sp.Dummy("z", real=True)
        loss = symrep.Formula(f"{number!r}*r**2", "r")
        return symrep.Model(
            symrep.Average(loss(m - z - sp.Symbol("mu", **assumptions)), z), {m: 0}
        ).theory.key

    assert key(real=True) == key(real=True)
    assert len({key(real=True), key(positive=True), key(1 + 2**-52, real=True)}) == 3


class Noisy(Family):
    loss = FormulaOption("the cost of a residual", "r**2/2", variable="r")
    spread = Option("the deviation of the noise", 1.0)

    @staticmethod
    def system(loss):
        m, z, mu = sp.symbols("m z mu", real=True)
        return System(symrep.Average(loss(m - mu - z), z), {m: 0})

    def measure(self, point, rng):
        return {"m": rng.normal(point["mu"], self.spread, 100).mean()}


def test_a_model_keeps_its_options_when_sent_or_changed():
    model = Noisy("r**4", spread=2)
    assert model.solve(mu=3)["m"] == pytest.approx(3)
    sent, changed = pickle.loads(pickle.dumps(model)), model.with_options(loss="c*(r - 1)**2")
    assert sent.options == model.options == {"loss": "r**4", "spread": 2.0}
    assert (changed.spread, changed.solve(mu=3, c=2)["m"]) == (2, pytest.approx(4))
    assert list(model.parameters) == ["mu"]


def test_saved_trials_are_reused_only_under_the_same_options(tmp_path):
    errors = [
        Noisy(spread=x).simulate(mu=0, trials=5, output=tmp_path / "run.csv")["m_se"][0] for x in (1, 2, 1)
    ]
    assert errors == pytest.approx([errors[0], 2 * errors[0], errors[0]])
    assert len((tmp_path / "run.csv").read_text().splitlines()) == 3


def test_an_average_cannot_capture_a_formulas_parameter():
    with pytest.raises(InputError, match="the loss uses the name z"):
        Noisy("z*r**2")


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"system": None}, "needs a method `system`"),
        ({"system": lambda los: None}, "takes los, which is neither"),
        ({"system": lambda: 1}, "must return a symrep.System"),
        ({"system": lambda: 1 / 0}, r"line \d+: ZeroDivisionError"),
        ({"theory": Option("which one")}, "has its own theory"),
        ({"parameters": []}, "states `takes`"),
        ({"allowance": {"m": 1}}, "must be a method"),
        ({"reports": {"mm": ""}}, "unknown result mm"),
        ({"status": Option("a column of every record")}, "an option uses the name status"),
        ({"takes": ["mu"]}, "must be a symrep.Parameter"),
        ({"reports": ["m"]}, "must be a dict"),
        ({"system": lambda loss: loss(1, 2)}, "a function of r alone"),
        ({"headline": "q"}, "unknown result q"),
    ],
)
def test_faulty_declarations(members, message):
    with pytest.raises(InputError, match=message):
        type("Faulty", (Noisy,), members)()


def test_a_built_in_models_system_is_not_silently_half_replaced():
    with pytest.raises(InputError, match="cannot be replaced"):
        type("Other", (symrep.GLM,), {"system": Noisy.system})


def test_an_options_value_is_never_silently_another():
    class Kinds(Noisy):
        spread = 3.0
        centred = Option("a switch that is on", True)
        order = Option("a number among choices", 1, choices=[1, 2])

    model = Kinds(centred="no", order="2")
    assert model.options == {"loss": "r**2/2", "spread": 3, "centred": False, "order": 2}
    with pytest.raises(InputError, match="with_options"):
        model.order = 1


def test_a_class_with_a_cached_property_reaches_the_workers():
    class Doubled(Family):
        @staticmethod
        def system():
            m, mu = sp.symbols("m mu")
            return System((m - 2 * mu) ** 2, {m: 0})

        @functools.cached_property
        def factor(self):
            return 2

        def measure(self, point, rng):
            return {"m": self.factor * point["mu"]}

    assert Doubled().simulate(mu=3, trials=2, jobs=2)["m"][0] == 6


def test_an_error_in_a_files_method_is_reported_with_its_line(lab, command):
    (lab / "shrunk.py").write_text(FILE + "Shrunk.check_points = lambda self, points: points['nu']")
    outcome = command("solve", "shrunk.py", "mu=2")
    assert outcome.status == 2 and f"line {FILE.count(chr(10)) + 1}: KeyError" in outcome.err
