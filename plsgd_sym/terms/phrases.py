"""Hypotheses in words."""

from collections.abc import Sequence

from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import printer
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.conditions import inverted
from plsgd_sym.terms.texts import joined
from plsgd_sym.terms.tree import Node, Text, Var
from plsgd_sym.terms.walk import free, fresh, symbols, term_at


def describe(hypothesis: h.Hypothesis) -> Text:
    """A clause that states the hypothesis, with its quantifier."""
    match hypothesis:
        case h.Property() if set(hypothesis.forall) <= set(hypothesis.fn.index):
            return _property(hypothesis)
        case h.Property():
            return (*in_words(hypothesis.says), " for all ", *_listed(hypothesis.forall))
        case h.Declaration():
            return (hypothesis.symbol, f" is {_kind(hypothesis)}")
        case h.Definition():
            clause: Text = (hypothesis.says,)
        case h.Assumption(statement=t.Known() | t.Drawn() | t.Independent() as law) if _goes_without_saying(hypothesis):
            return in_words(law)
        case h.Assumption() if matrix := inverted(hypothesis.statement):
            clause = (matrix, " is invertible")
        case h.Assumption():
            clause = (hypothesis.statement,)
            if fixed := _fixed_indices(hypothesis):
                clause = (*clause, " for this ", *_listed(fixed))
        case h.Uniform():
            clause = (t.Distributed(hypothesis.draw, hypothesis.low, hypothesis.high),)
        case _:
            subject, predicate = _role(hypothesis)
            clause = (subject, " is ", *predicate)
    return (*clause, " for all ", *_listed(hypothesis.forall)) if hypothesis.forall else clause


def _goes_without_saying(law: h.Assumption) -> bool:
    """Its quantifier is the usual one, over the letters that index its symbols."""
    return set(law.forall) == set(index_letters(law.statement))


def clauses(hypotheses: Sequence[h.Hypothesis]) -> list[tuple[Text, bool]]:
    """Each with whether it is implicit. One clause names all the symbols that are not random."""
    steady = {
        x: x.says.subject
        for x in hypotheses
        if isinstance(x, h.Assumption) and isinstance(x.says, t.Known) and not x.says.given
        if x.implicit and _goes_without_saying(x) and x.says != h.SURE_START
    }
    found = [(describe(x), x.implicit) for x in hypotheses if x not in steady]
    together = (*_listed(list(steady.values())), " is not random" if len(steady) == 1 else " are not random")
    return found + [(together, True)] * bool(steady)


def in_words(statement: t.Prop) -> Text:
    """For the statements that have no sign."""
    match statement:
        case t.InClass(fn, kind, constant):
            factor: Text = ("(", constant, ")-") if isinstance(constant, t.Add | t.Sub) else (constant or fn, "-")
            return (fn, " is ", *(factor if constant else ()), "a " * kind.endswith("set") + kind)
        case t.Minimizes(point, fn, over):
            return (point, " minimizes ", fn, *((" over ", over) if over else ()))
        case t.Supports(slope, fn, at):
            return (slope, " is a subgradient of ", fn, " at ", at)
        case h.SURE_START:
            return ("nothing is drawn before step 0",)
        case t.Known(subject, (h.START,)):
            return (subject, " is drawn before step 0")
        case t.Known(subject, ()):
            return (subject, " is not random")
        case t.Known(subject, (t.Past(step),)):
            return (subject, " is known from step ", step)
        case t.Known(subject, given):
            return (subject, " is a function of ", *_listed(given))
        case t.Drawn(draw, step, chances):
            apart = (draw, " is independent of the other draws and of all before step ", step)
            if not chances:
                return apart
            if isinstance(chances.body, t.Cases) and chances == h.coin_chances(chances.body.then):
                return (*apart, ", and is 1 with probability ", chances.body.then, " and else 0")
            values = (" from ", chances.low, " to ", chances.high)
            if chances == h.equal_chances(chances.low, chances.high):
                return (*apart, ", and uniform", *values)
            return (*apart, ", and takes each value ", chances.var, *values, " with probability ", chances.body)
        case t.Independent(var, term, given):
            return (term, " is independent across ", var, *((", given ", *_listed(given)) if given else ()))
    return (statement,)


