"""Signs of a slip in the letters that count. They need no hypothesis and no proof."""

from collections import Counter
from collections.abc import Iterator, Sequence

from plsgd_sym.engine import tuning
from plsgd_sym.engine.slip import Oddity
from plsgd_sym.engine.step import Step
from plsgd_sym.repair.changes import Change, SlipKind, sites
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, is_counter, is_opaque, relation
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Node, Var
from plsgd_sym.terms.walk import Symbol, children, free, kinds, replaced, shifted, subtrees, symbol, symbols, variables


def escaped_index(step: Step) -> Oddity | None:
    """A letter that one side sums over stands free on the other."""
    rel = relation(step.statement)
    if not rel or rel != step.statement:
        return None
    summed = {big.var for big in found(t.Big, rel.left) if big.op == "sum"} - free(rel.left)
    fixed = _fixed(step, rel)
    for letter in (x for x in index_letters(rel.right) if x in summed and x not in fixed):
        return Oddity((letter, " is summed over on the left, and free on the right"), _free_occurrence(letter, rel))
    return None


def idle_index(step: Step, document: Sequence[Step]) -> Oddity | None:
    """The terms of a sum lack its letter, and have another in its place."""
    if not (rel := relation(step.statement)):
        return None
    idle = [x for x in found(t.Big, rel) if symbol(x.var) not in symbols(x.body)]
    outside = _letters_outside(rel, idle)
    named = {x.named for x in step.context if isinstance(x, h.Definition)}
    for big in (x for x in idle if t.Uninterpreted not in kinds(x) and not is_opaque(x)):
        for letter in (x for x in index_letters(big.body) if x in free(rel) and x not in named):
            # To bound a monotone sequence, its last term is repeated on purpose.
            is_its_limit = (shifted(big.high) or [None])[0] == letter and (rel.op == "=" or big.op == "prod")
            if is_its_limit or (letter not in outside and _runs_elsewhere(letter, big, document)):
                text = ("the terms have ", letter, ", but the index that runs is ", big.var)
                return Oddity(text, _free_occurrence(letter, big.body))
    return None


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


def _runs_elsewhere(letter: Var, big: t.Big, document: Sequence[Step]) -> bool:
    """Up to the same limit. Of two indices of a term, the one may well run while the other stays."""
    is_the_only_index = all(len(x.index) == 1 for x in free(big.body) if letter in free(x) and x.index)
    others = (x for x in found(t.Big, *_statements(document)) if x.var == letter)
    return is_the_only_index and any(free(x.high) == free(big.high) for x in others)


def _fixed(step: Step, rel: t.Rel) -> frozenset[Node]:
    """The letters that the text describes, or that notation with no theory here may bind."""
    described = (x for x in step.context if isinstance(x, h.Definition) or not is_about_parameters(x))
    stated = (x.named if isinstance(x, h.Definition) and not x.forall else x for x in described)
    return frozenset[Node]().union(*map(free, (*stated, *found(t.Uninterpreted, rel))))


def _free_occurrence(letter: Var, node: Node) -> Node:
    while node != letter:
        node = next(child for child in children(node) if letter in free(child))
    return node


def _letters_outside(node: Node, idle: Sequence[t.Big]) -> set[Node]:
    if node in idle:
        return set()
    return {node} if is_counter(node) else set[Node]().union(*(_letters_outside(x, idle) for x in children(node)))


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
