"""Facts that a proof may draw on, and the ways to make new ones from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from plsgd_sym.kernel import RULES, ProofStep, Rejected, Scalar, Value, oriented
from plsgd_sym.prover import tuning
from plsgd_sym.prover.atoms import is_numeric
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.outcome import Use
from plsgd_sym.prover.state import Failed, Search, combination, introduced
from plsgd_sym.prover.tuning import Kind
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Assumption
from plsgd_sym.terms.tree import Expr, Given, Prop, Rel, Text, Var
from plsgd_sym.terms.walk import size


@dataclass(frozen=True, eq=False)
class Fact:
    """`value op 0`. Its proof is made only if the fact is used, and may then fail."""

    statement: Rel
    value: Value
    op: t.Op
    proof: Callable[[], ProofStep | None]
    kind: Kind
    words: Text
    premise: Assumption | None = None
    surcharge: float = 0.0
    # It rests on an assumption about this path, so its expectation cannot be taken.
    local: bool = False
    # It is an axiom that is there to be summed.
    telescopes: bool = False
    # For a standard lemma: the facts that prove it, to be shown where it is the whole step.
    parts: Callable[[], tuple[Use, ...]] | None = None

    @property
    def scalar(self) -> Scalar:
        assert isinstance(self.value, Scalar)
        return self.value

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.value, Scalar) and all(map(is_numeric, self.value.atoms))

    @property
    def cost(self) -> float:
        return tuning.PRICES[self.kind] + self.surcharge


def stated(
    search: Search, frame: SearchFrame, statement: Prop, proof: Callable[[], ProofStep | None], kind: Kind, words: Text
) -> Iterator[Fact]:
    """The fact, unless it is empty or cannot be put in normal form."""
    search.spend(1 + size(statement) // 200)
    with suppress(Rejected):
        difference, op = oriented(statement)
        if isinstance(statement, Rel) and op != "!=" and (value := frame.value(difference)):
            yield Fact(statement, value, op, cache(proof), kind, words)


def ruled(search: Search, frame: SearchFrame, kind: Kind, words: Text, rule: str, *args: object) -> list[Fact]:
    """What a rule concludes, if its premises follow by algebra."""

    def make() -> list[Fact]:
        conclusion, proof = search.promised(frame, rule, *args)
        return list(stated(search, frame, conclusion, proof, kind, words))

    try:
        return search.once((frame, rule, args), make)
    except Failed:
        return []


def tentative(search: Search, frame: SearchFrame, kind: Kind, words: Text, rule: str, *args: object) -> list[Fact]:
    """What a rule concludes; its premises are proved only if it is used."""
    try:
        conclusion = RULES[rule](frame, *args).conclusion
    except (Rejected, t.IllSorted):
        return []
    return list(stated(search, frame, conclusion, lambda: search.by(frame, rule, *args)[1], kind, words))


def derived(
    search: Search, frame: SearchFrame, fact: Fact, statement: Prop, proof: Callable[[], ProofStep | None]
) -> list[Fact]:
    """A consequence of a fact, which goes by its name and its price."""
    made = stated(search, frame, statement, proof, fact.kind, fact.words)
    return [
        replace(x, premise=fact.premise, surcharge=fact.surcharge, local=fact.local, telescopes=fact.telescopes)
        for x in made
    ]


def averaged(search: Search, frame: SearchFrame, fact: Fact, given: Given) -> list[Fact]:
    """The expectation of a fact, if that says something else."""

    def make() -> list[Fact]:
        known = frame.conditioning(given)
        bases = fact.value.atoms if isinstance(fact.value, Scalar) else [*fact.value.parts]
        if fact.local or all(frame.known(base.tree, known) for base in sorted(bases)):
            return []
        statement = RULES["expectation"](frame, given, fact.statement).conclusion
        return derived(
            search, frame, fact, statement, lambda: ProofStep("expectation", (given, fact.statement), (fact.proof(),))
        )

    try:
        return search.once((frame, "averaged", fact, given), make)
    except Failed:
        return []


def scaled(search: Search, frame: SearchFrame, fact: Fact, weight: Expr) -> list[Fact]:
    """A fact times a weight whose sign is evident."""
    if weight == t.ONE:
        return [fact]
    if fact.op != "=" and not frame.holds(Rel(">=", weight, t.ZERO)):
        return []
    op: t.Op = {"<": "<=", ">": ">="}.get(fact.statement.op, fact.statement.op)  # type: ignore[assignment]
    statement = Rel(op, weight * fact.statement.left, weight * fact.statement.right)
    return derived(
        search, frame, fact, statement, lambda: combination(statement, [(weight, fact.statement, fact.proof(), None)])
    )


def summed(search: Search, frame: SearchFrame, fact: Fact, var: Var, low: Expr, high: Expr) -> list[Fact]:
    """The sum of a fact that was found in `frame.within(var, low, high)`."""
    inside = frame.within(var, low, high)
    weak = replace(fact.statement, op={"<": "<=", ">": ">="}.get(fact.statement.op, fact.statement.op))  # type: ignore[arg-type]
    args = ("sum", var, low, high, weak)

    def proof() -> ProofStep:
        step = fact.proof() if fact.op != ">" else combination(weak, [(t.ONE, fact.statement, fact.proof(), None)])
        return ProofStep("termwise", args, (introduced(search.sealed(inside, weak, step), 3),))

    def make() -> list[Fact]:
        return derived(search, frame, fact, RULES["termwise"](frame, *args).conclusion, proof)

    return search.once((frame, "summed", fact, low, high), make)


def dotted(search: Search, frame: SearchFrame, equation: Fact, other: Expr) -> list[Fact]:
    """An equation between vectors, times another vector."""
    args = (equation.statement.left, equation.statement.right, other)

    def make() -> list[Fact]:
        statement = RULES["inner_product"](frame, *args).conclusion
        return derived(
            search, frame, equation, statement, lambda: ProofStep("inner_product", args, (equation.proof(),))
        )

    return search.once((frame, "dotted", equation, other), make)


def distinct(facts: Iterable[Fact]) -> list[Fact]:
    """Without repeats; the cheapest of each stays. So does an axiom, since a line may have a condition that fails."""
    kept: dict[object, Fact] = {}
    for fact in facts:
        key = (fact.value, fact.op, fact.kind == "axiom") if isinstance(fact.value, Scalar) else fact.statement
        if key not in kept or fact.cost < kept[key].cost:
            kept[key] = fact
    return list(kept.values())
