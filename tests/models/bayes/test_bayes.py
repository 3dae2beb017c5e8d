"""The posterior mean's error against closed forms, published thresholds, a plain NumPy solver and simulation."""

import subprocess

import numpy as np
import pytest
from scipy import optimize, special, stats

from symrep import GLM, Bayes, InputError, testing

SPARSE, SPARSE_POINT = Bayes(), {"S": 0.1**0.5, "sparsity": 0.1, "sigma": 0.005}
PERCEPTRON = Bayes("probit", prior="Finite([-1, 1])")
Z, W = special.roots_hermitenorm(200)
W = W / W.sum()


def test_a_gaussian_problem_is_ridge_regression():
    """The information is half the mean log determinant, by the Marchenko-Pastur law's Shannon transform."""
    alphas, sigma = np.array([0.3, 1.0, 4.0]), 0.5
    solved = Bayes().sweep(alpha=alphas, S=1, sigma=sigma)
    ridge = GLM().sweep(alpha=alphas, S=1, sigma=sigma, lam=sigma**2)
    np.testing.assert_allclose(solved.mse, ridge.mse, rtol=1e-9)
    np.testing.assert_array_equal(solved.mse, solved.mse_amp)
    for alpha, information in zip(alphas, solved.information, strict=True):
        rank, angles = min(alpha, 1), (np.arange(4000) + 0.5) * np.pi / 4000
        s = 1 + alpha + 2 * np.sqrt(alpha) * np.cos(angles)
        weights = np.sin(angles) ** 2 / s
        assert information == pytest.approx(
            rank * np.average(np.log1p(s / sigma**2), weights=weights) / 2, rel=1e-8
        )


def test_the_hard_phase_of_sparse_regression():
    """The values are from an independent solver."""
    solved = SPARSE.sweep(alpha=[0.16, 0.19], **SPARSE_POINT)
    np.testing.assert_allclose(solved.mse, [0.05681687974, 4.5646473401e-05], rtol=1e-8)
    np.testing.assert_allclose(solved.mse_amp, [0.05681687974, 0.038679525007], rtol=1e-8)
    events = SPARSE.trace(alpha="0.05:0.6", **SPARSE_POINT).dropna(subset="event")
    np.testing.assert_allclose(
        sorted(events.alpha), [0.15469732048, *[0.17941645129] * 2, 0.20787168177], rtol=1e-8
    )


def test_the_printed_equations_hold_where_the_posterior_is_a_narrow_spike():
    assert SPARSE.check(SPARSE.derive(), alpha=0.19, **SPARSE_POINT)["holds"].all()


def test_points_beside_a_fold_are_on_the_right_side_of_it():
    solved = SPARSE.sweep(alpha=0.20787168177 * np.array([1 - 1e-7, 1 + 1e-7]), **SPARSE_POINT)
    assert solved.mse_amp[0] > 0.01 and solved.mse_amp[1] == solved.mse[1] < 1e-4


def test_the_scan_sees_two_folds_close_together():
    """Near the cusp, against the explicit curve alpha(qh) on a far finer grid."""
    qh = np.geomspace(1, 30, 2000)[:, None]
    slab = 1 / 0.1
    r = np.linspace(0, 30, 1001)
    wide, narrow = 0.1 * stats.norm.pdf(r, 0, np.sqrt(slab + 1 / qh)), 0.9 * stats.norm.pdf(r, 0, qh**-0.5)
    q = 2 * np.trapezoid((wide * r * slab / (slab + 1 / qh)) ** 2 / (wide + narrow), r)
    qh, mse = qh[:, 0], 1 - q
    falls = -np.gradient(
        qh * mse, qh
    )  # alpha is qh (sigma**2 + mse), so it falls where this is above sigma**2
    noise = 0.998 * falls.max()
    window = (qh * (noise + mse))[falls > noise]
    assert np.ptp(window) < 1e-5
    solved = SPARSE.solve(alpha=0.8 * window.max() + 0.2 * window.min(), S=1, sparsity=0.1, sigma=noise**0.5)
    assert solved["mse"] < mse[falls > noise].min() and solved["mse_amp"] > mse[falls > noise].max()


def test_noiseless_recovery_needs_one_row_for_each_nonzero():
    solved = SPARSE.sweep(alpha=[0.0999, 0.1001, 0.21], S=1, sparsity=0.1, sigma=0)
    assert (solved.mse == 0).tolist() == [False, True, True] and (solved.mse_amp == 0).tolist() == [
        False,
        False,
        True,
    ]
    assert solved.information.isna().all() and (solved.status == "ok").all()


