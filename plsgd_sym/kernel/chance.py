"""What follows from hypotheses about chance. Without one, a symbol may be any random variable."""

from collections.abc import Sequence
from dataclasses import replace

from plsgd_sym.kernel.frame import Frame
from plsgd_sym.kernel.operators import linear_factors, with_factor
from plsgd_sym.kernel.rules import Inference, insist, rule
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import over_range
from plsgd_sym.terms.hypotheses import for_all
from plsgd_sym.terms.tree import ONE, AllBut, Big, Drawn, Expect, Expr, Given, Known, N, Past, Prop, Rel, Var
from plsgd_sym.terms.walk import bound_by, free, map_children, plus, symbol, symbols, term_at

# ---- What is known when ----


@rule
def known_through(frame: Frame, fact: Known, given: Given) -> Inference:
    return Inference(Known(fact.subject, given), [fact, *(Known(item, given) for item in fact.given)])


@rule
def known_by_equation(frame: Frame, term: Expr, other: Expr, given: Given) -> Inference:
    return Inference(Known(term, given), [Rel("=", term, other), Known(other, given)], everywhere=True)


@rule
def known_member(frame: Frame, term: Var | t.Fn, places: Sequence[int], given: Given) -> Inference:
    """If every member is known, and so is the index that picks one, then so is that member."""
    index, bound = list(term.index), list[Var]()
    insist(all(0 <= place < len(index) for place in places), "there is no such index")
    for place in places:
        sort = t.Sort.NATURAL if isinstance(term, Var) else index[place].sort
        bound.append(frame.unused(Var(r"\imath", sort), term, *bound, *given))
        index[place] = bound[-1]
    every = for_all(bound, Known(replace(term, index=tuple(index)), given))
    others = (Known(item, given if place in places else ()) for place, item in enumerate(term.index))
    return Inference(Known(term, given), [every, *others], everywhere=True)


@rule
def earlier_past(frame: Frame, step: Expr, later: Expr) -> Inference:
    return Inference(Known(Past(step), (Past(later),)), [Rel("<=", step, later)], everywhere=True)


@rule
def before_draw(frame: Frame, step: Expr, drawn: Drawn) -> Inference:
    return Inference(Known(Past(step), (AllBut(drawn.draw),)), [drawn, Rel("<=", step, drawn.step)], everywhere=True)


@rule
def other_draw(frame: Frame, other: Drawn, drawn: Drawn, place: int | None) -> Inference:
    """It has another name, or differs in the index at `place`."""
    premises: list[Prop] = [other, drawn]
    if symbol(other.draw) == symbol(drawn.draw):
        insist(place is not None and 0 <= place < len(drawn.draw.index), "the draws may be one")
        premises.append(Rel("!=", other.draw.index[place or 0], drawn.draw.index[place or 0]))
    return Inference(Known(other.draw, (AllBut(drawn.draw),)), premises, everywhere=True)


@rule
def tower(frame: Frame, mean: Expect, factor: Expr, finer: Given) -> Inference:
    """One factor may first be averaged given more, if that tells the other factors."""
    others = next((others for part, others in linear_factors(mean.body) if part == factor), None)
    insist(others is not None, "this is no factor of what is averaged")
    inner = Expect(with_factor(mean.body, factor, Expect(factor, finer)), mean.given)
    return Inference(Rel("=", mean, inner), [Known(x, finer) for x in (*mean.given, *(others or ()))], everywhere=True)


# ---- Draws ----


def _chances(drawn: Drawn) -> Big:
    insist(drawn.chances, "the chances of this draw are not listed")
    assert drawn.chances
    return drawn.chances


@rule
def average(frame: Frame, mean: Expect, drawn: Drawn) -> Inference:
    """A draw that is independent of all else in the term, and of what is given, is summed out."""
    chances = _chances(drawn)
    var = frame.unused(chances.var, mean, drawn)
    outcomes = replace(chances, var=var, body=term_at(chances, var) * _with_outcome(mean.body, drawn.draw, var))
    others = (AllBut(drawn.draw),)
    each = (Known(term_at(chances, var)), Known(outcomes.body, others))
    premises = [drawn, *_steady_limits(chances), *(over_range(var, chances.low, chances.high, x) for x in each)]
    premises += [Known(item, others) for item in mean.given]
    return Inference(Rel("=", mean, Expect(outcomes, mean.given)), premises, everywhere=True)


