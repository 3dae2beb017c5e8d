"""The printed equations beside those that an author would write, which are typed here in the same syntax."""

import re
import runpy
from pathlib import Path

import pytest
import sympy as sp

import symrep
from symrep import Average, Minimum, Model
from symrep.presentation import abbreviating
from symrep.presentation.algebra.tidying import factors, tidied
from symrep.presentation.writing.notation import natural, word

# Equation (19) of Meng, Obuchi and Kabashima, with brackets for its integrals and sums, and what it defines beside it.
ISING = """
E = alpha/(1 + chi)
F = alpha*(<(s0 - J*s)**2> + Q)/(1 + chi)**2
R = ((H + lam**2*M**2/N)*erfc(lam*M/sqrt(2*H*N)) - 2*lam*M*sqrt(H/N)*exp(-lam**2*M**2/(2*H*N))/sqrt(2*pi))/K**2
E*eta = -<1/(Lambda - gamma)>
Q = F/E**2 + R*Lambda - (-E*R + F*eta)*eta/<1/(Lambda - gamma)**2>
K = E*Lambda + 1/eta
chi = 1/E + eta*Lambda
H = R/eta**2 + F*Lambda + (-E*R + F*eta)*E/<1/(Lambda - gamma)**2>
eta = erfc(lam*M/sqrt(2*H*N))/K
J = soft(tanh(K0), lam*(1 + chi))/(1 + (d - 1)*tanh(K0)**2)
alpha := M/N
soft(z, tau) := sign(z)*Max(0, Abs(z) - tau)
"""
# The usual closed forms, in glm's names.
RIDGE = """
m = S**2*mh/(lam + Vh)
q = (S**2*mh**2 + qh)/(lam + Vh)**2
V = 1/(lam + Vh)
"""
LASSO = """
m = S**2*mh*erfc(lam/sqrt(2*A))/Vh
q = (sparsity*g(A) + (1 - sparsity)*g(qh))/Vh**2
V = (sparsity*erfc(lam/sqrt(2*A)) + (1 - sparsity)*erfc(lam/sqrt(2*qh)))/Vh
mh = alpha/(1 + V)
qh = alpha*(S**2 - 2*m + q + sigma**2)/(1 + V)**2
Vh = alpha/(1 + V)
g(v) := (v + lam**2)*erfc(lam/sqrt(2*v)) - lam*sqrt(2*v/pi)*exp(-lam**2/(2*v))
A := qh + S**2*mh**2/sparsity
"""
HUBER = """
mh = alpha*erf(x)/(1 + V)
qh = alpha*(D*erf(x)/(1 + V)**2 + delta**2*erfc(x) - delta*sqrt(2*D/pi)*exp(-x**2)/(1 + V))
Vh = alpha*erf(x)/(1 + V)
x := delta*(1 + V)/sqrt(2*D)
D := S**2 - 2*m + q + sigma**2
"""
LOGISTIC = """
mh = Vh*m/S**2 + 2*alpha*<xi*g(S*xi)*g(-u)>/S
qh = 2*alpha*<g(S*xi)*g(-u)**2>
Vh = 2*alpha*<g(S*xi)*g'(u)/(1 + V*g'(u))>
u := prox(m*xi/S + sqrt(q - m**2/S**2)*z, V)
g(x) := 1/(1 + exp(-x))
"""
GIVEN = """
prox(x, t) := Argmin(l(w, 1) + (w - x)**2/(2*t), w)
xi, z ~ Normal(0, 1)
"""
# On neither side: what a proximal map is, and Ising's spectrum and law of the neighbours, which the paper gives apart.
UNCOUNTED = r"prox.*|gamma|k"


