"""Expectations: how far they reach, and what they are given."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from plsgd_sym.notation import binders, branches
from plsgd_sym.notation.elisions import rank_of
from plsgd_sym.notation.runs import Ambiguity, Factor, Run
from plsgd_sym.notation.scripts import SAMPLE_LETTERS, is_transpose, resolve
from plsgd_sym.notation.spellings import ORDERS
from plsgd_sym.notation.tokens import SEPARATORS, Kind, Scripted, is_dots, split, walk
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import ACCENTS, core, is_capital
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import Expr, Given, Sort
from plsgd_sym.terms.walk import free, subtrees, symbol, symbols

if TYPE_CHECKING:
    from plsgd_sym.notation.parser import Parser


def expectation(parser: Parser, atom: Scripted, run: Run) -> Factor:
    if not run.has_factor:
        return Factor(parser.opaque("an expectation of nothing", atom.start, atom.end), atom.start, atom.end)
    end = _reach(run)
    bracket = run.next if _is_delimited(parser, atom, run, end) else None
    atoms = run.take().body if bracket else run.take_until(end)
    stretches = split(atoms, Kind.BAR) if bracket else [atoms]
    if [x.value for x in stretches[0]] == ["cdot"]:
        return Factor(parser.opaque("a placeholder", atom.start, run.end), atom.start, run.end)
    if len(stretches) == 1 and not atom.sup and (mean := _mean(parser, atom, atoms)):
        return parser.scripted(mean, atom.start, bracket, run) if bracket else Factor(mean, atom.start, run.end)
    body = parser.expression(stretches[0], atom)
    given = _given(parser, atom, stretches[1:], body)
    if given is None or atom.primes or [x.value for x in atom.sup or ()] == ["2"]:
        value = parser.opaque("an expectation over or given something unknown", atom.start, run.end)
        return Factor(value, atom.start, run.end)
    if not bracket:
        parser.relied.add("bare expectation")
        return Factor(t.Expect(body, given, span=parser.span(atom.start, run.end)), atom.start, run.end)
    return parser.scripted(t.Expect(body, given, span=parser.base_span(atom.start, bracket)), atom.start, bracket, run)


def is_probability(atom: Scripted) -> bool:
    is_letter = atom.kind is Kind.NAME and core(atom.value) == "P"
    return (is_letter or atom.is_(Kind.WORD, "a probability")) and not atom.sup


def probability(parser: Parser, atom: Scripted, run: Run) -> Factor | None:
    """Of one relation, as the expectation of its indicator."""
    group = run.peek(Kind.GROUP, "(", "[", "{")
    event, *conditions = split(group.body, Kind.BAR) if group else [[]]
    signs = [x.value for x in event if x.kind is Kind.RELATION]
    if not group or len(signs) != 1 or signs[0] not in ORDERS or any(x.kind in SEPARATORS for x in event):
        return None
    test = branches.test_of(parser, event, atom)
    indicator = test and t.Cases(test, t.ONE, t.ZERO)
    if not indicator or (given := _given(parser, atom, conditions, indicator)) is None:
        return None
    chance = t.Expect(indicator, given, span=parser.base_span(atom.start, run.take()))
    return parser.scripted(chance, atom.start, group, run)


def _mean(parser: Parser, atom: Scripted, body: list[Scripted]) -> Expr | None:
    """`E_{j ~ Unif{1, ..., m}}` brings its own draw, and is the mean over its values."""
    letter, sign, *law = atom.sub if atom.sub and len(atom.sub) > 2 else (atom, atom)
    if letter.kind is not Kind.NAME or letter.has_scripts or not sign.is_(Kind.RELATION, "sim"):
        return None
    low, high = binders.uniform_values(parser, law) or binders.values(parser, law) or (None, None)
    if low != t.ONE or not high:
        return None
    with parser.binding(letter.value, Sort.NATURAL):
        total = t.Big("sum", t.Var(letter.value, Sort.NATURAL), t.ONE, high, parser.expression(body, atom))
    return t.Mul(t.Div(t.ONE, high), total)


def _reach(run: Run) -> int:
    """Without brackets, an expectation takes the factors up to the next one."""
    end = run.term_ends()[0]
    later = next(
        (
            n
            for n in range(run.position + 1, end)
            if run.atoms[n].value == "E" and run.atoms[n - 1].kind is not Kind.WORD
        ),
        end,
    )
    return later - (later < end and run.atoms[later - 1].kind is Kind.OPERATOR)


def _is_delimited(parser: Parser, atom: Scripted, run: Run, end: int) -> bool:
    """Whether the brackets that come next are the expectation's own. In `E(X - Y)^2` they may not be."""
    group = run.next
    if not group.is_(Kind.GROUP, "(", "[", "{"):
        return False
    is_followed = run.position + 1 < end and run.atoms[run.position + 1].value != "/"
    if group.value != "(" or not (group.sup or is_followed) or any(inner.kind is Kind.BAR for inner in group.body):
        return True
    site = Ambiguity(2, atom.start, run.atoms[end - 1].end, "put all that is averaged in square brackets")
    is_row = is_transpose(group.sup or [])
    is_compound = len(group.body) > 1
    is_product = is_followed and is_compound and run.atoms[run.position + 1].is_(Kind.GROUP, "(")
    is_inside = is_product or (bool(group.sup) and (is_row or is_compound))
    return parser.choose("E" + parser.places.text[site.start : site.end], site) == int(is_inside)


