"""Signs of a slip that need no hypothesis and no proof."""

from collections.abc import Iterable, Iterator, Sequence

from plsgd_sym.engine import tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.referee import units
from plsgd_sym.engine.slip import Rewrite, Slip
from plsgd_sym.engine.step import Step
from plsgd_sym.repair import mutants
from plsgd_sym.repair.changes import Change, SlipKind, differences, direction, sites
from plsgd_sym.repair.fingerprint import fingerprint, up_to_sign
from plsgd_sym.repair.terms import coefficient_and_rest, is_sum, signed_terms
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, found, is_about_parameters, relation, subjects, terms
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Expr
from plsgd_sym.terms.walk import Symbol, free, is_scalar, is_vector, kinds, size, subtrees, symbols

_SCALING = (SlipKind.EXPONENT, SlipKind.FACTOR)
_COPYING = (SlipKind.SIGN, SlipKind.ORDER, SlipKind.SYMBOL, SlipKind.INDEX)


def lost_gradient(step: Step, around: Sequence[Step]) -> Change | None:
    """Double bars stand around a value of a function, where the lines nearby have its gradient."""
    slopes = {x for other in around for x in found(t.Grad, other.statement)}
    lengths = (x.arg for x in found(t.Norm, step.statement) if not x.single_bars)
    for value in (x for x in lengths if isinstance(x, t.Apply) and t.Grad(x.fn, x.arg) in slopes):
        places = (x for x in sites(step.statement) if x.node is value)
        return next((x.becomes(t.Grad(value.fn, value.arg), SlipKind.OPERATOR, 1) for x in places), None)
    return None


def lost_square(step: Step) -> Change | None:
    """One distance stands squared and plain, with no constant in either term to make up for the power."""
    rel = relation(step.statement)
    parts = [coefficient_and_rest(x) for side in ((rel.left, rel.right) if rel else ()) for x in terms(side)]
    if not rel or any(isinstance(x, t.Num) and x != t.ZERO for side in (rel.left, rel.right) for x in terms(side)):
        return None
    bare = [(frozenset(free(c)), x.body if isinstance(x, t.Expect) else x) for c, x in parts]
    squared = {(c, _letters(x.base)) for c, x in bare if isinstance(x, t.Pow) and x == t.Pow(x.base, t.TWO)}
    lengths = (x for c, x in bare if isinstance(x, t.Norm) and is_vector(x.arg) and (c, _letters(x)) in squared)
    for site in (site for length in lengths for site in sites(step.statement) if site.node is length):
        assert isinstance(site.node, Expr)
        return site.becomes(t.Pow(site.node, t.TWO), SlipKind.EXPONENT, 1)
    return None


def _letters(length: Expr) -> frozenset[Symbol]:
    return subjects(length) if isinstance(length, t.Norm) else frozenset()


def unmatched_term(step: Step) -> Change | None:
    """A constant stands in one term on each side, which differ by a number, while the terms beside it are copied."""
    if not (rel := relation(step.statement)) or rel.op == "!=" or is_about_parameters(rel):
        return None
    if set(terms(rel.left)).isdisjoint(terms(rel.right)) or min(len([*terms(x)]) for x in (rel.left, rel.right)) < 3:
        return None
    defined = (x for x in (*step.context, *step.claim.elsewhere) if isinstance(x, h.Definition))
    tied = frozenset[Symbol]().union(*map(symbols, defined))
    for constant in sorted(subjects(rel.left) & subjects(rel.right) - tied):
        match [[x for x in signed_terms(side) if constant in subjects(x)] for side in (rel.left, rel.right)]:
            case [[before], [after]] if all(map(_is_a_plain_product, (before, after))):
                ratios = (x for x in tuning.SLIPPED_FACTORS if fingerprint(t.number(x) * before) == fingerprint(after))
                # A bound may loosen a term.
                if any(rel.op == "=" or (x < 1) == (direction(rel) == "<") for x in ratios):
                    site = next(x for x in sites(step.statement) if x.node is after)
                    return site.becomes(before, SlipKind.FACTOR, 1)
    return None


def _is_a_plain_product(term: Expr) -> bool:
    """Of parameters, and with no minus in front."""
    return is_about_parameters(term) and not isinstance(term, t.Neg) and not any(map(is_sum, factors(term)))


def flicker(step: Step, before: Sequence[Expr], after: Sequence[Expr], is_chained: bool) -> Change | None:
    """A term changes on one line, and is back as it was on the next. Between displays, only its coefficient counts."""
    if not (rel := relation(step.statement)):
        return None
    written = _new_sides(step, rel)
    earlier, own, later = (_fingerprints(x) for x in (before, written, after))
    lost, new = earlier & later - own, own - earlier - later
    if not lost or not new:
        return None
    vocabulary = Lexicon(step.statement, [*after, *before], step.context, are_all_meant=True)
    suspects = [x for side in written for x in terms(side) if new & _fingerprints([x, -x])]
    for change in mutants.within(step.statement, suspects, vocabulary, tuning.COSTLIEST_EDIT):
        edited = relation(mutants.applied(change, step.statement, vocabulary))
        is_telling = change.kind in _SCALING or (is_chained and step.claim.continues and change.kind in _COPYING)
        if edited and is_telling and (edited.left == rel.left or not step.claim.continues):
            now = _fingerprints(_new_sides(step, edited))
            if (now - own) & lost and (own - now) <= new and not _was_expanded(written, before, after):
                return change
    return None


