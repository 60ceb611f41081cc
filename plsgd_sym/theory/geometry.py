"""Membership of a class in another geometry, or only on a region, as the inequalities that define it there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import spell, word_label
from plsgd_sym.terms.tree import Expr, Fn, N, Prop, Sort, Var
from plsgd_sym.terms.walk import free, fresh, kinds, map_children, symbols
from plsgd_sym.theory.classes import CLASSES, INEQUALITIES
from plsgd_sym.theory.entry import Operand

DUALS: dict[t.NormKind, t.NormKind] = {"any": "*", "*": "any", "1": "∞", "∞": "1"}
# Beside the definition, what holds of the class in any norm.
_ALSO = {"smooth": ("smooth_below", "lipschitz_gradient"), "Lipschitz": ("lipschitz",)}


@dataclass(frozen=True)
class Geometry:
    """At most one of the first three is set."""

    norm: t.NormKind | None = None
    # The matrix of a weighted norm.
    weights: Expr | None = None
    # Half a squared distance gives way to the Bregman divergence of this function: Lu, Freund and Nesterov, 2018.
    reference: Fn | None = None
    # What it takes for a point to lie in the region.
    inside: Callable[[Expr], Prop] | None = None
    # The curvature is bounded from above, and perhaps not from below.
    is_one_sided: bool = False


def bregman(reference: Fn, x: Expr, y: Expr) -> Expr:
    return t.Apply(reference, x) - t.Apply(reference, y) - t.Inner(t.Grad(reference, y), x - y)


def restated(stated: h.Property, geometry: Geometry) -> Iterator[h.Hypothesis]:
    entry = CLASSES[stated.kind]
    if geometry == Geometry() or not entry.definition or not (entry.constant or geometry.inside):
        yield stated
        return
    if stated.constant:
        yield h.Assumption(stated.forall, t.Rel(">=" if geometry.reference else ">", stated.constant, t.ZERO))
    if "convex" in entry.implies and not geometry.inside and not geometry.reference:
        yield h.Property(stated.forall, stated.fn, "convex")
    region = geometry.inside and geometry.inside(t.ZeroVector())
    taken = symbols(stated).union(*(symbols(x) for x in (region, geometry.weights, geometry.reference) if x))
    is_bare = geometry.reference or geometry.is_one_sided
    for name in (entry.definition, *(() if is_bare else _ALSO.get(stated.kind, ()))):
        inequality = INEQUALITIES[name]
        if Operand.MINIMIZER in inequality.sites or (geometry.reference and len(inequality.sites) != 2):
            continue
        points = [fresh(Var(letter, Sort.VECTOR), taken) for letter in "xy"[: len(inequality.sites)]]
        slopes = [t.Grad(stated.fn, points[0])] * (inequality.sites[0] is Operand.SLOPE)
        constants = [stated.constant] if stated.constant else []
        said = _measured(inequality.formula(stated.fn, *constants, points[0], *slopes, *points[1:]), geometry, points)
        guards = [geometry.inside(point) for point in points if geometry.inside]
        # The quadratic bounds come from the gradient along a segment, which must not leave the region.
        is_integrated = stated.kind == "smooth" and name != entry.criterion and not geometry.reference
        if (convexity := _convex_if(guards[0], points[0]) if guards and is_integrated else []) is not None:
            yield h.Assumption((*stated.forall, *points), h.implication([*convexity, *guards], said))


def lipschitz_map(
    forall: tuple[Var, ...], fn: Fn, constant: Expr, geometry: Geometry, values: Sort = Sort.VECTOR
) -> h.Assumption:
    """The class `Lipschitz` is one of functions, so for a map its inequality is stated."""
    inside = [geometry.inside] if geometry.inside else []
    taken = symbols(t.MapApply(fn, constant)).union(*(symbols(test(t.ZeroVector())) for test in inside))
    x, y = (fresh(Var(name, Sort.VECTOR), taken) for name in "xy")
    change = t.MapApply(fn, x, values) - t.MapApply(fn, y, values)
    bound = t.Rel(
        "<=", t.OtherNorm("op", change) if values is Sort.MATRIX else t.Norm(change), constant * t.Norm(x - y)
    )
    guards = [test(point) for test in inside for point in (x, y)]
    return h.Assumption((*forall, x, y), h.implication(guards, bound))


def _convex_if(inside: Prop, point: Var) -> list[Prop] | None:
    """What makes a region convex, or None if nothing that can be said does."""
    match inside:
        case t.Member(_, region):
            return [t.InClass(region, h.CONVEX_SET)]
        case t.Rel("<=" | "<", small, large) if point not in free(large):
            match small.base if isinstance(small, t.Pow) and small.exponent == t.TWO else small:
                case t.Norm(offset) | t.OtherNorm(_, offset) | t.Operation("weighted norm", (offset, _)):
                    is_centred = isinstance(offset, t.Sub) and offset.left == point and point not in free(offset.right)
                    return [] if offset == point or is_centred else None
                case t.Apply(fn, at) if at == point and isinstance(small, t.Apply):
                    return [t.InClass(fn, "convex")]
    return None


def _measured(node: N, geometry: Geometry, points: Sequence[Var]) -> N:
    """Gradients are measured in the dual norm. A norm within a constant or an index stays as it was written."""
    match node:
        case _ if free(node).isdisjoint(points):
            return node
        case t.Pow(t.Norm(t.Sub(x, y)), t.TWO) if geometry.reference:
            return t.TWO * bregman(geometry.reference, x, y)  # type: ignore[return-value]
        case t.Norm(vector) if geometry.norm:
            return t.OtherNorm(DUALS[geometry.norm] if t.Grad in kinds(vector) else geometry.norm, vector)  # type: ignore[return-value]
        case t.Norm(vector) if geometry.weights:
            matrix = t.Pow(geometry.weights, -t.ONE) if t.Grad in kinds(vector) else geometry.weights
            return t.Operation("weighted norm", (vector, matrix))  # type: ignore[return-value]
    return map_children(node, lambda child: _measured(child, geometry, points))


_SOME_SUBGRADIENT = word_label("sub")


def some_subgradient(fn: Fn) -> Fn:
    """A map that picks one at each point."""
    return Fn(spell(fn.name, 0, _SOME_SUBGRADIENT))


def picks_subgradients(selection: Fn) -> Iterator[h.Hypothesis]:
    fn, x, y = Fn(selection.name.partition("^")[0]), Var("x", Sort.VECTOR), Var("y", Sort.VECTOR)
    if selection == some_subgradient(fn):
        yield h.Assumption((x, y), INEQUALITIES["above_tangent"].formula(fn, x, t.MapApply(selection, x), y))