def _given(parser: Parser, atom: Scripted, conditions: list[list[Scripted]], body: Expr) -> Given | None:
    """None if it is beyond us."""
    if len(conditions) > 1:
        return None
    items = [item for stretch in conditions for item in split(stretch, Kind.COMMA)]
    given = _history(parser, items, atom, body) or [_condition(parser, item, atom) for item in items]
    # The history within a round is the past of that round, and more.
    given = [*(t.Past(x.index[0]) for x in given if isinstance(x, t.Var) and _is_field(parser, x)), *given]
    if any(isinstance(item, t.Opaque) for item in given) or (atom.sub and atom.sup):
        return None
    if not (script := atom.sub or atom.sup):
        return tuple(given)
    script = script[0].body if len(script) == 1 and script[0].is_(Kind.GROUP, "(") else script
    if _is_over_all_steps(script) and not given and any(x.index for x in subtrees(body) if isinstance(x, t.Var)):
        parser.relied.add("over everything")
        return ()
    over = split([*split(split(script, Kind.BAR)[0], Kind.RELATION)[0]], Kind.COMMA)
    if not all(over) or not _has_its_usual_law(parser, split(script, Kind.BAR)[0], body):
        return None
    named = [parser.expression(item, atom) for item in over]
    if (found := _subscripted(parser, named, body)) is None:
        return None
    # As in `E_{π_k}`, it may be the law itself, and then another index is another law.
    may_be_a_law = (
        not found and len(script) == 1 and isinstance(named[0], t.Var) and symbol(named[0]) not in symbols(body)
    )
    may_be_a_law &= not is_capital(script[0].value) and core(script[0].value) not in SAMPLE_LETTERS
    if may_be_a_law and script[0].has_scripts and script[0].value.startswith("\\"):
        return None
    if may_be_a_law and parser.vocabulary.usage.laws.setdefault(script[0].value, plain(named[0])) != plain(named[0]):
        return None
    return (
        tuple(given)
        if given and not (found and isinstance(found[0], t.Past) and not over[0][0].has_scripts)
        else (*found, *given)
    )


def _has_its_usual_law(parser: Parser, script: list[Scripted], body: Expr) -> bool:
    """A draw has one law. Means under another, or under one that a point or an index of its own picks, stay apart."""
    signs = [x.value for x in script if x.kind is Kind.RELATION]
    if len(signs) > 1 and set(signs) == {"sim"}:
        items = (x for x in split(script, Kind.COMMA) if sum(y.kind is Kind.RELATION for y in x) == 1)
        return all(_has_its_usual_law(parser, x, body) for x in items)
    if signs != ["sim"]:
        return True
    usage, (draw, law) = parser.vocabulary.usage, split(script, Kind.RELATION)
    if not draw:
        return True
    inside = [x for atom in law for x in walk([*(atom.sub or ()), *atom.body]) if x.kind is Kind.NAME]
    if any(_is_a_point(parser, x) and x.value != draw[0].value for x in inside):
        return False
    written, drawn = ("".join(x.value for x in walk(part)) for part in (law, draw))
    if parser.laws.setdefault(drawn, written) != written:
        return False
    picking = {x.value for atom in walk(law) for x in walk(atom.sub or []) if (x.value, 0) in usage.indices}
    at_hand = {x.value for x in walk(draw)} | {name for name, _ in symbols(body)}
    spelt = "".join(x.value + "'" * x.primes for x in (law if picking else walk(law)))
    is_declared = any(name == draw[0].value for name, _ in parser.vocabulary.draws)
    if is_declared and len(law) == 1 and law[0].kind is Kind.NAME and not is_capital(law[0].value):
        # These are weights, and its declaration may say otherwise.
        return False
    return picking <= at_hand and usage.laws.setdefault(draw[0].value, spelt) == spelt


