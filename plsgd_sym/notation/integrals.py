"""Integrals over a finite interval."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from plsgd_sym.notation import binders
from plsgd_sym.notation.runs import Factor, Run
from plsgd_sym.notation.tokens import Kind, Scripted, walk
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import INTEGRATED, found, is_opaque
from plsgd_sym.terms.names import core, spell
from plsgd_sym.terms.tree import Sort, Var
from plsgd_sym.terms.walk import free, replaced
from plsgd_sym.theory.integrals import integral

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser


def over_interval(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    """None unless it has both limits and ends in `dt`."""
    end = binders.unknown_reach(atom, run)
    *integrand, d, letter = [atom, atom, *run.atoms[run.position : end]][-max(end - run.position, 2) :]
    is_closed = core(d.value) == "d" and letter.kind is Kind.NAME and not (d.has_scripts or letter.has_scripts)
    if not (integrand and is_closed and atom.sub and atom.sup and parser.vocabulary.is_loose):
        return None
    if any(inner.is_(Kind.NAME, letter.value) for x in walk(integrand) for inner in walk(x.sub or [])):
        # An index is a natural number here, so `x_t` would not move with t.
        return None
    low, high = parser.expression(atom.sub, atom), parser.expression(atom.sup, atom)
    if is_opaque(high - low):
        return None
    var = Var(spell(letter.value, 0, INTEGRATED), Sort.REAL)
    with parser.binding(var.name, var.sort):
        body = parser.expression(_renamed(integrand, letter.value, var.name), atom)
    if any(not x.given and var in free(x) for x in found(t.Expect, body)):
        # An integral is read as a mean, over which that expectation would average too.
        return None
    run.take_until(end)
    if (low, high) != (t.ZERO, t.ONE):
        body = (high - low) * replaced(body, var, low + (high - low) * var)
    return Factor(replace(integral(body, var), span=parser.span(atom.start, run.end)), atom.start, run.end)


def _renamed(atoms: list[Scripted], old: str, new: str) -> list[Scripted]:
    """The same letter may count steps elsewhere."""
    return [
        replace(
            x,
            value=new if x.is_(Kind.NAME, old) and not x.sub else x.value,
            body=_renamed(x.body, old, new),
            second=_renamed(x.second, old, new),
            sup=x.sup and _renamed(x.sup, old, new),
        )
        for x in atoms
    ]
