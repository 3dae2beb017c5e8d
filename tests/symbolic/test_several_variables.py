"""Minima, roots and averages over several variables, and matrices of unknowns, against closed forms."""

import numpy as np
import pytest
import sympy as sp
from scipy import linalg, special

from symrep import (
    Average,
    InputError,
    Minimum,
    Model,
    MultivariateNormal,
    Root,
    UnsolvedError,
    positive_definite,
    symmetric,
    vector,
)

a, b, c = sp.symbols("a b c", real=True)
x = sp.Symbol("x", positive=True)


def observed(values=None, **observables):
    return Model((x - 1) ** 2, {x: 1}, observables).solve(**values or {})


def test_entropy_is_the_conjugate_of_log_sum_exp():
    chances = np.array([0.2, 0.7])
    problem = Minimum(sp.log(1 + sp.exp(a) + sp.exp(b)) - x * a / 5 - 7 * b / 10, (a, b))
    found = observed(least=problem, first=problem.minimiser[0], bend=problem.diff(x, 2))
    assert [found["least"], found["first"], found["bend"]] == pytest.approx(
        [special.entr([*chances, 0.1]).sum(), np.log(2), -(1 / 0.2 + 1 / 0.1) / 25], rel=1e-12
    )


def test_a_root_moves_by_the_implicit_function_rule():
    root = Root([a + b**3 + b - 3 * x, a - b], (a, b))  # b**3 + 2 b = 3 x
    found = observed(value=root[1], slope=root[1].diff(x), bend=root[0].diff(x, 2))
    assert [found["value"], found["slope"], found["bend"]] == pytest.approx([1, 3 / 5, -54 / 125], rel=1e-12)


def test_an_orthant_has_sheppards_chance():
    inside = sp.Piecewise((1, a > 0), (0, True)) * sp.Piecewise((1, b > 0), (0, True))
    chance = Average(inside, (a, b), MultivariateNormal(0, [[2, c], [c, 2]]))
    assert observed({"c": 1}, chance=chance)["chance"] == pytest.approx(1 / 3, rel=1e-9)


@pytest.mark.parametrize("size", [3, 6])
def test_a_characteristic_function_by_quadrature_and_by_sampling(size):
    z, covariance = vector("z", size), (sp.eye(size) + sp.ones(size)) / size**2
    found = observed(mean=Average(sp.cos(x * sum(z)), z, MultivariateNormal(0, covariance)))
    error = found.get("mean_theory_se", 0)
    assert (0 < error < 1e-3) == (size > 4)
    assert found["mean"] == pytest.approx(np.exp(-(1 + 1 / size) / 2), abs=1e-9 + 5 * error)


def test_a_definite_unknown_takes_the_positive_square_root():
    Q, target = positive_definite("Q", 2), sp.Matrix([[2, c], [c, 3]])
    model = Model((Q + target * Q.inv()).trace(), {Q: 1})
    np.testing.assert_allclose(model.solve(c=-2.2)["Q"], linalg.sqrtm([[2, -2.2], [-2.2, 3]]), rtol=1e-9)
    assert "Q = [[Q11, Q12], [Q12, Q22]]" in model.derive()


def test_an_ill_conditioned_inverse_and_an_observed_matrix():
    P, target = positive_definite("P", 2), sp.Matrix([[1, c], [c, 2]])
    solved = Model((target * P).trace() - sp.log(P.det()), {P: 1}, {"square": P * P}).solve(c=1.4)
    inverse = np.linalg.inv([[1, 1.4], [1.4, 2]])
    np.testing.assert_allclose([solved["P"], solved["square"]], [inverse, inverse @ inverse], rtol=1e-9)


def test_a_search_that_is_undefined_at_0_starts_beside_it():
    least = Minimum((a - x) ** 2 / 2 + (b - 1) ** 2 / 2 + sp.sqrt(a**2 + b**2), (a, b))
    assert observed(least=least)["least"] == pytest.approx(2**0.5 - 1 / 2)


GUESSES = {
    "two wells": lambda: Minimum((a**2 - x) ** 2 + a / 10 + (a - b) ** 2, (a, b)),
    "a far well": lambda: Minimum(a**2 + b**2 - 99 * x * sp.exp(-2 * ((a - 6) ** 2 + (b + 6) ** 2)), (a, b)),
    "no floor": lambda: Minimum((a - 1) ** 2 + b**2 + x * a**3 / 9, (a, b)),
    "a negative weight": lambda: Minimum(a**2 + b**2 - x * sp.log(1 + sp.exp(9 * a) + sp.exp(9 * b)), (a, b)),
    "far zeros": lambda: Root([a - a**3 / 400 - x / 10 + b / 10, b - a / 2], (a, b))[0],
}


@pytest.mark.parametrize("name", GUESSES)
def test_a_solution_that_is_not_the_only_one_is_refused(name):
    with pytest.raises(UnsolvedError, match="several local minima or none"):
        observed(guess=GUESSES[name]())


def test_a_covariance_that_turns_indefinite_is_refused():
    with pytest.raises(UnsolvedError, match="a law is invalid"):
        observed({"c": 1.5}, square=Average((a - b) ** 2, (a, b), MultivariateNormal(0, [[1, c], [c, 1]])))


def test_a_sampled_mean_that_a_few_draws_rule_is_refused():
    with pytest.raises(UnsolvedError, match="samples disagree"):
        observed(mean=Average(sp.exp(3 * x * sum(z := vector("z", 5))), z))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (lambda: Minimum(a**2 + b**2 + abs(a - b), (a, b)), "must be smooth"),
        (lambda: Minimum(a**2, (a, b)), "does not hold b"),
        (lambda: Root([a + b], (a, b)), "an equation for each"),
        (lambda: MultivariateNormal(0, [[1, 2], [0, 1]]), "symmetric covariance"),
        (lambda: Average(a * b, (a, b), MultivariateNormal(0, [[1, 2], [2, 1]])), "semi-definite"),
        (lambda: Model(a, {symmetric("A", 2): [[1, 2], [3, 4]]}).solve(), "its shape and its symmetry"),
    ],
)
def test_what_cannot_be_meant_is_refused(statement, cause):
    with pytest.raises(InputError, match=cause):
        statement()
