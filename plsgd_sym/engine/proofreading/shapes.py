"""Notation that cannot be meant as it is printed."""

from collections.abc import Iterator

from plsgd_sym.engine.proofreading.marks import every, terms
from plsgd_sym.engine.proofreading.pages import Misprint, Row
from plsgd_sym.notation.tokens import Kind


def bounded_minimizer(row: Row) -> Iterator[Misprint]:
    """A point is a term of a sum that is bounded, where the least value is meant."""
    for side in row.new_sides if row.link.sign.value[0] in "<>" else ():
        for term in list(terms(side))[1:]:
            head = term[term[0].is_sign :][:1]
            if head and head[0].head in ("argmin", "argmax"):
                yield Misprint(row, head, f"{head[0].head} gives a point, and the terms beside it are numbers")


def lone_operand(row: Row) -> Iterator[Misprint]:
    """A sign stands where the comma of an inner product should."""
    for product in (x for side in row.new_sides for x in every(side) if x.atom.is_(Kind.GROUP, "<")):
        inside = product.parts[2]
        is_parted = any(x.atom.kind is Kind.COMMA or x.head in ("|", "top") for x in every(inside))
        if not is_parted and any(x.is_sign for x in inside[1:]) and all(x.atom.kind is not Kind.BAD for x in inside):
            yield Misprint(row, (product,), "this inner product has only one argument")
