"""What one relation sign says, with the conditions of its chain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

from plsgd_sym.notation import binders, regions
from plsgd_sym.notation.brackets import HALF_OPEN
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.scripts import is_transpose
from plsgd_sym.notation.spellings import DEFINING, MATRIX_ORDERS, ORDERS, UNCLAIMED
from plsgd_sym.notation.statements import MAX_CONDITIONS, Chain, Side
from plsgd_sym.notation.tokens import Kind, Scripted, Unreadable, is_dots, split, walk
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import core, is_capital
from plsgd_sym.terms.tree import Expr, Prop, Sort
from plsgd_sym.terms.walk import Symbol, shifted, subtrees, symbol

_REAL_SPACES = tuple((Sort.REAL, op) for op in (None, ">", ">="))
_NAMES = {"in": "membership of a set that is not declared", "to": "a limit", "sim": "a distribution"}


@dataclass(frozen=True)
class Link:
    chain: Chain
    number: int

    @property
    def sign(self) -> Scripted:
        return self.chain.signs[self.number]

    @property
    def left(self) -> Side:
        return self.chain.sides[self.number]

    @property
    def right(self) -> Side:
        return self.chain.sides[self.number + 1]


@dataclass(frozen=True)
class Statement:
    """`a, b > 0` has two conclusions, and `x ∈ R^d` none."""

    conclusions: tuple[Prop, ...]
    premises: tuple[Prop, ...] = ()


def links(chain: Chain) -> list[Link]:
    return [Link(chain, number) for number in range(len(chain.signs))]


def letters(atoms: list[Scripted]) -> list[Scripted]:
    """The items of a list of single symbols; none if it is anything else."""
    items = split(atoms, Kind.COMMA)
    return [item[0] for item in items] if all(len(item) == 1 and item[0].kind is Kind.NAME for item in items) else []


def quantified(chain: Chain) -> list[Scripted]:
    """The letters that the chain's "for all" conditions bind."""
    found: list[Scripted] = []
    for condition in chain.conditions:
        if condition.sides and (condition.is_universal or not condition.signs):
            sides = condition.sides[1:] if len(condition.sides) == 3 else condition.sides
            # In `‖x − x_0‖ ≤ R` it is the point.
            measured = (x for group in sides[0].atoms if group.is_(Kind.GROUP, "‖") for x in group.body)
            measured = (x for x in measured if x.kind is Kind.NAME and not x.has_scripts)
            found += list(measured)[:1] or next(filter(None, (letters(side.atoms) for side in sides)), [])
    return found


def over_intervals(claimed: Sequence[Link]) -> frozenset[str]:
    """The letters that a condition lets range over an interval, and that index nothing in the statement."""
    found: set[str] = set()
    for chain in {link.chain for link in claimed}:
        scripts = (atom.sub or [] for side in chain.sides for atom in walk(side.atoms))
        indexing = {inner.value for script in scripts for inner in walk(script)}
        for condition in (x for x in chain.conditions if [sign.value for sign in x.signs] == ["in"]):
            members, values = (side.atoms for side in condition.sides)
            is_interval = len(values) == 1 and values[0].is_(Kind.GROUP, "(", "[", *HALF_OPEN)
            if (is_interval and len(split(values[0].body, Kind.COMMA)) == 2) or space_sort(values) in _REAL_SPACES:
                found |= {atom.value for atom in letters(members) if not atom.has_scripts} - indexing
    return frozenset(found)


def space_sort(atoms: list[Scripted]) -> tuple[Sort, t.Op | None] | None:
    """For `R^d`, `R`, `R_+` or `N`: the sort of its members, and how they compare with 0."""
    if len(atoms) != 1 or atoms[0].value not in (r"\mathbb{R}", r"\mathbb{N}"):
        return None
    [space] = atoms
    marks = "".join(atom.value for atom in (*(space.sub or ()), *(space.sup or ())))
    sort = Sort.REAL if space.value == r"\mathbb{R}" else Sort.NATURAL
    if marks in ("", "0") or (marks in ("+", ">=0") and sort is Sort.REAL):
        return sort, ">=" if marks and sort is Sort.REAL else None
    if marks in ("++", ">0", ">=1", "+") or (marks == "*" and sort is Sort.NATURAL):
        return sort, ">"
    return (Sort.VECTOR, None) if binders.is_space(space) else None


def is_whole_space(atoms: list[Scripted]) -> bool:
    return space_sort(atoms) in ((Sort.REAL, None), (Sort.VECTOR, None))


