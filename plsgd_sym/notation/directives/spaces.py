"""Directives about the space: its norm, its basis, regions of it, and matrices on it."""

from collections.abc import Iterator
from typing import cast

from plsgd_sym.notation import binders, regions
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.grammar import DirectiveSentence
from plsgd_sym.notation.directives.parts import Subject, named_as, variable
from plsgd_sym.notation.directives.subjects import atoms_of, faulty, ranging, subject
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.relations import Link, letters
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import Kind, Scripted
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Fn, Rel, Sort, Var
from plsgd_sym.terms.walk import symbol
from plsgd_sym.theory.coordinates import orthonormal


def state_norm(stating: Stating, sentence: DirectiveSentence) -> None:
    for group, mark, spelling in (("subjects", [], r"\|\cdot\|"), ("dual", ["*"], r"\|\cdot\|_*")):
        for cut in sentence.within(group):
            bars, *others = atoms_of(cut)
            if others or not bars.is_(Kind.GROUP, "‖") or bars.sup or [x.value for x in bars.sub or ()] != mark:
                raise faulty(cut, f"`{spelling}` belongs here")
    stating.scope.vocabulary.has_general_norm = True


def state_basis(stating: Stating, who: Subject, cut: Cut, space: list[Scripted]) -> None:
    vocabulary = stating.scope.vocabulary
    is_space = len(space) == 1 and binders.is_space(space[0])
    dimension = Parser(cut.places, vocabulary).index(space[0].sup or [], space[0]) if is_space else None
    if not dimension:
        raise faulty(cut, r"a space belongs here, such as `\mathbb{R}^d`")
    vector = variable(stating, who, Role.VECTOR)
    if len(vector.index) != 1:
        raise faulty(who[0], "a symbol with one index belongs here, as in `e_j`")
    vocabulary.basis = vector.name
    for stated in orthonormal(vector.name, dimension):
        stating.state(stated)


def state_region(stating: Stating, cut: Cut, link: Link) -> bool:
    """Names a ball, or the set `{x : …}`. False for any other link."""
    vocabulary, names, value = stating.scope.vocabulary, letters(link.left.atoms), link.right.atoms
    if link.sign.value not in ("=", *DEFINING) or len(names) != 1:
        return False
    parser, point = Parser(cut.places, vocabulary), t.ZeroVector()
    ball = regions.ball(parser, value)
    # `B(x, y)` of two points is some function.
    is_region = vocabulary.looks(ball[1]) is not Sort.VECTOR if ball else regions.condition_of(value)
    inside = regions.region(parser, value) if is_region else None
    if not inside or (ball and (value[0].value, 1) in vocabulary.callables):
        return False
    vocabulary.usage.regions.setdefault(resolve(names[0], vocabulary, {}).symbol, (cut.places, names[0], value))
    known = regions.region(parser, names)
    if not known or known(point) != inside(point):
        raise faulty(cut, "this letter names another set in the document; use a new one")
    return True


def state_symmetric(stating: Stating, who: Subject, words: str) -> None:
    matrix = variable(stating, who, Role.MATRIX)
    for stated in symmetric(ranging(matrix, stating.scope, draws_too=True), matrix, words):
        stating.state(stated)


def symmetric(forall: tuple[Var, ...], matrix: t.Expr, words: str) -> Iterator[h.Hypothesis]:
    """The `words` may add that it is positive definite or semidefinite."""
    yield h.Assumption(forall, t.symmetric(matrix))
    if "definite" in words:
        yield h.Assumption(forall, Rel(">=" if "semi" in words else ">", matrix, t.zero_like(matrix), of_matrices=True))


def state_jacobian(stating: Stating, who: Subject, of: tuple[Cut, list[Scripted]]) -> None:
    fn = named_as(stating, of, Role.MAP)
    name = cast(Fn, subject(*who, stating.scope, Role.MATRIX_MAP, stating.guessed))
    if name.index or fn.index or symbol(name) == symbol(fn):
        raise faulty(who[0], "a map and its Jacobian need two letters, with no index")
    for stated in jacobian(name, fn):
        stating.state(stated)


def jacobian(name: Fn, fn: Fn) -> Iterator[h.Hypothesis]:
    point = Var("x", Sort.VECTOR)
    yield h.Definition((point,), t.MapApply(name, point, Sort.MATRIX), t.Jacobian(fn, False, point))
    yield h.Property((), fn, "differentiable")
