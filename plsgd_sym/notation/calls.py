"""What a letter stands for: a variable, a function's value, a gradient or a projection."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from plsgd_sym.notation import branches, expectations
from plsgd_sym.notation.runs import Factor, Run, is_sign
from plsgd_sym.notation.scripts import Named, is_plain_t, is_transpose, resolve, without_transpose
from plsgd_sym.notation.spellings import IDENTITIES, UNSPECIFIED
from plsgd_sym.notation.tokens import MAX_DEPTH, Kind, Scripted, is_dots, split
from plsgd_sym.notation.vocabulary import CALLABLE, SORTS, Role, Vocabulary
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import core, is_bold, is_capital
from plsgd_sym.terms.tree import Expr, Sort
from plsgd_sym.terms.walk import symbol as key
from plsgd_sym.terms.walk import without_spans

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser

_ORDERS_OF_GROWTH = ("O", "o", r"\Omega", r"\Theta")
_ESTIMATES = (r"\hat", r"\tilde", r"\bar")
_PROJECTIONS = (r"\Pi", "P", r"\pi")
_EIGENVALUES: dict[str, t.OperationName] = {r"\min": "least eigenvalue", r"\max": "largest eigenvalue"}
ONES_VECTOR = t.Var(r"\mathbf{1}", Sort.VECTOR)


def symbol(parser: Parser, atom: Scripted, run: Run) -> Factor:
    vocabulary = parser.vocabulary
    if run.peek(Kind.OPERATOR, "*") and not atom.sup and not Run(run.atoms, run.position + 1).has_factor:
        star = run.take()
        atom = replace(atom, sup=[star], end=star.end)
    named = resolve(atom, vocabulary, parser.bound, run.has_factor)
    is_bound = not named.index and named.name in parser.bound
    role = None if is_bound else vocabulary.roles.get(named.symbol)
    call = run.peek(Kind.GROUP, "(", "[") if role in CALLABLE else run.peek(Kind.GROUP, "(")
    if call and len(split(call.body, Kind.COMMA)) > 1 and not is_bound:
        is_gaussian = named.symbol == (r"\mathcal{N}", 0) and role is None
        return skipped(parser, "a fresh sample", atom, run) if is_gaussian else _value(parser, atom, named, run, call)
    if (
        role is None
        and named.letter.startswith(r"\mathrm")
        and len(core(named.letter)) > 1
        and run.peek(Kind.GROUP, "[")
    ):
        return skipped(parser, "an operator that is not known", atom, run)
    is_free = role is None and not is_bound and named.symbol not in vocabulary.variables
    is_called = role in CALLABLE or (is_free and named.symbol in vocabulary.callables)
    is_called |= is_free and named.symbol in vocabulary.usage.nonlinear
    if is_free and not is_called and (special := _conventional(parser, atom, named, run)):
        return special
    if is_free and not is_called and (unknown := _unknown(parser, atom, named, run)):
        return unknown
    if named.beyond or role is Role.SET or _indices(parser, atom, named) is None:
        return skipped(parser, named.beyond or "a set", atom, run)
    is_pointwise = parser.point and (
        vocabulary.is_function(named.symbol) or (not role and named.symbol in vocabulary.usage.called)
    )
    if is_called or (is_free and (_is_call(parser, named, call) if call else is_pointwise)):
        return _value(parser, atom, named, run, call)
    return parser.raised(variable(parser, atom, named), named.power, named.transposed, atom.start, atom, run)


def _unknown(parser: Parser, atom: Scripted, named: Named, run: Run) -> Factor | None:
    """What would pass for a constant or a factor, and is none."""
    vocabulary = parser.vocabulary
    if core(named.letter).lower() in UNSPECIFIED:
        return skipped(parser, "an order of growth", atom, run)
    if named.lower in ("+", "-") and vocabulary.roles.get((named.letter, 0)) is Role.REAL and not vocabulary.is_loose:
        return Factor(parser.opaque("a positive or negative part", atom.start, atom.end), atom.start, atom.end)
    if atom.value in vocabulary.usage.operators and not atom.has_scripts and run.has_factor:
        operand = run.take() if run.peek(Kind.NAME) and atom.value == r"\Delta" else None
        if operand or run.peek(Kind.GROUP, "(", "["):
            return skipped(parser, "an operator that is not known", atom, run)
    return None


def skipped(parser: Parser, what: str, atom: Scripted, run: Run) -> Factor:
    """The atom, with the brackets after it, as something beyond us."""
    if run.peek(Kind.GROUP, "(", "[", "{"):
        run.take()
    return Factor(parser.opaque(what, atom.start, run.end), atom.start, run.end)


def _indices(parser: Parser, atom: Scripted, named: Named) -> tuple[Expr, ...] | None:
    indices = [parser.index(item, atom) for item in named.index]
    found = tuple(index for index in indices if index)
    return found if len(found) == len(indices) else None


def _name_end(atom: Scripted, named: Named) -> int:
    """Where the symbol ends without its power; 0 if the power is written inside it."""
    if named.upper or named.style != "_":
        return 0 if named.power or named.transposed else atom.end
    return atom.base_end if named.power or named.transposed else atom.end


def is_no_variable(parser: Parser, named: Named) -> bool:
    vocabulary = parser.vocabulary
    role = vocabulary.roles.get(named.symbol)
    return named.name not in parser.bound and (
        role not in SORTS if role else named.symbol in vocabulary.usage.functions
    )


def ones(parser: Parser, atom: Scripted, run: Run) -> Factor:
    """An indicator of the test under or after it, or else a vector of ones."""
    group = None if atom.sub else run.peek(Kind.GROUP, "(", "[", "{")
    inside = group.body if group else atom.sub or []
    inside = inside[0].body if len(inside) == 1 and inside[0].kind in (Kind.OPEN, Kind.GROUP) else inside
    if any(x.kind is Kind.RELATION for x in inside) and (test := branches.test_of(parser, inside, atom)):
        return Factor(t.Cases(test, t.ONE, t.ZERO), atom.start, run.take().end if group else atom.end)
    power, transposed = without_transpose(atom.sup or [])
    if atom.sub or (power and not is_plain_t(power)):
        return Factor(parser.opaque(atom.value, atom.start, atom.end), atom.start, atom.end)
    return Factor(ONES_VECTOR, atom.start, atom.end, is_row=transposed or bool(power))


def variable(parser: Parser, atom: Scripted, named: Named) -> Expr:
    vocabulary = parser.vocabulary
    role = vocabulary.roles.get(named.symbol)
    if role is None and named.symbol not in vocabulary.variables and _is_matrix(parser, named):
        role = Role.MATRIX
    if (index := _indices(parser, atom, named)) is None:
        return t.Opaque(atom.value, "an index that need not be a whole number", span=parser.span(atom.start, atom.end))
    sort = parser.bound.get(named.name) if not index else None
    sort = sort or (SORTS[role] if role and role in SORTS else Sort.REAL)
    end = _name_end(atom, named)
    return t.Var(
        named.name,
        sort,
        index,
        style=named.style,
        step_at=named.step_at,
        span=parser.span(atom.start, end) if end else None,
    )


def function(parser: Parser, atom: Scripted, named: Named) -> t.Fn | None:
    if named.beyond or (index := _indices(parser, atom, named)) is None:
        return None
    end = _name_end(atom, named)
    return t.Fn(named.name, index, style=named.style, span=parser.span(atom.start, end) if end else None)


def _conventional(parser: Parser, atom: Scripted, named: Named, run: Run) -> Factor | None:
    """The usual meaning of a symbol that no directive mentions."""
    vocabulary, letter = parser.vocabulary, named.letter
    call = run.peek(Kind.GROUP, "(")
    is_taken = any(taken in vocabulary.roles or taken in vocabulary.variables for taken in ((letter, 0), (letter, 1)))
    is_base = not (atom.sub or named.index or named.transposed or (letter, 0) in vocabulary.roles)
    if letter == "e" and atom.sup and is_base and not (is_taken or letter in vocabulary.usage.raised):
        parser.relied.add("exp")
        value: Expr = t.Call("exp", (parser.expression(atom.sup, atom),), span=parser.span(atom.start, atom.end))
        return Factor(value, atom.start, atom.end)
    if (
        letter == "E"
        and not is_taken
        and (run.peek(Kind.GROUP, "[") or (vocabulary.usage.plain_expectation and run.has_factor))
    ):
        return expectations.expectation(parser, atom, run)
    is_of_a_point = call is not None and len(call.body) == 1 and _is_point(parser, call.body[0])
    is_function = vocabulary.is_function(named.symbol) or is_of_a_point or letter in vocabulary.usage.arguments
    if call and core(letter) in _ORDERS_OF_GROWTH and not atom.sub and not is_function:
        return skipped(parser, "an order of growth", atom, run)
    is_projection = core(letter) == r"\Pi" or (core(letter) in _PROJECTIONS and set_named(parser, atom.sub or []))
    if is_projection and atom.sub and run.peek(Kind.GROUP, "(", "["):
        return projection(parser, atom, run)
    if expectations.is_probability(atom) and (chance := expectations.probability(parser, atom, run)):
        return chance
    if "mathbb" in letter or (call and any(inner.kind is Kind.RELATION for inner in call.body)):
        return skipped(parser, "a probability or an indicator" if run.has_factor else "a set", atom, run)
    if letter in IDENTITIES and not is_taken and _is_identity(parser, atom, run):
        return Factor(t.Identity(span=parser.span(atom.start, atom.end)), atom.start, atom.end)
    is_extreme = named.lower in _EIGENVALUES and not (named.upper or named.primes or named.index)
    if call and letter == r"\lambda" and is_extreme and not named.power:
        matrix = parser.expression(call.body, call)
        if vocabulary.looks(matrix) is Sort.MATRIX:
            value = t.Operation(_EIGENVALUES[named.lower], (matrix,), span=parser.base_span(atom.start, run.take()))
            return parser.scripted(value, atom.start, call, run)
    if call and letter == r"\sigma" and is_extreme and not named.transposed:
        matrix = parser.expression(call.body, call)
        if vocabulary.looks(matrix) is Sort.MATRIX:
            value = replace(_singular_value(parser, matrix, named.lower), span=parser.base_span(atom.start, run.take()))
            if named.power:
                return parser.raised(replace(value, span=None), named.power, False, atom.start, call, run)
            return parser.scripted(value, atom.start, call, run)
    return _derived(parser, atom, named, run)


def _singular_value(parser: Parser, matrix: Expr, end: str) -> Expr:
    """Unless a rank says otherwise, a Jacobian, which is given as a function, is wide, and any other matrix is tall."""
    if _EIGENVALUES[end] == "largest eigenvalue":
        return t.OtherNorm("op", matrix)
    parser.relied.add("singular value")
    turned = t.transposed(without_spans(matrix))
    ranks = parser.vocabulary.usage.full_ranks
    is_wide = "row" in ranks if len(ranks) == 1 else isinstance(matrix, t.MapApply)
    gram = t.Mul(matrix, turned) if is_wide else t.Mul(turned, matrix)
    return t.Call("sqrt", (t.Operation("least eigenvalue", (gram,)),))


def _is_point(parser: Parser, atom: Scripted) -> bool:
    return (
        atom.kind is Kind.NAME
        and resolve(atom, parser.vocabulary, parser.bound).symbol in parser.vocabulary.usage.vectors
    )


def _is_identity(parser: Parser, atom: Scripted, run: Run) -> bool:
    """Perhaps with the dimension as its subscript."""
    vocabulary = parser.vocabulary
    is_dimension = [_may_be_a_dimension(vocabulary, x) for x in atom.sub or ()] == [True]
    if atom.sup or run.peek(Kind.GROUP, "(") or (atom.sub and not is_dimension):
        return False
    if (atom.value, 0) in vocabulary.usage.redefined:
        return False
    others = (x for x in run.atoms if x.kind is Kind.NAME and x is not atom)
    is_beside_matrix = any(vocabulary.roles.get((x.value, 0)) is Role.MATRIX for x in others)
    return (
        is_beside_matrix
        or atom.value in (r"\mathrm{Id}", r"\mathbf{I}", r"\boldsymbol{I}")
        or bool(vocabulary.usage.matrices)
    )


def _may_be_a_dimension(vocabulary: Vocabulary, letter: Scripted) -> bool:
    """A capital that is not known as a count may be a set of coordinates."""
    is_count = letter.value in vocabulary.usage.dimensions or vocabulary.leans((letter.value, 0)) is Sort.REAL
    is_plain = letter.kind is Kind.NAME and letter.value not in vocabulary.usage.steps
    return is_plain and (is_count or not is_capital(letter.value))


def _is_matrix(parser: Parser, named: Named) -> bool:
    usage = parser.vocabulary.usage
    if named.symbol in usage.functions or named.name in parser.bound or named.letter in usage.flattened:
        return False
    if named.symbol in usage.entries:
        return False
    is_an_estimate = core(named.letter) in usage.matrices and named.letter.startswith(_ESTIMATES) and not named.lower
    if (
        named.letter in usage.matrices
        or (is_an_estimate and named.symbol not in usage.scalars)
        or parser.vocabulary.leans(named.symbol) is Sort.MATRIX
    ):
        return True
    if parser.vocabulary.roles.get((core(named.letter), len(named.index))) is Role.MATRIX and not named.lower:
        # As its pseudo-inverse or its estimate is.
        return True
    is_otherwise = named.symbol in usage.scalars or (core(named.letter) == r"\Delta" and named.symbol in usage.vectors)
    return is_bold(named.letter) and is_capital(named.letter) and not is_otherwise


def _derived(parser: Parser, atom: Scripted, named: Named, run: Run) -> Factor | None:
    """`f^*`, `f'(x)` and `f_k`, where f is a function."""
    vocabulary, call = parser.vocabulary, run.peek(Kind.GROUP, "(")
    if "*" in (named.upper, named.lower) and named.symbol not in vocabulary.usage.redefined:
        plain = replace(named, upper=named.upper.strip("*"), lower=named.lower.strip("*"))
        is_another_value = plain.name in vocabulary.usage.not_minimised and not plain.index and not call
        if not is_another_value and _is_known_function(parser, plain) and (fn := function(parser, atom, plain)):
            if call and not _looks_scalar(parser, call.body):
                return skipped(parser, "a convex conjugate", atom, run)
            end = _name_end(atom, named)
            least = t.Inf(replace(fn, span=None), starred=True, span=parser.span(atom.start, end) if end else None)
            return parser.raised(least, named.power, named.transposed, atom.start, atom, run)
    unprimed = replace(named, primes=0)
    is_abbreviated = len(named.index) == 1 and not call and unprimed.name in vocabulary.usage.abbreviated
    if named.primes and call and unprimed.symbol in vocabulary.usage.of_reals - vocabulary.usage.functions:
        return _value(parser, atom, named, run, call)
    if named.primes and (is_abbreviated or (call and _is_known_function(parser, unprimed, even_if_bare=True))):
        if named.primes > 1:
            return skipped(parser, "a Hessian", atom, run)
        parser.relied.add("prime")
        return gradient(parser, atom.start, atom, unprimed, run)
    if is_abbreviated and (found := _at_iterate(parser, atom, named)):
        end = _name_end(atom, named)
        value = t.Apply(*found, span=parser.span(atom.start, end) if end else None)
        return parser.raised(value, named.power, named.transposed, atom.start, atom, run)
    return None


def _is_known_function(parser: Parser, named: Named, even_if_bare: bool = False) -> bool:
    roles, usage = parser.vocabulary.roles, parser.vocabulary.usage
    if named.symbol in roles:
        return roles[named.symbol] is Role.FUNCTION
    return named.symbol in usage.functions or (
        named.symbol in usage.called and (even_if_bare or named.symbol not in usage.bare)
    )


def _at_iterate(parser: Parser, atom: Scripted, named: Named) -> tuple[t.Fn, Expr] | None:
    """`f_k` for `f(x_k)`, when f is mostly applied to that one sequence."""
    sequences = parser.vocabulary.usage.arguments.get(named.name, Counter())
    if not sequences or len(named.index) != 1 or parser.vocabulary.roles.get(named.symbol) in CALLABLE:
        return None
    [((name, style), count)] = sequences.most_common(1)
    if 3 * count < 2 * sequences.total() or not (index := _indices(parser, atom, named)):
        return None
    parser.relied.add("at iterate")
    return t.Fn(named.name), t.Var(name, Sort.VECTOR, index, style=style)


def _is_call(parser: Parser, named: Named, call: Scripted) -> bool:
    """Whether `a(...)` is a call, when no directive says what a is."""
    usage = parser.vocabulary.usage
    if named.letter in usage.matrices and len(call.body) > 1:
        return False
    if named.symbol in usage.bare and _is_a_transposed_matrix(call):
        return False
    if named.transposed or is_plain_t(named.power) or named.name in usage.steps:
        return False
    if named.symbol in usage.functions or named.symbol in usage.called:
        return named.symbol not in usage.bare or not (named.power or _looks_scalar(parser, call.body))
    if len(call.body) == 1 and call.body[0].kind is Kind.NAME and not named.power and named.symbol not in usage.bare:
        # Nobody puts a single factor in brackets.
        return True
    is_greek = named.letter.startswith("\\") and not is_capital(named.letter) and core(named.letter) == named.letter
    return not (named.symbol in usage.bare or is_greek or named.power)


def _is_a_transposed_matrix(group: Scripted) -> bool:
    """As in `(V^{(j)})^T`, whose brackets only keep two superscripts apart."""
    return is_transpose(group.sup or []) and [bool(x.sup) and is_capital(x.value) for x in group.body] == [True]


def _looks_scalar(parser: Parser, atoms: list[Scripted]) -> bool:
    """Judged by the first term, without parsing: a number, a norm or a function's value."""
    first = atoms[: Run(atoms).term_ends()[0]]
    if not first or len(first) > 2 or len(atoms) == 1:
        return False
    if first[0].kind is not Kind.NAME:
        return len(first) == 1 and (first[0].kind is Kind.NUMBER or first[0].is_(Kind.GROUP, "|", "‖", "<"))
    named = resolve(first[0], parser.vocabulary, parser.bound).symbol
    if len(first) == 1:
        return parser.bound.get(named[0]) is not Sort.VECTOR and parser.vocabulary.leans(named) is Sort.REAL
    return first[1].is_(Kind.GROUP, "(") and parser.vocabulary.is_function(named)


