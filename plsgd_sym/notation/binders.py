"""Sums, products, minima and infima: their limits, and how far they reach."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, Literal, NamedTuple

from plsgd_sym.notation import branches
from plsgd_sym.notation.elisions import draw_of
from plsgd_sym.notation.lexer import lex
from plsgd_sym.notation.runs import Ambiguity, Factor, Run, is_sign
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.tokens import Kind, Scripted, is_dots, split, walk
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import as_word, core, spell, word_label
from plsgd_sym.terms.tree import Expr, Sort
from plsgd_sym.terms.walk import children, free, replaced, without_spans

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser

# Of a sum such as that over `i < j`, which may run over one letter or both, from 0 or from 1.
GUESSED_LIMITS = "guessed limits"
_BINDERS = ("sum", "prod", "min", "max", "inf", "a supremum")


class Limits(NamedTuple):
    letter: Scripted
    low: Expr
    high: Expr
    # The test that a term must pass, as in a sum over a set.
    among: list[Scripted] | None = None


def over_range(parser: Parser, op: Literal["sum", "prod", "min", "max"], atom: Scripted, run: Run) -> Factor | None:
    """None if the limits are no finite range of naturals."""
    if op == "sum" and (batch := _over_batch(parser, atom, run)):
        return batch
    if op == "sum" and (nested := _one_by_one(atom)):
        return over_range(
            parser, op, nested[0], Run([*nested[1:], *run.take_until(_reach_of_all(parser, nested, run))])
        )
    if not atom.sup and all(_letter(x) for x in split(atom.sub or [], Kind.RELATION)) and len(atom.sub or ()) == 3:
        parser.relied.add(GUESSED_LIMITS)
    if op == "sum" and (pairs := _over_pairs(parser, atom, run)):
        return pairs
    found = limits(parser, atom) or _usual_limits(parser, op, atom)
    if not found or (found.among and op in ("min", "max")):
        return None
    letter, name = found.letter, spell(found.letter.value, found.letter.primes)
    with parser.binding(name, Sort.NATURAL):
        body = parser.expression(run.take_until(_reach(parser, atom, letter.value, run)), atom)
        if found.among:
            if not (test := branches.test_of(parser, found.among, atom)):
                return None
            body = t.Mul(t.Cases(test, t.ONE, t.ZERO), body) if op == "sum" else t.Cases(test, body, t.ONE)
    var = t.Var(name, Sort.NATURAL, span=parser.span(letter.start, letter.end))
    return Factor(
        t.Big(op, var, found.low, found.high, body, span=parser.span(atom.start, run.end)), atom.start, run.end
    )


def _over_pairs(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    """`Σ_{i ≠ j}` and `Σ_{i < j}` run over both letters, unless j has a meaning already. `Σ_{j ≠ i}` runs over one."""
    first, sign, second = atom.sub if atom.sub and len(atom.sub) == 3 and not atom.sup else (atom, atom, atom)
    if not (_letter([first]) and _letter([second]) and sign.value in ("!=", "<") and first.value < second.value):
        return None
    end, vocabulary = max(_reach(parser, atom, x.value, run) for x in (first, second)), parser.vocabulary
    before = takewhile(lambda x: not x.is_(Kind.WORD, "sum"), lex(parser.places.text, 0, atom.start))
    is_known = (
        second.value in parser.bound or second.value in vocabulary.usage.steps or _mentions([*before], second.value)
    )
    scripts = ([x.value for x in term.sub or ()] for term in walk(run.atoms[run.position : end]))
    if is_known or (second.value, 0) in vocabulary.declared or [second.value] not in scripts:
        return None
    parser.relied.add("usual range")
    low, high = usual_range(parser, first) or usual_range(parser, second) or _some_range(parser, first)
    inner, outer = (t.Var(x.value, Sort.NATURAL) for x in (first, second))
    with parser.binding(first.value, Sort.NATURAL), parser.binding(second.value, Sort.NATURAL):
        body = parser.expression(run.take_until(end), atom)
    if sign.value == "!=":
        row = t.Big("sum", inner, low, high, t.Mul(t.Cases(t.Rel("!=", inner, outer), t.ONE, t.ZERO), body))
    else:
        row = t.Big("sum", inner, low, _plus(outer, -1), body)
    return Factor(t.Big("sum", outer, low, high, row, span=parser.span(atom.start, run.end)), atom.start, run.end)


def _one_by_one(atom: Scripted) -> list[Scripted]:
    """`Σ_{i,j=1}^n` as one sign for each letter."""
    names, *rest = split(atom.sub or [], Kind.RELATION)
    letters = split(names, Kind.COMMA)
    limit = (atom.sub or [])[len(names) :]
    is_list = len(letters) > 1 and all(map(_letter, letters)) and len(rest) <= 1
    return [replace(atom, sub=[*letter, *limit]) for letter in letters] if is_list else []


def _reach_of_all(parser: Parser, signs: list[Scripted], run: Run) -> int:
    return max(_reach(parser, sign, sign.sub[0].value, run) for sign in signs if sign.sub)


def _over_batch(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    """A sum over a set of independent draws has one term for each of them."""
    letter, sign, members = atom.sub if atom.sub and len(atom.sub) == 3 else (atom, atom, atom)
    named = resolve(members, parser.vocabulary, parser.bound)
    if sign.value != "in" or not (size := parser.vocabulary.usage.batches.get(named.name)):
        return None
    step = parser.index(script, members) if (script := members.sub or members.sup) else None
    var = t.Var(letter.value, Sort.NATURAL)
    with parser.binding(letter.value, Sort.NATURAL):
        body = parser.expression(run.take_until(_reach(parser, atom, letter.value, run)), atom)
    draw = t.Var(draw_of(named.name), Sort.NATURAL, (step, var) if step else (var,))
    parser.relied.add("batch")
    total = t.Big("sum", var, t.ONE, t.Var(size, Sort.NATURAL), replaced(body, var, draw))
    return Factor(replace(total, span=parser.span(atom.start, run.end)), atom.start, run.end)


def over_space(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    """`inf_x ...`; None unless x runs over all vectors."""
    sides = split(atom.sub or [], Kind.RELATION)
    is_whole = len(sides) == 1 or (len(sides) == 2 and len(sides[1]) == 1 and is_space(sides[1][0]))
    letter = _letter(sides[0])
    if not letter or not is_whole or atom.sup or letter.value in parser.vocabulary.usage.steps:
        return None
    if len(sides) == 1 and parser.vocabulary.leans((letter.value, 0)) is Sort.REAL:
        return None
    if any(
        letter.value == inner.value
        for other in walk(run.atoms[run.position :])
        for inner in other.sub or ()
        if other.kind is Kind.NAME
    ):
        return None
    with parser.binding(letter.value, Sort.VECTOR):
        body = parser.expression(run.take_until(_reach(parser, atom, letter.value, run)), atom)
    var, span = (
        t.Var(letter.value, Sort.VECTOR, span=parser.span(letter.start, letter.end)),
        parser.span(atom.start, run.end),
    )
    if isinstance(body, t.Apply) and body.arg == var:
        return Factor(t.Inf(body.fn, span=span), atom.start, run.end)
    return Factor(t.InfOver(var, body, span=span), atom.start, run.end)


def is_space(atom: Scripted) -> bool:
    """`R^d`."""
    is_power = [x.value not in ("+", "-") for x in atom.sup or ()] in ([True], [True, False, True])
    return atom.value in (r"\mathbb{R}", r"\mathbf{R}") and is_power and not atom.sub


def values(parser: Parser, atoms: list[Scripted]) -> tuple[Expr, Expr | None] | None:
    """The ends of `[m]`, `{1, ..., m}` or `0, 1, ...`."""
    if len(atoms) == 1 and atoms[0].kind is Kind.GROUP and not atoms[0].has_scripts:
        group, atoms = atoms[0], atoms[0].body
        if group.value == "[" and len(split(atoms, Kind.COMMA)) == 1:
            return (t.ONE, high) if (high := parser.index(atoms, group)) else None
        if group.value not in ("{", "floor"):
            return None
    items = [item for stretch in split(atoms, Kind.COMMA) for item in _around_dots(stretch)]
    dots = next((n for n, item in enumerate(items) if is_dots(item)), len(items))
    if not all(items) or dots == 0 or len(items) > dots + 2 or len(items) < 2:
        return None
    listed = [parser.index(item, item[0]) for item in (*items[:dots], *items[dots + 1 :])]
    if not (low := listed[0]) or not all(listed) or any(listed[n] != _plus(low, n) for n in range(1, dots)):
        return None
    if isinstance(last := listed[-1], t.Mul) and free(low) and low in children(last):
        # It goes up in multiples.
        return None
    return low, None if dots == len(items) - 1 else listed[-1]


def is_uniform(atoms: list[Scripted]) -> bool:
    return len(atoms) == 2 and (atoms[0].is_(Kind.WORD, "Unif") or core(atoms[0].value) == "U")


def uniform_values(parser: Parser, atoms: list[Scripted]) -> tuple[Expr, Expr] | None:
    """The ends of `Unif{1, ..., m}`, `U([m])` and the like."""
    is_an_interval = len(atoms) == 2 and atoms[1].value == "(" and len(split(atoms[1].body, Kind.COMMA)) == 2
    if not is_uniform(atoms) or (is_an_interval and not any(is_dots([x]) for x in atoms[1].body)):
        return None
    low, high = values(parser, atoms[1].body if atoms[1].value == "(" else atoms[1:]) or (None, None)
    return (low, high) if low and high else None


def _around_dots(atoms: list[Scripted]) -> list[list[Scripted]]:
    """The commas beside dots are often left out."""
    for position in range(len(atoms)):
        if is_dots(atoms[position : position + 1]):
            return [part for part in (atoms[:position], [atoms[position]], atoms[position + 1 :]) if part]
    return [atoms]


def _plus(expr: Expr, amount: int) -> Expr:
    if isinstance(expr, t.Num) and expr.value + amount >= 0:
        return t.Num(expr.value + amount)
    return t.Add(expr, t.number(amount)) if amount > 0 else t.Sub(expr, t.number(-amount))


def _letter(atoms: list[Scripted]) -> Scripted | None:
    is_letter = len(atoms) == 1 and atoms[0].kind is Kind.NAME and atoms[0].sub is None and atoms[0].sup is None
    return atoms[0] if is_letter else None


def limits(parser: Parser, atom: Scripted) -> Limits | None:
    if len(parts := split(atom.sub or [], Kind.COMMA)) == 2 and any(x.value == "!=" for x in parts[1]):
        found = limits(parser, replace(atom, sub=parts[0]))
        return found and found._replace(among=parts[1])
    sides = split(atom.sub or [], Kind.RELATION)
    signs = [inner.value for inner in atom.sub or () if inner.kind is Kind.RELATION]
    if not signs or not all(sides) or not (letter := _letter(sides[len(sides) > 2])):
        return None
    low: Expr | None = None
    high: Expr | None = None
    if signs == ["="] and atom.sup:
        top = split(atom.sup, Kind.RELATION)
        if len(top) == 1 or [inner.value for inner in atom.sup[:2]] == [letter.value, "="]:
            low, high = parser.index(sides[1], atom), parser.index(top[-1], atom)
    elif signs in (["="], ["in"]) and not atom.sup:
        low, high = values(parser, sides[1]) or (None, None)
    elif len(signs) <= 2 and set(signs) <= {"<=", "<"} and not atom.sup:
        low, high = parser.index(sides[0], atom) if len(signs) == 2 else t.ZERO, parser.index(sides[-1], atom)
        if len(signs) == 1:
            parser.relied.add("from zero")
        low = _plus(low, 1) if low and len(signs) == 2 and signs[0] == "<" else low
        high = _plus(high, -1) if high and signs[-1] == "<" else high
    elif signs in ([">"], [">="]) and not atom.sup and (usual := _range_of_members(parser, letter)):
        parser.relied.add("usual range")
        # From a numeral on, it may be a series.
        is_series = sides[1][0].kind is Kind.NUMBER and not parser.vocabulary.is_loose
        low, high = parser.index(sides[1], atom), None if is_series else usual[1]
        low = _plus(low, 1) if low and signs == [">"] else low
    return Limits(letter, low, high) if low and high else None


def usual_range(parser: Parser, letter: Scripted) -> tuple[Expr, Expr] | None:
    """Over which the document mostly sums this letter."""
    usual = parser.vocabulary.usage.ranges.get(letter.value)
    found = usual and limits(parser, usual)
    return (without_spans(found.low), without_spans(found.high)) if found else None


def _some_range(parser: Parser, letter: Scripted) -> tuple[Expr, Expr]:
    """Steps count from 0, and members from 1."""
    usage = parser.vocabulary.usage
    count = spell("N", 0, word_label("all" + as_word(usage.counts.get(letter.value, letter.value))))
    return t.ZERO if letter.value in usage.steps else t.ONE, t.Var(count, Sort.NATURAL)


def _range_of_members(parser: Parser, letter: Scripted) -> tuple[Expr, Expr] | None:
    """Unlike a sum over the steps from some one on, which has no end."""
    return None if letter.value in parser.vocabulary.usage.steps else usual_range(parser, letter)


def _usual_limits(parser: Parser, op: str, atom: Scripted) -> Limits | None:
    """For `Σ_i`, `Σ_{i ∈ S}` and `Σ_{j ≠ i}`: those that the letter has elsewhere, or else from 1 to some number."""
    sides = split(atom.sub or [], Kind.RELATION)
    letter, signs = _letter(sides[0]), [inner.value for inner in atom.sub or () if inner.kind is Kind.RELATION]
    usage = parser.vocabulary.usage
    if not letter or signs not in ([], ["in"], ["!="]) or (signs and op != "sum") or (atom.sup and signs):
        return None
    if op != "sum" and op != "prod" and letter.value not in usage.ranges:
        return None
    parser.relied.add("usual range")
    usual = usual_range(parser, letter) if signs != ["in"] else None
    if not usual and signs == ["!="] and (other := _letter(sides[1])):
        usual = usual_range(parser, other)
    low, high = usual or _some_range(parser, letter)
    top = parser.index(atom.sup, atom) if atom.sup else high
    return Limits(letter, low, top, atom.sub if signs else None) if top else None


def unknown_reach(atom: Scripted, run: Run) -> int:
    """Of an operator that is not understood: its term, and the later ones that have a letter from its scripts."""
    atoms, ends = run.atoms, run.term_ends()
    heads = [atom, *(x for x in atoms[run.position : run.position + 1] if x.kind is Kind.WORD)]
    letters = {x.value for head in heads for x in split(head.sub or [], Kind.RELATION)[0] if x.kind is Kind.NAME}
    if atom.value == "an integral":
        return next((end for end in ends if any(core(x.value) == "d" for x in atoms[run.position : end])), ends[-1])
    terms = zip([run.position, *ends], ends, strict=False)
    own = takewhile(
        lambda term: term[0] == run.position or not any(x.value == atom.value for x in atoms[slice(*term)]), terms
    )
    return max([ends[0], *(end for start, end in own if any(_mentions(atoms[start:end], x) for x in letters))])


def _reach(parser: Parser, atom: Scripted, letter: str, run: Run) -> int:
    """Where the body ends. It holds every term in which the letter is free, and a sum may hold more."""
    atoms, ends = run.atoms, run.term_ends()
    terms = [atoms[start:end] for start, end in zip([run.position, *ends], ends, strict=False)]
    # The letter is another's from the next sign that binds it.
    own = next((n for n, term in enumerate(terms) if n and any(_binds(inner, letter) for inner in term)), len(terms))
    needed = max((n for n in range(own) if _mentions(terms[n], letter)), default=0)
    if atom.value != "sum":
        return _product_reach(parser, atom, letter, run, ends[0]) if not needed else ends[needed]
    if not terms[0] or (not needed and _is_bracketed(terms[0][-1])):
        return ends[0]
    if (letter, 0) in parser.vocabulary.draws:
        # Beyond the sum, the letter would still mean something.
        needed = 0
    last = next((n for n in range(needed + 1, own) if any(inner.is_(Kind.WORD, "sum") for inner in terms[n])), own)
    if last == needed + 1:
        return ends[needed]
    site = Ambiguity(
        last - needed, atom.start, atoms[ends[last - 1] - 1].end, "put the sum, or all that it sums, in brackets"
    )
    pick = parser.choose("+" + parser.places.text[atoms[ends[needed]].start : site.end], site)
    has_factor = run.position > 1 and not is_sign(atoms[run.position - 2])
    if pick < 2 and not has_factor and _is_a_gap(terms[needed], terms[needed + 1]):
        pick = 1 - pick
    return ends[needed + pick]


def _is_a_gap(term: list[Scripted], following: list[Scripted]) -> bool:
    """As `f(x_t) − f(u)` and `f(x_t) − f^*` are: one quantity, whose sum is a regret."""
    is_value = len(term) == 2 and term[0].kind is Kind.NAME and term[1].is_(Kind.GROUP, "(")
    return is_value and len(following) in (2, 3) and following[0].value == "-" and following[1].value == term[0].value


def _product_reach(parser: Parser, atom: Scripted, letter: str, run: Run, end: int) -> int:
    """A product or minimum ends with the last factor that has its letter, unless the rest may belong to it."""
    atoms = run.atoms
    needed = max((n + 1 for n in range(run.position, end) if _mentions(atoms[n : n + 1], letter)), default=end)
    # A function keeps its argument, and a row its vector.
    if needed < end and atoms[needed - 1].kind in (Kind.NAME, Kind.WORD) and atoms[needed].kind is Kind.GROUP:
        needed += 1
    rebinder = next((n for n in range(run.position + 1, needed) if _binds(atoms[n], letter)), None)
    if rebinder is not None:
        return rebinder - (atoms[rebinder - 1].kind is Kind.OPERATOR)
    is_row = needed > run.position and any(inner.value in ("top", "T") for inner in atoms[needed - 1].sup or ())
    if needed >= end or is_row:
        return end
    if atom.value != "prod" or _is_bracketed(atoms[needed - 1]):
        return needed
    site = Ambiguity(2, atom.start, atoms[end - 1].end, "put the product, or all that it multiplies, in brackets")
    return (needed, end)[parser.choose("*" + parser.places.text[site.start : site.end], site)]


def _is_bracketed(atom: Scripted) -> bool:
    return atom.is_(Kind.GROUP, "(", "[", "{") and not atom.sup and (atom.value != "(" or _is_compound(atom))


def _is_compound(group: Scripted) -> bool:
    return any(map(is_sign, group.body))


def _binds(atom: Scripted, letter: str) -> bool:
    if not atom.is_(Kind.WORD, *_BINDERS) or not atom.sub:
        return False
    sides = split(atom.sub, Kind.RELATION)
    return [inner.value for inner in sides[len(sides) > 2]] == [letter]


def _mentions(atoms: list[Scripted], letter: str) -> bool:
    for atom in atoms:
        if _binds(atom, letter):
            return False
        if atom.kind is Kind.NAME and atom.value == letter and not atom.sub:
            return True
        if any(_mentions(part, letter) for part in (atom.body, atom.second, atom.sub, atom.sup) if part):
            return True
    return False
