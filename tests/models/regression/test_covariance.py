"""The sampled theory under a covariance matrix, against the exact theories that it must equal and plain simulations."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso

from symrep import GLM, Cox
from symrep.errors import InputError, UnsolvedError
from symrep.models.regression.matrix import read_covariance

LASSO = "lam*Abs(b)"
SPARSE = {"alpha": 0.8, "S": 1, "sparsity": 0.2, "sigma": 0.5, "lam": 0.5}
SURVIVAL = {"zeta": 0.5, "S": 1, "sparsity": 0.2}


def autoregressive(p, correlation=0.7):
    return correlation ** np.abs(np.subtract.outer(np.arange(p), np.arange(p)))


UNEVEN = autoregressive(20) * np.sqrt(np.outer(*[np.linspace(0.3, 3, 20)] * 2))


def assert_within_errors(sampled, exact, names=None):
    for name in names or [x for x in exact if x + "_theory_se" in sampled and exact[x] is not None]:
        error = sampled[name + "_theory_se"]
        assert abs(sampled[name] - exact[name]) <= 4 * error + 1e-9, name
        assert error <= 0.03 * abs(exact[name]), name


@pytest.mark.parametrize(
    ("family", "options", "point"),
    [
        (GLM, {}, {"alpha": 0.7, "S": 1, "sigma": 0.5, "lam": 0.3}),
        (Cox, {}, SURVIVAL | {"eta": 0.2, "t_end": 1, "t": 0.5}),
        (Cox, {"hazard": "variational"}, SURVIVAL | {"eta": 0.2}),
    ],
)
def test_a_ridge_sees_only_the_spectrum(family, options, point):
    sampled = family(covariance=UNEVEN, **options).solve(draws=4000, **point)
    exact = family(spectrum=UNEVEN, **options).solve(**point)
    assert {x for x in sampled if not x.endswith("_theory_se")} == {*exact}
    assert_within_errors(sampled, exact)


@pytest.mark.parametrize(("family", "point"), [(GLM, SPARSE), (Cox, SURVIVAL | {"lam": 0.5, "t_max": 3})])
def test_the_identity_gives_the_plain_theory(family, point):
    sampled = family(penalty=LASSO, covariance=np.eye(10)).solve(draws=10_000, **point)
    assert_within_errors(sampled, family(penalty=LASSO).solve(**point))
    assert sampled["fdp"] == pytest.approx(0.8 * sampled["fpr"] / sampled["nonzero"], rel=1e-3)


def test_standard_errors_are_the_spread_over_seeds():
    model = GLM(penalty=LASSO, covariance=UNEVEN)
    table = pd.DataFrame([model.solve(draws=400, seed=seed, **SPARSE) for seed in range(40)])
    for name in ("mse", "slope", "V", "Vh", "test_loss", "tpr", "fdp", "stability", "free_energy"):
        assert 0.7 < table[name].std() / table[name + "_theory_se"].mean() < 1.4, name


def test_noiseless_data_are_resolved_as_closely_as_any():
    point = SPARSE | {"sigma": 0, "lam": 1e-3}
    sampled = GLM(penalty=LASSO, covariance=np.eye(10)).solve(draws=10_000, **point)
    assert_within_errors(sampled, GLM(penalty=LASSO).solve(**point), ["mse", "scatter", "fpr", "qh"])


def test_the_verdict_allows_for_a_signal_that_one_direction_dominates():
    model = Cox(covariance=(1 + np.eye(100)) / 2)
    [record] = model.validate(trials=400, jobs=1, draws=500, eta=0.3, **SURVIVAL).to_dict("records")
    assert record["agrees"]
    assert record["kappa"] > 1.1 * record["kappa_sim"]
    assert record["mse"] == pytest.approx(record["mse_sim"], rel=0.03)


def test_a_point_does_not_depend_on_its_neighbours():
    swept = GLM(penalty=LASSO, covariance=UNEVEN).sweep(draws=500, seed=3, **SPARSE | {"lam": [2, 0.5]})
    alone = GLM(penalty=LASSO, covariance=UNEVEN).solve(draws=500, seed=3, **SPARSE)
    assert alone["mse"] == swept.mse[1]


def test_lasso_against_scikit_learn_with_a_prior_whose_mean_sees_the_eigenvectors():
    p, n, trials, rng = 200, 160, 150, np.random.default_rng(0)
    root, found = np.linalg.cholesky(np.kron(np.eye(10), UNEVEN)), []
    for _ in range(trials):
        X, truth = rng.standard_normal((n, p)) @ root.T / np.sqrt(p), 2.0 * (rng.random(p) < 0.25)
        y = X @ truth + 0.5 * rng.standard_normal(n)
        b = Lasso(alpha=0.5 / n, fit_intercept=False, positive=True, tol=1e-6).fit(X, y).coef_
        found.append([np.mean((b - truth) ** 2), np.mean(b > 0), np.mean(abs(b - truth))])
    point = {"alpha": 0.8, "sigma": 0.5, "lam": 0.5, "draws": 4000}
    options = {"penalty": LASSO, "bounds": (0, None), "prior": "Finite([0, 2], [3, 1])"}
    model = GLM(covariance=UNEVEN, observe="distance=Abs(b - b0)", **options)
    theory = model.solve(**point)
    means, errors = np.mean(found, axis=0), np.std(found, axis=0) / np.sqrt(trials)
    predicted = [theory[name] for name in ("mse", "nonzero", "distance")]
    assert (abs(predicted - means) < 3 * errors + 0.01 * means).all()
    assert model.validate(p=200, trials=40, jobs=1, **point).agrees.all()


def test_cox_lasso_against_its_simulator():
    model = Cox(penalty=LASSO, covariance=UNEVEN)
    [record] = model.validate(p=120, trials=300, jobs=1, draws=3000, lam=0.5, **SURVIVAL).to_dict("records")
    assert record["agrees"]
    assert (
        abs(record["fpr_sim"] - Cox(penalty=LASSO).solve(lam=0.5, **SURVIVAL)["fpr"])
        > record["fpr_tolerance"]
    )


def test_p_is_the_size_or_a_multiple_and_results_name_their_matrix(tmp_path):
    model, file = GLM(penalty=LASSO, covariance=UNEVEN), tmp_path / "runs.csv"
    first = model.simulate(trials=3, jobs=1, output=file, **SPARSE)
    assert first.p[0] == 20
    other = model.with_options(covariance=autoregressive(20)).simulate(
        trials=3, jobs=1, output=file, **SPARSE
    )
    assert other.mse[0] != first.mse[0]
    assert pd.read_csv(file).covariance.nunique() == 2
    with pytest.raises(InputError, match="size, 20, or a multiple"):
        model.simulate(p=30, **SPARSE)


def test_points_without_an_answer():
    with pytest.raises(UnsolvedError, match=r"without a penalty for alpha <= 1"):
        GLM(covariance=UNEVEN).solve(alpha=0.9, S=1, sigma=1, lam=0)
    with pytest.raises(UnsolvedError, match="too few sampled coefficients"):
        GLM(penalty=LASSO, covariance=UNEVEN).solve(draws=100, **SPARSE | {"lam": 200})


def test_the_printed_equations_hold_where_they_can_be_checked():
    model = GLM(penalty=LASSO, covariance=UNEVEN)
    text = model.derive()
    assert "m_A = M(mh, Vh, qh)" in text
    with pytest.raises(InputError, match="is sampled, and cannot be checked"):
        model.check(text, **SPARSE)
    lines = [line for line in text.partition("For this loss")[2].splitlines() if "h = " in line]
    [diagonal] = [line for line in text.splitlines() if "A_diag :=" in line]
    checked = model.check("\n".join(x.strip() for x in [diagonal, *lines]), draws=500, **SPARSE)
    assert len(checked) == 3
    assert (checked.mismatch < 1e-5).all()


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: GLM(penalty=LASSO, spectrum=UNEVEN), "give the matrix itself with --covariance"),
        (lambda: Cox(penalty=LASSO, spectrum=UNEVEN), "give the matrix itself with --covariance"),
        (lambda: Cox(spectrum=[1, 2], covariance=UNEVEN), "not both"),
        (lambda: GLM(data="clusters", covariance=UNEVEN), "clusters with a covariance"),
        (lambda: GLM(data="features", activation="relu", covariance=UNEVEN), "features with a covariance"),
        (
            lambda: GLM(penalty="lam*Abs(b) + mu*b**2/2", covariance=UNEVEN).solve(mu=-0.1, **SPARSE),
            "not convex in b at .*a covariance is covered only",
        ),
        (lambda: GLM("log(1 + (y - u)**2)", covariance=UNEVEN).solve(**SPARSE), "only for a convex loss"),
        (lambda: GLM(covariance=UNEVEN).solve(draws=5, **SPARSE), "draws must be from 32 to 1,000,000"),
        (lambda: GLM(covariance=UNEVEN).generate("c"), "is sampled"),
        (lambda: Cox(covariance=UNEVEN).generate("c"), "is sampled"),
        (lambda: Cox(covariance=UNEVEN).derive(steps=True), "not with a covariance"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def test_a_matrix_is_read_with_its_names(tmp_path):
    pd.DataFrame(UNEVEN, *[[f"x{k}" for k in range(20)]] * 2).to_csv(tmp_path / "named.csv")
    np.testing.assert_allclose(read_covariance(tmp_path / "named.csv").entries, UNEVEN)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.ones((3, 3)), "singular"),
        ([[1, 2], [2, 1]], "not positive definite"),
        ([[1, 0], [0, 0]], "variance 0 in row 2"),
        ([[1, 0], [0, 1e-20]], "rescale"),
        ([[1, 0.5], [0, 1]], "not symmetric: see row 1, column 2"),
        ([[1, np.nan], [np.nan, 1]], "not finite"),
        (np.ones((5, 3)), "square matrix, and this is 5 x 3"),
        ([1, 2], "a list of 2"),
        ([["a"]], "real numbers"),
        ("0.2,1.8", "not a file"),
        (np.broadcast_to(0.0, (2001, 2001)), "limit is 2000"),
    ],
)
def test_a_bad_matrix_is_refused_by_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        read_covariance(source)
