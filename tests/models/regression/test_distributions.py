"""The laws of fitted coefficients and residuals: against closed forms, the theory's own moments, and other fitters."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import linprog
from sklearn.svm import SVC

from symrep import GLM, Cox, UnsolvedError

LASSO = "lam*Abs(b)"
POINT = {"alpha": 2, "S": 1, "sigma": 0.5, "lam": 0.5}
PLACES = np.array([-3, -0.4, 0.01, 0.7, 2.5])


def mean(law, function):
    """By Gauss's rule on the density within each interval of the grid, and a sum over the atoms."""
    edges, (nodes, weights) = np.unique(law.grid.x), np.polynomial.legendre.leggauss(3)
    half = np.diff(edges)[:, None] / 2
    x = edges[:-1, None] + half * (1 + nodes)
    spread = np.sum(half * weights * law.pdf(x) * function(x))
    return spread + sum(mass * function(place) for place, mass in law.atoms.items())


def gap(law, values):
    places = np.quantile(values, np.linspace(0.01, 0.99, 50)) + 1e-5
    return np.abs(law.cdf(places) - np.mean(values[:, None] <= places, axis=0)).max()


def test_least_squares_is_normal_with_the_textbook_variances():
    found, sigma = GLM(penalty="0").distributions(alpha=3, S=1, sigma=0.5), 0.5
    variances = {"coefficient": 1 + sigma**2 / (3 - 1), "residual": sigma**2 * (1 - 1 / 3)}
    for name, law in found.items():
        normal = stats.norm(scale=np.sqrt(variances[name]))
        assert law.atoms == {}
        assert law.cdf(PLACES) == pytest.approx(normal.cdf(PLACES), abs=1e-9)
        assert law.pdf(PLACES) == pytest.approx(normal.pdf(PLACES), abs=1e-9)
        assert law.quantile([0.001, 0.3]) == pytest.approx(normal.ppf([0.001, 0.3]), abs=1e-8)


def test_a_tiny_noise_keeps_its_digits():
    law = GLM(penalty="0").distributions("residual", alpha=2, S=1, sigma=1e-7)["residual"]
    assert law.quantile(stats.norm.cdf(1)) == pytest.approx(1e-7 / np.sqrt(2), rel=1e-6)


def test_the_lasso_is_a_soft_threshold():
    found = GLM(penalty=LASSO).distributions(**POINT, sparsity=0.2)
    law, r = found["coefficient"], found.record
    widths = np.sqrt([r["qh"], r["qh"] + r["mh"] ** 2 / 0.2])
    field = (r["Vh"] * PLACES + r["lam"] * np.sign(PLACES))[:, None]
    assert law.cdf(PLACES) == pytest.approx(stats.norm.cdf(field, 0, widths) @ [0.8, 0.2], abs=1e-9)
    assert law.pdf(PLACES) == pytest.approx(r["Vh"] * stats.norm.pdf(field, 0, widths) @ [0.8, 0.2], abs=1e-9)
    assert law.atoms == pytest.approx({0: 1 - r["nonzero"]}, abs=1e-9)
    assert law.cdf(0) == pytest.approx(1 - r["nonzero"] / 2, abs=1e-9)
    assert law.quantile(0.45) == 0


@pytest.mark.parametrize(
    ("options", "point", "loss", "atoms"),
    [
        ({"loss": "quantile"}, POINT | {"level": 0.8}, lambda r: np.maximum(0.8 * r, -0.2 * r), [[], [0]]),
        (
            {"loss": "hinge", "data": "clusters", "intercept": True},
            {"alpha": 2, "S": 1, "share": 0.2, "lam": 0.5},
            lambda margin: np.maximum(0, 1 - margin),
            [[], [1]],
        ),
        ({"spectrum": "0,0.2,1.8,2"}, POINT, lambda r: r**2 / 2, [[0], []]),
        (
            {"penalty": "0", "bounds": (-1, 1), "prior": "Label(1/2)"},
            {"alpha": 1, "sigma": 0.5},
            lambda r: r**2 / 2,
            [[-1, 1], []],
        ),
    ],
)
def test_the_moments_are_the_results(options, point, loss, atoms):
    found = GLM(**options).distributions(**point)
    coefficient, row = found.values()
    assert [list(law.atoms) for law in found.values()] == atoms
    # The grids leave out tails of 1e-7.
    assert mean(coefficient, np.square) == pytest.approx(found.record["q"], rel=2e-5)
    assert mean(row, loss) == pytest.approx(found.record["train_loss"], rel=2e-5)


def test_a_pole_is_no_atom():
    """A fifth of these coefficients are below 1e-10, and none is 0."""
    law = GLM(penalty="lam*Abs(b)**r").distributions("coefficient", **POINT, r=1.01)["coefficient"]
    assert law.atoms == {}
    assert law.cdf(1e-10) - law.cdf(-1e-10) > 0.15
    assert law.pdf(0) == np.inf


def test_a_fit_that_is_all_zero_leaves_the_responses():
    found = GLM(penalty=LASSO).distributions(**POINT | {"lam": 100})
    assert found["coefficient"].atoms == {0: 1}
    assert found["residual"].cdf(PLACES) == pytest.approx(stats.norm.cdf(PLACES, 0, 1.25**0.5), abs=1e-9)


