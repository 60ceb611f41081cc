"""Signs that follow at sight: from those of atoms, from factors, or from subtracting one known inequality.

Each answer comes with the facts from which the kernel's rule `by_signs` gets the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial, reduce
from typing import TYPE_CHECKING, NamedTuple

from plsgd_sym.kernel import (
    ALLOWED,
    Atom,
    Monomial,
    ProofStep,
    Rejected,
    Scalar,
    Signs,
    inverse,
    signs_of_power,
    signs_of_product,
    signs_of_sum,
    times,
    workspace,
)
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.matching import instance, match
from plsgd_sym.prover.evident.memory import Proof, in_notes, remembered
from plsgd_sym.prover.evident.scope import Scope, conclusion
from plsgd_sym.prover.polynomials import rows
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import ordered
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import ZERO, Expr, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, is_integer, kinds, size, symbol, symbols, term_at

if TYPE_CHECKING:
    from plsgd_sym.prover.evident.frame import SearchFrame

POSITIVE, NEGATIVE, NULL, NONNEGATIVE, NONZERO = (ALLOWED[op] for op in (">", "<", "=", ">=", "!="))
ANY = Signs({-1, 0, 1})
_OPS: dict[Signs, tuple[t.Op, ...]] = {signs: (op,) for op, signs in ALLOWED.items()} | {ANY: (), Signs(): (">", "<")}
Facts = Callable[[], Iterable[tuple[Rel, ProofStep | None]]]


class Sign(NamedTuple):
    """The signs that a term may have, and facts about it or its parts that say so."""

    signs: Signs
    facts: tuple[Facts, ...] = ()

    def __and__(self, other: Sign) -> Sign:
        """The other's facts count only if they say something new."""
        return self if self.signs <= other.signs else Sign(self.signs & other.signs, self.facts + other.facts)


_UNKNOWN = Sign(ANY)


class _Bound(NamedTuple):
    """A known comparison with 0. `sign` has it as a fact about `tree`."""

    value: Scalar
    tree: Expr
    sign: Sign


def _by_signs(goal: Rel, facts: tuple[Facts, ...]) -> ProofStep:
    listed = dict(fact for part in facts for fact in part())
    return ProofStep("by_signs", (goal, tuple(listed)), tuple(listed.values()))


def _about(tree: Callable[[], Expr], shown: Callable[[], Expr], sign: Sign) -> Sign:
    """The sign of `shown`, as a fact about the equal term `tree`."""

    def facts() -> Iterator[tuple[Rel, ProofStep]]:
        for op in _OPS[sign.signs]:
            yield Rel(op, tree(), ZERO), _by_signs(Rel(op, shown(), ZERO), sign.facts)

    return Sign(sign.signs, (facts,))


def _fact(op: t.Op, tree: Expr, proof: Proof) -> Sign:
    return Sign(ALLOWED[op], (lambda: [(Rel(op, tree, ZERO), proof())],))


def _combined(operation: Callable[[Signs, Signs], Signs], a: Sign, b: Sign) -> Sign:
    return Sign(operation(a.signs, b.signs), a.facts + b.facts)


_times, _plus = partial(_combined, cache(signs_of_product)), partial(_combined, cache(signs_of_sum))


def _power(sign: Sign, exponent: int) -> Sign:
    return Sign(signs_of_power(sign.signs, exponent), sign.facts)


def proof_of(frame: SearchFrame, value: Scalar, op: t.Op) -> Proof | None:
    if (sign := at_sight(frame, value, ALLOWED[op])) is None:
        return None
    return (lambda: _by_signs(Rel(op, value.tree, ZERO), sign.facts)) if value.atoms else in_notes


def at_sight(frame: SearchFrame, value: Scalar, allowed: Signs) -> Sign | None:
    if (number := value.constant) is not None:
        sign = Sign(POSITIVE if number > 0 else NEGATIVE if number else NULL)
        return sign if sign.signs <= allowed else None
    return _within(frame, value, allowed, tuning.CHAIN_LENGTH)


def _within(frame: SearchFrame, value: Scalar, allowed: Signs, depth: int) -> Sign | None:
    found = _narrowed(frame, value, allowed, depth)
    return found if found and found.signs <= allowed else None


