"""Normal forms of powers, roots, norms, exp, log, min and max."""

from gmpy2 import mpq

from plsgd_sym.kernel import matrices
from plsgd_sym.kernel.algebra import ONE, ZERO, Scalar, Vector, product, total
from plsgd_sym.kernel.frame import Frame
from plsgd_sym.kernel.polynomials import Rational, atom
from plsgd_sym.kernel.rules import insist
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import is_integer

SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)


def value(frame: Frame, expr: t.Pow | t.Call | t.Norm | t.OtherNorm) -> Scalar:
    match expr:
        case t.Pow(t.Norm(arg), t.TWO):
            return _square(frame, arg)
        case t.Pow(base, exponent):
            return _power(frame, frame.scalar(base), frame.scalar(exponent))
        case t.Norm(arg):
            if isinstance(inside := frame.value(arg), Scalar):
                for size in (x for x in (inside, -inside) if frame.has_sign(x, ">=")):
                    return size
            return _root(frame, _square(frame, arg))
        case t.OtherNorm():
            return _other_norm(frame, expr)
        case t.Call("sqrt", (arg,)):
            return _root(frame, frame.scalar(arg))
        case t.Call("exp", (arg,)):
            return product(_exp(frame, part) ** count for part, count in _multiples(frame.scalar(arg)))
        case t.Call("log", (arg,)):
            return _log(frame, frame.scalar(arg))
    trees = sorted({frame.scalar(arg).tree for arg in expr.args}, key=repr)
    return _atom(frame, t.Call(expr.name, tuple(trees))) if len(trees) > 1 else frame.scalar(trees[0])


def _atom(frame: Frame, tree: t.Expr) -> Scalar:
    found = frame.atom(tree)
    assert isinstance(found, Scalar)
    return found


def _square(frame: Frame, expr: t.Expr) -> Scalar:
    found = frame.value(expr)
    return matrices.inner(frame, found, found) if isinstance(found, Vector) else found * found


def _other_norm(frame: Frame, norm: t.OtherNorm) -> Scalar:
    """The coefficient of the first atom comes out, unless it might vanish and leave the others standing."""
    inside = frame.vector(norm.arg)
    if not inside:
        return ZERO
    scale = inside.parts[min(inside.parts)]
    if len(inside.parts) > 1 and not frame.has_sign(scale, "!="):
        scale = Scalar.of(scale.factors[0])
    rest = Vector.of(min(inside.parts).tree) if len(inside.parts) == 1 else inside * scale.reciprocal
    return frame.scalar(t.Norm(scale.tree)) * _atom(frame, t.OtherNorm(norm.kind, rest.tree))


def _primes(number: Rational) -> list[tuple[Scalar, int]]:
    """A positive number as powers of small primes and of what is left."""
    found = []
    for part, direction in ((int(number.numerator), 1), (int(number.denominator), -1)):
        for prime in SMALL_PRIMES:
            count = 0
            while part % prime == 0:
                part, count = part // prime, count + 1
            found += [(Scalar.of(prime), direction * count)] * bool(count)
        found += [(Scalar.of(part), direction)] * (part > 1)
    return found


def _split(frame: Frame, scalar: Scalar, op: t.Op) -> tuple[list[tuple[Scalar, int]], Scalar]:
    """A non-zero scalar as powers of factors with `factor op 0`, and the rest."""
    scale, factors = scalar.factors
    found, rest = _primes(abs(scale)), Scalar.of(1 if scale > 0 else -1)
    for factor, exponent in factors:
        if frame.has_sign(factor, op):
            found.append((factor, exponent))
        elif frame.has_sign(-factor, op):
            found.append((-factor, exponent))
            rest = -rest if exponent % 2 else rest
        else:
            rest *= factor**exponent
    return found, rest


