import mpmath as mp
import pytest
import sympy as sp

from symrep import Average, Minimum
from symrep.compiler.kernels import RowKernel
from symrep.numeric.rows import apply


def test_the_interval_on_a_corner_counts_however_narrow():
    m, z, u = sp.symbols("m z u", real=True)
    V = sp.Symbol("V", positive=True)
    hinge = Average(Minimum((u - m - z / 2) ** 2 / (2 * V) + sp.Max(0, 1 - u), u), z)
    rows = RowKernel(None, lambda: ([m, V], [hinge.diff(m).diff(m)])).bind({})
    for centre, step in [(0.3, 0.5), (0.3, 1e-12), (0.3, 1e-90), (-9, 1e-40)]:
        with mp.workdps(200):
            resting = mp.ncdf(1, centre, 0.5) - mp.ncdf(1 - mp.mpf(step), centre, 0.5)
        assert apply(rows, centre, step)[0] == pytest.approx(float(resting / step), rel=1e-10, abs=0)