def statements(text):
    """Left side -> right side, but for the results. A later equation for an unknown replaces the general one."""
    text = re.sub(r"\nResults\n.*?(\nAverages\n|\Z)", "", text, flags=re.DOTALL)
    lines = re.sub(r"\n {6}", " ", text).splitlines()
    found = (re.fullmatch(r"(?:  )?(\S+(?: \S+)*?) (?::?=|~) (.*)", line) for line in lines)
    return {match[1]: match[2] for match in found if match}


def length(lines, wanted):
    """The names, numbers and signs in these lines, and in the letters, functions and laws that they use."""
    lines = {x: lines[x] for x in lines if lines[x] != "Normal(0, 1)" and not re.fullmatch(UNCOUNTED, x)}
    needed = [x for x in wanted if x in lines]
    for left in needed:
        used = set(re.findall(r"\w+", lines[left]))
        needed += [x for x in lines if x.partition("(")[0] in used and x not in needed]
    return sum(len(re.findall(r"\w+|[-+/]", f"{left} {lines[left]}")) for left in needed)


@pytest.mark.parametrize(
    ("make", "written"),
    [
        (symrep.Ising, ISING),
        (lambda: symrep.GLM(penalty="lam*Abs(b)"), LASSO),
        (lambda: symrep.GLM("huber"), RIDGE + HUBER),
        (lambda: symrep.GLM("logistic", teacher="logistic"), RIDGE + LOGISTIC),
    ],
    ids=["ising", "lasso", "huber", "logistic"],
)
def test_no_longer_than_an_author_would_write(make, written):
    model, theirs = make(), statements(written)
    text = model.derive()
    assert length(statements(text), map(str, model.stated_system.unknowns)) <= length(theirs, theirs)
    defined = re.findall(r"^  (\w+)(?:\(.*?\))? :=", text, re.MULTILINE)
    assert len(defined) == len(set(defined))
    assert not re.search(r"\b(active|A\d|\w+hat\d)\b|  0 = ", text)
    if isinstance(model, symrep.GLM):  # a form that is wrong could be of any length
        point = {"alpha": 3, "S": 1.2, "sigma": 0.5, "lam": 0.4, "sparsity": 0.6, "delta": 0.7}
        checked = model.check(written + GIVEN, **{x: point[x] for x in point if x in model.parameters})
        assert checked["holds"].all()


def test_closed_forms_where_they_exist():
    ising = statements(symrep.Ising().derive())
    assert (ising["J"], ising["T"]) == ("Max(0, T - lam*(1 + chi))/(1 + T**2*(d - 1))", "tanh(K0)")
    poisson = statements(symrep.GLM("poisson", "lam*Abs(b) + r*b**2/2", "poisson").derive())
    assert poisson["prox_l(x, y, V)"] == "x + V*y - omega(x + V*y + log(V))"
    assert poisson["prox_penalty(x, 1/Vh)"] == "Vh*soft(x, lam/Vh)/(r + Vh)"


def test_what_a_closed_form_assumes_is_stated():
    assert "The closed forms assume that c > 0." in symrep.GLM("Max(0, Abs(y - u) - c)").derive()
    assert "assume" not in symrep.GLM("huber").derive()  # whose delta is known to be positive


def test_gardners_equation_is_one_term():
    model = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "gardner_perceptron.py"))["model"]
    assert statements(model.derive())["r"] == "2*alpha*<exp(-2*theta**2)/erfc(theta)**2>/pi"


def test_a_parameter_keeps_its_name_from_the_variables():
    text = symrep.GLM("z*(y - u)**2", "x*Abs(b) + t*b**2 + tau*b**2").derive()
    assert not re.search(r"^  (\w+, )*(z|x|t|tau)(, \w+)* (~|:=)", text, re.MULTILINE)
    assert "prox_penalty(x," not in text


def test_a_corner_that_moves_with_an_unknown():
    x, w, a = sp.symbols("x w a", real=True)
    model = Model(Minimum((w - a) ** 2 / 2 + sp.Abs(w - x), w) + Average(x**2 * w**2, w), {x: 0.1})
    assert model.check(model.derive(), a=[-4, 0.5, 4])["holds"].all()


