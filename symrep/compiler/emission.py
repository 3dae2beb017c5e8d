"""From a graph to the text of a kernel.

Each operation goes in the outermost loop that it varies with. Sums over the same rule share one loop. A root
or inner sum that is needed at every node of a loop is found for all of them beforehand, so that loops vectorise.
"""

import collections
import functools
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from symrep.compiler import graph
from symrep.compiler.graph import ADAPTIVE_RULES, Monitor, Node, walk
from symrep.numeric.layout import (
    CUTS,
    EXPONENT,
    JOINT_HEADER,
    MANTISSA,
    PANEL_ROWS,
    ROOT_ROWS,
    ROW,
    RULE_ROWS,
    SPENT,
)

_LONGEST_INLINED = 60
_REFINABLE_RULES = ("gaussian", "ball", "focused", "split_gaussian", "interval", "poisson")
# All adaptive averages share one level of refinement.
_ADAPTIVE_AXIS = "adaptive averages"
_VECTORISED_RULES = ("gaussian", "focused", "split_gaussian")
_CONSTANTS = ("pi", "euler_gamma", "nan", "TINY", "ROUNDING", "FARTHEST_KINK")
_CONNECTIVES = {"or": "|", "and": "&"}


@dataclass
class _Block:
    """The body of a loop or iteration, or of the kernel."""

    binder: Node | None
    wanted: Sequence[Node]
    index: str = ""
    lines: list[str] = field(default_factory=list)
    names: dict[Node, str] = field(default_factory=dict)
    exponents: dict[Node, str] = field(default_factory=dict)  # where each integral's is
    searches: dict[Node, int] = field(default_factory=dict)  # where each joint search has its iterate


