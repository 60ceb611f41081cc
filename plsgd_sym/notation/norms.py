"""Bars and angle brackets with a subscript, and the functions of a matrix that have names."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from plsgd_sym.notation.tokens import Kind, Scripted, split
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import core, is_capital
from plsgd_sym.terms.tree import Expr, Sort
from plsgd_sym.terms.walk import children, symbols
from plsgd_sym.theory.geometry import DUALS, Geometry

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser

_KINDS: dict[str, t.NormKind] = {"1": "1", "infinity": "∞", "*": "*", "op": "op"}


def marked(parser: Parser, base: Expr, group: Scripted) -> Expr | None:
    """None for a mark that is not known."""
    script = group.sub or []
    mark = "".join(core(atom.value) for atom in script)
    if mark == "F" and (script[0].has_scripts or parser.vocabulary.roles.get((script[0].value, 0)) is Role.MATRIX):
        # As a Fisher matrix is. Of a matrix, it is still the norm of Frobenius.
        is_of_matrices = any(isinstance(x, Expr) and parser.vocabulary.looks(x) is Sort.MATRIX for x in children(base))
        mark = "F" if is_of_matrices else "weights"
    elif any(atom.has_scripts for atom in script):
        mark = "weights"
    if isinstance(base, t.Inner):
        weights = _weights(parser, script)
        return base if mark in ("", "2", "F") else weights and replace(base, right=t.Mul(weights, base.right))
    if not isinstance(base, t.Norm):
        return None if script else base
    is_matrix = parser.vocabulary.looks(base.arg) is Sort.MATRIX
    if is_matrix and base.single_bars and not script:
        # It may be the determinant.
        return None
    if not script and parser.vocabulary.has_general_norm and not base.single_bars and not is_matrix:
        return t.OtherNorm("any", base.arg, span=base.span)
    if script and not base.single_bars and _is_a_random_number(parser, base.arg):
        # It is a norm of its law.
        return None
    if mark in ("", "2", "F"):
        is_flattened = bool(parser.vocabulary.usage.flattened) and parser.vocabulary.looks(base.arg) is Sort.VECTOR
        return replace(base, frobenius=mark == "F" and not is_flattened)
    if mark in _KINDS and (not is_matrix or mark == "op"):
        return t.OtherNorm(_KINDS[mark], base.arg, span=base.span)
    weights = None if is_matrix else _weights(parser, script)
    return weights and t.Operation("weighted norm", (base.arg, weights), span=base.span)


def _is_a_random_number(parser: Parser, term: Expr) -> bool:
    return parser.vocabulary.looks(term) is Sort.REAL and not symbols(term).isdisjoint(parser.vocabulary.draws)


def is_weighted_pair(parser: Parser, group: Scripted) -> bool:
    """As `(u, v)_A` is, for a matrix A."""
    is_pair = group.is_(Kind.GROUP, "(") and len(group.sub or ()) == 1 and len(split(group.body, Kind.COMMA)) == 2
    return is_pair and all(x.value in parser.vocabulary.usage.matrices for x in group.sub or ())


def _weights(parser: Parser, script: list[Scripted]) -> Expr | None:
    if not any(atom.kind in (Kind.NAME, Kind.WORD, Kind.GROUP) for atom in script):
        return None
    found = parser.expression(script, script[0])
    return found if parser.vocabulary.looks(found) is Sort.MATRIX else None


def weighting_letters(group: Scripted) -> list[str]:
    """The capital that stands under a norm, as in `‖x‖_A`."""
    last = group.sub[-1] if group.sub and group.is_(Kind.GROUP, "‖") else None
    is_weight = last and last.kind is Kind.NAME and is_capital(last.value) and "mathcal" not in last.value
    return [last.value] if last and is_weight and core(last.value) != "F" else []


def named(parser: Parser, atoms: list[Scripted]) -> Geometry | None:
    """By `‖·‖` with any subscript, or by `ℓ_1`."""
    if len(atoms) != 1 or not (atoms[0].is_(Kind.GROUP, "‖") or core(atoms[0].value) in (r"\ell", "l")):
        return None
    match marked(parser, t.Norm(t.ZeroVector()), atoms[0]):
        case t.Norm():
            return Geometry()
        case t.OtherNorm(kind) if kind in DUALS:
            return Geometry(kind)
        case t.Operation(_, (_, weights)):
            return Geometry(weights=weights)
    return None
