"""Operators that have names: gradients, logarithms, minima, prox and the rest."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise, starmap
from typing import TYPE_CHECKING, Literal, cast

from plsgd_sym.notation import binders, calls, dots, expectations, integrals, series
from plsgd_sym.notation.runs import Ambiguity, Factor, Run
from plsgd_sym.notation.scripts import Named, is_plain_t, is_transpose, resolve
from plsgd_sym.notation.tokens import Kind, Scripted, is_dots, split
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import core
from plsgd_sym.terms.tree import Expr, Sort
from plsgd_sym.terms.walk import without_spans
from plsgd_sym.theory.geometry import some_subgradient
from plsgd_sym.theory.norms import SIGN

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser

_NAMES = {
    "sum": "a sum that is not over a finite range of naturals",
    "prod": "a product that is not over a finite range of naturals",
    "min": "a minimum over a set",
    "max": "a maximum over a set",
    "inf": "an infimum over a set",
    "log": "a logarithm to another base",
    "exp": "an exponential with scripts",
    "prox": "a prox that is not of one function",
    "nabla": "a gradient of an expression",
    "partial": "a subdifferential",
    "Unif": "a distribution",
    "arg": "an argmin or argmax",
    "argmin": "an argmin",
    "argmax": "an argmax",
    "E": "an expectation of nothing",
    "proj": "a projection",
    "sign": "a sign",
}
_OPTIMA = ("min", "max", "inf", "a supremum", "argmin", "argmax", "a limit")


def operator(parser: Parser, atom: Scripted, run: Run) -> Factor:
    start = run.position
    if found := _understood(parser, atom, run):
        return found
    run.position = start
    what = _NAMES.get(atom.value, atom.value)
    if atom.value in ("nabla", "partial") and run.peek(Kind.NAME):
        run.take()
    last = run.take() if run.peek(Kind.GROUP) and not _binds(atom) else None
    if last or run.position > start:
        last = last or run.atoms[run.position - 1]
        end = last.base_end if last.sup and last.base_end and last.kind is Kind.GROUP else last.end
        sort = (
            Sort.VECTOR
            if atom.value in ("prox", "proj") or (atom.value == "nabla" and not atom.has_scripts)
            else Sort.REAL
        )
        unknown = parser.opaque(what, atom.start, end, sort)
        return (
            parser.scripted(unknown, atom.start, replace(last, sub=None), run)
            if end != last.end
            else Factor(unknown, atom.start, end)
        )
    run.take_until(binders.unknown_reach(atom, run) if not run.is_over else run.position)
    return Factor(parser.opaque(what, atom.start, run.end), atom.start, run.end)


def _binds(atom: Scripted) -> bool:
    return atom.value in ("an integral", "arg", "sum", "prod") or (bool(atom.sub) and atom.value in _OPTIMA)


def _understood(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    if run.is_over:
        return None
    match atom.value:
        case "E":
            return expectations.expectation(parser, atom, run)
        case "a probability":
            return expectations.probability(parser, atom, run)
        case "an integral":
            return integrals.over_interval(parser, atom, run)
        case "nabla":
            return _gradient(parser, atom, run)
        case "partial":
            return _gradient(parser, atom, run) if atom.sub else _some_subgradient(parser, atom, run)
        case "sum" | "prod" as op:
            found = binders.over_range(parser, op, atom, run)
            return found or (series.geometric(parser, atom, run) if op == "sum" else None)
        case "sign":
            return _signs(parser, atom, run)
        case "min" | "max" | "inf":
            return _extremum(parser, atom, run)
        case "log" | "exp" as name if not atom.sub:
            return _elementary(parser, name, atom, run)
        case "log" if [x.kind for x in atom.sub or ()] == [Kind.NUMBER] and not atom.sup:
            return _to_a_base(parser, atom, run)
        case "prox":
            return _prox(parser, atom, run)
        case "proj":
            return calls.projection(parser, atom, run)
        case "trace" if group := run.peek(Kind.GROUP, "(", "[", "{"):
            if parser.vocabulary.looks(matrix := parser.expression(group.body, group)) is Sort.MATRIX:
                value = t.Operation("trace", (matrix,), span=parser.base_span(atom.start, run.take()))
                return parser.scripted(value, atom.start, group, run)
    return None


def _gradient(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    if [inner.value for inner in atom.sup or ()] == ["2"] and not atom.sub:
        return _hessian(parser, atom, run)
    is_row = bool(atom.sup)
    if not run.peek(Kind.NAME) or (atom.sup and not is_transpose(atom.sup)):
        return None
    head = run.take()
    named = resolve(head, parser.vocabulary, parser.bound, run.has_factor)
    if named.symbol in parser.vocabulary.parameters or (
        named.upper == "*" and named.symbol not in parser.vocabulary.roles
    ):
        return None
    if atom.sub and not _is_in_its_argument(parser, atom, head, named, run):
        call = run.peek(Kind.GROUP, "(")
        found = calls.application(parser, head, named, call) if call and not named.power else None
        partial = found and not found[0].separators and parser.coordinate(t.Grad(*found), atom)
        if not call or not partial:
            return None
        return parser.scripted(replace(partial, span=parser.base_span(atom.start, run.take())), atom.start, call, run)
    if not named.index and (named.transposed or is_plain_t(named.power)):
        is_row, named = True, replace(named, power=[], transposed=False)
    factor = calls.gradient(parser, atom.start, head, named, run, is_partial=bool(atom.sub))
    if is_row:
        # In `∇ᵀf(x)` and `∇fᵀ(x)` no stretch of the text is the gradient alone.
        return replace(factor, expr=without_spans(factor.expr), is_row=True)
    return factor


def _signs(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    call = run.peek(Kind.GROUP, "(", "[") if parser.vocabulary.is_loose and not atom.has_scripts else None
    if not call or parser.vocabulary.looks(vector := parser.expression(call.body, call)) in t.SCALARS:
        return None
    return parser.scripted(
        t.MapApply(SIGN, vector, span=parser.base_span(atom.start, run.take())), atom.start, call, run
    )


def _some_subgradient(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    """Within a calculation, `∂h(x)` stands for a member of that set."""
    head = run.take() if parser.vocabulary.is_loose and parser.is_nested and run.peek(Kind.NAME) else None
    call = run.peek(Kind.GROUP, "(")
    found = head and call and calls.application(parser, head, resolve(head, parser.vocabulary, parser.bound), call)
    if not call or not found or found[0].index:
        return None
    value = t.MapApply(some_subgradient(found[0]), found[1], span=parser.base_span(atom.start, run.take()))
    return parser.scripted(value, atom.start, call, run)


def _is_in_its_argument(parser: Parser, nabla: Scripted, head: Scripted, named: Named, run: Run) -> bool:
    """As in `∇_x f(x)`. Anything else would need the chain rule."""
    call, script = run.peek(Kind.GROUP, "("), nabla.sub or []
    if not call or len(split(call.body, Kind.COMMA)[0]) != 1 or len(script) != 1:
        return False
    found = calls.application(parser, head, named, call)
    is_its_letter = found is not None and isinstance(found[1], t.Var) and core(found[1].name) == core(script[0].value)
    return is_its_letter and (not script[0].sub or _values(script[0].sub) == _values(call.body[0].sub or []))


def _hessian(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    head = run.take() if run.peek(Kind.NAME) else None
    call = run.peek(Kind.GROUP, "(", "[")
    found = head and call and calls.application(parser, head, resolve(head, parser.vocabulary, parser.bound), call)
    if not call or not found:
        return None
    value = t.Jacobian(found[0], True, found[1], span=parser.base_span(atom.start, run.take()))
    return parser.scripted(value, atom.start, call, run)


def _values(atoms: list[Scripted]) -> list[str]:
    return [atom.value for atom in atoms]


def _extremum(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    op = cast(Literal["min", "max"], atom.value.replace("inf", "min"))
    if atom.sub:
        if found := binders.over_range(parser, op, atom, run):
            return found
        found = binders.over_space(parser, atom, run) if op == "min" else None
    elif group := run.peek(Kind.GROUP, "(", "{", "["):
        items = split(group.body, Kind.COMMA)
        value = _of_listed(parser, op, items, group) if len(items) > 1 and not atom.sup else None
        if not value:
            return None
        return parser.scripted(replace(value, span=parser.base_span(atom.start, run.take())), atom.start, group, run)
    else:
        found = _least_value(parser, atom, run) if op == "min" else None
    if found and atom.value == "min":
        parser.relied.add("attained")
    return found


def _of_listed(parser: Parser, op: Literal["min", "max"], items: list[list[Scripted]], group: Scripted) -> Expr | None:
    if not any(map(is_dots, items)):
        return t.Call(op, tuple(parser.expression(item, group) for item in items))
    if len(items) < 3 or any(map(is_dots, (*items[:-2], items[-1]))):
        return None
    *firsts, last = (parser.expression(item, group) for item in (*items[:-2], items[-1]))
    ranges = [whole for x in firsts if (whole := dots.filled(x, last))]
    if len(ranges) < len(firsts) or not all(starmap(dots.is_one_longer, pairwise(ranges))):
        return None
    parser.relied.add("dots")
    return replace(dots.counted_by_its_index(ranges[0]), op=op)


def _least_value(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    """`inf f`, or `inf f(x)`."""
    if not run.peek(Kind.NAME):
        return None
    head = run.take()
    named = resolve(head, parser.vocabulary, parser.bound)
    if named.power or named.transposed or not (fn := calls.function(parser, head, named)):
        return None
    if named.symbol in parser.vocabulary.roles and not parser.vocabulary.is_function(named.symbol):
        return None
    if call := run.peek(Kind.GROUP, "("):
        if len(call.body) != 1 or call.body[0].kind is not Kind.NAME or call.body[0].has_scripts or call.has_scripts:
            return None
        run.take()
    return Factor(t.Inf(fn, span=parser.span(atom.start, run.end)), atom.start, run.end)


def _elementary(parser: Parser, name: Literal["log", "exp"], atom: Scripted, run: Run) -> Factor | None:
    if atom.sup and (len(atom.sup) != 1 or atom.sup[0].kind is not Kind.NUMBER):
        return None
    if name == "log":
        parser.relied.add("log")
    group = run.peek(Kind.GROUP, "(", "[", "{")
    is_delimited = bool(group)
    if group and group.sup:
        site = Ambiguity(2, atom.start, group.end, "add brackets to show what is raised to the power")
        is_delimited = parser.choose(parser.places.text[site.start : site.end], site) == 0
    if group and is_delimited:
        value = t.Call(name, (parser.expression(group.body, group),), span=parser.base_span(atom.start, run.take()))
        factor = parser.scripted(value, atom.start, group, run)
    else:
        argument = parser.expression(run.take_until(_argument_end(parser, atom, run)), atom)
        factor = Factor(t.Call(name, (argument,), span=parser.span(atom.start, run.end)), atom.start, run.end)
    if atom.sup:
        factor.expr = t.Pow(
            replace(factor.expr, span=None), parser.expression(atom.sup, atom), span=parser.span(atom.start, run.end)
        )
    return factor


def _to_a_base(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    group, base = run.peek(Kind.GROUP, "(", "["), parser.expression(atom.sub or [], atom)
    if (group and group.has_scripts) or not (natural := _elementary(parser, "log", atom, run)):
        return None
    divisor = t.Call("log", (without_spans(base),))
    return replace(natural, expr=t.Div(replace(natural.expr, span=None), divisor, span=natural.expr.span))


def _argument_end(parser: Parser, atom: Scripted, run: Run) -> int:
    """`log 2T` may take one factor or all up to the next operator; `log T / T` may take the quotient."""
    atoms, end = run.atoms, run.term_ends()[0]
    first = run.position + 1 + (atoms[run.position].kind is Kind.OPERATOR)
    if first < end and atoms[first].is_(Kind.GROUP, "(") and atoms[first - 1].kind is Kind.NAME:
        named, usage = resolve(atoms[first - 1], parser.vocabulary, parser.bound).symbol, parser.vocabulary.usage
        first += parser.vocabulary.is_function(named) or named in usage.called - usage.bare
    end = next((n for n in range(first, end) if atoms[n].kind is Kind.WORD or atoms[n].value == "cdot"), end)
    if first >= end:
        return end
    site = Ambiguity(2, atom.start, atoms[end - 1].end, "put the argument in brackets")
    ends = (end, first) if atoms[run.position].kind is Kind.NUMBER else (first, end)
    return ends[parser.choose(parser.places.text[site.start : site.end], site)]


def _prox(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    call, script = run.peek(Kind.GROUP, "(", "[", "{"), atom.sub or []
    if not call or not (found := _step_and_function(parser, atom, script)):
        return None
    value = t.Prox(*found, parser.expression(call.body, call), span=parser.base_span(atom.start, run.take()))
    return parser.scripted(value, atom.start, call, run)


def _step_and_function(parser: Parser, atom: Scripted, script: list[Scripted]) -> tuple[t.Fn, Expr] | None:
    """From `γh`, `γ, h`, `h, γ`, `h/L` or `h`."""
    vocabulary = parser.vocabulary
    names = [n for n, inner in enumerate(script) if inner.kind is Kind.NAME]
    known = [n for n in names if vocabulary.is_function(resolve(script[n], vocabulary, parser.bound).symbol)]
    if len(script) == 1 and script[0].kind is Kind.FRACTION and not script[0].has_scripts:
        inner = _step_and_function(parser, atom, script[0].body)
        return inner and (inner[0], t.Div(inner[1], parser.expression(script[0].second, atom)))
    if len(known) > 1 or not (known or names[-1:] == [len(script) - 1]):
        return None
    position = (known or names)[-1]
    named = resolve(script[position], vocabulary, parser.bound)
    is_other = named.symbol in vocabulary.roles and not vocabulary.is_function(named.symbol)
    if (
        named.power
        or is_other
        or any(inner.value in ("+", "-") for inner in script)
        or not (fn := calls.function(parser, script[position], named))
    ):
        return None
    before, after = script[:position], script[position + 1 :]
    before = before[:-1] if before and before[-1].value in (",", "cdot") else before
    if atom.sup:
        return (fn, parser.expression(atom.sup, atom)) if len(script) == 1 else None
    step = parser.expression(before, atom) if before else t.ONE
    if not after:
        return fn, step
    if after[0].value == "/" and len(after) == 2:
        return fn, t.Div(step, parser.expression(after[1:], atom))
    return (fn, parser.expression(after[1:], atom)) if after[0].kind is Kind.COMMA and not before else None