def test_the_binary_perceptron():
    """Gyorgyi's 1.245, and Sompolinsky, Tishby and Seung's 1.493. The digits are from an independent solver."""
    events = PERCEPTRON.trace(alpha="0.5:2", sigma=0).dropna(subset="event")
    np.testing.assert_allclose(sorted(events.alpha), [1.2446839899, 1.2446839899, 1.4926318182], rtol=1e-8)
    solved = PERCEPTRON.solve(alpha=1.3, sigma=0)
    assert (solved["mse"], solved["test_error"], solved["qh"]) == (0, 0, None)
    assert [solved["mse_amp"], solved["information"]] == pytest.approx([0.27412930705, np.log(2)], rel=1e-9)


def test_the_spherical_perceptron():
    """Opper and Haussler's 0.442/alpha, and the angle between the truth and the estimate."""
    solved = Bayes("probit").solve(alpha=1e5, S=1, sigma=0)
    assert solved["test_error"] * 1e5 == pytest.approx(0.442, abs=5e-4)
    assert solved["test_error"] == pytest.approx(np.arcsin(solved["mse"] ** 0.5) / np.pi, rel=1e-9)


def test_phase_retrieval():
    """Barbier and others: nothing is learnt below 1/2, all can be from 1, and message passing needs 1.13."""
    solved = Bayes("Normal(h**2, sigma)").sweep(alpha=[0.49, 0.51, 0.99, 1.01, 1.12, 1.14], S=1, sigma=0)
    assert solved.mse[0] == 1 and (solved.mse[1:3] < 1).all()
    assert (solved.mse == 0).tolist() == [False] * 3 + [True] * 3
    assert (solved.mse_amp == 0).tolist() == [False] * 5 + [True]


def test_label_noise_from_none_to_all():
    solved = Bayes("Label(f + (1 - 2*f)*Heaviside(h))").sweep(alpha=2, S=1, f=[0, 0.5, 1])
    clean = Bayes("probit").solve(alpha=2, S=1, sigma=0)
    np.testing.assert_allclose(solved.mse, [clean["mse"], 1, clean["mse"]], rtol=1e-9)
    np.testing.assert_allclose(solved.information, [clean["information"], 0, clean["information"]], atol=1e-9)


def test_steps_away_from_zero():
    """The value is from an independent solver. Until q leaves 0, each label tells its whole entropy."""
    solved = Bayes("sign(Abs(h) - t)").sweep(alpha=[0.3, 3], S=1, t=0.67)
    assert solved.mse.tolist() == pytest.approx([1, 0.0791018], rel=1e-6)
    assert solved.information[0] == pytest.approx(
        0.3 * stats.bernoulli(2 * stats.norm.sf(0.67)).entropy(), rel=1e-9
    )


def test_noise_that_multiplies_the_field_is_valid():
    """For least squares only the mean and the variance of y given h count."""
    solved = GLM(penalty=0, teacher="h*Normal(1, 0.3)").solve(alpha=3, S=1)
    assert solved["mse"] == pytest.approx(0.09 / 2, rel=1e-9)


def on_grids(likelihood, ys, dy, bs, chances, alpha):
    """(mse, information) by plain sums, from the uninformed start."""
    power = chances @ bs**2

    def prior_side(qh):
        r = np.linspace(bs.min() - 9 / qh**0.5, bs.max() + 9 / qh**0.5, 1500)
        joint = chances * stats.norm.pdf(r[:, None], bs, qh**-0.5)
        density, dr = joint.sum(axis=1), r[1] - r[0]
        return dr * np.sum((joint @ bs) ** 2 / density), dr * special.entr(density).sum() - np.log(
            2 * np.pi * np.e / qh
        ) / 2

    def row_side(q):
        z, dz = np.linspace(-8, 8, 241, retstep=True)
        xi, weights = z[::4], 4 * dz * stats.norm.pdf(z[::4])
        joint = (
            likelihood(ys[:, None, None], q**0.5 * xi[:, None] + (power - q) ** 0.5 * z)
            * dz
            * stats.norm.pdf(z)
        )
        evidence = joint.sum(axis=2) + 1e-300
        return dy * ((joint @ z) ** 2 / evidence).sum(axis=0) @ weights / (
            power - q + 1e-300
        ), dy * special.entr(evidence).sum(axis=0) @ weights

    qh = optimize.brentq(lambda qh: alpha * row_side(prior_side(qh)[0])[0] - qh, 0.05, 30, xtol=1e-9)
    q, information = prior_side(qh)
    return power - q, information - qh * (power - q) / 2 + alpha * (row_side(q)[1] - row_side(power)[1])