def test_against_linear_programming():
    rng, p, n, lam, pooled = np.random.default_rng(0), 80, 160, 0.5, []
    for _ in range(30):
        X, truth = rng.standard_normal((n, p)) / np.sqrt(p), rng.standard_normal(p)
        y = X @ truth + 0.5 * rng.standard_normal(n)
        costs = np.repeat([lam, 1], [2 * p, 2 * n])
        parts = linprog(costs, A_eq=np.hstack([X, -X, np.eye(n), -np.eye(n)]), b_eq=y).x
        b_plus, b_minus, r_plus, r_minus = np.split(parts, [p, 2 * p, 2 * p + n])
        pooled.append((b_plus - b_minus, r_plus - r_minus))
    found = GLM("absolute", LASSO).distributions(**POINT)
    for law, values in zip(found.values(), map(np.concatenate, zip(*pooled, strict=True)), strict=True):
        assert law.atoms == pytest.approx({0: np.mean(values == 0)}, abs=0.02)
        assert gap(law, values) < 0.025


def test_against_scikit_learns_support_vectors():
    rng, p, n, margins = np.random.default_rng(0), 100, 300, []
    for _ in range(20):
        X, truth = rng.standard_normal((n, p)) / np.sqrt(p), 2 * rng.standard_normal(p)
        y = np.sign(X @ truth + 1 + rng.logistic(size=n))
        margins += [*y * SVC(kernel="linear", C=2, tol=1e-8).fit(X, y).decision_function(X)]
    model = GLM("hinge", teacher="logistic", intercept=True)
    law = model.distributions("margin", alpha=3, S=2, h0=1, lam=0.5)["margin"]
    assert law.atoms == pytest.approx({1: np.mean(np.isclose(margins, 1))}, abs=0.015)
    assert gap(law, np.array(margins)) < 0.02


def test_a_corner_in_u_makes_an_atom_for_each_count():
    model = GLM("(y - u)**2/2 + Abs(u - 0.25)", teacher="poisson")
    law = model.distributions("residual", alpha=3, S=0.7, lam=0.5, p=100, trials=30)["residual"]
    assert list(law.atoms)[:6] == [count - 0.25 for count in range(6)]
    assert law.simulated.atoms == pytest.approx(law.atoms, abs=0.01)
    assert law.simulated.gap < 0.02


@pytest.mark.parametrize(
    ("model", "point"),
    [
        (lambda: GLM("poisson", teacher="poisson"), {"alpha": 3, "S": 0.8, "lam": 0.5}),
        (lambda: GLM(data="features", activation="relu"), POINT | {"width": 2}),
        (
            lambda: GLM(penalty=LASSO, prior="Finite([0, 2])", covariance=np.eye(5) + 0.8),
            {"alpha": 2, "sigma": 0.5, "lam": 0.5, "draws": 5000},
        ),
        (lambda: Cox(LASSO), {"zeta": 0.5, "S": 1, "sparsity": 0.2, "lam": 0.5}),
    ],
    ids=["counts", "features", "covariance", "cox"],
)
def test_against_the_simulator(model, point):
    for law in model().distributions(**point, p=150, trials=40).values():
        assert law.simulated.gap < 0.025
        assert law.simulated.atoms == pytest.approx(law.atoms, abs=0.02)


@pytest.mark.parametrize("censoring", [{}, {"t_max": 3, "t_end": 1, "shape": 2}])
def test_martingale_residuals_balance_the_fit(censoring):
    """Breslow's hazard makes their mean 0, and their mean square is the noise that the coefficients feel."""
    found = Cox().distributions("residual", zeta=0.3, S=1, eta=0.2, **censoring)
    assert mean(found["residual"], lambda x: x) == pytest.approx(0, abs=2e-5)
    assert mean(found["residual"], np.square) == pytest.approx(-0.3 * found.record["f"], rel=2e-4)


def test_exact_recovery_has_the_atoms_of_the_prior():
    model = GLM(penalty=LASSO, prior="Finite([0, -1.5, 2], [0.9, 0.04, 0.06])")
    found = model.distributions(alpha=0.8, sigma=0, lam="0+", p=100, trials=3)
    for law, atoms in zip(found.values(), [{-1.5: 0.04, 0: 0.9, 2: 0.06}, {0: 1}], strict=True):
        assert law.atoms == pytest.approx(atoms)
        assert law.simulated.atoms == pytest.approx(atoms, abs=0.01)


def test_a_covariance_that_is_the_identity_changes_nothing():
    point = POINT | {"sparsity": 0.3}
    sampled = GLM("absolute", LASSO, covariance=np.eye(10)).distributions(**point, draws=5000)
    for law, exact in zip(
        sampled.values(), GLM("absolute", LASSO).distributions(**point).values(), strict=True
    ):
        assert 1e-4 < law.error < 0.02
        assert law.cdf(PLACES) == pytest.approx(exact.cdf(PLACES), abs=3 * law.error)
        assert law.atoms == pytest.approx(exact.atoms, abs=0.01)


def test_the_data_sets_are_those_of_simulate():
    model, point = GLM(penalty=LASSO), POINT | {"p": 40, "trials": 5, "seed": 3}
    pooled, [means] = model.distributions(**point)["coefficient"].simulated, model.simulate(**point).iloc
    assert np.mean(pooled.values**2) == pytest.approx(means["q"])
    assert (1 - pooled.atoms[0], pooled.atoms_se[0]) == pytest.approx((means["nonzero"], means["nonzero_se"]))


def test_a_point_with_no_estimate_is_refused():
    with pytest.raises(UnsolvedError, match="alpha <= 1"):
        GLM(penalty="0").distributions(alpha=0.5, S=1, sigma=1)
