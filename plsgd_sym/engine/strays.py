"""Symbols that no directive declares: slips of the pen, or things that the author introduced in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from plsgd_sym.argument.claims import Mention
from plsgd_sym.engine import tuning
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.slip import Rewrite, Slip
from plsgd_sym.engine.step import Step
from plsgd_sym.repair.changes import Change, SlipKind
from plsgd_sym.repair.renaming import best_match, renamed, renamings
from plsgd_sym.repair.terms import is_natural
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.result import Finding
from plsgd_sym.source.document import Formula
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import Fn, Node, Text, Var
from plsgd_sym.terms.walk import Symbol, fault, size, subtrees, symbol, symbols


class Strays:
    def __init__(self, board: Board) -> None:
        self.board = board

    @cached_property
    def _number(self) -> dict[int, int]:
        formulas = (item for item in self.board.reading.document.items if isinstance(item, Formula))
        return {id(formula): number for number, formula in enumerate(formulas)}

    @cached_property
    def _steps_at(self) -> dict[int, list[Step]]:
        return {self._number[id(step.claim.formula)]: step.siblings for step in self.board.steps}

    @cached_property
    def _introductions(self) -> dict[Symbol, list[int]]:
        """Where a symbol stands alone: in the prose, or on one side of a relation."""
        found: dict[Symbol, list[int]] = defaultdict(list)
        alone: list[tuple[Formula, Node]] = [(m.formula, m.expr) for m in self.board.reading.mentions]
        for step in self.board.steps:
            if step.claim.readings and (rel := relation(step.statement)):
                alone += [(step.claim.formula, rel.left)]
                alone += [(step.claim.formula, rel.right)] if rel.op == "=" or isinstance(rel.left, t.Num) else []
        for formula, node in alone:
            named = node.fn if isinstance(node, t.Apply | t.MapApply) else node
            if isinstance(named, Var | Fn):
                found[symbol(named)].append(self._number[id(formula)])
        return found

    def are_introduced(self, undeclared: frozenset[Symbol], formula: Formula) -> bool:
        here = self._number[id(formula)]
        places = (there for stray in undeclared for there in self._introductions.get(stray, ()))
        return any(-tuning.INTRODUCED_BEFORE <= there - here <= tuning.INTRODUCED_AFTER for there in places)

    def may_be_slips(self, undeclared: frozenset[Symbol], step: Step) -> bool:
        """Not if they are all that the claim is about: it is then about something that we were not told of."""
        others = (named for named in _named(step.current) if symbol(named) not in undeclared)
        is_anchored = any(not is_natural(named) or named.index for named in others)
        return is_anchored and not self.are_introduced(undeclared, step.claim.formula)

    def matching(self, subject: Node, owner: Step | Mention) -> tuple[Change, ...] | None:
        """The one renaming that makes the formula match a nearby one, if there is one."""
        source = owner.claim if isinstance(owner, Step) else owner
        if self.are_introduced(source.undeclared, source.formula):
            return None
        here = self._number[id(source.formula)]
        around = sorted(
            range(here - tuning.STRAY_REACH, here + tuning.STRAY_REACH + 1), key=lambda number: abs(number - here)
        )
        steps = (step for number in around for step in self._steps_at.get(number, ()))
        nearby = [step.current for step in steps if step is not owner and step.claim.readings]
        vocabulary = Lexicon(subject, nearby, source.context, source.undeclared)
        with t.drafting():
            ways = [x for x in renamings(subject, source.undeclared, vocabulary) if not fault(renamed(subject, x))]
        matches = [(best_match(subject, way, vocabulary), way) for way in ways]
        best = max((quality for quality, _ in matches), default=0)
        winners = [way for quality, way in matches if quality == best]
        return winners[0] if best and len(winners) == 1 else None

    def slips_in_mentions(self, in_claims: Sequence[Slip]) -> Iterator[Slip]:
        """A term asserts nothing, so it is only doubted, unless a claim is false by the same exchange of letters."""
        for mention in self.board.reading.mentions:
            if mention.undeclared and (way := self.matching(mention.expr, mention)):
                is_doubt = not is_shown_elsewhere(way, in_claims)
                yield Slip(mention, [Rewrite(None, mention.expr, renamed(mention.expr, way), way)], is_doubt=is_doubt)

    def slips_in_a_true_claim(self, step: Step) -> Iterator[Slip]:
        """Nobody says the very same twice, so one that repeats a line in other letters means those letters."""
        if way := self.matching(step.statement, step):
            statement = renamed(step.statement, way)
            if all(x.statement != statement for x in self.board.library.neighbours(step, 2 * tuning.STRAY_REACH)):
                step.mended = statement
                yield Slip(step, [Rewrite(step, step.statement, statement, way)], is_doubt=True)

    def echoes(self, doubted: Sequence[Slip]) -> Iterator[Slip]:
        """Without directives: a formula that, but for a symbol which nothing explains, repeats one nearby."""
        claims = [x for x in self.board.steps if x.claim.role == "claim"]
        meant = frozenset[Symbol]().union(*map(_worked_with, self.board.steps))
        subjects: list[Step | Mention] = [x for x in claims if not x.mended and not x.claim.caveat]
        # A letter that was once written for another is under suspicion from then on.
        swaps = (x.rewrites[0].changes[0] for x in doubted if x.rewrites and x.proof)
        letters = (x.old for x in swaps if x.kind is SlipKind.SYMBOL and isinstance(x.old, Var))
        suspected = {symbol(x) for x in letters if _is_real(x)}
        said = self.board.reading.mentions
        mentions = (replace(x, undeclared=x.undeclared | (symbols(x.expr) & suspected)) for x in said)
        for subject in (*subjects, *mentions):
            tree = subject.statement if isinstance(subject, Step) else subject.expr
            undeclared = subject.claim.undeclared if isinstance(subject, Step) else subject.undeclared
            # A short one matches some other by chance, once its symbols are swapped.
            is_telling = len(undeclared) == 1 and size(tree) >= tuning.STRAY_FORMULA_SIZE
            is_telling &= undeclared <= suspected or _is_anchored(tree, undeclared)
            way = self.matching(tree, subject) if is_telling and meant.isdisjoint(undeclared - suspected) else None
            if way and not any(_is_in_use(x.new, tree) or _is_reshaped(x) for x in way):
                step = subject if isinstance(subject, Step) else None
                if step:
                    step.mended = renamed(step.statement, way)
                yield Slip(subject, [Rewrite(step, tree, renamed(tree, way), way)], is_doubt=True)

    def findings(self, explained: Sequence[Step | Mention]) -> Iterator[Finding]:
        """Each undeclared symbol once, where it first leaves a claim open or else where it first occurs."""
        told: set[Symbol] = set()
        for step in self.board.steps:
            is_undecided = step.verdict in ("open", "conditional") and step.claim.is_pinned
            if is_undecided and step.claim.undeclared and step not in explained:
                yield from _undeclared(step.statement, step, told)
        for mention in self.board.reading.mentions:
            is_mixed = any(symbol(n) not in mention.undeclared for n in _named(mention.expr) if _is_real(n))
            if is_mixed and mention not in explained and not self.are_introduced(mention.undeclared, mention.formula):
                yield from _undeclared(mention.expr, mention, told)


def why_open(step: Step) -> Text:
    strays = _strays(step.statement, step.claim.undeclared)
    verb = "is" if len(strays) == 1 else "are"
    return (
        *listed([(node,) for node in strays]),
        f" {verb} not declared, and the claim does not hold for every choice",
    )


def _is_anchored(tree: Node, undeclared: frozenset[Symbol]) -> bool:
    """It is about the method, and the stray is no function with arguments of its own."""
    is_plain = not any(isinstance(x, Fn) and x.index for x in _strays(tree, undeclared))
    return is_plain and any(isinstance(x, Fn) or x.index for x in _named(tree) if symbol(x) not in undeclared)


def _named(tree: Node) -> list[Var | Fn]:
    return [node for node in subtrees(tree) if isinstance(node, Var | Fn)]


def _is_real(named: Var | Fn) -> bool:
    return isinstance(named, Var) and named.sort is t.Sort.REAL


def _strays(tree: Node, undeclared: frozenset[Symbol]) -> list[Var | Fn]:
    first: dict[Symbol, Var | Fn] = {}
    for named in _named(tree):
        if symbol(named) in undeclared:
            first.setdefault(symbol(named), named)
    return list(first.values())


def _undeclared(tree: Node, owner: Step | Mention, told: set[Symbol]) -> Iterator[Finding]:
    source = owner.claim if isinstance(owner, Step) else owner
    for named in _strays(tree, source.undeclared):
        if symbol(named) not in told:
            told.add(symbol(named))
            yield Finding(
                "undeclared-symbol",
                "warning" if isinstance(owner, Step) else "note",
                (named, " is not declared"),
                named.span or source.formula.span,
                ("no directive in force mentions it",),
                owner.claim if isinstance(owner, Step) else None,
                help=(
                    "say what it is with a `let` or `assume` directive; `plsgd: let next` makes a formula a definition",
                ),
            )


def _worked_with(step: Step) -> frozenset[Symbol]:
    """The symbols that it defines or carries over; and all of them, if it follows."""
    rel = relation(step.current) if step.claim.readings else None
    if rel and rel.op == "=" and step.claim.role == "assumed":
        return symbols(rel.left)
    if rel and (step.proof or step.conditional):
        return symbols(rel)
    return symbols(rel.left) & symbols(rel.right) if rel and step.claim.continues else frozenset()


def _is_in_use(named: Node, tree: Node) -> bool:
    """To merge two constants of one formula is a larger change than a slip of the pen."""
    return isinstance(named, Var) and named.sort is t.Sort.REAL and named in subtrees(tree)


def _is_reshaped(change: Change) -> bool:
    return isinstance(change.old, Var) and isinstance(change.new, Var) and bool(t.unlike(change.old, change.new))


def is_shown_elsewhere(changes: Iterable[Change], slips: Sequence[Slip]) -> bool:
    """Whether a claim is false by the same exchange of letters."""
    refuted = (x for x in slips if isinstance(x.subject, Step) and x.subject.refuted)
    exchanged = {(change.old, change.new) for x in refuted for rewrite in x.rewrites for change in rewrite.changes}
    return all((change.old, change.new) in exchanged for change in changes)
