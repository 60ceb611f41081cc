"""What follows from a definition and authors never stop to prove: a sign, a set, the bounds on a minimum."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, reduce

from plsgd_sym.engine.relevance import relevant
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found, is_about_parameters, is_general, is_recursive, running_sums, terms
from plsgd_sym.terms.hypotheses import Assumption, Context, implication
from plsgd_sym.terms.tree import Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import (
    free,
    fresh,
    is_abbreviation,
    is_scalar,
    kinds,
    plus,
    shifted,
    substitute,
    symbol,
    symbols,
    term_at,
)


def candidates(statement: Prop, context: Context) -> Iterator[list[Assumption]]:
    """Each list has alternatives, of which the first that can be proved is wanted."""
    for rule in (x for x in context if isinstance(x, h.Definition) and is_extremum(x)):
        bounds = [Assumption(forall, x, span=rule.span, guessed=True) for forall, x in _bounds(rule)]
        yield from ([x] for x in bounds if x not in context)
    rules = [x for x in context if isinstance(x, h.Definition)]
    for rule in (
        x for x in rules if _names_a_length(x) or _is_a_size(x, statement) or _is_a_squared_loss(x, statement)
    ):
        sign = Assumption(rule.forall, Rel(">=", rule.target, t.ZERO), span=rule.span, guessed=True)
        yield from [[sign]] * (sign not in context)
    for rule in (x for x in context if isinstance(x, h.Definition) and _is_worth_a_sign(x, statement)):
        positive = Rel(">", rule.target, t.ZERO)
        # A step size may be made of a sum that is empty at first.
        later = [t.Implies(Rel(">=", x, t.ONE), positive) for x in rule.forall[:1] if x.sort is Sort.NATURAL]
        signs = (positive, *later, replace(positive, op=">="))
        yield [Assumption(rule.forall, x, span=rule.span, guessed=True) for x in signs]
    for rule in (x for x in rules if is_unwieldy(x) and _is_compared_in(statement, x)):
        [step] = rule.forall
        falls = Rel("<=", substitute(rule.target, {step: plus(step, 1)}), rule.target)
        later = [t.Implies(Rel(">=", step, t.ONE), x) for x in (falls, replace(falls, op=">="))]
        yield [Assumption(rule.forall, x, span=rule.span, guessed=True) for x in later]
    for rule in (x for x in context if isinstance(x, h.Definition) and _is_stepped_in(statement, x)):
        yield from ([Assumption(rule.forall, x, span=rule.span, guessed=True)] for x in _steps_of_running_sum(rule))
    for rule in (x for x in context if isinstance(x, h.Definition) and _is_recurrence(x)):
        assert isinstance(rule.target, Var)
        term = replace(rule.target, index=rule.forall, span=None)
        firsts = [x.closed for x in context if x.closed and not x.forall and _first_step(x.closed, term) is not None]
        start = min((_first_step(x, term) or 0 for x in firsts), default=0)
        options: list[list[Prop]] = []
        if term.sort is Sort.VECTOR:
            options += ([t.Member(term, x.of)] for x in firsts if isinstance(x, t.Member))
        elif term.sort is Sort.REAL and firsts:
            options.append([Rel(">", term, t.ZERO), Rel(">=", term, t.ZERO)])
            if sum(symbol(x) == symbol(term) for x in free(statement)) > 1:
                following = replace(term, index=(plus(rule.forall[0], 1),))
                options.append([Rel(">=", following, term), Rel("<=", following, term)])
        is_unrolled = bool(firsts) and not any(
            symbol(x) == symbol(term) and is_general(x) for x in free(statement) if free(x) <= free(statement)
        )
        options += ([x] for x in _as_running_sum(rule, term, start, statement) if is_unrolled)
        guards = [Rel(">=", rule.forall[0], t.number(start))] * bool(start)
        for props in options:
            stated = [Assumption(rule.forall, implication(guards, x), span=rule.span, guessed=True) for x in props]
            yield from [stated] * (stated[0] not in context)


def _as_running_sum(rule: h.Definition, term: Var, start: int, statement: Prop) -> Iterator[Prop]:
    """Where the statement has the sum of what each step adds to the term, or to its square."""
    is_root = isinstance(rule.value, t.Call) and rule.value.name == "sqrt"
    total = rule.value.args[0] if is_root and isinstance(rule.value, t.Call) else rule.value
    [step], lag = rule.forall, (shifted(rule.named.index[0]) or (None, 0))[1]

    def at(index: t.Expr) -> t.Expr:
        return t.Pow(replace(term, index=(index,)), t.TWO) if is_root else replace(term, index=(index,))

    if isinstance(total, t.Add) and total.left == at(plus(step, lag - 1)):
        for big in (x for x in found(t.Big, statement) if x.op == "sum" and x.low == t.number(start + 1 - lag)):
            if substitute(total.right, {step: big.var}) == big.body:
                letter = fresh(big.var, symbols(rule) | symbols(step))
                added = t.Big("sum", letter, big.low, plus(step, -lag), substitute(total.right, {step: letter}))
                yield Rel("=", at(step), at(t.number(start)) + added)


def _running_sum(rule: h.Definition) -> t.Big | None:
    """The sum up to its step that it names, or takes the root of. A constant may be added to that."""
    if not isinstance(rule.target, Var) or not is_abbreviation(rule) or rule.target.index != rule.forall[:1]:
        return None
    parts = [x for x in terms(_under_root(rule.value)) if not free(x).isdisjoint(rule.forall)]
    sums = (x for x in running_sums(rule) if parts == [x] and len(rule.forall) == 1 and is_scalar(x))
    return next((x for x in sums if free(x.body).isdisjoint(set(rule.forall) - {x.var})), None)


def _under_root(value: t.Expr) -> t.Expr:
    return value.args[0] if isinstance(value, t.Call) and value.name == "sqrt" else value


def _is_stepped_in(statement: Prop, rule: h.Definition) -> bool:
    """It names a running sum, which the statement has at two steps or under a sum."""
    own = {x for x in found(Var, statement) if symbol(x) == symbol(rule.named) and is_general(x)}
    return (len(own) > 1 or not own <= free(statement)) and _running_sum(rule) is not None


def _is_compared_in(statement: Prop, rule: h.Definition) -> bool:
    """It gives a step size, which an inequality has at two steps in a row."""
    steps = {shifted(x.index[0]) for x in found(Var, statement) if symbol(x) == symbol(rule.named) and x.index}
    is_of_a_step = len(rule.forall) == 1 and rule.named.index == rule.forall and _running_sum(rule) is None
    is_a_bound = getattr(statement, "op", "=") != "="
    return is_of_a_step and is_a_bound and any(x and x[0] and (x[0], x[1] + 1) in steps for x in steps)


def _steps_of_running_sum(rule: h.Definition) -> Iterator[Prop]:
    big, [step] = _running_sum(rule), rule.forall
    assert big and isinstance(big.low, t.Num)
    before, after = rule.target, substitute(rule.target, {step: plus(step, 1)})
    first = int(big.low.value) - 1 - (shifted(big.high) or (None, 0))[1]
    guards = [Rel(">=", step, t.number(first))] * (first > 0)
    added = term_at(big, plus(big.high, 1))
    totals = (x if _under_root(rule.value) is rule.value else t.Pow(x, t.TWO) for x in (after, before))
    yield implication(guards, Rel("=", next(totals), next(totals) + added))
    yield implication(guards, Rel(">=", after, before))


def is_extremum(rule: h.Definition) -> bool:
    """It sets a constant to the least or the greatest of several."""
    name = rule.value.name if isinstance(rule.value, t.Call) else getattr(rule.value, "op", "")
    return name in ("min", "max") and not rule.forall and is_about_parameters(rule)


def is_unwieldy(rule: h.Definition) -> bool:
    """It names a number that has a root or a sum in it. Most lines need no more of such a number than its sign."""
    is_name = isinstance(rule.target, Var) and rule.target.sort is Sort.REAL and is_abbreviation(rule)
    is_of_parameters = not kinds(rule.value).isdisjoint((t.Call, t.Big)) and is_about_parameters(rule)
    is_a_root = _under_root(rule.value) is not rule.value and t.Big in kinds(rule.value) and bool(rule.forall)
    return is_extremum(rule) or (is_name and (is_of_parameters or is_a_root or _names_a_length(rule)))


def _is_worth_a_sign(rule: h.Definition, statement: Prop) -> bool:
    """A number that the statement divides by may be any positive one, as in Young's inequality."""
    if symbol(rule.named) not in symbols(statement) or is_extremum(rule):
        return False
    inverses = (x.base for x in found(t.Pow, statement) if isinstance(x.exponent, t.Neg))
    is_a_divisor = rule.target in (*inverses, *(x.right for x in found(t.Div, statement)))
    is_foreign = names_a_constant(rule) and is_about_parameters(rule) and not symbols(rule) <= symbols(statement)
    return is_unwieldy(rule) or is_foreign or (is_a_divisor and not rule.forall and is_about_parameters(rule))


