"""The algebra between the two sides of a proved step. Each identity shown holds in the kernel's normal form."""

from collections.abc import Iterator
from functools import reduce

from plsgd_sym.kernel import OutOfBudget, Rejected
from plsgd_sym.prover.outcome import Proved
from plsgd_sym.render.reports.inline import Displayed, Marked
from plsgd_sym.render.reports.polish import Polish
from plsgd_sym.render.reports.simplest import AS_WRITTEN
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import ordered
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import Expr, Rel

# In characters of plain text. A longer expansion explains nothing.
LONGEST = 260

Working = tuple[tuple[str, Displayed], ...]


def between_the_lines(proof: Proved, polish: Polish) -> Working:
    statement = proof.theorem.statement
    if not isinstance(statement, Rel) or statement.op == "!=" or proof.reason.parts:
        return ()
    try:
        lines = [(words, polish.shortened(expr)) for words, expr in _working(statement, proof, polish)]
    except (Rejected, OutOfBudget):
        return ()
    new = ((words, x) for words, x in lines if x not in (statement.left, statement.right, _slack(statement)))
    return tuple((words, Displayed(Marked(x))) for words, x in new if len(plain(x)) <= LONGEST)


def _working(statement: Rel, proof: Proved, polish: Polish) -> Iterator[tuple[str, Expr]]:
    """Definitions are written out only where the two sides do not meet without."""
    unfolded = polish.frame
    folded = unfolded.under(AS_WRITTEN)
    if not unfolded.value(_slack(statement)):
        frame = next(x for x in (folded, unfolded.folded, unfolded) if not x.value(_slack(statement)))
        how = "Expanded" if frame is folded else "Written out and expanded"
        yield f"{how}, both sides are", frame.value(statement.left).tree
        return
    subject = "The left side minus the right" if statement.op in (">", ">=") else "The right side minus the left"
    yield f"{subject} expands to", (gap := folded.value(_slack(statement)).tree)
    facts = [(use.multiplier, use.statement) for use in proof.reason.uses if isinstance(use.statement, Rel)]
    # An equation of vectors may rest on facts about their inner products.
    are_alike = not any(t.unlike(fact.left, statement.left) for _, fact in facts)
    if facts and are_alike and not all(use.kind == "algebra" for use in proof.reason.uses):
        terms = [_slack(fact) if factor == t.ONE else t.Mul(factor, _slack(fact)) for factor, fact in facts]
        total = reduce(t.Add, terms)
        if total != gap and not unfolded.value(t.Sub(_slack(statement), total)):
            yield f"{subject} equals the slack of the facts, each times its multiplier:", total


def _slack(relation: Rel) -> Expr:
    small, large = ordered(relation) or (relation.left, relation.right)
    return large if small in (t.ZERO, t.ZeroVector()) else t.Sub(large, small)
