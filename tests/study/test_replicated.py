"""A user's replicated action, against the built-in models and closed forms."""

import runpy
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

from symrep import GLM, Gaussian, InputError, Replicated, Spins

GLASS = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "ghatak_sherrington.py"))["model"]
u, w, e, s = sp.symbols("u w e s", real=True)
alpha, lam = sp.symbols("alpha lam", positive=True)


def model_of(function, **options):
    return type("Own", (Replicated,), {"action": staticmethod(function)})(**options)


@pytest.mark.parametrize("steps", [0, 1])
def test_spins_that_are_never_empty_are_ising_spins(steps):
    own = GLASS.with_options(rsb=steps).solve(beta=3, D=-12)
    ising = Spins(couplings="q**2/2", site="-h*s", rsb=steps).solve(beta=3, h=0)
    names = ["entropy", "stability", *(["q0", "q1", "x1"] if steps else ["q"])]
    assert [own[x] for x in names] == pytest.approx([ising[x] for x in names], rel=1e-7)
    assert own["energy"] + 12 == pytest.approx(ising["energy"])


def test_of_solutions_with_different_diagonals_the_least_free_energy_dominates():
    glass, empty = GLASS.with_options(rsb=0).sweep(beta=10, D=[0.85, 0.95]).to_dict("records")
    assert glass["q"] > 0.5 and glass["free_energy"] < -0.02
    # Nearly every spin is 0, and the others are free.
    assert empty["q"] == 0 and empty["free_energy"] == pytest.approx(-2 * np.exp(-9.5) / 10, rel=0.01)
    assert GLASS.with_options(rsb=1).solve(beta=10, D=0.95)["free_energy"] == pytest.approx(
        empty["free_energy"]
    )


def test_an_unstable_root_with_no_overlap_does_not_hide_the_paramagnet():
    assert GLASS.with_options(rsb=1).solve(beta=6, D=1.5)["free_energy"] == pytest.approx(
        -2 * np.exp(-9) / 6, rel=0.01
    )


def test_the_action_of_an_estimator_gives_glms_results_and_stability():
    def lasso(replicas):
        beta, Q = replicas.beta, replicas.overlaps("q", diagonal=None)
        Qh = replicas.conjugate(Q)
        rows = replicas.log_average(-beta * (u - e) ** 2 / 2, u, Q, disorder={e: Gaussian()})
        return alpha * rows - Qh.dot(Q) / 2 + replicas.log_integral(-beta * lam * abs(w), w, -Qh)

    own = model_of(lasso).solve(beta=np.inf, alpha=2, lam=0.7)
    glm = GLM(penalty="lam*Abs(b)").solve(alpha=2, lam=0.7, S=1e-6, sigma=1)
    assert [own[x] for x in ("q", "chi", "energy", "stability")] == pytest.approx(
        [glm[x] for x in ("q", "V", "free_energy", "stability")], rel=1e-7
    )


def without_matrices(replicas):
    return replicas.n * replicas.beta


def with_the_wrong_diagonal(replicas):
    Q = replicas.overlaps()
    return replicas.log_sum(0, s, -replicas.conjugate(Q), values=(0, 1)) - replicas.conjugate(Q).dot(Q) / 2


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (without_matrices, "needs a matrix"),
        (with_the_wrong_diagonal, "diagonal=None"),
        (lambda replicas: replicas.overlaps(), "SymPy expression"),
        (lambda replicas: 1 + replicas.overlaps().total(), "no limit"),
        (lambda replicas: replicas.overlaps().det(), "log_det"),
        (lambda replicas: replicas.overlap(), "AttributeError"),
    ],
)
def test_a_faulty_action_is_refused_by_its_cause(action, cause):
    with pytest.raises(InputError, match=cause):
        model_of(action)