@remembered
def _narrowed(frame: SearchFrame, value: Scalar, wanted: Signs | None, depth: int) -> Sign:
    """Until it is among the signs wanted, or else until only one is left."""

    def is_enough(sign: Sign) -> bool:
        return len(sign.signs) <= 1 or (wanted is not None and sign.signs <= wanted)

    if is_enough(found := _of_terms(frame, value, depth)):
        return found
    is_atom = len(value.terms) == len(value.atoms) == 1 and value == Scalar.of(min(value.atoms))
    for bound in _bounds_on(frame, value) if value.atoms and not (is_atom and depth > 0) else ():
        if is_enough(found := found & _compared(frame, value, bound, depth)):
            return found
    if not is_enough(found := found & _as_square(frame, value, depth)):
        found &= _by_factors(frame, value, wanted or NONZERO, depth)
    frame.trail.unanswered += not is_enough(found)
    return found


def narrowest(frame: SearchFrame, value: Scalar, depth: int = tuning.CHAIN_LENGTH) -> Sign:
    found = _narrowed(frame, value, None, depth) or _UNKNOWN
    return found if found.signs != NULL else Sign(NONNEGATIVE, found.facts)


def _as_square(frame: SearchFrame, value: Scalar, depth: int) -> Sign:
    """A multiple of a squared norm, multiplied out."""
    products = {base: base.tree for base in sorted(value.atoms) if isinstance(base.tree, t.Inner)}
    if products and (image := _as_square_of_image(frame, value)):
        return image
    first = next((tree.left for tree in products.values() if tree.left == tree.right), None)
    if not first or len(products) < 3 or len(value.terms) > 4 * tuning.COMPARED_TERMS:
        return _UNKNOWN
    parts, vector = rows(value, value.atoms - products.keys()), first
    scale = parts.get(((Atom(t.Inner(first, first).key), 1),))
    for base, tree in products.items() if scale else ():
        if scale and (tree.left == first) != (tree.right == first) and (c := parts.get(((base, 1),))):
            vector += (c / (scale + scale)).tree * (tree.right if tree.left == first else tree.left)
    if not scale or not frame.is_defined(vector) or frame.scalar(shown := scale.tree * t.squared_norm(vector)) != value:
        return _UNKNOWN
    factor = _about(lambda: scale.tree, lambda: scale.tree, narrowest(frame, scale, depth))
    return _about(lambda: value.tree, lambda: shown, _times(factor, Sign(NONNEGATIVE)))


def _as_square_of_image(frame: SearchFrame, value: Scalar) -> Sign | None:
    about, first = symbols(value.tree), min(value.terms)
    for image in [x for x in frame.scope.images if not symbols(x).isdisjoint(about)][-tuning.IMAGES :]:
        square = frame.scalar(t.squared_norm(image)) if frame.is_defined(image) else None
        if square and square.terms.keys() == value.terms.keys():
            ratio = Scalar.of(value.terms[first] / square.terms[first])
            if (ratio.constant or 0) > 0 and ratio * square == value:
                return _about(lambda: value.tree, partial(t.Mul, ratio.tree, t.squared_norm(image)), Sign(NONNEGATIVE))
    return None


def _by_factors(frame: SearchFrame, value: Scalar, allowed: Signs, depth: int) -> Sign:
    if not value or len(value.terms) > 4 * tuning.COMPARED_TERMS:
        return _UNKNOWN
    scale, factors = value.factors
    if len(factors) < 2 and all(exponent == 1 for _, exponent in factors):
        return _UNKNOWN
    # A denominator is not zero, and an even power matters only if it may be.
    parts = (
        _power(narrowest(frame, factor, depth) if e % 2 or (e > 0 and 0 not in allowed) else _UNKNOWN, e)
        for factor, e in factors
    )

    def shown() -> Expr:
        return reduce(t.Mul, (t.Pow(factor.tree, t.number(e)) for factor, e in factors), Scalar.of(scale).tree)

    return _about(lambda: value.tree, shown, reduce(_times, parts, Sign(POSITIVE if scale > 0 else NEGATIVE)))


def _of_terms(frame: SearchFrame, value: Scalar, depth: int) -> Sign:
    found = Sign(NULL)
    for monomial, coefficient in value.terms.items():
        found = _plus(found, _of_term(frame, monomial, coefficient > 0, depth))
        if found.signs == ANY:
            return _UNKNOWN
    return reduce(_times, _below(frame, value, depth), found)


