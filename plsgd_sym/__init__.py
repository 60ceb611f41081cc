"""Checks convergence proofs in optimisation."""

import sys
from types import ModuleType

from plsgd_sym.api import check, constants, report
from plsgd_sym.errors import InputError
from plsgd_sym.result import ClaimResult, Edit, Finding, Fix, Result
from plsgd_sym.version import __version__

__all__ = [
    "ClaimResult",
    "Edit",
    "Finding",
    "Fix",
    "InputError",
    "Result",
    "__version__",
    "check",
    "constants",
    "report",
]


class _Package(ModuleType):
    """Importing a submodule binds its name here, which must not hide the function of the same name."""

    def __setattr__(self, name: str, value: object) -> None:
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
