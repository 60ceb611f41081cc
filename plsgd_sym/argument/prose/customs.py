"""What goes without saying in the field: `x^*` is optimal, step sizes are positive, `i_k` is drawn at random."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations

from plsgd_sym.argument import tuning
from plsgd_sym.argument.prose.glosses import Glosses
from plsgd_sym.argument.prose.sentences import CORRELATED, NOT_CONVEX
from plsgd_sym.argument.prose.standing import Supposition
from plsgd_sym.argument.prose.suppositions import Suppositions
from plsgd_sym.argument.prose.survey import Census, letters_of
from plsgd_sym.notation.scripts import SAMPLE_LETTERS
from plsgd_sym.notation.tokens import walk
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import factors, found, is_about_parameters, is_general, is_optimum, ordered, relation
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.lazy import kept
from plsgd_sym.terms.names import spell, word_label
from plsgd_sym.terms.phrases import index_letters
from plsgd_sym.terms.tree import Expr, Fn, Node, Prop, Rel, Sort, Var
from plsgd_sym.terms.walk import (
    Symbol,
    free,
    is_scalar,
    is_vector,
    kinds,
    replaced,
    substitute,
    subtrees,
    symbol,
    symbols,
)
from plsgd_sym.theory import norms
from plsgd_sym.theory.coordinates import basis_vector, orthonormal
from plsgd_sym.theory.geometry import bregman, picks_subgradients

_OTHER_SAMPLING = re.compile(
    r"importance sampling|non-?uniform|cyclic|shuffl|without replacement|gauss-southwell|permutation|(?:in proportion|"
    r"proportional(?:ly)?) to|перестанов"
)
_DRAWN_BY = re.compile(r"\b(?:from|according to|probabilit\w+|distribution|weights|вероятност\w+) §")
_NOT_GLOBAL = re.compile(
    r"(?:local(?:ly)? (?:minim|optim)|stationary|critical|saddle|arbitrary|any|локальн)[^.]{0,30}Ⓥ|"
    r"Ⓥ[^.]{0,20}(?:local(?:ly)? (?:minim|optim)|stationary|critical|saddle|arbitrary|локальн)"
)
_NOT_A_CONVEX_SET = re.compile(
    rf"{NOT_CONVEX.pattern}(?: (?:\w+ )?(?:(?:sub)?set|множеств\w+) [ⓈⓍ]|(?! (?:Ⓕ|function|objective|loss|problem|"
    rf"optimi|функци)))"
)
_OF_A_SAMPLE = re.compile(rf"_\{{?(?:{'|'.join(map(re.escape, SAMPLE_LETTERS))})\b")
_DIVERGENCE = re.compile(r"(?:\\mathcal\{[BD]\}|[BD])_\{(.+)\}")
_CONSTANT_STEP = re.compile(
    r"(?:constant|fixed)[- ](?:step|learning)|(?:size|rate)s? \S* ?(?:is|are) (?:constant|fixed)|постоянн\w+ шаг"
)
_ANY_DIMENSION = Var(spell("d", 0, word_label("space")), Sort.NATURAL)
_EULER = Var("e", Sort.REAL)
_ANY_SIGN = re.compile(r"(?<!-)\b(?:real|arbitrary|negative|(?:any|either) sign)\b(?!-world|-time| (?:data|world))")


class Customs:
    def __init__(self, text: Suppositions, survey: Census, stated: Sequence[Supposition]) -> None:
        self._text, self._survey = text, survey
        self._stated, self._steps = [x.hypothesis for x in stated], survey.vocabulary.usage.steps
        self.glosses = Glosses(text.readings, survey.vocabulary.usage)
        self._made: dict[tuple[Symbol, object], list[Hypothesis]] = {}

    def about(self, key: Symbol, present: set[Symbol], in_force: Sequence[Hypothesis]) -> list[Hypothesis]:
        """For a symbol that the hypotheses `in_force` mention or not. `present` are the symbols of the lines nearby."""
        return [*self._of_random_start(key), *self._usual(key, present, in_force)]

    def _of_random_start(self, key: Symbol) -> list[Hypothesis]:
        first, term = self._survey.vocabulary.usage.random_starts.get(key), self._survey.terms.get(key)
        first = 0 if key in self._averaged_starts else first
        if first is None or not isinstance(term, Var) or (first and 0 in self._survey.starts[key]):
            return []
        others = tuple(x for x in term.index[1:] if isinstance(x, Var))
        start = replace(term, index=(t.number(first), *term.index[1:]))
        return [h.Assumption(others, t.Known(start, (h.START,)), span=self._survey.first[key][1])]

    @cached_property
    def _averaged_starts(self) -> set[Symbol]:
        """Nobody supposes a bound on the mean of what is not random."""
        bounds = (x for x in self._stated if isinstance(x, h.Assumption))
        terms = ([y for y in free(x.body) if y.index] for x in found(t.Expect, *bounds) if not x.given)
        lone = (x[0] for x in terms if len(x) == 1 and isinstance(x[0], Var))
        return {symbol(x) for x in lone if x.sort is Sort.VECTOR and x.index == (t.ZERO,)}

    def _usual(self, key: Symbol, present: set[Symbol], in_force: Sequence[Hypothesis]) -> list[Hypothesis]:
        if key == (self._survey.vocabulary.basis, 1):
            # The same letter often stands for errors, which a rule defines.
            is_defined = any(isinstance(x, h.Definition) and symbol(x.named) == key for x in (*self._stated, *in_force))
            return [] if is_defined else self._basis
        term = self._survey.terms.get(key)
        is_given = any(_subject(x) == key and (not key[1] or x.forall) for x in in_force)
        has_sign = any(ordered(rel) == (t.ZERO, term) for x in in_force if isinstance(rel := x.says, Rel))
        if isinstance(term, Var) and (coordinate := self._as_coordinate(term)):
            return [h.Assumption(coordinate.forall, coordinate.says, guessed=True) if is_given else coordinate]
        if term is None or is_given or has_sign:
            return []
        objective = self._objective(key, present) if is_optimum(term) else None
        is_constant = (key[0], 0) in present and key not in present and self._is_of_each_step(term)
        if (key, choice := (objective, is_constant)) not in self._made:
            made = (
                self._of_variable(term, objective, is_constant)
                if isinstance(term, Var)
                else self._of_function_or_set(term)
            )
            span = self._survey.first[key][1]
            self._made[key, choice] = [replace(x, guessed=True, span=span) for x in made]
        return self._made[key, choice]

    def _is_of_each_step(self, term: Var | Fn) -> bool:
        """As a step size is, which a proof may keep constant. The L_i of summands are not their L."""
        is_of_steps = len(term.index) == 1 and all(x.name in self._steps for x in index_letters(term))
        return is_of_steps and self._has_a_constant_step and symbol(term) not in self._class_constants

    @cached_property
    def _class_constants(self) -> set[Symbol]:
        constants = (x.constant for x in self._stated if isinstance(x, h.Property) and x.constant)
        return {key for x in constants for key in symbols(x)}

    @cached_property
    def _has_a_constant_step(self) -> bool:
        return any(_CONSTANT_STEP.search(x.passage.sentence.text) for x in self._text.readings)

    def _as_coordinate(self, term: Var) -> h.Definition | None:
        """A number with the letter of a vector, and one more index, which runs over the dimension."""
        vector, letters = self._survey.terms.get((term.name, len(term.index) - 1)), letters_of(term)
        if term.sort is not Sort.REAL or not letters or not isinstance(vector, Var) or vector.sort is not Sort.VECTOR:
            return None
        usage = self._survey.vocabulary.usage
        total = usage.ranges.get(letters[-1].name)
        if not total or letters[-1].name in usage.steps or {x.value for x in total.sup or ()} - usage.dimensions.keys():
            return None
        value = t.Inner(replace(vector, index=letters[:-1]), basis_vector(self._survey.vocabulary.basis, letters[-1]))
        return h.Definition(letters, term, value, guessed=True, span=self._survey.first[symbol(term)][1])

    def between_norms(self, statement: Prop) -> list[Hypothesis]:
        used = {x.kind for x in found(t.OtherNorm, statement)} | {
            "2" for x in found(t.Norm, statement) if is_vector(x.arg)
        }
        # A matrix may take a vector to a space of another dimension.
        is_mapped = any(x.sort is Sort.MATRIX for x in found(Var, statement))
        return list(norms.comparisons(used, _ANY_DIMENSION if is_mapped else self._dimension())) * (len(used) > 1)

    def _of_function_or_set(self, term: Fn) -> Iterator[Hypothesis]:
        yield from picks_subgradients(term)
        yield from norms.of_signs(self._dimension()) if term == norms.SIGN else ()
        is_called_convex = symbol(term) in self._survey.vocabulary.usage.convex_sets
        is_usually_convex = term in self._survey.projected_onto or term == self._feasible
        if is_called_convex or (is_usually_convex and symbol(term) not in self._not_convex):
            yield h.Declaration((), term, h.CONVEX_SET)  # type: ignore[arg-type]
        elif (label := _DIVERGENCE.fullmatch(term.name)) and term.separators and self._names_bregman:
            members = tuple(x for x in term.index[:-1] if isinstance(x, Var))
            reference, x, y = Fn(label[1], members), Var("x", Sort.VECTOR), Var("y", Sort.VECTOR)
            if len(members) == len(term.index) - 1:
                target = t.Apply(replace(term, index=(*members, y)), x)
                yield h.Definition((*members, x, y), target, bregman(reference, x, y))

    @cached_property
    def _basis(self) -> list[Hypothesis]:
        name = self._survey.vocabulary.basis
        _, span = self._survey.first.get((name, 1), (0, None))
        return [replace(x, guessed=True, span=span) for x in orthonormal(name, self._dimension())]

    @cached_property
    def _has_exponentials(self) -> bool:
        calls = (x.name in ("exp", "log") for x in found(t.Call, *self._survey.trees))
        return any(calls) or any(free(x.exponent) for x in found(t.Pow, *self._survey.trees))

    @cached_property
    def _names_bregman(self) -> bool:
        return any(re.search("bregman|брэгман|брегман|mirror", x.passage.sentence.text) for x in self._text.readings)

    def _of_variable(self, term: Var, objective: Fn | None, is_constant: bool) -> Iterator[Hypothesis]:
        survey, key = self._survey, symbol(term)
        if term.sort is Sort.REAL and len(term.index) == 1 and not is_general(term) and key in self._positive:
            numbered = (replace(term, index=(t.number(x),)) for x in sorted(survey.starts[key]))
            yield from (h.Assumption((), Rel(">", x, t.ZERO)) for x in numbered)
        if (letters := letters_of(term)) is None:
            return
        is_picked = key in survey.pickers and (key[0], key[1] - 1) in survey.vocabulary.usage.drawn_each_step
        is_drawn = key in survey.samples or is_picked
        if term == _EULER and self._has_exponentials and key not in survey.defined:
            yield h.Definition((), term, t.Call("exp", (t.ONE,)))
        elif objective:
            yield h.Minimizer((), term, objective, self._feasible)
        elif is_optimum(term, Sort.REAL) and not self._feasible and (fn := self._least_values.get(key)):
            yield from [h.Definition((), term, t.Inf(fn))] * (key not in survey.vocabulary.usage.redefined)
        elif is_drawn and self._depends_on_the_past(term):
            yield h.Random(letters, term, implicit=True)
        elif is_drawn and t.Expect in survey.kinds:
            ends = survey.ranges.get(symbol(survey.samples[key]) if key in survey.samples else (term.name, 0))
            is_index = ends and term.sort is Sort.NATURAL and not free(term) & free(ends[1])
            weights = next((x for x in self._distributions if is_index and (x.low, x.high) == ends), None)
            if ends and is_index and self._is_uniform and not weights:
                yield h.Uniform(letters, term, *ends)
            elif weights and self._is_drawn_by(term, weights):
                chances = replace(weights, var=h.OUTCOME, body=substitute(weights.body, {weights.var: h.OUTCOME}))
                yield h.Assumption(letters, t.Drawn(term, letters[0], chances))
                yield from (h.Assumption(letters, Rel("<=", *x)) for x in ((weights.low, term), (term, weights.high)))
            else:
                yield h.Assumption(letters, t.Drawn(term, letters[0]))
        elif len(letters) == 1 and (step := self._single_steps.get(term.name)) and key not in survey.defined:
            value = replaced(step.value, replace(term, index=()), term)
            yield h.Definition(letters, replace(term, index=(letters[0] + 1,)), value)
        elif term.sort is Sort.VECTOR and key in self._directions and t.Expect in survey.kinds:
            yield h.Random(letters, term)
        elif key in self._histories:
            yield h.Random(letters, term, implicit=True)
        elif survey.taken_at.get(key) and letters and letters[0].name in self._steps and t.Expect in survey.kinds:
            is_inner = any(x.name in survey.vocabulary.usage.inner_steps for x in letters)
            yield h.Random(letters, term) if is_inner else h.Assumption(letters, t.Known(term, (t.Past(letters[0]),)))
        elif term.sort is Sort.NATURAL and not letters and key in self._counts:
            yield h.Assumption((), Rel(">=", term, t.ONE), implicit=True)
        elif term.sort is Sort.REAL and key in self._positive:
            constant = survey.terms.get((term.name, 0))
            if is_constant and isinstance(constant, Var) and constant.sort is Sort.REAL:
                yield h.Definition(letters, term, constant)
            else:
                yield h.Assumption(letters, Rel(">=" if len(letters) > 1 else ">", term, t.ZERO))

    def _depends_on_the_past(self, draw: Var) -> bool:
        if len(draw.index) > 1 and self._survey.vocabulary.usage.draws_without_replacement:
            return True
        said = (x for x in self._text.readings if x.spots and CORRELATED.search(x.passage.sentence.text))
        return any(symbol(draw) in y.subjects for x in said for y in x.spots.values())

    @cached_property
    def _distributions(self) -> list[t.Big]:
        """Weights that are said to add up to 1."""
        sums = (x.says.left for x in self._stated if isinstance(x.says, Rel) and x.says == Rel("=", x.says.left, t.ONE))
        return [x for x in sums if isinstance(x, t.Big) and x.op == "sum" and isinstance(x.body, Var)]

    def _is_drawn_by(self, draw: Var, weights: t.Big) -> bool:
        """A sentence has both, with words such as "with probability" between them."""
        for reading in (x for x in self._text.readings if x.spots):
            letters = {spot.offset: {atom.value for atom in walk(x.head)} for spot, x in reading.spots.items()}
            for match in _DRAWN_BY.finditer(reading.passage.sentence.text):
                is_after = any(draw.name in own for at, own in letters.items() if at < match.start())
                if is_after and getattr(weights.body, "name", "") in letters[match.end() - 1]:
                    return True
        return False

    def _dimension(self) -> Expr:
        """As far as coordinates are summed, or else the d of `R^d`."""
        sums, basis = found(t.Big, *self._survey.trees), self._survey.vocabulary.basis
        limits = (x.high for x in sums if x.low == t.ONE and Var(basis, Sort.VECTOR, (x.var,)) in free(x.body))
        letters = (Var(name, Sort.NATURAL) for name, _ in self._survey.vocabulary.usage.dimensions.most_common())
        known = (self._survey.terms.get(symbol(x), x) for x in letters)
        return next(iter([*limits, *(x for x in known if isinstance(x, Var) and is_scalar(x))]), _ANY_DIMENSION)

    def _objective(self, point: Symbol, present: set[Symbol]) -> Fn | None:
        """The function that is mostly taken there, or the sum that it is a term of."""
        taken = [fn for fn, _ in self._survey.taken_at[point].most_common() if not fn.index]
        taken = taken or [fn for fn, _ in self._taken.most_common() if not fn.index]
        # `f_ξ` is one sample of f, with a minimizer of its own.
        taken = [fn for fn in taken if not _OF_A_SAMPLE.search(fn.name)]
        fn = next(iter(sorted(taken, key=lambda fn: symbol(fn) not in present)), None)
        if not fn or point in self._not_global:
            return None
        return self._survey.sum_of(fn, self._survey.first.get(point, (0,))[0], present) or (
            fn if t.Prox not in self._survey.kinds else None
        )

    @cached_property
    def _single_steps(self) -> dict[str, h.Definition]:
        """By letter: `x^+ = …` is the rule of a sequence that has no other."""
        steps = (x for x in self._stated if isinstance(x, h.Definition) and x.target.sort is Sort.VECTOR)
        return {x.named.name.removesuffix("^+"): x for x in steps if x.named.name.endswith("^+") and not x.forall}

    @cached_property
    def _histories(self) -> set[Symbol]:
        """What a conditional expectation is given within a round."""
        given = (x for mean in found(t.Expect, *self._survey.trees) for x in mean.given if isinstance(x, Var))
        return {symbol(x) for x in given if len(x.index) > 1 and x.sort is Sort.REAL}

    @cached_property
    def _counts(self) -> set[Symbol]:
        """Numbers of terms that an average is taken over."""
        below = {symbol(x) for y in found(t.Div, *self._survey.trees) for x in factors(y.right) if isinstance(x, Var)}
        lasts = {symbol(x) for big in found(t.Big, *self._survey.trees) for x in free(big.high) if not x.index}
        indices = {name for x in found(Var, *self._survey.trees) for i in x.index[:1] for name in symbols(i)}
        return below & lasts - indices

    @cached_property
    def _taken(self) -> Counter[Fn]:
        return sum(self._survey.taken_at.values(), Counter())

    @cached_property
    def _not_global(self) -> set[Symbol]:
        said = ((x, match) for x in self._text.readings if x.spots for match in _NOT_GLOBAL.finditer(x.marked))
        points = (x.at(match.start() + match[0].index("Ⓥ")).value for x, match in said)
        posed = (y for x in self._text.readings if x.spots and x.is_constrained for y in x.spots.values())
        return {symbol(point) for point in points if isinstance(point, Var)}.union(*(x.subjects for x in posed))

    @cached_property
    def _not_convex(self) -> set[Symbol]:
        """What a sentence names before it denies that, with no function in between."""
        said = ((x, match) for x in self._text.readings if x.spots for match in _NOT_A_CONVEX_SET.finditer(x.marked))
        return {
            key
            for reading, match in said
            for spot, x in reading.spots.items()
            if reading.marked.rfind("Ⓕ", 0, match.start()) < spot.offset < match.end() and not x.links
            for key in x.subjects
        }

    @cached_property
    def _feasible(self) -> Fn | None:
        """The set that iterates are projected onto, that an optimum lies in, or over which something is minimised."""
        members = (x for x in found(t.Member, *self._stated) if is_optimum(x.point))
        posed = (Fn(name) for name, count in sorted(self._survey.vocabulary.usage.feasible) if not count)
        return next(iter([*self._survey.projected_onto, *(x.of for x in members), *posed]), None)

    @cached_property
    def _least_values(self) -> dict[Symbol, Fn]:
        gaps = (x for x in found(t.Sub, *self._survey.trees) if isinstance(x.left, t.Apply) and not x.left.fn.index)
        return {symbol(x.right): x.left.fn for x in gaps if isinstance(x.right, Var) and isinstance(x.left, t.Apply)}

    @cached_property
    def _is_uniform(self) -> bool:
        return not any(_OTHER_SAMPLING.search(x.passage.sentence.text) for x in self._text.readings if x.spots)

    @cached_property
    def _directions(self) -> set[Symbol]:
        """Sequences that move an iterate, and at which no function is taken."""
        rules = (x for x in self._stated if isinstance(x, h.Definition) and isinstance(x.target, Var) and x.forall)
        moving = {
            symbol(var) for x in rules if x.target.sort is Sort.VECTOR for var in found(Var, x.value) if is_general(var)
        }
        return {key for key in moving if not self._survey.taken_at.get(key)}

    @cached_property
    def _positive(self) -> set[Symbol]:
        """Step sizes, weights of norms, denominators and bounds, unless the text lets them have any sign."""
        positive = {
            key for node in (x for tree in self._survey.trees for x in subtrees(tree)) for key in _weights(node)
        }
        constants = (x.constant for x in self._stated if isinstance(x, h.Property))
        positive |= {symbol(x) for x in constants if isinstance(x, Var)}
        for reading in (x for x in self._text.readings if x.spots):
            text = reading.passage.sentence.text
            for word in () if re.search(r"positive|non-?negative", text) else _ANY_SIGN.finditer(text):
                near = (x for spot, x in reading.spots.items() if abs(spot.offset - word.start()) <= tuning.SAID_OF)
                for said in near:
                    positive -= {*(said.subjects if said.mention else ()), *map(symbol, said.listed_terms or ())}
        signs = (sides for x in self._stated if (rel := relation(x.says)) and (sides := ordered(rel)))
        positive -= self._survey.vocabulary.usage.any_real
        listed = (x for reading in self._text.readings for x in reading.spots.values() if x.lists_a_negative)
        positive -= {key for x in listed for key in x.subjects}
        return positive - {symbol(x) for sides in signs if isinstance(x := _allowed_below_zero(*sides), Var)}


def _allowed_below_zero(small: Expr, large: Expr) -> Expr | None:
    """What a stated bound makes negative, or lets be so."""
    match small:
        case t.Neg():
            return large
        case t.Norm(size) if is_scalar(size):
            return size
    return small if large == t.ZERO else None


def _subject(stated: Hypothesis) -> Symbol | None:
    match stated:
        case h.Definition():
            return symbol(stated.named)
        case h.Minimizer(point=named) | h.Subgradient(vector=named) | h.Uniform(draw=named) | h.Random(symbol=named):
            return symbol(named)
    return symbol(stated.says.draw) if isinstance(stated.says, t.Drawn) else None


def _weights(node: Node) -> Iterable[Symbol]:
    match node:
        case t.Mul(weight, term) if is_about_parameters(weight) and not is_about_parameters(term):
            return _letters(weight)
        case t.Add(Var() as floor, t.Mul(_, t.Norm() | t.Pow(t.Norm()))):
            return _letters(floor)
        case t.Div(_, below):
            return _letters(below) - {key for key in _squared(below) if key[1] and t.Big in kinds(below)}
        case t.Call("sqrt" | "log", (argument,)):
            return _letters(argument) - _squared(argument)
        case Rel("<=" | "<", t.Norm() | t.Pow(t.Norm()) | t.Expect(t.Pow(t.Norm())), bound):
            return _letters(bound) if is_about_parameters(bound) else ()
    return ()


def _squared(node: Node) -> set[Symbol]:
    return {symbol(x.base) for x in found(t.Pow, node) if x.exponent == t.TWO and isinstance(x.base, Var)}


def _letters(factor: Expr) -> set[Symbol]:
    """The reals that it is made of, if it is about nothing else."""
    plain = (x for x in free(factor) if isinstance(x, Var) and x.sort is Sort.REAL)
    return set(map(symbol, plain)) if is_about_parameters(factor) else set()


def between_constants(in_force: Sequence[Hypothesis]) -> Iterator[Hypothesis]:
    """A PL constant is at most the smoothness, unless the function is constant; and `μI ⪯ H ⪯ LI` has μ ≤ L."""
    classes = [x for x in in_force if isinstance(x, h.Property) and x.constant]
    for lower in (x for x in classes if x.kind in ("PL", "strongly convex")):
        for upper in (x for x in classes if x.kind == "smooth" and x.fn.name == lower.fn.name):
            if lower.constant and upper.constant and lower.constant != upper.constant:
                order = Rel("<=", lower.constant, upper.constant)
                if not any(x.index for x in free(order)):
                    yield h.Assumption((), order, guessed=True, span=lower.span)
    orders = [(x, sides) for x in in_force if (rel := relation(x.says)) and rel.of_matrices and (sides := ordered(rel))]
    for (stated, (floor, matrix)), (_, (other, ceiling)) in permutations(orders, 2):
        match floor, ceiling:
            case t.Mul(least, t.Identity()), t.Mul(most, t.Identity()) if matrix == other and least != most:
                if not any(x.index for x in free(least + most)):
                    yield h.Assumption((), Rel("<=", least, most), guessed=True, span=stated.span)


@kept
def positive_denominators(statement: Prop) -> list[Hypothesis]:
    """For a constant that is written as a function of others, as `ρ(α)`."""
    below = (part for x in found(t.Div, statement) for part in factors(x.right))
    calls = (x for x in below if isinstance(x, t.Apply) and x.arg.sort in t.SCALARS and free(x) <= free(statement))
    return [h.Assumption((), Rel(">", x, t.ZERO), guessed=True, span=x.span) for x in dict.fromkeys(calls)]
