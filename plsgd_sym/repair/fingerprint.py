"""Tells cheaply whether two trees are the same up to algebra on each side, by their values at one point modulo a prime.

It only decides what is worth trying, so a rare collision does no harm.
"""

from hashlib import blake2b

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Node
from plsgd_sym.terms.walk import children

PRIME = 2**61 - 1


@kept
def fingerprint(node: Node) -> int:
    return _value(node) % PRIME


def up_to_sign(node: Node) -> int:
    return min(fingerprint(node), -fingerprint(node) % PRIME)


def _value(node: Node) -> int:
    values = [fingerprint(child) for child in children(node)]
    match node:
        case t.Num():
            return node.value.numerator * _inverse(node.value.denominator)
        case t.ZeroVector():
            return 0
        case t.Add():
            return values[0] + values[1]
        case t.Sub():
            return values[0] - values[1]
        case t.Neg():
            return -values[0]
        case t.Mul() | t.Inner():
            return values[0] * values[1]
        case t.Div():
            return values[0] * _inverse(values[1])
        case t.Pow(t.Norm(arg), exponent) if exponent == t.TWO:
            return fingerprint(arg) ** 2
        case t.Pow(_, t.Num(exponent)) if exponent.denominator == 1 and exponent >= 0:
            return pow(values[0], int(exponent), PRIME)
        case t.Norm():
            values = [up_to_sign(node.arg)]
        case t.Rel(op, _, _) if ">" in op:
            return _atom("Rel", op.replace(">", "<"), *reversed(values))
    labels = [field for name in node.__match_args__ if isinstance(field := getattr(node, name), str | bool)]
    return _atom(type(node).__name__, *labels, *values)


def _inverse(value: int) -> int:
    return pow(value, -1, PRIME) if value % PRIME else _atom("undefined")


def _atom(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest())
