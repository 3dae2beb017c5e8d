import pickle

import numpy as np
import pytest
import sympy as sp

import symrep
from symrep import InputError, Model, Parameter, UnsolvedError

m, mu = sp.symbols("m mu", real=True)
lam = sp.Symbol("lam", positive=True)
ENERGY, RISK = (m - mu) ** 2 / 2 + lam * m**2 / 2, (m - mu) ** 2 + m**2


def shrinkage(**others):
    return Model(ENERGY, unknowns={m: 0}, observables={"risk": RISK}, **others)


def test_solve_and_sweep_give_the_same_records():
    model = shrinkage()
    frame = model.sweep(mu=2, lam=[0, 1, 3])
    results, quality = ["m", "risk", "free_energy"], ["status", "residual", "error", "stable", "dominant"]
    assert list(frame) == ["lam", "mu", *results, *quality]
    np.testing.assert_allclose(frame["m"], [2, 1, 0.5])
    assert model.solve(mu=2, lam=0) == pytest.approx(frame.iloc[0].to_dict())
    with pytest.raises(InputError, match="use sweep"):
        model.solve(mu=2, lam=[1, 3])


def test_frames_share_nothing():
    model = shrinkage()
    first = model.sweep(mu=2, lam=[1, 3])
    first.columns.name, first.loc[0, "m"] = "changed", 9
    second = model.sweep(mu=2, lam=[1, 3])
    assert (second.columns.name, second["m"][0]) == (None, pytest.approx(1))


def test_solve_raises_where_sweep_has_a_status():
    model = symrep.Cox()
    with pytest.raises(UnsolvedError, match="no estimate"):
        model.solve(zeta=1.5, S=1, eta=0)
    frame = model.sweep(zeta=[0.5, 1.5], S=1, eta=0)
    assert frame["mse"].isna().tolist() == [False, True] and "no estimate" in frame["status"][1]


def test_a_stated_parameter_keeps_its_symbols_domain():
    model = shrinkage(parameters=[Parameter("lam", default=3)])
    assert model.solve(mu=2)["m"] == pytest.approx(0.5)
    with pytest.raises(InputError, match="lam must be a finite number >= 0"):
        model.solve(mu=2, lam=-0.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"unknowns": [m]}, "unknowns must map"),
        ({"unknowns": {sp.Symbol("m"): 0}}, "not a symbol of the free energy"),
        ({"observables": {"mu": m}}, "name mu"),
        ({"observables": {"status": m}}, "name status"),
        ({"observables": {"twice": "2*m"}}, "must be a SymPy expression"),
        ({"parameters": [Parameter("m")]}, "name m"),
        ({"parameters": [Parameter("lam", optional=True)]}, "cannot be optional"),
    ],
)
def test_faulty_definitions(arguments, message):
    with pytest.raises(InputError, match=message):
        Model(ENERGY, **{"unknowns": {m: 0}} | arguments)


def test_models_survive_pickling():
    own = shrinkage()
    built_in, point = symrep.Cox(hazard="variational"), {"zeta": 0.5, "S": 1, "eta": 0.1}
    for model, values in ((own, {"mu": 2, "lam": 1}), (built_in, point)):
        expected = model.solve(**values)
        assert pickle.loads(pickle.dumps(model)).solve(**values) == pytest.approx(expected)


def test_every_public_name_exists():
    assert all(callable(getattr(symrep, name)) for name in symrep.__all__)
    assert not hasattr(symrep, "Isnig")
