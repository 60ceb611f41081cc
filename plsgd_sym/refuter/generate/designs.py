"""Ways to define the symbols that hypotheses constrain, so that those hypotheses are likely to hold at every step.

A design is only a proposal: the instance that follows it is checked like any other.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from plsgd_sym.refuter import tuning
from plsgd_sym.refuter.exact import nodes
from plsgd_sym.refuter.exact.theory import Theory
from plsgd_sym.refuter.generate.formulas import add, divide, is_zero, multiply, solutions, subtract
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.walk import (
    Symbol,
    free,
    is_vector,
    kinds,
    map_children,
    plus,
    replaced,
    shifted,
    substitute,
    subtrees,
    symbol,
    symbols,
)

Design = tuple[h.Hypothesis, ...]
COIN = "coin"
# Knobs with a table of their own: the unit vectors, the signs −1 and 1, and what probabilities are in proportion to.
AXIS, SIDE, WEIGHT = "axis", "side", "weight"


def knob(role: str, owner: t.Var, index: tuple[t.Expr, ...] = (), sort: t.Sort = t.Sort.REAL) -> t.Var:
    """A number or vector that a design leaves to the genes. No document can write a name with a space in it."""
    return t.Var(f"{role} {owner.name}", sort, index)


def role_of(name: str) -> str:
    return name.partition(" ")[0] if " " in name else ""


@dataclass(frozen=True)
class _Use:
    """An assumption about a sequence, with its indices renamed so that `term` is the latest term in it."""

    statement: t.Prop
    term: t.Var
    shift: int


def designs(theory: Theory) -> dict[Symbol, list[Design]]:
    """For each symbol that needs one, the alternatives from the simplest on; one listed twice is tried more often."""
    found: dict[Symbol, list[Design]] = {}
    assumptions = [_as_assumption(x) for x in theory.context if isinstance(x, h.Assumption) or _is_unused(x, theory)]
    assumptions = [x for x in assumptions if not isinstance(x.statement, t.Law)]
    found |= {key: choices for key, choices in _for_laws(theory, assumptions) if _lacks_a_recurrence(key, theory)}
    solved: set[h.Assumption] = set()
    for number, assumption in enumerate(sorted(assumptions, key=lambda x: bool(x.forall)), 1):
        if choices := _from_equality(assumption, theory, found):
            (name, arity), alternatives = choices
            # A single term, such as `θ_0`, leaves the rest of its sequence to be designed.
            found[name, -number if arity and not assumption.forall else arity] = alternatives
            solved.add(assumption)
    random = {symbol(x.symbol): x.symbol for x in theory.context if isinstance(x, h.Random)}
    sequences = {
        symbol(part): part
        for assumption in assumptions
        for part in subtrees(assumption)
        if isinstance(part, t.Var) and part.index and free(part) & set(assumption.forall)
    }
    for constant in (x.constant for x in theory.context if isinstance(x, h.Property) and isinstance(x.constant, t.Var)):
        sequences.pop(symbol(constant), None)
    for key, named in (sequences | random).items():
        if key not in found and _lacks_a_recurrence(key, theory) and named.sort is not t.Sort.NATURAL:
            forall = tuple(t.Var(f"index {n}", t.Sort.NATURAL) for n in range(key[1]))
            uses = [use for x in assumptions if x not in solved and (use := _use(x, key, forall))]
            term = t.Var(named.name, named.sort, forall)
            found[key] = list(_random(term, uses, theory) if key in random else _certain(term, uses)) or [()]
    return found


def _for_laws(theory: Theory, assumptions: list[h.Assumption]) -> Iterator[tuple[Symbol, list[Design]]]:
    """Listed probabilities, a basis, and the functions and maps that a sample picks."""
    for stated in theory.context:
        match stated:
            case nodes.Weighted(chances=t.Big(body=t.Var(index=(_,)) as chance) as chances):
                yield symbol(chance), [_normalised(chance, chances)]
            case h.Assumption((letter,), t.Known(t.Var(sort=t.Sort.VECTOR) as vector)) if vector.index == (letter,):
                yield symbol(vector), [_define(vector, knob(AXIS, vector, vector.index, vector.sort))]
    labels = {x.draw.name for x in theory.context if isinstance(x, nodes.Label)}
    for call in (x for stated in theory.context for x in subtrees(stated) if labels):
        if isinstance(call, t.Apply | t.Grad | t.MapApply) and call.fn.index and is_vector(call.arg):
            last = call.fn.index[-1]
            if isinstance(last, t.Var) and last.name in labels:
                yield symbol(call.fn), list(_sampled(call, assumptions))


def _normalised(chance: t.Var, chances: t.Big) -> Design:
    letter = t.Var("index 0", t.Sort.NATURAL)
    total = replace(chances, body=knob(WEIGHT, chance, (chances.var,)))
    return _define(replace(chance, index=(letter,)), t.Div(knob(WEIGHT, chance, (letter,)), total))


def _sampled(call: t.Apply | t.Grad | t.MapApply, assumptions: list[h.Assumption]) -> Iterator[Design]:
    """A mean, plus or minus a multiple of the argument or of a linear function."""
    index = tuple(t.Var(f"index {n}", t.Sort.NATURAL) for n in range(len(call.fn.index)))
    member, x = replace(call.fn, index=index, span=None), t.Var("argument 0", t.Sort.VECTOR)
    owner = t.Var(member.name, t.Sort.REAL)
    noise = multiply(knob("size", owner), knob(SIDE, owner, index[-1:]))
    if isinstance(call, t.MapApply):
        for mean in (t.ONE, t.ONE, t.ONE, knob("rate", owner)) if is_vector(call) else ():
            yield (h.Definition((*index, x), t.MapApply(member, x), t.Mul(t.Add(mean, noise), x)),)
    else:
        tilt = t.Mul(noise, t.Inner(knob("direction", owner, (), t.Sort.VECTOR), x))
        for whole in _means_of(member, assumptions)[:1]:
            value = t.Add(t.Apply(replace(whole, index=index[: len(whole.index)], span=None), x), tilt)
            yield from [(h.Definition((*index, x), t.Apply(member, x), value),)] * 5
    yield ()


def _means_of(member: t.Fn, assumptions: list[h.Assumption]) -> list[t.Fn]:
    """The functions whose value or gradient is equated with a mean of this one's."""
    equations = (x.statement for x in assumptions if isinstance(x.statement, t.Rel) and x.statement.op == "=")
    pairs = (pair for x in equations for pair in ((x.left, x.right), (x.right, x.left)))
    wholes = (b for a, b in pairs if isinstance(a, t.Expect) and symbol(member) in symbols(a))
    return [x.fn for x in wholes if isinstance(x, t.Apply | t.Grad) and len(x.fn.index) < len(member.index)]


