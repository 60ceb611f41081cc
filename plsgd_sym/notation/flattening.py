"""Matrices of weights that a text only adds, measures and takes functions at. They are vectors in all but name."""

from collections.abc import Iterator, Sequence

from plsgd_sym.notation.scripts import is_transpose
from plsgd_sym.notation.tokens import Kind, Scripted
from plsgd_sym.terms.names import core, is_capital

Level = Sequence[Scripted]


def flattened(levels: Sequence[Level]) -> set[str]:
    arguments = {x.value for level in levels for x in _under_a_gradient(level)}
    acting = {x.value for level in levels for x in _acting(level)}
    if not arguments or arguments & acting:
        return set()
    # A direction that is added to such a matrix has its sort.
    steps = (
        level for level in levels if level and level[0].value in arguments and level[1:2] and level[1].value in "+-"
    )
    return arguments | {x[-1].value for x in steps if _is_capital(x[-1])} - acting


def _is_capital(atom: Scripted) -> bool:
    return atom.kind is Kind.NAME and is_capital(atom.value)


def _under_a_gradient(level: Level) -> Iterator[Scripted]:
    for nabla, _, call in zip(level, level[1:], level[2:], strict=False):
        if nabla.is_(Kind.WORD, "nabla") and call.is_(Kind.GROUP, "(") and len(call.body) == 1:
            yield from filter(_is_capital, call.body)


def _acting(level: Level) -> Iterator[Scripted]:
    """Those that are transposed, stand in a product with another array, or are measured otherwise than by entries."""
    for position, atom in enumerate(level):
        before, after = level[max(position - 1, 0) : position], level[position + 1 : position + 2]
        if atom.is_(Kind.GROUP, "‖") and [core(x.value) for x in atom.sub or ()] != ["F"]:
            yield from filter(_is_capital, atom.body[:1] * (len(atom.body) < 2 or atom.body[1].value != "("))
        elif atom.kind is Kind.GROUP and any(x.kind in (Kind.NAME, Kind.GROUP) for x in after) and len(atom.body) > 1:
            yield from filter(_is_capital, atom.body[:1] * (atom.value == "(" and atom.body[1].value in "+-"))
        elif _is_capital(atom):
            is_factor = any(x.kind is Kind.NAME or x.is_(Kind.GROUP, "(") for x in after) or any(
                map(_is_capital, before)
            )
            yield from [atom] * (is_factor or (is_transpose(atom.sup or []) and bool(after or atom.sub)))
