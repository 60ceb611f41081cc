"""`a_1 + a_2 + … + a_n` as a sum, where the terms that are written leave no doubt about the others."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.tree import Expr, Node, Sort, Var
from plsgd_sym.terms.walk import children, fresh, map_children, plus, symbols

_RUNNING = Var("j", Sort.NATURAL)


def filled(first: Expr, last: Expr) -> t.Big | None:
    """The sum from the term before the dots to the one after them, if all counts in which they differ move in step."""
    var, first = fresh(_RUNNING, symbols(last) | symbols(first)), _spelt_like(first, last)
    pairs = list(_differences(first, last))
    gaps = [_linear(t.Sub(b, a)) for a, b in pairs]
    count = next((x for gap in gaps if gap for x in (gap, _negated(gap)) if _rises(x)), None)
    if not count or any(gap not in (count, _negated(count)) for gap in gaps):
        return None
    moves = {id(a): t.Add(a, var) if gap == count else t.Sub(a, var) for (a, _), gap in zip(pairs, gaps, strict=True)}
    return t.Big("sum", var, t.ZERO, _tree(count), _moved(first, moves))


def counted_by_its_index(whole: t.Big) -> t.Big:
    """Over `a_j` from 1 to n, and not over `a_{1+j}` from 0, where that is all its terms are."""
    match whole.body:
        case Var(index=(t.Add(t.Num() as first, var),)) if var == whole.var and (count := _linear(whole.high + first)):
            return replace(whole, low=first, high=_tree(count), body=replace(whole.body, index=(var,)))
    return whole


def is_one_longer(longer: t.Big, shorter: t.Big) -> bool:
    return _linear(t.Sub(longer.high, shorter.high)) == {None: 1}


def _spelt_like(first: Expr, last: Expr) -> Expr:
    """With the powers and the factors that the last term shows: `ρ a_1` as `ρ^1 a_1`."""
    match first, last:
        case t.Mul(a, b), t.Mul(c, d):
            return t.Mul(_spelt_like(a, c), _spelt_like(b, d))
        case _, t.Pow(base) if first == base:
            return t.Pow(base, t.number(1))
        case t.ONE, t.Pow(base):
            return t.Pow(base, t.number(0))
        case _, t.Mul(t.Pow(base), rest) if not isinstance(first, t.Mul):
            return t.Mul(t.Pow(base, t.number(0)), _spelt_like(first, rest))
    return first


def _differences(first: Node, last: Node) -> Iterator[tuple[Expr, Expr]]:
    """The counts in which they differ. Any other difference is a pair that is not linear."""
    if first == last:
        return
    if isinstance(first, Expr) and isinstance(last, Expr) and _linear(first) is not None and _linear(last) is not None:
        yield first, last
    elif (
        type(first) is type(last)
        and len(children(first)) == len(children(last))
        and getattr(first, "name", "") == getattr(last, "name", "")
    ):
        for pair in zip(children(first), children(last), strict=True):
            yield from _differences(*pair)
    else:
        yield t.ZERO, t.Norm(t.ZERO)


Linear = dict[str | None, int]


def _linear(expr: Expr) -> Linear | None:
    """Whole multiples of letters, by name, and under None a constant."""
    match expr:
        case t.Num(value) if value.denominator == 1:
            return {None: int(value)} if value else {}
        case Var(index=()) if not expr.name.startswith("\\"):
            return {expr.name: 1}
        case t.Add(left, right) | t.Sub(left, right) if (a := _linear(left)) is not None and (
            b := _linear(right)
        ) is not None:
            b = b if isinstance(expr, t.Add) else _negated(b)
            return {key: total for key in a | b if (total := a.get(key, 0) + b.get(key, 0))}
    return None


def _negated(form: Linear) -> Linear:
    return {key: -value for key, value in form.items()}


def _rises(form: Linear) -> bool:
    """One letter counts up, by ones."""
    return [value for key, value in form.items() if key and value > 0] == [1]


def _tree(form: Linear) -> Expr:
    letters = sorted(((value, key) for key, value in form.items() if key), reverse=True)
    total: Expr | None = None
    for value, name in letters:
        term: Expr = Var(name, Sort.NATURAL) if abs(value) == 1 else t.number(abs(value)) * Var(name, Sort.NATURAL)
        total = term if total is None else total + term if value > 0 else total - term
    assert total
    return plus(total, form.get(None, 0))


def _moved(node: t.N, moves: Mapping[int, Expr]) -> t.N:
    return moves.get(id(node)) or map_children(node, lambda child: _moved(child, moves))  # type: ignore[return-value]
