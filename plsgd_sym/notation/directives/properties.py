"""`assume f is L-smooth`: the classes of a function or map, in which norm, relative to what, and where."""

import re
from dataclasses import replace

from plsgd_sym.notation import norms, regions
from plsgd_sym.notation.binders import is_space
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.grammar import PROPERTIES, DirectiveSentence
from plsgd_sym.notation.directives.parts import Subject, expression, named_as, variable
from plsgd_sym.notation.directives.subjects import atoms_of, faulty, ranging
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.tokens import Kind
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.walk import symbol
from plsgd_sym.theory.classes import CLASSES
from plsgd_sym.theory.geometry import Geometry, lipschitz_map, restated

_OWN_WORDS = "state what holds with `assume for all`"


def state_properties(stating: Stating, who: Subject, sentence: DirectiveSentence) -> None:
    cut, atom = who
    vocabulary, constants = stating.scope.vocabulary, iter(sentence.within("properties"))
    stated = re.finditer("|".join(f"({pattern})" for pattern in PROPERTIES.values()), sentence.word("properties"))
    kinds = [list(PROPERTIES)[(found.lastindex or 1) - 1] for found in stated]
    is_map = vocabulary.roles.get(resolve(atom, vocabulary, {}).symbol) is Role.MAP
    is_map |= any(CLASSES[kind].of == "map" for kind in kinds)
    fn = named_as(stating, (cut, [atom]), Role.MAP if is_map else Role.FUNCTION)
    vocabulary.roles |= {symbol(var): Role.NATURAL for var in index_letters(fn) if symbol(var) not in vocabulary.roles}
    forall, geometry = ranging(fn, stating.scope, draws_too=True), _geometry(stating, sentence)
    for kind in kinds:
        formula = next(constants) if CLASSES[kind].constant else None
        constant = expression(stating, formula, atoms_of(formula)) if formula else None
        if is_map and kind in ("Lipschitz", "co-coercive") and replace(geometry, inside=None) != Geometry():
            # Its values could be measured in the norm or in its dual.
            raise faulty(cut, f"a map is {kind} only in the Euclidean norm; {_OWN_WORDS}")
        if is_map and geometry.reference:
            raise faulty(cut, f"a map is not {kind} relative to a function; {_OWN_WORDS}")
        if is_map == (CLASSES[kind].of == "map"):
            _state_class(stating, cut, h.Property(forall, fn, kind, constant), geometry)
        elif kind == "Lipschitz" and constant:
            stating.state(h.Assumption(ranging(constant, stating.scope), t.Rel(">", constant, t.ZERO)))
            stating.state(lipschitz_map(forall, fn, constant, geometry))
        else:
            raise faulty(cut, f"a map cannot be {kind}; {_OWN_WORDS}", "sort-clash")


def _geometry(stating: Stating, sentence: DirectiveSentence) -> Geometry:
    vocabulary = stating.scope.vocabulary
    geometry = Geometry("any" if vocabulary.has_general_norm else None)
    for cut in sentence.within("reference"):
        geometry = Geometry(reference=named_as(stating, (cut, atoms_of(cut)), Role.FUNCTION))
    for cut in sentence.within("norm"):
        geometry = _measured_by(stating, cut)
    for cut in sentence.within("region"):
        atoms = atoms_of(cut)
        inside = regions.region(Parser(cut.places, vocabulary), atoms)
        if not inside and not (len(atoms) == 1 and is_space(atoms[0])):
            raise faulty(cut, r"a set belongs here: one that is declared, `B(x_0, R)`, or `\{x : f(x) \le c\}`")
        geometry = replace(geometry, inside=inside)
    return geometry


def _measured_by(stating: Stating, cut: Cut) -> Geometry:
    vocabulary, atoms = stating.scope.vocabulary, atoms_of(cut)
    if found := norms.named(Parser(cut.places, vocabulary), atoms):
        return found
    named = resolve(atoms[0], vocabulary, {}).symbol if len(atoms) == 1 and atoms[0].kind is Kind.NAME else None
    if not named or vocabulary.roles.get(named) is not Role.MATRIX:
        raise faulty(cut, r"a norm belongs here, such as `\|\cdot\|_1`, or a matrix that is declared")
    return Geometry(weights=variable(stating, (cut, atoms[0]), Role.MATRIX))


def _state_class(stating: Stating, cut: Cut, known: h.Property, geometry: Geometry) -> None:
    if known.kind == "quasar-convex" and not geometry.inside and not geometry.reference:
        # No norm is in its inequality.
        geometry = Geometry()
    found = list(restated(known, geometry))
    has_inequality = any(len(x.forall) > len(known.forall) for x in found)
    is_unchanged = found == [known] and (not geometry.inside or known.kind == "differentiable")
    if not has_inequality and not is_unchanged:
        where = "relative to a function" if geometry.reference else "on a set"
        raise faulty(cut, f"`{known.kind}` has no meaning here {where}; {_OWN_WORDS}")
    for stated in found:
        stating.state(stated)
