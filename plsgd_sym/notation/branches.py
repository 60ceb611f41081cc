"""A `cases` environment as a term: by tests, or by the outcome of a coin."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import chain, count
from typing import TYPE_CHECKING

from plsgd_sym.notation.brackets import grouped
from plsgd_sym.notation.spellings import ORDERS
from plsgd_sym.notation.tokens import SEPARATORS, Kind, Scripted, Unreadable, split
from plsgd_sym.notation.vocabulary import Usage
from plsgd_sym.notation.words import may_limit
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_counter
from plsgd_sym.terms.names import as_word, spell, word_label
from plsgd_sym.terms.tree import Expr, Rel, Sort, Var
from plsgd_sym.terms.walk import Symbol, children, free, plus, shifted, symbol

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser

CHANCE = "a statement about probability"


def cases(parser: Parser, atom: Scripted) -> Expr | None:
    rows = _rows(atom)
    if len(rows) < 2 or not all(value for value, _ in rows):
        return None
    values = [parser.expression(grouped(value), atom) for value, _ in rows]
    if len(rows) == 2 and any(x.is_(Kind.HEDGE, CHANCE) for x in rows[0][1]):
        # Under a sum, each term may have a coin of its own.
        if parser.is_under_a_sum or not (chance := grouped([x for x in rows[0][1] if x.kind not in SEPARATORS])):
            return None
        return replace(tossed(parser, parser.expression(chance, atom), values), span=parser.span(atom.start, atom.end))
    if any(x.kind is Kind.HEDGE and "probability" in x.value for _, condition in rows for x in condition):
        return None
    tests = [test_of(parser, condition, atom) for _, condition in rows[:-1]]
    result = values[-1]
    for test, value in reversed(list(zip(tests, values, strict=False))):
        if test is None:
            return None
        result = t.Cases(test, value, result, span=parser.span(atom.start, atom.end))
    return result


def tossed(parser: Parser, chance: Expr, values: list[Expr]) -> t.Cases:
    """The first of two values with this probability, and else the second."""
    if isinstance(chance, t.Sub) and chance.left == t.ONE:
        chance, values = chance.right, values[::-1]
    return t.Cases(_coin(parser, chance, values), values[0], values[1])


def values_of(atom: Scripted) -> list[list[Scripted]]:
    try:
        return [grouped(value) for value, _ in _rows(atom)]
    except Unreadable:
        return []


def _rows(atom: Scripted) -> list[tuple[list[Scripted], list[Scripted]]]:
    return [_columns(row) for row in split(atom.second, Kind.ROW) if any(x.kind not in SEPARATORS for x in row)]


def _columns(row: list[Scripted]) -> tuple[list[Scripted], list[Scripted]]:
    start = next(n for n, x in enumerate(row) if x.kind not in SEPARATORS)
    ends = (Kind.GUARD, Kind.HEDGE, Kind.COMMENT)
    end = next((n for n, x in enumerate(row) if n > start and (x.kind in ends or x.is_(Kind.GAP, "&"))), len(row))
    value = row[start:end]
    while value and value[-1].kind in SEPARATORS:
        value = value[:-1]
    return value, row[end:]


def test_of(parser: Parser, condition: list[Scripted], owner: Scripted) -> Rel | None:
    """One that cannot be read is some test of the letters in it, which its words tell from others."""
    atoms = grouped([x for x in condition if x.kind not in SEPARATORS or x.kind is Kind.COMMA])
    atoms = atoms[:-1] if atoms and atoms[-1].kind is Kind.COMMA else atoms
    signs, sides = [x.value for x in atoms if x.kind is Kind.RELATION], split(atoms, Kind.RELATION)
    is_plain = len(signs) == 1 and signs[0] in ORDERS and all(sides) and not any("mod" in x.spelt for x in atoms)
    # Words or a quantifier within it are part of the test.
    is_plain &= not any(x.kind is Kind.GUARD and atoms[0].start < x.start for x in condition if atoms)
    if is_plain and not any(x.is_(Kind.GUARD, "words") or may_limit(x) for x in condition):
        return Rel(signs[0], *(parser.expression(side, owner) for side in sides))  # type: ignore[arg-type]
    with parser.reading(atoms):
        unknown = parser.opaque("a test", atoms[0].start, atoms[-1].end) if atoms else None
    if not isinstance(unknown, t.Uninterpreted):
        return None
    said = " ".join(parser.places.text[x.start : x.end] for x in condition if x.kind in SEPARATORS)
    words = " ".join(x for x in re.findall(r"(?<![\\A-Za-z])[A-Za-z]+", said) if x != "if")
    return Rel("=", replace(unknown, template=unknown.template + rf"\text{{ {words}}}" * bool(words)), t.ONE)


def _coin(parser: Parser, chance: Expr, values: list[Expr]) -> Rel:
    """It is tossed with the samples that its branches use."""
    terms = sorted((x for value in values for x in free(value) if x.index), key=repr)
    samples = [x for fn in terms if isinstance(fn, t.Fn) for x in fn.index if isinstance(x, Var) and x.index]
    forms = (shifted(_natural(x.index[0])) for x in (*samples, *terms) if isinstance(x, Var))
    counting = parser.vocabulary.usage.steps
    leads = [(n < len(samples), *form) for n, form in enumerate(forms) if form and form[0] and form[0].name in counting]
    steps = [plus(letter, shift * is_sample) for is_sample, letter, shift in leads if letter]
    coin = Var(_coin_name(parser.vocabulary.usage, chance, None), Sort.NATURAL, tuple(steps[:1]))
    parser.coins[coin] = chance
    return Rel("=", coin, t.ONE)


def own_coin(coin: Var, chance: Expr, target: Var | t.Fn, usage: Usage, is_apart: bool) -> Var:
    """The one that a rule for `target` tosses: anew at each step, and if they are `is_apart`, for each worker."""
    first, *others = (*target.index, t.ZERO)
    letter, _ = shifted(first) or (None, 0)
    step = coin.index or ((letter,) if letter else ())
    workers = (x for x in others if is_apart and step and is_counter(x))
    return Var(_coin_name(usage, chance, symbol(target)), Sort.NATURAL, (*step, *workers))


def _coin_name(usage: Usage, chance: Expr, owner: Symbol | None) -> str:
    """A claim, which defines nothing, restates the first rule that has its probability."""
    odds, letter = _without_indices(chance), next((x.name for x in sorted(free(chance), key=repr)), "")
    fitting = (name for name, (p, x) in usage.coins.items() if p == odds and (owner is None or x in (owner, None)))
    # The letter is part of a word, so that the name reads back as it is printed.
    names = (spell("c", 0, word_label(f"coin{as_word(letter)}{n if n > 1 else ''}")) for n in count(1))
    name = next(chain(fitting, (x for x in names if x not in usage.coins)))
    usage.coins[name] = odds, owner or usage.coins.get(name, (odds, None))[1]
    return name


def _without_indices(chance: t.Node) -> object:
    if isinstance(chance, Var):
        return symbol(chance)
    return (type(chance), *map(_without_indices, children(chance))) if children(chance) else chance


def _natural(index: Expr) -> Expr:
    if isinstance(index, Var):
        return Var(index.name, Sort.NATURAL, index.index)
    return type(index)(_natural(index.left), index.right) if isinstance(index, t.Add | t.Sub) else index
