import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special
from sklearn.linear_model import Lasso, LogisticRegression, PoissonRegressor, Ridge
from sklearn.svm import SVC

from symrep import InputError, UnsolvedError, fit_glm

RESPONSES = {
    "square": lambda rng, u: u + rng.normal(size=len(u)),
    "huber": lambda rng, u: u + rng.standard_t(3, len(u)),
    "logistic": lambda rng, u: 1 * (rng.random(len(u)) < special.expit(u)),
    "poisson": lambda rng, u: rng.poisson(np.exp(u)),
}
RESPONSES |= {"hinge": RESPONSES["logistic"], "quantile": RESPONSES["huber"]}


def table(loss, n=1000, p=4, seed=0):
    """Columns with their own means and scales."""
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(n, p))
    return (Z + np.arange(p) % 3) * 3.0 ** (np.arange(p) % 4), RESPONSES[loss](
        rng, 0.3 + Z[:, :2] @ [0.6, -0.4]
    )


def with_intercept(fit):
    return pd.DataFrame([fit.intercept.to_dict(), *fit.coefficients.to_dict("records")])


@pytest.mark.parametrize(
    ("loss", "model"), [("square", sm.OLS), ("logistic", sm.Logit), ("poisson", sm.Poisson)]
)
@pytest.mark.parametrize("lam", [0, None])
def test_few_columns_give_the_classical_results(loss, model, lam):
    X, y = table(loss)
    fit, theirs = fit_glm(X, y, lam=lam), model(y, sm.add_constant(X)).fit(disp=False)
    ours = with_intercept(fit)
    assert fit.loss == loss
    if lam == 0:
        np.testing.assert_allclose(ours.coef, theirs.params, rtol=1e-7)
    assert (np.abs(ours.debiased - theirs.params) < 0.15 * theirs.bse).all()
    np.testing.assert_allclose(ours.se, theirs.bse, rtol=0.04)


def test_huber_matches_a_robust_linear_model():
    X, y = table("huber")
    ours = with_intercept(fit_glm(X, y, "huber", 0, delta=1.5))
    model = sm.RLM(y, sm.add_constant(X), sm.robust.norms.HuberT(1.5))
    theirs = model.fit(start_scale=1.0, update_scale=False, tol=1e-14, conv="coefs", maxiter=500)
    np.testing.assert_allclose(ours.coef, theirs.params, rtol=1e-6)
    np.testing.assert_allclose(ours.se, theirs.bse, rtol=0.04)


def test_a_quantile_matches_quantile_regression():
    X, y = table("quantile")
    ours = with_intercept(fit_glm(X, y, "quantile", 0, level=0.8))
    theirs = sm.QuantReg(y, sm.add_constant(X)).fit(0.8, p_tol=1e-10, max_iter=5000)
    assert (np.abs(ours.coef - theirs.params) < 1e-3 * theirs.bse).all()
    np.testing.assert_allclose(ours.se, theirs.bse, rtol=0.25)


def test_overdispersed_counts_get_a_sandwich():
    X, y = table("poisson")
    y = y * np.random.default_rng(1).poisson(2, len(y))
    fit, theirs = fit_glm(X, y), sm.Poisson(y, sm.add_constant(X)).fit(disp=False, cov_type="HC1")
    assert "allows for overdispersion" in fit.errors
    np.testing.assert_allclose(fit.coefficients.se, theirs.bse[1:], rtol=0.08)


@pytest.mark.parametrize("loss", ["square", "logistic", "poisson", "hinge"])
def test_the_printed_settings_give_the_same_fit_in_scikit_learn(loss):
    X, y = table(loss, 150, 30)
    fit, deviations = fit_glm(X, y, loss, 0.3), X.std(axis=0, ddof=1)
    names = {kind.__name__: kind for kind in (Ridge, LogisticRegression, PoissonRegressor, SVC)}
    theirs = eval(fit.to_dict()["equivalents"]["scikit-learn"].removesuffix(" on X/sd"), names)
    theirs.set_params(tol=1e-10, max_iter=10**7).fit(X / deviations, y)
    np.testing.assert_allclose(fit.coefficients.coef * deviations, np.ravel(theirs.coef_), atol=1e-5)
    np.testing.assert_allclose(fit.intercept["coef"], theirs.intercept_, atol=1e-4)
    np.testing.assert_allclose(fit.predict(X).predicted, theirs.predict(X / deviations), rtol=1e-4, atol=1e-4)


def test_the_lasso_matches_scikit_learn():
    X, y = table("square", 100, 36)
    ours, deviations = fit_glm(X, y, penalty="lasso", lam=2).coefficients.coef, X.std(axis=0, ddof=1)
    theirs = Lasso(2 * 6 / 100, tol=1e-14).fit(X / deviations, y).coef_
    np.testing.assert_allclose(ours * deviations, theirs, atol=1e-8)
    assert ((ours == 0) == (theirs == 0)).all()


