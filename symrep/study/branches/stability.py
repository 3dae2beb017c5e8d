"""Whether a solution is stable, and whether one on an edge is a solution at all.

It is stable if damped iteration of the explicit equations is attracted to it, with the unknowns of implicit ones held
at their roots. That says nothing of a Landau polynomial, whose one equation is implicit, and it is the wrong way round
for m = T atanh(m). So a free energy that is a potential, rising far out in every unknown, is stable at its minima.
"""

import numpy as np

from symrep.numeric.state import SOLVED
from symrep.study.branches.follower import Follower, Nodes

MARGINAL = 1e-11  # an eigenvalue this small is 0
_FAR = 1e3  # in typical sizes


class Stability:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._by_sizes: dict[bytes, bool] = {}
        origins = follower.theory.kernel.spec.get("origins")
        # For each unknown, the equation that is the free energy's slope in it.
        self._equations = None if origins is None else np.argsort(origins)

    def are_valid(self, nodes: Nodes) -> np.ndarray:
        """A held unknown must solve its equation, unless it may rest at 0 and is pushed there."""
        imbalance = np.where(np.isnan(nodes["place"]), nodes["imbalance"], 0.0)
        if not imbalance.any():
            return np.ones(len(nodes), dtype=bool)
        follower = self._follower
        own_slopes = np.diagonal(nodes["jacobian"], axis1=1, axis2=2)
        pushes = imbalance * np.where(follower.is_explicit | (own_slopes >= 0), 1, -1)
        slopes = imbalance * nodes["factors"]
        if (slopes * pushes < 0).any() and self._is_potential:
            pushes = slopes
        return ((imbalance == 0) | (follower.can_rest & (pushes > 0))).all(axis=1)

    def are_stable(self, nodes: Nodes) -> np.ndarray:
        attract = _has_no_growth(self._with_implicit_solved(jacobians(nodes)))
        if self._equations is None:
            return attract
        hessians = (nodes["factors"][:, 1:, None] * nodes["jacobian"][:, 1:, 1:])[:, self._equations]
        hessians *= (
            np.maximum(1.0, self._follower.typical[1:, None]) ** 2
        )  # or a large unknown would seem marginal
        are_minima = _has_no_growth(_without_resting(hessians, nodes))
        return are_minima if (are_minima != attract).any() and self._is_potential else attract

    def _with_implicit_solved(self, matrices: np.ndarray) -> np.ndarray:
        """Schur's complement, for the explicit equations."""
        is_explicit = self._follower.is_explicit[1:]
        if is_explicit.all():
            return matrices
        explicit, implicit = matrices[:, is_explicit], matrices[:, ~is_explicit]
        response = np.linalg.pinv(implicit[:, :, ~is_explicit], rcond=1e-300) @ implicit[:, :, is_explicit]
        return explicit[:, :, is_explicit] - explicit[:, :, ~is_explicit] @ response

    @property
    def _is_potential(self) -> bool:
        """How far out is far depends on the typical sizes, which a search may still correct."""
        if (sizes := self._follower.typical.tobytes()) not in self._by_sizes:
            self._by_sizes[sizes] = self._equations is not None and self._rises_everywhere()
        return self._by_sizes[sizes]

    def _rises_everywhere(self) -> bool:
        # Unknowns that keep their sign go first: an overlap is the likeliest to fall.
        order = np.argsort(self._follower.signs[1:] == 0, kind="stable") + 1
        return all(self._rises(i, self._follower.signs[i] or 1) or self._rises_below(i) for i in order)

    def _rises_below(self, i: int) -> bool:
        return not self._follower.signs[i] and self._rises(i, -1, halvings=0)

    def _rises(self, i: int, side: float, halvings: int = 60) -> bool:
        """Whether the free energy rises as unknown i goes far to this side, or as far as it is defined."""
        assert self._equations is not None
        follower, equation = self._follower, 1 + self._equations[i - 1]
        values, slope = follower.start.copy(), 0.0
        is_stretched = follower.is_stretched(i, int(side > 0))
        inside, outside = values[i], values[i] + side * _FAR * follower.typical[i]
        for halving in range(halvings + 1):
            values[i] = (inside + outside) / 2 if halving else outside
            [node] = follower.inspect(follower.at(follower.places(values[None])))
            if node["status"] != SOLVED:
                outside = values[i]
                continue
            if (
                is_stretched
            ):  # an entropy rises too slowly to be seen within the floats, but its curvature shows
                return bool(node["factors"][equation] * node["jacobian"][equation, i] > 0)
            inside, slope = values[i], node["factors"][equation] * node["imbalance"][equation] or slope
            if not halving:
                break
        return bool(side * slope > 0)


def jacobians(nodes: Nodes) -> np.ndarray:
    """Of the imbalances in the unknowns. One that rests at 0 stays there, whatever the others do."""
    return _without_resting(nodes["jacobian"][:, 1:, 1:], nodes)


def growth_rates(matrices: np.ndarray) -> np.ndarray:
    """Minus the real parts of each matrix's eigenvalues, in rising order."""
    if matrices.shape[-1] <= 1:
        return -matrices.reshape(matrices.shape[:2])
    return np.sort(-np.linalg.eigvals(matrices).real, axis=1)


def _has_no_growth(matrices: np.ndarray) -> np.ndarray:
    return np.asarray((growth_rates(matrices) <= MARGINAL).all(axis=1))


def _without_resting(matrices: np.ndarray, nodes: Nodes) -> np.ndarray:
    rests = (np.isnan(nodes["place"]) & (nodes["imbalance"] != 0))[:, 1:]
    if rests.any():
        matrices = np.where(rests[:, :, None] | rests[:, None, :], np.eye(rests.shape[1]), matrices)
    return matrices if np.isfinite(matrices).all() else np.nan_to_num(matrices, posinf=1e300, neginf=-1e300)
