"""`let ... be ...` and `assume ... is ...`, and the formulas that say the same."""

import re
from dataclasses import replace
from typing import Literal, cast

from plsgd_sym.notation import binders
from plsgd_sym.notation.directives import laws, optima, properties, samples, spaces
from plsgd_sym.notation.directives.assumptions import Stating
from plsgd_sym.notation.directives.grammar import KINDS, DirectiveSentence
from plsgd_sym.notation.directives.parts import Subject, drawn, expression, named_as, variable
from plsgd_sym.notation.directives.subjects import atoms_of, faulty, introduced, ranging, subject, symbols_of
from plsgd_sym.notation.elisions import rank_of
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.parser import Parser
from plsgd_sym.notation.relations import Link, is_whole_space, letters, space_sort
from plsgd_sym.notation.scope import Drafted
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.spellings import DEFINING
from plsgd_sym.notation.statements import Chain
from plsgd_sym.notation.tokens import Kind, Scripted, is_dots, walk
from plsgd_sym.notation.vocabulary import Role
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import Expr, Sort
from plsgd_sym.terms.walk import subtrees, symbol

_ROLES = dict(
    zip(KINDS, (Role.REAL, Role.VECTOR, Role.NATURAL, Role.FUNCTION, Role.MAP, Role.MATRIX, Role.SET), strict=True)
)


def state_sentence(stating: Stating, sentence: DirectiveSentence) -> None:
    if sentence.form == "norm":
        spaces.state_norm(stating, sentence)
        return
    if sentence.form == "independent":
        laws.state_independence(stating, sentence)
        return
    groups = ("fn", "over", "at", "values", "chance", "space")
    for who in [(cut, atom) for cut in sentence.within("subjects") for atom in symbols_of(cut)]:
        parts = {group: (cut, atoms_of(cut)) for group in groups for cut in sentence.within(group)}
        match sentence.form:
            case "declare":
                words = sentence.word("sign") + " " + sentence.word("kind")
                kind = next(kind for kind, pattern in KINDS.items() if re.fullmatch(f"[a-z-]* (?:{pattern})", words))
                sign = sentence.word("sign")
                _declare(stating, who, kind, ">" if sign == "positive" else ">=" if sign else None)
            case "find":
                _declare(stating, who, "real", None)
            case "random":
                _random(stating, who, Role.VECTOR if sentence.word("kind") == "vector" else Role.REAL)
            case "uniform":
                _uniform(stating, who, *_values(stating, *parts["values"]))
            case "coin":
                laws.state_coin(stating, drawn(stating, who, Role.NATURAL), expression(stating, *parts["chance"]))
            case "listed":
                laws.state_weighted(stating, who, _values(stating, *parts["values"]), *parts["chance"])
            case "sample":
                samples.state_sample(stating, who, sentence.word("kind"))
            case "random map":
                samples.state_random_map(stating, who)
            case "basis":
                spaces.state_basis(stating, who, *parts["space"])
            case "symmetric":
                _declare(stating, who, "linear map", None)
                spaces.state_symmetric(stating, who, sentence.word("kind"))
            case "jacobian":
                spaces.state_jacobian(stating, who, parts["fn"])
            case "minimizer":
                _minimizer(stating, who, parts["fn"], parts.get("over"))
            case "subgradient":
                _subgradient(stating, who, parts["fn"], parts["at"])
            case _:
                properties.state_properties(stating, who, sentence)


def _values(stating: Stating, cut: Cut, atoms: list[Scripted]) -> tuple[Expr, Expr]:
    low, high = binders.values(Parser(cut.places, stating.scope.vocabulary), atoms) or (None, None)
    if not low or not high:
        raise faulty(cut, r"a range of naturals belongs here, such as `\{1,\dots,m\}`")
    return low, high


