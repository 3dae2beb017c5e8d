import pytest

from symrep import GLM


@pytest.mark.parametrize("r", [1.02, 1.1, 1.5])
def test_a_minimiser_far_nearer_to_a_cusp_than_1e_24_rests_on_it(r):
    """Under a vanishing ridge any loss gives the least-norm interpolator, whose error is known."""
    curve = GLM("Abs(y - u)**r").sweep(alpha=0.5, S=1, sigma=0.5, lam=[1e-10, 1e-16], r=r)
    assert list(curve.mse) == pytest.approx([0.75, 0.75], rel=1e-9)