def _below(frame: SearchFrame, value: Scalar, depth: int) -> Iterator[Sign]:
    return (_power(_of_terms(frame, Scalar(dict(f)), depth), -e) for f, e in value.below.items())


def _of_term(frame: SearchFrame, monomial: Monomial, positive: bool, depth: int) -> Sign:
    found = Sign(POSITIVE if positive else NEGATIVE)
    for base, exponent in monomial:
        # While its sign is being narrowed, it still has its own.
        sign = _of_atom(frame, base, depth) or _of_atom(frame, base, -1) or _UNKNOWN
        found = _times(found, sign if exponent == 1 else _power(sign, exponent))
    return found


def _compared(frame: SearchFrame, value: Scalar, bound: _Bound, depth: int) -> Sign:
    """Writes `value` as a monomial times a known quantity plus a rest."""
    quantity = bound.value
    if value == quantity:
        return _about(lambda: value.tree, lambda: bound.tree, bound.sign)
    if value.terms.keys() == quantity.terms.keys() and value.below == quantity.below:
        multiple = Scalar.of(value.terms[first := min(value.terms)] / quantity.terms[first])
        if multiple * quantity == value:
            sign = _times(Sign(POSITIVE if (multiple.constant or 0) > 0 else NEGATIVE), bound.sign)
            return _about(lambda: value.tree, lambda: multiple.tree * bound.tree, sign)
    if max(len(value.terms), len(quantity.terms)) > tuning.COMPARED_TERMS or value.below:
        return _UNKNOWN
    top = Scalar(quantity.terms)
    below = [t.Pow(Scalar(dict(f)).tree, t.number(e)) for f, e in quantity.below.items()]
    cleared = (_power(_nonzero(frame, Scalar(dict(f)), depth), e) for f, e in quantity.below.items())
    top_sign, found = reduce(_times, cleared, bound.sign), _UNKNOWN
    for ours, c in sorted(value.terms.items()):
        for theirs, d in sorted(top.terms.items()):
            workspace().spend(4)
            ratio = times(ours, inverse(theirs))
            if any(
                a.square is not None or 0 in (_of_atom(frame, a, depth) or _UNKNOWN).signs for a, e in ratio if e < 0
            ):
                continue
            if (part := _times(_of_term(frame, ratio, c * d > 0, depth), top_sign)).signs != ANY:
                scale = Scalar({ratio: c / d})
                rest = value - scale * top
                shown = partial(_multiple_and_rest, scale, [bound.tree, *below], rest)
                sign = _of_terms(frame, rest, depth)
                if sign.signs == ANY and not ratio and depth == tuning.CHAIN_LENGTH and _is_short_index(rest):
                    sign = _about(
                        partial(getattr, rest, "tree"), partial(getattr, rest, "tree"), narrowest(frame, rest, 0)
                    )
                found &= _about(lambda: value.tree, shown, _plus(part, sign))
    return found


def _is_short_index(value: Scalar) -> bool:
    """Bounds on indices come in chains: `j ≤ k` and `k < n`."""
    return len(value.terms) <= 3 and all(base.tree.sort is Sort.NATURAL for base in value.atoms)


def _nonzero(frame: SearchFrame, factor: Scalar, depth: int) -> Sign:
    """Of a denominator."""
    return _of_terms(frame, factor, depth) & _fact("!=", factor.tree, in_notes)


def _multiple_and_rest(scale: Scalar, factors: list[Expr], rest: Scalar) -> Expr:
    return reduce(t.Mul, factors, scale.tree) + rest.tree


@remembered
def _of_atom(frame: SearchFrame, base: Atom, depth: int) -> Sign | None:
    """Its own sign, narrowed by chains of up to `depth` known inequalities."""
    tree = base.tree
    if depth < 0:
        is_square = base.square is not None or (isinstance(tree, t.Inner) and tree.left == tree.right)
        is_size = is_square or tree.sort is Sort.NATURAL or isinstance(tree, t.OtherNorm | t.Cases)
        return Sign(NONNEGATIVE) if is_size else _UNKNOWN
    if (outer := frame.outside_binders_of(tree)) is not frame:
        return _of_atom(outer, base, depth)
    found, value = _of_atom(frame, base, depth - 1) or _UNKNOWN, Scalar.of(base)
    if len(found.signs) > 1 and not isinstance(tree, Var):
        found &= _of_parts(frame, tree, depth - 1)
    for bound in _bounds_on(frame, value) if len(found.signs) > 1 else ():
        if len((found := found & _compared(frame, value, bound, depth - 1)).signs) <= 1:
            break
    frame.trail.unanswered += len(found.signs) > 1
    return found


