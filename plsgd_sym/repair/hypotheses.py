"""Hypotheses that the author may have forgotten to state."""

from collections.abc import Iterator, Sequence

from plsgd_sym.repair import tuning
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.repair.vocabulary import Lexicon
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Fn, Prop, Sort, Var
from plsgd_sym.terms.walk import free, subtrees, symbol, symbols, variables


def borrowed(vocabulary: Lexicon, elsewhere: Sequence[h.Hypothesis]) -> list[h.Hypothesis]:
    """What the document assumes of another function, or in another place."""
    context = vocabulary.context
    classes = [x for x in context if isinstance(x, h.Property) and not x.implicit]
    moved = [_of(fn, x.kind, x.constant) for fn in _functions(vocabulary) for x in classes]
    known = vocabulary.declared | symbols(vocabulary.subject)
    stated = [x for x in elsewhere if isinstance(x, h.Assumption | h.Property | h.Minimizer) and not x.implicit]
    usable = [x for x in stated if symbols(x) <= known and _sorts_agree(x, vocabulary)]
    return _new([*moved, *_new(usable, vocabulary)[: tuning.MOST_BORROWED]], vocabulary)


def customary(vocabulary: Lexicon, needs: Sequence[Prop]) -> list[h.Hypothesis]:
    """What the prover asked for, and what papers usually assume."""
    classes: tuple[str, ...] = ("convex", "bounded below")
    of_functions = [_of(fn, kind, None) for fn in _functions(vocabulary) for kind in classes]
    conditions = [
        h.Assumption(_sequence_indices(c), c) for c in (*map(_rearranged, needs), *_usual_conditions(vocabulary))
    ]
    return _new([*conditions[: len(needs)], *of_functions, *conditions[len(needs) :]], vocabulary)


def usually_assumed(vocabulary: Lexicon) -> list[h.Hypothesis]:
    """All at once: that the functions are convex, and that a step size which nothing bounds is at most 1/L."""
    has_class = {x.fn.name for x in vocabulary.context if isinstance(x, h.Property) and "convex" in x.kind}
    convex = [_of(fn, "convex", None) for fn in _functions(vocabulary) if fn.name not in has_class]
    return [*convex, *step_size_bounds(vocabulary)[1::3]]


def _rearranged(need: Prop) -> Prop:
    match need:
        case t.Rel(op, t.Sub(left, right), zero) if zero == t.ZERO:
            return t.Rel(op, left, right)
    return need


def step_size_bounds(vocabulary: Lexicon) -> list[h.Hypothesis]:
    """The usual bounds, weakest first, on a step size that the hypotheses do not bound at all."""
    stated = [x.statement for x in vocabulary.context if isinstance(x, h.Assumption)]
    bounds = [c for c in stated if not (isinstance(c, t.Rel) and t.ZERO in (c.left, c.right))]
    bounded = frozenset().union(*map(symbols, bounds))
    free_steps = [v for v in _parameters(vocabulary) if symbol(v) not in bounded]
    return [h.Assumption(_sequence_indices(c), c) for c in _at_most_one_over_smoothness(free_steps, vocabulary)]


def _constants(vocabulary: Lexicon) -> dict[str, t.Expr]:
    return {x.kind: x.constant for x in vocabulary.context if isinstance(x, h.Property) and x.constant}


def _parameters(vocabulary: Lexicon) -> list[Var]:
    """Scalars of the claim and of the updates that the author chooses freely."""
    definitions = [x for x in vocabulary.context if isinstance(x, h.Definition)]
    defined = {symbol(x.target) for x in definitions if isinstance(x.target, Var)}
    near = frozenset().union(*map(symbols, [vocabulary.subject, *(x.value for x in definitions if x.forall)]))
    constants = _constants(vocabulary).values()
    return [v for v in vocabulary.scalars if symbol(v) in near - defined and v not in constants][:3]


def _at_most_one_over_smoothness(parameters: Sequence[Var], vocabulary: Lexicon) -> Iterator[Prop]:
    if smoothness := _constants(vocabulary).get("smooth"):
        for parameter in parameters:
            for top, bottom in ((t.TWO, smoothness), (t.ONE, smoothness), (t.ONE, t.Mul(t.TWO, smoothness))):
                yield t.Rel("<=", parameter, t.Div(top, bottom))


def _usual_conditions(vocabulary: Lexicon) -> Iterator[Prop]:
    constants, parameters = _constants(vocabulary), _parameters(vocabulary)
    for parameter in parameters:
        yield t.Rel(">", parameter, t.ZERO)
    for kind in ("strongly convex", "PL"):
        if kind in constants and "smooth" in constants:
            yield t.Rel("<=", constants[kind], constants["smooth"])
    yield from _at_most_one_over_smoothness(parameters, vocabulary)
    for index in variables(vocabulary.subject):
        if index.sort is Sort.NATURAL:
            yield t.Rel(">=", index, t.ONE)


def _sequence_indices(condition: Prop) -> tuple[Var, ...]:
    indices = {v for named in free(condition) for index in named.index for v in variables(index)}
    return tuple(sorted(indices, key=repr))


def _functions(vocabulary: Lexicon) -> list[Fn]:
    """Those of the claim first. A family stands for all its members."""
    families = {symbol(x.fn): x.fn for x in vocabulary.context if isinstance(x, h.Property) and x.forall}
    found = (families.get(symbol(fn), fn) for fn in vocabulary.functions)
    return list(dict.fromkeys(fn for fn in found if not fn.index or symbol(fn) in families))[:3]


def _of(fn: Fn, kind: str, constant: t.Expr | None) -> h.Property:
    return h.Property(tuple(variables(fn)), fn, kind, constant)


def _sorts_agree(hypothesis: h.Hypothesis, vocabulary: Lexicon) -> bool:
    trees = (hypothesis, vocabulary.subject, *vocabulary.context)
    sorted_symbols = {(symbol(n), n.sort) for tree in trees for n in subtrees(tree) if isinstance(n, Var)}
    return len(sorted_symbols) == len({name for name, _ in sorted_symbols})


def _new(candidates: Sequence[h.Hypothesis], vocabulary: Lexicon) -> list[h.Hypothesis]:
    """Assuming the claim itself is no fix."""
    given = {fingerprint(x.statement) for x in vocabulary.context if isinstance(x, h.Assumption)}
    given.add(fingerprint(vocabulary.subject))
    return [
        x
        for x in dict.fromkeys(candidates)
        if x not in vocabulary.context and not (isinstance(x, h.Assumption) and fingerprint(x.statement) in given)
    ]