def is_claim(link: Link, parser: Parser, counts_all: bool) -> bool:
    """Prose uses `∈`, `≠` and `→` to introduce and to suppose, so they assert something only by themselves."""
    sign, left = link.sign.value, link.left.atoms
    if sign not in UNCLAIMED:
        return not _names_entries(link)
    if len(link.chain.signs) > 1:
        return False
    if sign == "to":
        is_arrow = link.chain.subject or space_sort(left) or space_sort(link.right.atoms)
        return not is_arrow and (counts_all or any(atom.has_scripts or atom.kind is Kind.GROUP for atom in left))
    is_typing = space_sort(link.right.atoms) is not None
    return counts_all and (sign == "!=" or (sign == "in" and not is_typing and not _is_introduced(link, parser)))


def _starts_with_a_row(side: Side) -> bool:
    """And has nothing but capitals after it."""
    return is_transpose(side.atoms[0].sup or []) and all(
        x.kind is Kind.NAME and is_capital(x.value) for x in side.atoms[1:]
    )


def _names_entries(link: Link) -> bool:
    """As `A = (a_{ij})` does."""
    left, right = link.left.atoms, link.right.atoms
    if len(left) != 1 or len(right) != 1 or not right[0].is_(Kind.GROUP, "(", "[") or len(right[0].body) != 1:
        return False
    entry = right[0].body[0]
    return len(entry.sub or ()) > 1 and core(entry.value).lower() == core(left[0].value).lower() and not left[0].sub


def _is_introduced(link: Link, parser: Parser) -> bool:
    """As by `g ∈ ∂f(x)`, `x ∈ argmin f` or `A ∈ R^{n×n}`."""
    return bool(letters(link.left.atoms)) and regions.region(parser, link.right.atoms) is None


