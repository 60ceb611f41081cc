"""Atoms to a tree: sums, products and brackets. Symbols and named operators have modules of their own.

The tree is a draft: each variable has the sort that it seems to have, and `sorts` has the last word.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from fractions import Fraction

from plsgd_sym.notation import branches, calls, dots, norms, operators, products, uninterpreted
from plsgd_sym.notation.letters import ACCENTED, ONES
from plsgd_sym.notation.places import Places
from plsgd_sym.notation.runs import Ambiguity, Factor, Run, is_sign
from plsgd_sym.notation.scripts import is_plain_t, resolve, without_transpose
from plsgd_sym.notation.tokens import (
    MAX_DEPTH,
    MAX_EXPONENT,
    SEPARATORS,
    STARTS_OPERAND,
    Kind,
    Scripted,
    Unreadable,
    split,
)
from plsgd_sym.notation.vocabulary import Vocabulary
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Expr, Sort
from plsgd_sym.terms.walk import children
from plsgd_sym.theory.coordinates import basis_vector
from plsgd_sym.theory.norms import UNKNOWN

TUPLE = "a tuple, an interval or a set"
_ARITHMETIC = ("+", "-", "*", "cdot", "/")
_CROSSES = (r"\times", "×")
_SIMPLE = (Kind.NAME, Kind.NUMBER)


class Parser:
    """Reads the sides of one formula. `picks` chooses among the readings of its ambiguous places."""

    def __init__(self, places: Places, vocabulary: Vocabulary, picks: Mapping[str, int] | None = None) -> None:
        self.places, self.vocabulary, self.picks = places, vocabulary, picks or {}
        self.bound: dict[str, Sort] = {}
        self.sites: dict[str, Ambiguity] = {}
        # Keys of the conventions that the reading relied on and that the tree does not show.
        self.relied: set[str] = set()
        # In `F = f + h`, the point at which a function with no argument is taken.
        self.point: t.Var | None = None
        # The coins that "with probability p" tosses, each with its p.
        self.coins: dict[t.Var, Expr] = {}
        # Of each draw under an expectation of this formula, its law as it is spelt.
        self.laws: dict[str, str] = {}
        # Both sides are rows, which are then read as their transposes.
        self.equates_rows = False
        # Those of the expression that is being read.
        self.atoms: list[Scripted] = []
        self._depth = self._enclosures = self._binders = 0

    @property
    def is_nested(self) -> bool:
        """Within angle brackets or bars."""
        return self._enclosures > 0

    @property
    def is_under_a_sum(self) -> bool:
        """Or under another sign that binds a letter."""
        return self._binders > 0

    def side(self, atoms: list[Scripted]) -> Expr:
        if len(atoms) == 1 and atoms[0].is_(Kind.GROUP, "{") and not atoms[0].has_scripts:
            with self.reading(atoms):
                return self.opaque("a set", atoms[0].start, atoms[0].end)
        return self.expression(atoms, atoms[0])

    @contextmanager
    def reading(self, atoms: list[Scripted]) -> Iterator[None]:
        outer, self.atoms = self.atoms, atoms
        try:
            yield
        finally:
            self.atoms = outer

    def expression(self, atoms: list[Scripted], owner: Scripted) -> Expr:
        """`owner` is pointed at if there are no atoms."""
        outer, self.atoms = self.atoms, atoms
        try:
            return self._sum(atoms, owner)
        finally:
            self.atoms = outer

    def _sum(self, atoms: list[Scripted], owner: Scripted) -> Expr:
        if len(atoms) == 1 and atoms[0].kind in _SIMPLE:
            return products.product(self, [self.factor(Run(atoms))])
        atoms = [atom for atom in atoms if not atom.is_(Kind.COMMENT, "")]
        if not atoms:
            raise Unreadable("something is missing here", owner.start, owner.end)
        if what := _beyond(atoms):
            return self.opaque(what, atoms[0].start, atoms[-1].end)
        with self.deeper(_height(atoms), atoms[0]):
            run = Run(atoms)
            terms = [("+", self._term(run), run.end)]
            while not run.is_over:
                terms.append((run.take().value, self._term(run), run.end))
                if len(terms) > 2 and (whole := _between_dots(terms)):
                    self.relied.add("dots")
                    terms[-3:] = [("+", whole, run.end)]
            total = terms[0][1]
            for sign, term, end in terms[1:]:
                total = (t.Add if sign == "+" else t.Sub)(total, term, span=self.span(atoms[0].start, end))
            return total

    def index(self, atoms: list[Scripted], owner: Scripted) -> Expr | None:
        """None unless the atoms are whole-number arithmetic."""
        index = self.expression(atoms, owner)
        if isinstance(index, t.Apply) and len(atoms) == 2:
            # As in `x_{τ(k)}`.
            with self.reading(atoms):
                index = self.opaque("an index given by a function", atoms[0].start, atoms[-1].end)
        return index if _is_whole(index) else None

    def span(self, start: int, end: int) -> Span | None:
        return self.places.exactly(start, end)

    def opaque(self, what: str, start: int, end: int, sort: Sort = Sort.REAL) -> Expr:
        with self.deeper(MAX_DEPTH // 12, self.atoms[0]) if self.atoms else nullcontext():
            found = uninterpreted.term(self, what, start, end, sort)
        return found or t.Opaque(" ".join(self.places.text[start:end].split()), what, span=self.span(start, end))

    def choose(self, key: str, site: Ambiguity) -> int:
        """Which of the site's readings to take. Places that are written alike are read alike."""
        key = "".join(key.split())
        known = self.sites.setdefault(key, site)
        return min(self.picks.get(key, 0), known.readings - 1, site.readings - 1)

    @contextmanager
    def binding(self, name: str, sort: Sort) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, name: sort}
        self._binders += 1
        try:
            yield
        finally:
            self.bound = outer
            self._binders -= 1

    @contextmanager
    def deeper(self, levels: int, at: Scripted) -> Iterator[None]:
        self._depth += levels
        try:
            if self._depth > MAX_DEPTH:
                message = f"this expression chains or nests more operations than the limit of {MAX_DEPTH}"
                raise Unreadable(message, at.start, at.end)
            yield
        finally:
            self._depth -= levels

    def _term(self, run: Run) -> Expr:
        if not run.is_over and is_sign(run.next):
            sign = run.take()
            term = self._term(run)
            return term if sign.value == "+" else t.Neg(term, span=self.span(sign.start, run.end))
        own = run.atoms[run.position : run.term_ends()[0]] if any(map(_is_foreign, run.atoms)) else []
        if foreign := next(filter(_is_foreign, own), None):
            run.take_until(run.position + len(own))
            what = foreign.value if " " in foreign.value else "a mark in place of an operator"
            return self.opaque(what, own[0].start, own[-1].end)
        factors = [self.factor(run)]
        while not run.is_over and not is_sign(run.next):
            operator = run.take() if run.next.kind is Kind.OPERATOR else None
            factors.append(self.factor(run))
            factors[-1].operator = "" if not operator else "times" if operator.spelt in _CROSSES else operator.value
        return products.product(self, factors)

    def factor(self, run: Run) -> Factor:
        if run.is_over:
            raise Unreadable("something is missing after this", run.atoms[-1].start, run.atoms[-1].end)
        atom = run.take()
        if run.has_factor and (what := _unknown_operator(atom)):
            # An accented operator stops after a function with its argument.
            start = run.position + bool(atom.kind is Kind.OPAQUE and run.peek(Kind.NAME))
            run.take_until(start + 1 if Run(run.atoms, start).peek(Kind.GROUP) else run.term_ends()[0])
            return Factor(self.opaque(what, atom.start, run.end), atom.start, run.end)
        match atom.kind:
            case Kind.NAME:
                return calls.symbol(self, atom, run)
            case Kind.WORD:
                with self.deeper(2, atom):
                    return operators.operator(self, atom, run)
            case Kind.OPERATOR if atom.value == "-":
                inner = self.factor(run)
                negated = t.Neg(products.product(self, [inner]), span=self.span(atom.start, run.end))
                return Factor(negated, atom.start, run.end)
            case Kind.BAD if atom.letter and atom.sub and (run.peek(Kind.OPERATOR) or not run.has_factor):
                self.relied.add("undefined macro")
                return calls.symbol(self, replace(atom, kind=Kind.NAME, value=atom.letter.tex), run)
            case Kind.BAD:
                raise Unreadable(atom.value, atom.start, atom.end)
            case Kind.OPERATOR:
                raise Unreadable("something is missing before this", atom.start, atom.end)
            case Kind.GROUP if applied := calls.applied_operator(self, atom, run):
                return applied
            case Kind.OPAQUE if atom.second and (by_cases := branches.cases(self, atom)):
                return Factor(by_cases, atom.start, atom.end)
            case Kind.OPAQUE if atom.value == ONES:
                return calls.ones(self, atom, run)
            case Kind.OPAQUE:
                return Factor(self.opaque(atom.value, atom.start, atom.end), atom.start, atom.end)
            case Kind.NUMBER if not run.is_over and run.next.kind is Kind.NUMBER and not atom.has_scripts:
                return Factor(
                    self.opaque("digits with a space between them", atom.start, run.take().end), atom.start, run.end
                )
        self._enclosures += (is_enclosure := atom.is_(Kind.GROUP, "<", "‖"))
        try:
            return self.scripted(self._primary(atom), atom.start, atom, run)
        finally:
            self._enclosures -= is_enclosure

    def base_span(self, start: int, last: Scripted) -> Span | None:
        """The span of what ends with `last`, but for its superscript."""
        end = last.base_end if last.sup else last.end
        return self.span(start, end) if end else None

    def _primary(self, atom: Scripted) -> Expr:
        span = self.base_span(atom.start, atom)
        match atom.kind, atom.value:
            case Kind.NUMBER, digits:
                return t.Num(Fraction(digits), span=span)
            case Kind.FRACTION, _ if _is_derivative(atom):
                return self.opaque("a derivative", atom.start, atom.end)
            case Kind.FRACTION, _:
                return t.Div(self.expression(atom.body, atom), self.expression(atom.second, atom), span=span)
            case Kind.ROOT, _ if atom.second:
                return t.Pow(
                    self.expression(atom.body, atom), t.Div(t.ONE, self.expression(atom.second, atom)), span=span
                )
            case Kind.ROOT, _:
                return t.Call("sqrt", (self.expression(atom.body, atom),), span=span)
            case Kind.GROUP, "<" if (
                len(pair := split(atom.body, Kind.COMMA)) == 2 or len(pair := split(atom.body, Kind.BAR)) == 2
            ):
                return t.Inner(self.expression(pair[0], atom), self.expression(pair[1], atom), span=span)
            case Kind.GROUP, "(" if norms.is_weighted_pair(self, atom):
                left, right = (self.expression(x, atom) for x in split(atom.body, Kind.COMMA))
                return t.Inner(left, right, span=span)
            case Kind.GROUP, "|" if len(atom.body) == 1 and (size := self._batch_size(atom.body[0])):
                return t.Var(size, Sort.NATURAL)
            case Kind.GROUP, "|" | "‖" if not any(inner.value == "cdot" for inner in atom.body[:1]):
                return t.Norm(self.expression(atom.body, atom), single_bars=atom.value == "|", span=span)
            case Kind.GROUP, _ if atom.value != "<" and any(inner.kind is Kind.COMMA for inner in atom.body):
                return self.opaque(TUPLE, atom.start, atom.end)
            case Kind.GROUP, "(" | "[" | "{" if atom.body and atom.body[0].value != "cdot":
                return self.expression(atom.body, atom)
        what = {
            "floor": "a rounding",
            "<": "angle brackets that hold no pair",
            "(]": "an interval",
            "[)": "an interval",
        }
        return self.opaque(what.get(atom.value, "a placeholder"), atom.start, atom.end)

    def _batch_size(self, atom: Scripted) -> str | None:
        batches = self.vocabulary.usage.batches
        return batches.get(resolve(atom, self.vocabulary, self.bound).name) if batches else None

    def scripted(self, base: Expr, start: int, last: Scripted, run: Run) -> Factor:
        """What runs from `start` to the atom `last`, with that atom's scripts."""
        is_norm = start == last.start and (last.is_(Kind.GROUP, "|", "‖", "<") or norms.is_weighted_pair(self, last))
        found = norms.marked(self, base, last) if is_norm else self._subscripted(base, last)
        if last.primes or not found:
            what = "a derivative" if last.primes else UNKNOWN if is_norm else "a coordinate"
            if not last.sup or not last.base_end or last.primes:
                return Factor(self.opaque(what, start, last.end), start, last.end)
            found = self.opaque(what, start, last.base_end)
        base = found
        power, transposed = without_transpose(last.sup or [])
        factor = self.raised(base, power, transposed, start, last, run)
        factor.bracket = last if last.is_(Kind.GROUP, "(", "[", "{") and start == last.start else None
        return factor

    def _subscripted(self, base: Expr, last: Scripted) -> Expr | None:
        if not last.sub:
            return base
        if self.vocabulary.looks(base) is Sort.VECTOR:
            return self.coordinate(base, last)
        is_positive_part = [x.value for x in last.sub] == ["+"] and self.vocabulary.looks(base) is Sort.REAL
        return t.Call("max", (base, t.ZERO)) if is_positive_part else None

    def coordinate(self, vector: Expr, owner: Scripted) -> Expr | None:
        """The one that the owner's subscript names, if that is an index."""
        letters = [atom for atom in owner.sub or () if atom.kind is Kind.NAME]
        is_counted = all(x.value in self.bound or (x.value, 0) in self.vocabulary.usage.indices for x in letters)
        is_point = any(self.vocabulary.leans((x.value, 0)) in t.ARRAYS for x in letters)
        index = self.index(owner.sub or [], owner) if letters and is_counted and not is_point else None
        self.relied.update(["coordinate"] * bool(index))
        return index and t.Inner(vector, basis_vector(self.vocabulary.basis, index))

    def raised(
        self, base: Expr, power: list[Scripted], transposed: bool, start: int, last: Scripted, run: Run
    ) -> Factor:
        if self.vocabulary.looks(base) is Sort.MATRIX and (transposed or is_plain_t(power)):
            is_a_step = isinstance(base, t.Add | t.Sub) and isinstance(base.left, t.Identity)
            if is_a_step and not transposed and self.vocabulary.is_a_count(power[0].value):
                what = "a power or a transpose"
                return Factor(self.opaque(what, start, last.end, Sort.MATRIX), start, last.end)
            inner = self.raised(base, power if transposed else [], False, start, last, run).expr
            return Factor(t.Operation("transpose", (inner,), span=self.span(start, last.end)), start, last.end)
        factor = Factor(base, start, last.end, is_row=transposed)
        if not power:
            return factor
        if all(atom.kind is Kind.OPERATOR for atom in power):
            return Factor(self.opaque("a marked expression", start, last.end), start, last.end)
        exponent, span = self.expression(power, last), self.span(start, last.end)
        _check_exponent(exponent, last)
        if exponent == t.TWO and self.vocabulary.is_loose and self.vocabulary.looks(base) is Sort.VECTOR:
            self.relied.add("one dimension")
            base = t.Norm(base, single_bars=True)
        is_root = isinstance(exponent, t.Div | t.Num) and exponent in (t.Div(t.ONE, t.TWO), t.Num(Fraction(1, 2)))
        is_root &= self.vocabulary.looks(base) is not Sort.MATRIX
        factor.expr = t.Call("sqrt", (base,), span=span) if is_root else t.Pow(base, exponent, span=span)
        if is_plain_t(power):
            shape = self.vocabulary.looks(base)
            if shape is Sort.VECTOR or (shape is None and run.has_factor):
                return Factor(base, start, last.end, is_row=True, as_power=None if shape else factor.expr)
        return factor


