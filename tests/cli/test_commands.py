import json
import re
import shlex

import pandas as pd
import pytest

import symrep
from symrep.cli.verbs import VERBS


def test_solve_prints_a_record_for_each_point_of_the_grid(command, shrinkage):
    outcome = command("solve", shrinkage, "mu=2,6", "lam=1:3:2", "--json")
    assert (outcome.status, outcome.err) == (0, "")
    assert [(row["mu"], row["lam"], row["status"]) for row in outcome.json] == [
        (mu, lam, "ok") for mu in (2, 6) for lam in (1, 3)
    ]
    assert [row["m"] for row in outcome.json] == pytest.approx([1, 0.5, 3, 1.5])


def test_words_come_in_any_order(command, shrinkage):
    usual = command("solve", shrinkage, "mu=2", "--find", "lam", "--where", "m=0.5", "--json")
    assert usual.json[0]["lam"] == pytest.approx(3)
    assert command("solve", "--where=m=0.5", "--json", shrinkage, "--find", "lam", "mu=2") == usual


def test_the_value_of_an_option_is_not_taken_for_the_model(command, shrinkage):
    assert command("generate", "--output", "solver.py", "--loss", "huber", "glm").status == 0
    assert "numba" in shrinkage.with_name("solver.py").read_text()


FAMILY = """
import symrep

class model(symrep.Family):
    pull = symrep.Option("towards 0", 1.0, name={name!r})
    doubled = symrep.Option("twice the mean", False)

    @staticmethod
    def system(pull, doubled):
        import sympy as sp

        m, mu = sp.symbols("m mu", real=True)
        return symrep.System((m - (1 + doubled) * mu) ** 2 / 2 + pull * m**2 / 2, {{m: 0}})
"""


def test_a_users_options_may_come_before_the_file_but_not_be_the_verbs(command, shrinkage):
    shrinkage.write_text(FAMILY.format(name="pull"))
    outcome = command("solve", "--pull", "-0.5", "--doubled", shrinkage, "mu=3", "--json")
    assert outcome.json[0]["m"] == pytest.approx(12)
    assert "did you mean --pull" in command("solve", shrinkage, "--pul", 1).err
    for name in ("show", "help"):
        shrinkage.write_text(FAMILY.format(name=name))
        status, _, message = command("solve", shrinkage, "mu=3")
        assert status == 2 and f"has an option --{name}, and so has this command" in message


def test_a_formula_may_start_with_a_minus_sign(command):
    outcome = command(
        "solve", "glm", "--loss", "-y*u+u**2/2", "alpha=2", "S=1", "sigma=0.5", "lam=0.3", "--json"
    )
    assert outcome.json[0]["m"] == pytest.approx(0.8)  # that of ridge regression


def test_the_table_for_people(command, shrinkage):
    lines = command("solve", shrinkage, "mu=2", "lam=1,3", "--show", "m").out.splitlines()
    assert [line.split() for line in lines] == [["mu=2"], [], ["lam", "m"], ["1", "1"], ["3", "0.5"]]
    assert ["risk", "2"] in map(str.split, command("solve", shrinkage, "mu=2", "lam=1").out.splitlines())


def test_saved_results_are_plain_and_say_how_they_were_made(command):
    point = ("glm", "alpha=2,3", "S=1", "sigma=0.5", "lam=0.3", "p=20", "--trials", 3, "--seed", 7)
    [first, _] = command("simulate", *point, "--loss", "square", "--json").json
    assert [first[name] for name in ("model", "seed", "trials", "version")] == [
        "glm",
        7,
        3,
        symrep.__version__,
    ]
    assert (first["loss"], first["penalty"]) == ("square", "lam*b**2/2")
    assert first["loss_formula"] == symrep.GLM().formulas["loss"].text


@pytest.mark.parametrize("verb", ["solve", "simulate", "validate"])
def test_files_and_figures(command, shrinkage, verb):
    point = (verb, shrinkage, "mu=1,2", "lam=0.1:10:4:log", "n=50")
    printed = command(*point, "--json", "--output", "a.json", "--plot", "a.svg").json
    assert command(*point, "--output", "a.csv").status == 0
    assert json.loads(shrinkage.with_name("a.json").read_text()) == printed
    assert pd.read_csv("a.csv", float_precision="round_trip")["m"].tolist() == [row["m"] for row in printed]
    assert "<svg" in shrinkage.with_name("a.svg").read_text()


def test_a_wrong_theory_fails_with_status_1(command, shrinkage):
    point = ("validate", shrinkage, "mu=2", "lam=1", "n=100", "--output", "run.csv")
    assert "agree." in command(*point).out
    # The rerun must not take the saved results for those of the edited simulator.
    shrinkage.write_text(shrinkage.read_text().replace("(1 + point", "(1.2 + point"))
    outcome = command(*point)
    assert outcome.status == 1 and "DISAGREE at 1 of 1" in outcome.out