def state_formula(stating: Stating, cut: Cut, link: Link) -> bool:
    """States a sort, a distribution, `g ∈ ∂f(x)` or the solution of a problem; False for any other link."""
    sign, right = link.sign.value, link.right.atoms
    if not right or link.chain.hedge:
        return False
    if event := laws.outcome(link):
        draw = drawn(stating, (cut, event[0]), Role.NATURAL)
        laws.state_listed(stating, cut, draw, event[1], expression(stating, cut, right), link)
        return True
    if not stating.guessed and spaces.state_region(stating, cut, link):
        return True
    posed = optima.problem(right) if sign in ("in", "=", *DEFINING) else None
    if posed and not posed.word.startswith("arg"):
        return sign != "in" and optima.state_largest(stating, cut, link, posed)
    subjects = [(cut, atom) for atom in letters(link.chain.subject if sign == "to" else link.left.atoms)]
    is_subgradient = sign == "in" and len(right) == 3 and right[0].is_(Kind.WORD, "partial")
    # The script of `∂_x` names the variable, but that of `∂_ε` makes it another set.
    inside = {x.value for x in walk(right[2:])}
    is_subgradient &= not right[0].sup and all(len(x.value) == 1 or x.value in inside for x in right[0].sub or ())
    if (posed or is_subgradient) and not all(_is_idle(stating, x, subjects, right) for x in link.chain.conditions):
        raise faulty(cut, "no condition can be put on this; to start a step later, write `k + 1` for `k`")
    for who in subjects:
        if sign in ("in", "to") and (space := space_sort(right)) and (sign == "in" or not space[1]):
            kind = space[0].value if sign == "in" else "map" if space[0] is Sort.VECTOR else "function"
            _declare(stating, who, kind, space[1])
        elif sign == "sim" and (values := binders.uniform_values(Parser(cut.places, stating.scope.vocabulary), right)):
            _uniform(stating, who, *values)
        elif sign == "sim" and (chance := laws.bernoulli(right)):
            laws.state_coin(stating, drawn(stating, who, Role.NATURAL), expression(stating, cut, chance))
        elif is_subgradient and right[2].is_(Kind.GROUP, "("):
            _subgradient(stating, who, (cut, right[1:2]), (cut, right[2].body))
        elif posed and _is_of_a_named_function(posed):
            _minimizer(stating, who, (cut, posed.body[:1]), (cut, posed.region) if posed.region else None)
        elif posed:
            solved = optima.state_argmin(stating, cut, variable(stating, who, Role.VECTOR), posed)
            if isinstance(solved, h.Minimizer):
                _introduce(stating, solved)
            else:
                stating.state(solved)
        else:
            return False
    return bool(subjects)


def _is_idle(stating: Stating, condition: Chain, subjects: list[Subject], right: list[Scripted]) -> bool:
    """It only names the members of a family, or the steps: from 0 on, or in running text from any."""
    atoms = [x for side in condition.sides for x in walk(side.atoms)]
    is_of_counts = not condition.hedge and not any(x.sub or x.is_(Kind.GROUP, "(", "‖") for x in atoms)
    first = next((x.value for x in atoms if x.kind is Kind.NUMBER), "0")
    vocabulary = stating.scope.vocabulary
    indices = (resolve(atom, vocabulary, {}).index for _, atom in subjects)
    is_of_steps = any(x.value in condition.letters for index in indices for item in index[:1] for x in item)
    names = (x for x in walk(right) if x.kind is Kind.NAME)
    members = (y for x in names if vocabulary.is_function(resolve(x, vocabulary, {}).symbol) for y in x.sub or ())
    is_listed = any(is_dots([x]) or x.is_(Kind.GROUP, "[") for x in atoms)
    is_of_members = is_listed and any(x.value in condition.letters - vocabulary.usage.steps for x in members)
    return is_of_counts and (stating.guessed or first == "0" or is_of_members or not is_of_steps)


def _is_of_a_named_function(posed: optima.PosedProblem) -> bool:
    """As `argmin_x f(x)` and `argmin f` are."""
    name, *call = posed.body
    if posed.word != "argmin" or name.kind is not Kind.NAME or len(call) > 1:
        return False
    bound = [atom.value for atom in posed.letters]
    return all(not x.has_scripts and len(x.body) == 1 and bound in ([], [x.body[0].value]) for x in call)


def _declare(stating: Stating, who: Subject, kind: str, sign: t.Op | None) -> None:
    cut, atom = who
    # In `let σ² be a positive real` the symbol is σ.
    is_square = kind == "real" and [inner.value for inner in resolve(atom, stating.scope.vocabulary, {}).power] == ["2"]
    atom = replace(atom, sup=None, end=atom.base_end or atom.end) if is_square else atom
    declared = subject(cut, atom, stating.scope, _ROLES[kind], stating.guessed)
    forall = ranging(declared, stating.scope, draws_too=True)
    label = cast(Literal["function", "map", "closed convex set"], kind)
    stating.state(h.Declaration(forall, declared, "variable" if isinstance(declared, t.Var) else label))
    if sign and (not isinstance(declared, t.Var) or declared.sort in t.ARRAYS):
        raise faulty(who[0], "only a number can be declared positive or non-negative", "sort-clash")
    if sign and isinstance(declared, t.Var):
        stating.state(h.Assumption(forall, t.Rel(sign, t.Pow(declared, t.TWO) if is_square else declared, t.ZERO)))