def _between_dots(terms: list[tuple[str, Expr, int]]) -> Expr | None:
    """An earlier term of the same form must be one step back, so that `a_0 + a_2 + …` is not misread."""
    (signs, (first, middle, last), _), earlier = zip(*terms[-3:], strict=True), terms[-4:-3]
    if not isinstance(middle, t.Opaque) or middle.what != "dots" or set(signs) != {"+"}:
        return None
    whole, longer = dots.filled(first, last), [dots.filled(term, last) for _, term, _ in earlier]
    return whole if whole and all(x is None or dots.is_one_longer(x, whole) for x in longer) else None


def _beyond(atoms: list[Scripted]) -> str:
    """What the atoms are, if they are no arithmetic."""
    for atom in atoms:
        if atom.is_(Kind.OPERATOR, "a choice of sign", "an operation on sets", "a remainder"):
            return "a congruence" if atom.spelt == r"\pmod" else atom.value
        if atom.kind in (Kind.COMMA, Kind.COMMENT):
            return "a list" if atom.kind is Kind.COMMA else "words"
        if atom.kind in SEPARATORS or atom.kind in (Kind.RELATION, Kind.BAR):
            return "a condition inside an expression"
    return ""


def _is_foreign(atom: Scripted) -> bool:
    return atom.kind is Kind.OPERATOR and atom.value not in _ARITHMETIC