def _lacks_a_recurrence(key: Symbol, theory: Theory) -> bool:
    return theory.is_open(key) and not any(all(slot.var for slot in rule.slots) for rule in theory.rules.get(key, ()))


def _is_unused(hypothesis: h.Hypothesis, theory: Theory) -> bool:
    if not isinstance(hypothesis, h.Definition):
        return False
    return not any(rule.target == hypothesis.target for rule in theory.all_rules)


def _as_assumption(hypothesis: h.Hypothesis) -> h.Assumption:
    if isinstance(hypothesis, h.Definition):
        return h.Assumption(hypothesis.forall, t.Rel("=", hypothesis.target, hypothesis.value))
    assert isinstance(hypothesis, h.Assumption)
    return hypothesis


def _latest_terms(statement: t.Prop, forall: tuple[t.Var, ...]) -> list[t.Var]:
    """The latest term of each symbol that could be defined by the statement, those furthest ahead first."""
    latest: dict[Symbol, tuple[int, t.Var]] = {}
    occurring = free(statement)
    for part in subtrees(statement):
        if isinstance(part, t.Var) and part not in forall and part in occurring:
            forms = [form for index in part.index if (form := shifted(index))]
            if len(forms) == len(part.index) and {var for var, _ in forms if var} == set(forall):
                ahead = sum(shift for _, shift in forms)
                if symbol(part) not in latest or ahead > latest[symbol(part)][0]:
                    latest[symbol(part)] = ahead, part
    return [term for _, term in sorted(latest.values(), key=lambda pair: -pair[0])]


