"""lam=0+, against closed forms, small positive lam and other libraries' fits."""

import json

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from sklearn.svm import SVC

from symrep import GLM, Cox, InputError, UnsolvedError
from symrep.models.glm.simulation import draw_and_fit
from symrep.parameters import FROM_ABOVE

RIDGE, LASSO = GLM(), GLM(penalty="lam*Abs(b)")
HINGE, LOGISTIC = GLM("hinge", teacher="probit"), GLM("logistic", teacher="probit")
NOISELESS = {"S": 1, "sigma": 0, "lam": "0+"}
RECOVERY = {"find": "alpha", "where": {"mse": 0}, "sigma": 0, "lam": "0+"}


def donoho_tanner(sparsity, sides=2, ridge=0.0):
    """`ridge` is the mean square of what a ridge adds to the slope of 1 at a true coefficient."""

    def dimension(t):
        overshoot = (1 + t**2) * stats.norm.sf(t) - t * stats.norm.pdf(t)
        return sparsity * (1 + t**2 * (1 + ridge)) + sides * (1 - sparsity) * overshoot

    return optimize.minimize_scalar(dimension, bounds=(0, 9), options={"xatol": 1e-12}).fun


def test_least_norm_has_the_closed_form_on_both_sides_of_its_peak():
    table = RIDGE.sweep(alpha=[0.2, 0.9, 1, 3], S=2, sigma=0.5, lam="0+")
    expected = [4 * 0.8 + 0.25 * 0.2 / 0.8, 4 * 0.1 + 0.25 * 9, np.nan, 0.25 / 2]
    np.testing.assert_allclose(table.mse, expected, rtol=1e-9)
    np.testing.assert_allclose(table.V, [np.nan, np.nan, np.nan, 0.5], rtol=1e-9)
    assert "interpolation threshold" in table.status[2]


def test_a_singular_covariance_leaves_its_null_directions_at_zero():
    table = GLM(spectrum=[0, 2]).sweep(alpha=[0.25, 2], S=1, sigma=0.5, lam="0+")
    # Half of the coefficients are missed, and the others are fitted at twice the alpha.
    np.testing.assert_allclose(table.mse, [0.5 + 0.25 + 0.25 / 2, 0.5 + 0.25 / 3 / 2], rtol=1e-9)


@pytest.mark.parametrize(
    ("model", "point", "results"),
    [
        (
            LASSO,
            {"alpha": [0.2, 0.7, 2], "sigma": 0.3, "sparsity": 0.2},
            ["mse", "nonzero", "tpr", "stability"],
        ),
        (HINGE, {"alpha": [0.5, 2, 9], "sigma": 0.5}, ["m", "q", "test_error", "test_loss"]),
    ],
)
def test_a_small_lam_is_near_the_limit(model, point, results):
    limit, near = (model.sweep(S=1, lam=lam, **point)[results] for lam in ("0+", 1e-6))
    np.testing.assert_allclose(near, limit, rtol=1e-4)


def test_the_largest_margin_errs_as_half_over_alpha():
    assert HINGE.solve(alpha=1e4, **NOISELESS)["test_error"] * 1e4 == pytest.approx(0.5005, abs=1e-4)


def test_logistic_diverges_in_the_direction_of_the_largest_margin():
    point = {"alpha": 2, "S": 1, "sigma": 0.3}
    limit = LOGISTIC.solve(**point, lam="0+")
    assert [limit[name] for name in ("m", "q", "mse", "V", "test_loss", "train_loss")] == [*[None] * 5, 0]
    assert limit["test_error"] == pytest.approx(HINGE.solve(**point, lam="0+")["test_error"], rel=1e-9)
    gaps = limit["test_error"] - LOGISTIC.sweep(**point, lam=[1e-2, 1e-4, 1e-8]).test_error.to_numpy()
    assert gaps[0] > 2 * gaps[1] > 4 * gaps[2] > 0


def test_a_diverging_fit_feels_only_the_leading_power_of_its_penalty():
    net, point = GLM("logistic", "lam*(Abs(b) + b**2)", "probit"), {"alpha": 2, **NOISELESS, "sparsity": 0.2}
    limit = net.solve(**point)
    assert limit["test_error"] == pytest.approx(HINGE.solve(**point)["test_error"], rel=1e-9)
    assert (limit["nonzero"], limit["fdp"]) == (1, 0.8)


def test_the_threshold_of_basis_pursuit_is_donoho_and_tanners():
    table = LASSO.sweep(S=3, sparsity=[1e-4, 0.1, 0.9, 1], **RECOVERY)
    np.testing.assert_allclose(table.alpha, list(map(donoho_tanner, table.sparsity)), rtol=1e-9)
    assert (table.mse == 0).all() and (table.tpr == 1).all() and (table.fpr == 0).all()
    np.testing.assert_allclose(table.nonzero, table.sparsity)
    found = LASSO.find("sparsity", where={"mse": 0}, alpha=0.4, **NOISELESS)
    assert donoho_tanner(found["sparsity"]) == pytest.approx(0.4, rel=1e-9)