def _is_whole(index: Expr) -> bool:
    match index:
        case t.Num():
            return index.value.denominator == 1
        case t.Var() | t.Uninterpreted():
            return True
    return isinstance(index, t.Add | t.Sub | t.Mul | t.Neg | t.Pow) and all(map(_is_whole, children(index)))  # type: ignore[arg-type]


def _height(atoms: list[Scripted]) -> int:
    """A bound on how many levels these atoms add to the tree: their terms and the longest product."""
    terms = longest = length = 0
    for atom in atoms:
        terms, length = (terms + 1, 0) if is_sign(atom) else (terms, length + (atom.kind in STARTS_OPERAND))
        longest = max(longest, length)
    return terms + longest + 1


def _unknown_operator(atom: Scripted) -> str:
    """What it is, if it acts on what follows: `d/dt`, or an operator with an accent."""
    if atom.kind is Kind.FRACTION and len(atom.body) == 1 and _is_derivative(atom):
        return "a derivative"
    is_accented = atom.is_(Kind.OPAQUE, ACCENTED) and len(atom.body) == 2 and atom.body[1].kind is Kind.WORD
    return "an operator with an accent" * is_accented


def _is_derivative(fraction: Scripted) -> bool:
    heads = [part[0].value for part in (fraction.body, fraction.second) if part]
    is_quotient = (
        len(fraction.second) == 2 and fraction.second[1].kind is Kind.NAME and not fraction.second[0].has_scripts
    )
    return is_quotient and heads in (["d", "d"], [r"\mathrm{d}"] * 2, ["partial"] * 2)


def _check_exponent(exponent: Expr, at: Scripted) -> None:
    if _size(exponent) > MAX_EXPONENT:
        raise Unreadable(f"this exponent is larger than the limit of {MAX_EXPONENT:,}", at.start, at.end)


def _size(expr: Expr) -> float:
    """A bound on the magnitude of a constant, saturating just past the limit; a symbol counts as 1."""
    match expr:
        case t.Num():
            size = float(expr.value)
        case t.Neg():
            size = _size(expr.arg)
        case t.Add() | t.Sub():
            size = _size(expr.left) + _size(expr.right)
        case t.Mul():
            size = _size(expr.left) * _size(expr.right)
        case t.Div():
            size = _size(expr.left)
        case t.Pow() if not isinstance(expr.exponent, t.Neg):
            size = _size(expr.base) ** min(_size(expr.exponent), 64)
        case _:
            size = 1
    return min(size, MAX_EXPONENT + 1)
