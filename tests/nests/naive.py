"""Nodes taken at their word, in NumPy: bisected Lobatto panels, plain sums, and searches that need no derivative.

Nothing is rewritten, shared or located beforehand, so this has no step in common with the compiler.
"""

import functools

import numpy as np
import sympy as sp
from scipy import special, stats

from symrep import Argmin, Average, Binomial, Density, Finite, Minimum, Poisson, Root, Table
from symrep.symbolic.joint import Joint

REACH, LARGEST_COUNT = 14.0, 90
NODES = np.r_[-1, np.polynomial.legendre.Legendre.basis(8).deriv().roots(), 1]
WEIGHTS = 2 / (72 * special.eval_legendre(8, NODES) ** 2)
TO_SERIES = np.linalg.inv(np.polynomial.legendre.legvander(NODES, 8))
GOLDEN = (5**0.5 - 1) / 2
FUNCTIONS = {
    **{getattr(sp, name): getattr(np, name) for name in ("exp", "log", "sin", "cos", "tanh", "sinh", "cosh")},
    sp.Add: lambda *terms: functools.reduce(np.add, terms),
    sp.Mul: lambda *factors: functools.reduce(np.multiply, factors),
    sp.Max: lambda *values: functools.reduce(np.maximum, values),
    sp.Min: lambda *values: functools.reduce(np.minimum, values),
    sp.Pow: np.power,
    sp.Abs: np.abs,
    sp.atan: np.arctan,
    sp.atanh: np.arctanh,
    sp.erf: special.erf,
    sp.erfc: special.erfc,
    sp.StrictGreaterThan: np.greater,
    sp.StrictLessThan: np.less,
    sp.GreaterThan: np.greater_equal,
    sp.LessThan: np.less_equal,
}


def evaluate(expression, values, tables, tolerance):
    """`values` maps each free symbol to an array, all of one length."""
    size = len(next(iter(values.values())))
    with np.errstate(all="ignore"):
        return np.broadcast_to(_Evaluator(tables, tolerance).value(expression, values, size), size)