class Emitter:
    """Writes statements for `outputs`. Parameters come first in `settings`, and `rows` of `work` are taken."""

    def __init__(self, outputs: Sequence[Node], parameters: int, rows: int) -> None:
        nodes = list(walk(outputs))
        self._uses = collections.Counter(
            [*outputs, *(operand for node in nodes for operand in node.operands)]
        )
        self._uses.update(node.args[0] for node in nodes if node.op == "stated")
        rules = [node.detail for node in nodes if node.op == "rule"]
        self.axes = sorted({name for kind, _, name, _ in rules if kind in _REFINABLE_RULES})
        self.is_adaptive = any(kind in ADAPTIVE_RULES for kind, *_ in rules)
        self.axes += [_ADAPTIVE_AXIS] * self.is_adaptive
        self.tables = sorted({table for kind, table, _, _ in rules if kind == "table"})
        self.rows = rows
        self.imports: set[str] = set()
        self._first_level = parameters
        self._numbers = itertools.count(1)
        self._rule_offsets: dict[str, int] = {}
        self._stack = [_Block(None, outputs, lines=[f"work[{SPENT}] = 0.0"] * self.is_adaptive)]

    @property
    def lines(self) -> list[str]:
        return self._stack[0].lines

    def store(self, values: Mapping[int, Node], only_if: str = "") -> None:
        """Write `values` to their places in `work`. With `only_if`, do that alone and return, or else go on."""
        main = self._stack[0]
        if only_if:
            self._stack[0] = _Block(None, list(values.values()))
            main.wanted = [node for node in main.wanted if node not in values.values()]
        for index, value in values.items():
            self.lines.append(f"work[{index}] = {_bare(self._text(value))}")
        if only_if:
            main.lines += [f"if {only_if}:", *_indented([*self.lines, "return"])]
            self._stack[0] = main

    def store_rows(self, rule: Node, first_row: int, values: Sequence[Node]) -> None:
        block = self._open(rule, values)
        for row, value in enumerate(values, first_row):
            block.lines.append(f"work[{row * ROW} + {block.index}] = {_bare(self._text(value))}")
        self._close()

    def _text(self, node: Node) -> str:
        """An expression for `node`, once any statements that it needs are written where they belong."""
        if node.op == "constant":
            return self._literal(node.detail)
        if node.op == "stated":
            return self._text(node.args[0])
        if node.op == "entry":
            depth = self._depth({node.args[0]})
        else:
            depth = self._depth(node.loops - {node} if node.op == "rule" else node.loops)
        block = self._stack[depth]
        if node not in block.names:
            self._stack, inner = self._stack[: depth + 1], self._stack[depth + 1 :]
            text = self._compute(node)
            self._stack += inner
            if self._uses[node] == 1 and not inner and len(text) <= _LONGEST_INLINED and node.op != "rule":
                return text
            block.names[node] = text if text.isidentifier() else self._assign(block, node, text)
        return block.names[node]

    def _depth(self, loops: set[Node] | frozenset[Node]) -> int:
        return max((depth for depth, block in enumerate(self._stack) if block.binder in loops), default=0)

    def _assign(self, block: _Block, node: Node, text: str) -> str:
        stem = node.detail[1] if node.op == "load" else "n" if node.op == "rule" else "t"
        name = f"{stem}{next(self._numbers)}"
        block.lines.append(f"{name} = {_bare(text)}")
        return name

    def _compute(self, node: Node) -> str:
        match node.op:
            case "load":
                source, _ = node.detail
                return source
            case "rule":
                return self._rule(node)
            case "entry":
                return self._entry(node)
            case "sum":
                return self._sums(node)
            case "integral":
                is_adaptive = node.args[0].rule_kind in ADAPTIVE_RULES
                return self._integrals(node) if is_adaptive else self._scaled_sums(node)
            case "exponent":
                self._text(node.args[0])
                return self._assign(self._stack[-1], node, self._stack[-1].exponents[node.args[0]])
            case "newton":
                return self._newton(node)
            case "joint":
                return self._joint(node)
            case "part":
                return self._part(node)
        operands = [self._text(argument) for argument in node.args]
        match node.op, node.detail:
            case "neg", _:
                return f"(-{operands[0]})"
            case "call", "reciprocal":
                return f"(1.0 / {operands[0]})"
            case "call", name if name in _CONSTANTS:
                return self._use(name)
            case ("call", name) | ("where" as name, _):
                return f"{self._use(name)}({', '.join(map(_bare, operands))})"
        return f"({operands[0]} {_CONNECTIVES.get(node.op, node.op)} {operands[1]})"

    def _use(self, name: str) -> str:
        self.imports.add(name)
        return name

    def _literal(self, value: Fraction | float) -> str:
        if value < 0:
            return f"(-{self._literal(-value)})"
        if value == math.inf or value > 1e308:
            return self._use("inf")
        shortest, (numerator, denominator) = repr(float(value)), value.as_integer_ratio()
        if Fraction(Decimal(shortest)) == value or max(numerator, denominator) > 1e300:
            return shortest
        return f"({numerator}.0 / {denominator}.0)"

    def _reserve(self, rows: int) -> int:
        self.rows += rows
        return (self.rows - rows) * ROW

    def _table(self, name: str) -> int:
        return self._first_level + len(self.axes) + 2 * self.tables.index(name)

    def _rule(self, rule: Node) -> str:
        kind, extra, axis, _ = rule.detail
        if kind == "rows":
            return "count"
        if kind == "table":
            return f"int(settings[{self._table(extra) + 1}])"
        at, operands = self._reserve(RULE_ROWS), [_bare(self._text(argument)) for argument in rule.args]
        block = self._stack[-1]
        block.lines += [f"work[{at + CUTS * ROW + k}] = {cut}" for k, cut in enumerate(operands[:extra])]
        level = [f"settings[{self._first_level + self.axes.index(axis)}]"] if kind in _REFINABLE_RULES else []
        cuts = [str(extra)] if kind in ("split_gaussian", "interval") else []
        arguments = ", ".join(["work", str(at), *level, *cuts, *operands[extra:]])
        name = self._assign(block, rule, f"{self._use(kind + '_rule')}({arguments})")
        self._rule_offsets[name] = at
        return name

    def _entry(self, entry: Node) -> str:
        [rule], index = entry.args, self._stack[-1].index
        kind, extra, _, _ = rule.detail
        count = self._text(rule)
        if kind == "table":
            return f"settings[int(settings[{self._table(extra)}]) + {_columns(entry.detail, count)}{index}]"
        return f"work[{self._rule_offsets.get(count, 0) + entry.detail * ROW} + {index}]"

    def _open(self, binder: Node, wanted: Sequence[Node]) -> _Block:
        if binder.op == "rule":
            self._text(binder)
        self._stack.append(_Block(binder, wanted, f"i{len(self._stack)}"))
        return self._stack[-1]

    def _close(self) -> None:
        self._stack[-2].lines += self._loop_lines()

    def _loop_lines(self) -> list[str]:
        block = self._stack.pop()
        assert block.binder is not None
        return [f"for {block.index} in range({self._text(block.binder)}):", *_indented(block.lines)]

    def _sharing_a_loop(self, first: Node) -> list[Node]:
        """The sums or integrals that can share a loop with `first`."""
        home, open_loops = self._stack[-1], frozenset(block.binder for block in self._stack)
        # A sum's stage is the longest chain of sums that it needs. Two of one stage cannot need each other.
        stage: dict[Node, int] = {}
        for node in walk([first, *home.wanted]):
            is_ready = node.op in ("sum", "integral") and node.loops <= open_loops
            stage[node] = is_ready + max((stage[operand] for operand in node.operands), default=0)
        return [
            node
            for node in stage
            if node.op == first.op and node.args[0] is first.args[0] and stage[node] == stage[first]
            if node not in home.names
            if node.loops <= open_loops and self._depth(node.loops) == len(self._stack) - 1
        ]

    def _sums(self, first: Node) -> str:
        home, rule, sums = self._stack[-1], first.args[0], self._sharing_a_loop(first)
        if (
            home.binder
            and home.binder.op == "rule"
            and home.binder.rule_kind in _VECTORISED_RULES
            and home.wanted != sums
        ):
            return self._sums_beforehand(first, sums)
        block = self._open(rule, [node.args[1] for node in sums])
        names = [f"s{next(self._numbers)}" for _ in sums]
        for name, node in zip(names, sums, strict=True):
            term = _bare(self._text(node.args[1]))
            block.lines.append(f"{name} = max({name}, {term})" if node.detail else f"{name} += {term}")
        for start, is_largest in (("0.0", False), ("-1e300", True)):
            if alike := [
                name for name, node in zip(names, sums, strict=True) if bool(node.detail) == is_largest
            ]:
                home.lines.append(" = ".join([*alike, start]))
        self._close()
        home.names.update(zip(sums, names, strict=True))
        return home.names[first]

    def _sums_beforehand(self, first: Node, sums: list[Node]) -> str:
        """Inner sums in a pass of their own, since a loop that holds another is not vectorised."""
        home = self._stack.pop()
        assert home.binder is not None
        first_row = self._reserve(len(sums)) // ROW
        self.store_rows(home.binder, first_row, sums)
        self._stack.append(home)
        for row, node in enumerate(sums, first_row):
            home.names[node] = self._assign(home, node, f"work[{row * ROW} + {home.index}]")
        return home.names[first]

    def _integrals(self, first: Node) -> str:
        """A loop over the fresh panels, again and again until `numeric.adaptive` finds them all resolved."""
        home, rule, integrals = self._stack[-1], first.args[0], self._sharing_a_loop(first)
        (kind, kinks, _, _), monitors = rule.detail, {node: Monitor.of(node) for node in integrals}
        cuts = [*rule.args[:kinks], *_union(monitor.landmarks for monitor in monitors.values())]
        at, count = self._reserve(PANEL_ROWS), f"n{next(self._numbers)}"
        begin = [f"work[{at + CUTS * ROW + k}] = {_bare(self._text(cut))}" for k, cut in enumerate(cuts)]
        drifts = [
            _bare(self._text(drift)) for drift in _union([monitor.drift] for monitor in monitors.values())
        ]
        arguments = [
            *(f"settings[{self._first_level + len(self.axes) - 1}]", str(len(cuts)), str(kinks)),
            *(_bare(self._text(argument)) for argument in rule.args[kinks:]),
            functools.reduce("max({}, {})".format, drifts),
            str(kind == "counts"),
        ]
        begin.append(f"{count} = {self._use('begin_panels')}(work, {at}, {', '.join(arguments)})")

        values: list[Node] = []
        places: dict[Node, int] = {}
        judgements, finish, first_row = [], [], self.rows
        for scale in dict.fromkeys(node.args[2] for node in integrals):
            alike = [node for node in integrals if node.args[2] is scale]
            monitored = dict.fromkeys(monitors[node].term for node in alike)
            terms = list(monitored | dict.fromkeys(node.args[1] for node in alike))
            row = self._reserve(1 + len(terms))
            places |= {node: row + (1 + terms.index(node.args[1])) * ROW for node in alike}
            judgements.append(
                f"{self._use('judge_terms')}(work, {at}, {row}, {len(monitored)}, {len(terms)})"
            )
            finish.append(f"{self._use('finish_terms')}(work, {at}, {row}, {len(terms)})")
            values += [scale, *terms]
        sharp = _union(monitor.sharp for monitor in monitors.values())
        if features := _union([sharp, *(monitor.singular for monitor in monitors.values())]):
            sizes = f"{self._reserve(len(features))}, {len(sharp)}, {len(features)}"
            judgements.append(f"{self._use('judge_features')}(work, {at}, {sizes})")
            values += features

        # An integral that these wait for may be over the same rule, with panels of its own.
        owner = self._stack[self._depth(rule.loops - {rule})]
        outer_count, owner.names[rule], self._rule_offsets[count] = owner.names.get(rule, ""), count, at
        self._stack.append(batch := _Block(None, ()))
        self.store_rows(rule, first_row, values)
        self._stack.pop()
        owner.names[rule] = outer_count
        body = [*batch.lines, *judgements, f"{count} = {self._use('next_panels')}(work, {at})"]
        home.lines += [*begin, f"while {count} > 0:", *_indented(body), *finish]
        for node, row in places.items():
            home.names[node] = self._assign(home, node, f"work[{row + MANTISSA}]")
            home.exponents[node] = f"work[{row + EXPONENT}]"
        return home.names[first]

    def _scaled_sums(self, first: Node) -> str:
        """Sums over listed points, each kept relative to the greatest of its scales so far."""
        home, integrals = self._stack[-1], self._sharing_a_loop(first)
        block = self._open(first.args[0], [part for node in integrals for part in node.args[1:3]])
        for scale in dict.fromkeys(node.args[2] for node in integrals):
            top, fall, rise = (f"{stem}{next(self._numbers)}" for stem in ("top", "fall", "rise"))
            height = self._assign(block, scale, self._text(scale))
            block.lines.append(f"{fall} = {self._use('exp')}(min({top} - {height}, 0.0))")
            block.lines.append(f"{rise} = exp(min({height} - {top}, 0.0))")
            block.lines.append(f"{top} = max({top}, {height})")
            home.lines.append(f"{top} = -1e300")
            for node in (node for node in integrals if node.args[2] is scale):
                name, term = f"s{next(self._numbers)}", self._text(node.args[1])
                block.lines.append(f"{name} = {name} * {fall} + {term} * {rise}")
                home.lines.append(f"{name} = 0.0")
                home.names[node], home.exponents[node] = name, top
        self._close()
        return home.names[first]

    def _newton(self, root: Node) -> str:
        """Within a loop, all its nodes take each step side by side, unless the equation holds a loop of its own."""
        trial, value, slope, *start = root.args
        at, home = str(self._reserve(ROOT_ROWS)), self._stack[-1]
        rule = home.binder
        inner = (node for node in walk(root.args) if node.op in ("sum", "integral", "newton", "joint"))
        if (
            rule is None
            or rule.op != "rule"
            or rule.rule_kind == "table"
            or any(rule in n.loops for n in inner)
        ):
            rule = None
        else:
            at += f" + {home.index}"
            self._stack.pop()
            self._open(rule, start)
        begin = ", ".join(_bare(self._text(node)) for node in start)
        self._stack[-1].lines.append(f"{self._use('begin_root')}(work, {at}, {begin})")
        if rule:
            self._close()
            self._open(rule, [value, slope])
        step = self._open(trial, [value, slope])
        step.names[trial] = self._assign(step, trial, f"work[{at}]")
        operands = ", ".join(_bare(self._text(node)) for node in (value, slope))
        moving = f"moving{next(self._numbers)}"
        lines = [
            *self._stack.pop().lines,
            f"{moving} += {self._use('advance_root')}(work, {at}, {operands}, {root.detail})",
        ]
        if rule:
            self._stack[-1].lines += lines
            lines = self._loop_lines()
        body = [f"{moving} = 0", *lines, f"if {moving} == 0:", "    break"]
        self._stack[-1].lines += [f"for _ in range({self._use('MAX_STEPS')}):", *_indented(body)]
        if rule:
            self._stack.append(home)
        return f"{self._use('found_root')}(work, {at})"

    def _joint(self, search: Node) -> str:
        (trial, merit, *operands), (size, is_minimum) = search.args, search.detail
        home, at, status = self._stack[-1], self._reserve(1), f"status{next(self._numbers)}"
        x = home.searches[search] = at + JOINT_HEADER
        starts = [f"work[{x + i}] = {_bare(self._text(start))}" for i, start in enumerate(operands[:size])]
        step = self._open(trial, [merit, *operands[size:]])
        for i in range(size):
            iterate = graph.node("iterate", trial, detail=i)
            step.names[iterate] = self._assign(step, iterate, f"work[{x + i}]")
        places = (*range(x + size, x + 2 * size), *range(x + 4 * size, x + (4 + size) * size))
        for place, value in zip(places, operands[size:], strict=True):
            step.lines.append(f"work[{place}] = {_bare(self._text(value))}")
        advance = (
            f"{self._use('advance_joint')}(work, {at}, {size}, {_bare(self._text(merit))}, {is_minimum})"
        )
        body = [*self._stack.pop().lines, f"{status} = {advance}", f"if {status} < 1:", "    break"]
        home.lines += [*starts, f"{self._use('begin_joint')}(work, {at})", f"{status} = 1"]
        home.lines += [f"for _ in range({self._use('MAX_STEPS')}):", *_indented(body)]
        home.lines.append(f"{self._use('finish_joint')}(work, {at}, {size}, {status})")
        return status

    def _part(self, part: Node) -> str:
        [search], home = part.args, self._stack[-1]
        self._text(search)
        (size, _), (i, *column) = search.detail, part.detail
        offset = (4 + size + column[0]) * size if column else 0
        return self._assign(home, part, f"work[{home.searches[search] + offset + i}]")


def _union(lists: Iterable[Iterable[Node]]) -> list[Node]:
    return list(dict.fromkeys(itertools.chain(*lists)))


def _columns(column: int, length: str) -> str:
    return f"{column} * {length} + " if column > 1 else f"{length} + " * column


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _bare(text: str) -> str:
    """`text` without its outer brackets. Compound expressions always come in one pair."""
    return text[1:-1] if text.startswith("(") else text
