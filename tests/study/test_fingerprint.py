"""A user's campaign resumes while its simulator is the same, and only then."""

import json
import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

from symrep import GLM, Model
from symrep.study.identity.fingerprint import fingerprint

MODEL = """
import dataclasses, enum, functools, importlib, logging, pathlib, threading, typing
import numba, numpy as np, pandas as pd, sympy as sp
from scipy.stats import norm
import direct
from lab.tools import imported
from symrep import Model

@dataclasses.dataclass(frozen=True)
class Sampler:
    shift: float = 0.0
    kinds: frozenset = frozenset({"a", "b", "c", "d"})

    @property
    def method(self):
        return 0.00

    @functools.cached_property
    def kept(self):
        return Kind.A.value + Pair(1, 2).first

class Kind(enum.Enum):
    A = 1

class Pair(typing.NamedTuple):
    first: int
    second: int

@numba.njit
def compiled():
    return 0.000

@functools.cache
def table():
    return float(pathlib.Path("data.txt").read_text())

m, mu = sp.symbols("m mu", real=True)
x = sp.Dummy()
LAW, FRAME, FORMULA = norm(0, 1), pd.DataFrame({"a": [1.5], "b": ["x"]}), sp.lambdify(x, x**2)
LOCK, LOG, HERE = threading.Lock(), logging.getLogger("lab"), pathlib.Path(__file__).parent

def simulator(point, rng):
    import lazy
    with LOCK, open(HERE / "trials.log", "a") as log:
        log.write("x")
    LOG.debug(f"{model.name} {x} {FRAME.shape} {FORMULA(1)} {np.pi}")
    sampler, dynamic = Sampler(), importlib.import_module("dyn" + "amic")
    own = sampler.shift + sampler.method + sampler.kept + compiled.py_func() + table()
    return {"m": LAW.rvs(random_state=rng) + own + direct.SHIFT + imported() + lazy.shift() + dynamic.SHIFT}

model = Model((m - mu) ** 2, {m: 0}, simulator=simulator)
"""
FILES = {
    "model.py": MODEL,
    "direct.py": "SHIFT = 0",
    "lazy.py": "def shift():\n    from lab.inner import deepest\n    return deepest.SHIFT",
    "dynamic.py": "SHIFT = 0",
    "lab/__init__.py": "",
    "lab/tools.py": "def imported():\n    from . import deep\n    return deep.SHIFT",
    "lab/deep.py": "SHIFT = 0",
    "lab/inner/deepest.py": "SHIFT = 0",
    "lab/unrelated.py": "SHIFT = 0",
    "data.txt": "0",
}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    yield tmp_path
    forget()


def forget():
    """Unloads the user's modules, as a new process would."""
    for name in [name for name in sys.modules if name.split(".")[0] in ("direct", "lazy", "dynamic", "lab")]:
        del sys.modules[name]


def words(model="model.py"):
    return ["simulate", model, "mu=1", "--trials", "2", "--jobs", "1", "--output", "run.json", "--json"]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    forget()


def test_another_process_resumes_after_edits_that_do_not_touch_the_simulator(lab):
    def simulate(model, hash_seed):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.check_output([sys.executable, "-m", "symrep", *words(model)], env=environment)

    first = simulate("model.py", "1")
    edit(lab / "lab/unrelated.py", "0", "100")
    edit(lab / "model.py", "import direct\n", "# A remark.\nimport direct\n")
    edit(lab / "model.py", "simulator=simulator", "simulator=simulator, allowance={'m': 1}")
    assert simulate(str(lab / "lab/../model.py"), "2") == first
    assert (lab / "trials.log").read_text() == "xx"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        *((name, "0", "100") for name in FILES if FILES[name][-1:] == "0" and "unrelated" not in name),
        ("model.py", "shift: float = 0.0", "shift: float = 100.0"),
        ("model.py", "return 0.00\n", "return 100.0\n"),
        ("model.py", "return 0.000", "return 100.0"),
        ("model.py", "A = 1", "A = 101"),
        ("model.py", "norm(0, 1)", "norm(100, 1)"),
    ],
)
def test_an_edit_to_anything_that_the_simulator_uses_starts_afresh(command, lab, name, old, new):
    [before] = command(*words()).json
    edit(lab / name, old, new)
    [after] = command(*words()).json
    assert after["m"] == pytest.approx(before["m"] + 100)
    assert [record["m"] for record in json.loads((lab / "run.json").read_text())] == [before["m"], after["m"]]