def _value(parser: Parser, atom: Scripted, named: Named, run: Run, call: Scripted | None) -> Factor:
    if not call and (
        parser.vocabulary.roles.get(named.symbol) is Role.MAP or named.symbol in parser.vocabulary.usage.nonlinear
    ):
        return _juxtaposed(parser, atom, named, run)
    if not call:
        if parser.point and not named.power and (fn := function(parser, atom, named)):
            return Factor(t.Apply(fn, parser.point), atom.start, atom.end)
        return skipped(parser, "a function without its argument", atom, Run([atom], 1))
    is_square = [inner.kind for inner in named.power] == [Kind.NUMBER] and not call.sup
    if (named.power and not is_square) or named.transposed or not (found := application(parser, atom, named, call)):
        return skipped(parser, "a power of a function" if named.power else "a function of a placeholder", atom, run)
    run.take()
    role, span = parser.vocabulary.roles.get(key(found[0])), None if is_square else parser.base_span(atom.start, call)
    is_matrix = role is None and _is_matrix(parser, named)
    sort = Sort.MATRIX if is_matrix else role.shape if role in CALLABLE and role else Sort.REAL
    value = t.Apply(*found, span=span) if sort is Sort.REAL else t.MapApply(*found, sort, span=span)
    if is_square:
        return parser.raised(value, named.power, False, atom.start, call, run)
    return parser.scripted(value, atom.start, call, run)


