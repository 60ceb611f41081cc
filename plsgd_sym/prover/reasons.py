"""Puts a certificate into words."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence

from plsgd_sym.kernel import ONE, ProofStep, Scalar, oriented
from plsgd_sym.prover.atoms import is_numeric
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.facts.fact import Fact
from plsgd_sym.prover.outcome import Reason, Use
from plsgd_sym.prover.polynomials import in_denominator, rows, tidy
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import texts
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Prop, Rel, Text
from plsgd_sym.terms.walk import is_scalar


def listed(items: Iterable[Text]) -> Text:
    parts = list(dict.fromkeys(item for item in items if item))
    crowded = any(isinstance(x, str) and (" and " in x or "," in x) for part in parts for x in part)
    return texts.joined(parts, "; ") if crowded else texts.listed(parts)


def of_terms(terms: Sequence[tuple[Fact, Scalar]]) -> Reason:
    order = ("lemma", "axiom", "hypothesis", "square", "algebra")
    ranked = sorted(terms, key=lambda term: order.index(term[0].kind))
    uses = tuple(Use(fact.kind, fact.words, fact.statement, tidy(c), fact.premise) for fact, c in ranked)
    match terms:
        case [(Fact(parts=parts, words=words), c)] if parts and c == ONE:
            return Reason(words, parts())
    main = [use for use in uses if use.kind != "algebra"] or uses
    return Reason(listed(("an earlier step",) if use.premise else use.words for use in main) or ("algebra",), uses)


def of_signs(step: ProofStep | None, known: Sequence[Fact]) -> Reason:
    """The conditions that a proof of a sign cites."""
    cited, pending = set[object](), [step]
    while pending:
        if part := pending.pop():
            cited.update(fact for _, fact in (part.args[1] if part.rule == "combination" else ()))
            pending += part.proofs
    used = [fact for fact in known if fact.statement in cited]
    return Reason(
        listed([("algebra",), *(("an earlier step",) if x.premise else x.words for x in used)]),
        tuple(Use(x.kind, x.words, x.statement, t.ONE, x.premise) for x in used if x.premise),
    )


def at_sight(frame: SearchFrame, goal: Prop) -> Reason:
    """For a statement that the normal form settles. `of_hypotheses` gives the words, once the kernel has seen it."""
    if isinstance(goal, Rel) and goal.op != "=" and is_scalar(goal.left) and (gap := frame.scalar(oriented(goal)[0])):
        words: Text = ("the difference of the sides is not negative",)
        return Reason(words, (Use("algebra", words, Rel(oriented(goal)[1], tidy(gap), t.ZERO), t.ONE),))
    return Reason(("algebra",))


def of_hypotheses(used: Iterable[h.Hypothesis], premises: Container[h.Hypothesis]) -> Text:
    parts: list[Text] = []
    for hypothesis in used:
        match hypothesis:
            case _ if hypothesis in premises:
                parts.append(("an earlier step",))
            case h.Definition(target=target):
                parts.append(("the definition of ", target))
            case h.Uniform(draw=draw) | h.Assumption(statement=t.Drawn(draw)):
                parts.append(("averaging over ", draw))
            case h.Minimizer(point=point, fn=fn):
                parts.append((point, " minimizes ", fn))
            case h.Assumption(statement=Rel() as said) if not hypothesis.implicit:
                parts += [("the hypothesis ", said)] * (t.ZERO not in (said.left, said.right) or said.op == "=")
    return listed(parts)


def conditions_of(frame: SearchFrame, goal: Prop) -> tuple[Prop, ...]:
    """For an evident inequality, the condition on the parameters that it comes down to."""
    if not isinstance(goal, Rel) or goal.op in ("=", "!=") or not is_scalar(goal.left):
        return ()
    value = frame.scalar(oriented(goal)[0])
    steady = {base for base in value.atoms if is_numeric(base)}
    parts = [value] if value.atoms == steady else [] if in_denominator(value) - steady else rows(value, steady).values()
    return tuple(x for part in parts if len(part.terms) < 24 for x in sign_conditions(part))


def conditions(terms: Sequence[tuple[Fact, Scalar]]) -> tuple[Prop, ...]:
    return tuple(dict.fromkeys(x for fact, c in terms if fact.op != "=" for x in sign_conditions(c)))


def sign_conditions(value: Scalar) -> list[Prop]:
    """What it takes for a value to be non-negative, if just one of its factors has terms of both signs."""
    if not value:
        return []
    scale, factors = value.factors
    mixed = [(factor, e) for factor, e in factors if e % 2 and any(c < 0 for c in factor.terms.values())]
    if len(mixed) != 1:
        return [Rel(">=", tidy(value), t.ZERO)] if mixed else []
    [(factor, exponent)] = mixed
    return [Rel(">=" if exponent > 0 else ">", (factor if scale > 0 else -factor).tree, t.ZERO)]
