"""The errors that symrep raises on purpose. Each carries one message that names the cause."""


class SymrepError(Exception):
    """Base of the errors below."""


class InputError(SymrepError, ValueError):
    """A formula, parameter, option or table cannot be used as given."""


class UnsolvedError(SymrepError, ArithmeticError):
    """The input is valid, but no answer exists or none could be resolved to the tolerance."""
