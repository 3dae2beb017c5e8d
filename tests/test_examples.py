import functools
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from symrep import UnsolvedError, testing

FOLDER = Path(__file__).parent.parent / "examples"


@functools.cache
def example(name):
    return runpy.run_path(str(FOLDER / f"{name}.py"))["model"]


def gaussian_mean(function):
    return integrate.quad(lambda z: function(z) * np.exp(-z * z / 2), -9, 9, points=[0])[0] / np.sqrt(
        2 * np.pi
    )


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.py")), ids=lambda path: path.stem)
def test_runs_as_a_script(path, capsys):
    runpy.run_path(str(path), run_name="__main__")
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) > 5 and "NaN" not in printed


def test_a_peak_that_falls_between_the_nodes_is_not_ignored():
    # At low temperature 1 - q is 2/beta times the density of the field at 0, up to a relative 1/beta.
    curve = example("sherrington_kirkpatrick").sweep(beta=[100, 1e3, 1e5], h=0.5)
    solved = curve[curve.status == "ok"]
    assert list((1 - solved.q) * solved.beta) == pytest.approx(
        [2 * stats.norm.pdf(0.5)] * len(solved), rel=0.01
    )
    assert curve.status[0] == "ok"


def test_spin_glass_sets_in_at_unit_temperature(command):
    path = FOLDER / "sherrington_kirkpatrick.py"
    paramagnet, glass = command("solve", path, "beta=0.5,2", "h=0", "--json").json
    assert paramagnet["q"] == pytest.approx(0, abs=1e-12)
    assert paramagnet["free_energy"] == pytest.approx(-0.5 / 4 - np.log(2) / 0.5)
    q = optimize.brentq(lambda q: gaussian_mean(lambda z: np.tanh(2 * np.sqrt(q) * z) ** 2) - q, 0.1, 1)
    assert glass["q"] == pytest.approx(q, rel=1e-8)
    assert paramagnet["stability"] < 1 < glass["stability"]


def test_spin_glass_at_zero_temperature():
    cold = example("sherrington_kirkpatrick").solve(beta=500, h=0)  # corrections are of order 1/beta
    assert cold["free_energy"] == pytest.approx(-np.sqrt(2 / np.pi), abs=1 / 500)
    assert cold["entropy"] == pytest.approx(-1 / (2 * np.pi), abs=1 / 500)


@pytest.mark.parametrize("kappa", [0, 0.5, 2])
def test_perceptron_solutions_vanish_at_gardners_capacity(kappa):
    model = example("gardner_perceptron")
    capacity = 1 / ((1 + kappa**2) * stats.norm.cdf(kappa) + kappa * stats.norm.pdf(kappa))
    nearly_full = model.solve(alpha=0.98 * capacity, kappa=kappa)
    assert nearly_full["capacity"] == pytest.approx(capacity, rel=1e-9)
    assert 0.98 < nearly_full["q"] < 1
    with pytest.raises(UnsolvedError):
        model.solve(alpha=1.02 * capacity, kappa=kappa)


def state_evolution(mse, alpha, rho, sigma):
    """The fixed point of message passing's error, through the posterior variance."""
    for _ in range(150):
        snr = alpha / (sigma**2 + mse)
        seen = np.sinh(np.linspace(-9, 9, 4001))
        null, active = (1 - rho) * stats.norm.pdf(seen), rho * stats.norm.pdf(seen, scale=np.sqrt(1 + snr))
        confusion = null * active / (null + active + 1e-300) * snr * seen**2 / (1 + snr) ** 2
        mse = rho / (1 + snr) + np.sum(confusion * np.sqrt(1 + seen**2)) * 18 / 4000
    return mse


@pytest.mark.parametrize(("alpha", "informed_wins"), [(0.17, False), (0.19, True)])
def test_sparse_regression_has_two_solutions_and_free_energy_decides(alpha, informed_wins):
    model, point = example("bayes_sparse_regression"), {"alpha": alpha, "rho": 0.1, "sigma": 0.005}
    uninformed, informed = model.solve(**point), model.solve(**point, start={"mse": 1e-5})
    assert uninformed["mse"] == pytest.approx(state_evolution(0.1, **point), rel=1e-6)
    assert informed["mse"] == pytest.approx(state_evolution(1e-5, **point), rel=1e-6)
    assert informed["mse"] < uninformed["mse"] / 100
    assert (informed["free_energy"] < uninformed["free_energy"]) == informed_wins


def test_message_passing_reaches_the_predicted_error():
    point = {"alpha": 0.5, "rho": 0.1, "sigma": 0.1, "p": 600}
    testing.assert_agrees_with_simulation(example("bayes_sparse_regression"), point, trials=20)


def test_two_tasks_agree_with_their_simulation():
    assert example("two_tasks").validate(alpha=3, lam=0.3, sigma=0.5, rho=0.6, p=100, trials=40).agrees.all()
