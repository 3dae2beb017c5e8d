import numpy as np
import pytest
from scipy import linalg, special
from sklearn.linear_model import LogisticRegression, Ridge

from symrep import GLM, InputError
from symrep.fitting.several_fields import Softmax, Squares, fit_fields
from symrep.models.glm.classes.setting import Setting

POINT = {"alpha": 2, "S": 1.5, "lam": 0.5}
SHARES = {"share1": 0.6, "share2": 0.3}
RESULTS = ["m", "q", "train_loss", "test_loss", "test_error", "free_energy"]


def picked(record, names=RESULTS):
    return [record[name] for name in names]


@pytest.mark.parametrize(
    ("options", "point", "expected"),
    [
        ({"data": "clusters"}, POINT, [0.61124451132, 0.45871535323]),
        ({"teacher": "softmax"}, {"alpha": 3, "S": 2, "lam": 0.5}, [0.98883968564, 0.61039486253]),
    ],
)
def test_three_classes_match_an_independent_solver(options, point, expected):
    assert picked(GLM(classes=3, **options).solve(**point), "mq") == pytest.approx(expected, rel=1e-7)


def test_two_classes_are_a_logistic_regression_at_half_the_penalty():
    """The difference of the two vectors has twice their mean square, and the fit is plus and minus its half."""
    two = GLM(classes=2).solve(**POINT)
    one = GLM("logistic", teacher="logistic").solve(alpha=2, S=1.5 * 2**0.5, lam=0.25)
    assert picked(two) == pytest.approx(np.divide(picked(one), [4, 4, 1, 1, 1, 1]), rel=1e-8)


@pytest.mark.parametrize(("loss", "intercept"), [("softmax", True), ("square", False)])
def test_equal_shares_in_matrices_give_what_symmetry_does(loss, intercept):
    model = GLM(classes=3, loss=loss, data="clusters", intercept=intercept)
    assert picked(model.solve(**POINT, share1=1 / 3)) == pytest.approx(picked(model.solve(**POINT)), rel=2e-9)
    whole, alike = model.overlaps(**POINT, share1=1 / 3), model.overlaps(**POINT)
    np.testing.assert_allclose(picked(whole, "mqV"), picked(alike, "mqV"), atol=1e-9)


def test_unequal_shares_solve_the_equations_by_hand():
    """One round of the state evolution in the classes' own coordinates, on a Gauss-Hermite grid."""
    model, shares = GLM(classes=3, data="clusters", intercept=True), [0.6, 0.3, 0.1]
    (m, q, V), solved = picked(model.overlaps(**POINT, **SHARES), "mqV"), model.solve(**POINT, **SHARES)
    levels, plane = (
        picked(solved, ["intercept1", "intercept2", "intercept3"]),
        linalg.null_space(np.ones((1, 3))),
    )
    nodes, weights = special.roots_hermitenorm(40)
    z, weights = (
        np.reshape(np.meshgrid(nodes, nodes), (2, -1)).T,
        np.outer(weights, weights).ravel() / (2 * np.pi),
    )
    mh, qh, Vh = np.zeros((3, 3, 3))
    for k, share in enumerate(shares):
        u = centre = m[:, k] + levels + z @ (plane @ np.linalg.cholesky(plane.T @ q @ plane)).T
        for _ in range(100):
            u = centre + (force := np.eye(3)[k] - (chances := special.softmax(u, axis=1))) @ V
        bends = chances[:, :, None] * (np.eye(3) - chances[:, None])
        mh[:, k] = 2 * share * weights @ force
        qh += 2 * share * (force.T * weights) @ force
        Vh += 2 * share * np.tensordot(weights, np.linalg.solve(np.eye(3) + bends @ V, bends), 1)
    response = plane @ np.linalg.inv(plane.T @ Vh @ plane + 0.5 * np.eye(2)) @ plane.T
    expected = [2.25 * response @ mh, response @ (2.25 * mh @ mh.T + qh) @ response, response]
    np.testing.assert_allclose([m, q, V], expected, atol=1e-9)
    np.testing.assert_allclose(mh.sum(axis=1), 0, atol=1e-9)