def test_an_unknown_at_rest_does_not_stand_for_its_average():
    x, (z, a) = sp.Symbol("x", nonnegative=True), sp.symbols("z a", real=True)
    pull = Average(sp.tanh(z + a), z)
    model = Model(x**2 / 2 - x * pull, {x: 1}, {"pull": pull})
    assert model.check(model.derive(), a=[-1, 1])["holds"].all()


def test_broken_symmetry_is_solved_for_each_overlap():
    q0, gap, beta, x, h = sp.symbols("q0 gap beta x h", positive=True)
    z, w = sp.symbols("z w", real=True)
    site = Average(sp.cosh(beta * (sp.sqrt(q0) * z + sp.sqrt(gap) * w + h)) ** x, w)
    energy = beta * ((1 - q0 - gap) ** 2 + x * (q0**2 - (q0 + gap) ** 2)) / 4
    found = statements(Model(-energy - Average(sp.log(site), z) / (beta * x), {q0: 0.3, gap: 0.3}).derive())
    assert found["q0"] == "<<phi*tanh(zeta)>_w**2/psi**2>_z"
    assert found["gap"] == "<<phi*tanh(zeta)**2>_w/psi>_z - q0"


def test_the_spherical_p_spin_model_reads_as_it_was_typed():
    q, beta = sp.symbols("q beta", positive=True)
    model = Model(-beta * (1 - q**3) / 4 - (sp.log(1 - q) + q / (1 - q)) / (2 * beta) - q * (1 - q), {q: 0.5})
    assert "(q - 1)" not in model.derive() and "  0 = " not in model.derive()


def test_selection_is_printed_without_the_solvers_guards():
    mcp = "Piecewise((lam*Abs(b) - b**2/(2*a), Abs(b) <= a*lam), (a*lam**2/2, True))"
    text = symrep.GLM(penalty=mcp).derive()
    assert "  fpr = erfc(lam/sqrt(2*qh))" in text and "assume that a > 0 and Vh*a > 1." in text


def test_a_penalty_on_the_count_is_not_taken_for_a_constant():
    assert "prox_penalty(x, 1/Vh) =" not in symrep.GLM(penalty="lam*sign(b)**2 + b**2").derive()


def test_a_negative_symbol_under_a_root_is_not_subtracted():
    fragment = symrep.Cox(hazard="variational", penalty="lam*Abs(b)").derive(fragment=True)
    assert r"\frac{\lambda}{\sqrt{-2 f}}" in fragment


def test_names_are_set_as_their_spelling_suggests():
    expected = {
        "mh": r"\hat{m}",
        "qhat": r"\hat{q}",
        "lam": r"\lambda",
        "\N{GREEK SMALL LETTER BETA}": r"\beta",
        "J0hat2": r"\hat{J}_{0,2}",
        "w_plus": "w_{+}",
        "S_tilde": r"\tilde{S}",
        "sigma_out": r"\sigma_{\mathrm{out}}",
        "test_loss": r"\mathrm{test\_loss}",
        "50%": r"\text{50\%}",
    }
    assert {name: natural(name) for name in expected} == expected


def test_each_letter_of_the_printer_is_one():
    letters = [x for group in vars(abbreviating).values() if isinstance(group, tuple) for x in group]
    assert "tau" in letters and all(natural(x) != word(x) for x in letters)


def test_factors_multiply_back():
    a, b, c, d = sp.symbols("a b c d")
    for product in [
        (a + b) ** 2 * (a - c * d) / (6 * d),
        -(a**2 - b**2) * c,
        (a * b + c + d) ** 2 / (1 - a),
        a - a,
        -((b * (1 - a)) ** 2) / 4,
    ]:
        assert len(factors(sp.expand(product))) >= len(sp.factor_list(sp.numer(product))[1])
        assert sp.cancel(tidied(sp.expand(product)) - product) == 0