def test_only_no_noise_gives_no_error():
    assert LASSO.find("sigma", where={"mse": 0}, alpha=0.5, S=1, sparsity=0.1, lam="0+")["sigma"] == 0


def test_a_sweep_crosses_a_boundary_that_is_not_known_beforehand():
    boxed, point = GLM(bounds="-1,1", prior="Label(1/2)"), {"alpha": [0.9, 0.3, 0.7, 0.35, 2], "sigma": 0.3}
    limit = boxed.sweep(**point, lam="0+")
    assert limit.V.isna().tolist() == [False, True, False, True, False]
    np.testing.assert_allclose(boxed.sweep(**point, lam=1e-7).mse, limit.mse, rtol=1e-4)


def basis_pursuit_error(tau, sparsity):
    """alpha and mse, where the soft threshold sees noise of this size. The integrals have no cancellation."""
    slab, normal = np.sqrt(1 / sparsity), stats.norm
    width = np.hypot(slab, tau)

    def alpha(t):
        return 2 * (sparsity * normal.sf(t * tau / width) + (1 - sparsity) * normal.sf(t))

    def risk(t):  # over tau**2, by Stein's formula
        edge = t * tau / width
        within = integrate.quad(lambda x: x**2 * normal.pdf(x), -edge, edge, epsabs=0)[0] * (width / tau) ** 2
        true = within - 1 + (t**2 + 2) * 2 * normal.sf(edge)
        return sparsity * true + 2 * (1 - sparsity) * ((1 + t**2) * normal.sf(t) - t * normal.pdf(t))

    t = optimize.brentq(lambda t: risk(t) - alpha(t), 0.1, 3, xtol=1e-15)
    return alpha(t), alpha(t) * tau**2


def test_the_error_falls_to_zero_at_that_threshold():
    alpha, mse = np.transpose([basis_pursuit_error(tau, 0.1) for tau in (0.1, 3e-3, 1e-4)])
    assert 0 < 1 - alpha[-1] / donoho_tanner(0.1) < 3e-5
    assert list(LASSO.sweep(alpha=alpha, sparsity=0.1, **NOISELESS).mse) == pytest.approx(
        mse, rel=1e-8, abs=0
    )
    with pytest.raises(UnsolvedError, match="so near to a threshold; exact recovery sets in"):
        LASSO.solve(alpha=donoho_tanner(0.1) * (1 - 1e-7), sparsity=0.1, **NOISELESS)


def test_very_little_noise_is_amplified_as_the_threshold_says():
    # The noise is then that of the threshold t at which alpha is the share of coefficients that are selected.
    t = stats.norm.isf((0.6 - 0.1) / (2 * 0.9))
    risk = 0.1 * (1 + t**2) + 2 * 0.9 * ((1 + t**2) * stats.norm.sf(t) - t * stats.norm.pdf(t))
    solved = LASSO.solve(alpha=0.6, S=1, sparsity=0.1, sigma=1e-12, lam="0+")
    assert solved["mse"] / 1e-24 == pytest.approx(risk / (0.6 - risk), rel=1e-9)


def test_the_plateau_of_interpolation_ends_at_its_threshold():
    found = RIDGE.find("alpha", where={"train_loss": 0}, S=1, sigma=0.5, lam="0+")
    assert found["alpha"] == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize(
    ("options", "point", "expected"),
    [
        (
            {"penalty": "lam*Abs(b)", "bounds": "0,inf", "prior": "Finite([0, 2], [0.7, 0.3])"},
            {},
            donoho_tanner(0.3, sides=1),
        ),
        (
            {"penalty": "lam*(Abs(b) + mu*b**2/2)"},
            {"S": 1, "sparsity": 0.25, "mu": 0.3},
            donoho_tanner(0.25, ridge=2 * 0.6 * np.sqrt(2 / np.pi) + 0.6**2),
        ),
        ({"bounds": "-1,1", "prior": "Label(1/2)"}, {}, 0.5),
        ({"penalty": "lam*Abs(b)**1.5"}, {"S": 1, "sparsity": 0.1}, 1),
        # Correcting the outliers is basis pursuit of them, from the n - p combinations of rows that are free of b.
        (
            {"loss": "absolute", "noise": "mixture"},
            {"S": 1, "eps": 0.2, "sigma_out": 3},
            1 / (1 - donoho_tanner(0.2)),
        ),
    ],
)
def test_the_threshold_of_other_penalties_and_losses(options, point, expected):
    assert GLM(**options).solve(**point, **RECOVERY)["alpha"] == pytest.approx(expected, rel=1e-9)


def test_a_penalty_that_outlasts_lam_gives_the_fit_at_zero():
    net, point = GLM(penalty="lam*Abs(b) + mu*b**2/2"), {"alpha": 0.5, "S": 1, "sigma": 0.5}
    expected = RIDGE.solve(**point, lam=0.3)["mse"], LASSO.solve(**point, lam="0+")["mse"]
    np.testing.assert_allclose(net.sweep(**point, lam="0+", mu=[0.3, 0]).mse, expected, rtol=1e-9)


