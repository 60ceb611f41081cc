"""Generic operations on trees: traversal, free variables and capture-avoiding substitution."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import is_not
from typing import Any, TypeVar

from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Definition, Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.tree import Expr, Fn, N, Node, Sort, Var

T = TypeVar("T")
Symbol = tuple[str, int]
# The one field in which each binder's variable is bound.
_SCOPES: Mapping[type[Node], str] = {t.Big: "body", t.InfOver: "body", t.Forall: "body", t.Independent: "term"}


def symbol(named: Var | Fn) -> Symbol:
    """`x` and `x_k` are different symbols; `x_k` and `x_{k+1}` are one."""
    return named.name, len(named.index)


@kept
def children(node: Node) -> Sequence[Node]:
    found: list[Node] = []
    for name in node.__match_args__:
        value = getattr(node, name)
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found.extend(value)
    return tuple(found)


def subtrees(node: Node) -> Iterator[Node]:
    """The node and everything below it, parents first and left to right."""
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        stack += children(current)[::-1]


@kept
def kinds(node: Node) -> frozenset[type[Node]]:
    """The types of the node and of everything below it."""
    return _kinds_with(type(node), *map(kinds, children(node)))  # type: ignore[arg-type]


@lru_cache(maxsize=1 << 13)
def _kinds_with(own: type[Node], *below: frozenset[type[Node]]) -> frozenset[type[Node]]:
    return _united([*below, frozenset([own])])


def _united(sets: Iterable[frozenset[T]]) -> frozenset[T]:
    """Most nodes add nothing to one of their children, and so need no set of their own."""
    whole: frozenset[T] = frozenset()
    for part in sets:
        if not part <= whole:
            whole = whole | part if whole else part
    return whole


@kept
def size(node: Node) -> int:
    """The number of its nodes, in time linear in the distinct ones."""
    return 1 + sum(map(size, children(node)))


def map_children(node: N, change: Callable[[Any], Node]) -> N:
    """The node with each child changed; the very same object if none did. A rebuilt node has no span."""
    changed: dict[str, Any] = {}
    for name in node.__match_args__:
        value = getattr(node, name)
        if isinstance(value, Node):
            if (new := change(value)) is not value:
                changed[name] = new
        elif isinstance(value, tuple):
            items = tuple([change(item) for item in value])
            if any(map(is_not, items, value)):
                changed[name] = items
    if not changed:
        return node
    if (made := t.shared_nodes()) is None or t.is_drafting():
        return _rebuilt(node, changed)
    recipe = (id(node), *changed, *[tuple(map(id, x)) if type(x) is tuple else id(x) for x in changed.values()])
    if (found := made.get(recipe)) is None:
        found = made[recipe] = _rebuilt(node, changed), node
    rebuilt: N = found[0]
    return rebuilt


def _rebuilt(node: N, changed: Mapping[str, Any]) -> N:
    """As `dataclasses.replace`, at a third of the cost."""
    rebuilt = object.__new__(type(node))
    rebuilt.__dict__.update(node.__getstate__(), span=None, **changed)
    # A draft stays a draft.
    if rebuilt.fault() and not node.fault():
        rebuilt.__post_init__()
    return rebuilt


def replaced(node: N, old: Node, new: Node) -> N:
    """With `new` for each subtree that equals `old`, whatever binds its variables there."""
    return new if node == old else map_children(node, lambda child: replaced(child, old, new))  # type: ignore[return-value]


def is_vector(node: Node) -> bool:
    return isinstance(node, Expr) and node.sort is Sort.VECTOR


def is_scalar(node: Node) -> bool:
    return isinstance(node, Expr) and node.sort in t.SCALARS


@kept
def is_integer(expr: Node) -> bool:
    """Whether its form alone makes it one."""
    if isinstance(expr, t.Add | t.Sub | t.Mul | t.Neg):
        return all(map(is_integer, children(expr)))
    if isinstance(expr, t.Pow):
        return is_integer(expr.base) and expr.exponent.sort is Sort.NATURAL
    return expr.value.denominator == 1 if isinstance(expr, t.Num) else getattr(expr, "sort", None) is Sort.NATURAL


def fits(place: Expr, term: Expr) -> bool:
    """Whether the term is of the sort of the variable whose place it takes."""
    if place.sort is Sort.NATURAL:
        return is_integer(term)
    return term.sort is place.sort or (place.sort, term.sort) == (Sort.REAL, Sort.NATURAL)


@kept
def fault(node: Node) -> str:
    """Why a draft is ill-sorted, if it is. A bound variable has its binder's sort throughout."""
    for var in bound_by(node):
        scope = getattr(node, _SCOPES[type(node)]) if type(node) in _SCOPES else None
        inside = free(scope) if scope else frozenset().union(*map(free, children(node)))
        if any(symbol(x) == symbol(var) and x != var for x in inside):
            return f"{var.name} has two sorts"
    return node.fault() or next(filter(None, map(fault, children(node))), "")


