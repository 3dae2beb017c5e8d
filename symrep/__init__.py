"""Replica theory of high-dimensional estimators, derived from the free energy."""

import importlib
from typing import TYPE_CHECKING, Any

from symrep.models import BUILT_IN
from symrep.version import __version__ as __version__

if TYPE_CHECKING:
    from symrep.compiler.formula import Formula
    from symrep.errors import InputError, SymrepError, UnsolvedError
    from symrep.inference.cox.fit import fit_cox
    from symrep.inference.glm.fit import fit_glm
    from symrep.inference.ising.fit import fit_ising
    from symrep.models.bayes.model import Bayes
    from symrep.models.cox.model import Cox
    from symrep.models.glm.model import GLM
    from symrep.models.ising.model import Ising
    from symrep.models.spins.model import Spins
    from symrep.parameters import Parameter
    from symrep.study.campaigns.controls import Control
    from symrep.study.distributions.quantity import Quantity
    from symrep.study.family import Family
    from symrep.study.model import Model
    from symrep.study.options import FormulaOption, Option
    from symrep.study.replicated.model import Replicated
    from symrep.symbolic.derived_laws import Label, Laplace, Mixture, Normal, Student, Transformed, Uniform
    from symrep.symbolic.laws import Binomial, Density, Finite, Gaussian, Law, Poisson, Table
    from symrep.symbolic.matrix_unknowns import positive_definite, symmetric, vector
    from symrep.symbolic.nodes import Argmin, Average, LogIntegral, Minimum, Root
    from symrep.symbolic.replica import BorderedMatrix, ReplicaMatrix
    from symrep.symbolic.replica_limits import (
        replica_limit,
        replicated_average,
        replicated_integral,
        replicated_sum,
        zero_temperature,
    )
    from symrep.symbolic.system import System
    from symrep.symbolic.vectors import MultivariateNormal

__all__ = [
    "GLM",
    "Argmin",
    "Average",
    "Bayes",
    "Binomial",
    "BorderedMatrix",
    "Control",
    "Cox",
    "Density",
    "Family",
    "Finite",
    "Formula",
    "FormulaOption",
    "Gaussian",
    "InputError",
    "Ising",
    "Label",
    "Laplace",
    "Law",
    "LogIntegral",
    "Minimum",
    "Mixture",
    "Model",
    "MultivariateNormal",
    "Normal",
    "Option",
    "Parameter",
    "Poisson",
    "Quantity",
    "ReplicaMatrix",
    "Replicated",
    "Root",
    "Spins",
    "Student",
    "SymrepError",
    "System",
    "Table",
    "Transformed",
    "Uniform",
    "UnsolvedError",
    "fit_cox",
    "fit_glm",
    "fit_ising",
    "positive_definite",
    "replica_limit",
    "replicated_average",
    "replicated_integral",
    "replicated_sum",
    "symmetric",
    "vector",
    "zero_temperature",
]

# Each name is imported on first use: SymPy, pandas and numba take half a second each.
_HOMES = {
    "errors": ("InputError", "SymrepError", "UnsolvedError"),
    "study.model": ("Model",),
    "inference.cox.fit": ("fit_cox",),
    "inference.glm.fit": ("fit_glm",),
    "inference.ising.fit": ("fit_ising",),
    **{f"models.{word}.model": (name,) for word, (name, _) in BUILT_IN.items()},
    "compiler.formula": ("Formula",),
    "study.campaigns.controls": ("Control",),
    "study.distributions.quantity": ("Quantity",),
    "study.family": ("Family",),
    "study.options": ("FormulaOption", "Option"),
    "study.replicated.model": ("Replicated",),
    "symbolic.system": ("System",),
    "symbolic.vectors": ("MultivariateNormal",),
    "symbolic.matrix_unknowns": ("positive_definite", "symmetric", "vector"),
    "parameters": ("Parameter",),
    "symbolic.derived_laws": ("Label", "Laplace", "Mixture", "Normal", "Student", "Transformed", "Uniform"),
    "symbolic.laws": ("Binomial", "Density", "Finite", "Gaussian", "Law", "Poisson", "Table"),
    "symbolic.nodes": ("Argmin", "Average", "LogIntegral", "Minimum", "Root"),
    "symbolic.replica": ("BorderedMatrix", "ReplicaMatrix"),
    "symbolic.replica_limits": (
        "replica_limit",
        "replicated_average",
        "replicated_integral",
        "replicated_sum",
        "zero_temperature",
    ),
}


def __dir__() -> list[str]:
    return [*(name for names in _HOMES.values() for name in names), "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"symrep.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'symrep' has no attribute {name!r}")
