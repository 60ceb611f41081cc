"""Whether an edit after which a line follows exactly is likely to be what its author meant."""

import re
from itertools import permutations

from plsgd_sym.engine import tuning
from plsgd_sym.engine.referee.edits import Exact
from plsgd_sym.engine.referee.trials import Trial
from plsgd_sym.engine.step import Step
from plsgd_sym.repair.changes import Change, SlipKind, direction
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import (
    found,
    is_about_parameters,
    is_counter,
    is_optimum,
    is_plain_point,
    is_update_rule,
    ordered,
    relation,
    subjects,
    terms,
)
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Prop, Var
from plsgd_sym.terms.walk import children, free, is_abbreviation, is_scalar, kinds, size, subtrees, symbol, symbols

_LABEL = re.compile(r"[(\[]\d+[)\]]")
_OF_CHANCE = (SlipKind.CONDITIONING, SlipKind.EXPECTATION)
# A fact that the text gives in words could do what these edits do.
_EXPLICABLE = (SlipKind.SYMBOL, SlipKind.INDEX, SlipKind.TERM, SlipKind.OPERATOR, *_OF_CHANCE)


def is_plausible(step: Step, written: Prop, edit: Exact) -> bool:
    after = edit.change.apply(written)
    rel = relation(after)
    assert rel
    if fingerprint(rel.left) == fingerprint(rel.right) and _has_the_same_terms(rel):
        return False
    names = (x for x in step.context if isinstance(x, h.Definition) and symbol(x.named) in symbols(written))
    if any(is_counter(x) for x in free(after).difference(free(written), *map(free, names))):
        return False
    sides, before = ordered(rel), (old := relation(written)) and ordered(old)
    if sides and before and fingerprint(sides[0]) == fingerprint(-before[0]):
        # To negate what is bounded makes almost any bound true.
        return False
    if sides and before and _is_a_gap(before[0]) and is_optimum(edit.change.old) and not _is_a_gap(sides[0]):
        # Any other value is larger than the least, and leaves less to bound.
        return False
    if rel.op == "=" and _absorbs(rel) and not (old and _absorbs(old)):
        return False
    if old and index_letters(old.left) and not index_letters(rel.left) and edit.change.kind is SlipKind.SYMBOL:
        # It would no longer be about the iterates.
        return False
    if old and _changes_the_subject(step, old, edit):
        return False
    if old and edit.change.old is old.left and may_define(step, written) and not step.claim.continues:
        return False
    if any(map(_averages_what_is_given, set(found(t.Expect, after)).difference(found(t.Expect, written)))):
        return False
    if _changes_the_sort(edit.change) or (old and _equates_a_label(step, old)):
        return False
    if _is_shorthand(edit.change) or (edit.change.kind is SlipKind.RELATION and not step.claim.is_prominent):
        return False
    if edit.change.kind is SlipKind.INDEX and _drops_a_bound_index(edit.change, written):
        return False
    if _is_a_member(edit.change.old) and not any(map(_is_a_member, subtrees(edit.change.new))):
        # That a member stands for the mean of its family is often said only in words.
        return False
    if edit.change.kind is SlipKind.ORDER and sides and edit.change.new == sides[0]:
        return False
    if edit.change.kind is SlipKind.RELATION:
        return t.ZERO not in (rel.left, rel.right) and points_along(step, after) and not may_define(step, written)
    if edit.change.kind is SlipKind.EXTRA_TERM and not _was_moved(edit.change, rel):
        return False
    # An inequality is there to bound something.
    return bool(edit.inequalities or not direction(written) or edit.change.kind not in _EXPLICABLE)


def _changes_the_subject(step: Step, written: t.Rel, edit: Exact) -> bool:
    change = edit.change
    if change.old in free(written.left) & free(written.right):
        # A bound at any point is easily true of the optimum, and an identity is one in any letter.
        is_renamed = free(change.new).isdisjoint(free(written)) and not edit.inequalities + edit.equations
        is_least = is_optimum(change.new) or any(getattr(x, "point", None) == change.new for x in step.context)
        return (is_plain_point(change.old) and is_least) or (is_renamed and written.op == "=")
    is_head = change.old is written.left and not step.claim.continues and is_about_parameters(written)
    return is_head and change.kind in (SlipKind.FACTOR, SlipKind.SYMBOL) and len(subjects(written.left)) == 1


def _averages_what_is_given(mean: t.Expect) -> bool:
    """As `E_k‖x_k − x*‖²` does. That helps only where the reader has lost track of when x_k is known."""
    steps = [(x.step,) for x in mean.given if isinstance(x, t.Past)]
    varying = [x for x in free(mean.body) if x.index]
    points = {x.arg for x in found(t.Grad, mean.body)} | set(
        found(Var, *(x for x in found(t.Sub, mean.body) if is_optimum(x.right)))
    )
    return bool(varying) and all(x.index in steps and x in points for x in varying)


def _changes_the_sort(change: Change) -> bool:
    """As a vector for the set in `|E|` would."""
    old, new = change.old, change.new
    return isinstance(old, Var) and isinstance(new, Var) and is_scalar(old) != is_scalar(new)


