"""`let a = ...`: definitions of numbers, points, sequences and functions."""

from dataclasses import replace

from plsgd_sym.notation.directives import laws, recurrences
from plsgd_sym.notation.directives.assumptions import Stating, state_quantified
from plsgd_sym.notation.directives.subjects import faulty, introduced, ranging
from plsgd_sym.notation.elisions import note_random_map
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.readings import FormulaSetting
from plsgd_sym.notation.relations import Link, letters
from plsgd_sym.notation.scope import ParsingScope
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.statements import Chain, Side
from plsgd_sym.notation.tokens import Kind, Scripted
from plsgd_sym.notation.vocabulary import CALLABLE, SHAPES
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import implication
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import Prop, Sort
from plsgd_sym.terms.walk import Symbol, free, shifted, subtrees, symbol, variables


def oriented(link: Link) -> Link | None:
    """The link with its target on the left, if it has the shape of a definition."""
    if link.sign.value not in ("=", *DEFINING) or link.chain.hedge or not (link.left.atoms and link.right.atoms):
        return None
    sides = [link.right, link.left] if link.sign.value == "=:" else [link.left, link.right]
    head, *rest = sides[0].atoms
    if head.kind is not Kind.NAME or len(rest) > 1 or (rest and not _parameters(sides[0])):
        return None
    return Link(Chain(sides, [link.sign], link.chain.conditions), 0)


def _parameters(side: Side) -> list[Scripted]:
    call = side.atoms[-1]
    found = letters(call.body) if len(side.atoms) == 2 and call.is_(Kind.GROUP, "(") and not call.has_scripts else []
    return found if not any(atom.has_scripts for atom in found) else []


def is_new(link: Link, scope: ParsingScope) -> bool:
    """Whether no directive in force mentions the target."""
    named = _with_arguments(resolve(link.left.atoms[0], scope.vocabulary, {}).symbol, _parameters(link.left))
    return named not in scope.written


def _with_arguments(named: Symbol, parameters: list[Scripted]) -> Symbol:
    return named[0], named[1] + len(parameters[1:])


def define(stating: Stating, cut: Cut, link: Link) -> None:
    """`link` is oriented. What turns out to define nothing, such as `σ² = ...`, is assumed."""
    scope, parameters = stating.scope, _parameters(link.left)
    vocabulary = scope.vocabulary
    named = introduced(link.left.atoms[0], scope)
    point = _point(link, scope) if not parameters else None
    is_called = bool(parameters or point)
    key = _with_arguments(named.symbol, parameters)
    if not named.power:
        is_other_kind = key in (vocabulary.variables if is_called else vocabulary.callables)
        if is_other_kind or (key in vocabulary.roles and (vocabulary.roles[key] in CALLABLE) != is_called):
            if stating.guessed or key in vocabulary.declared:
                raise faulty(cut, "this symbol is already used in another sense", "sort-clash")
            scope.forget(key)
        (vocabulary.callables if is_called else vocabulary.variables).add(key)
    bound = _parameter_sorts(stating, cut, link) if parameters else {point.name: point.sort} if point else {}
    if (first := next(iter(bound.values()), Sort.VECTOR)) is not (vocabulary.takes(key) or Sort.VECTOR):
        if stating.guessed and vocabulary.takes(key) not in (None, SHAPES[first]):
            raise faulty(cut, "this function is used elsewhere with another sort of argument", "sort-clash")
        vocabulary.parameters[key] = SHAPES[first]
    statement, readings = stating.read(cut, link, FormulaSetting(bound, point))
    [equation, *_] = statement.conclusions
    if readings.coins and parameters:
        # Or else the lines after it would take its values for the same at each step.
        note_random_map(vocabulary.usage, link.left.atoms[0])
        raise faulty(cut, "each use of this would need a coin of its own; declare a random map instead")
    equation, coins = stating.with_own_coins(equation, readings)
    for coin, chance in coins.items():
        laws.state_coin(stating, coin, chance)
    equation = rooted(equation, link) if stating.guessed and isinstance(equation, t.Rel) else equation
    definition = _definition(equation, statement.premises, bound, stating)
    if definition is None:
        state_quantified(stating, implication(statement.premises, equation), set(bound))
    else:
        _enter(stating, cut, definition)


def rooted(equation: t.Rel, link: Link) -> t.Rel:
    """In running text, `σ_k² := …` defines σ_k, which is not negative."""
    match equation.left:
        case t.Pow(t.Var(sort=Sort.REAL) as root, t.TWO) if root.index or link.sign.value in DEFINING:
            return t.Rel("=", root, t.Call("sqrt", (equation.right,)))
    return equation


def _point(link: Link, scope: ParsingScope) -> t.Var | None:
    """A fresh argument, if the definition is of functions written without one, as in `F = f + h`."""
    vocabulary, atoms = scope.vocabulary, link.right.atoms
    target = resolve(link.left.atoms[0], vocabulary, {}).symbol
    is_applied = vocabulary.is_function(target) or target in vocabulary.usage.called
    for before, atom, after in zip([None, *atoms], atoms, [*atoms[1:], None], strict=False):
        is_bare = not (before and before.kind is Kind.WORD and before.value != "sum") and not (
            after and after.kind is Kind.GROUP
        )
        named = resolve(atom, vocabulary, {}).symbol if atom.kind is Kind.NAME and is_bare else None
        if not named:
            continue
        looks_like_one = (
            named in vocabulary.usage.called and named not in vocabulary.roles and target not in vocabulary.roles
        )
        if (vocabulary.is_function(named) and named in vocabulary.roles) or (
            is_applied and (looks_like_one or vocabulary.is_function(named))
        ):
            return t.Var("x" + "'" * any(other.value == "x" for other in atoms), Sort.VECTOR)
    return None