def _juxtaposed(parser: Parser, atom: Scripted, named: Named, run: Run) -> Factor:
    """`Tx` is the value of a map. Any other bare T would pass for a factor, and so be linear."""
    operand, fn = run.peek(Kind.NAME), function(parser, atom, named)
    point = parser.expression([operand], operand) if operand and not (named.power or named.transposed) else None
    if fn and isinstance(point, t.Var):
        end = run.take().end
        return Factor(t.MapApply(fn, point, Sort.VECTOR, span=parser.span(atom.start, end)), atom.start, end)
    bare = t.Opaque(atom.value, "a map without its argument", span=parser.span(atom.start, atom.end))
    return Factor(bare, atom.start, atom.end)


def application(parser: Parser, atom: Scripted, named: Named, call: Scripted) -> tuple[t.Fn, Expr] | None:
    """The function and its first argument; the others pick a member of a family. A sample is never the first."""
    fn, items = function(parser, atom, named), split(call.body, Kind.COMMA)
    if not fn or any(is_dots(item) or (item and item[0].value == "cdot") for item in items):
        return None
    first, *others = (parser.expression(item, call) for item in items)
    if not others:
        return fn, first
    is_defined = (fn.name, len(fn.index) + 1) in parser.vocabulary.parameters
    is_turned = len(others) == 1 and _is_sample(parser, first) and not _is_sample(parser, others[0])
    if is_turned and not is_defined and parser.vocabulary.looks(others[0]) is not Sort.REAL:
        first, others = others[0], [first]
    if any(_is_sample(parser, other) for other in others):
        parser.relied.add("sample")
    separators = "".join(inner.value for inner in call.body if inner.kind is Kind.COMMA)
    return replace(fn, index=(*fn.index, *others), separators=separators), first


