"""The chain from the replicated partition function ends at the free energy that is solved."""

import pytest
import sympy as sp

from symrep import GLM, Average, Minimum
from symrep.models.glm import steps
from symrep.models.glm.stated import StatedModel


def multiplied_out(expression):
    """With each minimum's body too, and the constant factors outside the averages."""
    return sp.expand(expression.replace(Minimum, lambda body, *rest: Minimum(sp.expand(body), *rest)))


@pytest.mark.parametrize(
    "options",
    [
        {"loss": "huber", "penalty": "lam*Abs(b)", "noise": "mixture"},
        {"loss": "hinge", "teacher": "probit", "intercept": True},
        {"spectrum": [0.5, 1.5]},
    ],
    ids=["robust", "labels", "spectrum"],
)
def test_the_chain_ends_at_the_stated_free_energy(options):
    model = GLM(**options)
    end = model.steps()[-1].expressions[-1].rhs
    assert end.has(Average) and multiplied_out(end - model.stated_system.free_energy) == 0


def test_the_end_as_printed_has_the_value_that_is_solved():
    model = GLM()
    text = model.derive(steps=True)
    end = text[text.index("  free_energy = ") : text.index("\nFree energy\n")]
    laws = "\n".join(line for line in text.splitlines() if " ~ " in line)
    point = {"alpha": 2, "S": 1, "sigma": 0.5, "lam": 0.3}
    assert model.check(f"{end}\n{laws}", **point)["holds"].tolist() == [True]


def test_the_trace_is_that_of_the_matrices_written_out():
    glm = GLM()
    overlaps = steps.overlaps(StatedModel(glm.loss, glm.penalty, glm.teacher, glm.population))
    three = [
        type(x)(x.corner, x.edge, type(x.block)(3, x.block.diagonal, x.block.off_diagonal)).explicit()
        for x in (steps.CONJUGATES, overlaps)
    ]
    assert sp.expand(glm.steps()[2].expressions[0].rhs.subs(steps.n, 3) - (three[0] * three[1]).trace()) == 0
