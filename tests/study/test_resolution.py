"""`validate` with a resolution, on simulators whose limit, bias and scatter are known by construction."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from symrep import GLM, Control, Cox, InputError, Parameter, UnsolvedError
from symrep.study.campaigns import controls
from symrep.study.campaigns.resolution.limit import Limit
from symrep.study.campaigns.resolution.rung import Mean, Rung

FINE = {"mu": 1, "n": 100, "resolution": 0.02, "jobs": 1}


def biased(bias, scatter=0.5):
    """A simulator whose mean is mu + bias(n)."""

    def simulator(point, rng):
        n = point["n"]
        return {"y": point["mu"] + bias(n) + scatter * rng.normal() / math.sqrt(n)}

    return simulator


def only(frame):
    [row] = frame.to_dict("records")
    return row


def sizes(row):
    return [int(size) for size in re.findall(r"[np]=(\d+)", row["sizes"])]


@given(st.lists(st.floats(-100, 100), min_size=3, max_size=3), st.integers(2, 500), st.integers(-1, 1))
def test_the_limit_of_a_quadratic_in_one_over_size_is_exact(terms, smallest, shift):
    ladder = [smallest, 4 * smallest + shift, 16 * smallest]
    rungs = [Rung({"n": n}, 40, {"y": Mean(np.polyval(terms, 1 / n), 0.0, 40)}) for n in ladder]
    assert Limit(rungs, "y").value == pytest.approx(terms[-1], abs=1e-9)


@pytest.mark.parametrize(
    "bias", [lambda n: 0, lambda n: 20 / n, lambda n: 10 / n - 500 / n**2, lambda n: 3e5 / n**3]
)
def test_a_right_theory_passes_and_one_5_per_cent_off_fails(sample_mean, bias):
    for seed in range(2):
        right, low, high = (
            only(sample_mean(off, biased(bias), allowance={"y": 1}).validate(**FINE, seed=seed))
            for off in (0, -0.05, 0.05)
        )
        assert right["agrees"] and abs(right["y_sim"] - 1) < right["y_tolerance"] <= 0.02
        assert right["y_size_bias"] == pytest.approx(bias(sizes(right)[-1]), abs=0.01)
        assert all(row["judged"] and not row["agrees"] for row in (low, high))


def test_the_standard_error_is_honest_though_the_scatter_decides_when_to_stop(sample_mean):
    model = sample_mean(simulator=biased(lambda n: 5 / n, scatter=1))
    rows = [only(model.validate(**FINE, seed=seed)) for seed in range(30)]
    assert len({row["trials"] for row in rows}) > 10
    assert stats.kstest([(row["y_sim"] - 1) / row["y_se"] for row in rows], "norm").pvalue > 0.01


@pytest.mark.parametrize("bias", [lambda n: 0.8 / math.sqrt(n), lambda n: int(0.137 * n) / (0.137 * n) - 1])
def test_a_bias_that_is_no_series_in_one_over_size_does_not_fail_a_right_theory(sample_mean, bias):
    row = only(sample_mean(simulator=biased(bias, scatter=0.01)).validate(**FINE))
    assert row["agrees"] and row["y_tolerance"] <= 0.02


def test_a_slow_bias_does_not_pass_a_theory_that_errs_on_its_side(sample_mean):
    """From sizes up to 400 the limit comes out 3% too high, which is within 2% of this theory."""
    model = sample_mean(0.05, biased(lambda n: 1 / math.sqrt(n), scatter=2))
    assert sum(only(model.validate(**FINE, seed=seed))["agrees"] for seed in range(20)) <= 3


def test_a_result_that_is_no_headline_can_fail_it(closed_form):
    def verdict(z):
        model = closed_form(
            lambda n: {"y": 1, "z": z},
            Parameter("n", at_least=1, whole=True, simulation=True),
            results=("y", "z"),
            headline="y",
            simulator=lambda point, rng: {
                "y": rng.normal(1, 0.01),
                "z": rng.normal(1 + 5 / point["n"], 0.01),
            },
        )
        row = only(model.validate(resolution=0.02))
        return row["judged"], row["agrees"]

    assert (verdict(1), verdict(1.05)) == ((True, True), (True, False))


def test_which_parameters_are_the_size(closed_form):
    seen = set()

    def validate(*parameters, theory=lambda *values: 1, named=(), **point):
        def simulator(point, rng):
            seen.add(tuple(point.values()))
            return {"y": rng.normal(1, 0.1)}

        seen.clear()
        model = closed_form(theory, *parameters, simulator=simulator)
        model.sizes = named
        row = only(model.validate(**point, resolution=0.02))
        assert row["agrees"] and row["y_tolerance"] <= 0.02 and row["trials"] > 120
        return sorted(seen)

    n, p = (Parameter(name, at_least=1, whole=True, simulation=True) for name in "np")
    assert validate(n) == validate(n, n=100) == [(25,), (100,), (400,)]
    assert validate(n, n=10) == [(10,), (40,), (160,)] and validate(n, n=1600)[-1] == (1600,)
    assert validate(n, p, n=200, p=100) == [(50, 25), (200, 100), (800, 400)]
    assert validate(n, p, n=201, p=100)[0] == (201, 100)
    assert validate(n, p, named=["p"], n=3, p=100) == [(3, 25), (3, 100), (3, 400)]
    assert validate(Parameter("n", at_most=200, whole=True, simulation=True), n=160) == [(10,), (40,), (160,)]
    assert validate(Parameter("N", whole=True), N=100) == [(100,)]
    assert validate(n, theory=lambda n: 1 + 0.01 / n, n=100) == [(100,)]
    with pytest.raises(InputError, match="missing parameter: p"):
        validate(n, p, n=100)


def test_with_no_size_the_allowance_stays_and_the_draws_are_raised(closed_form, tmp_path):
    def make(allowance):
        model = closed_form(
            lambda mu: mu,
            Parameter("mu"),
            simulator=lambda point, rng: {"y": rng.normal(1, 0.03)},
            allowance=allowance,
        )
        predict = model.predict
        model.predict = lambda points, settings: (
            predict(points, settings) | {"y_theory_se": np.array([1 / math.sqrt(settings.draws or 10**4)])}
        )
        return model

    plan = {"mu": 1, "resolution": 0.02, "output": tmp_path / "saved.csv"}
    row = only(make({"y": 0.01}).validate(**plan))
    assert row["agrees"] and 0.01 < row["y_tolerance"] <= 0.02 and row["theory_draws"] > 10**5
    resumed = make({"y": 0.01})
    resumed._simulator = lambda point, rng: 1 / 0
    assert only(resumed.validate(**plan)) == pytest.approx(row, nan_ok=True)
    assert "no number of trials would settle it" in only(make({"y": 0.03}).validate(**plan))["advice"]


def test_the_cost_is_said_after_the_pilot(sample_mean):
    row = only(sample_mean().validate(**FINE | {"resolution": 1e-5}))
    assert not row["judged"] and not row["agrees"] and row["trials"] == 120
    trials = int(re.search(r"take [a-z ]+([\d,]+) trials", row["advice"])[1].replace(",", ""))
    # At best 3.6 times the (z scatter/tolerance)**2 of a plain mean at the largest size.
    assert 0.3 < trials / (3.6 * (2.58 * 0.05 / 1e-5) ** 2) < 4
    assert "The budget is 300 seconds" in row["advice"]
    hurried = only(sample_mean().validate(**FINE, budget=1e-9))
    assert hurried["trials"] == 2 and "at least" in hurried["advice"] and not hurried["judged"]


def test_a_size_beyond_memory_or_beyond_its_range_ends_the_search(sample_mean):
    model = sample_mean(simulator=biased(lambda n: 1e4 / n**2))
    model.memory = lambda point: 1e18 * (point["n"] > 400)
    assert re.search("n=1600, where .* GB of memory", only(model.validate(**FINE))["advice"])
    model.parameters["n"] = Parameter("n", at_most=400, whole=True, simulation=True)
    assert "not settled by n=400" in only(model.validate(**FINE))["advice"]


def test_small_sizes_that_fail_are_passed_over(sample_mean):
    def validate(fault, chance):
        def simulator(point, rng):
            if rng.random() >= chance(point["n"]):
                return {"y": rng.normal(1, 0.02)}
            if fault:
                raise fault("too few rows")
            return {"y": math.nan}

        return only(sample_mean(simulator=simulator).validate(**FINE))

    for fault in (ValueError, UnsolvedError, None):
        row = validate(fault, lambda n: n < 50)
        assert row["agrees"] and sizes(row) == [100, 400, 1600]
    assert sizes(validate(UnsolvedError, lambda n: 0.3 * (n < 200))) == [100, 400, 1600]
    half_defined = validate(None, lambda n: 0.5)
    assert half_defined["agrees"] and 0.3 < half_defined["y_trials"] / half_defined["trials"] < 0.7
    failing = validate(UnsolvedError, lambda n: 0.5)
    assert re.match(r"in \d+ of 40 data sets at n=400, too few", failing["status"]) and not failing["judged"]
    with pytest.raises(InputError, match="at n=400, the simulator failed: ValueError"):
        validate(ValueError, lambda n: n > 100)


def test_results_that_vanish_or_are_yes_or_no(sample_mean):
    assert "scale" in only(sample_mean().validate(**FINE | {"mu": 0}))["advice"]
    assert only(sample_mean(scales={"y": 1}).validate(**FINE | {"mu": 0}))["agrees"]
    nearly_always = sample_mean(simulator=lambda point, rng: {"y": rng.random() < 0.99})
    assert only(nearly_always.validate(**FINE | {"mu": 0.99}))["agrees"]


def test_the_numbers_do_not_depend_on_the_workers(sample_mean):
    model, grid = sample_mean(simulator=biased(lambda n: 5 / n, 1)), FINE | {"mu": [1, 2]}
    pd.testing.assert_frame_equal(
        model.validate(**grid), model.validate(**grid | {"jobs": 2}), check_exact=True
    )


@pytest.mark.parametrize("name", ["saved.csv", "saved.json"])
def test_a_rerun_resumes_and_judges_afresh(sample_mean, tmp_path, name):
    plan = FINE | {"mu": [-1, 2], "output": tmp_path / name}
    first = sample_mean().validate(**plan)
    broken = {"simulator": lambda point, rng: 1 / 0}
    pd.testing.assert_frame_equal(sample_mean(**broken).validate(**plan), first, check_exact=True)
    assert not sample_mean(-0.5, **broken).validate(**plan | {"mu": [-1, -1]})["agrees"].any()
    with pytest.raises(InputError, match="ZeroDivisionError"):  # these are not that many plain trials
        sample_mean(**broken).validate(mu=2, n=100, trials=first["trials"][1], output=plan["output"])
    plan["output"].write_text(plan["output"].read_text().replace("n=400", "n=4x0"))
    pd.testing.assert_frame_equal(sample_mean().validate(**plan), first, check_exact=True)


def test_a_control_spares_trials_and_cannot_save_a_wrong_theory(sample_mean):
    def simulator(point, rng, stated=0):
        luck = rng.normal()
        return {"y": 1 + 0.1 * luck + 0.02 * rng.normal(), "luck": Control(luck, mean=stated)}

    controlled = only(sample_mean(simulator=simulator).validate(**FINE))
    plain = only(sample_mean(simulator=lambda *given: {"y": simulator(*given)["y"]}).validate(**FINE))
    assert controlled["agrees"] and 3 * controlled["trials"] < plain["trials"]
    wrong = only(sample_mean(0.05, simulator).validate(**FINE))
    assert not wrong["agrees"] and wrong["y_sim"] == controlled["y_sim"]
    assert "luck" not in sample_mean(simulator=simulator).simulate(mu=1, n=1)
    with pytest.raises(InputError, match="the control luck does not have the mean"):
        sample_mean(simulator=lambda *given: simulator(*given, stated=3)).validate(**FINE)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_adjusted_values_are_the_jackknife_of_the_intercept(seed):
    luck, noise = np.random.default_rng(seed).normal(size=(2, 12))
    values = luck + luck**2 + noise
    left_out = [stats.linregress(np.delete(luck, k), np.delete(values, k)).intercept for k in range(12)]
    expected = 12 * stats.linregress(luck, values).intercept - 11 * np.array(left_out)
    assert controls.adjusted(values, [luck]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "point"),
    [
        (lambda: GLM(spectrum=[0, 1, 5]), {"alpha": 1.5, "sigma": 0.5, "lam": 0.1}),
        (Cox, {"zeta": 0.5, "eta": 0.3, "shape": 1, "t_max": 2}),
    ],
)
def test_the_built_in_controls_have_a_mean_of_0(model, point):
    measure, rng = model().measure, np.random.default_rng(0)
    trials = [measure(point | {"S": 1.5, "sparsity": 0.45, "p": 10}, rng) for _ in range(300)]
    luck = pd.DataFrame(trials)[[name for name, x in trials[0].items() if isinstance(x, Control)]]
    assert luck.shape[1] == 9 and (luck.mean().abs() <= 3.5 * luck.sem(skipna=False)).all()


def test_least_squares_from_the_command_line(command, tmp_path):
    words = [
        "validate",
        "glm",
        "alpha=1.73",
        "S=1",
        "sigma=0.5",
        "lam=0",
        "p=10",
        "--resolution",
        0.1,
        "--jobs",
        1,
    ]
    words += ["--output", tmp_path / "saved.csv"]
    outcome = command(*words, "--json")
    [row] = json.loads(outcome.out)
    assert outcome.status == 0 and row["mse_tolerance"] <= 0.1 * row["mse"] and row["resolution"] == 0.1
    for p, mean, error in zip(
        sizes(row), row["mse_by_size"].split(), row["mse_se_by_size"].split(), strict=True
    ):
        # On Gaussian rows the mean error is exactly sigma**2 p/(n - p - 1).
        assert float(mean) == pytest.approx(0.25 * p / (round(1.73 * p) - p - 1), abs=4 * float(error))
    assert 1.73 * p == pytest.approx(round(1.73 * p), abs=0.03)
    assert re.search(rf"size +trials +mse +mse bias\n(.*\n){{2}}p={p} ", command(*words).out)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"resolution": 2}, "resolution must be a finite number > 0 and < 1"),
        ({"resolution": "fine"}, "expected a number"),
        ({"resolution": 0.1, "budget": 0}, "budget must be"),
        ({"budget": 10}, "for a resolution"),
    ],
)
def test_bad_input(sample_mean, given, message):
    with pytest.raises(InputError, match=message):
        sample_mean().validate(mu=1, n=10, **given)