def _introduce(stating: Stating, new: h.Minimizer | h.Subgradient | h.Uniform) -> None:
    """A symbol that is introduced again in the same way is a new one."""

    def is_replaced(entry: Drafted) -> bool:
        old = entry.draft
        if not isinstance(old, type(new)) or (stating.guessed and not old.guessed):
            return False
        ours, theirs = _introduced_by(new), _introduced_by(old)
        return ours == theirs or (symbol(ours) == symbol(theirs) and bool(old.forall and new.forall))

    stating.state(new)
    stating.scope.drop(lambda entry: entry is not stating.stated[-1] and is_replaced(entry))


def _introduced_by(hypothesis: h.Minimizer | h.Subgradient | h.Uniform) -> t.Var:
    if isinstance(hypothesis, h.Minimizer):
        return hypothesis.point
    return hypothesis.vector if isinstance(hypothesis, h.Subgradient) else hypothesis.draw


def _random(stating: Stating, who: Subject, role: Role) -> None:
    first = resolve(who[1], stating.scope.vocabulary, {}).index[:1]
    if [x.kind for index in first for x in index] == [Kind.NUMBER]:
        start = variable(stating, who, role)
        stating.scope.vocabulary.usage.random_starts.setdefault(symbol(start), int(float(first[0][0].value)))
        stating.state(h.Assumption(tuple(index_letters(start)), t.Known(start, (h.START,))))
    else:
        draw = drawn(stating, who, role)
        stating.state(h.Random(tuple(index_letters(draw)), draw))


def _uniform(stating: Stating, who: Subject, low: Expr, high: Expr) -> None:
    if any(isinstance(node, t.Neg) for node in subtrees(low)):
        _signed_uniform(stating, who, low, high)
        return
    draw = drawn(stating, who, Role.NATURAL)
    rivals = [entry.draft for entry in stating.scope.entries if isinstance(entry.draft, h.Uniform)]
    is_member = any(atom.kind is Kind.NUMBER for atom in walk([who[1]]))
    if is_member and any(
        symbol(old.draw) == symbol(draw) and _ends(old.low, old.high) != _ends(low, high) for old in rivals
    ):
        raise faulty(who[0], "the members of a batch must have the same values; use another letter")
    _introduce(stating, h.Uniform(tuple(index_letters(draw)), draw, low, high))


def _signed_uniform(stating: Stating, who: Subject, low: Expr, high: Expr) -> None:
    """Values that may be negative are no naturals, but their rank among the values is one."""
    value = drawn(stating, who, Role.REAL)
    rank, forall = rank_of(value), tuple(index_letters(value))
    stating.scope.vocabulary.draws.discard(symbol(value))
    stating.scope.vocabulary.draws.add(symbol(rank))
    stating.state(h.Uniform(forall, rank, t.ZERO, high - low))
    stating.state(h.Definition(forall, value, low + rank))


def _ends(low: Expr, high: Expr) -> tuple[str, str]:
    """Comparable whether or not their sorts are settled."""
    return plain(low), plain(high)


def _minimizer(
    stating: Stating, who: Subject, fn: tuple[Cut, list[Scripted]], over: tuple[Cut, list[Scripted]] | None
) -> None:
    function = named_as(stating, fn, Role.FUNCTION)
    domain = named_as(stating, over, Role.SET) if over and not is_whole_space(over[1]) else None
    point = variable(stating, who, Role.VECTOR)
    forall = ranging(point, stating.scope, draws_too=True)
    _introduce(stating, h.Minimizer(forall, point, function, domain))


def _subgradient(
    stating: Stating, who: Subject, fn: tuple[Cut, list[Scripted]], at: tuple[Cut, list[Scripted]]
) -> None:
    function, vector = named_as(stating, fn, Role.FUNCTION), variable(stating, who, Role.VECTOR)
    for atom in letters(at[1]):
        introduced(atom, stating.scope)
    point = expression(stating, *at)
    _introduce(stating, h.Subgradient(ranging(vector, stating.scope, draws_too=True), vector, function, point))
