"""Two letters for one step: a sign of a slip that needs no hypothesis and no proof."""

from collections import Counter
from collections.abc import Iterator, Sequence

from plsgd_sym.engine import tuning
from plsgd_sym.engine.step import Step
from plsgd_sym.repair.changes import Change, SlipKind, sites
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, is_counter, relation
from plsgd_sym.terms.tree import Node, Var
from plsgd_sym.terms.walk import Symbol, children, free, replaced, subtrees, symbol, variables


def two_steps(step: Step, around: Sequence[Step], document: Sequence[Step]) -> Change | None:
    """The left side is about one step, and the right has another letter in its place, which nothing relates to it."""
    if not (rel := relation(step.statement)) or rel != step.statement:
        return None
    left, right = ([x for x in variables(a) if x not in free(b)] for a, b in (children(rel), children(rel)[::-1]))
    for own in (x for x in left if _stepped_by(x, rel.left) and x not in _fixed(step, rel)):
        for other in (x for x in right if is_counter(x) or symbol(x) in step.claim.undeclared):
            if other.sort not in t.SCALARS or fingerprint(replaced(rel.right, other, own)) == fingerprint(rel.left):
                continue
            # A capital is a horizon, or a random index.
            if not (own.name + other.name).islower() or _are_explained(step, own, other, document):
                continue
            advance = any(x + 1 in subtrees(line.statement) for x in (own, other) for line in (step, *around))
            if advance and _stepped_by(own, rel.left) & _stepped_by(other, rel.right):
                uses = [sum(x in free(line.statement) for line in around) for x in (own, other)]
                return _renaming(rel, *((own, other) if uses[0] < uses[1] else (other, own)))
            if _is_a_rate_elsewhere(step, other, own, document):
                return _renaming(rel, other, own)
    return None


def _statements(document: Sequence[Step]) -> list[Node]:
    return [x.statement for x in document if x.claim.readings]


def _fixed(step: Step, rel: t.Rel) -> frozenset[Node]:
    """The letters that the text describes, or that notation with no theory here may bind."""
    described = (x for x in step.context if isinstance(x, h.Definition) or not is_about_parameters(x))
    stated = (x.named if isinstance(x, h.Definition) and not x.forall else x for x in described)
    return frozenset[Node]().union(*map(free, (*stated, *found(t.Uninterpreted, rel))))


def _stepped_by(letter: Var, side: Node) -> set[Symbol]:
    """The sequences of points whose step it is."""
    points = (x for x in free(side) if isinstance(x, Var) and x.sort is t.Sort.VECTOR and x.index)
    return {symbol(x) for x in points if is_counter(letter) and letter in free(x.index[0])}


def _are_explained(step: Step, one: Var, other: Var, document: Sequence[Step]) -> bool:
    """A hypothesis relates them, the words before the line name one of them, or the other is where a sum ends."""
    if any({one, other} <= free(x) for x in (*step.context, *step.claim.elsewhere, *step.claim.supposed)):
        return True
    passage = step.claim.passage
    before = [x for x in passage.unit.passages if x.number <= passage.number] if passage else []
    near = (*before[-tuning.NAMING_SENTENCES :], *(x for x in before if x.part == "statement"))
    inline = {spot.formula.tex.text.strip() for x in near for spot in x.sentence.spots}
    limits = (free(x.high) for x in found(t.Big, *_statements(document)))
    return not inline.isdisjoint((one.name, other.name)) or any(other in x for x in limits)


def _is_a_rate_elsewhere(step: Step, other: Var, own: Var, document: Sequence[Step]) -> bool:
    """The denominator or exponent that has the other letter is more often written with the step."""
    written = next((x for x in _rates(step.statement) if other in free(x) and x != other), None)
    rates = Counter(y for x in document if x.claim.readings and x not in step.siblings for y in _rates(x.statement))
    return written is not None and rates[replaced(written, other, own)] > rates[written]


def _rates(statement: Node) -> Iterator[Node]:
    return (children(x)[1] for x in subtrees(statement) if isinstance(x, t.Div | t.Pow))


def _renaming(rel: t.Rel, old: Var, new: Var) -> Change | None:
    places = [x for x in sites(rel) if x.node == old and not any(getattr(y, "var", None) == old for y in x.ancestors)]
    return Change(SlipKind.INDEX, 1, tuple((x.path, new) for x in places), places[0].node, new) if places else None