def _of_parts(frame: SearchFrame, tree: Expr, depth: int) -> Sign:
    def of(part: Expr, place: SearchFrame = frame) -> Sign:
        value = place.scalar(part)
        return _about(lambda: part, lambda: value.tree, narrowest(place, value, depth))

    match tree:
        case t.Call("exp"):
            return Sign(POSITIVE)
        case t.Call("sqrt", (radicand,)):
            return Sign(NONNEGATIVE if 0 in (inside := of(radicand)).signs else POSITIVE, inside.facts)
        case t.Call("log", (argument,)):
            return of(argument - 1)
        case t.Call(name, arguments):
            pick = min if name == "min" else max
            return reduce(partial(_combined, lambda a, b: Signs(pick(x, y) for x in a for y in b)), map(of, arguments))
        case t.Pow(base):
            inside = of(base)
            return Sign(next((x for x in (POSITIVE, NONNEGATIVE, NONZERO) if inside.signs <= x), ANY), inside.facts)
        case t.Expect(body, given) if (inside := of(body, frame.everywhere)).signs not in (ANY, NONZERO, Signs()):
            [op] = _OPS[inside.signs]
            each = Rel(op, body, ZERO)
            return _fact(op, tree, lambda: ProofStep("expectation", (given, each), (_by_signs(each, inside.facts),)))
        case t.Big():
            return _of_range(frame, tree, of)
    return _UNKNOWN


def _of_range(frame: SearchFrame, big: t.Big, of: Callable[[Expr, SearchFrame], Sign]) -> Sign:
    var = frame.unused(big.var, big)
    with frame.trail.evaluation():
        inside = of(body := term_at(big, var), frame.within(var, big.low, big.high))
    if inside.signs in (ANY, NONZERO, Signs()) or (big.op == "prod" and not inside.signs <= NONNEGATIVE):
        return _UNKNOWN
    may_be_empty = big.op == "sum" and not frame.holds(Rel(">=", big.high, big.low))
    [op] = _OPS[
        inside.signs | NULL if may_be_empty else NONNEGATIVE if big.op == "prod" and 0 in inside.signs else inside.signs
    ]
    each = Rel(op, body, ZERO)

    def proof() -> ProofStep:
        step = _by_signs(each, inside.facts)
        for _ in range(3):
            step = ProofStep("intro", (), (step,))
        if big.op == "prod":
            return ProofStep("product_of_range", (t.Big("prod", var, big.low, big.high, body), op == ">"), (step,))
        return ProofStep("termwise", (big.op, var, big.low, big.high, each), (step,))

    return _fact(op, big, proof)


# ---- The known inequalities ----


def _bounds_on(frame: SearchFrame, value: Scalar) -> Iterator[_Bound]:
    """The local assumptions and the hypotheses that share an atom with `value`, the simplest first."""
    terms = sorted(frozenset[Var | t.Fn]().union(*(free(base.tree) for base in value.atoms)), key=repr)
    names, place = frozenset(map(symbol, terms)), frame
    is_plain = all(isinstance(base.tree, Var) for base in value.atoms)
    while place.parent:
        local = place.assumed[-1]
        is_usable = isinstance(local[0], Rel) and not (is_plain and _has_operators(frame.scope, local[0]))
        if is_usable and not names.isdisjoint(_bounded_by(frame.scope, local[0])):
            for bound in _assumed(place.parent, local[0]) or ():
                if bound.value.atoms & value.atoms:
                    frame.trail.used.add(local)
                    yield bound
        place = place.parent
    index = _comparisons(frame.scope)
    for _, hypothesis in sorted({entry for name in names for entry in index.get(name, ())}, key=lambda entry: entry[0]):
        if is_plain and _has_operators(frame.scope, hypothesis) and (frame.trail.evaluating or is_integer(value.tree)):
            continue
        if hypothesis.forall and _has_one_constant(hypothesis):
            members = tuple(t.ONE if var.sort in t.SCALARS else t.zero_like(var) for var in hypothesis.forall)
            found = _stated(frame.root, hypothesis, members) or []
        elif call := _bounded_call(hypothesis):
            values = (match(frame, hypothesis.forall, call, base.tree) for base in sorted(value.atoms))
            at = (tuple(x[var] for var in hypothesis.forall) for x in values if x and len(x) == len(hypothesis.forall))
            found = [x for points in at for x in _stated(frame, hypothesis, points) or ()]
        elif hypothesis.forall:
            indexed = (term for term in terms if term.index)
            found = [x for term in indexed for x in _at_term(frame.outside_binders_of(term), hypothesis, term) or ()]
        else:
            found = _stated(frame if isinstance(hypothesis.says, t.Implies) else frame.root, hypothesis, ()) or []
        yield from (bound for bound in found if bound.value.atoms & value.atoms)


