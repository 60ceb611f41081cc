"""Reads format 1, whose kernel worked out signs, classes and timing by itself. The prover fills those steps in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from plsgd_sym.argument.implicit import completed
from plsgd_sym.kernel import RULES, ProofStep, Rejected, Theorem, insist_on_arguments
from plsgd_sym.prover import premises, tuning
from plsgd_sym.prover.evident import chance
from plsgd_sym.prover.evident.frame import Policy, SearchFrame
from plsgd_sym.prover.evident.scope import Scope
from plsgd_sym.prover.outcome import Effort
from plsgd_sym.prover.prover import replayed, searching
from plsgd_sym.prover.state import Failed, Found, Search, aside, introduced
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.codec import Decoder, conforms
from plsgd_sym.terms.tree import Expr, Node, Prop, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, fresh, substitute, subtrees, symbols, term_at
from plsgd_sym.theory.classes import CLASSES, INEQUALITIES

_NEW_FIELDS: dict[str, list[Any]] = {"Definition": [[]], "MapApply": ["vector"]}


def terms(rows: list[list[Any]]) -> list[Node]:
    """By their numbers in the file."""
    new: list[list[Any]] = []
    numbers: list[int] = []

    def added(*row: Any) -> int:
        new.append(list(row))
        return len(new) - 1

    def renumbered(data: Any) -> Any:
        return [renumbered(x) for x in data] if isinstance(data, list) else numbers[data] if type(data) is int else data

    def matrix(fn: int) -> int:
        return added("Var", new[fn][1], "matrix", new[fn][2])

    for name, *fields in rows:
        row: list[Any] = [name, *(fields if name == "Num" else renumbered(fields))]
        match row:
            case "Linear", fn, is_transposed, arg:
                acting = added("Operation", "transpose", [matrix(fn)]) if is_transposed else matrix(fn)
                numbers.append(added("Mul", acting, arg))
            case "Declaration", forall, fn, "linear map":
                numbers.append(added(name, forall, matrix(fn), "variable"))
            case _:
                numbers.append(added(*row, *_NEW_FIELDS.get(name, ())))
    nodes = Decoder(new).nodes
    return [nodes[number] for number in numbers]


def proved(entry: dict[str, Any], terms: Sequence[Any]) -> Theorem:
    stated, statement = tuple(terms[n] for n in entry["context"]), terms[entry["statement"]]
    if not conforms(stated, h.Context) or not conforms(statement, Prop) or entry["lookback"] not in range(8):
        raise Rejected("a theorem is malformed")
    cited = [x.statement for x in _lemmas(entry["proof"])]
    scope = Scope(completed(stated, [statement], cited))
    with searching(scope, Policy(lookback=entry["lookback"]), tuning.MIGRATION_BUDGET) as (search, frame):
        place = _Place(search, frame, frozenset[Symbol]().union(*map(symbols, stated)), {})
        try:
            return replayed(search, frame, statement, Found(place.proof(statement, entry["proof"]))).theorem
        except Failed as failure:
            raise Rejected(str(failure.__cause__ or "a step has no proof")) from None


def _lemmas(step: ProofStep | None) -> Iterator[Theorem]:
    if step:
        yield from (arg for arg in step.args if isinstance(arg, Theorem))
        for part in step.proofs:
            yield from _lemmas(part)


@dataclass(frozen=True)
class _Place:
    search: Search
    frame: SearchFrame
    # The names that format 1 had in use here. It took fewer, so its new variables may have other names now.
    taken: frozenset[Symbol]
    renaming: dict[Var, Expr]

    def proof(self, goal: Prop, old: ProofStep | None) -> ProofStep | None:
        if old is None:
            return self.search.solve(self.frame, goal, Effort.ALGEBRA).step
        if old.rule == "intro" and isinstance(goal, t.Forall | t.Implies):
            inside, body = self._introducing(goal)
            return introduced(inside.proof(body, old.proofs[0]))
        if old.rule == "have":
            [fact] = self._renamed(old.args)
            inside = replace(self, frame=self.frame.having(fact), taken=self.taken | self._old_symbols(fact))
            return aside(fact, self.proof(fact, old.proofs[0]), inside.proof(goal, old.proofs[1]))
        return self.search.sealed(self.frame, goal, self._step(old))

    def _old_symbols(self, node: Node) -> frozenset[Symbol]:
        return symbols(substitute(node, {new: old for old, new in self.renaming.items() if isinstance(new, Var)}))

    def _introducing(self, goal: t.Forall | t.Implies) -> tuple[_Place, Prop]:
        frame, body = self.frame.introduce(goal)
        if isinstance(goal, t.Implies):
            return replace(self, frame=frame, taken=self.taken | self._old_symbols(goal.premise)), body
        bound = next((old for old, new in self.renaming.items() if new == goal.var), goal.var)
        old = fresh(bound, self.taken | self._old_symbols(goal))
        return replace(self, frame=frame, renaming=self.renaming | {old: self.frame.unused(goal.var, goal)}), body

    def _renamed(self, item: Any) -> Any:
        if isinstance(item, tuple):
            return tuple(map(self._renamed, item))
        return (
            substitute(item, self.renaming) if isinstance(item, Node) and not isinstance(item, h.Hypothesis) else item
        )

    def _step(self, old: ProofStep) -> ProofStep | None:
        if old.rule == "adjoint":
            return None
        place = self
        if old.rule == "induction":
            var = self.frame.unused(old.args[0], self._renamed(t.Forall(old.args[0], old.args[2])))
            place = replace(self, renaming=self.renaming | {old.args[0]: var})
        if old.rule == "lemma":
            theorem, pairs = old.args[0], tuple((var, self._renamed(term)) for var, term in old.args[1])
            own = frozenset().union(*map(free, (theorem.statement, *theorem.hypotheses))) - dict(pairs).keys()
            pairs += tuple(pair for pair in self.renaming.items() if pair[0] in own and pair[0] != pair[1])
            hidden = premises.hidden(theorem.hypotheses, self.frame.scope.context, frozenset(dict(pairs)))
            rule, args = old.rule, (theorem, pairs, hidden)
        else:
            rule, args = _translated(self.frame, old.rule, place._renamed(old.args))
        insist_on_arguments(rule, args)
        inference = RULES[rule](self.frame, *args)
        place = replace(place, frame=self.frame.everywhere) if inference.everywhere else place
        parts = (place._premise(x, old.proofs, n) for n, x in enumerate(inference.premises))
        return ProofStep(rule, args, tuple(parts))

    def _premise(self, premise: Prop, proofs: Sequence[ProofStep | None], position: int) -> ProofStep | None:
        """Rules have more premises than they had, so a proof may stand at another position."""
        if self.frame.is_defined(premise) and self.frame.holds(premise):
            return None
        for old in dict.fromkeys([*proofs[position : position + 1], *proofs]):
            with suppress(Failed, Rejected):
                return self.proof(premise, old)
        return self.proof(premise, None)


def _translated(frame: SearchFrame, rule: str, args: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    cited: list[Any] = [rule, *args]
    match cited:
        case "above_tangent", f, modulus, *points:
            name, constants = ("above_parabola", (modulus,)) if modulus else (rule, ())
            return "inequality", (name, f, constants, tuple(points))
        case _, f, *rest if rule in INEQUALITIES:
            constants_end = sum(bool(CLASSES[kind].constant) for kind in INEQUALITIES[rule].classes)
            return "inequality", (rule, f, tuple(rest[:constants_end]), tuple(rest[constants_end:]))
        case "distribution" | "draw_in_range", draw, *rest:
            return rule, (chance.drawn(frame, draw), *rest)
        case "independent_terms", given, batch, other:
            var = frame.unused(batch.var, batch, *given)
            body, other = term_at(batch, var), substitute(other, {batch.var: var})
            drawn = (x for x in subtrees(body) if isinstance(x, Var) and x.sort is Sort.NATURAL and var in x.index)
            return rule, (t.Independent(var, next(drawn, var), given), replace(batch, var=var, body=body), other)
    return rule, args