def _is_at_one_point(parser: Parser, fn: t.Fn) -> bool:
    """`∇f(x, y)` may be taken in both arguments, but `∇f(x; ξ)` is not."""
    pairs = zip(reversed(fn.separators), reversed(fn.index), strict=False)
    return all(separator == ";" or _is_sample(parser, argument) for separator, argument in pairs)


def _is_sample(parser: Parser, argument: Expr) -> bool:
    if not isinstance(argument, t.Var):
        return False
    named, vocabulary = (argument.name, len(argument.index)), parser.vocabulary
    is_undeclared_noise = named not in vocabulary.roles and any(x[0] == named[0] for x in vocabulary.usage.samples)
    return argument.sort is Sort.NATURAL or named in vocabulary.draws or is_undeclared_noise


def gradient(parser: Parser, start: int, atom: Scripted, named: Named, run: Run, is_partial: bool = False) -> Factor:
    """The gradient of the function `atom` at what follows it; `is_partial`, in its first argument alone."""
    call = run.peek(Kind.GROUP, "(", "[")
    found = application(parser, atom, named, call) if call and not named.power and not named.transposed else None
    if call and found and (is_partial or _is_at_one_point(parser, found[0])):
        fn = replace(found[0], span=None) if atom.primes else found[0]
        return parser.scripted(t.Grad(fn, found[1], span=parser.base_span(start, run.take())), start, call, run)
    if (not call or named.power or named.transposed) and (found := _at_iterate(parser, atom, named)):
        end = _name_end(atom, named)
        value = t.Grad(*found, span=parser.span(start, end) if end else None)
        return parser.raised(value, named.power, named.transposed, start, atom, run)
    last = run.take() if call else atom
    end = last.base_end if last.sup and last.base_end and call else run.end
    unknown = parser.opaque("a gradient that is not taken at one point", start, end, Sort.VECTOR)
    return (
        parser.scripted(unknown, start, replace(last, sub=None), run) if end != run.end else Factor(unknown, start, end)
    )


