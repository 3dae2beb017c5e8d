"""The calculation from a replicated action to its free energy, for `derive --steps`."""

from collections.abc import Iterator

import sympy as sp

from symrep.presentation.derivation import Step, named
from symrep.symbolic.actions import cold
from symrep.symbolic.actions.cascade import Cascade
from symrep.symbolic.actions.replicas import beta, n
from symrep.symbolic.actions.saddle import Action, Saddle
from symrep.symbolic.replica_limits import replicated_average, replicated_integral, replicated_sum

Psi = sp.Symbol("Psi")


def steps(action: Action, count: int, *, is_cold: bool) -> list[Step]:
    """At `count` steps of symmetry breaking."""
    saddle = Saddle(action, count)
    totals = {x.factor.symbol: sp.Symbol(f"Psi_{x.factor.variable}") for x in saddle.cascades}
    limits = {x.factor.symbol: sp.Symbol(f"psi_{x.factor.variable}") for x in saddle.cascades}
    # A factor leaves out what the diagonal adds to spins of a fixed size, and its replicated sum does not.
    shares = {
        x.factor.symbol: x.factor.matrix.transverse * (x.factor.fixed_square or 0) / 2
        for x in saddle.cascades
    }
    in_totals = saddle.action.xreplace({x: total / n - shares[x] for x, total in totals.items()})
    in_totals = in_totals.replace(lambda x: x.is_Mul and x.has(*totals.values()), sp.expand_mul)
    found = [Step(*_ansatz(saddle), [sp.Eq(Psi, in_totals, evaluate=False)])]
    if saddle.cascades:
        found.append(
            Step(
                "Decoupling the replicas",
                "Each gap between levels is the variance of a Gaussian field that the replicas of one block "
                "share. Given those fields they are independent, and a block's weight is a power of the next "
                "smaller one's.",
                [sp.Eq(totals[x.factor.symbol], _replicated(x), evaluate=False) for x in saddle.cascades],
            )
        )
    lines = [sp.Eq(name, saddle.written_out(x), evaluate=False) for x, name in limits.items()]
    found.append(
        Step(
            "The limit n -> 0",
            "`Psi/n` tends to `psi`. The limit is taken under the averages."
            + " The block sizes then lie in rising order between 0 and 1." * bool(count),
            [named("psi", saddle.value.xreplace(limits)), *lines],
        )
    )
    if is_cold:
        found.append(_cooling(Saddle(action, count, is_cold=True)))
    return found


def _ansatz(saddle: Saddle) -> tuple[str, str]:
    shapes = []
    for own in saddle.replicas.matrices:
        for x in filter(None, [own, saddle.replicas.conjugates.get(own)]):
            shapes.append(
                f"`{x.matrix.diagonal}` on the diagonal and {', '.join(f'`{q}`' for q in x.levels)} off it"
            )
    matrices = f"The matri{'ces have' if len(shapes) > 1 else 'x has'} {', and '.join(shapes)}."
    if not saddle.steps:
        return (
            "Replica-symmetric matrices",
            f"Taken as given: replica symmetry. {matrices} The action becomes `Psi`.",
        )
    return "Hierarchical matrices", (
        f"Taken as given: Parisi's nested blocks, of size {' and '.join(f'`{x}`' for x in saddle.blocks)}. {matrices} "
        "The last value lies within the innermost blocks. The action becomes `Psi`."
    )


def _replicated(cascade: Cascade) -> sp.Expr:
    factor = cascade.factor
    log_weight, x, z = factor.log_weight + sp.log(factor.allowed), factor.variable, cascade.parts
    if factor.is_gaussian:
        total = replicated_average(log_weight, x, factor.matrix, z, factor.mean)
    elif factor.values:
        total = replicated_sum(log_weight, x, -factor.matrix, z, factor.values)
    else:
        total = replicated_integral(log_weight, x, -factor.matrix, z)
    return sp.log(cascade.over_disorder(total))


def _cooling(saddle: Saddle) -> Step:
    def scalings() -> Iterator[sp.Equality]:
        for old, new in saddle.scalings.items():
            if old in saddle.hot_value.free_symbols:
                unscaled = sp.Symbol(f"{old}_beta") if old in new.free_symbols else old
                yield sp.Eq(unscaled, new.xreplace({cold.T: 1 / beta}), evaluate=False)

    return Step(
        "Zero temperature",
        "With these scalings, which are taken as given, `-psi/beta` tends to the free energy as `beta` grows. A "
        "conjugate keeps its name once it is scaled. The log of one replica's weight becomes its greatest exponent.",
        list(scalings()),
    )
