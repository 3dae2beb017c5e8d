"""Solves the matrix equations of `matrices.py` by Anderson's mixing, on ever finer quadratures until two agree."""

import contextlib
import functools
import math
import pkgutil
import warnings
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from symrep.compiler.kernels import RowKernel, Tables
from symrep.errors import UnsolvedError
from symrep.models.glm.classes.confirming import confirmed
from symrep.models.glm.classes.setting import Setting
from symrep.numeric.rows import apply
from symrep.numeric.state import SMALL
from symrep.theory import TOLERANCE

_HERE = "symrep.models.glm.classes"
_ROUGH_LEVEL, _ROUGH_RESIDUAL, _RESIDUAL = -2, 1e-5, 1e-12
_SAMPLED_RESIDUAL = 1e-6  # far below the sampling error
_FINEST_LEVELS = {1: 14, 2: 16, 3: 9, 4: 4}  # by dimension: each has about a million nodes
_MOST_STEPS, _MOST_RIDGES = 100, 40
_NOT_FOUND = "no solution found: the iteration does not converge"


class Overlaps(NamedTuple):
    m: np.ndarray
    q: np.ndarray
    V: np.ndarray
    intercept: np.ndarray

    def packed(self) -> np.ndarray:
        """In logarithms, so that no mixture of iterates can fail to be positive definite."""
        logs = (_function_of(x, np.log) for x in (self.q, self.V))
        return np.concatenate([x.ravel() for x in (self.m, *logs, self.intercept)])

    def unpacked(self, x: np.ndarray) -> "Overlaps":
        m, q, V, intercept = np.split(x, np.cumsum([part.size for part in self[:3]]))
        q, V = (_function_of(part.reshape(self.q.shape), np.exp) for part in (q, V))
        return Overlaps(m.reshape(self.m.shape), q, V, intercept)


def _function_of(matrix: np.ndarray, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * function(values)) @ vectors.T