def directive(hypothesis: h.Hypothesis) -> str:
    """The directive that states the hypothesis, without `plsgd:`."""
    words: Text
    match hypothesis:
        case h.Property():
            words = ("assume ", *_property(hypothesis))
        case h.Declaration():
            words = ("let ", hypothesis.symbol, f" be {_kind(hypothesis)}")
        case h.Definition((point,), t.MapApply(name, arg), t.Jacobian(fn, False, at)) if point == arg == at:
            words = ("let ", name, " be the Jacobian of ", fn)
        case h.Assumption() if _goes_without_saying(hypothesis) and (sentence := _sentence(hypothesis.statement)):
            words = sentence
        case h.Definition():
            words = ("let ", t.Rel("=", hypothesis.target, hypothesis.value))
            words += (" for all ", *_listed(hypothesis.where)) if hypothesis.where else ()
        case h.Assumption():
            indices = index_letters(hypothesis.statement)
            quantified = [var for var in hypothesis.forall if var not in indices]
            prefixes = [
                f"for {word} ${', '.join(map(printer.latex, variables))}$"
                for word, variables in (("all", quantified), ("this", _fixed_indices(hypothesis)))
                if variables
            ]
            words = ("assume " + ", ".join(prefixes) + ": " * bool(prefixes), hypothesis.statement)
        case h.Uniform():
            words = ("let ", hypothesis.draw, f" be uniform on {_values(hypothesis.low, hypothesis.high)}")
        case _:
            subject, predicate = _role(hypothesis)
            words = ("let ", subject, " be ", *predicate)
    return "".join(part if isinstance(part, str) else f"${printer.latex(part)}$" for part in words)


def _sentence(statement: t.Prop) -> Text:
    """For the assumptions that a directive states in words."""
    match statement:
        case t.Drawn(draw, _, None):
            kind = "a sample" if draw.sort is t.Sort.NATURAL else f"an independent random {draw.sort}"
            return ("let ", draw, f" be {kind}")
        case t.Drawn(draw, _, t.Big(body=t.Cases(_, chance)) as chances) if chances == h.coin_chances(chance):
            return ("let ", draw, " be a coin with probability ", chance)
        case t.Drawn(draw, _, t.Big() as chances):
            value = fresh(Var("j", t.Sort.NATURAL), symbols(statement))
            values = _values(chances.low, chances.high)
            return ("let ", draw, f" be drawn from {values} with probabilities ", term_at(chances, value))
        case t.Independent(var, term):
            return ("assume ", term, " are independent across ", var)
        case t.Rel("=", t.Operation("transpose", (Var() as matrix,)), other) if matrix == other:
            return ("assume ", matrix, " is symmetric")
        case t.Rel(">" | ">=" as op, Var(sort=t.Sort.MATRIX) as matrix, zero) if zero == t.zero_like(matrix):
            return ("assume ", matrix, f" is positive {'semi' * (op == '>=')}definite")
    return ()


def _values(low: t.Expr, high: t.Expr) -> str:
    return f"$\\{{{printer.latex(low)},\\dots,{printer.latex(high)}\\}}$"


def index_letters(node: Node) -> list[Var]:
    """The free letters that index a sequence or a family in the node, in a fixed order."""
    occurring = free(node)
    indexing = frozenset().union(*(free(item) for named in occurring for item in named.index))
    return sorted((v for v in indexing & occurring if isinstance(v, Var) and not v.index), key=repr)


def _fixed_indices(assumption: h.Assumption) -> list[Var]:
    letters = index_letters(assumption.statement)
    return [var for var in letters if var not in assumption.forall and var.sort is t.Sort.NATURAL]


def _listed(items: Sequence[Node]) -> Text:
    return joined((item,) for item in items)


def _property(known: h.Property) -> Text:
    return (*(["each "] if known.forall else []), *in_words(known.says))


def _kind(declaration: h.Declaration) -> str:
    declared = declaration.symbol
    if isinstance(declared, t.Fn):
        return "a function" if declaration.kind == "variable" else f"a {declaration.kind}"
    if declaration.forall and declared.sort is not t.Sort.MATRIX:
        return f"a {declared.sort} sequence"
    return "a natural number" if declared.sort is t.Sort.NATURAL else f"a {declared.sort}"


def _role(hypothesis: h.Hypothesis) -> tuple[Node, Text]:
    match hypothesis:
        case h.Minimizer():
            over: Text = (" over ", hypothesis.over) if hypothesis.over else ()
            return hypothesis.point, ("a minimizer of ", hypothesis.fn, *over)
        case h.Subgradient():
            return hypothesis.vector, ("a subgradient of ", hypothesis.fn, " at ", hypothesis.at)
        case h.Random():
            return hypothesis.symbol, (f"a random {hypothesis.symbol.sort}",)
    raise TypeError(f"cannot describe a {type(hypothesis).__name__}")
