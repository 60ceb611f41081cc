"""How a draw is distributed, where it is not uniform: coins, listed probabilities, and mere independence."""

from collections.abc import Sequence
from dataclasses import replace

from plsgd_sym.notation import binders
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.grammar import DirectiveSentence
from plsgd_sym.notation.directives.parts import Subject, drawn, expression
from plsgd_sym.notation.directives.subjects import atoms_of, faulty, introduced, symbols_of
from plsgd_sym.notation.expectations import is_probability
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.relations import Link, letters
from plsgd_sym.notation.tokens import Kind, Scripted, split
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.names import core
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Expr, Sort, Var
from plsgd_sym.terms.walk import free, replaced, symbol, symbols

_BERNOULLI = ("be", "ber", "bern", "bernoulli")


def bernoulli(atoms: Sequence[Scripted]) -> list[Scripted]:
    """The p of `Bernoulli(p)`."""
    name = "".join(core(atom.value) for atom in atoms[:-1] if atom.kind is Kind.NAME).lower()
    return atoms[-1].body if name in _BERNOULLI and atoms[-1].is_(Kind.GROUP, "(", "[") else []


def outcome(link: Link) -> tuple[Scripted, Scripted] | None:
    """The draw and its value in `P(i_k = i) = …`."""
    left = link.left.atoms
    if link.sign.value != "=" or len(left) != 2 or not is_probability(left[0]) or left[1].kind is not Kind.GROUP:
        return None
    event, *given = split(left[1].body, Kind.BAR)
    if any(atom.kind is Kind.RELATION for condition in given for atom in condition):
        # The law of a chain is not that of an independent draw.
        return None
    sides = [letters(side) for side in split(event, Kind.RELATION)]
    is_equation = [atom.value for atom in event if atom.kind is Kind.RELATION] == ["="]
    if not is_equation or any(len(side) != 1 for side in sides) or sides[1][0].has_scripts:
        return None
    return sides[0][0], sides[1][0]


def state_listed(stating: Stating, cut: Cut, draw: Var, value: Scripted, chance: Expr, link: Link) -> None:
    """Its values are those that the formula names, or else those over which that letter is summed."""
    parser = Parser(cut.places, stating.scope.vocabulary)
    named = (x.sides[1].atoms for x in link.chain.conditions if [a.value for a in x.sides[0].atoms] == [value.value])
    ends = next(filter(None, (binders.values(parser, atoms) for atoms in named if len(link.chain.conditions))), None)
    low, high = ends or binders.usual_range(parser, value) or (None, None)
    if not low or not high:
        raise faulty(cut, r"say which values the draw takes, as in `for all $i \in [n]$`")
    state_drawn(stating, draw, _chances(value.value, low, high, chance))


def state_weighted(stating: Stating, who: Subject, ends: tuple[Expr, Expr], cut: Cut, atoms: list[Scripted]) -> None:
    """The letter that stands for a value is the one index of the probability that the draw does not have."""
    draw, chance = drawn(stating, who, Role.NATURAL), expression(stating, cut, atoms)
    taken = symbols(draw) | symbols(ends[0] + ends[1])
    own = [x.name for x in index_letters(chance) if symbol(x) not in taken]
    if len(own) != 1:
        raise faulty(cut, r"one index must stand for the value, as in `p_i`; or write `P(i_k = i) = …`")
    state_drawn(stating, draw, _chances(own[0], *ends, chance))
    value = Var(own[0], Sort.NATURAL)
    in_range = [t.Rel("<=", ends[0], value), t.Rel("<=", value, ends[1])]
    for fact in (
        h.implication(in_range, t.Rel(">=", chance, t.ZERO)),
        t.Rel("=", t.Big("sum", value, *ends, chance), t.ONE),
    ):
        stating.state(h.Assumption(tuple(index_letters(fact)), fact))


def _chances(letter: str, low: Expr, high: Expr, chance: Expr) -> t.Big:
    for sort in (Sort.NATURAL, Sort.REAL):
        chance = replaced(chance, Var(letter, sort), h.OUTCOME)
    return t.Big("sum", h.OUTCOME, low, high, chance)


def of_coin(coin: Var, chance: Expr) -> list[h.Assumption]:
    coin = _at_letters(coin)
    drawn = t.Drawn(coin, coin.index[0] if coin.index else t.ZERO, h.coin_chances(chance))
    bounds = t.Rel("<=", t.ZERO, chance), t.Rel("<=", chance, t.ONE)
    return [
        h.Assumption(tuple(index_letters(coin)), drawn),
        *(h.Assumption(tuple(index_letters(chance)), x) for x in bounds),
    ]


def state_coin(stating: Stating, coin: Var, chance: Expr) -> None:
    stating.scope.declare(symbol(coin), Role.NATURAL)
    for stated in of_coin(coin, chance):
        stating.state(stated)


def _at_letters(draw: Var) -> Var:
    return replace(draw, index=tuple(next(iter(index_letters(replace(draw, index=(x,)))), x) for x in draw.index))


def state_drawn(stating: Stating, draw: Var, chances: t.Big | None = None) -> None:
    draw = _at_letters(draw)
    step, forall = draw.index[0] if draw.index else t.ZERO, tuple(index_letters(draw))
    if chances:
        stating.scope.declare(symbol(draw), Role.NATURAL)
    stating.state(h.Assumption(forall, t.Drawn(draw, step, chances)))
    for bound in (
        (t.Rel(">=", draw, chances.low), t.Rel("<=", draw, chances.high)) if chances and free(chances.high) else ()
    ):
        stating.state(h.Assumption(forall, bound))


def state_independence(stating: Stating, sentence: DirectiveSentence) -> None:
    """Given the past of the term's step."""
    [index] = sentence.within("across")
    across, *others = symbols_of(index)
    if others or across.has_scripts:
        raise faulty(index, "one letter belongs here")
    for cut in sentence.within("subjects"):
        for atom in letters(atoms_of(cut)):
            introduced(atom, stating.scope)
        term = expression(stating, cut, atoms_of(cut))
        steps = [x for x in index_letters(term) if x.name != across.value]
        if len(steps) == len(index_letters(term)) or len(steps) > 1:
            raise faulty(cut, "a term with this index, and at most one other, belongs here, as in `g_k^i`")
        law = t.Independent(Var(across.value, Sort.NATURAL), term, tuple(map(t.Past, steps)))
        stating.state(h.Assumption(tuple(steps), law))