def fitted(model, alpha, seed=0, **point):
    point = {"alpha": alpha, "p": 40, "S": 1.0, "sparsity": 0.2, "h0": 0.5, "lam": FROM_ABOVE, **point}
    return draw_and_fit(model, point, np.random.default_rng(seed))


@pytest.mark.parametrize("alpha", [0.5, 1, 2])
def test_the_simulated_ridge_is_the_pseudoinverse(alpha):
    data = fitted(RIDGE, alpha, sigma=0.5)
    np.testing.assert_allclose(data.best.coefficients, np.linalg.pinv(data.inputs) @ data.y, atol=1e-6)


@pytest.mark.parametrize("sigma", [0, 0.5])
def test_the_simulated_lasso_is_basis_pursuit(sigma):
    data = fitted(LASSO, 0.7, sigma=sigma)
    parts = optimize.linprog(np.ones(80), A_eq=np.hstack([data.inputs, -data.inputs]), b_eq=data.y).x
    expected = parts[:40] - parts[40:]
    np.testing.assert_allclose(data.best.coefficients, expected, atol=1e-6)
    np.testing.assert_array_equal(data.best.coefficients != 0, abs(expected) > 1e-9)


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_the_simulated_classifier_has_a_hard_margin(loss):
    data = fitted(GLM(loss, teacher="probit", intercept=True), 2, sigma=0)
    machine = SVC(kernel="linear", C=1e9, tol=1e-9).fit(data.inputs, data.y)
    np.testing.assert_allclose(data.best.coefficients, machine.coef_[0], atol=1e-3)
    assert data.best.intercept == pytest.approx(machine.intercept_[0], abs=1e-3)
    assert ("mse" in data.diverging) == (loss == "logistic")


def test_validation_spans_the_regimes_and_resumes(tmp_path):
    path, point = tmp_path / "limit.json", {"alpha": [0.5, 3], "S": 1, "sigma": [0, 0.5], "p": 100}
    assert RIDGE.validate(**point, lam="0+", trials=40, jobs=1, output=path).agrees.all()
    saved = json.loads(path.read_text())
    path.write_text(json.dumps([saved[0] | {"mse_sim": 7.0}, *saved[1:]]))
    again = RIDGE.validate(alpha=0.5, S=1, sigma=0, p=100, lam=["0+", 0], trials=40, jobs=1, output=path)
    assert again.lam.tolist() == ["0+", 0] and again.mse_sim[0] == 7 and again.status[1] != "ok"


def test_the_laws_of_basis_pursuit_have_an_atom_for_each_unused_coefficient_and_row():
    laws = LASSO.distributions(alpha=0.4, S=1, sigma=0.3, lam="0+")
    assert laws["coefficient"].atoms == pytest.approx({0: 0.6}) and laws["residual"].atoms == pytest.approx(
        {0: 1}
    )


def test_a_trace_crosses_the_threshold_of_exact_recovery():
    traced = LASSO.trace(alpha=(0.1, 0.6), sparsity=0.1, **NOISELESS)
    assert set(traced.branch) == {0}
    assert traced.alpha[traced.mse > 0].max() == pytest.approx(donoho_tanner(0.1), rel=1e-4)


def test_check_takes_the_rescaled_unknowns():
    held = RIDGE.check(
        "V = (1 - alpha)/lam\nmh = alpha/(1 - alpha)\nV = 1", alpha=0.3, S=1, sigma=0.5, lam="0+"
    )
    assert list(held.holds) == [True, True, False]


def test_derive_prints_the_limit_and_generate_refuses_it():
    assert "qh = alpha*(S**2 + q + sigma**2 - 2*m)/V**2" in RIDGE.derive(lam="0+")
    with pytest.raises(InputError, match=r"does not take the limit lam=0\+"):
        RIDGE.generate("c", lam="0+")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"loss": "log(1 + (y - u)**2)"}, "needs a convex loss"),
        ({"penalty": "lam*Abs(b) + lam**2*b**2"}, "whose shape does not change with lam"),
        ({"penalty": "lam*Max(0, Abs(b) - 1)"}, "many fits minimise"),
        ({"loss": "sqrt(1 + u**2) - y*u", "teacher": "probit"}, "faster than any power"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(options, cause):
    with pytest.raises(UnsolvedError, match=cause):
        GLM(**options).solve(alpha=0.1, S=1, sigma=0.5, lam="0+")


def test_no_other_value_is_a_limit():
    with pytest.raises(InputError, match=r"eta cannot be 0\+"):
        Cox().solve(zeta=0.5, S=1, eta=["0+"])
    with pytest.raises(InputError, match="cannot end a range"):
        RIDGE.sweep(alpha=2, S=1, sigma=1, lam="0+:1:3")
    with pytest.raises(InputError, match="--covariance"):
        GLM(covariance=np.eye(3) + 0.1).solve(alpha=2, S=1, sigma=1, lam="0+")
