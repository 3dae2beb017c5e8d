"""The simulator against exact enumeration, and the verdict on the theory."""

import itertools

import numpy as np
import pytest
from scipy import special

from symrep import InputError, Spins, UnsolvedError
from symrep.models.spins import simulation
from symrep.models.spins.tempering import ENERGY, MAGNETISATION, OVERLAP

SK = {"couplings": "q**2/2", "site": "-h*s"}
EVERY_TERM = {
    "couplings": "q/9 + q**2/4 + q**3/2",
    "patterns": "log(1 + exp(-u))",
    "signal": "-m**3/5",
    "site": "-h*s",
}


def of_couplings(sample, states):
    energies = states @ sample.fields + np.einsum("si,ij,sj->s", states, sample.pairs, states) / 2
    return energies + np.einsum("ijk,si,sj,sk->s", sample.triples, states, states, states) / 6


@pytest.mark.parametrize("beta", [0.5, 4])
def test_tempering_samples_the_boltzmann_law_of_an_enumeration(beta):
    rng, count = np.random.default_rng(1), 10
    sample = simulation.draw(Spins(**EVERY_TERM).hamiltonian, {"N": count, "alpha": 0.5, "h": 0.2}, rng)
    states = np.array(list(itertools.product([-1.0, 1.0], repeat=count)))
    m = states.mean(axis=1)
    energies = of_couplings(sample, states) + np.logaddexp(0, -states @ sample.patterns).sum(axis=1)
    energies -= count * (m**3 / 5 + 0.2 * m)
    chances = special.softmax(-beta * energies)
    exact = {
        ENERGY: chances @ energies / count,
        MAGNETISATION: chances @ m,
        OVERLAP: np.mean((chances @ states) ** 2),
    }

    runs = np.array([simulation.equilibrium_series(sample, beta, rng).mean(axis=(0, 1)) for _ in range(100)])
    errors = runs.std(axis=0) / 10
    assert (errors < 0.005).all()
    assert (abs(runs.mean(axis=0) - [exact[k] for k in range(3)]) < 4 * errors).all()


def test_the_couplings_have_the_typed_covariance():
    rng, count, H = np.random.default_rng(0), 6, Spins(couplings=EVERY_TERM["couplings"]).hamiltonian
    states = np.where(np.arange(count) < np.arange(count + 1)[:, None], -1.0, 1.0)
    energies = np.array([of_couplings(simulation.draw(H, {"N": count}, rng), states) for _ in range(3000)])
    q = states.mean(axis=1)
    # The part that is the same for all configurations is left out, so only differences are compared.
    spread = ((energies - energies[:, :1]) ** 2).mean(axis=0) / (2 * count)
    assert spread == pytest.approx((1 - q) / 9 + (1 - q**2) / 4 + (1 - q**3) / 2, rel=0.08)


def test_a_sample_that_does_not_equilibrate_is_refused(monkeypatch):
    monkeypatch.setattr(simulation, "_MOST_WORK", 3e8)
    with pytest.raises(UnsolvedError, match="did not reach equilibrium"):
        Spins(**SK).measure({"N": 100, "beta": 8, "h": 0}, np.random.default_rng(0))


def test_validate_passes_the_energy_and_fails_a_wrong_one(tmp_path):
    plan = {
        "beta": 0.7,
        "h": 0.3,
        "N": 80,
        "trials": 30,
        "jobs": 1,
        "output": tmp_path / "simulated-once.csv",
    }
    assert Spins(**SK).validate(**plan)["agrees"].item()
    for factor in (0.85, 1.15):
        wrong = Spins(**SK)

        def spoiled(points, settings, predict=wrong.predict, factor=factor):
            table = predict(points, settings)
            return table | {"energy": factor * table["energy"]}

        wrong.predict = spoiled
        [row] = wrong.validate(**plan).itertuples()
        assert row.judged and not row.agrees


@pytest.mark.parametrize(
    ("options", "values", "cause"),
    [
        ({"couplings": "q**2/2", "spins": "spherical"}, {}, "Ising spins"),
        ({"couplings": "q**4"}, {}, "degree 3"),
        ({"couplings": "q**2/2"}, {"beta": "inf"}, "finite beta"),
        ({"patterns": "Piecewise((0, u > kappa), (oo, True))"}, {"alpha": 1, "kappa": 0}, "hard constraint"),
    ],
)
def test_what_cannot_be_simulated_is_refused(options, values, cause):
    with pytest.raises(InputError, match=cause):
        Spins(**options).simulate(**{"beta": 1, "N": 20} | values, trials=2, jobs=1)