def _root(frame: Frame, radicand: Scalar) -> Scalar:
    if not radicand:
        return ZERO
    factors, rest = _split(frame, radicand, ">=")
    if not frame.has_sign(rest, ">="):
        # Beside a factor that is zero, the rest could be negative.
        factors, rest = _split(frame, radicand, ">")
    roots = (f ** (e // 2) * (_bare_root(f) if e % 2 else ONE) for f, e in factors)
    return product([*roots, _bare_root(rest)])


def _bare_root(radicand: Scalar) -> Scalar:
    if radicand == ONE:
        return ONE
    root = atom(t.Call("sqrt", (radicand.tree,)))
    root.square = radicand
    return Scalar.of(root)


def _multiples(exponent: Scalar) -> list[tuple[Scalar, int]]:
    """An exponent as a sum of whole multiples of terms."""
    return [
        (Scalar.reduced({monomial: mpq(1, c.denominator)}, exponent.below), int(c.numerator))
        for monomial, c in sorted(exponent.terms.items())
    ]


def _power(frame: Frame, base: Scalar, exponent: Scalar) -> Scalar:
    if (constant := exponent.constant) is not None and constant.denominator <= 2:
        return (base if constant.denominator == 1 else _root(frame, base)) ** int(constant.numerator)
    if not base:
        return _atom(frame, t.Pow(t.ZERO, exponent.tree))
    factors, rest = _split(frame, base, ">")
    if rest == -ONE:
        factors, rest = [], base
    return product(_power_of_factor(frame, f, exponent) ** e for f, e in [*factors, (rest, 1)] if f != ONE)


def _power_of_factor(frame: Frame, base: Scalar, exponent: Scalar) -> Scalar:
    # Where the base may be zero, only factors with natural exponents can be split off.
    if exponent.tree.sort is not t.Sort.NATURAL and not frame.has_sign(
        base, "!=" if is_integer(exponent.tree) else ">"
    ):
        return _atom(frame, t.Pow(base.tree, exponent.tree))
    if isinstance(base.tree, t.Call) and base.tree.name == "exp":
        return frame.scalar(t.Call("exp", (base.tree.args[0] * exponent.tree,)))
    return product(_power_of_term(frame, base, part) ** count for part, count in _multiples(exponent))


def _power_of_term(frame: Frame, base: Scalar, exponent: Scalar) -> Scalar:
    """The exponent is one term with numerator 1. If that is a fraction, the base is positive."""
    if exponent.constant in (1, mpq(1, 2)):
        return _power(frame, base, exponent)
    if list(exponent.terms.values()) == [mpq(1, 2)] and not exponent.below:
        return _root(frame, _power(frame, base, exponent + exponent))
    return _atom(frame, t.Pow(base.tree, exponent.tree))


def _exp(frame: Frame, term: Scalar) -> Scalar:
    for base in sorted(term.atoms):
        if isinstance(log := base.tree, t.Call) and log.name == "log" and len(term.terms) == 1 and not term.below:
            [monomial] = term.terms
            if dict(monomial)[base] == 1:
                rest = Scalar({tuple(x for x in monomial if x[0] != base): term.terms[monomial]})
                return _power(frame, frame.scalar(log.args[0]), rest)
    return _atom(frame, t.Call("exp", (term.tree,)))


def _log(frame: Frame, argument: Scalar) -> Scalar:
    insist(argument, "the logarithm of zero")
    factors, rest = _split(frame, argument, ">")
    return total(_log_of_factor(frame, f) * Scalar.of(e) for f, e in [*factors, (rest, 1)] if f != ONE)


def _log_of_factor(frame: Frame, argument: Scalar) -> Scalar:
    match argument.tree:
        case t.Call("exp", (inner,)):
            return frame.scalar(inner)
        case t.Call("sqrt", (inner,)):
            return _log(frame, frame.scalar(inner)) * Scalar.of(mpq(1, 2))
        case t.Pow(base, exponent) if frame.has_sign(frame.scalar(base), ">"):
            return _log(frame, frame.scalar(base)) * frame.scalar(exponent)
    return _atom(frame, t.Call("log", (argument.tree,)))
