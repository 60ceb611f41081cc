"""Hypotheses and premises, at the indices and points of a goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations, product

from plsgd_sym.kernel import ProofStep, Rejected, Scalar
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.evident.memory import remembered
from plsgd_sym.prover.evident.scope import conclusion
from plsgd_sym.prover.facts import fact as making
from plsgd_sym.prover.facts.fact import Fact, ruled
from plsgd_sym.prover.state import Failed, Search, combination, introduced
from plsgd_sym.prover.survey import Survey, index_roles
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.hypotheses import Assumption, Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Expr, Node, Rel, Sort, Text, Var
from plsgd_sym.terms.walk import children, free, is_integer, is_vector, substitute, subtrees, symbol, symbols


def local_assumptions(search: Search, frame: SearchFrame) -> Iterator[Fact]:
    everywhere = {statement for statement, _ in frame.everywhere.assumed}
    for assumed, _ in frame.assumed:
        statement, proof = assumed, partial(ProofStep, "assumption", (assumed,))
        if isinstance(assumed, t.Implies) and frame.holds(assumed.premise):
            statement = assumed.conclusion
            proof = partial(ProofStep, "modus_ponens", (assumed.premise, statement), (proof(), None))
        is_inductive = statement in search.induction_hypotheses
        words = ("the induction hypothesis",) if is_inductive else ("the assumption ", statement)
        for fact in making.stated(search, frame, statement, proof, "hypothesis", words):
            yield replace(fact, local=assumed not in everywhere)


def fixed_hypotheses(search: Search, frame: SearchFrame) -> list[Fact]:
    def make() -> list[Fact]:
        usable = (x for x in frame.scope.relations if not x.forall and not _is_rewritten(frame, x))
        usable = (x for x in usable if getattr(conclusion(x), "op", "!=") != "!=")
        return [fact for x in usable for fact in at(search, frame, x, {})]

    return search.once((frame, "fixed hypotheses"), make)


def _is_rewritten(frame: SearchFrame, stated: Hypothesis) -> bool:
    """Whether the normal form applies it by itself."""
    if not isinstance(stated, h.Definition) or not frame.policy.definitions:
        return False
    return not isinstance(stated.target, Var) or symbol(stated.target) in frame.scope.abbreviations


def quantified_hypotheses(
    search: Search, survey: Survey, hypotheses: Iterable[Hypothesis], points: Sequence[Expr]
) -> Iterator[Fact]:
    frame = survey.frame
    for stated in hypotheses:
        is_usable = getattr(conclusion(stated), "op", "!=") != "!=" and not _is_rewritten(frame, stated)
        if stated.forall and stated.says and is_usable:
            says = frame.expand(stated.says)
            options = [values_for(search, survey, var, says, points) for var in stated.forall]
            for terms in search.first(tuning.INSTANCES, product(*options)):
                yield from at(search, frame, stated, dict(zip(stated.forall, terms, strict=True)))


def at(search: Search, frame: SearchFrame, stated: Hypothesis, values: dict[Var, Expr]) -> list[Fact]:
    assert stated.says
    if frame.averages_over(stated.says, values):
        return _after_averaging(search, frame, stated, values)
    terms, where = tuple(values[var] for var in stated.forall), _where(list(values.items()))
    if not isinstance(stated, Assumption) or stated not in frame.scope.premises:
        noun = "the definition " if isinstance(stated, h.Definition) else "the hypothesis "
        return ruled(search, frame, "hypothesis", (noun, stated.says, *where), "hypothesis", stated, terms)
    price = min(tuning.NEAREST_LEMMA + tuning.PER_FURTHER_LEMMA * frame.scope.premises[stated], tuning.FURTHEST_LEMMA)

    def make() -> list[Fact]:
        found = ruled(search, frame, "lemma", where, "hypothesis", stated, terms)
        return [replace(fact, premise=stated, surcharge=price) for fact in found]

    return search.once((frame, stated, terms), make)


def _after_averaging(search: Search, frame: SearchFrame, stated: Hypothesis, values: dict[Var, Expr]) -> list[Fact]:
    """A statement with `E[f_i(x)]` holds at a random point once the mean over i is written out."""
    random = {var: term for var, term in values.items() if not frame.known(term)}
    if len(random) != 1:
        return []
    [(var, term)] = random.items()
    point = frame.unused(var, term, *values.values())
    for fact in at(search, frame.binding(point), stated, {**values, var: point}):
        plain = Rel(fact.op, fact.value.tree, t.zero_like(fact.value.tree))
        if not frame.averages_over(plain, {point: term}):
            proof = introduced(combination(plain, [(t.ONE, fact.statement, fact.proof(), None)]))
            step = ProofStep("specialise", (t.Forall(point, plain), term), (proof,))
            made = making.stated(search, frame, substitute(plain, {point: term}), lambda: step, fact.kind, fact.words)  # noqa: B023
            return [replace(x, premise=fact.premise) for x in made]
    return []


def _where(pairs: Sequence[tuple[Var, Expr]]) -> Text:
    changed = [Rel("=", var, term) for var, term in pairs if var != term]
    return tuple(x for place, pair in enumerate(changed) for x in (", " if place else " with ", pair))


def values_for(search: Search, survey: Survey, var: Var, statement: Node, points: Sequence[Expr]) -> list[Expr]:
    if var.sort is Sort.NATURAL:
        return search.first(tuning.INDICES, _indices_for(survey, var, statement)) or [var] * _is_a_step(var, statement)
    if var.sort is Sort.REAL and _is_an_argument(var, statement):
        scales = (c.tree for x in points if is_vector(x) for c in survey.frame.vector(x).parts.values() if c.atoms)
        points = [*points, *search.first(tuning.INDICES, dict.fromkeys(scales))]
    if var.sort is Sort.VECTOR and _is_only_part_of_an_argument(var, statement):
        bases = (base.tree for x in points if is_vector(x) for base in survey.frame.vector(x).parts)
        ends = search.first(tuning.PAIRED, permutations(filter(is_vector, survey.arguments), 2))
        points = [*bases, *(x - y for x, y in ends), *points]
    for region in (x.of for x in found(t.Member, statement) if x.point == var and not x.of.index):
        members = (x for x in survey.of_type(Var) if is_vector(x) and survey.frame.holds(t.Member(x, region)))
        points = [*points, *search.first(tuning.PAIRED, map(survey.name, members))]
    if var.sort is Sort.MATRIX:
        points = [x for x in survey.of_type(Var, t.MapApply) if x.sort is Sort.MATRIX]
    if var.sort in t.ARRAYS and not _is_an_argument(var, statement):
        points = [*points, *_measured(survey)]
    return list(dict.fromkeys(x for x in points if not t.unlike(x, var) and x != t.ZERO)) or [var] * (
        var.sort is Sort.REAL
    )


def _is_an_argument(var: Var, statement: Node) -> bool:
    calls = (x for x in subtrees(statement) if isinstance(x, t.Apply | t.Grad | t.MapApply | t.Member))
    return any(var in free(x) for x in calls)


def _is_only_part_of_an_argument(var: Var, statement: Node) -> bool:
    arguments = [x.arg for x in subtrees(statement) if isinstance(x, t.Apply | t.Grad) and var in free(x.arg)]
    return bool(arguments) and var not in arguments


def _measured(survey: Survey) -> list[Expr]:
    """What stands in the goal's norms and inner products, under its sums too."""
    nodes = (x for tree in survey.trees for x in subtrees(tree) if isinstance(x, t.Norm | t.OtherNorm | t.Inner))
    return list(dict.fromkeys(y for x in nodes for y in children(x) if y in survey.nodes and isinstance(y, Expr)))


