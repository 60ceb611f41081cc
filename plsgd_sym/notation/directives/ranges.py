"""Relations in a directive that say where the one before them holds, though no word marks them as conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from plsgd_sym.notation.formulas import Cut, joined
from plsgd_sym.notation.statements import Chain, Side
from plsgd_sym.notation.tokens import Kind, Scripted, walk
from plsgd_sym.terms.names import is_capital


def attached(formulas: Sequence[Cut]) -> Iterator[Cut]:
    """In `$a_k ≤ 1$, $k ≥ 5$`, the second formula restricts the first, and is assumed by itself too."""
    for formula, following in zip(formulas, [*formulas[1:], None], strict=True):
        both = joined([formula, following], r", \quad ") if following else formula
        is_range = len(both.chains) == len(formula.chains) == 1 and _has_an_index_of(both.chains[0])
        yield both if is_range else formula


def _has_an_index_of(chain: Chain) -> bool:
    """In one of its conditions."""
    indices = {x.value for side in chain.sides for atom in walk(side.atoms) for x in walk(atom.sub or atom.sup or [])}
    return any(x.letters & indices for x in chain.conditions)


def restricted(chains: Sequence[Chain], points: Sequence[Scripted]) -> list[Chain]:
    """In `for all x: f(x) ≤ 1, ‖x‖ ≤ R`, the last cannot hold of all points, and so picks some."""
    names = {x.value for x in points}
    ranges = [chain for chain in chains[1:] if _is_a_range(chain, names)]
    stated = (chain for chain in chains if chain not in ranges)
    return [
        replace(x, conditions=[*x.conditions, *(y for y in ranges if x.letters & y.letters & names)]) for x in stated
    ]


def _is_a_range(chain: Chain, names: set[str]) -> bool:
    own = [side for side in chain.sides if any(x.value in names and not x.has_scripts for x in walk(side.atoms))]
    return len(own) == 1 and bool(chain.signs) and not _has_a_map(own[0], names)


def _has_a_map(side: Side, names: set[str]) -> bool:
    """Or a function, or a sequence at one of these letters."""
    atoms = list(walk(side.atoms))
    levels = (side.atoms, *(x.body for x in atoms))
    is_called = any(a.kind in (Kind.NAME, Kind.WORD) and b.is_(Kind.GROUP, "(") for x in levels for a, b in pairwise(x))
    is_indexed = any(y.value in names for x in atoms for y in walk([*(x.sub or ()), *(x.sup or ())]))
    return is_called or is_indexed or any(x.kind is Kind.NAME and is_capital(x.value) for x in atoms)
