"""The formulas in a directive's sentence, read as a variable, a name, an expression or a draw."""

from dataclasses import replace
from typing import cast

from plsgd_sym.notation import calls
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.subjects import faulty, subject
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.readings import FormulaSetting
from plsgd_sym.notation.relations import Link
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.statements import Chain, Side
from plsgd_sym.notation.tokens import Kind, Scripted
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Expr, Sort
from plsgd_sym.terms.walk import fresh, symbol, symbols

Subject = tuple[Cut, Scripted]


def variable(stating: Stating, who: Subject, role: Role) -> t.Var:
    return cast(t.Var, subject(*who, stating.scope, role, stating.guessed))


def named_as(stating: Stating, part: tuple[Cut, list[Scripted]], role: Role) -> t.Fn:
    cut, atoms = part
    if len(atoms) != 1 or atoms[0].kind is not Kind.NAME:
        raise faulty(cut, f"the name of {role.value} belongs here; define it with `let` first")
    if role is Role.SET and not calls.set_named(Parser(cut.places, stating.scope.vocabulary), atoms):
        raise faulty(cut, "this set is not declared; write `let $C$ be a closed convex set` first")
    named = resolve(atoms[0], stating.scope.vocabulary, {}).symbol
    if stating.scope.vocabulary.roles.get(named, role) is not role and named in stating.scope.vocabulary.declared:
        raise faulty(
            cut, f"this is declared as {stating.scope.vocabulary.roles[named].value}, not {role.value}", "sort-clash"
        )
    if named in stating.scope.vocabulary.parameters:
        raise faulty(cut, "only a function of one vector can have such properties", "sort-clash")
    return cast(t.Fn, subject(cut, atoms[0], stating.scope, role, stating.guessed, for_good=False))


def expression(stating: Stating, cut: Cut, atoms: list[Scripted]) -> Expr:
    if not atoms:
        raise faulty(cut, "an expression is missing")
    side = Side(atoms, atoms[0].start, atoms[-1].end)
    link = Link(Chain([side, side], [Scripted(Kind.RELATION, "=", side.start, side.end)]), 0)
    [equation, *others] = stating.read(cut, link, FormulaSetting())[0].conclusions
    if others or not isinstance(equation, t.Rel):
        raise faulty(cut, "one expression belongs here")
    return equation.left


def drawn(stating: Stating, who: Subject, role: Role) -> t.Var:
    vocabulary, named = stating.scope.vocabulary, resolve(who[1], stating.scope.vocabulary, {})
    if named.power:
        vocabulary.styles[named.name, len(named.index) + 1] = "^"
    draw = variable(stating, who, role)
    # `i_{k,1}` and `i_{k,2}` are members of one batch.
    member = fresh(t.Var("b", Sort.NATURAL), symbols(draw))
    draw = replace(draw, index=(*draw.index[:1], *(member if isinstance(i, t.Num) else i for i in draw.index[1:])))
    if len(set(draw.index)) < len(draw.index) or not all(isinstance(i, t.Var) and not i.index for i in draw.index):
        raise faulty(who[0], "the indices of a draw must be distinct letters, as in `i_k` or `i_{k,b}`")
    vocabulary.draws.add(symbol(draw))
    return draw
