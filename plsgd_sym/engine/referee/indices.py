"""Signs of a slip in the letters that count. They need no hypothesis and no proof."""

from collections import Counter
from collections.abc import Iterator, Sequence

from plsgd_sym.engine.slip import Oddity
from plsgd_sym.engine.step import Step
from plsgd_sym.repair.changes import Change, SlipKind, sites
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, is_counter, is_opaque, relation
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Node, Var
from plsgd_sym.terms.walk import Symbol, children, free, kinds, replaced, subtrees, symbol, symbols, variables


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


def idle_index(step: Step) -> Oddity | None:
    """The terms of a sum lack its letter, and have another in its place: its limit, or one that only such sums have."""
    if not (rel := relation(step.statement)):
        return None
    bigs = list(found(t.Big, rel))
    idle = [x for x in bigs if symbol(x.var) not in symbols(x.body)]
    outside = _letters_outside(rel, idle)
    named = {x.named for x in step.context if isinstance(x, h.Definition)}
    for big in (x for x in idle if t.Uninterpreted not in kinds(x) and not is_opaque(x)):
        for letter in (x for x in index_letters(big.body) if x in free(rel) and x not in named):
            # Set against the sum of its sequence, one term is repeated on purpose.
            is_repeated = any(replaced(x.body, x.var, letter) == big.body for x in bigs if x not in idle)
            # Of two indices, the one may well run while the other stays.
            is_the_only_index = all(len(x.index) == 1 for x in free(big.body) if letter in free(x) and x.index)
            is_misplaced = letter in free(big.low) | free(big.high) or (letter not in outside and is_the_only_index)
            if is_misplaced and not is_repeated:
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
            renamed = replaced(rel.right, other, own) if other.sort in t.SCALARS and not other.index else rel.left
            if fingerprint(renamed) == fingerprint(rel.left) or _are_related(step, own, other):
                continue
            if _stepped_by(own, rel.left) & _stepped_by(other, rel.right):
                uses = [sum(x in free(line.statement) for line in around) for x in (own, other)]
                return _renaming(rel, *((own, other) if uses[0] < uses[1] else (other, own)))
            if _is_a_rate_elsewhere(step, other, own, document):
                return _renaming(rel, other, own)
    return None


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


def _are_related(step: Step, one: Var, other: Var) -> bool:
    """By a hypothesis, or by a formula of its sentence such as `s ≤ t`."""
    stated = (free(x) for x in (*step.context, *step.claim.elsewhere, *step.claim.supposed))
    spots = step.claim.passage.sentence.spots if step.claim.passage else ()
    beside = (x.formula.tex.text for x in spots if x.formula is not step.claim.formula and not x.stands_alone)
    return any({one, other} <= x for x in stated) or any(one.name in x and other.name in x for x in beside)


def _is_a_rate_elsewhere(step: Step, other: Var, own: Var, document: Sequence[Step]) -> bool:
    """The denominator or exponent that has the other letter is more often written with the step."""
    written = next((x for x in _rates(step.statement) if other in free(x) and x != other), None)
    if not written:
        return False
    lines = [x.statement for x in document if x.claim.readings and x not in step.siblings]
    is_a_horizon = any(other in free(x.high) for x in found(t.Big, step.statement, *lines))
    rates = Counter(x for line in lines for x in _rates(line))
    return not is_a_horizon and rates[replaced(written, other, own)] > rates[written]


def _rates(statement: Node) -> Iterator[Node]:
    return (children(x)[1] for x in subtrees(statement) if isinstance(x, t.Div | t.Pow))


def _renaming(rel: t.Rel, old: Var, new: Var) -> Change:
    places = [x for x in sites(rel) if x.node == old and not any(getattr(y, "var", None) == old for y in x.ancestors)]
    return Change(SlipKind.INDEX, 1, tuple((x.path, new) for x in places), places[0].node, new)
