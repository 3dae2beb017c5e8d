import numpy as np
import pytest
from scipy import integrate, optimize, stats
from scipy.special import ndtr

from symrep import GLM, UnsolvedError, testing
from symrep.models.glm.checks import existence

CAUCHY = "log(1 + (y - u)**2)"
MCP = "Piecewise((lam*Abs(b) - b**2/(2*a), Abs(b) <= a*lam), (a*lam**2/2, True))"


def boundary(model, **point):
    with pytest.raises(UnsolvedError, match="no estimate exists without a penalty for alpha <=") as refusal:
        model.solve(alpha=0.5, lam=0, **point)
    return float(str(refusal.value).split()[-1])


@pytest.mark.parametrize(("S", "expected"), [(5**0.5, 1 / 0.3255886), (1e-4, 2)])
def test_logistic_existence_boundary(S, expected):
    # Candes and Sur's boundary, and Cover's when there is no signal.
    model = GLM("logistic", teacher="logistic")
    assert boundary(model, S=S) == pytest.approx(expected, rel=1e-5)


def test_the_estimate_diverges_at_the_boundary():
    curve = GLM("logistic", teacher="logistic").sweep(alpha=[3.07, 3.1, 3.5], S=5**0.5, lam=0)
    assert list(curve.status == "ok") == [False, True, True]
    assert curve.slope[1] > 3 * curve.slope[2]


def test_a_boundary_that_has_not_converged_is_only_a_lower_bound(monkeypatch):
    # The true one is at alpha = 2.9. One evaluation gives Cover's 2.
    monkeypatch.setattr(existence, "_MOST_EVALUATIONS", 1)
    below, between, beyond = GLM("logistic", teacher="logistic").sweep(alpha=[1.5, 2.5, 4], S=2, lam=0).status
    assert below.endswith("for alpha <= 2, and perhaps beyond")
    assert between.startswith("no solution found") and beyond == "ok"
    with pytest.raises(UnsolvedError, match="could not be located"):
        GLM("logistic", MCP, "logistic").solve(alpha=2.01, S=0.3, lam=0.3, a=20, sparsity=0.2)


def test_poisson_boundary_matches_linear_programming():
    alpha = boundary(GLM("poisson", teacher="poisson"), S=1)
    rng, p = np.random.default_rng(0), 120

    def has_runaway_direction(n):
        X = rng.standard_normal((n, p))
        is_zero = rng.poisson(np.exp(X[:, 0])) == 0
        free, held = X[is_zero], X[~is_zero]
        best = optimize.linprog(
            free.sum(axis=0), free, np.zeros(len(free)), held, np.zeros(len(held)), (-1, 1)
        )
        return best.fun < -1e-6

    assert has_runaway_direction(int(0.87 * alpha * p))
    assert not has_runaway_direction(int(1.15 * alpha * p))
    assert 0.87 * alpha > 1


@pytest.mark.parametrize(
    ("options", "point", "cause"),
    [
        ({}, {"alpha": 1, "lam": 0}, "no single estimate with a finite error .* alpha <= 1"),
        ({"spectrum": [0, 1]}, {"lam": 0}, "singular"),
        (
            {"loss": "hinge", "teacher": "probit"},
            {"alpha": 99, "sigma": 0, "lam": 0},
            "separable at every alpha",
        ),
        ({"noise": "student"}, {"nu": 2}, "heavy tails"),
        ({"loss": CAUCHY}, {"alpha": 0.5, "lam": 0.01}, "the loss is not convex.* single-valued"),
        ({"penalty": MCP}, {"alpha": 1, "lam": 0.1, "a": 3}, "the penalty is not convex.* single-valued"),
        ({"penalty": MCP}, {"alpha": 1.5, "lam": 0.4, "a": 2.5, "sparsity": 0.5}, "unstable: stability ="),
        ({"penalty": "lam*Min(Abs(b), 1)"}, {}, "concave corner"),
    ],
)
def test_refusals_give_the_reason(options, point, cause):
    with pytest.raises(UnsolvedError, match=cause):
        GLM(**options).solve(**{"alpha": 2, "S": 1, "sigma": 1, "lam": 1} | point)


