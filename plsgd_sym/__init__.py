"""Checks convergence proofs in optimisation."""
