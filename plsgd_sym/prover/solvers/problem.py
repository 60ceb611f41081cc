"""A goal posed as a linear problem: which atoms are parameters, and which facts take part."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from plsgd_sym.kernel import Atom, Monomial, Scalar, oriented
from plsgd_sym.prover import tuning
from plsgd_sym.prover.atoms import is_constant, is_numeric
from plsgd_sym.prover.evident import signs
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.evident.memory import remembered
from plsgd_sym.prover.facts import fact as making
from plsgd_sym.prover.facts.fact import Fact
from plsgd_sym.prover.polynomials import in_denominator, numerators, of_monomial
from plsgd_sym.prover.solvers import parameters as choosing
from plsgd_sym.prover.solvers import squares
from plsgd_sym.prover.solvers.parameters import Parameters
from plsgd_sym.prover.state import Failed, Search
from plsgd_sym.terms.tree import ZERO, Apply, Big, Div, Expect, Expr, Inf, Inner, Mul, Op, Rel, Var
from plsgd_sym.terms.walk import kinds

Terms = list[tuple[Fact, Scalar]]


@dataclass
class Problem:
    search: Search
    frame: SearchFrame
    goal: Rel
    value: Scalar
    parameters: Parameters
    facts: list[Fact]
    # A proof was found that divides by this.
    may_vanish: Scalar | None = None

    @property
    def has_orphan(self) -> bool:
        """Whether the goal has a term, other than an inner product, that no fact mentions."""
        atoms = self.parameters.atoms
        mentioned = {row for fact in self.facts for row in numerators(fact.scalar, atoms)}
        return any(
            row and not squares.entry(self.frame, row) for row in numerators(self.value, atoms).keys() - mentioned
        )

    @property
    def strict(self) -> bool:
        return self.goal.op in ("<", ">")


def problems(
    search: Search, frame: SearchFrame, goal: Rel, facts: Sequence[Fact], everything: bool = False
) -> Iterator[Problem]:
    """The goal as a linear problem; if its atoms multiply each other, then also with some of them as parameters."""
    value = frame.scalar(oriented(goal)[0])
    facts = [fact for fact in facts if isinstance(fact.value, Scalar)]
    facts = facts if everything else _connected(value, facts)
    plain = choosing.choose(frame, [value, *(fact.scalar for fact in facts)], False)
    common = choosing.common_root(frame, plain, [x.scalar for x in facts if x.kind == "lemma"])
    # The size of a matrix is a parameter only for the sake of facts that the goal may do without.
    own = choosing.choose(frame, [value], False)
    linear = frozenset(x for x in plain if x in own or is_numeric(x) or x not in value.atoms)
    named = plain - _named_terms(frame, value, facts, plain)
    for atoms in dict.fromkeys([named, plain, plain | choosing.choose(frame, [value], True), plain | common, linear]):
        parameters = choosing.with_conditions(frame, atoms, facts)
        usable = [x for x in facts if not x.scalar.atoms <= atoms and (goal.op != "=" or x.op == "=")]
        if goal.op != "=":
            names = {row for x in (value, *(fact.scalar for fact in usable)) for row in numerators(x, atoms)}
            usable += [x for row in sorted(names | {()}) if (x := _at_sight(frame, row))]
        if parameters.samples.size:
            yield Problem(search, frame, goal, value, parameters, making.distinct(usable))


def _named_terms(frame: SearchFrame, value: Scalar, facts: Sequence[Fact], atoms: frozenset[Atom]) -> set[Atom]:
    """The letters, such as the T₁ of a split, that a line bounds by quantities and that only stand as terms."""
    mixed = (x.statement for x in facts if x.kind == "lemma" and not x.scalar.atoms <= atoms)
    sides = {side for x in mixed for side in (x.left, x.right) if isinstance(side, Var)}
    letters = {x for x in atoms if x.tree in sides}
    values = [value, *(x.scalar for x in facts)] if letters else []
    for monomial in (x for own in values for x in own.terms):
        varying = [(base, e) for base, e in monomial if base in letters or base not in atoms]
        letters -= {base for base, e in varying if e != 1 or len(varying) > 1}
    letters.difference_update(*map(in_denominator, values))
    return letters - choosing.closed(frame, set(atoms - letters))


def _connected(value: Scalar, facts: list[Fact]) -> list[Fact]:
    """The conditions on constants, and the facts that lead to the goal through other atoms that they share."""
    reached = {base for base in value.atoms if not is_constant(base)}
    pending, kept = list(facts), set[Fact]()
    while found := [x for x in pending if x.scalar.atoms & reached or all(map(is_numeric, x.scalar.atoms))]:
        kept.update(found)
        reached.update(base for x in found for base in x.scalar.atoms if not is_constant(base))
        pending = [x for x in pending if x not in kept]
    # A fact such as |x_0 - x^*|^2 <= C also says something about its constants.
    return [x for x in facts if x in kept or (x.kind == "hypothesis" and x.scalar.atoms & value.atoms)]


def _innermost(tree: Expr) -> Expr:
    return _innermost(tree.body) if isinstance(tree, Big | Expect) else tree


@remembered
def _at_sight(frame: SearchFrame, row: Monomial) -> Fact | None:
    """That a row has a sign. Under an operator, that is worked out only if the fact is used."""
    frame.trail.unanswered += 1
    term, cores = of_monomial(row), [_innermost(base.tree) for base, exponent in row if exponent % 2]
    # These have no sign of their own; one that a hypothesis gives them is among the facts already.
    if not all(map(_may_have_sign, cores)):
        return None
    words = ("a term that is not negative is dropped",) if row else ("what is left is not negative",)
    price = tuning.DROPPED_TERM if row else tuning.CONSTANT_SLACK
    if any(isinstance(base.tree, Big | Expect) and Inner in kinds(base.tree) for base, _ in row):
        statement = Rel(">=", term.tree, ZERO)
        return Fact(statement, term, ">=", partial(_evident, frame, statement), "algebra", words, surcharge=price)
    possible = signs.narrowest(frame, term).signs
    side = -term if 1 not in possible else term
    op: Op = ">=" if 0 in possible else ">"
    has_sign = not possible >= {1, -1}
    return (
        Fact(Rel(op, side.tree, ZERO), side, op, lambda: None, "algebra", words, surcharge=price) if has_sign else None
    )


def _may_have_sign(core: Expr) -> bool:
    if isinstance(core, Mul | Div):
        return _may_have_sign(core.left) and (isinstance(core, Div) or _may_have_sign(core.right))
    return not isinstance(core, Apply | Inf) and (not isinstance(core, Inner) or core.left == core.right)


def _evident(frame: SearchFrame, statement: Rel) -> None:
    if not frame.holds(statement):
        raise Failed