def _was_expanded(written: Sequence[Expr], before: Sequence[Expr], after: Sequence[Expr]) -> bool:
    """Much is new on this line, so that one edit turns some part of it into an old one by chance."""
    own = _fingerprints(written)
    return 2 * len(own - _fingerprints(before) - _fingerprints(after)) > len(own) + 2


def _new_sides(step: Step, rel: t.Rel) -> list[Expr]:
    return [rel.right] if step.claim.continues else [rel.left, rel.right]


def _fingerprints(sides: Iterable[Expr]) -> set[int]:
    return {x for side in sides for x in _carried(side)}


@kept
def _carried(side: Expr) -> set[int]:
    """Of its terms, and of those of the sums within it."""
    inner = (x for term in terms(side) for x in subtrees(term) if isinstance(x, t.Add | t.Sub))
    every = (term for whole in (side, *inner) for term in signed_terms(whole))
    return {fingerprint(x) for x in every if size(x) >= tuning.CARRIED_SIZE}


def clash_of_units(step: Step, chain: Sequence[Step], around: Sequence[Step]) -> Change | None:
    """One side alone does not scale as the lines `around` it do, and would with another power or factor."""
    if not (rel := relation(step.statement)) or is_about_parameters(rel) or t.Uninterpreted in kinds(rel):
        return None
    stated = (x for x in (*step.context, *step.claim.elsewhere) if x.span != step.claim.span)
    ties = [tie for x in stated for tie in units.stated_by(x)]
    ties += (tie for x in around if (other := relation(x.current)) for tie in units.between([other.left, other.right]))
    rels = [other for link in chain if (other := relation(link.current))]
    sides = [x for x in (rels[0].left, *(other.right for other in rels)) if x is not rel.right and x is not rel.left]
    scalings = units.Scalings([*ties, *units.between([*sides, *[rel.left] * step.claim.continues])])

    def clashes(relation: t.Rel) -> bool:
        return scalings.are_broken_by(units.between([*sides[:1], relation.left, relation.right]))

    if not scalings.freedom or not clashes(rel):
        return None
    near = [x.statement for x in sorted((*chain, *around), key=lambda x: abs(x.position - step.position))]
    vocabulary = Lexicon(step.statement, near[1 : tuning.NEIGHBOURS + 1], step.context, are_all_meant=True)
    suspects = [x for side in _new_sides(step, rel) for x in terms(side)]
    known = sum(up_to_sign(x) in vocabulary.familiar for x in terms(rel.right))
    fitting: list[tuple[int, float, int, Change]] = []
    for change in mutants.within(step.statement, suspects, vocabulary, tuning.COSTLIEST_EDIT):
        is_scaling = change.kind in _SCALING and _is_of_numbers(change)
        edited = relation(mutants.applied(change, step.statement, vocabulary)) if is_scaling else None
        if edited and (edited.left == rel.left or not step.claim.continues) and not clashes(edited):
            familiar = sum(up_to_sign(x) in vocabulary.familiar for x in terms(edited.right))
            fitting.append((-familiar, change.cost, len(fitting), change))
    best = min(fitting, default=None)
    # The units of a bare letter are known only through other lines, unless it is the constant of a class.
    constants = {x.constant for x in step.context if isinstance(x, h.Property)}
    is_known = best is not None and (
        t.Norm in kinds(best[-1].old) or not constants.isdisjoint((best[-1].old, best[-1].new))
    )
    is_square = best is not None and best[-1].kind is SlipKind.EXPONENT and is_known
    return best[-1] if best and (is_square or best[0] < -known) else None


def _is_of_numbers(change: Change) -> bool:
    return all(is_scalar(x) for x in free(change.old) ^ free(change.new))


def correction(step: Step) -> Change | None:
    """Where the hypothesis that was read from this very formula had to be put right."""
    for stated in (x for x in step.context if x.span == step.claim.span and not x.implicit):
        meant = t.Distributed(stated.draw, stated.low, stated.high) if isinstance(stated, h.Uniform) else stated.says
        if meant and len(different := differences(step.statement, meant)) == 1:
            [(old, new)] = different
            places = (x for x in sites(step.statement) if x.node is old and isinstance(old, Expr))
            return next((x.becomes(new, SlipKind.SYMBOL, 1) for x in places), None)
    return None


def copies(board: Board, slips: Sequence[Slip]) -> Iterator[Slip]:
    """The next lines, where they repeat a part in which one symbol stands for another."""
    for slip in [x for x in slips if x.rewrites and isinstance(x.subject, Step)]:
        rewrite, [change] = slip.rewrites[0], slip.rewrites[0].changes
        assert rewrite.step
        if change.kind is not SlipKind.SYMBOL or change.old in subtrees(rewrite.after):
            continue
        parts = {
            x for x in subtrees(rewrite.before) if size(x) >= tuning.DISTINCTIVE_SIZE and change.old in subtrees(x)
        }
        start = rewrite.step.siblings[-1].position + 1
        for step in board.steps[start : start + tuning.NEIGHBOURS]:
            if step.claim.role == "claim" and not step.mended and not parts.isdisjoint(subtrees(step.statement)):
                places = [x for x in sites(step.statement) if x.node == change.old]
                copy = Change(
                    SlipKind.SYMBOL, 1, tuple((x.path, change.new) for x in places), places[0].node, change.new
                )
                step.mended = copy.apply(step.statement)
                yield Slip(step, [Rewrite(step, step.statement, step.mended, (copy,))], is_doubt=True)