class _Evaluator:
    def __init__(self, tables, tolerance):
        self.tables, self.tolerance = tables, tolerance

    def value(self, node, values, size):
        if node.is_Symbol:
            return values[node]
        if node.is_Atom:
            return float(node)
        if isinstance(node, sp.Piecewise):
            result = self.value(node.args[-1].expr, values, size)
            for branch, condition in reversed(node.args[:-1]):
                result = np.where(
                    self.value(condition, values, size), self.value(branch, values, size), result
                )
            return result
        if isinstance(node, Average):
            return self.average(node, values, size)
        if isinstance(node, Minimum | Argmin | Root):
            return self.solution(node, values, size)
        if isinstance(node, Joint):
            return self.joint(node, values, size)
        return FUNCTIONS[node.func](*(self.value(argument, values, size) for argument in node.args))

    def array(self, node, values, size):
        return np.broadcast_to(self.value(node, values, size), size)

    def at(self, body, variable, points, owners, values):
        """`body` at `points`, each with the outer values of its owner."""
        inner = {symbol: column[owners] for symbol, column in values.items()} | {variable: points}
        return self.array(body, inner, len(points))

    def average(self, node, values, size):
        body, variable, law = node.args
        if law.is_continuous:
            return self.integral(body, variable, law, values, size)
        if isinstance(law, Finite):
            points, weights = (np.array([self.array(x, values, size) for x in part]) for part in law.args)
        elif isinstance(law, Table):
            points, weights = (np.outer(part, np.ones(size)) for part in self.tables[law.name])
        else:
            family = {Binomial: stats.binom, Poisson: stats.poisson}[type(law)]
            count = int(law.args[0]) + 1 if isinstance(law, Binomial) else LARGEST_COUNT
            points = np.outer(np.arange(count), np.ones(size))
            weights = family.pmf(points, *(self.array(x, values, size) for x in law.args))
        owners = np.tile(np.arange(size), len(points))
        terms = self.at(body, variable, points.ravel(), owners, values).reshape(points.shape)
        return (weights * terms).sum(axis=0) / weights.sum(axis=0)

    def integral(self, body, variable, law, values, size):
        pdf, x = law.args[:2] if isinstance(law, Density) else (sp.exp(-(variable**2) / 2), variable)
        lower, upper = (
            np.clip(self.array(end, values, size), -REACH, REACH) for end in (law.lower, law.upper)
        )
        edges = lower + np.outer([0, 0.31, 0.43, 0.52, 0.61, 0.72, 1], upper - lower)
        left, right, owners = edges[:-1].ravel(), edges[1:].ravel(), np.tile(np.arange(size), len(edges) - 1)
        totals, scales = np.zeros((2, size)), None
        for _ in range(60):
            half = (right - left) / 2
            points, many = (left[:, None] + half[:, None] * (NODES + 1)).ravel(), owners.repeat(len(NODES))
            weight = self.at(pdf, x, points, many, values)
            terms = np.array([weight * self.at(body, variable, points, many, values), weight])
            terms = terms.reshape(2, -1, len(NODES))
            if scales is None:
                scales = np.array([np.bincount(owners, part, size) for part in abs(terms) @ WEIGHTS * half])
                scales[0] += 1e-3 * scales[1]
            # The series' last terms bound the error at a kink. Where they fall fast, they overstate it by far.
            series = abs(terms @ TO_SERIES.T)
            tail, middle = series[..., -2:].sum(axis=-1), series[..., 3:5].sum(axis=-1)
            errors = half * tail * np.clip((20 * tail / middle) ** 2, 1e-4, 1)
            is_rough = (errors > self.tolerance * scales[:, owners]).any(axis=0)
            totals += [np.bincount(owners, part * ~is_rough, size) for part in terms @ WEIGHTS * half]
            if not is_rough.any():
                return totals[0] / totals[1]
            left, right, owners = left[is_rough], right[is_rough], np.tile(owners[is_rough], 2)
            left, right = np.r_[left, (left + right) / 2], np.r_[(left + right) / 2, right]
        raise ArithmeticError(f"the average of {body} does not settle")

    def solution(self, node, values, size):
        def body(x):
            return self.array(node.body, values | {node.variable: x}, size)

        low, high = (
            np.clip(self.array(end, values, size), -300.0, 300.0) for end in (node.lower, node.upper)
        )
        if isinstance(node, Root):
            is_rising = body(high) > 0
            for _ in range(52):
                is_past = (body(middle := (low + high) / 2) > 0) == is_rising
                low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
            return middle
        if isinstance(node, Argmin):
            return _least_by_differences(body, low, high)
        inner = low + GOLDEN * (high - low)
        least = body(inner)
        for _ in range(64):
            trial = np.where(
                inner - low > high - inner, high - GOLDEN * (high - low), low + GOLDEN * (high - low)
            )
            is_better, is_left = (height := body(trial)) < least, trial < inner
            worse = np.where(is_better, inner, trial)
            low, high = (
                np.where(is_better != is_left, worse, low),
                np.where(is_better == is_left, worse, high),
            )
            inner, least = np.where(is_better, trial, inner), np.minimum(height, least)
        return least

    def joint(self, node, values, size):
        """Newton's method on differences, in extended precision. Its first steps are halved."""
        problem = node.problem
        given = {x: self.array(y, values, size) for x, y in zip(problem.inputs, node.arguments, strict=True)}

        def bodies(point):
            inner = given | dict(zip(problem.variables, point, strict=True))
            return np.array([self.array(body, inner, size) for body in problem.bodies])

        def differences(function, step):
            shifts = step * np.eye(len(problem.variables))[:, :, None]
            return lambda point: (
                np.array([function(point + x) - function(point - x) for x in shifts]) / (2 * step)
            )

        conditions = differences(lambda point: bodies(point)[0], 1e-6) if problem.is_minimum else bodies
        point = np.zeros((len(problem.variables), size), np.longdouble)
        for share in [0.5] * 6 + [1] * 6:
            jacobian = differences(conditions, 1e-3)(point).T.astype(float)
            point = (
                point
                - share * np.linalg.solve(jacobian, conditions(point).T[..., None].astype(float))[..., 0].T
            )
        return (point[node.indices[0]] if node.indices else bodies(point)[0]).astype(float)


def _least_by_differences(body, low, high):
    """Comparing heights finds a smooth minimum to 1e-8 at best. In extended precision they can be closer."""
    low, high, step = low.astype(np.longdouble), high.astype(np.longdouble), np.longdouble(1e-9)
    for _ in range(40):
        middle = (low + high) / 2
        is_past = body(middle + step) > body(middle - step)
        low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
    return ((low + high) / 2).astype(float)
