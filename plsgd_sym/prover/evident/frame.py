"""The prover's frame. It has the kernel's normal forms, but guesses the answers that the kernel reads in the notes."""

from __future__ import annotations

from dataclasses import dataclass

from plsgd_sym.kernel import ALLOWED, Frame, Rejected, Scalar, Value, normal_form, oriented
from plsgd_sym.prover.evident import chance, functions, signs, unfolding
from plsgd_sym.prover.evident.memory import Proof, Trail, in_notes, remembered
from plsgd_sym.prover.evident.scope import Equation, Scope
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import inverted
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.tree import Expr, Given, N, Node, Prop, Rel
from plsgd_sym.terms.walk import Symbol, free, is_integer, subtrees


@dataclass(frozen=True)
class Policy:
    """Which equations the normal form applies. The others are facts like any other."""

    definitions: bool = True
    recurrences: bool = True
    premises: bool = False
    # How many steps before k recurrences are unfolded: with 0, `x_{k+1}` is and `x_k` is not.
    lookback: int = 0


class SearchFrame(Frame):
    def __init__(self, scope: Scope, policy: Policy) -> None:
        self.scope, self.policy, self.trail = scope, policy, Trail()
        self._in_force = frozenset(scope.context)
        self._twins = {policy: self}
        super().__init__(scope.symbols)

    def _enter(self) -> None:
        super()._enter()
        self.locals = frozenset(self.assumed)

    def dismantle(self) -> None:
        """Frames and their answers refer to each other. Taken apart, they are freed without the garbage collector."""
        frames = list(self._twins.values())
        for root in frames:
            root.trail.answers.clear()
            root.trail.provisional.clear()
        while frames:
            frames += (frame := frames.pop())._children.values()
            vars(frame).clear()

    def under(self, policy: Policy) -> SearchFrame:
        """The same place, with other equations applied."""
        if policy not in self._twins:
            self._twins[policy] = SearchFrame(self.scope, policy)
            self._twins[policy]._twins = self._twins
        return self._twins[policy].at(self.assumed)

    def at(self, assumed: tuple[tuple[Prop, bool], ...]) -> SearchFrame:
        frame = self.root
        for statement, surely in assumed:
            frame = frame.assume(statement, surely)
        return frame

    def outside_binders_of(self, term: Node) -> SearchFrame:
        """Without the innermost sums whose variables the term does not have. Those say no more than that they are
        not empty, which matters only to counts."""
        frame, place = self, self
        while place.parent and not is_integer(term):
            said = place.assumed[-1][0]
            letter = said.subject if isinstance(said, t.Known) else said.left if isinstance(said, Rel) else None
            if not isinstance(letter, t.Var) or letter in free(term) or (t.Known(letter), False) not in place.locals:
                break
            place = place.parent
            frame = place if isinstance(said, t.Known) else frame
        return frame

    @property
    def folded(self) -> SearchFrame:
        """With no recurrence unfolded, terms that telescope still look alike."""
        return self.under(Policy(self.policy.definitions, recurrences=False))

    @property
    def equations(self) -> dict[Symbol, list[Equation]]:
        return self.scope.equations_with_premises if self.policy.premises else self.scope.equations

    def expand(self, node: N) -> N:
        return self.scope.expand(node) if self.policy.definitions and not self.policy.premises else node

    def cite(self, hypothesis: Hypothesis) -> bool:
        return hypothesis in self._in_force

    def value(self, expr: Expr) -> Value:
        if (found := _value(self, expr)) is None:
            raise Rejected("a term is defined by itself")
        return found

    def is_defined(self, node: Node) -> bool:
        return bool(_is_defined(self, node))

    def holds(self, statement: Prop) -> bool:
        return self.proof_of(statement) is not None

    def proof_of(self, statement: Prop) -> Proof | None:
        """Of what is true at sight."""
        return _proof_of(self, statement)

    def has_sign(self, value: Scalar, op: t.Op) -> bool:
        return signs.at_sight(self, value, ALLOWED[op]) is not None

    def unfolding(self, term: Expr) -> Expr | None:
        found = unfolding.of(self, term)
        return found and found[0]

    def known(self, node: Node, given: Given = ()) -> bool:
        return bool(_known(self.everywhere, node, given))

    def is_natural(self, expr: Expr) -> bool:
        return expr.sort is t.Sort.NATURAL or (is_integer(expr) and self.holds(Rel(">=", expr, t.ZERO)))

    def is_assumed(self, statement: Prop) -> bool:
        for local in ((statement, False), (statement, True)) if self.parent else ():
            if local in self.locals:
                self.trail.used.add(local)
                return True
        return False


@remembered
def _value(frame: SearchFrame, expr: Expr) -> Value | None:
    if isinstance(expr, t.Norm) and expr.arg.sort in t.ARRAYS and any(map(_is_matrix, subtrees(expr))):
        frame.scope.images[expr.arg] = None
    return normal_form(frame, expr)


def _is_matrix(node: Node) -> bool:
    return isinstance(node, Expr) and node.sort is t.Sort.MATRIX


@remembered
def _known(frame: SearchFrame, node: Node, given: Given) -> bool:
    return Frame.known(frame, node, given)


@remembered
def _proof_of(frame: SearchFrame, statement: Prop) -> Proof | None:
    """It follows the kernel's own `holds`, and goes on where that would read a note."""
    if frame.is_assumed(statement):
        return in_notes
    match statement:
        case t.Implies(Rel(op, left, right)) if left.sort in t.SCALARS and frame.holds(
            Rel(t.OPPOSITE[op], left, right)
        ):
            return in_notes
        case t.Forall() | t.Implies():
            inside, body = frame.introduce(statement)
            return in_notes if inside.holds(body) else None
        case t.Law():
            return chance.proof_of(frame.everywhere, statement)
        case Rel():
            difference, op = oriented(statement)
            if isinstance(gap := frame.value(difference), Scalar):
                return signs.proof_of(frame, gap, op)
            if (matrix := inverted(statement)) and (found := chance.by_rule(frame, "definite_is_invertible", matrix)):
                return found[1]
            return in_notes if op == "=" and not gap else functions.stated(frame, statement)
    return functions.proof_of(frame, statement)


@remembered
def _is_defined(frame: SearchFrame, node: Node) -> bool:
    return Frame.is_defined(frame, node)