@pytest.fixture
def simulate(lab):
    def lazy_simulator(point, rng):
        from lab import deep

        return {"y": deep.SHIFT + float(Path("data.txt").read_text())}

    sys.path.insert(0, str(lab))
    y = sp.Symbol("y")
    model = Model(y**2, {y: 0}, simulator=lazy_simulator)
    return lambda jobs: model.simulate(trials=2, jobs=jobs, output="run.csv")["y"].item()


def test_lingering_workers_do_not_run_an_old_module(lab, simulate):
    assert simulate(jobs=2) == 0
    edit(lab / "data.txt", "0", "10")
    assert simulate(jobs=2) == 10
    edit(lab / "lab/deep.py", "0", "100")
    assert simulate(jobs=2) == 110


def test_a_module_that_was_edited_but_not_reloaded_does_not_pass_for_the_new_one(lab, simulate):
    assert simulate(jobs=1) == 0
    (lab / "lab/deep.py").write_text("SHIFT = 100")
    assert simulate(jobs=1) == 0
    forget()
    assert simulate(jobs=1) == 100


def test_a_module_counts_as_it_is_in_memory(lab):
    sys.path.insert(0, str(lab))
    import direct

    def simulator(point, rng):
        return {"m": direct.SHIFT}

    before = fingerprint(simulator)
    assert fingerprint(simulator) == before
    direct.SHIFT = 1
    assert fingerprint(simulator) != before


def test_a_subclass_counts_by_its_own_code():
    def subclass(shift):
        class Shifted(GLM):
            def measure(self, point, rng):
                return {"mse": super().measure(point, rng)["mse"] + shift}

        return Shifted()

    assert fingerprint(subclass(0)) == fingerprint(subclass(0)) != fingerprint(subclass(1))


class Biased(GLM):
    def __init__(self, bias):
        super().__init__(loss="huber")
        self.bias = bias

    def measure(self, point, rng):
        return {"mse": self.bias}


class BiasedByDefault(Biased):
    def __init__(self, bias=0, **options):
        super().__init__(bias)


@pytest.mark.parametrize("kind", [Biased, BiasedByDefault])
def test_a_subclass_keeps_its_own_attributes_in_a_rerun_and_on_a_worker(kind, tmp_path):
    point = {"alpha": 2, "S": 1, "sigma": 1, "delta": 1, "lam": 1, "p": 2, "trials": 2}
    for bias in 1, 2, 2:
        assert kind(bias).simulate(**point, output=tmp_path / "run.json")["mse"].item() == bias
    assert len(json.loads((tmp_path / "run.json").read_text())) == 2
    sent = pickle.loads(pickle.dumps(kind(2)))
    assert (type(sent), sent.bias, sent.loss.text) == (kind, 2, GLM(loss="huber").loss.text)


def test_a_new_file_in_a_folder_that_the_simulator_lists_starts_afresh(lab):
    def simulator(point, rng):
        with open("trials.log", "a") as log:
            log.write("x")
        return {"y": sum(np.loadtxt(path) for path in Path("samples").glob("*.txt"))}

    y = sp.Symbol("y")
    model = Model(y**2, {y: 0}, simulator=simulator)
    (lab / "samples").mkdir()
    for name, total in ("a", 1), ("b", 2), ("b", 2):
        (lab / f"samples/{name}.txt").write_text("1")
        assert model.simulate(trials=1, output="run.csv")["y"].item() == total
    assert (lab / "trials.log").read_text() == "xx"


def test_what_cannot_be_taken_apart_is_never_the_same():
    opaque = threading.local()
    assert fingerprint(lambda: opaque) != fingerprint(lambda: opaque)
