"""The axioms: a file for each class of functions or kind of operator. Importing one adds its rules to the table."""

from plsgd_sym.kernel.axioms import convex, growth, minima, norms, numbers, ranges, sampling, sets, smooth

__all__ = ["convex", "growth", "minima", "norms", "numbers", "ranges", "sampling", "sets", "smooth"]