def _from_equality(
    assumption: h.Assumption, theory: Theory, taken: dict[Symbol, list[Design]]
) -> tuple[Symbol, list[Design]] | None:
    equality, forall = assumption.statement, assumption.forall
    if not isinstance(equality, t.Rel) or equality.op != "=":
        return None
    for side, other in ((equality.left, equality.right), (equality.right, equality.left)):
        is_formula = isinstance(side, t.Apply | t.MapApply) and side.arg in forall
        if is_formula and isinstance(side, t.Apply | t.MapApply) and _is_free(symbol(side.fn), other, theory, taken):
            return symbol(side.fn), [(h.Definition(forall, side, other),)]
    terms = _latest_terms(equality, forall)
    for term in sorted(terms, key=lambda term: term not in (equality.left, equality.right)) if not forall else terms:
        key = symbol(term)
        if (
            key in taken
            or not (_lacks_a_recurrence(key, theory) if forall else theory.is_open(key))
            or (key in theory.random and _has_mean(equality))
        ):
            continue
        values = solutions(equality, term) or _proximal(equality, term)
        values = [value if is_vector(value) == is_vector(term) else t.ZeroVector() for value in values]
        if values and (term.index or _is_free(key, values[0], theory, taken)):
            choices: list[Design] = [(h.Definition(forall, term, value),) for value in values]
            certain = forall or (term in (equality.left, equality.right) and term.sort is not t.Sort.NATURAL)
            return key, choices if certain else [*choices, *choices, ()]
    return None


def _has_mean(node: t.Node) -> bool:
    return t.Expect in kinds(node)


def _is_free(key: Symbol, value: t.Expr, theory: Theory, taken: dict[Symbol, list[Design]]) -> bool:
    """Whether the symbol can be defined as this value without going round in a circle."""
    needed = theory.closure(symbols(value))
    for _ in taken:
        values = [x.value for k in taken if k in needed for x in taken[k][0] if isinstance(x, h.Definition)]
        needed = theory.closure(needed.union(*map(symbols, values)))
    return key not in taken and theory.is_open(key) and key not in needed


def _proximal(equality: t.Rel, term: t.Var) -> list[t.Expr]:
    """An implicit step, `x = v − γ∇f(x)`, is a proximal one."""
    gradients = [part for part in subtrees(equality) if isinstance(part, t.Grad) and part.arg == term]
    if not gradients or equality.left != term:
        return []
    for part in subtrees(equality.right):
        if isinstance(part, t.Mul) and part.right == gradients[0]:
            return [t.Prox(gradients[0].fn, part.left, replaced(equality.right, part, t.ZeroVector()))]
    return []


def _use(assumption: h.Assumption, key: Symbol, forall: tuple[t.Var, ...]) -> _Use | None:
    naturals = tuple(var for var in assumption.forall if var.sort is t.Sort.NATURAL)
    terms = [term for term in _latest_terms(assumption.statement, naturals) if symbol(term) == key]
    forms = [form for index in (terms[0].index if terms else ()) if (form := shifted(index)) and form[0]]
    if not terms or len(forms) != len(forall):
        return None
    renaming = {var: plus(new, -shift) for (var, shift), new in zip(forms, forall, strict=True) if var}
    statement = _with_plain_indices(substitute(assumption.statement, renaming))
    return _Use(statement, t.Var(terms[0].name, terms[0].sort, forall), sum(shift for _, shift in forms))


def _with_plain_indices(node: Any) -> Any:
    if isinstance(node, t.Add | t.Sub) and (form := shifted(node)) and form[0]:
        return plus(node, 0)
    return map_children(node, _with_plain_indices)