def _equates_a_label(step: Step, written: t.Rel) -> bool:
    """A chain that opens with `(3) =` is about the term of that number."""
    is_bracketed = bool(_LABEL.match(step.claim.span.text))
    return is_bracketed and isinstance(written.left, t.Num) and not step.claim.continues


def _is_shorthand(change: Change) -> bool:
    """Authors drop the index of a step size or a constant, and put it back, as it suits them."""
    old, new = change.old, change.new
    if not isinstance(old, Var) or not isinstance(new, Var) or old.sort is not t.Sort.REAL:
        return False
    return old.name == new.name and len(old.index) != len(new.index)


def _drops_a_bound_index(change: Change, written: Prop) -> bool:
    """A sum of equal terms is easier to bound, which says nothing against the sum as it is written."""
    before, after = (any(map(is_counter, free(x) - free(written))) for x in (change.old, change.new))
    return before and not after


def undoes_a_premise(step: Step, written: Prop, after: Prop) -> bool:
    """The line would repeat what is supposed at this very step, or lose a letter that the text has placed."""
    own = [x.says for x in step.context if isinstance(x, h.Assumption) and not x.implicit and not x.forall]
    lost = {x for x in free(written) - free(after) if is_counter(x)}
    return any(fingerprint(x) == fingerprint(after) or (lost & free(x) and free(x) & free(after)) for x in own)


def _is_a_member(part: t.Node) -> bool:
    """Of a family of functions; or its value, or its gradient."""
    return isinstance(named := getattr(part, "fn", part), t.Fn) and bool(named.index)


def _is_a_gap(side: t.Expr) -> bool:
    return any(
        isinstance(x, t.Sub) and isinstance(x.right, t.Apply) and is_optimum(x.right.arg) for x in subtrees(side)
    )


def _absorbs(rel: t.Rel) -> bool:
    """It is `a = a + b`, which says in a strange way that b is zero."""
    return any(len(whole := list(terms(b))) > 1 and a in whole for a, b in permutations((rel.left, rel.right)))


def may_define(step: Step, written: Prop) -> bool:
    """An equation for a function or a sequence of which nothing else is known."""
    rel = relation(written)
    named = rel.left.fn if rel and isinstance(rel.left, t.Apply) else rel.left if rel else None
    if not rel or rel.op != "=" or not isinstance(named, Var | t.Fn):
        return False
    stated = (
        x
        for x in step.context
        if isinstance(x, h.Definition) or getattr(x, "kind", "differentiable") != "differentiable"
    )
    return not any(symbol(named) in symbols(x) for x in stated)


def needs_a_witness(step: Step, written: Prop, edit: Exact) -> bool:
    """Whether a fact that was missed could put the one for the other, so that another line must bear the edit out."""
    change = edit.change
    if change.kind not in _EXPLICABLE:
        # A symbol that the edit does away with may stand for just what takes its place.
        is_gone = bool(subjects(change.old) - subjects(change.apply(written)))
        # So may a function such as exp bound it.
        is_gone |= t.Call in kinds(change.old) - kinds(change.new)
        return change.kind is SlipKind.FACTOR and (is_gone or t.Uninterpreted in kinds(change.old))
    if takes_the_other_extreme(step, change):
        return False
    is_stray = isinstance(change.old, Var | t.Fn) and symbol(change.old) in step.claim.undeclared
    # One that a chain carries on is meant.
    sides = (rel.right for x in step.siblings if x.claim.readings and (rel := relation(x.statement)))
    is_stray &= sum(change.old in subtrees(x) for x in sides) < 2
    if is_stray and symbols(change.new).isdisjoint(step.claim.undeclared):
        return False
    if not edit.inequalities + edit.equations and _are_two_constants(step, change):
        # Had the text said that they are equal, it would not use both in one identity.
        return False
    is_arbitrary = is_plain_point(change.old) or is_counter(change.old)
    if is_arbitrary and change.old not in free(change.apply(written)) and not _is_described(step, change.old):
        return False
    if change.kind in _OF_CHANCE:
        return change.kind is SlipKind.CONDITIONING or not _is_chance_explicit(step)
    is_shift = change.kind is SlipKind.INDEX and (
        symbols(change.old) == symbols(change.new) or isinstance(change.old, t.Add | t.Sub)
    )
    # A sequence of parameters may be monotone.
    return not is_shift or (bool(direction(written)) and bool(subjects(change.old)) and is_about_parameters(change.old))


def takes_the_other_extreme(step: Step, change: Change) -> bool:
    """Within a chain, it puts max for min or min for max."""
    names = {getattr(x, "name", getattr(x, "op", "")) for x in (change.old, change.new)}
    return names == {"min", "max"} and step.claim.continues


