"""Every name that a generated kernel may use."""

from math import acosh, asinh, atan, atanh, cos, cosh, erf, erfc, inf, lgamma, nan, pi, sin, sinh, sqrt, tan
from math import pow as power

from numpy import euler_gamma

from symrep.numeric.adaptive import finish_terms, judge_features, judge_terms
from symrep.numeric.elementary import exp, expm1, log, log1p, where
from symrep.numeric.joint_roots import advance_joint, begin_joint, finish_joint
from symrep.numeric.layout import FARTHEST_KINK, TINY
from symrep.numeric.panels import begin_panels, next_panels
from symrep.numeric.quadrature import (
    ball_rule,
    counting_rule,
    focused_rule,
    gaussian_rule,
    interval_rule,
    log_poisson,
    poisson_rule,
    split_gaussian_rule,
)
from symrep.numeric.roots import MAX_STEPS, ROUNDING, advance_root, begin_root, confined, found_root, inside
from symrep.numeric.special import (
    erfc_decay,
    erfc_excess,
    lambert_w,
    log_cosh,
    log_erfc,
    sigmoid,
    softplus,
    tanh,
    upper_tail,
    wright_omega,
)