@kept
def _indices(statement: Node) -> list[tuple[Hashable, Expr]]:
    return list(dict.fromkeys(pair for node in subtrees(statement) for pair in index_roles(node)))


def _uses_of(var: Var, statement: Node) -> list[tuple[Hashable, Expr]]:
    return [(role, index) for role, index in _indices(statement) if var in free(index)]


def _is_a_step(var: Var, statement: Node) -> bool:
    """Unlike the index of a worker, or of a member of a batch."""
    return not any(isinstance(role, tuple) and role[1] for role, _ in _uses_of(var, statement))


def _indices_for(survey: Survey, var: Var, statement: Node) -> list[Expr]:
    """The values that put the statement's indices on those of the goal: all of them, or as many as can be."""
    frame = survey.frame
    shifts = [(role, _shift(frame.root, var, pattern) or Scalar({})) for role, pattern in _uses_of(var, statement)]
    present = {role: [frame.scalar(x) for x in found] for role, found in survey.indices.items()}
    steps = list(
        dict.fromkeys(x for role, found in present.items() if role not in ("limit", "exponent") for x in found)
    )
    hits, misses = Counter[Scalar](), Counter[Scalar]()
    for role, shift in shifts:
        hits.update(x - shift for x in present.get(role, ()))
    steps *= _is_a_step(var, statement)
    options = list(hits) or list(dict.fromkeys(x - shift for _, shift in shifts for x in steps))
    options = [x for x in options if is_integer(x.tree) and frame.is_natural(x.tree)]
    for value, (role, shift) in product(options, shifts):
        misses[value] += value + shift not in present.get(role, steps)
    options.sort(key=lambda x: (misses[x], -hits[x]))
    # A first term may be given by a recursion at the step before, of which the goal has nothing else.
    slack = survey.slack + (len(options) == 2 and not any(x.atoms for x in options))
    return [x.tree for x in options if misses[x] <= misses[options[0]] + slack]


@remembered
def _shift(frame: SearchFrame, var: Var, pattern: Expr) -> Scalar:
    try:
        return frame.scalar(substitute(pattern, {var: t.ZERO}))
    except Rejected:
        return Scalar({})


def lemmas(search: Search, survey: Survey, premises: Sequence[Assumption], points: Sequence[Expr]) -> Iterator[Fact]:
    """Each premise as it stands, and at the given points and the indices of the survey."""
    frame = survey.frame
    present = frozenset().union(*(symbols(node) for node in survey.nodes if isinstance(node, Var | t.Fn)))
    for premise in premises:
        if isinstance(conclusion(premise), Rel) and symbols(frame.expand(premise.statement)) & present:
            for values in substitutions(search, survey, premise, points):
                with suppress(Rejected, Failed):
                    yield from at(search, frame, premise, values)


def substitutions(
    search: Search, survey: Survey, stated: Hypothesis, points: Sequence[Expr]
) -> Iterator[dict[Var, Expr]]:
    assert stated.says
    says = survey.frame.expand(stated.says)
    options = [values_for(search, survey, var, says, points) for var in stated.forall]
    options = [
        list(dict.fromkeys([var, *x])) if var in survey.nodes else x
        for var, x in zip(stated.forall, options, strict=True)
    ]
    for terms in search.first(tuning.INSTANCES, product(*options)):
        yield dict(zip(stated.forall, terms, strict=True))