def _is_a_point(parser: Parser, atom: Scripted) -> bool:
    named = resolve(atom, parser.vocabulary, parser.bound).symbol
    return parser.bound.get(atom.value, parser.vocabulary.leans(named)) is Sort.VECTOR


def _history(parser: Parser, items: list[list[Scripted]], owner: Scripted, body: Expr) -> list[t.Past | Expr]:
    """`x_0, …, x_k` and `ξ_0, …, ξ_{k−1}` are both the past of step k, if they leave out no draw."""
    is_one_run = sum(map(is_dots, items)) == 1
    ends = [parser.expression(x, owner) for x in (items[0], items[-1]) if x] if is_one_run else []
    terms = [x for x in ends if isinstance(x, t.Var) and len(x.index) == 1]
    starts = [x.index[0].value for x in terms if isinstance(x.index[0], t.Num)]
    if len(terms) < 2 or terms[0].name != terms[1].name or not starts:
        return []
    latest = max(terms, key=lambda x: not isinstance(x.index[0], t.Num))
    if min(starts) and (replace(latest, index=(t.ZERO,)) in free(body) or not parser.vocabulary.is_loose):
        return []
    is_iterate = latest.name in parser.vocabulary.usage.iterates
    if min(starts) > 1 and not is_iterate:
        return []
    listed = {item[0].value for item in items if item}
    unlisted = {x for x in parser.vocabulary.draws if x[1] and core(x[0]) not in map(core, listed)}
    if not is_iterate and (unlisted or parser.vocabulary.usage.random_starts):
        return []
    # Iterates need not show the draws that went into them.
    if any(symbol(x) in unlisted and x.index[0] != latest.index[0] for x in free(body)):
        return []
    return [t.Past(latest.index[0] if is_iterate else _next(latest.index[0]))]


def _next(step: Expr) -> Expr:
    return step.left if isinstance(step, t.Sub) and step.right == t.ONE else t.Add(step, t.ONE)


def _condition(parser: Parser, atoms: list[Scripted], owner: Scripted) -> t.Past | Expr:
    if len(atoms) == 1 and atoms[0].kind is Kind.NAME and _is_filtration(parser, atoms[0]):
        if atoms[0].primes or any(accent in atoms[0].value for accent in ACCENTS):
            return t.Opaque(r"\sigma", "a σ-algebra")
        script = atoms[0].sub or atoms[0].sup or []
        script = script[0].body if len(script) == 1 and script[0].kind is Kind.GROUP else script
        if step := parser.index(script, atoms[0]):
            return t.Past(_led(parser, step), span=parser.span(atoms[0].start, atoms[0].end))
    given = parser.expression(atoms, owner)
    if not isinstance(given, t.Var) or not _is_field(parser, given) or len(given.index) == 2:
        return given
    is_the_past = len(given.index) == 1 and given.name == _filtration(parser.vocabulary.usage.fields, given.name)
    return t.Past(_led(parser, given.index[0]), span=given.span) if is_the_past else t.Opaque(r"\sigma", "a σ-algebra")


def past_named(parser: Parser, atoms: list[Scripted]) -> t.Past | None:
    is_field = len(atoms) == 1 and atoms[0].kind is Kind.NAME and atoms[0].has_scripts
    return past if is_field and isinstance(past := _condition(parser, atoms, atoms[0]), t.Past) else None


def _filtration(fields: Counter[str], alone: str) -> str:
    """Only one letter can be the past: F, or else the commonest."""
    return max(fields, key=lambda name: (core(name) == "F", fields[name]), default=alone)


def _is_field(parser: Parser, given: t.Var) -> bool:
    return "mathcal" in given.name and symbol(given) not in parser.vocabulary.roles


def _led(parser: Parser, step: Expr) -> Expr:
    return _next(step) if parser.vocabulary.usage.filtration_lead else step


def _is_filtration(parser: Parser, atom: Scripted) -> bool:
    has_one_script = (atom.sub is None) != (atom.sup is None)
    return has_one_script and core(atom.value) == "F" and (atom.value, 1) not in parser.vocabulary.roles


def _may_be_a_draw(parser: Parser, term: t.Var) -> bool:
    """As in `E_{u_k}`. A Greek letter may name a law."""
    is_iterate = term.name in parser.vocabulary.usage.iterates
    return parser.vocabulary.is_loose and len(term.index) == 1 and len(core(term.name)) == 1 and not is_iterate