def _has_operators(scope: Scope, statement: t.Node) -> bool:
    return not kinds(scope.expand(getattr(statement, "says", None) or statement)).isdisjoint((t.Expect, t.Big))


def _bounded_call(hypothesis: h.Hypothesis) -> t.Apply | None:
    """In `f(x) ≥ 0` for all x."""
    sides = ordered(hypothesis.says) if isinstance(hypothesis.says, Rel) and hypothesis.forall else None
    return sides[1] if sides and sides[0] == ZERO and isinstance(sides[1], t.Apply) else None


def _has_one_constant(hypothesis: h.Hypothesis) -> bool:
    said = hypothesis.says
    return (
        isinstance(said, t.InClass) and said.constant is not None and free(said.constant).isdisjoint(hypothesis.forall)
    )


@kept
def _comparisons(scope: Scope) -> dict[Symbol, list[tuple[int, h.Hypothesis]]]:
    """For each symbol, the hypotheses that may bound it, numbered in the order in which to try them."""
    usable = [x for x in scope.context if _is_small_comparison(x, x in scope.premises)]
    usable.sort(key=lambda x: (x in scope.premises, x.implicit, size(x)))
    index: dict[Symbol, list[tuple[int, h.Hypothesis]]] = {}
    for entry in enumerate(usable):
        said = conclusion(entry[1])
        about = said.constant if isinstance(said, t.InClass) else said
        names = _bounded_by(scope, about) if about else frozenset()
        least = (symbol(x.point) for x in scope.minimizers if symbol(x.fn) in names)
        for name in names.union(least):
            index.setdefault(name, []).append(entry)
    return index


def _bounded_by(scope: Scope, about: t.Node) -> frozenset[Symbol]:
    """Its symbols, but for numbers that stand only inside an operator: their own signs are needed to evaluate it."""
    if about not in (known := _bounded_so_far(scope)):
        known[about] = scope.reach(symbols(about)) - scope.numbers | _through_numbers(scope, about)
    return known[about]


@kept
def _bounded_so_far(scope: Scope) -> dict[t.Node, frozenset[Symbol]]:
    return {}


def _through_numbers(scope: Scope, about: t.Node) -> frozenset[Symbol]:
    found = _on_the_surface(scope.expand(about))
    values = (x.value for name in found for x in scope.equations.get(name, ()) if x.target.sort in t.SCALARS)
    return found.union(*map(_on_the_surface, values))


@kept
def _on_the_surface(node: t.Node) -> frozenset[Symbol]:
    if isinstance(node, Var):
        return frozenset([symbol(node)])
    is_operator = isinstance(node, t.Expect | t.Big | t.Apply | t.Inner | t.Inf)
    return frozenset[Symbol]().union(*map(_on_the_surface, () if is_operator else children(node)))


def _is_small_comparison(hypothesis: h.Hypothesis, is_premise: bool) -> bool:
    said = conclusion(hypothesis)
    if isinstance(said, t.InClass):
        return said.constant is not None
    if not isinstance(said, Rel) or isinstance(hypothesis, h.Definition) or said.left.sort is Sort.MATRIX:
        return False
    is_small = size(said) <= (tuning.SIGN_PREMISE_NODES if is_premise else tuning.SIGN_HYPOTHESIS_NODES)
    if not hypothesis.forall or _bounded_call(hypothesis):
        return is_small
    is_of_reals = (
        said.right in (ZERO, t.ZeroVector())
        or said.left == ZERO
        or all(getattr(x, "sort", None) in t.SCALARS for x in free(said))
    )
    return is_small and is_of_reals and all(var.sort is Sort.NATURAL for var in hypothesis.forall)