class UnequalClusters:
    """The theory at one point after another, each from the solution before it."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._basis = setting, setting.basis
        self._rows = RowKernel.of(f"{_HERE}.matrices:rows", setting)
        self._errors = RowKernel.of(f"{_HERE}.errors:of_a_cluster", setting.classes - 1)
        self._upper = np.triu_indices(self._basis.shape[1])

    @property
    def is_sampled(self) -> bool:
        return self._rows.kernel.is_sampled

    @functools.cached_property
    def _coefficients(self) -> Callable[..., list[np.ndarray]]:
        return pkgutil.resolve_name(f"{_HERE}.matrices:coefficient_side")(*self._basis.shape[::-1])

    def solve(
        self, point: Mapping[str, float], shares: np.ndarray, tables: Tables, start: Overlaps | None
    ) -> tuple[dict[str, float], Overlaps]:
        """The results, and the solution."""
        update = functools.partial(self._update, point, shares, tables)
        found = _FixedPoint(start or self._rough(point, shares, tables))
        if self.is_sampled:
            results = found.converge(functools.partial(update, 0), _SAMPLED_RESIDUAL)
            error = found.error
        else:
            results = found.converge(functools.partial(update, 0), _RESIDUAL)
            for level in range(1, _FINEST_LEVELS[self._basis.shape[1]] + 1):
                coarse, results = results, found.converge(functools.partial(update, level), _RESIDUAL)
                change = max(abs(x - coarse[name]) / (abs(x) + SMALL) for name, x in results.items())
                if (error := 1.5 * change + found.error) <= TOLERANCE:
                    break
            else:
                raise UnsolvedError(
                    "not resolved: finer quadrature or rounding changes the solution by more than the tolerance"
                )
        errors, accuracy = self._class_errors(found.overlaps, tables)
        results |= {"test_error": shares @ errors} | {f"test_error{k + 1}": x for k, x in enumerate(errors)}
        basis, (m, q, V, _) = self._basis, found.overlaps
        for name, matrix in {"m": basis @ m, "q": basis @ q @ basis.T, "V": basis @ V @ basis.T}.items():
            results |= dict(zip(self._setting.entries(name), matrix.flat, strict=True))
        return results | {"residual": found.residual, "error": max(error, accuracy)}, found.overlaps

    def _rough(self, point: Mapping[str, float], shares: np.ndarray, tables: Tables) -> Overlaps:
        """Directly if that converges. If not, by steps from a stronger ridge, under which the fit is nearer to 0."""
        lam, reached, start = point["lam"], math.inf, None
        for _ in range(_MOST_RIDGES):
            here = {**point, "lam": lam}
            found = _FixedPoint(start or self._first(here, shares))
            try:
                found.converge(
                    functools.partial(self._update, here, shares, tables, _ROUGH_LEVEL), _ROUGH_RESIDUAL
                )
            except UnsolvedError:
                lam = math.sqrt(lam * reached) if start else 10 * lam
                continue
            if lam == point["lam"]:
                return found.overlaps
            ratio = max(lam / reached, 0.3) ** 1.5
            start, reached, lam = found.overlaps, lam, max(lam * ratio, point["lam"])
        raise UnsolvedError(_NOT_FOUND)

    def _first(self, point: Mapping[str, float], shares: np.ndarray) -> Overlaps:
        """From conjugates like those of a fit of 0."""
        curvature = point["alpha"] * (self._basis.T * shares) @ self._basis
        mh = point["alpha"] * self._basis.T * shares / 2
        m, q, V, _ = self._coefficients(point["S"], point["lam"], mh, curvature / 3, curvature)
        levels = np.log(shares) if self._setting.loss == "softmax" else shares
        return Overlaps(m, q, V, self._basis.T @ levels * self._setting.has_intercept)

    def _update(
        self, point: Mapping[str, float], shares: np.ndarray, tables: Tables, level: int, overlaps: Overlaps
    ) -> tuple[Overlaps, dict[str, float]]:
        """One round of the equations, with the results at these overlaps."""
        (m, q, V, intercept), basis, (K, size) = overlaps, self._basis, self._basis.shape
        root, A, weights = np.linalg.cholesky(q), np.linalg.inv(V), point["alpha"] * shares
        values = {f"root{i + 1}_{j + 1}": x for (i, j), x in np.ndenumerate(root)}
        values |= {f"A{i + 1}{'_' * (size > 9)}{j + 1}": A[i, j] for i, j in zip(*self._upper, strict=True)}
        means = apply(self._rows.bind(values, tables, level), *(m + intercept[:, None]), *basis.T)
        envelope, by_mean, by_root, by_upper, losses = np.split(
            means, np.cumsum([1, size, size**2, len(self._upper[0])])
        )

        # The conjugates are the rows' derivatives in m, q and V, which the chain rule gives from those in root and A.
        by_A = np.zeros((size, size))
        by_A[self._upper] = by_upper @ weights
        by_q = np.linalg.solve(root.T, (by_root @ weights).reshape(size, size).T)
        mh, Vh, qh = -by_mean * weights, (by_q + by_q.T) / 2, A @ (by_A + by_A.T) @ A
        next_m, next_q, next_V, cost = self._coefficients(point["S"], point["lam"], mh, qh, Vh)
        step = np.linalg.solve(Vh, mh.sum(axis=1)) * self._setting.has_intercept

        levels = basis @ intercept + (self._setting.loss == "square") / K
        results = {"m": np.trace(basis @ m) / K, "q": np.trace(q) / K}
        results["mse"] = results["q"] - 2 * results["m"] + point["S"] ** 2
        results |= dict(zip(["train_loss", "test_loss"], losses @ shares, strict=True))
        results |= {f"intercept{k + 1}": x for k, x in enumerate(levels)}
        results["free_energy"] = (
            envelope[0] @ weights + np.trace(cost) + np.vdot(m, mh) + (np.vdot(qh, V) - np.vdot(q, Vh)) / 2
        )
        return Overlaps(next_m, next_q, next_V, intercept + step), results

    def _class_errors(self, overlaps: Overlaps, tables: Tables) -> tuple[np.ndarray, float]:
        columns = []
        for k, own in enumerate(self._basis):
            margins = own - np.delete(self._basis, k, axis=0)
            root = np.linalg.cholesky(margins @ overlaps.q @ margins.T)
            columns.append(
                [*margins @ (overlaps.m[:, k] + overlaps.intercept), *root[np.tril_indices(len(root))]]
            )
        return confirmed(self._errors, np.transpose(columns), tables, is_sampled=self.is_sampled)


class _FixedPoint:
    def __init__(self, start: Overlaps) -> None:
        self.overlaps, self.residual, self._magnification = start, math.inf, 1.0

    @property
    def error(self) -> float:
        """The residual, magnified ten times more than any step has shown the inverse Jacobian to do."""
        return 10 * self._magnification * max(self.residual, 1e-15)

    def converge(
        self, update: Callable[[Overlaps], tuple[Overlaps, dict[str, float]]], tolerance: float
    ) -> dict[str, float]:
        """Moves to the fixed point, and gives the results there."""
        seen: list[tuple[np.ndarray, np.ndarray, dict[str, float]]] = []

        def residual(x: np.ndarray) -> np.ndarray:
            following, results = update(self.overlaps.unpacked(x))
            seen.append((x.copy(), following.packed() - x, results))
            return seen[-1][1]

        options = {"alpha": 1, "w0": 1e-7, "M": 12, "maxiter": _MOST_STEPS, "line_search": None}
        failures = (optimize.NoConvergence, ValueError, linalg.LinAlgError)
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(*failures):
            optimize.anderson(residual, self.overlaps.packed(), f_tol=tolerance, **options)
        # Rounding may keep the residual a little above the tolerance, which `error` then shows.
        if not (near := [step for step in seen if np.abs(step[1]).max() <= 30 * tolerance]):
            raise UnsolvedError(_NOT_FOUND)
        x, last, results = min(near, key=lambda step: np.abs(step[1]).max())
        for other, there, _ in seen:
            if (size := np.abs(there - last).max()) > 1000 * tolerance:
                self._magnification = max(self._magnification, np.abs(other - x).max() / size)
        self.overlaps, self.residual = self.overlaps.unpacked(x), np.abs(last).max()
        return results