def test_a_weak_ridge_with_a_rare_class_is_reached():
    solved = GLM(classes=3, data="clusters", intercept=True).solve(
        alpha=30, S=5, lam=0.01, share1=0.7, share2=0.25
    )
    assert solved["intercept1"] > solved["intercept2"] > solved["intercept3"]


@pytest.mark.parametrize(
    ("options", "shares"),
    [
        ({"classes": 3, "data": "clusters", "intercept": True}, SHARES),
        ({"classes": 3, "data": "clusters", "loss": "square"}, SHARES),
        ({"classes": 3, "loss": "square", "intercept": True}, {}),
        ({"classes": 6, "data": "clusters"}, {}),
    ],
)
def test_simulation_agrees(options, shares):
    assert GLM(**options).validate(**POINT, **shares, p=100, trials=30).agrees.all()


def test_standard_errors_cover_the_change_of_sample():
    one, other = (GLM(classes=6, data="clusters").solve(**POINT, seed=seed, draws=4096) for seed in (0, 1))
    assert 0 < abs(one["q"] - other["q"]) < 6 * one["q_theory_se"] < 1e-2


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("loss", ["softmax", "square"])
def test_the_fit_is_scikit_learns(loss, intercept):
    rng, basis = np.random.default_rng(0), Setting(4, loss, True, intercept).basis
    X, y = rng.standard_normal((150, 20)) / 4, rng.choice(4, 150, p=[0.5, 0.2, 0.2, 0.1])
    b, levels, _ = fit_fields(
        X, (Softmax if loss == "softmax" else Squares)(basis, y), 0.7, intercept=intercept
    )
    if loss == "softmax":
        theirs = LogisticRegression(C=1 / 0.7, fit_intercept=intercept, tol=1e-12, solver="newton-cg").fit(
            X, y
        )
    else:
        theirs = Ridge(0.7, fit_intercept=intercept).fit(X, np.eye(4)[y])
    np.testing.assert_allclose(basis @ b.T, theirs.coef_, atol=1e-6)
    np.testing.assert_allclose(basis @ levels, theirs.intercept_ - np.mean(theirs.intercept_), atol=1e-6)


def test_the_printed_equations_hold():
    model = GLM(classes=3, data="clusters", loss="square")
    checked = model.check(model.derive(), **POINT)
    assert len(checked) > 12 and checked.holds.all()


def test_shares_are_derived_in_matrices():
    model = GLM(classes=3, data="clusters", intercept=True)
    lines = model.derive(share1=0.5).splitlines()
    assert {"  m = S**2*(Vh + lam*I)**(-1)*mh", "  Vh*R = alpha*<g*z.T>", "  0 = <g>"} <= {*lines}
    assert r"R R^{\top} &:= q" in model.derive("latex", steps=True)


@pytest.mark.parametrize(
    ("options", "values", "cause"),
    [
        ({"classes": 11}, {}, "at most 10"),
        ({"loss": "softmax"}, {}, "number of classes"),
        ({"classes": 3, "penalty": "lam*Abs(b)"}, {}, "only the ridge"),
        ({"classes": 3, "spectrum": [1, 2]}, {}, "--spectrum is not covered"),
        ({"classes": 3, "data": "clusters", "teacher": "softmax"}, {}, "take no teacher"),
        ({"classes": 3, "data": "clusters"}, {"share1": 0.7, "share2": 0.3}, "leaves no rows"),
        ({"classes": 2, "data": "clusters"}, {"share1": 0.7, "share2": 0.2}, "is not 1"),
    ],
)
def test_what_is_not_covered_is_refused(options, values, cause):
    with pytest.raises(InputError, match=cause):
        GLM(**options).solve(**POINT, **values)
