"""Functions that are given by a formula: means of a family, and gradients."""

from collections.abc import Sequence
from dataclasses import replace

from plsgd_sym.kernel.frame import Frame
from plsgd_sym.kernel.rules import Inference, Rejected, insist, rule
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import over_range
from plsgd_sym.terms.hypotheses import Definition, implication
from plsgd_sym.terms.tree import Add, Apply, Big, Expr, Fn, Grad, InClass, Inner, Mul, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import free, is_integer, kinds, symbols, term_at

POINT = Var("x", Sort.VECTOR)


def as_mean(definition: Definition) -> Big | None:
    """The sum in `f(x) = (1/m) Σ f_i(x)`, where it runs from 1 to m."""
    match definition.target, definition.value:
        case Apply(Fn(index=()), point), (Mul(t.Div(t.ONE, count), Big() as big) | t.Div(Big() as big, count)):
            is_general = definition.forall == (point,) and not definition.where and point not in free(count)
            is_general &= point.sort is Sort.VECTOR and is_integer(count) and big.var not in free(count)
            is_mean = (big.op, big.low, big.high) == ("sum", t.ONE, count) and isinstance(big.body, Apply)
            if is_general and is_mean and isinstance(big.body, Apply):
                return big if (big.body.fn.index, big.body.arg) == ((big.var,), point) else None
    return None


def mean_defined_by(frame: Frame, definition: Definition) -> tuple[Fn, Big]:
    family = as_mean(definition)
    insist(family and frame.cite(definition), "no mean is defined so")
    assert family and isinstance(definition.named, Fn)
    frame.require_defined(family.high)
    return definition.named, family


@rule
def sum_of_members(frame: Frame, definition: Definition, total: Big) -> Inference:
    """The members of a mean, or their gradients, add up to a multiple of the mean's."""
    mean, family = mean_defined_by(frame, definition)
    call, member = total.body, term_at(family, total.var)
    if total.op != "sum" or not isinstance(call, Apply | Grad) or not isinstance(member, Apply):
        raise Rejected("this is no sum of the members")
    is_point = call.arg.sort is Sort.VECTOR and total.var not in free(call.arg)
    insist(call.fn == member.fn and is_point, "this is no sum of the members")
    premises: list[Prop] = [Rel("=", total.low, family.low), Rel("=", total.high, family.high)]
    premises.append(Rel(">=", family.high, family.low))
    if isinstance(call, Grad):
        premises.append(over_range(total.var, total.low, total.high, InClass(call.fn, "differentiable")))
    return Inference(Rel("=", total, family.high * replace(call, fn=mean)), premises)


def formula_of(frame: Frame, definition: Definition, indices: Sequence[Expr]) -> tuple[Fn, Var, Expr, list[Prop]]:
    """A member of a defined function, a new point, its value there, and the premises for that at all points."""
    target = definition.target
    if not frame.cite(definition) or not isinstance(target, Apply) or target.arg not in definition.forall:
        raise Rejected("no function is defined so")
    others = [var for var in definition.forall if var != target.arg]
    insist(len(others) == len(indices) and target.arg.sort is Sort.VECTOR, "a function of a vector is needed")
    point = frame.unused(POINT, definition, *indices)
    assert isinstance(target.arg, Var)
    values = {**dict(zip(others, indices, strict=True)), target.arg: point}
    inside = frame.binding(point)
    fn, body = inside.instantiate(target.fn, values), inside.instantiate(definition.value, values)
    insist(point not in free(fn), "the function depends on the point")
    frame.require_defined(fn)
    where = [t.Forall(point, inside.instantiate(condition, values)) for condition in definition.where]
    return fn, point, body, [*where, t.Forall(point, Rel("=", body, body))]


@rule
def gradient_by_formula(frame: Frame, definition: Definition, indices: Sequence[Expr]) -> Inference:
    fn, point, body, premises = formula_of(frame, definition, indices)
    slope, needs = gradient(frame.binding(point), body, point)
    return Inference(t.Forall(point, Rel("=", Grad(fn, point), slope)), [*premises, *needs])