def of_two_sorts(trees: Sequence[Node]) -> Var | Fn | None:
    """A symbol that is of one sort in one place, and of another elsewhere."""
    first: dict[Symbol, str] = {}
    for named, use in (use for tree in trees for use in _uses(tree)):
        if first.setdefault(symbol(named), use) != use:
            return named
    return None


def of_one_sort(trees: Sequence[Node], others: Iterable[N]) -> list[N]:
    """Those of the others that agree in sorts with the trees, and with the others before them."""
    first = {symbol(named): use for tree in trees for named, use in _uses(tree)}
    agreeing = []
    for other in others:
        if all(first.get(symbol(named), use) == use for named, use in _uses(other)):
            first |= {symbol(named): use for named, use in _uses(other)}
            agreeing.append(other)
    return agreeing


@kept
def _uses(tree: Node) -> list[tuple[Var | Fn, str]]:
    found: list[tuple[Var | Fn, str]] = [(x, x.sort) for x in free(tree) if isinstance(x, Var)]
    for part in subtrees(tree):
        if isinstance(part, t.Apply | t.Grad | t.Inf | t.Prox | t.Minimizes | t.Supports):
            found.append((part.fn, "function"))
        elif isinstance(part, t.MapApply):
            found.append((part.fn, f"map to a {part.sort}"))
        if isinstance(part, t.Apply | t.MapApply | t.Grad | t.Jacobian | t.Prox | t.Minimizes | t.Supports):
            taken = part.arg.sort if isinstance(part, t.Apply | t.MapApply) else Sort.VECTOR
            argument = replace(part.fn, name=f"the argument of {part.fn.name}")
            found.append((argument, Sort.REAL if taken is Sort.NATURAL else taken))
    return sorted(found, key=repr)


def bound_by(node: Node) -> tuple[Var, ...]:
    if type(node) in _SCOPES:
        return (node.var,)  # type: ignore[attr-defined]
    return node.forall if isinstance(node, Hypothesis) else ()


@kept
def free(node: Node) -> frozenset[Var | Fn]:
    """Every variable, sequence term and function that occurs free. A term such as `x_j` may have a bound index."""
    if isinstance(node, Var | Fn):
        return frozenset([node]).union(*map(free, node.index))
    if isinstance(node, t.Big):
        return (free(node.body) - {node.var}) | free(node.low) | free(node.high)
    if isinstance(node, t.Independent):
        return (free(node.term) - {node.var}).union(*map(free, node.given))
    below, bound = _united(map(free, children(node))), bound_by(node)
    return below.difference(bound) if bound else below


@kept
def symbols(node: Node) -> frozenset[Symbol]:
    return _symbols_of(free(node))


@lru_cache(maxsize=1 << 12)
def _symbols_of(named: frozenset[Var | Fn]) -> frozenset[Symbol]:
    return frozenset(map(symbol, named))


def variables(node: Node) -> list[Var]:
    """The free variables without an index, in a fixed order."""
    return sorted((v for v in free(node) if isinstance(v, Var) and not v.index), key=repr)


def fresh(var: Var, taken: frozenset[Symbol]) -> Var:
    """`var`, primed until its name is not taken."""
    while symbol(var) in taken:
        var = Var(var.name + "'", var.sort)
    return var


def substitute(node: N, values: Mapping[Var, Expr]) -> N:
    """Puts terms for variables without an index, all at once, renaming binders that would capture."""
    if (made := t.shared_nodes()) is None or t.is_drafting():
        return _substituted(node, values)
    # A search puts the same few values into the same terms again and again.
    recipe = (substitute, id(node), *map(id, values), *map(id, values.values()))
    if (found := made.get(recipe)) is None:
        found = made[recipe] = _substituted(node, values), node, *values, *values.values()
    instance: N = found[0]
    return instance


