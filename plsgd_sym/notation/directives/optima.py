"""Points and numbers that an optimisation problem defines: `argmin` of an expression, and the largest value of one."""

from dataclasses import dataclass, replace

from plsgd_sym.notation import calls
from plsgd_sym.notation.directives.assumptions import Stating, state_quantified
from plsgd_sym.notation.directives.subjects import faulty
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.readings import FormulaSetting
from plsgd_sym.notation.relations import Link, is_whole_space, letters
from plsgd_sym.notation.runs import is_sign
from plsgd_sym.notation.statements import Chain, Side
from plsgd_sym.notation.tokens import Kind, Scripted, split
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import subjects
from plsgd_sym.terms.hypotheses import implication
from plsgd_sym.terms.names import as_word, spell, word_label
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import Expr, Sort, Var
from plsgd_sym.terms.walk import free, shifted

_LARGEST = ("max", "a supremum")


@dataclass(frozen=True)
class PosedProblem:
    """`argmin_{x ∈ C} body`, or `max_{x, y ∈ C} body`."""

    word: str
    letters: list[Scripted]
    # Empty for the whole space.
    region: list[Scripted]
    body: list[Scripted]


def problem(atoms: list[Scripted]) -> PosedProblem | None:
    heads = [atom for atom in atoms[: 1 + (atoms[0].value == "arg")] if atom.kind is Kind.WORD]
    word, body = "".join(atom.value for atom in heads), atoms[len(heads) :]
    script = next((atom.sub for atom in heads if atom.sub), [])
    limits = split(script, Kind.RELATION)
    signs = [atom.value for atom in script if atom.kind is Kind.RELATION]
    if (
        word not in ("argmin", "argmax", *_LARGEST)
        or not body
        or signs not in ([], ["in"])
        or any(x.sup for x in heads)
    ):
        return None
    if len(body) == 1 and body[0].is_(Kind.GROUP, "(", "[", "{") and not body[0].has_scripts:
        # As in `argmin {φ(x) : x ∈ C}`.
        inside, *rest = split(body[0].body, Kind.COLON)
        if rest and (script or [atom.value for atom in rest[0] if atom.kind is Kind.RELATION] != ["in"]):
            return None
        body, limits = inside, split(rest[0], Kind.RELATION) if rest else limits
    if not body:
        return None
    region = limits[1] if len(limits) == 2 and not is_whole_space(limits[1]) else []
    return PosedProblem(word, letters(limits[0]), region, body)


def state_argmin(stating: Stating, cut: Cut, point: Var, posed: PosedProblem) -> h.Minimizer | h.Definition:
    """The objective gets a name, and one member for each index of the point."""
    if len(posed.letters) != 1 or posed.letters[0].has_scripts:
        raise faulty(cut, "one letter belongs under `argmin`")
    [variable], body = _read(stating, cut, posed)
    forall = tuple(index_letters(point))
    match body, _region(stating, cut, posed):
        case t.Norm(t.Sub(a, b)), t.Fn() as region if posed.word == "argmin" and variable in (a, b):
            if variable not in free(other := b if a == variable else a):
                return h.Definition(forall, point, t.Proj(region, other))
    objective, minimizer = least(
        point, variable, body if posed.word == "argmin" else t.Neg(body), _region(stating, cut, posed)
    )
    stating.state(objective)
    return minimizer


def least(point: Var, variable: Var, value: Expr, region: t.Fn | None) -> tuple[h.Definition, h.Minimizer]:
    forall = tuple(index_letters(point))
    objective = t.Fn(spell(r"\varphi", 0, word_label(_word(point))), forall)
    return h.Definition((*forall, variable), t.Apply(objective, variable), value), h.Minimizer(
        forall, point, objective, region
    )


def _word(point: Var) -> str:
    return "for" + as_word(point.name) + "".join(f"at{as_word(plain(x))}" for x in point.index if not _is_a_step(x))


def _is_a_step(index: Expr) -> bool:
    return (form := shifted(index)) is not None and form[0] is not None


def state_largest(stating: Stating, cut: Cut, link: Link, posed: PosedProblem) -> bool:
    """Only that it is an upper bound. False unless it is taken over points."""
    vocabulary = stating.scope.vocabulary
    if (
        not posed.letters
        or not link.left.atoms
        or any(vocabulary.leans((x.value, 0)) is not Sort.VECTOR for x in posed.letters)
    ):
        return False
    points, body = _read(stating, cut, posed)
    _, name = _read(stating, cut, replace(posed, letters=[], body=link.left.atoms))
    region = _region(stating, cut, posed)
    guards = [t.Member(point, region) for point in points if region]
    state_quantified(stating, implication(guards, t.Rel("<=", body, name)), {point.name for point in points})
    vocabulary.usage.suprema.update(subjects(name) if link.sign.value != ">=" else ())
    return True


def state_bound(stating: Stating, cut: Cut, link: Link) -> bool:
    """`sup_x a(x) ≤ b` as a bound at each point. False for any other link."""
    posed = problem(link.left.atoms) if link.sign.value == "<=" and link.left.atoms else None
    if not posed or posed.word not in _LARGEST or link.chain.conditions or any(map(is_sign, posed.body)):
        return False
    turned = Chain([link.right, link.left], [replace(link.sign, value=">=")])
    return state_largest(stating, cut, Link(turned, 0), posed)


def _read(stating: Stating, cut: Cut, posed: PosedProblem) -> tuple[list[Var], Expr]:
    points = [Var(stating.name(atom), Sort.VECTOR) for atom in posed.letters]
    side = Side(posed.body, posed.body[0].start, posed.body[-1].end)
    link = Link(Chain([side, side], [Scripted(Kind.RELATION, "<=", side.start, side.end)]), 0)
    [order, *others] = stating.read(cut, link, FormulaSetting({point.name: point.sort for point in points}))[
        0
    ].conclusions
    if others or not isinstance(order, t.Rel):
        raise faulty(cut, "one expression, whose value is a number, belongs here")
    return points, order.left


def _region(stating: Stating, cut: Cut, posed: PosedProblem) -> t.Fn | None:
    region = calls.set_named(Parser(cut.places, stating.scope.vocabulary), posed.region)
    if posed.region and not region:
        raise faulty(cut, "this set is not declared; write `let $C$ be a closed convex set` first")
    return region