def test_a_comparison_too_coarse_to_tell_has_status_1_and_says_what_would_settle_it(command, shrinkage):
    point = ("validate", shrinkage, "mu=2", "lam=1", "n=1")
    outcome = command(*point, "--trials", 10, "--show", "risk")
    assert outcome.status == 1 and "too coarse" in outcome.out and "not be judged at 1 of 1" in outcome.out
    assert command(*point, "--trials", re.search(r"(\d+) trials", outcome.err)[1]).status == 0


def test_an_unsolved_point_has_status_1_and_nulls(command, shrinkage):
    outcome = command("solve", shrinkage, "mu=2,4", "--find", "lam", "--where", "m=3", "--json")
    assert outcome.status == 1 and "at mu=2: m=3 cannot be reached" in outcome.err
    assert [row["lam"] for row in outcome.json] == [None, pytest.approx(1 / 3)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("slove ising", "did you mean solve"),
        ("solve isnig N=1", "did you mean ising"),
        ("solve mu=1", "needs a model"),
        ("solve absent.py", "no file absent.py"),
        ("solve shrinkage.py mu=1", "missing parameter: lam"),
        ("solve shrinkage.py mu=1 lamb=1", "did you mean lam"),
        ("solve shrinkage.py mu=1 lam=1 lam=2", "given twice"),
        ("solve shrinkage.py mu = 1 lam=1", "name=value"),
        ("solve shrinkage.py mu=nan lam=1", "mu must be a finite number"),
        ("solve shrinkage.py mu=1 lam=-1", "lam must be"),
        ("solve shrinkage.py mu=0:1:1e5 lam=0:1:1e5", "GB of memory"),
        ("solve shrinkage.py mu=1 lam=1 --jsno", "did you mean --json"),
        ("solve shrinkage.py mu=1 lam=1 --output", "expected one argument"),
        ("solve shrinkage.py mu=1 lam=1 --output a.txt", "extension"),
        ("solve shrinkage.py mu=1 lam=1 --plot absent/a.png", "does not exist"),
        ("solve shrinkage.py mu=1 lam=1 --show rsk", "did you mean risk"),
        ("solve shrinkage.py mu=1 lam=1 --start m", "name=value"),
        ("solve shrinkage.py mu=1 lam=1 --start q=1", "q"),
        ("solve shrinkage.py mu=1 lam=1 --seed -1", "seed must be"),
        ("simulate shrinkage.py mu=1 lam=1", "missing parameter: n"),
        ("simulate shrinkage.py mu=1 lam=1 n=5 trials=3", "write --trials 3"),
        ("simulate shrinkage.py mu=1 lam=1 n=5 --jobs 0", "jobs must be"),
        ("solve cox --hazard wrong", "invalid choice"),
        ("solve glm --penalty mse*b**2", "uses the name mse"),
        ("solve glm --penalty seed*b**2", "uses the name seed"),
        ("solve ising --loss lam*y**2", "uses the name lam"),
        ("fit", "cox, glm or ising"),
        ("fit bayes table.csv", "cox, glm or ising"),
        ("fit ising lam=0.1", "a TABLE is required"),
        ("fit cox table.csv --tme t --event e", "did you mean --time"),
        ("check shrinkage.py mu=1 lam=1", "a FILE is required"),
        ("solve --loss glm", "taken for the value"),
    ],
)
def test_bad_input_has_status_2_and_one_line(command, shrinkage, words, message):
    outcome = command(*words.split())
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "must define `model`"),
        ("print('hello')\n1/0", "line 2: ZeroDivisionError"),
        ("def f(:", "SyntaxError"),
        (
            "import symrep\nmodel = symrep.Model('q**2', {})",
            "line 2: the free energy must be a SymPy expression",
        ),
    ],
)
def test_faulty_model_files(command, shrinkage, source, message):
    shrinkage.write_text(source)
    outcome = command("solve", shrinkage)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize("name", ["Ising", "Cox", "GLM"])
def test_help_lists_a_models_options_parameters_and_results(command, name):
    model, outcome = getattr(symrep, name)(), command("solve", name.lower(), "--help")
    listed = {line.split()[0] for line in outcome.out.splitlines() if line.startswith("  ")}
    options = {"--" + name.replace("_", "-") for name in model.declared_options}
    assert outcome.status == 0 and {*model.parameters, *model.results, *options} <= listed


@pytest.mark.parametrize("verb", [*VERBS, "fit", "fit cox", "fit ising", ""])
def test_help(command, verb):
    outcome = command(*verb.split(), "--help")
    assert outcome.status == 0 and outcome.out.startswith(f"usage: symrep {verb}")


@pytest.mark.parametrize("example", VERBS["solve"].examples)
def test_the_examples_in_the_help_run(command, example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command("solve", *shlex.split(example)).status == 0