class Relations:
    """Reads links with one parser, and each side only once."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        # What `k ∈ N` and `x ∈ R^d` say.
        self.sorts: dict[Symbol, Sort] = {}
        self._sides: dict[Side, list[Expr]] = {}
        # The range of the index that stands for any member of a list.
        self._listed: dict[Side, list[Prop]] = {}

    def statement(self, link: Link) -> Statement:
        conclusions = self._propositions(link)
        if link.chain.hedge:
            return Statement((self.opaque(link, link.chain.hedge),))
        premises = [
            premise
            for condition in link.chain.conditions[: MAX_CONDITIONS + 1]
            for premise in self._premises(condition)
        ]
        premises += dict.fromkeys(x for side in (link.left, link.right) for x in self._listed.get(side, ()))
        if max(len(premises), len(link.chain.conditions)) > MAX_CONDITIONS:
            return Statement((self.opaque(link, f"more than {MAX_CONDITIONS} conditions"),))
        return Statement(tuple(conclusions), tuple(premises))

    def opaque(self, link: Link, what: str) -> t.OpaqueProp:
        return self._opaque(link.left.start, link.right.end, what)

    def _opaque(self, start: int, end: int, what: str) -> t.OpaqueProp:
        return t.OpaqueProp(
            " ".join(self.parser.places.text[start:end].split()), what, span=self.parser.span(start, end)
        )

    def _premises(self, condition: Chain) -> list[Prop]:
        if not condition.sides:
            return [t.OpaqueProp("...", condition.hedge)]
        start, end = condition.sides[0].start, condition.sides[-1].end
        if condition.hedge or not (condition.signs or letters(condition.sides[0].atoms)):
            return [self._opaque(start, end, condition.hedge or "a condition that is no relation")]
        try:
            return [prop for link in links(condition) for prop in self._range(link) or self._propositions(link)]
        except Unreadable:
            return [self._opaque(start, end, "a condition that cannot be read")]

    def _items(self, side: Side) -> list[Expr]:
        if side.fault:
            raise side.fault
        if side not in self._sides:
            items = split(side.atoms, Kind.COMMA)
            is_list = (
                all(items)
                and not any(map(is_dots, items))
                and all(item[0].kind is not Kind.NUMBER for item in items[1:])
            )
            every = self._any_member(side, items)
            self._sides[side] = every or [self.parser.side(item) for item in (items if is_list else [side.atoms])]
        return self._sides[side]

    def _any_member(self, side: Side, items: list[list[Scripted]]) -> list[Expr]:
        """`a_1, …, a_n` as `a_i`."""
        if len(items) < 3 or not is_dots(items[-2]) or not all(len(x) == 1 and x[0].sub for x in (items[0], items[-1])):
            return []
        first, last = (self.parser.side(x) for x in (items[0], items[-1]))
        index = t.Var("j" if "i" in self.parser.places.text else "i", Sort.NATURAL)
        if not (isinstance(first, t.Var) and isinstance(last, t.Var) and symbol(first) == symbol(last)):
            return []
        between = (self.parser.side(x) for x in items[1:-2])
        steps = [shifted(x.index[0]) if isinstance(x, t.Var) and x.index else None for x in (first, *between)]
        is_dense = len(steps) == 1 or all(a and b and b[1] == a[1] + 1 for a, b in pairwise(steps))
        if len(last.index) != 1 or not is_dense:
            return []
        self._listed[side] = [t.Rel("<=", first.index[0], index), t.Rel("<=", index, last.index[0])]
        return [replace(last, index=(index,), span=None)]

    def _propositions(self, link: Link) -> list[Prop]:
        op = (dict.fromkeys(DEFINING, "=") | MATRIX_ORDERS).get(link.sign.value, link.sign.value)
        for side in (link.left, link.right):
            if side.fault:
                raise side.fault
            if not side.atoms:
                return [self.opaque(link, "a relation with only one side")]
        span = self.parser.span(link.left.start, link.right.end)
        if op in ORDERS:
            if any(atom.kind is Kind.COMMA for atom in link.right.atoms) and (bounds := self._range(link)):
                return bounds
            self.parser.equates_rows = op == "=" and all(map(_starts_with_a_row, (link.left, link.right)))
            lefts, rights = self._items(link.left), self._items(link.right)
            if len(rights) > 1 and (len(lefts) > 1 or op == "="):
                return [self.opaque(link, "a list")]
            if link.sign.value == "←" and lefts[0] in subtrees(rights[0]):
                return [self.opaque(link, "an assignment")]
            span = span if len(lefts) == len(rights) == 1 else None
            curved = link.sign.value in MATRIX_ORDERS
            if curved and all(self.parser.vocabulary.looks(x) is not Sort.MATRIX for x in (*lefts, *rights)):
                return [self.opaque(link, "an order between vectors")]
            return [t.Rel(cast(t.Op, op), a, b, of_matrices=curved, span=span) for a in lefts for b in rights]
        if op == "in" and (found := self._membership(link)) is not None:
            return found
        if op == "sim" and (values := binders.uniform_values(self.parser, link.right.atoms)):
            draws = self._items(link.left)
            if len(draws) == 1 and isinstance(draws[0], t.Var):
                return [t.Distributed(draws[0], *values, span=span)]
        return [self.opaque(link, _NAMES.get(op, op))]

    def _membership(self, link: Link) -> list[Prop] | None:
        parser, target = self.parser, link.right.atoms
        if inside := regions.region(parser, target):
            points = self._items(link.left)
            span = parser.span(link.left.start, link.right.end) if len(points) == 1 else None
            return [replace(inside(point), span=span) for point in points]
        if space := space_sort(target):
            sort, op = space
            members = self._items(link.left)
            self.sorts |= {symbol(member): sort for member in members if isinstance(member, t.Var)}
            return [t.Rel(op, member, t.ZERO) for member in members if op]
        ends = split(target[0].body, Kind.COMMA) if len(target) == 1 and not target[0].has_scripts else []
        if len(ends) != 2 or not target[0].is_(Kind.GROUP, "(", "[", *HALF_OPEN):
            return self._range(link) or None
        brackets = target[0].value
        bounds: list[Prop] = []
        for member in self._items(link.left):
            if ends[0] and ends[0][-1].value != "infinity":
                bounds.append(t.Rel("<" if brackets[0] == "(" else "<=", parser.expression(ends[0], target[0]), member))
            if ends[1] and ends[1][-1].value != "infinity":
                bounds.append(
                    t.Rel("<" if brackets[-1] in "()" else "<=", member, parser.expression(ends[1], target[0]))
                )
        return bounds

    def _range(self, link: Link) -> list[Prop]:
        """`t = 1, ..., T` or `i ∈ [m]` as bounds on a natural."""
        if link.sign.value not in ("=", "in") or not (found := binders.values(self.parser, link.right.atoms)):
            return []
        members = self._items(link.left)
        if not all(isinstance(member, t.Var) for member in members):
            return []
        self.sorts |= {symbol(member): Sort.NATURAL for member in members if isinstance(member, t.Var)}
        low, high = found
        return [
            *(t.Rel("<=", low, member) for member in members),
            *(t.Rel("<=", member, high) for member in members if high),
        ]