def takes_the_twin(step: Step, change: Change) -> bool:
    """In a chain of equations, it mixes up a point and one that is defined through it, as a virtual iterate is."""
    pair = {symbol(x) for x in (change.old, change.new) if isinstance(x, Var) and x.sort is t.Sort.VECTOR}
    if len(pair) < 2 or direction(step.statement) or not step.claim.continues or change.kind is not SlipKind.SYMBOL:
        return False
    names = (x for x in step.context if isinstance(x, h.Definition) and is_abbreviation(x))
    return any(pair == {symbol(x.named), symbol(y)} for x in names for y in terms(x.value) if isinstance(y, Var))


def _are_two_constants(step: Step, change: Change) -> bool:
    """Of which the one that goes has no value that the text gives."""
    are_constants = all(isinstance(x, Var) and x.sort is t.Sort.REAL and not x.index for x in (change.old, change.new))
    stated = (*step.context, *step.claim.elsewhere)
    return are_constants and not any(isinstance(x, h.Definition) and x.named == change.old for x in stated)


def replaces_the_objective(step: Step, change: Change) -> bool:
    """It puts one function for another that the chain goes on with, as where a method is applied to a new one."""
    sides = (rel.right for x in step.siblings if x.claim.readings and (rel := relation(x.statement)))
    return isinstance(change.old, t.Fn) and sum(symbol(change.old) in symbols(x) for x in sides) > 1


def is_odd_one_out(written: Prop, edit: Exact) -> bool:
    """A point that stands once gives way to one that the line is about, and a bound on that one then applies."""
    change, parts = edit.change, list(subtrees(written))
    is_point = isinstance(change.old, Var) and change.old.sort is t.Sort.VECTOR and bool(change.old.index)
    return is_point and bool(edit.inequalities) and parts.count(change.old) == 1 and change.new in parts


def _is_described(step: Step, letter: t.Node) -> bool:
    """By a hypothesis, or on a line before this one in its chain."""
    stated = (x for x in (*step.context, *step.claim.elsewhere) if not x.implicit)
    return step.claim.continues or any(letter in free(x) for x in stated)


def _is_chance_explicit(step: Step) -> bool:
    """A rule says how the points of the claim come from draws."""
    draws = {symbol(x.says.draw) for x in step.context if isinstance(x.says, t.Drawn)}
    draws |= {symbol(x.symbol) for x in step.context if isinstance(x, h.Random)}
    rules = (x for x in step.context if isinstance(x, h.Definition) and is_update_rule(x))
    return any(symbols(x) & draws and symbol(x.named) in symbols(step.statement) for x in rules)


def points_along(step: Step, statement: Prop) -> bool:
    links = (link for link in step.siblings if link is not step and link.claim.readings)
    others = {direction(link.statement) for link in links} - {""}
    return direction(statement) in others or not others


def _has_the_same_terms(rel: t.Rel) -> bool:
    return sorted(map(fingerprint, terms(rel.left))) == sorted(map(fingerprint, terms(rel.right)))


def _was_moved(change: Change, rel: t.Rel) -> bool:
    """The term that is taken out stands elsewhere too, as when it was brought over and left behind."""
    assert isinstance(change.old, t.Add | t.Sub)
    return (change.old.right if change.new == change.old.left else change.old.left) in subtrees(rel)


def says_nothing_new(step: Step, written: Prop, trial: Trial) -> bool:
    """The edit undoes the point of the line: it drops a factor such as 1/k, or brings back an earlier bound."""
    change, lines = trial.change, trial.followed.lines if trial.followed else ()
    earlier = (x for link in step.siblings[: step.siblings.index(step) + 1] if (x := _left_side(link)))
    if (rel := relation(trial.statement)) and rel.right in earlier:
        return True
    if not direction(written) or change.kind not in (SlipKind.FACTOR, SlipKind.SYMBOL):
        return False
    has_lost = change.kind is SlipKind.FACTOR and _changes_the_rate(change, written)
    is_other_term = symbols(change.old) != symbols(change.new) or size(change.new) > size(change.old) + 2
    repeated = [x for x in lines if fingerprint(x.current) == fingerprint(trial.statement)]
    if step.is_stated and step.claim.passage:
        # A theorem does repeat its proof. Another result may have the same form and another rate.
        unit = step.claim.passage.unit
        is_other_term = min(size(change.old), size(change.new)) > tuning.WITNESSED_SIZE
        repeated = [x for x in repeated if x.passage.unit is not unit]
    return has_lost or (bool(repeated) and is_other_term)


def _changes_the_rate(change: Change, written: Prop) -> bool:
    """It takes a count out, or scales by one a whole side that has no sum to call for it."""
    before, after = (sum(map(is_counter, subtrees(x))) for x in (change.old, change.new))
    is_side = change.old in children(written) and t.Big not in kinds(change.old)
    return after < before or (after > before and is_side)


def may_be_a_variant(step: Step) -> bool:
    """An equation that stands by itself is often another's twin in a new setting, and differs by design."""
    chain = step.siblings[step.siblings.index(step) :][:2]
    return not any(link.claim.continues for link in chain) and not direction(step.statement)


def _left_side(step: Step) -> t.Expr | None:
    rel = relation(step.statement) if step.claim.readings else None
    return rel.left if rel else None