def _define(term: t.Var, value: t.Expr, *draws: h.Hypothesis) -> Design:
    forall = tuple(index for index in term.index if isinstance(index, t.Var))
    return (*draws, h.Definition(forall, term, t.ZeroVector() if is_zero(value) and is_vector(term) else value))


def _certain(term: t.Var, uses: list[_Use]) -> Iterator[Design]:
    """For a sequence that is not random."""
    if is_vector(term):
        sets = [use.statement.of for use in uses if isinstance(use.statement, t.Member) and use.statement.point == term]
        anywhere = knob("point", term, term.index, term.sort)
        for centre, directions in _centres(term, uses):
            for direction in (
                [] if sets else directions if directions and _is_relative(term, uses) else [*directions, anywhere]
            ):
                size = multiply(knob("size", term), knob("profile", term, term.index))
                yield from [_define(term, add(centre, multiply(size, direction)))] * 2
        inners = [part for use in uses for part in subtrees(use.statement) if isinstance(part, t.Inner)]
        costs = [a for x in inners for a, b in ((x.left, x.right), (x.right, x.left)) if term in free(b) - free(a)]
        yield from [_define(term, nodes.Vertex(onto, cost)) for onto in sets for cost in costs[:1]] * 8
        yield from [_define(term, t.Proj(onto, anywhere)) for onto in sets] * 4
        yield from [()] * (not _is_relative(term, uses))
        return
    relations = [use for use in uses if isinstance(use.statement, t.Rel) and use.statement.op != "!="]
    relations.sort(key=lambda use: -use.shift)
    ends = [end for use in relations if isinstance(use.statement, t.Rel) for end in solutions(use.statement, term)[:1]]
    ends = list(dict.fromkeys(ends))[:4]
    share, slack = knob("profile", term, term.index), knob("slack", term, term.index)
    yield from [_define(term, end) for end in ends if not isinstance(end, t.Num)]
    for i, end in enumerate(ends):
        for other in ends[i + 1 :]:
            near, far = (other, end) if isinstance(end, t.Num) else (end, other)
            yield from [_define(term, add(far, multiply(share, subtract(near, far))))] * 2
        yield from (_define(term, combine(end, slack)) for combine in (add, subtract))
    yield from [(), ()]
    if len(term.index) == 1:
        previous = t.Var(term.name, term.sort, (plus(term.index[0], -1),))
        yield _define(term, multiply(knob("rate", term), previous))
        yield _define(term, divide(knob("size", term), plus(term.index[0], 1)))


def _centres(term: t.Var, uses: list[_Use]) -> list[tuple[t.Expr, list[t.Expr]]]:
    """What the term is compared with, and the vectors whose lengths may bound its distance from there."""
    parts = [part for use in uses for part in subtrees(use.statement)]
    normed = [part.arg for part in parts if isinstance(part, t.Norm)]
    gaps = [t.Rel("=", arg, t.ZERO) for arg in normed if term in free(arg) and not _has_mean(arg)]
    centres = list(dict.fromkeys(centre for gap in gaps for centre in solutions(gap, term)[:1]))
    others = normed + [side for part in parts if isinstance(part, t.Inner) for side in (part.left, part.right)]
    others = [x for x in (*others, *centres) if is_vector(x) == is_vector(term) and not is_zero(x)]
    directions = list(dict.fromkeys(x for x in others if term not in free(x) and not _has_mean(x)))[
        : tuning.MOST_DIRECTIONS
    ]
    return [(centre, directions) for centre in centres[:2] or [t.ZERO]]


def _is_relative(term: t.Var, uses: list[_Use]) -> bool:
    """Whether some bound on the term is a multiple of a norm."""
    relations = [use.statement for use in uses if isinstance(use.statement, t.Rel) and use.statement.op != "="]
    bounds = [side for x in relations for side in (x.left, x.right) if term not in free(side)]
    products = [bound for bound in bounds if not isinstance(bound, t.Add | t.Sub)]
    return any(t.Norm in kinds(bound) for bound in products)


