"""Random nests of the nodes in a positive x, whose means exist and whose solutions are unique.

Variables come from three names, so that they are often shared between nodes or shadowed. A budget keeps the naive
evaluator quick: each node spends what it multiplies the work by.
"""

import numpy as np
import sympy as sp

from symrep import (
    Average,
    Binomial,
    Density,
    Finite,
    Label,
    Laplace,
    LogIntegral,
    Minimum,
    Mixture,
    MultivariateNormal,
    Normal,
    Poisson,
    Root,
    Student,
    Table,
    Transformed,
    Uniform,
)

R = sp.Rational
x = sp.Symbol("x", positive=True)
NAMES = sp.symbols("z w u", real=True)
TABLES = {"t": (np.array([-0.83, 0.21, 1.37]), np.array([1.0, 3.0, 2.0]))}
# The logarithms of what a node multiplies the naive evaluator's work by, roughly.
CONTINUOUS, SEARCH, LISTED = 3, 2, 1


class Grammar:
    """With `is_elementary`, the same random choices give the same nest with each derived law written out by hand."""

    def __init__(self, random, is_elementary=False):
        self.pick, self.is_elementary = random.choice, is_elementary

    def nest(self):
        return self.node((), self.pick([3, 4, 4, 5, 5, 6, 6, 7]))

    def number(self):
        return R(self.pick([5, -7, 9, -11, 3, 13]), self.pick([13, 17, 19]))

    def coefficient(self):
        return self.number() * self.pick([1, 1, x, sp.sqrt(x), 1 / (1 + x)])

    def field(self, bound):
        """A line in the innermost variable and perhaps others."""
        others = [name for name in dict.fromkeys(bound[:-1]) if name != bound[-1] and self.pick([1, 1, 0])]
        terms = [self.coefficient() * name for name in (*bound[-1:], *others)]
        return sp.Add(*terms) + self.pick([self.coefficient(), self.number() * x, 0 if bound else x])

    def bounded(self, bound, budget):
        function = self.pick(
            [sp.tanh, sp.atan, lambda e: 1 / (1 + sp.exp(-e)), lambda e: e / sp.sqrt(1 + e**2)]
        )
        return function(self.any(bound, budget))

    def kinked(self, bound):
        field, other = self.field(bound), self.field(bound)
        return self.pick(
            [
                lambda: sp.Abs(field),
                lambda: sp.Max(field, 0) ** 2,
                lambda: sp.Min(field, other),
                lambda: sp.Piecewise((1, field > 0), (0, True)),
                lambda: sp.Piecewise((sp.tanh(other), field > 0), (x / 3, True)),
            ]
        )()

    def leaf(self, bound):
        field = self.field(bound)
        smooth = [field, field**2, sp.tanh(field), sp.log(sp.cosh(field)), sp.log(1 + sp.exp(field))]
        tails = [sp.log(1 + sp.tanh(sp.atan(field))), sp.atanh(sp.tanh(x) * sp.tanh(field))]
        return self.pick(
            [*smooth, *tails, sp.sin(field), sp.erf(field), self.kinked(bound), self.kinked(bound)]
        )

    def any(self, bound, budget):
        """It grows no faster than a polynomial."""
        choices = [lambda: self.leaf(bound)] * 2
        if budget >= LISTED:
            choices += [
                *[lambda: self.node(bound, budget)] * 3,
                lambda: self.leaf(bound) * self.node(bound, budget),
                lambda: self.leaf(bound) + self.bounded(bound, budget - 1),
            ]
        return self.pick(choices)()

    def positive(self, bound, budget):
        """It may grow exponentially."""
        field = self.field(bound)
        return self.pick(
            [
                lambda: sp.cosh(field),
                lambda: sp.cosh(field) ** self.pick([x, R(1, 2)]),
                lambda: sp.exp(field / 2 + self.bounded(bound, budget - 1)),
                lambda: 1 + self.any(bound, budget) ** 2,
                lambda: R(1, 2) + sp.erfc(field),
                lambda: 1 + self.kinked(bound) ** 2,
            ]
        )()

    def derived_laws(self, moving, has_heavy_tails):
        """Those that are listed, and those that are continuous."""
        v, centre, chance, scale = (
            sp.Symbol("v", real=True),
            moving - 1,
            moving / (1 + moving),
            moving / (2 + moving),
        )

        def bell(mean, sd):
            return sp.exp(-(((v - mean) / sd) ** 2) / 2) / sd

        listed = [
            (Label(chance), Finite([-1, 1], [1, moving])),
            (Mixture([centre, Label(R(1, 4))], [moving, 4]), Finite([centre, 1, -1], [moving, 1, 3])),
        ]
        continuous = [
            (Normal(centre, scale), Density(bell(centre, scale), v)),
            (Uniform(-moving, 1), Density(1, v, -moving, 1)),
            (
                Mixture([Normal(), Normal(0, scale)], [moving, 1]),
                Density(moving * bell(0, 1) + bell(0, scale), v),
            ),
            (
                Transformed(Normal(v, R(1, 2)), v, Label(chance)),
                Density(moving * bell(1, R(1, 2)) + bell(-1, R(1, 2)), v),
            ),
        ]
        if has_heavy_tails:
            continuous += [
                (Laplace(centre, scale / 2), Density(sp.exp(-2 * abs(v - centre) / scale), v)),
                (Student(30, centre, scale), Density((30 + ((v - centre) / scale) ** 2) ** -R(31, 2), v)),
            ]
        return ([pair[self.is_elementary] for pair in pairs] for pairs in (listed, continuous))

    def law(self, bound, budget, has_heavy_tails=False):
        """A law and its cost. It may move with x and with the outer variables."""
        v, moving = self.pick(NAMES), self.pick([x, x, 1 + sp.tanh(self.field(bound)) / 2, R(2, 3)])
        listed = [
            Finite([-1, 1]),
            Finite([self.number(), self.field(bound), 1], [moving, 1, 2]),
            Table("t"),
            Binomial(3, moving / (1 + moving)),
        ]
        # A density's own variable would capture an outer one of the same name.
        v = sp.Symbol("v", real=True) if v in moving.free_symbols else v
        continuous = [
            Density(sp.exp(-(v**4) / 4 - moving * sp.Abs(v)), v),
            Density(sp.Piecewise((1, v < moving / 2), (3, True)), v, -1, 2),
            Density(1 + moving * v**2, v, -R(1, 2), 1),
            Density(v * sp.exp(-(v**2) / 2 - moving * v), v, 0),
        ]
        derived_listed, derived_continuous = self.derived_laws(moving, has_heavy_tails)
        listed, continuous = listed + derived_listed, continuous + derived_continuous
        laws = [(law, LISTED) for law in listed] + [(Poisson(moving / 2), SEARCH + 1)]
        laws += [(None, CONTINUOUS)] * 12 + [(law, CONTINUOUS) for law in continuous]
        return self.pick([(law, cost) for law, cost in laws if cost <= budget])

    def node(self, bound, budget):
        name = self.pick(NAMES)
        inner = (*bound, name)
        kinds = ["mean", "mean", "log", "ratio", "product", "tilted"] + ["minimum", "root"] * (
            budget >= SEARCH
        )
        kinds += ["joint"] * (budget > SEARCH)
        kind = self.pick(kinds if bound or self.pick([0, 0, 1]) else ["mean"])
        if kind == "joint":
            return self.joint(bound)
        if kind == "mean" and budget >= 2 * CONTINUOUS and self.pick([0, 0, 1]):
            return self.vector_mean(bound, budget - 2 * CONTINUOUS)
        if kind in ("minimum", "root"):
            outer = tuple(other for other in bound if other != name)
            return getattr(self, kind)(outer, name, budget - SEARCH)
        law, cost = self.law(bound, budget, has_heavy_tails=kind in ("mean", "product", "tilted"))
        budget -= cost
        if kind == "mean":
            return Average(self.any(inner, budget), name, law)
        if kind == "product":
            return Average(self.any(inner, budget - 1), name, law) * Average(self.leaf(inner), name, law)
        if kind == "tilted":
            return self.tilted(inner, law)
        weight = self.positive(inner, budget - 1)
        if kind == "log":
            return sp.log(Average(weight, name, law))
        return Average(weight * self.any(inner, budget - 1), name, law) / Average(weight, name, law)

    def pair(self):
        first = self.pick(NAMES)
        return first, self.pick([name for name in NAMES if name != first])

    def vector_mean(self, bound, budget):
        a, b = self.pair()
        outer = tuple(name for name in bound if name not in (a, b))
        body = self.any((*outer, a, b), budget) * self.leaf((*outer, b, a))
        centre, slope, rest = self.field(outer), self.coefficient(), self.pick([x, R(1, 2)])
        if self.is_elementary:  # b is its regression on a, and the rest
            return Average(
                Average(body, b, Normal(slope * (a - centre), sp.sqrt(rest))), a, Normal(centre, 1)
            )
        return Average(body, (a, b), MultivariateNormal([centre, 0], [[1, slope], [slope, slope**2 + rest]]))

    def joint(self, bound):
        """A strongly convex minimum or monotone equations, in two variables."""
        a, b = self.pair()
        outer = tuple(name for name in bound if name not in (a, b))
        gaps = a - self.field(outer), b - self.field(outer)
        if self.pick([0, 1]):
            turn = self.coefficient()
            equations = [gaps[0] + turn * b + x * sp.tanh(a), gaps[1] - turn * a + sp.atan(b)]
            return Root(equations, (a, b))[self.pick([0, 1])]
        shifted = a + self.number() * b + self.pick([0, self.field(outer)])
        coupling = self.pick(
            [
                sp.log(1 + sp.exp(a) + sp.exp(b)),
                x * sp.sqrt(1 + a**2 + b**2) / 3,
                sp.log(sp.cosh(shifted)) / 2,
            ]
        )
        problem = Minimum((gaps[0] ** 2 + gaps[1] ** 2 * (1 + x)) / 2 + coupling, (a, b))
        return self.pick([problem, problem, *problem.minimiser])

    def tilted(self, bound, law):
        """A log-integral or one of its moments. Many of these bodies and laws have a closed form."""
        name, field = bound[-1], self.field(bound)
        bell = -self.pick([x, 1]) * (name - self.field(bound[:-1])) ** 2 / 8
        body = bell + self.pick(
            [0, 0, -abs(field), sp.Min(name, 0), sp.log(1 + self.kinked(bound) ** 2), sp.tanh(field)]
        )
        node, moment = LogIntegral(body, name, law), self.pick([0, 0, 1, 2])
        if not self.is_elementary:
            return [node, node.mean, node.variance][moment]
        total, first, second = (Average(name**power * sp.exp(body), name, law) for power in range(3))
        return [sp.log(total), first / total, second / total - (first / total) ** 2][moment]

    def convex(self, outer, u, budget):
        shifted = u + self.pick([0, self.number(), self.field(outer)])
        choices = [
            lambda: sp.Abs(shifted),
            lambda: x * sp.Max(0, 1 - shifted),
            lambda: sp.log(sp.cosh(shifted)),
            lambda: sp.sqrt(1 + shifted**2),
            lambda: x * shifted**2,
            lambda: sp.exp(u / 3),
            lambda: sp.Piecewise((shifted**2 / 2, sp.Abs(shifted) < 1), (sp.Abs(shifted) - R(1, 2), True)),
        ]
        if budget >= LISTED:
            choices += [lambda: self.smoothed(outer, u, budget, lambda e: sp.sqrt(1 + e**2))] * 2
        return self.pick(choices)()

    def smoothed(self, outer, u, budget, function):
        """An average within a Minimum or a Root, whose variable may hide one outside."""
        name, (law, _) = self.pick([name for name in NAMES if name != u]), self.law(outer, budget)
        return Average(function(u + self.field((*outer, name))), name, law)

    def minimum(self, outer, u, budget):
        spring = (u - self.field(outer)) ** 2 / (2 * self.pick([x, 1, 1 + x]))
        ends = self.pick([(), (), (self.number(),), (-x, 1)])
        convex = self.convex(outer, u, budget)
        problem = Minimum(spring + convex, u, *ends)
        return problem if convex.has(Average) else self.pick([problem, problem, problem.minimiser])

    def root(self, outer, r, budget):
        rising = [lambda: x * sp.tanh(r), lambda: r**3, lambda: x * sp.Max(r, 0), lambda: sp.exp(r / 3)]
        if budget >= LISTED:
            rising += [lambda: self.smoothed(outer, r, budget, sp.atan)] * 2
        target = self.pick([self.field(outer), self.field(outer), self.bounded(outer, 0)])
        return Root(self.pick([1, -1]) * (r + self.pick(rising)() - target), r)