def _parameter_sorts(stating: Stating, cut: Cut, link: Link) -> dict[str, Sort]:
    """As the right side shows them. A function's only argument is a vector unless it is shown not to be."""
    bound = stating.bound(_parameters(link.left))
    named = resolve(link.left.atoms[0], stating.scope.vocabulary, {})
    indices = [item[0].value for item in named.index if len(item) == 1 and item[0].kind is Kind.NAME]
    reflexive = Link(Chain([link.right, link.right], link.chain.signs), 0)
    _, readings = stating.read(cut, reflexive, FormulaSetting(bound | dict.fromkeys(indices, Sort.NATURAL)))
    if len(bound) == 1 and not any((x, 0) in readings.shown or sort is Sort.NATURAL for x, sort in bound.items()):
        return dict.fromkeys(bound, Sort.VECTOR)
    return {name: readings.sorts.sort((name, 0)) for name in bound}


def _definition(
    equation: Prop, premises: tuple[Prop, ...], bound: dict[str, Sort], stating: Stating
) -> h.Definition | None:
    if not isinstance(equation, t.Rel) or not isinstance(equation.left, t.Var | t.Apply | t.MapApply):
        return None
    head = equation.left if isinstance(equation.left, t.Var) else equation.left.fn
    arguments = [var for var in variables(equation.left) if var.name in bound]
    averages = any(isinstance(node, t.Expect) for node in subtrees(equation))
    indices = tuple(var for var in ranging(head, stating.scope, draws_too=not averages) if var not in arguments)
    offsets = [shifted(index) for index in head.index if index not in arguments]
    if not all(offsets) or sorted((found[0] for found in offsets if found and found[0]), key=repr) != list(indices):
        return None
    where, is_a_formula = [], not free(equation.right).isdisjoint(arguments)
    for premise in premises:
        if least := _lower_bound(premise, indices):
            letter, value = least
            if value > recurrences.first_value(letter, equation):
                where.append(premise)
        elif isinstance(premise, t.Rel) and set(variables(premise)) & set(indices):
            where.append(premise)
        elif not (stating.guessed and is_a_formula and isinstance(premise, t.OpaqueProp | t.Member)):
            # Where the text says which arguments it has in mind, the formula is no less a definition.
            return None
    target = equation.left
    definition = h.Definition((*indices, *arguments), target, equation.right, tuple(where))
    for premise in where:
        if least := _lower_bound(premise, indices):
            definition = replace(definition, where=tuple(x for x in definition.where if not _lower_bound(x, least[:1])))
            definition = definition if stating.guessed else recurrences.started_at(definition, *least)
    return definition


def _lower_bound(premise: Prop, indices: tuple[t.Var, ...]) -> tuple[t.Var, int] | None:
    """Where a condition lets an index start."""
    if not isinstance(premise, t.Rel) or premise.op in ("=", "!="):
        return None
    small, large = (premise.left, premise.right) if premise.op[0] == "<" else (premise.right, premise.left)
    if isinstance(large, t.Var) and large in indices and isinstance(small, t.Num) and small.value.denominator == 1:
        return large, int(small.value) + (len(premise.op) == 1)
    return None


def _enter(stating: Stating, cut: Cut, new: h.Definition) -> None:
    scope, head = stating.scope, new.named
    entries = [entry for entry in scope.entries if isinstance(entry.draft, h.Definition)]
    others = [entry.draft for entry in entries if isinstance(entry.draft, h.Definition)]
    # Definitions on ranges of their own all hold.
    rivals = [
        x for x in others if recurrences.overlap(x, new) and (not (x.where and new.where) or x.where == new.where)
    ]
    if any(other.guessed is False and other != new for other in rivals) and stating.guessed:
        raise faulty(cut, "a written directive defines this symbol otherwise")
    if any(len(other.forall) > len(new.forall) for other in rivals):
        # One term of a sequence that is already defined: both hold.
        stating.state(h.Assumption(new.forall, new.says))
        return
    if recurrences.is_circular(new, [other for other in others if other not in rivals]):
        if _is_implicit_step(new, scope):
            stating.state(h.Assumption(new.forall, new.says))
            return
        raise faulty(cut, f"`{plain(head)}` is defined in terms of itself; state an equation with `assume`")
    scope.drop(lambda entry: entry.draft in rivals and entry.draft != new)
    for other in rivals:
        if len(other.forall) < len(new.forall):
            scope.add(h.Assumption(other.forall, other.says, span=other.span, guessed=other.guessed))
    stating.state(new)


def _is_implicit_step(new: h.Definition, scope: ParsingScope) -> bool:
    """`x_{k+1} = x_k - γ∇f(x_{k+1})` constrains a sequence. With draws it could not say how random that is."""
    earlier = (node for node in subtrees(new.value) if isinstance(node, t.Var) and node != new.target)
    is_recurrence = isinstance(new.target, t.Var) and any(symbol(node) == symbol(new.target) for node in earlier)
    return is_recurrence and new.target in subtrees(new.value) and not scope.vocabulary.draws