def _substituted(node: N, values: Mapping[Var, Expr]) -> N:
    occurring = free(node)
    if occurring.isdisjoint(values):
        return node
    if isinstance(node, Var) and not node.index:
        return values[node]  # type: ignore[return-value]
    inner = values if len(values) == 1 else {var: x for var, x in values.items() if var in occurring}
    if bound_by(node):
        return _under_binder(node, inner, frozenset().union(*map(symbols, inner.values())))
    return map_children(node, lambda child: substitute(child, inner))


def _under_binder(node: N, values: Mapping[Var, Expr], avoided: frozenset[Symbol]) -> N:
    inside, taken = dict(values), avoided | symbols(node) | set(map(symbol, bound_by(node)))
    for var in bound_by(node):
        inside[var] = fresh(var, taken) if symbol(var) in avoided else var
        taken |= symbols(inside[var])
    result = map_children(node, lambda child: substitute(child, inside))
    if isinstance(node, t.Big) and isinstance(result, t.Big):
        return replace(result, low=substitute(node.low, values), high=substitute(node.high, values))
    if isinstance(node, t.Independent) and isinstance(result, t.Independent):
        return replace(result, given=tuple(substitute(item, values) for item in node.given))
    return result


def renamed_apart(node: N, avoided: frozenset[Symbol]) -> N:
    """With other names for those of its own bound variables that are among the `avoided`."""
    return _under_binder(node, {}, avoided) if any(symbol(var) in avoided for var in bound_by(node)) else node


def term_at(big: t.Big, index: Expr) -> Expr:
    return substitute(big.body, {big.var: index})


def parameters_of(term: Var | t.Apply | t.MapApply) -> tuple[Expr, ...]:
    """Its indices, and its argument if it has one."""
    return term.index if isinstance(term, Var) else (*term.fn.index, term.arg)


def is_abbreviation(definition: Definition) -> bool:
    """Whether it defines all terms of its symbol at once, and not by themselves."""
    parameters = parameters_of(definition.target)
    is_general = len(parameters) == len(definition.forall) and set(parameters) == set(definition.forall)
    return is_general and not definition.where and symbol(definition.named) not in symbols(definition.value)


def written_out(node: N, abbreviation: Definition) -> N:
    """With the abbreviation's value for each of its terms."""
    if symbol(abbreviation.named) not in symbols(node):
        return node
    node = renamed_apart(node, symbols(abbreviation))
    node = map_children(node, lambda child: written_out(child, abbreviation))
    if type(node) is not type(abbreviation.target) or not isinstance(node, Var | t.Apply | t.MapApply):
        return node
    if symbol(node if isinstance(node, Var) else node.fn) != symbol(abbreviation.named):
        return node
    pairs = zip(parameters_of(abbreviation.target), parameters_of(node), strict=True)
    return substitute(abbreviation.value, {var: x for var, x in pairs if isinstance(var, Var)})  # type: ignore[return-value]


def shifted(index: Node) -> tuple[Var | None, int] | None:
    """An index of the form `k + c` as its variable and its constant; a numeral has no variable."""
    match index:
        case t.Num() if index.value.denominator == 1:
            return None, int(index.value)
        case Var(index=()) if index.sort is Sort.NATURAL:
            return index, 0
        case t.Neg() if (inner := shifted(index.arg)) and inner[0] is None:
            return None, -inner[1]
        case t.Add() | t.Sub() if (left := shifted(index.left)) and (right := shifted(index.right)):
            if right[0] is None:
                return left[0], left[1] + (right[1] if isinstance(index, t.Add) else -right[1])
            if left[0] is None and isinstance(index, t.Add):
                return right[0], left[1] + right[1]
    return None


def plus(index: Expr, shift: int) -> Expr:
    """`index + shift`, with the constants gathered."""
    if form := shifted(index):
        if form[0] is None:
            return t.number(form[1] + shift)
        index, shift = form[0], form[1] + shift
    return index if not shift else index + shift if shift > 0 else index - -shift


def without_spans(node: N) -> N:
    inside: N = map_children(node, without_spans)
    return replace(inside, span=None)
