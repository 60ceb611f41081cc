"""The directives in force at one place, and the context that they give a claim."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from plsgd_sym.notation import horizons, presuppositions
from plsgd_sym.notation.presuppositions import Presupposition
from plsgd_sym.notation.retyping import typed
from plsgd_sym.notation.sorts import MIXED, Clash, Sorts
from plsgd_sym.notation.vocabulary import CALLED_ROLES, ROLES, SHAPES, Role, Vocabulary
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Context, Definition, Hypothesis
from plsgd_sym.terms.tree import Expr, Node, Sort
from plsgd_sym.terms.walk import Symbol, bound_by, fault, subtrees, symbol, symbols, variables


class Drafted:
    """A hypothesis whose sorts a later directive or a claim may still narrow."""

    def __init__(self, draft: Hypothesis, sorts: Sorts) -> None:
        self.draft = typed(draft, sorts)
        self.symbols = sorted(symbols(self.draft))
        self.presupposed = presuppositions.presupposed([self.draft])
        self.granted = presuppositions.granted(self.draft)
        # As the first claim saw it.
        self.seen: Hypothesis | None = None
        self._typed = {tuple(map(sorts.sort, self.symbols)): self.draft}

    def typed(self, sorts: Sorts, table: Mapping[Symbol, Sort]) -> Hypothesis:
        """`table` has the same sorts, already looked up."""
        key = tuple([table[named] for named in self.symbols])
        if key not in self._typed:
            self._typed[key] = typed(self.draft, sorts)
        self.seen = self.seen or self._typed[key]
        return self._typed[key]


@dataclass
class ParsingScope:
    vocabulary: Vocabulary
    entries: list[Drafted] = field(default_factory=list)
    hints: tuple[Expr, ...] = ()
    # The symbols that occur in directives.
    written: frozenset[Symbol] = frozenset()
    # Letters that earlier formulas used as indices or limits.
    indexing: set[Symbol] = field(default_factory=set)
    # One object for each presupposition, shared by the whole document.
    implicit: dict[Presupposition, Hypothesis] = field(default_factory=dict)
    _loose: list[Drafted] = field(default_factory=list)
    _contexts: _Contexts | None = None

    def copy(self) -> ParsingScope:
        return replace(self, vocabulary=self.vocabulary.copy(), entries=list(self.entries), indexing=set(self.indexing))

    def sorts(self, hidden: Collection[Symbol] = ()) -> Sorts:
        """Where inference for a formula starts."""
        sorts = Sorts(self.vocabulary, hidden)
        sorts.naturals |= (self.indexing | self.vocabulary.usage.naturals).difference(hidden)
        for entry in self._loose:
            if all(named not in hidden for named in entry.symbols):
                sorts.add(entry.draft)
        return sorts

    def add(self, hypothesis: Hypothesis) -> Drafted:
        """Raises `Clash`."""
        sorts = Sorts(self.vocabulary)
        sorts.naturals |= self.vocabulary.usage.naturals
        for draft in (*(entry.draft for entry in self._loose), hypothesis):
            sorts.add(draft)
        self._learn(sorts)
        sorts.settle()
        new = Drafted(hypothesis, sorts)
        if fault(new.draft):
            raise Clash(hypothesis, MIXED)
        self.mention(new.draft)
        entry = next((entry for entry in self.entries if entry.draft.key == new.draft.key), new)
        if entry is new:
            self.entries.append(new)
        roles, loose = self.vocabulary.roles, dict.fromkeys([*self._loose, entry])
        self._loose = [other for other in loose if any(named not in roles for named in other.symbols)]
        self._contexts = None
        if entry in self._loose:
            # What was learnt from it may clash with it.
            self.sorts()
        return entry

    def mention(self, tree: Node) -> None:
        vocabulary = self.vocabulary
        occurring = set(free := symbols(tree))
        for node in subtrees(tree):
            for var in bound_by(node):
                occurring.add(symbol(var))
                if var.sort is Sort.NATURAL and symbol(var) not in vocabulary.variables:
                    vocabulary.roles.setdefault(symbol(var), Role.NATURAL)
                vocabulary.shown[symbol(var)] = SHAPES[var.sort]
            if isinstance(node, t.Apply | t.MapApply) and node.arg.sort is not Sort.VECTOR:
                vocabulary.parameters.setdefault(symbol(node.fn), SHAPES[node.arg.sort])
            if isinstance(node, t.Var | t.Fn) and symbol(node) in free:
                (vocabulary.variables if isinstance(node, t.Var) else vocabulary.callables).add(symbol(node))
                if node.index:
                    vocabulary.styles.setdefault(symbol(node), node.style)
        self.written |= occurring

    def _learn(self, sorts: Sorts) -> None:
        roles = self.vocabulary.roles
        for named, shape in sorts.shapes.items():
            self.indexing.discard(named)
            roles[named] = CALLED_ROLES[shape] if sorts.called[named] else ROLES[sorts.sort(named)]
        roles |= {named: Role.NATURAL for named in sorts.naturals if sorts.sort(named) is Sort.NATURAL}

    def declare(self, named: Symbol, role: Role, for_good: bool = True) -> None:
        """A symbol that is given another role is a new one, so all that was said of the old one ends."""
        vocabulary = self.vocabulary
        old = vocabulary.roles.get(named)
        is_narrowed = (
            {old, role} == {Role.REAL, Role.NATURAL}
            and named not in vocabulary.declared
            and (role is Role.NATURAL or named not in vocabulary.variables)
        )
        is_other_kind = named in (vocabulary.callables if role in ROLES.values() else vocabulary.variables)
        if (old not in (None, role) and not is_narrowed) or is_other_kind:
            self.forget(named)
        vocabulary.roles[named] = role
        if for_good:
            vocabulary.declared.add(named)
        self._contexts = None

    def is_at_odds(self, named: Symbol, role: Role) -> bool:
        """Whether declaring it would end a hypothesis that the author wrote."""
        trial = self.copy()
        trial.declare(named, role)
        return any(
            not entry.draft.guessed and entry not in trial.entries for entry in self.entries if named in entry.symbols
        )

    def forget(self, named: Symbol) -> None:
        vocabulary = self.vocabulary
        self.drop(lambda entry: named in entry.symbols)
        self.hints = tuple(hint for hint in self.hints if named not in symbols(hint))
        vocabulary.roles.pop(named, None)
        vocabulary.parameters.pop(named, None)
        for known in (vocabulary.declared, vocabulary.variables, vocabulary.callables, vocabulary.draws):
            known.discard(named)

    def drop(self, is_over: Callable[[Drafted], bool]) -> None:
        self.entries = [entry for entry in self.entries if not is_over(entry)]
        self._loose = [entry for entry in self._loose if not is_over(entry)]
        self._contexts = None

    def context(self, sorts: Sorts, trees: Iterable[Node]) -> Context:
        """The hypotheses with the sorts of one formula, and what these trees of it presuppose."""
        self._contexts = self._contexts or _Contexts(self)
        trees = list(trees)
        return horizons.lifted(self._contexts.get(sorts, presuppositions.presupposed(trees)), trees)

    def typed_hints(self, sorts: Sorts) -> tuple[Expr, ...]:
        """Those that fit a formula's sorts. A hint never changes them."""
        fitting = []
        for hint in self.hints:
            trial = sorts.copy()
            try:
                trial.add(t.Norm(hint))
            except Clash:
                continue
            trial.settle()
            known = (named for named in symbols(hint) if sorts.shape(named) is not None)
            if all(trial.sort(named) is sorts.sort(named) for named in known):
                fitting.append(typed(hint, trial))
        return tuple(hint for hint in fitting if not fault(hint))


