"""The law of the outcome is stated once: what is printed, what is solved and what is simulated all follow it."""

import numpy as np
import pytest
import sympy as sp
from numpy.polynomial import Chebyshev, hermite_e
from scipy import special, stats

from symrep import Average, Cox, InputError
from symrep.models.cox import energy
from symrep.models.cox.energy import UNIT_EXPONENTIAL, Delta, G, L, Outcome, predictor, s, shape, x, y0, z
from symrep.symbolic import printing
from symrep.symbolic.derived_laws import Normal, Transformed
from symrep.symbolic.laws import Finite

theta, rate = sp.symbols("theta rate", positive=True)
POINT = {"zeta": 0.5, "eta": 0.1, "S": 1.2}


class Frail(Cox):
    """A gamma frailty of variance theta multiplies each row's hazard, and rows drop out at a constant rate.

    At theta = 1 the odds of failure are proportional.
    """

    outcome = Outcome(
        failure=Transformed(sp.log(sp.exp(theta * s) - 1) - sp.log(theta) - predictor, s, UNIT_EXPONENTIAL),
        censoring=Transformed(shape * (sp.log(s) - sp.log(rate)), s, UNIT_EXPONENTIAL),
    )


class Doubled(Cox):
    outcome = Outcome(failure=Transformed(sp.log(s) - 2 * predictor, s, UNIT_EXPONENTIAL))


def imbalance(model, point, uncensored, distort=lambda log_hazard: log_hazard):
    """The largest gap between the printed Euler-Lagrange equation's sides, over the largest side.

    L is a Chebyshev series through the solved hazard, and the averages are Gauss-Hermite sums.
    """
    shown, window = printing.readable(model.theory.system), (-3, 0.3)
    nodes = Chebyshev.basis(24, window).roots()
    solved = model.tabulate(**point, t=np.exp(nodes))
    log_hazard = distort(Chebyshev.fit(nodes, np.log(solved["Lambda"]), 23, window))

    [minimiser] = [definition for definition in shown.definitions if str(definition.lhs) == "xihat"]
    field, fitted = energy.w * y0 + energy.v * z + L, sp.Function("fitted")(Delta)
    stationary = minimiser.rhs.args[0].diff(energy.xi)
    assert sp.expand(stationary - (energy.xi - field) / energy.u2 - sp.exp(energy.xi) + Delta) == 0
    grid, weights = hermite_e.hermegauss(100)
    values = {name: solved[name][0] for name in (*point, "w", "v", "u2")}
    values |= {"x": nodes[:, None, None], "y0": grid[:, None], "z": grid}
    values |= {"value": log_hazard(values["x"]), "slope": log_hazard.deriv()(values["x"])}
    for event in (0, 1):
        centre = values["w"] * values["y0"] + values["v"] * grid + values["value"] + values["u2"] * event
        values[f"fitted{event}"] = centre - special.wrightomega(centre + np.log(values["u2"]))

    def written_out(average):
        if not isinstance(average.law, Finite):
            return average.body  # the equation is linear in its Gaussian averages
        pairs = zip(average.law.points, average.law.probabilities, strict=True)
        return sum(chance * average.body.subs(Delta, event) for event, chance in pairs)

    def evaluated(side):
        side = side.replace(printing.Hatted, lambda name, *variables: fitted).replace(
            lambda node: isinstance(node, Average), written_out
        )
        side = side.subs(L.diff(x), sp.Symbol("slope")).subs(L, sp.Symbol("value")).subs(G, uncensored).doit()
        side = side.subs({fitted.func(event): sp.Symbol(f"fitted{event}") for event in (0, 1)})
        symbols = list(side.free_symbols)
        terms = sp.lambdify(symbols, side)(*(values[symbol.name] for symbol in symbols))
        return np.broadcast_to(terms, (24, 100, 100)) @ weights @ weights / (2 * np.pi)

    equation = shown.equations[-1]
    assert equation.lhs.variables == (x,)
    left, right = (
        Chebyshev.fit(nodes, evaluated(equation.lhs.expr), 23, window).deriv()(nodes),
        evaluated(equation.rhs),
    )
    return np.abs(left - right).max() / np.abs(right).max()


@pytest.mark.parametrize(
    ("model", "extra", "uncensored"),
    [
        (Cox(), {}, sp.S.One),
        (Cox(), {"t_max": 3, "t_end": 2}, 1 - sp.exp(x) / 3),
        (Frail(), {"theta": 1, "rate": 0.2}, sp.exp(-0.2 * sp.exp(x))),
    ],
    ids=["uncensored", "censored", "frail"],
)
def test_the_solved_hazard_meets_the_printed_euler_lagrange_equation(model, extra, uncensored):
    assert imbalance(model, POINT | extra, uncensored) < 1e-5
    assert imbalance(model, POINT | extra, uncensored, lambda right: right + 0.01) > 1e-3
    assert imbalance(model, POINT | extra, uncensored, lambda right: right * 1.01) > 1e-3


def test_another_law_changes_the_derivation_the_solution_and_the_simulation_alike():
    assert "theta" in Frail().derive(steps=True).partition("Equations of state")[0]
    assert "exp(-rate*exp(x/shape))" in Frail().derive()
    [record] = Frail().validate(**POINT, theta=1, rate=0.2, t=1, p=200, trials=60, jobs=1).to_dict("records")
    assert record["agrees"]
    assert record["Lambda0"] == pytest.approx(np.log(2))
    # A row with the odds c is censored with the chance (rate/c) exp(rate/c) E1(rate/c).
    ratio = stats.lognorm(POINT["S"], scale=0.2)
    assert record["censored"] == pytest.approx(ratio.expect(lambda r: r * special.hyperu(1, 1, r)), rel=1e-7)
    usual = Cox().solve(**POINT, t_max=3)
    assert abs(record["slope_sim"] - usual["slope"]) > 3 * record["slope_tolerance"]


def test_a_doubled_effect_is_a_doubled_signal_for_both_hazards():
    for hazard in ("exact", "variational"):
        doubled, usual = Doubled(hazard=hazard).solve(**POINT), Cox(hazard=hazard).solve(**POINT | {"S": 2.4})
        assert [doubled["w"], doubled["v"]] == pytest.approx([usual["w"], usual["v"]], rel=2e-9)


def test_laws_that_are_not_covered_are_refused():
    with pytest.raises(InputError, match="does not cover censoring"):
        Frail(hazard="variational").solve(**POINT | {"zeta": 1}, theta=1, rate=0.2)
    with pytest.raises(InputError, match="only shifts"):
        energy.system("variational", Cox().penalty, False, Outcome(Normal(0, sp.exp(predictor))))
    with pytest.raises(InputError, match="smooth survival function"):
        Outcome(failure=Transformed(sp.Min(sp.log(s) - predictor, 0), s, UNIT_EXPONENTIAL))
    with pytest.raises(InputError, match="free of `predictor`"):
        Outcome(censoring=energy.FAILURE)