def _mean(term: t.Var, uses: list[_Use]) -> t.Expr | None:
    for use in uses:
        if isinstance(use.statement, t.Rel) and use.statement.op == "=":
            bare = _without_means(use.statement, term)
            if bare != use.statement and (found := solutions(bare, term)) and is_vector(bare.left) == is_vector(term):
                return found[0]
    return None


def _without_means(node: t.N, term: t.Var) -> t.N:
    if isinstance(node, t.Expect) and term in free(node):
        return node.body  # type: ignore[return-value]
    return map_children(node, lambda child: _without_means(child, term))


def _signs(term: t.Var, theory: Theory) -> Iterator[tuple[t.Expr, Design]]:
    """Random numbers of mean 0: a coin of its own, that of another symbol, a skewed one, a uniform draw."""
    forall = tuple(index for index in term.index if isinstance(index, t.Var))

    def coin(name: str, index: tuple[t.Var, ...], faces: int) -> tuple[t.Var, Design]:
        draw = t.Var(f"{COIN} {name} {len(index)} {faces}", t.Sort.NATURAL, index)
        return draw, (h.Uniform(index, draw, t.ZERO, t.number(faces - 1)),)

    def fair(draw: t.Var) -> t.Expr:
        return t.Sub(t.Mul(t.TWO, draw), t.ONE)

    own, own_law = coin(term.name, forall, 2)
    yield from [(fair(own), own_law)] * 6
    leader, arity = theory.random[0]
    if leader != term.name or len(forall) > 1:
        shared, law = coin(leader, forall[: arity if leader != term.name else 1], 2)
        yield from [(fair(shared), law)] * 4
    skewed, law = coin(term.name, forall, 5)
    yield t.Sub(t.Mul(t.number(Fraction(5, 2)), t.Call("min", (skewed, t.ONE))), t.TWO), law
    if len(forall) == 1:
        # Its size depends on the past: it is 0 unless the first coin fell heads.
        first = t.Var(own.name, own.sort, (t.ZERO,))
        yield t.Mul(fair(own), t.Call("max", (first, t.Sub(t.ONE, forall[0])))), own_law
    for key, (low, high) in theory.draws.items():
        if key[1] == len(forall) == 1 and not (free(low.value) | free(high.value)) & {low.slots[0].var}:
            draw = t.Var(key[0], t.Sort.NATURAL, forall)
            yield from [(t.Sub(t.Mul(t.TWO, draw), t.Add(low.value, high.value)), ())] * 2


def _random(term: t.Var, uses: list[_Use], theory: Theory) -> Iterator[Design]:
    mean = _mean(term, uses)
    steps = term.index[:1]
    fixed = knob("direction", term, (), term.sort) if is_vector(term) else t.ONE
    size = multiply(knob("size", term), knob("profile", term, steps))
    centres = _centres(term, uses)
    directions = [*centres[0][1], *([mean] if mean and not is_zero(mean) else [])]
    directions = list(dict.fromkeys(directions))
    # Noise of a fixed size cannot stay below a bound that vanishes with the gradient.
    if not (directions and _is_relative(term, uses)):
        directions = [fixed, fixed, *directions]
    middles = [mean] if mean is not None else [c for c, _ in centres]
    if mean is None:
        middles = [add(c, multiply(knob("bias", term), d)) for c in middles for d in directions[:3]] * 2 + middles
        middles += [knob("point", term, steps, term.sort)] if all(is_zero(c) for c, _ in centres) else []
    for sign, law in _signs(term, theory):
        for middle in middles:
            for direction in directions:
                yield _define(term, add(middle, multiply(multiply(size, sign), direction)), *law)
    if len(term.index) == 1 and mean is None:
        _, law = next(_signs(term, theory))
        assert isinstance(law[0], h.Uniform)
        earlier = t.Mul(t.Var(law[0].draw.name, t.Sort.NATURAL, (t.ZERO,)), multiply(size, directions[0]))
        yield from [_define(term, add(middles[0], earlier), *law)] * 4
