"""A formula of the document as claims, or as a mention."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from plsgd_sym.argument.claims import Claim, Mention
from plsgd_sym.argument.conventions import relied_on
from plsgd_sym.notation.binders import GUESSED_LIMITS
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.readings import FormulaSetting, Readings, read_links
from plsgd_sym.notation.relations import Link, Relations, Statement, is_claim, links, over_intervals, quantified
from plsgd_sym.notation.retyping import typed
from plsgd_sym.notation.scope import ParsingScope
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.sorts import Clash
from plsgd_sym.notation.spellings import UNCLAIMED
from plsgd_sym.notation.tokens import Kind, Unreadable
from plsgd_sym.source.document import Begin, Formula, SourceProblem
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_integrated_over
from plsgd_sym.terms.hypotheses import Context, Definition, Hypothesis, Minimizer, for_all, implication
from plsgd_sym.terms.tree import N, Node, Prop, Sort
from plsgd_sym.terms.walk import (
    Symbol,
    children,
    fault,
    free,
    is_abbreviation,
    kinds,
    map_children,
    symbol,
    symbols,
    variables,
)


@dataclass(frozen=True)
class Place:
    """A formula where it stands."""

    formula: Formula
    cut: Cut
    block: Begin | None
    # The letters that the text calls real here, though they may count something elsewhere.
    reals: frozenset[str] = frozenset()

    def claimed(self, scope: ParsingScope, is_supposed: bool = False) -> list[Link]:
        """After `assume next`, even an inline `x ∈ C` or `a ≠ b` counts."""
        parser, chains = Parser(self.cut.places, scope.vocabulary), self.cut.chains
        counts_all = is_supposed or (self.formula.display and len(chains) == 1)
        return [link for chain in chains for link in links(chain) if is_claim(link, parser, counts_all)]

    def claim(self, link: Link, role: Literal["claim", "assumed", "skipped", "unread"]) -> Claim:
        around = self.cut.places.around
        sign, whole = around(link.sign.start, link.sign.end), around(link.left.start, link.right.end)
        continues = link.number > 0 and link.chain.signs[link.number - 1].value not in UNCLAIMED
        continues |= self.formula.continues and link.number == 0 and link.chain is self.cut.chains[0]
        return Claim(self.formula, sign, whole, role, continues=continues, block=self.block)


def claims(
    place: Place, claimed: Sequence[Link], assumed: set[Link], scope: ParsingScope
) -> tuple[list[Claim], Readings]:
    readings = read_links(place.cut, claimed, scope, FormulaSetting(reals=over_intervals(claimed) | place.reals))
    sorts = readings.sorts
    hints = scope.typed_hints(sorts)
    found = []
    for link, outcome in zip(claimed, readings.links, strict=True):
        role: Literal["assumed", "claim"] = (
            "assumed" if link in assumed or link.chain.is_premise or link.chain.is_gloss else "claim"
        )
        if isinstance(outcome, SourceProblem):
            found.append(replace(place.claim(link, "unread"), problem=outcome, context=scope.context(sorts, ())))
            continue
        props = tuple(_proposition(place, link, statement, scope) for statement in outcome)
        props = (*dict.fromkeys(_rebound(props[0], link, scope)), *props)
        every = {resolve(atom, scope.vocabulary, {}).symbol for atom in quantified(link.chain)}
        reals = (x for x in variables(props[0]) if x.sort is Sort.REAL)
        context, conventions = scope.context(sorts, props), relied_on(props[:1], readings.relied)
        undeclared = _undeclared(props, scope)
        found.append(
            replace(
                place.claim(link, role),
                readings=props,
                context=context,
                undeclared=undeclared,
                hints=hints,
                conventions=conventions,
                freed=frozenset(every.intersection(map(symbol, reals))),
                caveat=_caveat(link, readings, scope),
            )
        )
    scope.vocabulary.shown |= readings.shown
    scope.indexing |= {named for named in sorts.naturals if sorts.sort(named) is Sort.NATURAL}
    return found, readings


def _caveat(link: Link, readings: Readings, scope: ParsingScope) -> t.Text:
    if link.chain.may_be_limited:
        return ("words in its formula may limit it",)
    is_guessed = GUESSED_LIMITS in readings.relied and not scope.vocabulary.is_loose
    return ("its sum does not say over which values it runs",) * is_guessed


def _proposition(place: Place, link: Link, statement: Statement, scope: ParsingScope) -> Prop:
    if len(statement.conclusions) != 1:
        return Relations(Parser(place.cut.places, scope.vocabulary)).opaque(link, "several statements in one")
    prop = implication(statement.premises, statement.conclusions[0])
    prop = with_least_values(prop, (entry.draft for entry in scope.entries))
    # Free variables are quantified anyway, unless a hypothesis fixes them.
    every = {resolve(atom, scope.vocabulary, {}).symbol for atom in quantified(link.chain)}
    for var in variables(prop) if every else ():
        # A parameter is freed of its bounds instead, since definitions may depend on it.
        is_fixed = any(symbol(var) in entry.symbols for entry in scope.entries)
        if symbol(var) in every and is_fixed and var.sort is not Sort.REAL:
            prop = t.Forall(var, prop)
    return prop


def _rebound(prop: Prop, link: Link, scope: ParsingScope) -> Iterator[Prop]:
    """`∀c` may leave alone the c in the definition of a name. That stricter reading is the one to prove."""
    every = {resolve(atom, scope.vocabulary, {}).symbol for atom in quantified(link.chain)}
    names = (x.draft for x in scope.entries if isinstance(x.draft, Definition) and is_abbreviation(x.draft))
    fixed = (
        frozenset[Symbol]().union(*(symbols(x.value) for x in names if symbol(x.named) in symbols(prop)))
        if every
        else ()
    )
    if letters := [x for x in variables(prop) if x.sort is Sort.REAL and symbol(x) in every and symbol(x) in fixed]:
        yield for_all(letters, prop)


def with_least_values(prop: Prop, in_force: Iterable[Hypothesis]) -> Prop:
    """Where f is minimised over a set, `f^*` is its least value there."""
    stated = (x for x in in_force if isinstance(x, Minimizer))
    points = {x.fn: x.point for x in stated if x.over and not x.forall} if t.Inf in kinds(prop) else {}

    def changed(node: N) -> N:
        if isinstance(node, t.Inf) and node.starred and node.fn in points:
            return t.Apply(node.fn, points[node.fn], span=node.span)  # type: ignore[return-value]
        return replace(map_children(node, changed), span=node.span) if t.Inf in kinds(node) else node

    return changed(prop) if points else prop


def _undeclared(trees: Iterable[Node], scope: ParsingScope) -> frozenset[Symbol]:
    found = set()
    for tree in trees:
        occurring = _understood(tree)
        # Those in the values of a draw are naturals, but neither indices nor limits of a sum.
        listed = symbols(tree.high) if isinstance(tree, t.Distributed) else frozenset()
        for named in occurring:
            is_letter = isinstance(named, t.Var) and named.sort is Sort.NATURAL and not named.index
            is_index = is_letter and symbol(named) not in listed and not named.name.startswith("\\")
            is_index = is_index or (is_letter and named.name in scope.vocabulary.usage.steps)
            if (
                not is_index
                and not is_integrated_over(named)
                and not (isinstance(named, t.Var) and named.sort is Sort.VECTOR)
            ):
                found.add(symbol(named))
    return frozenset(found - scope.written)


def _understood(tree: Node) -> frozenset[t.Var | t.Fn]:
    """Its free symbols, but for those within notation that has no theory here, which may bind them."""
    if t.Uninterpreted not in kinds(tree):
        return free(tree)
    inside = () if isinstance(tree, t.Uninterpreted) else children(tree)
    return frozenset([tree] * isinstance(tree, t.Var | t.Fn)).union(*map(_understood, inside)) & free(tree)  # type: ignore[return-value]


def mention(place: Place, scope: ParsingScope) -> Mention | None:
    chains = place.cut.chains
    if len(chains) != 1 or chains[0].signs or chains[0].conditions or not (atoms := chains[0].sides[0].atoms):
        return None
    if any(atom.kind is Kind.COMMA for atom in atoms):
        return None
    sorts = scope.sorts()
    try:
        draft = Parser(place.cut.places, scope.vocabulary).side(atoms)
        sorts.add(draft)
    except (Unreadable, Clash):
        return None
    sorts.settle()
    if sorts.undecided:
        return None
    if fault(expr := typed(draft, sorts)):
        return None
    context: Context = scope.context(sorts, [expr])
    return Mention(place.formula, expr, context, _undeclared([expr], scope))