class _Contexts:
    """The contexts of one unchanging scope. Equal ones are the same object, since the judges cache on them."""

    def __init__(self, scope: ParsingScope) -> None:
        roles, declared = scope.vocabulary.roles, scope.vocabulary.declared
        self.entries, self.implicit = list(scope.entries), scope.implicit
        self.occurring = occurring = {named for entry in self.entries for named in entry.symbols}
        self.open = sorted(
            named for named in occurring if roles.get(named) in (None, Role.REAL) and named not in declared
        )
        self.granted = {given for entry in self.entries for given in entry.granted}
        needed = {key: node for entry in reversed(self.entries) for key, node in entry.presupposed.items()}
        self.presupposed = self._hypotheses(needed)
        self.granted |= needed.keys()
        self.known: dict[tuple[tuple[Sort, ...], Context], Context] = {}

    def _hypotheses(self, needed: dict[Presupposition, t.Grad | t.Inf]) -> Context:
        # A family of which one member has a formula need not be alike throughout.
        missing = sorted((x for x in needed.keys() - self.granted if not self._is_mixed(x[0])), key=repr)
        for key in missing:
            if key not in self.implicit:
                self.implicit[key] = presuppositions.hypothesis(key, needed[key])
        return tuple(self.implicit[key] for key in missing)

    def _is_mixed(self, members: t.Fn) -> bool:
        defined = (entry.draft.named for entry in self.entries if isinstance(entry.draft, Definition))
        return bool(variables(members)) and any(symbol(x) == symbol(members) and not variables(x) for x in defined)

    def get(self, sorts: Sorts, needed: dict[Presupposition, t.Grad | t.Inf]) -> Context:
        key = tuple(map(sorts.sort, self.open)), self._hypotheses(needed)
        if key not in self.known:
            table = {named: sorts.sort(named) for named in self.occurring}
            self.known[key] = (*[entry.typed(sorts, table) for entry in self.entries], *self.presupposed, *key[1])
        return self.known[key]
