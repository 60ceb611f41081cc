"""A formula as a word of its sentence: the function, point or number that it names, and its relations."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from plsgd_sym.argument import assertions, tuning
from plsgd_sym.argument.assertions import Place
from plsgd_sym.argument.claims import Claim, Mention
from plsgd_sym.argument.prose.stance import Form
from plsgd_sym.notation import calls
from plsgd_sym.notation.directives.definitions import oriented
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.readings import Readings
from plsgd_sym.notation.relations import Link, letters, links
from plsgd_sym.notation.scope import ParsingScope
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.tokens import Kind, Scripted, Unreadable, is_dots, split
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters, is_opaque, relation
from plsgd_sym.terms.tree import Expr, Fn, Sort, Var
from plsgd_sym.terms.walk import Symbol, free, is_scalar, is_vector, size, symbol, symbols

# What stands for a formula in the text of its sentence.
FUNCTION, GRADIENT, NUMBER, POINT, OTHER = "ⒻⒼⓈⓋⓍ"
_MEMBER = Var("i", Sort.NATURAL)


@dataclass(eq=False)
class Occurrence:
    place: Place
    # The directives in force.
    scope: ParsingScope
    claims: dict[Link, Claim] = field(default_factory=dict)
    mention: Mention | None = None
    # The one claim that stands for a formula which could not be cut into relations.
    refusal: Claim | None = None
    is_skipped: bool = False
    readings: Readings | None = None
    _assumed: set[Link] = field(default_factory=set)

    def read(self, claimed: list[Link], assumed: set[Link] | None = None) -> None:
        self._assumed = self._assumed if assumed is None else assumed
        found, self.readings = assertions.claims(self.place, claimed, self._assumed, self.scope)
        self.claims = dict(zip(claimed, found, strict=True))

    def parser(self) -> Parser:
        return Parser(self.place.cut.places, self.scope.vocabulary)

    @property
    def all_claims(self) -> list[Claim]:
        return [self.refusal] if self.refusal else list(self.claims.values())

    @cached_property
    def links(self) -> list[Link]:
        """With those that introduce and assert nothing, such as `x ∈ C` in passing."""
        chains = () if self.is_skipped or self.refusal else self.place.cut.chains
        return [link for chain in chains if not chain.is_premise for link in links(chain)]

    @cached_property
    def form(self) -> Form:
        if not self.links:
            return Form.TERM
        return Form.SIMPLE if all(map(self._is_simple, self.links)) else Form.RELATION

    def _is_simple(self, link: Link) -> bool:
        claim = self.claims.get(link)
        if not claim or (link.chain.signs and oriented(Link(link.chain, 0))) or link.sign.value in ("in", "sim"):
            return True
        rel = relation(claim.readings[0]) if claim.readings else None
        if not rel:
            return len(link.left.atoms) == 1 or bool(letters(link.left.atoms))
        if isinstance(rel.left, Var) and rel.left.sort is Sort.MATRIX and not free(rel.right):
            return True
        is_recursion = (
            any(key[1] for key in symbols(rel.left) & symbols(rel.right)) and size(rel) > tuning.LARGEST_CONDITION
        )
        return is_about_parameters(rel) and not is_recursion

    @cached_property
    def head(self) -> list[Scripted]:
        chains = self.place.cut.chains
        return (chains[-1].subject or chains[0].sides[0].atoms) if chains and chains[0].sides else []

    @property
    def subjects(self) -> list[Symbol]:
        """The symbols that it lists before any sign."""
        return [resolve(atom, self.scope.vocabulary, {}).symbol for atom in letters(self.head)]

    @property
    def symbols(self) -> frozenset[Symbol]:
        trees = (*(x for claim in self.claims.values() for x in claim.readings[:1]), *filter(None, [self.value]))
        return frozenset([*self.subjects, *self.paired]).union(*map(symbols, trees))

    @property
    def paired(self) -> list[Symbol]:
        """The symbols of `(x^*, y^*)`."""
        is_tuple = len(self.head) == 1 and self.head[0].is_(Kind.GROUP, "(")
        items = letters(self.head[0].body) if is_tuple else []
        is_optimal = len(items) > 1 and all(x.has_scripts for x in items)
        return [resolve(atom, self.scope.vocabulary, {}).symbol for atom in items if is_optimal]

    @property
    def lists_a_negative(self) -> bool:
        """As `y ∈ {−1, 1}` and `y = ±1` do."""
        if any(x.right.atoms[:1] and x.right.atoms[0].is_(Kind.OPERATOR, "a choice of sign") for x in self.links):
            return True
        sets = (x.right.atoms[0] for x in self.links if x.sign.value == "in" and len(x.right.atoms) == 1)
        return any(x.body[0].is_(Kind.OPERATOR, "-", "pm") for x in sets if x.kind is Kind.GROUP and x.body)

    @property
    def builds_a_set(self) -> bool:
        """As `C = {x : …}` does."""
        sides = (x.right.atoms for x in self.links if x.sign.value in ("=", *DEFINING))
        return any(len(atoms) == 1 and atoms[0].is_(Kind.GROUP, "{") for atoms in sides)

    @cached_property
    def functions(self) -> list[Fn]:
        """Named by `f`, `f, g`, `f_1, …, f_n`, `f(·, z)`, `f : X → R`, `f(x) = …` or `∇f`."""
        items = split(self.head[self._is_gradient :], Kind.COMMA)
        is_family = any(map(is_dots, items))
        named = [self._function(item) for item in (items[-1:] if is_family else items)]
        return [_family(fn) if is_family else fn for fn in named if fn] if all(named) else []

    @cached_property
    def difference_of_functions(self) -> tuple[Fn, str, Expr, Fn] | None:
        """For `Lh − f` or `f − μh`: f, its class, the constant and h."""
        atoms = self.head
        minus = [n for n, atom in enumerate(atoms) if atom.value == "-"]
        if len(atoms) != 4 or minus not in ([1], [2]):
            return None
        (scale, reference), fn = (atoms[:2], atoms[3]) if minus == [2] else (atoms[2:], atoms[0])
        own, other = self._function([fn]), self._function([reference])
        constant = Var(resolve(scale, self.scope.vocabulary, {}).name, Sort.REAL)
        is_plain = scale.kind is Kind.NAME and not scale.has_scripts
        return (
            (own, "smooth" if minus == [2] else "strongly convex", constant, other)
            if own and other and is_plain
            else None
        )

    @property
    def _is_gradient(self) -> bool:
        return bool(self.head) and self.head[0].is_(Kind.WORD, "nabla")

    def _function(self, atoms: list[Scripted]) -> Fn | None:
        vocabulary = self.scope.vocabulary
        if not atoms or atoms[0].kind is not Kind.NAME or len(atoms) > 2 or not all(x.value == "(" for x in atoms[1:]):
            return None
        parser, named = Parser(self.place.cut.places, vocabulary), resolve(atoms[0], vocabulary, {})
        arguments = split(atoms[1].body, Kind.COMMA)[1:] if len(atoms) == 2 else []
        usage, key = vocabulary.usage, named.symbol
        is_function = vocabulary.is_function(key) or (key in usage.called and key not in usage.bare)
        if named.power or not (is_function or len(atoms) == 2 or (named.name, 1) in usage.functions):
            return None
        try:
            fn = calls.function(parser, atoms[0], named)
            others = tuple(parser.expression(item, atoms[1]) for item in arguments)
        except Unreadable:
            return None
        if not fn or not all(isinstance(x, Var) for x in others):
            return None
        index = [_letter(x, Sort.NATURAL) for x in fn.index]
        index += [
            _letter(x, vocabulary.leans(resolve(a[0], vocabulary, {}).symbol) or Sort.VECTOR)
            for x, a in zip(others, arguments, strict=True)
        ]
        return replace(fn, index=tuple(index), separators="," * len(others))

    @cached_property
    def value(self) -> Expr | None:
        """The term itself, or the symbol that `L > 0` or `x ∈ C` brings in."""
        if (ends := self.listed_terms) and ends[1].sort is Sort.VECTOR:
            # What is said of a list is said of any member.
            letters = (_MEMBER if a != b else b for a, b in zip(ends[0].index, ends[1].index, strict=True))
            return replace(ends[1], index=tuple(letters))
        if self.mention:
            return None if is_opaque(self.mention.expr) else self.mention.expr
        sides = [side.atoms for chain in self.place.cut.chains[:1] for side in chain.sides]
        for atoms in sides:
            is_alone = len(atoms) == 1 or (len(atoms) == 2 and atoms[1].value == "-")
            if is_alone and atoms[0].kind is Kind.NAME and (var := self._variable(atoms[0])):
                is_squared = [x.value for x in resolve(atoms[0], self.scope.vocabulary, {}).power] == ["2"]
                return t.Pow(var, t.TWO) if is_squared else var
        return None

    def _variable(self, atom: Scripted) -> Var | None:
        vocabulary = self.scope.vocabulary
        named = resolve(atom, vocabulary, {})
        try:
            var = calls.variable(Parser(self.place.cut.places, vocabulary), atom, named)
        except Unreadable:
            return None
        if not isinstance(var, Var):
            return None
        index = tuple(_letter(x, Sort.NATURAL) if isinstance(x, Var) else x for x in var.index)
        return replace(var, sort=vocabulary.leans(named.symbol) or Sort.REAL, index=index)

    @cached_property
    def listed(self) -> list[Scripted]:
        """The first and the last of `a_1, …, a_n`."""
        atoms = [x for chain in self.place.cut.chains for side in chain.sides for x in side.atoms] * (not self.links)
        ends = [x for x in (*atoms[:1], *atoms[-1:]) if x.kind is Kind.NAME and x.has_scripts]
        is_run = len(ends) == 2 and ends[0].value == ends[1].value and any(x.value == "dots" for x in atoms)
        return ends if is_run else []

    @cached_property
    def listed_terms(self) -> tuple[Var, Var] | None:
        first, last = map(self._variable, self.listed) if self.listed else (None, None)
        if not first or not last:
            return None
        # A raised numeral looks like a power until it is compared with the last term.
        is_short = len(first.index) + 1 == len(last.index) and last.style != "_"
        power = resolve(self.listed[0], self.scope.vocabulary, {}).power
        if is_short and len(power) == 1 and power[0].value.isdigit():
            first = replace(last, index=(*first.index, t.number(int(power[0].value))))
        return (first, last) if symbol(first) == symbol(last) else None

    @cached_property
    def mark(self) -> str:
        if self.functions:
            return GRADIENT if self._is_gradient else FUNCTION
        if self.value and is_scalar(self.value) and is_about_parameters(self.value):
            return NUMBER
        return POINT if self.value and is_vector(self.value) else OTHER


def _letter(index: Expr, sort: Sort) -> Expr:
    """`f_{i_k}` stands for its family."""
    return Var(index.name, sort) if isinstance(index, Var) else index


def _family(last: Fn) -> Fn:
    return replace(last, index=(Var("i", Sort.NATURAL),) * len(last.index[:1]))