def test_a_typed_loss_and_penalty_match_a_general_minimiser():
    X, y = table("huber", 80)
    fit = fit_glm(X, y, "sqrt(k + (y - u)**2)", 0.7, penalty="lam*b**4", k=2, unpenalized=[1])
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)

    def objective(c):
        return np.sqrt(2 + (y - c[4] - Z @ c[:4]) ** 2).sum() + 0.7 * ((2 * c[[0, 2, 3]]) ** 4).sum()

    expected = optimize.minimize(objective, np.zeros(5)).x[:4]
    np.testing.assert_allclose(fit.coefficients.coef * X.std(axis=0, ddof=1), expected, atol=1e-5)


def test_leave_one_out_is_that_of_refits():
    X, y = table("logistic", 120, 20)
    Z = X / X.std(axis=0, ddof=1)
    refits = (LogisticRegression(C=1 / 10).fit(np.delete(Z, i, 0), np.delete(y, i)) for i in range(len(y)))
    margins = (2 * y - 1) * [
        refit.decision_function(row[None])[0] for refit, row in zip(refits, Z, strict=True)
    ]
    assert fit_glm(X, y, lam=0.5).scores["test_loss"] == pytest.approx(
        np.logaddexp(0, -margins).mean(), rel=5e-3
    )


@settings(max_examples=12)
@given(
    st.sampled_from(["square", "huber", "logistic", "poisson"]),
    st.integers(0, 99),
    st.floats(-6, 6),
    st.permutations(range(20)),
)
def test_units_and_order_do_not_matter(loss, seed, power, order):
    X, y = table(loss, 150, 20, seed)
    first = fit_glm(X, y, loss, 0.5).coefficients.iloc[order]
    second = fit_glm(10**power * (X[::-1, order] + 7), y[::-1], loss, 0.5).coefficients
    for name in "coef", "debiased", "lower", "upper":
        assert not (
            np.abs(10**power * second[name] - first[name].to_numpy()) > 1e-2 * first.se.to_numpy()
        ).any()
    np.testing.assert_allclose(second.p, first.p, atol=5e-3)


@pytest.mark.parametrize(
    "labels", [(0, 1), (-1, 1), (1, 2), ("no", "yes"), ("control", "case"), (False, True)]
)
def test_any_two_values_are_the_same_response(labels):
    X, y = table("logistic", 200)
    fit = fit_glm(X, np.array(labels)[y], lam=1)
    pd.testing.assert_frame_equal(fit.coefficients, fit_glm(X, y, lam=1).coefficients)


def test_repeated_subjects_are_refused_but_a_party_is_fitted():
    X, y = table("square", 240)
    frame = pd.DataFrame(X, columns=list("abcd")).assign(PID=np.arange(240) % 7, grade=list("FEDCBA") * 40)
    assert {"PID", "grade=F"} < set(fit_glm(frame, y).coefficients.name)
    frame["patient_id"] = np.arange(240) // 4
    with pytest.raises(InputError, match=r"'patient_id' repeats.* Keep one row"):
        fit_glm(frame, y)
    assert fit_glm(frame, y, unchecked="patient_id").n == 240


def test_the_hinge_has_p_values_alone_and_says_why():
    fit = fit_glm(*table("hinge", 300, 20), "hinge")
    assert fit.coefficients.lower.isna().all() and fit.coefficients.p[0] < 0.01
    assert "no scale" in fit.missing[0]


def test_past_separation_only_a_penalised_fit_exists():
    X, y = table("logistic", 120, 70)
    with pytest.raises(UnsolvedError, match="does not exist"):
        fit_glm(X, y, lam=0)
    assert fit_glm(X, y).coefficients.p.notna().all()


@pytest.mark.parametrize(
    ("response", "options", "message"),
    [
        ("square", {"loss": "logistic"}, "needs a response with two values"),
        ("square", {"loss": "poisson"}, r"falls without limit at y = -.* \(row"),
        ("square", {"loss": "sin(y - u)"}, "not convex"),
        ("square", {"loss": "y**2"}, "does not depend on u"),
        ("square", {"loss": "k*(y - u)**2"}, "needs a value for k"),
        ("square", {"loss": "quantile", "level": 2}, "level"),
        ("logistic", {"event_value": 5}, "no row has the event value"),
        ("logistic", {"lam": [1, 2]}, "one value"),
    ],
)
def test_refusals(response, options, message):
    with pytest.raises(InputError, match=message):
        fit_glm(*table(response, 50), **options)
