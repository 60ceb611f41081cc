"""Signs that follow at sight: from those of atoms, from factors, or from subtracting one known inequality.

Each answer comes with the facts from which the kernel's rule `by_signs` gets the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from typing import TYPE_CHECKING

from plsgd_sym.kernel import (
    ALLOWED,
    Atom,
    Monomial,
    ProofStep,
    Rejected,
    Scalar,
    Signs,
    inverse,
    times,
    workspace,
)
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.bounds import Bound, bounds_on
from plsgd_sym.prover.evident.memory import Proof, in_notes, remembered
from plsgd_sym.prover.evident.sign_facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    OPS,
    POSITIVE,
    UNKNOWN,
    Sign,
    about_equal,
    by_signs,
    combined,
    of_fact,
    power_of,
    product_of,
    sum_of,
    times_power,
)
from plsgd_sym.prover.polynomials import rows
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import ZERO, Expr, Rel, Sort, Var
from plsgd_sym.terms.walk import kinds, symbols, term_at

if TYPE_CHECKING:
    from plsgd_sym.prover.evident.frame import SearchFrame


def proof_of(frame: SearchFrame, value: Scalar, op: t.Op) -> Proof | None:
    if (sign := at_sight(frame, value, ALLOWED[op])) is None:
        return None
    return (lambda: by_signs(Rel(op, value.tree, ZERO), sign.facts)) if value.atoms else in_notes


def as_written(frame: SearchFrame, goal: Rel) -> Proof | None:
    """Multiplied out, a sum of squared norms no longer shows its sign."""

    def of(part: Expr, place: SearchFrame = frame) -> Sign:
        match part:
            case t.Add(left, right) | t.Mul(left, right) if t.Big in kinds(part) and left.sort is not Sort.VECTOR:
                return (sum_of if isinstance(part, t.Add) else product_of)(of(left, place), of(right, place))
            case t.Div(left, right) if t.Big in kinds(left):
                return product_of(of(left, place), power_of(of(right, place), -1))
            case t.Big("sum"):
                return _of_range(place, part, of)
        value = place.scalar(part)
        return about_equal(lambda: part, lambda: value.tree, narrowest(place, value))

    is_a_size = goal.op in (">=", ">") and goal.right == ZERO and {t.Big, t.Norm} <= kinds(goal)
    sign = of(goal.left) if is_a_size else UNKNOWN
    return partial(by_signs, goal, sign.facts) if sign.signs <= ALLOWED[goal.op] else None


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
    for bound in bounds_on(frame, value) if value.atoms and not (is_atom and depth > 0) else ():
        if is_enough(found := found & _compared(frame, value, bound, depth)):
            return found
    if not is_enough(found := found & _as_square(frame, value, depth)):
        found &= _by_factors(frame, value, wanted or NONZERO, depth)
    frame.trail.unanswered += not is_enough(found)
    return found


def narrowest(frame: SearchFrame, value: Scalar, depth: int = tuning.CHAIN_LENGTH) -> Sign:
    found = _narrowed(frame, value, None, depth) or UNKNOWN
    return found if found.signs != NULL else Sign(NONNEGATIVE, found.facts)


def _as_square(frame: SearchFrame, value: Scalar, depth: int) -> Sign:
    """A multiple of a squared norm, multiplied out."""
    products = {base: base.tree for base in sorted(value.atoms) if isinstance(base.tree, t.Inner)}
    if products and (image := _as_square_of_image(frame, value)):
        return image
    first = next((tree.left for tree in products.values() if tree.left == tree.right), None)
    if not first or len(products) < 3 or len(value.terms) > 4 * tuning.COMPARED_TERMS:
        return UNKNOWN
    parts, vector = rows(value, value.atoms - products.keys()), first
    scale = parts.get(((Atom(t.Inner(first, first).key), 1),))
    for base, tree in products.items() if scale else ():
        if scale and (tree.left == first) != (tree.right == first) and (c := parts.get(((base, 1),))):
            vector += (c / (scale + scale)).tree * (tree.right if tree.left == first else tree.left)
    if not scale or not frame.is_defined(vector) or frame.scalar(shown := scale.tree * t.squared_norm(vector)) != value:
        return UNKNOWN
    factor = about_equal(lambda: scale.tree, lambda: scale.tree, narrowest(frame, scale, depth))
    return about_equal(lambda: value.tree, lambda: shown, product_of(factor, Sign(NONNEGATIVE)))


def _as_square_of_image(frame: SearchFrame, value: Scalar) -> Sign | None:
    about, first = symbols(value.tree), min(value.terms)
    for image in [x for x in frame.scope.images if not symbols(x).isdisjoint(about)][-tuning.IMAGES :]:
        square = frame.scalar(t.squared_norm(image)) if frame.is_defined(image) else None
        if square and square.terms.keys() == value.terms.keys():
            ratio = Scalar.of(value.terms[first] / square.terms[first])
            if (ratio.constant or 0) > 0 and ratio * square == value:
                return about_equal(
                    lambda: value.tree, partial(t.Mul, ratio.tree, t.squared_norm(image)), Sign(NONNEGATIVE)
                )
    return None


def _by_factors(frame: SearchFrame, value: Scalar, allowed: Signs, depth: int) -> Sign:
    if not value or len(value.terms) > 4 * tuning.COMPARED_TERMS:
        return UNKNOWN
    scale, factors = value.factors
    if len(factors) < 2 and all(exponent == 1 for _, exponent in factors):
        return UNKNOWN
    # A denominator is not zero, and an even power matters only if it may be.
    parts = (
        power_of(narrowest(frame, factor, depth) if e % 2 or (e > 0 and 0 not in allowed) else UNKNOWN, e)
        for factor, e in factors
    )

    def shown() -> Expr:
        return reduce(t.Mul, (t.Pow(factor.tree, t.number(e)) for factor, e in factors), Scalar.of(scale).tree)

    return about_equal(lambda: value.tree, shown, reduce(product_of, parts, Sign(POSITIVE if scale > 0 else NEGATIVE)))


def _of_terms(frame: SearchFrame, value: Scalar, depth: int) -> Sign:
    found = Sign(NULL)
    for monomial, coefficient in value.terms.items():
        found = sum_of(found, _of_term(frame, monomial, coefficient > 0, depth))
        if found.signs == ANY:
            return UNKNOWN
    return reduce(product_of, _below(frame, value, depth), found)


def _below(frame: SearchFrame, value: Scalar, depth: int) -> Iterator[Sign]:
    return (power_of(_of_terms(frame, Scalar(dict(f)), depth), -e) for f, e in value.below.items())


def _of_term(frame: SearchFrame, monomial: Monomial, positive: bool, depth: int) -> Sign:
    signs, facts = POSITIVE if positive else NEGATIVE, UNKNOWN.facts
    for base, exponent in monomial:
        # While its sign is being narrowed, it still has its own.
        own, more = _of_atom(frame, base, depth) or _of_atom(frame, base, -1) or UNKNOWN
        signs, facts = times_power(signs, own, exponent), facts + more
    return Sign(signs, facts)


def _compared(frame: SearchFrame, value: Scalar, bound: Bound, depth: int) -> Sign:
    """Writes `value` as a monomial times a known quantity plus a rest."""
    quantity = bound.value
    if value == quantity:
        return about_equal(lambda: value.tree, lambda: bound.tree, bound.sign)
    if value.terms.keys() == quantity.terms.keys() and value.below == quantity.below:
        multiple = Scalar.of(value.terms[first := min(value.terms)] / quantity.terms[first])
        if multiple * quantity == value:
            sign = product_of(Sign(POSITIVE if (multiple.constant or 0) > 0 else NEGATIVE), bound.sign)
            return about_equal(lambda: value.tree, lambda: multiple.tree * bound.tree, sign)
    if max(len(value.terms), len(quantity.terms)) > tuning.COMPARED_TERMS or value.below:
        return UNKNOWN
    top = Scalar(quantity.terms)
    below = [t.Pow(Scalar(dict(f)).tree, t.number(e)) for f, e in quantity.below.items()]
    cleared = (power_of(_nonzero(frame, Scalar(dict(f)), depth), e) for f, e in quantity.below.items())
    top_sign, found = reduce(product_of, cleared, bound.sign), UNKNOWN
    inverses, spend = [(inverse(theirs), d) for theirs, d in sorted(top.terms.items())], workspace().spend
    for ours, c in sorted(value.terms.items()):
        for inverted, d in inverses:
            spend(4)
            ratio = times(ours, inverted)
            if any(
                a.square is not None or 0 in (_of_atom(frame, a, depth) or UNKNOWN).signs for a, e in ratio if e < 0
            ):
                continue
            if (part := product_of(_of_term(frame, ratio, c * d > 0, depth), top_sign)).signs != ANY:
                scale = Scalar({ratio: c / d})
                rest = value - scale * top
                shown = partial(_multiple_and_rest, scale, [bound.tree, *below], rest)
                sign = _of_terms(frame, rest, depth)
                if sign.signs == ANY and not ratio and depth == tuning.CHAIN_LENGTH and _is_short_index(rest):
                    sign = about_equal(
                        partial(getattr, rest, "tree"), partial(getattr, rest, "tree"), narrowest(frame, rest, 0)
                    )
                found &= about_equal(lambda: value.tree, shown, sum_of(part, sign))
    return found


def _is_short_index(value: Scalar) -> bool:
    """Bounds on indices come in chains: `j ≤ k` and `k < n`."""
    return len(value.terms) <= 3 and all(base.tree.sort is Sort.NATURAL for base in value.atoms)


def _nonzero(frame: SearchFrame, factor: Scalar, depth: int) -> Sign:
    """Of a denominator."""
    return _of_terms(frame, factor, depth) & of_fact("!=", factor.tree, in_notes)


def _multiple_and_rest(scale: Scalar, factors: list[Expr], rest: Scalar) -> Expr:
    return reduce(t.Mul, factors, scale.tree) + rest.tree


@remembered
def _of_atom(frame: SearchFrame, base: Atom, depth: int) -> Sign | None:
    """Its own sign, narrowed by chains of up to `depth` known inequalities."""
    tree = base.tree
    if depth < 0:
        is_square = base.square is not None or (isinstance(tree, t.Inner) and tree.left == tree.right)
        is_size = is_square or tree.sort is Sort.NATURAL or isinstance(tree, t.OtherNorm | t.Cases)
        return Sign(NONNEGATIVE) if is_size else UNKNOWN
    if (outer := frame.outside_binders_of(tree)) is not frame:
        return _of_atom(outer, base, depth)
    found, value = _of_atom(frame, base, depth - 1) or UNKNOWN, Scalar.of(base)
    if len(found.signs) > 1 and not isinstance(tree, Var):
        # A part may be under way itself, as an indicator is while the sign of its test is sought.
        with suppress(Rejected):
            found &= _of_parts(frame, tree, depth - 1)
    for bound in bounds_on(frame, value) if len(found.signs) > 1 else ():
        if len((found := found & _compared(frame, value, bound, depth - 1)).signs) <= 1:
            break
    frame.trail.unanswered += len(found.signs) > 1
    return found


def _of_parts(frame: SearchFrame, tree: Expr, depth: int) -> Sign:
    def of(part: Expr, place: SearchFrame = frame) -> Sign:
        value = place.scalar(part)
        return about_equal(lambda: part, lambda: value.tree, narrowest(place, value, depth))

    match tree:
        case t.Call("exp"):
            return Sign(POSITIVE)
        case t.Call("sqrt", (radicand,)):
            return Sign(NONNEGATIVE if 0 in (inside := of(radicand)).signs else POSITIVE, inside.facts)
        case t.Call("log", (argument,)):
            return of(argument - 1)
        case t.Call(name, arguments):
            pick = min if name == "min" else max
            return reduce(partial(combined, lambda a, b: Signs(pick(x, y) for x in a for y in b)), map(of, arguments))
        case t.Pow(base):
            inside = of(base)
            return Sign(next((x for x in (POSITIVE, NONNEGATIVE, NONZERO) if inside.signs <= x), ANY), inside.facts)
        case t.Expect(body, given) if (inside := of(body, frame.everywhere)).signs not in (ANY, NONZERO, Signs()):
            [op] = OPS[inside.signs]
            each = Rel(op, body, ZERO)
            return of_fact(op, tree, lambda: ProofStep("expectation", (given, each), (by_signs(each, inside.facts),)))
        case t.Big():
            return _of_range(frame, tree, of)
        case t.Inner(_, t.Mul() as image):
            return _of_quadratic_form(frame, tree, image)
    return UNKNOWN


def _of_quadratic_form(frame: SearchFrame, form: Expr, image: Expr) -> Sign:
    """`⟨x, AAᵀx⟩` is the squared length of what the later half of its matrices make of x."""
    while isinstance(image, t.Mul) and isinstance(image := image.right, t.Mul):
        if frame.is_defined(square := t.squared_norm(image)) and frame.same(square, form):
            return about_equal(lambda: form, partial(t.squared_norm, image), Sign(NONNEGATIVE))
    return UNKNOWN


def _of_range(frame: SearchFrame, big: t.Big, of: Callable[[Expr, SearchFrame], Sign]) -> Sign:
    var = frame.unused(big.var, big)
    with frame.trail.evaluation():
        inside = of(body := term_at(big, var), frame.within(var, big.low, big.high))
    if inside.signs in (ANY, NONZERO, Signs()) or (big.op == "prod" and not inside.signs <= NONNEGATIVE):
        return UNKNOWN
    may_be_empty = big.op == "sum" and not frame.holds(Rel(">=", big.high, big.low))
    [op] = OPS[
        inside.signs | NULL if may_be_empty else NONNEGATIVE if big.op == "prod" and 0 in inside.signs else inside.signs
    ]
    each = Rel(op, body, ZERO)

    def proof() -> ProofStep:
        step = by_signs(each, inside.facts)
        for _ in range(3):
            step = ProofStep("intro", (), (step,))
        if big.op == "prod":
            return ProofStep("product_of_range", (t.Big("prod", var, big.low, big.high, body), op == ">"), (step,))
        return ProofStep("termwise", (big.op, var, big.low, big.high, each), (step,))

    return of_fact(op, big, proof)
