"""What a document leaves unsaid and the kernel must be told: side conditions, and what is random.

All of it becomes hypotheses, marked as implicit, and every output shows those that a proof uses.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from operator import add, mul, neg, sub

from plsgd_sym.argument import timing, tuning
from plsgd_sym.notation import presuppositions
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import Meaningless, conditions
from plsgd_sym.terms.habits import is_about_parameters, running_sums
from plsgd_sym.terms.hypotheses import Context, Hypothesis, implication, unguarded
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import ONE, ZERO, Expr, Node, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import (
    Symbol,
    children,
    free,
    is_integer,
    kinds,
    map_children,
    shifted,
    subtrees,
    symbol,
    symbols,
    term_at,
)
from plsgd_sym.theory import integrals, norms

_ARITHMETIC: dict[type[Node], Callable[..., Fraction]] = {t.Add: add, t.Sub: sub, t.Mul: mul, t.Neg: neg}


def completed(
    context: Context, statements: Sequence[Prop] = (), lemmas: Sequence[Prop] = (), unused: Context = ()
) -> Context:
    """The hypotheses under which these statements are judged, with the help of those lemmas.

    The `unused` ones are not among them, but what they tie to a draw is random.
    """
    unused = tuple(x for x in unused if x not in context)
    whole = timing.with_timing((*_with_side_conditions(context), *unused), statements, lemmas)
    return tuple(x for x in whole if x not in unused) if unused else whole


def presupposing(context: Context, trees: Sequence[Node]) -> Context:
    """With what it takes to write down these trees, and the hypotheses: that a function has a gradient, and so on."""
    granted = {x for stated in context for x in presuppositions.granted(stated)}
    needed = {key: node for tree in (*context, *trees) for key, node in _presupposed_of_functions(tree).items()}
    classes = (presuppositions.hypothesis(key, needed[key]) for key in sorted(needed.keys() - granted, key=repr))
    conditions = (x for tree in trees if isinstance(tree, Hypothesis) for x in presupposed(tree))
    laws = (x for tree in (*context, *trees) for x in (*integrals.presupposed_by(tree), *norms.presupposed_by(tree)))
    return tuple(dict.fromkeys([*context, *classes, *(_once_it_has_terms(x, context) for x in conditions), *laws]))


def first_step(context: Sequence[Hypothesis]) -> int:
    """Before it, some running sum that a definition divides by has no terms."""
    rules = [x for x in context if isinstance(x, h.Definition)]
    sums = tuple(x for x in rules if isinstance(x.value, t.Big))
    pairs = ((y, _once_it_has_terms(y, sums)) for x in rules if sums for y in presupposed(x))
    guards = (unguarded(y.says)[0][0] for x, y in pairs if x != y and y.says)
    return max((int(x.right.value) for x in guards if isinstance(x, Rel) and isinstance(x.right, t.Num)), default=0)


def _once_it_has_terms(condition: Hypothesis, context: Context) -> Hypothesis:
    """A running sum that is divided by is zero all the same before its first term."""
    match condition:
        case h.Assumption(statement=Rel("!=" | ">", Var(index=(Var() as step,)) as total, t.ZERO) as said):
            rules = (x for x in context if isinstance(x, h.Definition) and symbol(x.named) == symbol(total))
            first = next((y.low for x in rules for y in running_sums(x) if y is x.value), ZERO)
            if step in condition.forall and first != ZERO:
                return replace(condition, statement=t.Implies(Rel(">=", step, first), said))
    return condition


@kept
def _presupposed_of_functions(tree: Node) -> dict[presuppositions.Presupposition, t.Grad | t.Inf]:
    return presuppositions.presupposed([tree])


def _with_side_conditions(context: Context) -> Context:
    stated = {x.closed for x in context}
    needed = (_once_it_has_terms(y, context) for x in context for y in presupposed(x))
    return *context, *dict.fromkeys(x for x in needed if x.closed not in stated)


@kept
def presupposed(hypothesis: Hypothesis) -> list[Hypothesis]:
    """That its denominators are not zero, and the like. Nothing is presupposed of an index, a limit or a free point."""
    return _side_conditions(hypothesis, are_excess=False)


def demanded(hypothesis: Hypothesis) -> list[Hypothesis]:
    """What the kernel needs to use it, beyond what its author presupposes. A step can only be conditional on that."""
    found = _side_conditions(hypothesis, are_excess=True) if _excess(hypothesis) else []
    return [replace(x, implicit=False, guessed=True) for x in found]


@kept
def _excess(tree: Node) -> frozenset[Prop]:
    """Any real has an odd root, and a branch need exist only where it is taken."""
    excess: set[Prop] = set()
    for node in () if kinds(tree).isdisjoint((t.Pow, t.Cases)) else subtrees(tree):
        match node:
            case t.Pow(base, exponent) if base.sort is not Sort.MATRIX and _may_be_negative(base, exponent):
                excess |= _cores(node) - _cores(base) - _cores(exponent)
            case t.Cases(test) | t.Mul(t.Cases(test, t.ONE, t.ZERO), _):
                excess.update(x for x in _cores(node) - _cores(test) if not _is_apart(x, test))
    return frozenset(excess)


def _may_be_negative(base: Expr, exponent: Expr) -> bool:
    """In `(1 − γL)^T`, the exponent is likely a count that was not declared as one."""
    match exponent:
        case t.Div(t.Num(), t.Num(degree)):
            return degree % 2 == 1
    return isinstance(base, t.Sub) and bool(free(exponent)) and not is_integer(exponent)


def _cores(node: Node) -> set[Prop]:
    try:
        opened = [_opened(x, ())[2] for x in conditions(node)]
    except Meaningless:
        return set()
    return {part for x in opened if isinstance(x, Rel) for part in _parts(x)}


def _is_apart(condition: Prop, test: Prop) -> bool:
    """The test has no bearing on it: it is about constants, or the test about a step or a draw."""
    is_of_constants = is_about_parameters(condition) and not any(x.index for x in free(condition))
    is_of_counts = all(isinstance(x, Var) and x.sort is Sort.NATURAL for x in free(test))
    return symbols(condition).isdisjoint(symbols(test)) and (is_of_constants or is_of_counts)


def _side_conditions(hypothesis: Hypothesis, are_excess: bool) -> list[Hypothesis]:
    said = Rel(">=", hypothesis.high, hypothesis.low) if isinstance(hypothesis, h.Uniform) else hypothesis.says
    try:
        needed = [*conditions(said), *[said] * isinstance(hypothesis, h.Uniform)] if said else []
    except Meaningless:
        return []
    found: list[Hypothesis] = []
    ranges = [x for x in needed if x is not said and _is_range(x)]
    for condition in needed:
        bound, premises, core = _opened(condition, hypothesis.forall)
        for part in _parts(core) if isinstance(core, Rel) and (core is said or not _is_range(core)) else ():
            is_loose = bool(_loose(_with_terms(part, premises)) & set(bound))
            if free(part) and not is_loose and (part in _excess(hypothesis)) == are_excess:
                own = free(part) & set(bound)
                guards = [x for x in ranges if own & free(x)] + [x for x in premises if own or not free(x) & set(bound)]
                statement = implication(guards, part)
                forall = tuple(var for var in bound if var in free(statement))
                found.append(h.Assumption(forall, statement, implicit=True, span=hypothesis.span))
    return [replace(x, guessed=hypothesis.guessed) for x in found]


def existence(statement: Prop, with_reals: bool) -> list[Hypothesis]:
    """A claim is about the indices at which its terms exist; `with_reals`, about such values of its parameters too."""
    try:
        opened = [_opened(x, ()) for x in conditions(statement)]
    except Meaningless:
        return []
    needed = [x for bound, guards, x in opened if isinstance(x, Rel) and not bound and not any(map(free, guards))]
    # Under a sum too, where the index is not that of the sum.
    needed += (
        x for bound, _, x in opened if isinstance(x, Rel) and _is_range(x) and bound and free(x).isdisjoint(bound)
    )
    found: list[Prop] = []
    ranges: list[Rel] = []
    for part in (x for condition in needed for x in _parts(condition) if x not in _excess(statement)):
        is_signed = part.op == "!=" and (shifted(part.left - part.right) or (None, -2))[1] < -1
        if is_signed and not with_reals and is_integer(part.left - part.right):
            # As `n − 2` may be negative.
            found.append(part)
        elif is_integer(part.left - part.right):
            # A count that is divided by is past its zero.
            part = Rel(">=", part.left, part.right + 1) if part.op in ("!=", ">") else part
            ranges += [part] * _restricts(part)
        elif with_reals and free(part):
            found.append(part)
    found = [*map(_solved, ranges if _leave_room(ranges) else ()), *found]
    every = presupposed(h.Assumption((), statement)) if with_reals else []
    inside = [x for x in every if x.forall or isinstance(x.says, t.Implies)]
    delayed = (
        h.Assumption(bound, implication(guards, x), implicit=True)
        for bound, guards, x in opened
        if bound and _has_a_delay(x, statement)
    )
    return [*map(_presupposition, dict.fromkeys(found)), *inside, *dict.fromkeys(delayed)]


def _has_a_delay(condition: Prop, statement: Prop) -> bool:
    """As `k − τ_m ≥ 0` has, which no range of m settles. It must not bound a delay that stands as a number."""
    match condition:
        case Rel(">=", t.Sub(_, Var(index=(_, *_), sort=Sort.NATURAL) as delay), t.ZERO):
            return symbol(delay) not in _numbers(statement)
    return False


def _numbers(node: Node) -> set[Symbol]:
    """The symbols that stand anywhere but in an index."""
    return {symbol(node)} if isinstance(node, Var | t.Fn) else set().union(*map(_numbers, children(node)))


@lru_cache(maxsize=4096)
def _presupposition(condition: Prop) -> Hypothesis:
    return h.Assumption((), condition, implicit=True)


def _solved(bound: Rel) -> Rel:
    """`k − 1 ≥ 0` as `k ≥ 1`."""
    letter, shift = shifted(bound.left - bound.right) or (None, 0)
    return Rel(">=", letter, t.number(-shift)) if letter and bound.op == ">=" else bound


def _restricts(bound: Rel) -> bool:
    """Whether it holds for some values of its letters, and not for all."""
    return len({_margin(bound, at) >= 0 for at in _assignments([bound], (0, 1, 50))}) == 2


def _leave_room(bounds: Sequence[Rel]) -> bool:
    """Whether all hold amply at some large values. A sum from −n to n is no claim about n = 0 alone."""
    return any(all(_margin(x, at) > 2 for x in bounds) for at in _assignments(bounds, (10**2, 10**6, 10**14, 10**30)))


def _assignments(bounds: Sequence[Rel], values: Sequence[int]) -> Iterator[dict[Node, int]]:
    letters = list(dict.fromkeys(x for bound in bounds for x in _unknowns(bound.left - bound.right)))[
        : tuning.MOST_LETTERS_IN_RANGES
    ]
    return (dict(zip(letters, chosen, strict=True)) for chosen in product(values, repeat=len(letters)))


def _unknowns(expr: Node) -> Iterator[Node]:
    """Letters, and terms such as a rounding that count as one."""
    if type(expr) in _ARITHMETIC:
        yield from (x for child in children(expr) for x in _unknowns(child))
    elif free(expr):
        yield expr


def _margin(bound: Rel, at: Mapping[Node, int]) -> Fraction:
    def value(expr: Node) -> Fraction:
        if type(expr) in _ARITHMETIC:
            return Fraction(_ARITHMETIC[type(expr)](*map(value, children(expr))))
        return expr.value if isinstance(expr, t.Num) else Fraction(at.get(expr, 1))

    return value(bound.left - bound.right)


def _is_range(condition: Prop) -> bool:
    return isinstance(condition, Rel) and condition.op == ">=" and is_integer(condition.left - condition.right)


def _opened(condition: Prop, bound: tuple[Var, ...]) -> tuple[tuple[Var, ...], list[Prop], Prop]:
    premises, core = unguarded(condition)
    if not isinstance(core, t.Forall) or core.var in bound:
        return bound, premises, core
    bound, further, core = _opened(core.body, (*bound, core.var))
    return bound, premises + further, core


def _parts(condition: Rel) -> Iterator[Rel]:
    """A product is not zero if its factors are not."""
    match condition:
        case Rel("!=", t.Mul(a, b) | t.Div(a, b)):
            yield from (part for factor in (a, b) for part in _parts(Rel("!=", factor, ZERO)))
        case Rel("!=", t.Pow(base, t.Num())):
            yield from _parts(Rel("!=", base, ZERO))
            # Multiplied out, a power with a root in it no longer shows its factors.
            yield from [condition] * (not kinds(base).isdisjoint((t.Call, t.Operation)))
        case Rel("!=", t.Call("sqrt", (radicand,))):
            yield from _parts(Rel("!=", radicand, ZERO))
        case Rel("!=", t.Norm(arg)):
            yield Rel("!=", arg, t.zero_like(arg))
        case Rel("!=", count) if count.sort is Sort.NATURAL:
            yield Rel(">=", count, ONE)
        case Rel(">=", square) if isinstance(square, t.Pow) and square.exponent == t.TWO:
            pass
        case _:
            yield condition


def _with_terms(node: Node, guards: Sequence[Prop]) -> Node:
    """With each running sum that the guards keep from being empty as its last term."""
    if isinstance(node, t.Big) and Rel(">=", node.high, node.low) in guards:
        return term_at(node, node.high)
    return map_children(node, lambda x: _with_terms(x, guards)) if t.Big in kinds(node) else node


def _loose(node: Node) -> frozenset[Expr]:
    """The variables that stand anywhere but in the index of a sequence."""
    if isinstance(node, Var | t.Fn):
        return frozenset([node] if isinstance(node, Var) and not node.index else [])
    return frozenset[Expr]().union(*map(_loose, children(node)))
