"""The law of the outcome is stated once: what is printed, what is solved and what is simulated all follow it."""

import numpy as np
import pytest
import sympy as sp
from numpy.polynomial import Chebyshev, hermite_e
from scipy import special, stats

from symrep import Average, Cox, InputError, UnsolvedError
from symrep.models.cox import energy
from symrep.models.cox.energy import UNIT_EXPONENTIAL, Delta, G, L, Outcome, predictor, s, shape, x
from symrep.presentation.algebra.equations import General
from symrep.presentation.algebra.signs import Signs
from symrep.symbolic.derived_laws import Mixture, Normal, Transformed
from symrep.symbolic.functions import WrightOmega
from symrep.symbolic.laws import Density, Finite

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


def imbalances(model, point, uncensored, distortions):
    """For each distortion of L, the largest gap between the printed Euler-Lagrange equation's sides, relative to them.

    L is a Chebyshev series through the solved hazard, and the averages are Gauss-Hermite sums.
    """
    system, window = model.stated_system, (-3, 0.3)
    nodes = Chebyshev.basis(24, window).roots()
    solved = model.tabulate(**point, t=np.exp(nodes))
    solved_hazard = Chebyshev.fit(nodes, np.log(solved["Lambda"]), 23, window)

    grid, weights = hermite_e.hermegauss(100)
    values = {name: solved[name][0] for name in (*point, "w", "v", "u2")}
    values |= {"x": nodes[:, None, None], "y0": grid[:, None], "z": grid}

    def written_out(average):
        if not isinstance(average.law, Finite):
            return average.body  # the equation is linear in its Gaussian averages
        pairs = zip(average.law.points, average.law.probabilities, strict=True)
        return sum(chance * average.body.subs(Delta, event) for event, chance in pairs)

    def averaged(side):
        side = side.replace(WrightOmega, sp.Function("omega"))
        side = side.replace(lambda node: isinstance(node, Average), written_out)
        side = side.subs(L.diff(x), sp.Symbol("slope")).subs(L, sp.Symbol("value")).subs(G, uncensored).doit()
        symbols = list(side.free_symbols)
        function = sp.lambdify(symbols, side, [{"omega": special.wrightomega}, "numpy"], cse=True)

        def mean():
            terms = function(*(values[symbol.name] for symbol in symbols))
            return np.broadcast_to(terms, (24, 100, 100)) @ weights @ weights / (2 * np.pi)

        return mean

    equation = General(system, Signs(system.parameters, model.parameters)).equations[-1]
    assert equation.lhs.variables == (x,)
    differentiated, right_side = averaged(equation.lhs.expr), averaged(equation.rhs)
    for distort in distortions:
        log_hazard = distort(solved_hazard)
        values |= {"value": log_hazard(values["x"]), "slope": log_hazard.deriv()(values["x"])}
        left, right = Chebyshev.fit(nodes, differentiated(), 23, window).deriv()(nodes), right_side()
        yield np.abs(left - right).max() / np.abs(right).max()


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
    distortions = [lambda right: right, lambda right: right + 0.01, lambda right: right * 1.01]
    solved, shifted, stretched = imbalances(model, POINT | extra, uncensored, distortions)
    assert solved < 1e-5
    assert min(shifted, stretched) > 1e-3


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
        energy.system("variational", Cox().penalty, Cox().population, Outcome(Normal(0, sp.exp(predictor))))
    with pytest.raises(InputError, match="smooth survival function"):
        Outcome(failure=Transformed(sp.Min(sp.log(s) - predictor, 0), s, UNIT_EXPONENTIAL))
    with pytest.raises(InputError, match="free of `predictor`"):
        Outcome(censoring=energy.FAILURE)
    with pytest.raises(InputError, match=r"no closed form .* Transformed\(value, s, UNIT_EXPONENTIAL\)"):
        Outcome(failure=Density(sp.exp(x + predictor - sp.exp(x + predictor)), x))
    with pytest.raises(InputError, match="must hold `predictor`"):
        Outcome(failure=Normal())
    with pytest.raises(InputError, match="uses the name t,"):
        Outcome(failure=Normal(-predictor, energy.t))


def test_a_model_takes_the_parameters_of_its_laws_and_no_others():
    with pytest.raises(InputError, match=r"unknown parameter.*t_max"):
        Frail().solve(**POINT, theta=1, rate=0.2, t_max=1)
    with pytest.raises(InputError, match=r"theta must be .* > 0"):
        Frail().solve(**POINT, theta=0, rate=0.2)


def test_the_likelihoods_of_a_mixture_and_of_gompertzs_law_are_scipys():
    mixture = Mixture([Normal(-predictor, 1), Normal(2 - predictor, 1)], [1, 1])
    gompertz = Transformed(sp.log(sp.log(1 + s * sp.exp(-predictor))), s, UNIT_EXPONENTIAL)
    time, in_time, parts = np.exp(0.3), stats.gompertz(np.exp(0.5)), stats.norm([-0.5, 1.5])
    for law, chances in [
        (mixture, [parts.sf(0.3).mean(), parts.pdf(0.3).mean()]),
        (gompertz, [in_time.sf(time), time * in_time.pdf(time)]),
    ]:
        derived = Outcome(failure=law).log_likelihood(sp.Float(0.5))
        assert not derived.has(sp.I)
        values = [float(derived.subs({x: 0.3, Delta: event})) for event in (0, 1)]
        assert values == pytest.approx(np.log(chances), rel=1e-12)


def test_rows_that_never_fail_are_not_events():
    class Cured(Cox):
        outcome = Outcome(failure=Mixture([energy.FAILURE, sp.oo], [7, 3]))

    point = POINT | {"p": 100, "sparsity": 1, "shape": 1}
    endless, long = (Cured().measure(point | end, np.random.default_rng(0)) for end in ({}, {"t_end": 1e9}))
    assert endless == pytest.approx(long)
    assert endless["censored"] == pytest.approx(0.3, abs=0.1)
    with pytest.raises(UnsolvedError, match="an end of follow-up if some rows never fail"):
        Cured().solve(**POINT)