GRID = np.linspace(-9, 9, 361)
BELL = stats.norm.pdf(GRID) / stats.norm.pdf(GRID).sum()
NODES, WEIGHTS = special.roots_legendre(60)
CASES = {
    "logistic": (
        "logistic",
        "Uniform(-1, 3)",
        lambda y, h: special.expit(y * h),
        [-1, 1],
        1 + 2 * NODES,
        WEIGHTS / 2,
    ),
    "counts": (
        "poisson",
        "Normal(0, 1/2)",
        lambda y, h: stats.poisson.pmf(y, np.exp(h)),
        range(70),
        GRID / 2,
        BELL,
    ),
    "curve": (
        "Normal(tanh(h), 1/2)",
        "Binomial(4, 1/4)",
        lambda y, h: stats.norm.pdf(y, np.tanh(h), 0.5),
        np.linspace(-5, 5, 51),
        np.arange(5.0),
        stats.binom.pmf(range(5), 4, 0.25),
    ),
    "outliers": (
        "Mixture([Normal(h, 1/2), Normal(h + 1, 2)], [3, 1])",
        "Finite([0, 2], [3, 1])",
        lambda y, h: 0.75 * stats.norm.pdf(y, h, 0.5) + 0.25 * stats.norm.pdf(y, h + 1, 2),
        np.linspace(-18, 18, 145),
        np.array([0.0, 2.0]),
        np.array([0.75, 0.25]),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_typed_laws_against_plain_sums(name):
    teacher, prior, likelihood, ys, bs, chances = CASES[name]
    solved, ys = Bayes(teacher, prior=prior).solve(alpha=1.2), np.array(ys, dtype=float)
    expected = on_grids(likelihood, ys, 1.0 if name == "logistic" else ys[1] - ys[0], bs, chances, 1.2)
    assert [solved["mse"], solved["information"]] == pytest.approx(expected, rel=1e-6)


def test_the_equations_are_those_of_the_free_energy():
    point = {"alpha": 1, "sigma": 0.4}
    testing.assert_stationary(PERCEPTRON, point)
    assert PERCEPTRON.check(PERCEPTRON.derive(), **point)["holds"].all()


def test_message_passing_reaches_the_predicted_errors():
    testing.assert_agrees_with_simulation(PERCEPTRON, {"alpha": 0.8, "sigma": 0.3, "p": 200}, trials=40)
    [hard] = SPARSE.simulate(alpha=0.185, p=2000, trials=6, jobs=1, **SPARSE_POINT).to_dict("records")
    solved = SPARSE.solve(alpha=0.185, **SPARSE_POINT)
    assert [hard["mse"], hard["mse_amp"]] == pytest.approx([solved["mse"], solved["mse_amp"]], rel=0.3)


def test_an_exported_solver_finds_both_solutions(tmp_path):
    SPARSE.generate("c", output=tmp_path / "solver.c")
    subprocess.run(["cc", "solver.c", "-lm", "-o", "solver"], cwd=tmp_path, check=True)
    point = [f"{name}={value}" for name, value in (SPARSE_POINT | {"alpha": 0.19}).items()]
    printed = subprocess.check_output([tmp_path / "solver", *point], text=True)
    found = dict(line.split(" = ") for line in printed.splitlines())
    assert [float(found["mse"]), float(found["mse_amp"])] == pytest.approx(
        [4.5646473401e-05, 0.038679525007], rel=1e-8
    )


def test_the_limit_is_drawn_beneath_a_loss():
    lasso, point = GLM(penalty="lam*Abs(b)"), SPARSE_POINT | {"alpha": [0.16, 0.19, 0.4]}
    [axes] = lasso.plot(lasso.sweep(lam=0.01, **point), ["mse"], bayes=True).axes
    own, best, reached = (line.get_ydata() for line in axes.lines)
    np.testing.assert_allclose([best, reached], SPARSE.sweep(**point)[["mse", "mse_amp"]].T)
    assert (own > reached).all()
    with pytest.raises(InputError, match="independent Gaussian covariates"):
        GLM(spectrum=[1, 2]).bayes_limit()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"teacher": "Max(0, h + Normal(0, 1))", "prior": "Label(1/2)"}, "does not cover this teacher"),
        ({"teacher": "sin(h)", "prior": "Label(1/2)"}, "does not cover this teacher"),
        ({"teacher": "logistic", "prior": "Poisson(50)"}, "a prior on counts"),
        ({"teacher": "k*sign(h)", "prior": "Label(1/2)"}, "needs numbers"),
        ({"teacher": "logistic", "prior": "2"}, "a single value"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(options, cause):
    with pytest.raises(InputError, match=cause):
        Bayes(**options).solve(alpha=1, **{"k": 1} if "k*" in options["teacher"] else {})