def names_a_constant(rule: h.Definition) -> bool:
    """By a formula in other constants, or in fixed matrices."""
    is_name = isinstance(rule.target, Var) and rule.target.sort is Sort.REAL and not rule.target.index
    is_fixed = all(isinstance(x, Var) and not x.index and x.sort is not Sort.VECTOR for x in free(rule.value))
    return is_name and bool(free(rule.value)) and (is_about_parameters(rule) or (is_fixed and not rule.forall))


def _bounds(rule: h.Definition) -> Iterator[tuple[tuple[Var, ...], Prop]]:
    yield (), Rel(">", rule.target, t.ZERO)
    match rule.value:
        case t.Call(name, args):
            yield from (((), Rel("<=" if name == "min" else ">=", rule.target, x)) for x in args)
            # A rate has the step size in a denominator too.
            inverses = reduce(t.Add, (t.ONE / x for x in args))
            yield from [((), Rel("<=", t.ONE / rule.target, inverses))] * (name == "min")
        case t.Big(op, var, low, high, body):
            inside = Rel(">=", var, low), Rel("<=", var, high)
            yield (var,), implication(inside, Rel("<=" if op == "min" else ">=", rule.target, body))


@lru_cache(maxsize=256)
def grounds(invariant: Assumption, context: Context) -> Context:
    """With no inequality about functions among them, a false guess fails soon."""
    plain = (x for x in context if not isinstance(x, h.Property | Assumption) or _is_plain(x))
    return relevant(tuple(plain), [invariant])


