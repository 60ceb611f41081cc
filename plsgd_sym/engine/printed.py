"""The theorem that is checked is the one that is printed, even where a directive bounds a parameter more tightly."""

from functools import lru_cache

from plsgd_sym.argument.claims import Claim
from plsgd_sym.engine import judging
from plsgd_sym.prover.outcome import Effort, Proved
from plsgd_sym.terms.habits import is_about_parameters, is_recursive, ordered, relation
from plsgd_sym.terms.hypotheses import Context, Definition, Hypothesis
from plsgd_sym.terms.tree import Sort, Var
from plsgd_sym.terms.walk import Symbol, free, symbol


def as_printed(claim: Claim) -> Context:
    is_stated = claim.passage is not None and claim.passage.part == "statement"
    printed = tuple(x for x in claim.printed if (is_stated or x in claim.local) and _bounded_above(x))
    looser = _not_implied(claim.context, printed) if printed else ()
    return (*(x for x in claim.context if x not in looser), *printed) if looser else claim.context


@lru_cache(maxsize=256)
def _not_implied(context: Context, printed: Context) -> Context:
    bounded = frozenset[Symbol]().union(*map(_bounded_above, printed))
    # What a recurrence gives is no parameter, and a bound on it is the hypothesis of an induction.
    bounded -= {symbol(x.named) for x in context if isinstance(x, Definition) and is_recursive(x)}
    rivals = [x for x in context if not x.implicit and x not in printed and _isolated(x) in bounded]
    rest = (*(x for x in context if x not in rivals), *printed)
    unproved = (
        x for x in rivals if x.closed and not isinstance(judging.prove(x.closed, rest, effort=Effort.DIRECT), Proved)
    )
    return tuple(unproved)


def _bounded_above(stated: Hypothesis) -> frozenset[Symbol]:
    rel = relation(stated.says)
    small = (ordered(rel) or (rel.left,))[0] if rel and rel.op != "!=" else None
    return frozenset(symbol(x) for x in (free(small) if small else ()) if isinstance(x, Var) and x.sort is Sort.REAL)


def _isolated(stated: Hypothesis) -> Symbol | None:
    """The parameter that it bounds above or gives a value, if that stands alone."""
    rel = relation(stated.says)
    small = (ordered(rel) or (rel.left,))[0] if rel and is_about_parameters(rel) and rel.op != "!=" else None
    return symbol(small) if isinstance(small, Var) else None