def _steady_limits(big: Big) -> list[Prop]:
    return [Known(big.low), Known(big.high)]


def _with_outcome(node: N, draw: Var, outcome: Var) -> N:
    """Inside an expectation, the draw is that expectation's own; under a binder of its index, it is another draw."""
    if node == draw:
        return outcome  # type: ignore[return-value]
    bound = set(map(symbol, bound_by(node)))
    if isinstance(node, Expect) or draw not in free(node) or not bound.isdisjoint(symbols(draw) | symbols(outcome)):
        return node
    return map_children(node, lambda child: _with_outcome(child, draw, outcome))


@rule
def draw_in_range(frame: Frame, drawn: Drawn, upper: bool) -> Inference:
    chances = _chances(drawn)
    return Inference(Rel("<=", drawn.draw, chances.high) if upper else Rel(">=", drawn.draw, chances.low), [drawn])


@rule
def chances_add_up(frame: Frame, drawn: Drawn) -> Inference:
    return Inference(Rel("=", _chances(drawn), ONE), [drawn])


@rule
def distribution(frame: Frame, drawn: Drawn) -> Inference:
    chances = _chances(drawn)
    equal = Rel("=", chances.body * (chances.high - chances.low + 1), ONE)
    premises = [drawn, over_range(chances.var, chances.low, chances.high, equal)]
    return Inference(t.Distributed(drawn.draw, chances.low, chances.high), premises, everywhere=True)


@rule
def sum_into_expectation(frame: Frame, total: Big) -> Inference:
    mean = total.body
    insist(total.op == "sum" and isinstance(mean, Expect), "a sum of expectations is needed")
    assert isinstance(mean, Expect)
    insist(all(total.var not in free(item) for item in mean.given), "what is given changes along the sum")
    whole = Expect(replace(total, body=mean.body), mean.given)
    return Inference(Rel("=", total, whole), _steady_limits(total))


# ---- Independence ----


@rule
def independent_draws(frame: Frame, var: Var, drawn: Drawn, given: Given) -> Inference:
    insist(var in drawn.draw.index and all(var not in free(x) for x in given), "each value needs a draw of its own")
    each = [drawn, *(Known(item, (AllBut(drawn.draw),)) for item in given)]
    return Inference(t.Independent(var, drawn.draw, given), [t.Forall(var, x) for x in each], everywhere=True)


@rule
def independent_terms(frame: Frame, sources: t.Independent, batch: Big, other: Expr) -> Inference:
    """Where each term has a source of its own, the covariance of two sums is the sum of their terms' covariances."""
    var, given = sources.var, sources.given
    insist(batch.op == "sum" and batch.var == var and all(var not in free(x) for x in given), "the indices differ")
    own = (over_range(var, batch.low, batch.high, Known(x, (*given, sources.term))) for x in (batch.body, other))

    def covariance(u: Expr, v: Expr) -> Expr:
        times = t.Inner if u.sort in t.ARRAYS else t.Mul
        return Expect(times(u, v), given) - times(Expect(u, given), Expect(v, given))

    whole, terms = covariance(batch, replace(batch, body=other)), replace(batch, body=covariance(batch.body, other))
    return Inference(Rel("=", whole, terms), [sources, *_steady_limits(batch), *own], everywhere=True)


@rule
def orthogonal_increments(frame: Frame, total: Big, lag: int, given: Given) -> Inference:
    """Each term has mean zero given the past of its step plus `lag`, and is known one step later."""
    insist(total.op == "sum" and all(total.var not in free(x) for x in given), "a sum is needed")
    term, (now, later) = total.body, ((Past(plus(total.var, lag + n)),) for n in (0, 1))
    each = (Rel("=", Expect(term, now), t.zero_like(term)), Known(term, later))
    premises = [*(over_range(total.var, total.low, total.high, x) for x in each), *_steady_limits(total)]
    premises += [Known(item, (Past(plus(total.low, lag)),)) for item in given]
    terms = replace(total, body=Expect(t.squared_norm(term), given))
    return Inference(Rel("=", Expect(t.squared_norm(total), given), terms), premises, everywhere=True)
