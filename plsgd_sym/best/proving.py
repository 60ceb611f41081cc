"""Proves a claim that may be tight, for all values of its parameters: in one piece, or by cases on them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from plsgd_sym.best import tuning
from plsgd_sym.best.facts import Strength
from plsgd_sym.best.model import NotFound
from plsgd_sym.best.multipliers import ChangesSign, FailsSomewhere, terms_for
from plsgd_sym.best.program import GramProgram
from plsgd_sym.best.session import condition, session, solved, under, written
from plsgd_sym.best.signs import Aside, MayVanish, RegionSigns, after
from plsgd_sym.kernel import RULES, ProofStep, Theorem
from plsgd_sym.prover import prover
from plsgd_sym.prover.outcome import Effort, Proved, Reason
from plsgd_sym.prover.polynomials import rows
from plsgd_sym.prover.solvers.certify import certified
from plsgd_sym.prover.solvers.positivity import claim
from plsgd_sym.prover.solvers.problem import Problem
from plsgd_sym.prover.state import Failed, Found, combination, introduced, opened
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Context, Definition
from plsgd_sym.terms.tree import OPPOSITE, Expr, Prop, Rel, Var


class _Divide(Exception):
    """The proof holds where the test does. Elsewhere is the rest of the region, or only an edge, such as μ = L."""

    def __init__(self, test: Rel, edge: Definition | None = None) -> None:
        self.test, self.edge = test, edge


@dataclass(frozen=True)
class ProvedCase:
    proof: Proved
    # What holds in it, if that says more than the test.
    condition: Prop | None = None
    # If the proof has another term in one place: a pattern, its hole, the goal's term there, and the proof's.
    exchange: tuple[Expr, Var, Expr, Expr] | None = None


def opposite(test: Rel) -> Rel:
    return replace(test, op=OPPOSITE[test.op])


def proved(
    goal: Rel,
    context: Context,
    hints: tuple[Expr, ...] = (),
    strength: Strength = Strength.STRONGEST,
    depth: int = tuning.CASE_DEPTH,
) -> Proved:
    """The context must leave nothing implicit. Raises `Failed`."""
    try:
        return _in_one_piece(goal, context, hints, strength)
    except _Divide as cases:
        if not depth:
            raise Failed from None
        if edge := cases.edge:
            # As a difference, the equation is a fact like any other; as a definition, it is put in everywhere.
            equation = Rel("=", edge.target - edge.value, t.ZERO)
            usual = _as_usual(goal, under(context, [equation]), hints)
            rest = ProvedCase(usual or proved(goal, (*context, edge), hints, Strength.ALL, depth - 1), edge.says)
        else:
            rest = ProvedCase(proved(goal, under(context, [opposite(cases.test)]), hints, strength, depth - 1))
        main = proved(goal, under(context, [cases.test]), hints, strength, depth - 1)
        return by_cases(goal, context, cases.test, (ProvedCase(main), rest))
    except FailsSomewhere:
        raise
    except (Failed, NotFound):
        if usual := _as_usual(goal, context, hints):
            return usual
        raise Failed from None


def _as_usual(goal: Rel, context: Context, hints: tuple[Expr, ...]) -> Proved | None:
    outcome = prover.prove(prover.Goal(goal, context, (), hints), Effort.DIRECT)
    return outcome if isinstance(outcome, Proved) else None


def _in_one_piece(goal: Rel, context: Context, hints: tuple[Expr, ...], strength: Strength) -> Proved:
    with session(goal, context, hints) as signs:
        # A value that is not defined everywhere is no answer, so this is not a reason for cases.
        try:
            defined = signs.defined(goal)
        except Failed:
            raise FailsSomewhere from None
        inside = signs.having(defined)
        try:
            found = _certified(GramProgram(inside, inside.frame.expand(goal), strength=strength))
        except ChangesSign as change:
            raise _Divide(condition(inside, change.factor)) from None
        except MayVanish as pole:
            if not (edge := solved(inside, pole.factor)):
                raise
            on_edge = Definition((), edge[0], written(inside, edge[1]))
            raise _Divide(condition(inside, pole.factor, strict=True), on_edge) from None
        return prover.replayed(signs.search, signs.frame, goal, replace(found, step=after(defined, found.step)))


def _certified(program: GramProgram) -> Found:
    signs, terms = program.signs, terms_for(program)
    asides: list[Aside] = []
    for fact, multiplier in terms:
        asides += signs.denominators(multiplier) + (signs.defined(fact.statement) if fact.kind == "square" else [])
    for fact, multiplier in terms:
        asides += signs.of_factors(multiplier) if fact.op != "=" else []
    if program.lengths:
        large = signs.frame.scalar(program.lengths[1])
        asides += [(claim(c, False), signs.nonnegative(c)) for c in rows(large, program.parameters.atoms).values()]
    inside = signs.having(asides).frame
    found = certified(Problem(signs.search, inside, program.goal, program.value, program.parameters, []), terms)
    if program.lengths:
        found = replace(found, step=ProofStep("by_squares", (*program.lengths, False), (found.step, None)))
    return replace(found, step=after(asides, found.step))


def _cited(signs: RegionSigns, theorem: Theorem) -> ProofStep:
    """The theorem's statement, with proofs of those of its hypotheses that are not in force."""
    needed = RULES["lemma"](signs.frame, theorem, (), ()).premises
    here = RegionSigns(signs.search, signs.frame.everywhere)
    return ProofStep("lemma", (theorem, (), ()), tuple(_premise(here, x) for x in needed))