def _is_plain(stated: h.Hypothesis) -> bool:
    return is_about_parameters(stated) or isinstance(stated.says, t.Member)


def _names_a_length(rule: h.Definition) -> bool:
    """Or its square. With its sign known, it need not be written out."""
    value = rule.value.base if isinstance(rule.value, t.Pow) else rule.value
    return isinstance(rule.target, Var) and not rule.forall and isinstance(value, t.Norm)


def _is_a_size(rule: h.Definition, statement: Prop) -> bool:
    """It names a sequence of squared lengths, of which a bound between numbers has terms at several steps."""
    is_named = isinstance(rule.target, Var) and rule.target.sort is Sort.REAL and is_abbreviation(rule)
    has_terms = len({x for x in found(Var, statement) if symbol(x) == symbol(rule.named)}) > 1
    is_a_square = not isinstance(rule.value, t.Sub | t.Norm) and not kinds(rule.value).isdisjoint((t.Norm, t.Operation))
    return is_named and has_terms and is_a_square and t.Apply not in kinds(rule.value)


def _is_a_squared_loss(rule: h.Definition, statement: Prop) -> bool:
    """Its root may be taken without writing it out."""
    is_named = isinstance(rule.target, t.Apply) and symbol(rule.named) in symbols(statement)
    return is_named and isinstance(rule.value, t.Mul | t.Div) and {t.Norm, t.MapApply} <= kinds(rule.value)


def _is_recurrence(rule: h.Definition) -> bool:
    is_sequence = isinstance(rule.target, Var) and len(rule.target.index) == len(rule.forall) == 1
    return is_sequence and is_recursive(rule)


def _first_step(said: Prop, term: Var) -> int | None:
    steps = (x.index[0] for x in free(said) if symbol(x) == symbol(term))
    return next((int(x.value) for x in steps if isinstance(x, t.Num)), None)