def _has_another_draw(parser: Parser, draw: t.Var, body: Expr) -> bool:
    """The text has a sample, or calls things independent and has this draw beside another vector that is no iterate."""
    usage = parser.vocabulary.usage
    terms = {x.name for x in free(body) if isinstance(x, t.Var) and x.index == draw.index and len(core(x.name)) == 1}
    is_beside = usage.speaks_of_independence and draw.name in terms and len(terms - usage.iterates) > 1
    return (
        is_beside or any(name != draw.name for name, _ in usage.samples) or not usage.indexed.isdisjoint(SAMPLE_LETTERS)
    )


def _is_over_all_steps(script: list[Scripted]) -> bool:
    """As `ξ_{1:T}` and `ξ_{[T]}` are."""
    sub = script[0].sub or [] if len(script) == 1 and script[0].kind is Kind.NAME else []
    steps = [x.value for atom in sub for x in (atom, *atom.body)]
    return steps[:-1] in (["0", ":"], ["1", ":"], ["["]) and steps[-1].isupper()


def _subscripted(parser: Parser, over: list[Expr], body: Expr) -> Given | None:
    """`E_k` is given the past. `E_{i_k}` and `E_ξ` average over one draw, and most others over everything."""
    vocabulary, first = parser.vocabulary, over[0]
    if isinstance(first, t.Var) and symbol(rank_of(first)) in vocabulary.draws:
        first = rank_of(first)
    if (
        isinstance(first, t.Var)
        and len(over) == 1
        and symbol(first) in vocabulary.draws | vocabulary.usage.drawn_each_step
    ):
        parser.relied.add("over a draw")
        return (t.AllBut(first),)
    if isinstance(first, t.Var) and symbol(first) in vocabulary.usage.samples:
        samples = (name for name, count in vocabulary.usage.samples if count)
        is_the_step = bool(first.index) and len({name for name in samples if core(name) == core(first.name)}) == 1
        parser.relied.add("over a step" if is_the_step else "over a draw")
        return (t.Past(first.index[0]),) if is_the_step else (t.AllBut(first),)
    letters = [part for part in subtrees(first) if isinstance(part, t.Var)]
    steps = vocabulary.usage.steps
    is_counter = all(not x.index and (x.sort is Sort.NATURAL or len(x.name) == 1 or x.name in steps) for x in letters)
    if len(over) == 1 and is_counter and all(vocabulary.leans(symbol(x)) is not Sort.VECTOR for x in letters):
        # In `E_i f_i(x)` the subscript is a draw that nobody declared.
        names_member = any(isinstance(part, t.Fn) and first in part.index for part in subtrees(body))
        is_step = any(x.name in steps or x.sort is Sort.NATURAL for x in letters)
        if isinstance(first, t.Var) and names_member and not is_step:
            return (t.AllBut(first),)
        if is_step or all(symbol(x) in vocabulary.usage.indices for x in letters):
            return (t.Past(_led(parser, first) if vocabulary.usage.has_means_of_fields else first),)
    if isinstance(first, t.Uninterpreted | t.Opaque):
        return None
    if len(over) == 1 and isinstance(first, t.Var) and _may_be_a_draw(parser, first):
        if _has_another_draw(parser, first, body):
            parser.relied.add("over a draw")
            return (t.AllBut(first),)
        is_stepped = any(x.name in steps for x in free(first.index[0]))
        if is_stepped and vocabulary.usage.averaged_in_steps == {first.name}:
            parser.relied.add("over a step")
            return (t.Past(first.index[0]),)
    named = [x for x in over if isinstance(x, t.Var)]
    if len(named) == len(over) > 1 and len({x.index for x in named}) == 1 and len(named[0].index) == 1:
        # The draws of one step.
        is_whole_step = {x for x in vocabulary.draws if x[1]} <= set(map(symbol, named))
        return (t.Past(named[0].index[0]),) if is_whole_step else None
    if len(named) == len(over) > 1 and all(symbol(x) not in symbols(body) and not x.index for x in named):
        # They may name its law.
        spelt = " ".join(x.name for x in named)
        return () if vocabulary.usage.laws.setdefault(",", spelt) == spelt else None
    if len(over) == 1 and isinstance(first, t.Var) and not first.index and symbol(first) not in symbols(body):
        if vocabulary.is_a_count(first.name):
            # It is the mean of a sample of that size.
            return None
        if first.name in vocabulary.usage.random_maps:
            has_steps = any(x.index for x in free(body) if isinstance(x, t.Var))
            if has_steps and not vocabulary.is_loose:
                return None
        elif vocabulary.usage.laws.setdefault("", first.name) != first.name:
            return None
    parser.relied.add("over everything")
    return ()
