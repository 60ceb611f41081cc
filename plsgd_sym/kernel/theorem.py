"""Replays a certificate. Nothing else can make a `Theorem`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from typing import Any, get_type_hints

from plsgd_sym.kernel.algebra import Scalar, Value
from plsgd_sym.kernel.frame import Assumed, Frame, oriented
from plsgd_sym.kernel.normal import normal_form
from plsgd_sym.kernel.polynomials import Shape, Workspace, workspace
from plsgd_sym.kernel.rules import RULES, ProofStep, Rejected, insist
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.codec import conforms
from plsgd_sym.terms.hypotheses import Context, Hypothesis
from plsgd_sym.terms.tree import Expr, Forall, Implies, Prop, Rel, sharing
from plsgd_sym.terms.walk import Symbol, fault, of_two_sorts, symbols

_KERNEL = object()
# A replay that a search has seen succeed takes a small part of this.
MAX_WORK = 50_000_000


@dataclass
class Notes:
    """The steps that a proof leaves out. None is trusted.

    A step is filed under the local assumptions and the statement that it proves, or the term that it unfolds.
    """

    steps: dict[tuple[Assumed, Prop | Expr], ProofStep] = field(default_factory=dict)
    factors: dict[Shape, Sequence[Shape]] = field(default_factory=dict)
    # Names that new variables avoid, besides those in the hypotheses.
    reserved: frozenset[Symbol] = frozenset()

    def step(self, frame: Replay, question: Prop | Expr) -> ProofStep | None:
        return self.steps.get((frame.assumed, question))

    def divisors(self, polynomial: Shape) -> Sequence[Shape]:
        return self.factors.get(polynomial, ())


@dataclass(frozen=True, eq=False, repr=False)
class Theorem:
    """`statement` is defined and true, whatever its symbols stand for, wherever `hypotheses` hold."""

    statement: Prop
    hypotheses: Context
    # The certificate, with the theorems that it cites.
    proof: ProofStep | None
    notes: Notes
    lemmas: tuple[Theorem, ...]
    seal: object = field(kw_only=True)

    def __post_init__(self) -> None:
        insist(self.seal is _KERNEL, "only the kernel makes theorems")
        # Cleared, so that `dataclasses.replace` cannot make an altered copy.
        object.__setattr__(self, "seal", None)


def prove(context: Context, statement: Prop, proof: ProofStep | None, notes: Notes) -> Theorem:
    """Raises `Rejected`. The theorem keeps only the hypotheses and the notes that were used."""
    insist(conforms(context, Context) and conforms(statement, Prop), "a statement or a hypothesis is ill-sorted")
    frame = Replay(context, notes)

    def divisors(polynomial: Shape) -> Sequence[Shape]:
        if found := notes.divisors(polynomial):
            insist(conforms(tuple(found), Sequence[Shape]), "a factor has other than whole numbers in it")
            frame.read.factors[polynomial] = found
        return found

    # Every term of the replay is built anew, so nothing rests on a table that the search has filled.
    with Workspace(divisors, MAX_WORK).active(), sharing(None):
        frame.check(statement, proof)
    hypotheses = tuple(x for x in dict.fromkeys(context) if x in frame.cited)
    if mixed := of_two_sorts([statement, *hypotheses]):
        raise Rejected(f"{mixed.name} has two sorts")
    lemmas = dict.fromkeys(lemma for step in (proof, *frame.read.steps.values()) for lemma in _cited_in(step))
    return Theorem(statement, hypotheses, proof, frame.read, tuple(lemmas), seal=_KERNEL)


def _cited_in(proof: ProofStep | None) -> Iterator[Theorem]:
    if proof:
        yield from (arg for arg in proof.args if isinstance(arg, Theorem))
        for part in proof.proofs:
            yield from _cited_in(part)


class Replay(Frame):
    """The kernel's frame: it believes only what a step has shown."""

    def __init__(self, context: Context, notes: Notes) -> None:
        self.context, self.notes = frozenset(context), notes
        # What this proof has used, in all its frames.
        self.cited: set[Hypothesis] = set()
        self.read = Notes(reserved=notes.reserved.union(*map(symbols, context)))
        super().__init__(self.read.reserved)

    def _enter(self) -> None:
        super()._enter()
        self._values: dict[str, Value] = {}
        self._answers: dict[Prop | Expr, Prop | None] = {}

    def cite(self, hypothesis: Hypothesis) -> bool:
        self.cited |= {hypothesis} & self.context
        return hypothesis in self.context

    def value(self, expr: Expr) -> Value:
        if (found := self._values.get(expr.key)) is None:
            workspace().spend(10)
            found = self._values[expr.key] = normal_form(self, expr)
        return found

    def holds(self, statement: Prop) -> bool:
        if any(statement == assumed for assumed, _ in self.assumed):
            return True
        match statement:
            case Implies(Rel(op, left, right)) if left.sort in t.SCALARS and self.holds(
                Rel(t.OPPOSITE[op], left, right)
            ):
                return True
            case Forall() | Implies():
                frame, body = self.introduce(statement)
                return frame.holds(body)
            case t.Law() if self.everywhere is not self:
                return self.everywhere.holds(statement)
            case t.Known(subject, given) if subject in given or not isinstance(
                subject, t.Var | t.Fn | t.Past | t.AllBut
            ):
                return self.known(subject, given)
            case Rel():
                difference, op = oriented(statement)
                if isinstance(gap := self.value(difference), Scalar):
                    return self.has_sign(gap, op)
                if op == "=" and not gap:
                    return True
        return self._noted(statement) is not None

    def has_sign(self, value: Scalar, op: t.Op) -> bool:
        if (number := value.constant) is None:
            return self._noted(Rel(op, value.tree, t.ZERO)) is not None
        return op in (("=", ">=", "<=") if not number else ("!=", ">=", ">") if number > 0 else ("!=", "<=", "<"))

    def unfolding(self, term: Expr) -> Expr | None:
        return equation.right if isinstance(equation := self._noted(term), Rel) else None

    def _noted(self, question: Prop | Expr) -> Prop | None:
        """What the note on it proves. While a note is checked, it answers no question itself."""
        if question not in self._answers:
            self._answers[question] = None
            try:
                if step := self.notes.step(self, question):
                    self._answers[question] = self._answer(question, step)
                    self.read.steps[self.assumed, question] = step
            except BaseException:
                del self._answers[question]
                raise
        return self._answers[question]

    def _answer(self, question: Prop | Expr, step: ProofStep) -> Prop:
        if isinstance(question, Prop):
            self._check_step(question, step)
            return question
        equation = self._infer(step)
        if not isinstance(equation, Rel) or equation.op != "=" or type(equation.left) is not type(question):
            raise Rejected("a term is unfolded by no equation")
        is_about_it = equation.left == question or self._spelt(equation.left) == question
        insist(is_about_it, "a term is unfolded by an equation for another")
        return equation

    def _spelt(self, term: Expr) -> Expr:
        """As a normal form would ask about it."""
        if isinstance(term, t.Expect) and isinstance(term.body, t.Var | t.Apply | t.MapApply | t.Grad):
            return t.Expect(self.everywhere.canonical(term.body), self.conditioning(term.given))
        return term if isinstance(term, t.Big | t.Expect | t.Cases) else self.canonical(term)

    def check(self, goal: Prop, proof: ProofStep | None) -> None:
        """Returns if `proof` proves `goal`, side conditions included."""
        if isinstance(goal, t.Law) and self.everywhere is not self:
            self.everywhere.check(goal, proof)
        elif proof and proof.rule == "have":
            # An aside, which the notes may cite from here on.
            insist(conforms(proof.args, tuple[Prop]) and len(proof.proofs) == 2, "an aside is malformed")
            self.check(proof.args[0], proof.proofs[0])
            self.having(proof.args[0]).check(goal, proof.proofs[1])
        elif proof is None and any(goal == assumed for assumed, _ in self.assumed):
            return
        elif isinstance(goal, Forall | Implies) and (proof is None or proof.rule == "intro"):
            if isinstance(goal, Implies):
                self.require_defined(goal.premise)
            frame, body = self.introduce(goal)
            frame.check(body, proof.proofs[0] if proof and proof.proofs else None)
        else:
            self.require_defined(goal)
            if proof:
                self._check_step(goal, proof)
            else:
                insist(self.holds(goal), "a step has no proof")

    def _check_step(self, goal: Prop, step: ProofStep) -> None:
        if step.rule in ("have", "intro"):
            insist(step.rule == "have", "nothing is there to introduce")
            self.check(goal, step)
        else:
            insist(self.same(goal, self._infer(step)), f"rule {step.rule} proves another statement")

    def _infer(self, step: ProofStep) -> Prop:
        workspace().spend(100)
        insist_on_arguments(step.rule, step.args)
        try:
            inference = RULES[step.rule](self, *step.args)
        except t.IllSorted as error:
            raise Rejected(f"rule {step.rule}: {error}") from None
        insist(not any(map(fault, (inference.conclusion, *inference.premises))), f"rule {step.rule} mixes sorts")
        insist(len(step.proofs) <= len(inference.premises), f"rule {step.rule} has fewer premises than proofs")
        self.require_defined(inference.conclusion)
        for premise, part in zip_longest(inference.premises, step.proofs):
            (self.everywhere if inference.everywhere else self).check(premise, part)
        return inference.conclusion


def insist_on_arguments(rule: str, args: tuple[Any, ...]) -> None:
    insist(rule in RULES, f"there is no rule {rule!r}")
    fits = len(args) == len(_parameters(rule)) and all(map(conforms, args, _parameters(rule)))
    insist(fits, f"rule {rule} is given an argument of the wrong kind")


@cache
def _parameters(rule: str) -> list[Any]:
    return [kind for name, kind in get_type_hints(RULES[rule]).items() if name not in ("frame", "return")]
