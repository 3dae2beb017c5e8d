"""A law as the user typed it. The one text serves the theory, the checks of a point and the simulator."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from symrep.compiler.formula import as_text
from symrep.compiler.kernels import Kernel, RowKernel
from symrep.compiler.sampler import Sampler
from symrep.errors import InputError
from symrep.numeric import surveys
from symrep.numeric.sampling import Size
from symrep.parameters import Parameter, signed

if TYPE_CHECKING:
    from symrep.symbolic.laws import Law

_SURVEYS = "symrep.symbolic.law_surveys"
_FARTHER = 3  # times as far as a survey: about as far as the finest quadrature reaches
_FAULTS = {
    surveys.UNDEFINED: "a formula in it is undefined",
    surveys.NO_SIZE: "its mean square is 0 or infinite",
}


class TypedLaw:
    """The law of a value, perhaps `given` a variable. Other names are parameters, which `signs` may make "positive"
    or "nonnegative". `role` is what messages call it.
    """

    def __init__(
        self, law: Any, role: str, given: str | None = None, signs: Mapping[str, str] | None = None
    ) -> None:
        if type(law).__module__.startswith(("scipy.", "sympy.stats")):
            raise InputError(
                f"the {role} cannot be a law of SciPy's or of sympy.stats: write it as text or with symrep's own, "
                f'such as "Normal({given or 0}, 1)", or Density(pdf, x, low, high) for any density'
            )
        self.text, self.role, self.given, self._signs = as_text(law), role, given, dict(signs or {})
        self._arguments = (self.text, given, tuple(sorted(self._signs.items())))
        self._sampler = Sampler.of(f"{_SURVEYS}:with_facts", *self._arguments)
        self.survey_kernel = RowKernel.of(f"{_SURVEYS}:survey", *self._arguments, is_adaptive=not given)
        self._surveys = functools.lru_cache(maxsize=4096)(self._new_survey)

    def __reduce__(self) -> tuple[Any, ...]:
        return TypedLaw, (self.text, self.role, self.given, self._signs)

    def __repr__(self) -> str:
        return f"TypedLaw{self._arguments!r}"

    @property
    def law(self) -> Law:
        from symrep.symbolic.typed_laws import read_law

        return read_law(*self._arguments)

    @property
    def kernels(self) -> dict[str, Kernel]:
        return {"sampler": self._sampler.kernel, "survey": self.survey_kernel.kernel}

    @property
    def _facts(self) -> dict[str, Any]:
        return self._sampler.kernel.spec

    @functools.cached_property
    def parameters(self) -> list[Parameter]:
        signs = self._facts["signs"]
        return [signed(x, f"a parameter of the {self.role}", signs[x]) for x in signs if x != self.given]

    @property
    def is_short_form(self) -> bool:
        """Whether a model has stated it, with ranges for its parameters within which it is valid."""
        return bool(self._signs)

    def depends_on(self, name: str) -> bool:
        return name in self._facts["signs"]

    @property
    def is_binary(self) -> bool:
        """Whether its only values are +1 and -1."""
        return self._facts["is_binary"]

    @property
    def is_count(self) -> bool:
        return self._facts["is_count"]

    @property
    def is_additive(self) -> bool:
        """Whether it is that of the given variable plus a noise that is independent of that."""
        return self._facts["is_additive"]

    @property
    def is_heavy(self) -> bool:
        """Whether it holds a law whose tails are known to fall as a power."""
        return self._facts["is_heavy"]

    def sample(self, rng: np.random.Generator, size: Size, values: Mapping[str, Any]) -> np.ndarray:
        return self._sampler.sample(rng, size, **{name: values[name] for name in self._facts["signs"]})

    def survey(self, values: Mapping[str, float], centre: float = 0.0, deviation: float = 0.0) -> np.ndarray:
        """The vector of `numeric.surveys`, if the given variable is normal with this mean and standard deviation."""
        return self._surveys(
            tuple(float(values[x.name]) for x in self.parameters), float(centre), float(deviation)
        )

    def check(self, values: Mapping[str, float], centre: float = 0.0, deviation: float = 0.0) -> None:
        """Raise InputError if the law is invalid at these values."""
        if fault := self._fault(values, centre, deviation):
            raise InputError(fault)

    @np.errstate(all="ignore")
    def flaw(self, values: Mapping[str, float], centre: float, deviation: float) -> str:
        """What a closer look finds wrong with a law that has passed `check`, or "". It is for unsolved points."""
        if fault := self._fault(values, centre, _FARTHER * deviation):
            return fault
        found = RowKernel.of(f"{_SURVEYS}:suspects", *self._arguments, is_adaptive=True)(values, centre)
        if not np.isfinite(found.pop("mass")):
            return f"the {self.role} {self.text} cannot be normalised: no finite integral of its density was found"
        for place in (x for x in found.values() if abs(x - centre) < surveys.DEVIATIONS * deviation):
            near, far = (self.survey(values, place + gap * deviation) for gap in (1e-12, 1e-3))
            if _reach(near) > 100 * _reach(far) + deviation:
                return (
                    f"the {self.role} {self.text} has a pole at {self.given}={place + 0.0:.4g}, "
                    "so its values have heavy tails"
                )
        return ""

    def _fault(self, values: Mapping[str, float], centre: float, deviation: float) -> str:
        survey = self.survey(values, centre, deviation)
        if not (fault := int(survey[surveys.FAULT])):
            return ""
        where = {x.name: values[x.name] for x in self.parameters}
        if self.given and survey[surveys.FAULTY_AT] != centre:
            where[self.given] = survey[surveys.FAULTY_AT]
        at = ", ".join(f"{name}={value:.4g}" for name, value in where.items())
        cause = _FAULTS.get(fault) or self._facts["faults"][fault - 1]
        return f"the {self.role} {self.text} is invalid{f' at {at}' * bool(at)}: {cause}"

    def _new_survey(self, values: tuple[float, ...], centre: float, deviation: float) -> np.ndarray:
        point = dict(zip((x.name for x in self.parameters), values, strict=True))
        rows, survey = self.survey_kernel.bind(point), np.zeros(surveys.SURVEY_SIZE)
        with np.errstate(all="ignore"):
            if self.given:
                surveys.take_survey(rows, centre, deviation, survey)
            else:
                surveys.survey_prior(rows, survey)
        return survey


def _reach(survey: np.ndarray) -> float:
    return float(abs(survey[[surveys.LOWEST, surveys.HIGHEST]]).max())