@pytest.mark.parametrize(
    ("options", "point"),
    [
        ({"loss": CAUCHY}, {"alpha": 3, "sigma": 1, "lam": 0.3}),
        ({"penalty": MCP}, {"alpha": 2, "sigma": 0.5, "lam": 0.7, "a": 3, "sparsity": 0.3, "p": 300}),
    ],
)
def test_non_convex_theory_holds_where_it_is_stable(options, point):
    testing.assert_agrees_with_simulation(GLM(**options), {"S": 1, "p": 100} | point, trials=40)


def test_a_marginally_stable_convex_problem_is_solved():
    curve = GLM("absolute").sweep(alpha=np.geomspace(1.1, 50, 30), S=1, sigma=1, lam=0)
    np.testing.assert_allclose(curve.stability, 1, rtol=1e-8)


def test_a_loss_may_reward_the_wrong_sign_and_borrow_another_teachers_names():
    # Flipping the sign of u flips the estimate, and nu and h0 mean nothing to this teacher.
    model, point = GLM("(y - h0*u)**2/(2*nu)"), {"alpha": 2, "S": 1, "sigma": 1, "lam": 1}
    flipped, usual = model.solve(h0=-1, nu=1, **point), GLM().solve(**point)
    assert (flipped["m"], flipped["q"]) == pytest.approx((-usual["m"], usual["q"]), rel=1e-8)
    simulated = model.simulate(h0=-1, nu=1, p=30, trials=2, jobs=1, **point)
    assert simulated.train_loss[0] == pytest.approx(
        GLM().simulate(p=30, trials=2, jobs=1, **point).train_loss[0], rel=0.25
    )


@pytest.mark.parametrize(
    ("options", "point"),
    [
        ({}, {"alpha": 2, "S": 1, "sigma": 0, "lam": 1e-20}),
        ({"loss": "logistic", "teacher": "logistic"}, {"alpha": 2.9001, "S": 2, "lam": 0}),
    ],
)
def test_an_estimate_that_exists_is_not_said_to_be_absent(options, point):
    [status] = GLM(**options).sweep(**point).status
    assert status in ("ok", "not resolved: a minimiser exists, but its equations could not be solved")


@pytest.mark.parametrize(
    ("noise", "extra", "law"),
    [("laplace", {}, stats.laplace()), ("student", {"nu": 3}, stats.t(3)), ("gaussian", {}, stats.norm())],
)
def test_the_boundary_under_each_noise_matches_scipy(noise, extra, law):
    def distance(t):
        def integrand(h):
            return (
                law.cdf(h)
                * stats.norm.pdf(h)
                * ((1 + (t * h) ** 2) * ndtr(-t * h) - t * h * stats.norm.pdf(t * h))
            )

        return 2 * sum(integrate.fixed_quad(integrand, *ends, n=80)[0] for ends in ((-9, 0), (0, 9)))

    expected = 1 / optimize.minimize_scalar(distance).fun
    assert boundary(GLM("logistic", noise=noise), S=1, sigma=1, **extra) == pytest.approx(expected, rel=1e-5)


def test_ill_conditioned_points_are_solved():
    # From an independent solver of Sur and Candes's equations.
    near_boundary = GLM("logistic", teacher="logistic").solve(alpha=2.902, S=2, lam=0)
    assert near_boundary["slope"] == pytest.approx(43.39066, rel=1e-5)
    # Once the classes are separated, a weaker ridge leaves the widest margin as it is.
    slopes = GLM("hinge", teacher="probit").sweep(alpha=10, S=1, sigma=0, lam=[1e-4, 1e-8]).slope
    assert slopes[1] == pytest.approx(slopes[0], rel=1e-7) and slopes[1] > 9


def test_a_little_noise_is_not_called_separable_at_every_alpha():
    with pytest.raises(UnsolvedError, match=r"for alpha <= 1e\+12, and perhaps beyond"):
        GLM("logistic", teacher="probit").solve(alpha=50, S=1, sigma=1e-14, lam=0)


@pytest.mark.parametrize(
    ("loss", "growth"), [("square", 1), ("huber", 0), ("logistic", 0), ("Abs(y - u)**1.5", 0.5)]
)
def test_how_an_outliers_influence_grows(loss, growth):
    # A margin loss has a steep slope at a far outlier, but flattens once u crosses 0.
    assert existence.influence_growth(GLM(loss).loss.jet({"delta": 1})) == growth
