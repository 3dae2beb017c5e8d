import pytest

import symrep
from symrep import InputError

RIDGE = {"alpha": 2, "S": 1, "sigma": 0.5, "lam": 0.3}  # where m = 4/5 and V = 2/3


@pytest.mark.parametrize(
    "line",
    [
        "1/V = lam + alpha/(1 + V)",
        "1/V - lam - alpha/(1 + V) = 0",
        "mse = S^2 - 2*m + q  # a comment, with = in it",
        "penalty(2) + penalty'(2) + penalty''(5) = 5*lam",
        "loss(3, 1) = l''(0, 0) * 2",
        "m = Average(z*Argmin(alpha/(1 + V)*(b - z)^2/2 + penalty(b), b), z)",
        "3*m = Average(k, k, Binomial(3, 0.8))",
        "V = Root(lam + alpha/(1 + v) - 1/v, v, 0.01, 9)",
        "m = Piecewise((0.8, alpha == 2), (0, True))",
        "m = <Indicator(k<1)*z^2>\nz ~ Normal(0, 1)\nk ~ Finite([0, 1], [4, 1])",
        "m = f'(a)\n    + 0.2\nf(x) := x^2\na := lam",
    ],
)
def test_true_equations_hold(line):
    assert symrep.GLM().check(line, **RIDGE)["holds"].tolist() == [True]


def test_each_mismatch_is_reported_with_its_size(command, tmp_path):
    path = tmp_path / "equations.txt"
    path.write_text("\ufeff# ridge\nm = 0.8\n\nV = 1\nm = 0.80001\nm - 0.8 - 1e-7 = 0\nm = log(-V)\n")
    words = ("check", "glm", path, *(f"{name}={value}" for name, value in RIDGE.items()))
    outcome = command(*words, "--json")
    assert outcome.status == 1
    assert [(row["line"], row["holds"]) for row in outcome.json] == [(2, True)] + [
        (n, False) for n in range(4, 8)
    ]
    sizes = [row["mismatch"] for row in outcome.json[1:]]
    assert sizes == [*(pytest.approx(size, rel=1e-3) for size in (1 / 3, 1.25e-5, 1e-7)), None]
    assert "4 of 5 checks FAIL" in command(*words).out
    assert "3 of 5 checks FAIL" in command(*words, "--tolerance", "1e-4").out


def test_nothing_holds_at_an_unsolved_point():
    frame = symrep.Cox().check("1 = 1", zeta=[0.5, 1.5], S=1, eta=0)
    assert frame["holds"].tolist() == [True, False] and "no estimate" in frame["status"][1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("m = 1\nmes = 1", r"line 2: unknown name mes \(did you mean mse"),
        ("m", "left = right"),
        ("m = q = 1", "left = right"),
        ("m =", "left = right"),
        ("# nothing", "no equation"),
        ("m = 2V", r"write \*"),
        ("m = open('touched', 'w')", "line 1: cannot read"),
        ("m = Poisson(1) + 1", "third argument"),
        ("m = Average(m, 2)", "must be a symbol"),
        ("m = " + "Average(" * 5 + "cos(v*w*x*y*z), v), w), x), y), z)", "at most 4 deep"),
        ("m = a\na := b\nb := a + 1", "line 3: a is defined in terms of itself"),
        ("m = a\na := 1\na := 2", "line 3: a is already defined on line 2"),
        ("m = z\nz ~ Normal(0, 1)", "z is random"),
        ("m = <z>\nz ~ 3", "line 2: 3 is not a law"),
        ("m = <z**2>_z", "z has no law"),
        ("m = 1\n2*a := 1", "line 2: expected a name"),
        ("m = <z\nz ~ Normal(0, 1)", "check its brackets"),
    ],
)
def test_bad_lines(text, message):
    with pytest.raises(InputError, match=message):
        symrep.GLM().check(text, **RIDGE)


def test_a_missing_file(command):
    outcome = command("check", "glm", "absent.txt", *(f"{name}={value}" for name, value in RIDGE.items()))
    assert outcome.status == 2 and "cannot read absent.txt" in outcome.err