@remembered
def _at_term(frame: SearchFrame, hypothesis: h.Hypothesis, term: Var | t.Fn) -> list[_Bound] | None:
    said = conclusion(hypothesis)
    assert said
    about = frame.expand(said.constant or said) if isinstance(said, t.InClass) else frame.expand(said)
    patterns = [x for x in sorted(free(about), key=repr) if symbol(x) == symbol(term)]
    options = [match(frame, hypothesis.forall, pattern, term) for pattern in patterns]
    if not patterns and isinstance(term, Var) and len(hypothesis.forall) == 1 and frame.is_natural(term.index[0]):
        # The hypothesis may be about a term that unfolds to this one.
        options = [{hypothesis.forall[0]: term.index[0]}]
    if len(hypothesis.forall) == 1 and not symbols(about).isdisjoint(frame.equations) and frame.policy.recurrences:
        options += [{var: x + 1 for var, x in values.items()} for values in options[:1] if values]
    complete = (values for values in options if values is not None and len(values) == len(hypothesis.forall))
    found = (_stated(frame, hypothesis, tuple(values[var] for var in hypothesis.forall)) for values in complete)
    return [bound for bounds in found for bound in bounds or ()]


@remembered
def _stated(frame: SearchFrame, hypothesis: h.Hypothesis, terms: tuple[Expr, ...]) -> list[_Bound] | None:
    trail = frame.trail
    # One hypothesis may need a sign from another, and that from the first at a further index, without end.
    may_go_on = frame.parent or any(map(free, terms)) or _has_operators(frame.scope, hypothesis)
    if len(trail.evaluating) > (tuning.SIGN_NESTING if may_go_on else tuning.DEEPEST_SIGN_NESTING):
        trail.unanswered, trail.lacks = trail.unanswered + 1, min(trail.lacks, trail.evaluating[0])
        return []
    with suppress(Rejected), trail.evaluation():
        if not (found := instance(frame, hypothesis, dict(zip(hypothesis.forall, terms, strict=True)))):
            return []
        said, proof = found
        if isinstance(said, t.InClass) and said.constant:
            positive = Rel(">", said.constant, ZERO)
            return _as_bounds(frame, positive, lambda: ProofStep("constant_is_positive", (said,), (proof(),)))
        return _as_bounds(frame, said, proof)
    return []


@remembered
def _assumed(frame: SearchFrame, statement: Prop) -> list[_Bound] | None:
    with suppress(Rejected):
        return _as_bounds(frame, statement, partial(ProofStep, "assumption", (statement,)))
    return []


def _as_bounds(frame: SearchFrame, statement: Prop, proof: Proof) -> list[_Bound]:
    if not isinstance(statement, Rel):
        return []
    left, right, op = statement.left, statement.right, statement.op
    if (difference := left - right).sort in t.ARRAYS:
        if op != "!=":
            return []
        tree = t.squared_norm(difference)
        return [
            _Bound(frame.scalar(tree), tree, _fact(">", tree, lambda: ProofStep("apart", (left, right), (proof(),))))
        ]
    value = frame.scalar(difference)
    found = [_Bound(value, difference, _fact(op, difference, proof))]
    if op in ("<", ">") and is_integer(difference) and value.atoms:
        small, large = (left, right) if op == "<" else (right, left)
        gap = large - (small + 1)
        found.append(
            _Bound(
                frame.scalar(gap), gap, _fact(">=", gap, lambda: ProofStep("integer_gap", (small, large), (proof(),)))
            )
        )
    if value and 0 not in ALLOWED[op] and len(value.terms) <= tuning.COMPARED_TERMS:
        factors = [factor for factor, exponent in value.factors[1] if exponent > 0]
        for factor in factors if len(value.factors[1]) > 1 or value.factors[1][:1] != [(x, 1) for x in factors] else ():
            rest = value / factor
            nonzero = partial(_factor_is_nonzero, factor, rest, found[0])
            found.append(_Bound(factor, factor.tree, _fact("!=", factor.tree, nonzero)))
    return found


def _factor_is_nonzero(factor: Scalar, rest: Scalar, whole: _Bound) -> ProofStep:
    of_whole = _by_signs(Rel("!=", whole.tree, ZERO), whole.sign.facts)
    return ProofStep("factor_is_nonzero", (factor.tree, rest.tree), (of_whole,))
