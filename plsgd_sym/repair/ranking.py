"""Which of the edits that give something true did the author mean?

Truth is not enough: a flipped sign often gives a true and useless bound. The edit to prefer is a likely slip, makes
the claim only just true, and leaves it looking like its neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from plsgd_sym.repair import tuning
from plsgd_sym.repair.changes import Change, SlipKind, differences, direction
from plsgd_sym.repair.fingerprint import fingerprint, up_to_sign
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation, terms
from plsgd_sym.terms.tree import Expr, Node, Prop
from plsgd_sym.terms.walk import free, size, subtrees

NEGLIGIBLE = 1e-9
# How much overshooting counts against an edit: most for the kinds that can make anything true.
LOOSENESS = {
    SlipKind.SIGN: 1.3,
    SlipKind.EXTRA_TERM: 1.3,
    SlipKind.TERM: 1.3,
    SlipKind.INDEX: 0.3,
    SlipKind.RELATION: 0.25,
    SlipKind.EXPECTATION: 0.2,
}


@dataclass
class RankedEdit:
    changes: tuple[Change, ...]
    statement: Prop
    # Where the claim failed: by what share of its effect the edit does more than is needed, at least and on average.
    least_overshoot: float = 0.0
    mean_overshoot: float = 0.0
    # It says nothing: both sides of an inequality are always equal, or the term put in is a bound all by itself.
    is_vacuous: bool = False
    # By how much it looks more like its neighbours than the claim as written does.
    familiarity: float = 0.0
    # None where there is no next link, or the edit does not touch it.
    next_link_holds: bool | None = None
    # The left side names the quantity and the right side is worked out, so slips are commoner there.
    edits_left_side: bool = False
    edits_previous_link: bool = False
    is_off_line: bool = False
    # It still points the other way than the rest of its chain, which then shows nothing.
    breaks_direction: bool = False

    @property
    def is_tight(self) -> bool:
        return self.least_overshoot < tuning.TIGHT and not self.is_vacuous

    @property
    def fits(self) -> bool:
        """Whether the lines around it speak for it."""
        return self.familiarity > 0 and self.next_link_holds is not False

    def but_for_first(self, written: Prop) -> Prop:
        """The claim with all its slips undone but the one that the author is told of first."""
        for change in self.changes[1:]:
            written = change.apply(written)
        return written

    @property
    def score(self) -> float:
        """Lower is better."""
        return (
            sum(change.cost for change in self.changes)
            + max(LOOSENESS.get(change.kind, 0.7) for change in self.changes)
            * (self.least_overshoot + self.mean_overshoot)
            + 2.5 * self.is_vacuous
            - self.familiarity
            + 3.0 * (self.next_link_holds is False)
            - 0.3 * (self.next_link_holds is True)
            + 0.15 * self.edits_left_side
            + 1.0 * self.edits_previous_link
            + 2.0 * self.breaks_direction
            + 1.0 * self.is_off_line
        )


def measure(candidate: RankedEdit, before: Sequence[float | None], after: Sequence[float | None]) -> None:
    """`before` and `after` are the margins by which the claim and the candidate hold, on the same instances."""
    rel = relation(candidate.statement)
    if rel is None or rel.op in ("=", "!="):
        return
    margins = [margin for margin in after if margin is not None]
    candidate.is_vacuous = bool(margins) and all(abs(margin) < NEGLIGIBLE for margin in margins)
    shares = [
        max(new, 0) / (max(new, 0) - old)
        for old, new in zip(before, after, strict=True)
        if old is not None and new is not None and old < -NEGLIGIBLE
    ]
    if shares:
        candidate.least_overshoot, candidate.mean_overshoot = min(shares), fmean(shares)
    elif None in before or not margins:
        candidate.least_overshoot = candidate.mean_overshoot = tuning.UNKNOWN_OVERSHOOT


def is_implied(
    other: RankedEdit, theirs: Sequence[float | None], chosen: RankedEdit, ours: Sequence[float | None]
) -> bool:
    """Whether, by their margins on the same instances, `other` says what `chosen` says, or less."""
    if not direction(chosen.statement):
        # Two true equations with one side in common say the same. The place of an expectation is a matter of taste.
        is_averaging = all(change.kind is SlipKind.EXPECTATION for change in (*other.changes, *chosen.changes))
        return is_averaging or not (other.edits_left_side or chosen.edits_left_side)
    pairs = [(a, b) for a, b in zip(theirs, ours, strict=True) if a is not None and b is not None]
    is_same_way = direction(other.statement) == direction(chosen.statement)
    return is_same_way and bool(pairs) and all(a >= b - NEGLIGIBLE * (1 + abs(b)) for a, b in pairs)


def with_new_term_alone(candidate: RankedEdit) -> t.Rel | None:
    """The inequality with its right side cut down to the term that was added to it."""
    rel, change = relation(candidate.statement), candidate.changes[0]
    if rel and rel.op != "=" and change.kind is SlipKind.MISSING_TERM and isinstance(rel.right, t.Add):
        return t.Rel(rel.op, rel.left, rel.right.right) if rel.right == change.new else None
    return None


def familiarity(old: Prop, new: Prop, vocabulary: Lexicon) -> float:
    """Bringing in what is written nearby speaks for an edit, and taking it away speaks a little against."""
    brought_in = [part for _, part in differences(old, new) if isinstance(part, Expr) and size(part) > 4]
    bonus = 0.2 * any(up_to_sign(part) in vocabulary.familiar for part in brought_in)
    return max(bonus, _familiarity(new, old, vocabulary)) - 0.4 * _familiarity(old, new, vocabulary)


def _familiarity(statement: Prop, other: Prop, vocabulary: Lexicon) -> float:
    """How much of what `statement` has and `other` lacks is written nearby too: a whole side, or its terms."""
    rel = relation(statement)
    if rel is None:
        return 0.0
    shared = {up_to_sign(node) for node in subtrees(other) if isinstance(node, Expr)}

    def seen(parts: Sequence[Expr]) -> list[bool]:
        return [up_to_sign(part) in vocabulary.familiar for part in parts if up_to_sign(part) not in shared]

    sides = seen([side for side in (rel.left, rel.right) if size(side) > 3])
    own_terms = seen([*terms(rel.left), *terms(rel.right)])
    return 0.5 * any(sides) + (0.3 * fmean(own_terms) if own_terms else 0.0)


def is_degenerate(old: Prop, new: Prop) -> bool:
    """Nobody writes `x - x` or `L/L`, the same thing on both sides, or a sum of equal terms."""
    rel = relation(new)
    if rel is not None and rel.left == rel.right:
        return True
    return _vanishing(new) > _vanishing(old)


def new_differences(old: Prop, new: Prop) -> list[t.Sub]:
    """Those of two plain terms that an edit brings in. If the hypotheses make one zero, the edit says nothing."""
    known = set(subtrees(old))
    if (rel := relation(new)) and rel.op == "=":
        known |= {rel.left, rel.right}
    return [n for n in subtrees(new) if isinstance(n, t.Sub) and n not in known and len(list(terms(n))) == 2]


def _vanishing(tree: Node) -> int:
    trivial: dict[type[Node], int] = {t.Add: 0, t.Sub: 0, t.Div: 1}
    idle = sum(isinstance(node, t.Big) and node.var not in free(node.body) for node in subtrees(tree))
    return idle + sum(fingerprint(node) == trivial.get(type(node)) for node in subtrees(tree))


def touches_other_line(old: Prop, new: Prop, line: int) -> bool:
    """A slip is most often on the line of its relation sign."""
    spans = [part.span for part, _ in differences(old, new) if part.span]
    return any(not span.line <= line <= span.file.position(span.end)[0] for span in spans)
