"""Formulas as hypotheses: after `assume` or `let`, in a directive or in the document."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from plsgd_sym.notation import branches, clashes
from plsgd_sym.notation.directives.subjects import Faulty, faulty, ranging, refused
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.readings import FormulaSetting, Readings, read_links
from plsgd_sym.notation.relations import Link, Statement, links, over_intervals, quantified
from plsgd_sym.notation.scope import Drafted, ParsingScope
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.sorts import Clash, Sorts
from plsgd_sym.notation.tokens import Scripted
from plsgd_sym.notation.vocabulary import SORTS, Role
from plsgd_sym.source.document import SourceProblem
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import implication
from plsgd_sym.terms.names import is_capital
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Prop, Sort
from plsgd_sym.terms.walk import free, replaced, subtrees, symbol, symbols, variables

# How many links to either side are searched for indices, which keeps a long chain linear.
_NEAR = 3


@dataclass
class Stating:
    """One directive at work on a scope."""

    scope: ParsingScope
    span: Span
    guessed: bool
    # The letters after `for all` and `for this`.
    every: Sequence[Scripted] = ()
    fixed: Sequence[Scripted] = ()
    # Those that the text calls real here.
    reals: frozenset[str] = frozenset()
    stated: list[Drafted] = field(default_factory=list)

    def state(self, hypothesis: h.Hypothesis) -> None:
        self._refuse_capture(hypothesis)
        hypothesis = replace(hypothesis, span=self.span, guessed=self.guessed)
        if self.guessed and any(isinstance(node, t.Opaque | t.OpaqueProp) for node in subtrees(hypothesis)):
            raise Faulty(SourceProblem("bad-directive", "error", "it is beyond the checker", self.span))
        try:
            self.stated.append(self.scope.add(hypothesis))
        except Clash as clash:
            raise Faulty(clashes.problem(clash, Sorts(self.scope.vocabulary), self.span)) from None

    def _refuse_capture(self, stated: h.Hypothesis) -> None:
        """A name for a term with k in it may be meant to stay, or to move along, where k is bound."""
        arguments = free(stated.target) if isinstance(stated, h.Definition) else frozenset()
        bound = {symbol(x) for x in stated.forall if x not in arguments or x.sort is Sort.NATURAL}
        for name in (x.draft for x in self.scope.entries if bound and isinstance(x.draft, h.Definition)):
            if not name.forall and symbol(name.named) in symbols(stated) - set(map(symbol, arguments)):
                for letter in (x for x in variables(name.value) if symbol(x) in bound):
                    message = f"`{plain(name.named)}` depends on `{plain(letter)}`, which varies here; write it out"
                    raise Faulty(SourceProblem("bad-directive", "error", message, self.span))

    def with_own_coins(self, rule: Prop, readings: Readings) -> tuple[Prop, dict[t.Var, t.Expr]]:
        """And each coin with its probability."""
        usage, coins = self.scope.vocabulary.usage, {}
        for coin, chance in readings.coins.items():
            own, is_apart = coin, usage.speaks_of_independence or not self.guessed
            if isinstance(rule, t.Rel) and isinstance(rule.left, t.Var):
                own = branches.own_coin(coin, chance, rule.left, usage, is_apart)
            rule, coins[own] = replaced(rule, coin, own), chance
        return rule, coins

    def name(self, atom: Scripted) -> str:
        return resolve(atom, self.scope.vocabulary, {}).name

    def bound(self, atoms: Sequence[Scripted]) -> dict[str, Sort]:
        """Quantified letters with the sorts that they seem to have."""
        vocabulary = self.scope.vocabulary
        sorts = {}
        for name in (self.name(atom) for atom in atoms):
            role = vocabulary.roles.get((name, 0))
            seems = Sort.VECTOR if vocabulary.leans((name, 0)) is Sort.VECTOR else Sort.REAL
            is_index = (
                role is None
                and seems is Sort.REAL
                and (name in vocabulary.usage.steps or (name, 0) in vocabulary.usage.indices)
            )
            sorts[name] = SORTS[role] if role in SORTS and role else Sort.NATURAL if is_index else seems
        return sorts

    def read(self, cut: Cut, link: Link, setting: FormulaSetting) -> tuple[Statement, Readings]:
        readings = read_links(cut, [link], self.scope, setting)
        [outcome] = readings.links
        if isinstance(outcome, SourceProblem):
            raise refused(outcome)
        if (site := readings.site) and not self.guessed:
            message = f"this can be read in more than one way; {site.advice}"
            raise Faulty(SourceProblem("ambiguous-notation", "error", message, cut.places.around(site.start, site.end)))
        if readings.clashing and isinstance(opaque := outcome[0].conclusions[0], t.OpaqueProp):
            raise faulty(cut, f"this has {opaque.what}", "sort-clash")
        return outcome[0], readings


def assume(stating: Stating, cut: Cut, link: Link) -> None:
    bound = stating.bound([*stating.every, *quantified(link.chain)])
    statement, readings = stating.read(cut, link, FormulaSetting(bound, reals=over_intervals([link]) | stating.reals))
    # What the whole chain uses as an index is quantified in each of its links.
    indices = (
        {var.name for var in _chain_indices(stating, cut, link, bound) if not is_capital(var.name)}
        if len(link.chain.signs) > 1
        else set()
    )
    for conclusion, _ in (stating.with_own_coins(x, readings) for x in statement.conclusions):
        state_quantified(stating, implication(statement.premises, conclusion), bound.keys() | indices)
        if isinstance(conclusion, t.Rel) and conclusion.of_matrices:
            # Only symmetric matrices are ordered so.
            for side in (x for x in (conclusion.left, conclusion.right) if isinstance(x, t.Var | t.MapApply)):
                symmetric = t.symmetric(side)
                state_quantified(stating, implication(statement.premises, symmetric), bound.keys() | indices)


def _chain_indices(stating: Stating, cut: Cut, link: Link, bound: dict[str, Sort]) -> list[t.Var]:
    near = links(link.chain)[max(link.number - _NEAR, 0) : link.number + _NEAR + 1]
    outcomes = read_links(cut, near, stating.scope, FormulaSetting(bound)).links
    props = [prop for outcome in outcomes if not isinstance(outcome, SourceProblem) for prop in outcome[0].conclusions]
    found = [var for prop in props for var in ranging(prop, stating.scope)]
    for var in found:
        stating.scope.vocabulary.roles.setdefault((var.name, 0), Role.NATURAL)
    return found


def state_quantified(stating: Stating, prop: Prop, names: set[str]) -> None:
    indices = ranging(prop, stating.scope)
    fixed = {stating.name(atom) for atom in stating.fixed}
    # A capital is a horizon, which stays fixed.
    indices = tuple(var for var in indices if not is_capital(var.name))
    forall = tuple(var for var in variables(prop) if (var.name in names or var in indices) and var.name not in fixed)
    # A letter that was declared positive is still so when it is quantified.
    for var in forall:
        signs = (t.Rel(">", var, t.ZERO), t.Rel(">=", var, t.ZERO), t.Rel(">=", var, t.ONE))
        is_named = var not in indices or var.name in map(stating.name, stating.every)
        is_declared = is_named and (var.name, 0) in stating.scope.vocabulary.declared
        for entry in stating.scope.entries if is_declared else ():
            if isinstance(entry.draft, h.Assumption) and entry.draft.statement in signs:
                prop = t.Implies(entry.draft.statement, prop)
    stating.state(h.Assumption(forall, prop))