def set_named(parser: Parser, atoms: list[Scripted]) -> t.Fn | None:
    """The declared set that the atoms name."""
    if len(atoms) != 1 or atoms[0].kind is not Kind.NAME:
        return None
    named = resolve(atoms[0], parser.vocabulary, parser.bound)
    role = parser.vocabulary.roles.get(named.symbol)
    is_set = (role is Role.SET if role else named.symbol in parser.vocabulary.usage.sets) and not named.power
    return function(parser, atoms[0], named) if is_set else None


def projection(parser: Parser, atom: Scripted, run: Run) -> Factor:
    onto, call = set_named(parser, atom.sub or []), run.peek(Kind.GROUP, "(", "[", "{")
    if not onto or not call or atom.sup:
        return skipped(parser, "a projection onto a set that is not declared", atom, run)
    value = t.Proj(onto, parser.expression(call.body, call), span=parser.base_span(atom.start, run.take()))
    return parser.scripted(value, atom.start, call, run)


def applied_operator(parser: Parser, group: Scripted, run: Run) -> Factor | None:
    """`(I - γ∇f)(x)`, as the sum of each term at that point."""
    body, roles = group.body, parser.vocabulary.roles
    if len(body) < 3 or body[0].value not in IDENTITIES or (body[0].value, 0) in roles or not is_sign(body[1]):
        return None
    point, ends = run.peek(Kind.GROUP, "("), Run(body).term_ends()
    is_gradient = all(body[end - 1].primes == 1 or body[end - 2].is_(Kind.WORD, "nabla") for end in ends[1:])
    if not point or group.has_scripts or point.has_scripts or not is_gradient:
        return None
    atoms = [point, *(atom for start, end in pairwise(ends) for atom in (*body[start:end], point))]
    with parser.deeper(MAX_DEPTH // 4, group):
        value = without_spans(parser.expression(atoms, group))
    return Factor(replace(value, span=parser.span(group.start, run.take().end)), group.start, run.end)