def _premise(signs: RegionSigns, needed: Prop) -> ProofStep | None:
    if not isinstance(needed, Rel):
        return signs.search.solve(signs.frame, needed, Effort.ALGEBRA).step
    # The unknown is defined as a maximum, and in this case equals one of its arguments.
    whole = signs.frame.expand(needed.left)
    if needed.op == "=" and isinstance(whole, t.Call) and whole.name in ("min", "max") and needed.right in whole.args:
        args = whole, whole.args.index(needed.right)
        orders = RULES["extremum_attained"](signs.frame, *args).premises
        return ProofStep("extremum_attained", args, tuple(_premise(signs, x) for x in orders))
    return signs.proof(needed)


def by_cases(goal: Rel, context: Context, test: Rel, cases: tuple[ProvedCase, ProvedCase]) -> Proved:
    """From a proof where the test holds, and one where it does not."""
    with session(goal, context) as signs:
        known, tests = signs.defined(goal) + signs.defined(test), (test, opposite(test))
        if cases[1].condition:
            # On the edge of the region there are no samples to guide a proof that it is the edge.
            closed = replace(test, op="<=" if test.op == "<" else ">=")
            known.append((closed, signs.proof(closed)))
        frame, steps, reasons = signs.having(known).frame, [], []
        for outcome, case in zip(tests, cases, strict=True):
            steps.append(introduced(_in_case(RegionSigns(signs.search, frame.assume(outcome)), goal, case)))
            reason = case.proof.reason
            reasons.append(replace(reason, words=("if ", case.condition or outcome, ": ", *reason.words)))
        step = after(known, ProofStep("cases", (goal, test), tuple(steps)))
        found = Found(step, Reason(("by cases on ", test), parts=tuple(reasons)))
        return prover.replayed(signs.search, signs.frame, goal, found)


def _in_case(signs: RegionSigns, goal: Rel, case: ProvedCase) -> ProofStep:
    step, said = _cited(signs, case.proof.theorem), case.proof.theorem.statement
    if not case.exchange or signs.frame.same(said, goal):
        return step
    inference = RULES["congruence"](signs.frame, *case.exchange)
    assert isinstance(said, Rel) and isinstance(inference.conclusion, Rel)
    here = RegionSigns(signs.search, signs.frame.everywhere) if inference.everywhere else signs
    alike = ProofStep("congruence", case.exchange, tuple(_premise(here, x) for x in inference.premises))
    return combination(goal, [(t.ONE, said, step, None), (t.ONE, inference.conclusion, alike, None)])


def discharged(statement: Prop, context: Context, proof: Proved) -> Proved:
    """An implication, from a proof of its conclusion that had its premises as hypotheses."""
    if statement == proof.theorem.statement:
        return proof
    with session(statement, context) as signs:
        frame, _, depth = opened(signs.frame, statement)
        step = introduced(_cited(RegionSigns(signs.search, frame), proof.theorem), depth)
        return prover.replayed(signs.search, signs.frame, statement, Found(step, proof.reason))


def between_parameters(relation: Rel, context: Context) -> Proved | None:
    with suppress(Failed), session(relation, context) as signs:
        return prover.replayed(signs.search, signs.frame, relation, Found(signs.proof(relation)))
    return None