@rule
def differentiable_by_formula(frame: Frame, definition: Definition, indices: Sequence[Expr]) -> Inference:
    fn, point, body, premises = formula_of(frame, definition, indices)
    return Inference(InClass(fn, "differentiable"), [*premises, *gradient(frame.binding(point), body, point)[1]])


@rule
def along_segment(frame: Frame, f: Fn, x: Expr, y: Expr, bend: Expr) -> Inference:
    """If the slope from x towards y grows at most linearly, f stays below a parabola: by the mean value theorem."""
    u = frame.unused(Var("u", Sort.REAL), f, x, y, bend)
    growth = Rel("<=", Inner(Grad(f, x + u * (y - x)) - Grad(f, x), y - x), bend * u)
    everywhere = t.Forall(u, implication([Rel(">=", u, t.ZERO), Rel("<=", u, t.ONE)], growth))
    bound = Apply(f, x) + Inner(Grad(f, x), y - x) + bend / 2
    return Inference(Rel("<=", Apply(f, y), bound), [everywhere, InClass(f, "differentiable")])


def gradient(frame: Frame, body: Expr, point: Var) -> tuple[Expr, list[Prop]]:
    """The gradient of `body` with respect to `point` by the chain rule, and what must be differentiable for that."""
    needs: list[Prop] = []

    def back(expr: Expr, weight: Expr) -> Expr:
        """The gradient of `weight * expr`, or for vectors of their inner product, with `weight` held fixed."""
        if point not in free(expr):
            return t.ZeroVector()
        match expr:
            case Var() if expr == point:
                return weight
            case Add() | t.Sub():
                return type(expr)(back(expr.left, weight), back(expr.right, weight))
            case t.Neg():
                return -back(expr.arg, weight)
            case Mul(a, b) if a.sort is Sort.MATRIX and b.sort is Sort.VECTOR and point not in free(a):
                return back(b, t.transposed(a) * weight)
            case Mul(a, b) if expr.sort is Sort.VECTOR and Sort.MATRIX not in (a.sort, b.sort):
                scale, vector = (b, a) if a.sort is Sort.VECTOR else (a, b)
                return back(vector, scale * weight) + back(scale, Inner(vector, weight))
            case Mul(a, b) | Inner(a, b) if Sort.MATRIX not in (a.sort, b.sort):
                return back(a, weight * b) + back(b, weight * a)
            case t.Div(top, bottom) if point not in free(bottom):
                return back(top, weight / bottom)
            case t.Pow(t.Norm(arg), t.TWO):
                return back(arg, t.TWO * weight * arg)
            case t.Pow(t.Operation("weighted norm", (arg, matrix)), t.TWO):
                return back(Inner(arg, matrix * arg), weight)
            case t.Pow(base, t.Num(power) as exponent) if exponent.sort is Sort.NATURAL and power:
                return back(base, exponent * weight * t.Pow(base, t.number(power - 1)))
            case Apply(fn, arg) | t.MapApply(fn, arg, Sort.VECTOR) if arg.sort is Sort.VECTOR and point not in free(fn):
                needs.append(InClass(fn, "differentiable"))
                if isinstance(expr, Apply):
                    return back(arg, weight * Grad(fn, arg))
                return back(arg, t.transposed(t.Jacobian(fn, False, arg)) * weight)
            case Big("sum", _, low, high) if point not in free(low + high):
                var, start = frame.unused(expr.var, expr, weight), len(needs)
                inside = back(term_at(expr, var), weight)
                needs[start:] = [over_range(var, low, high, need) for need in needs[start:]]
                needs.extend(t.Known(limit) for limit in (low, high) if t.Expect in kinds(expr))
                return replace(expr, var=var, body=inside)
            case t.Expect(inside, given) if weight == t.ONE and all(
                symbols(point).isdisjoint(symbols(x)) for x in given
            ):
                insist(frame.everywhere is frame, "an expectation is differentiated on one path")
                return t.Expect(back(inside, weight), given)
        raise Rejected("the chain rule does not give this gradient")

    slope = back(body, t.ONE)
    return slope, needs
