"""The inequalities of the function classes, at the points of a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from string import Formatter

from plsgd_sym.kernel import Rejected, Scalar, Vector
from plsgd_sym.prover import tuning
from plsgd_sym.prover.evident import functions
from plsgd_sym.prover.evident.frame import SearchFrame
from plsgd_sym.prover.evident.matching import match
from plsgd_sym.prover.facts import derived, instances
from plsgd_sym.prover.facts.fact import Fact, ruled, tentative
from plsgd_sym.prover.state import Search
from plsgd_sym.prover.survey import Survey
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import is_about_parameters, ordered, relation
from plsgd_sym.terms.tree import Expr, Fn, Rel, Text, Var
from plsgd_sym.terms.walk import free, is_vector, substitute, symbol
from plsgd_sym.theory.classes import CLASSES, INEQUALITIES
from plsgd_sym.theory.entry import Inequality, Operand


def constants(frame: SearchFrame, fn: Fn, kind: str) -> list[Expr]:
    return [c for c in functions.constants(frame, fn, kind) if c is not None]


def _constants_for(frame: SearchFrame, fn: Fn, entry: Inequality) -> Iterator[tuple[Expr, ...]]:
    """One tuple for each way in which the function is in all the classes of an inequality."""
    if not (entry.unless and functions.belongs(frame, fn, entry.unless)):
        for choice in product(*(functions.constants(frame, fn, kind) for kind in entry.classes)):
            yield tuple(c for c in choice if c is not None)


def _instance(
    search: Search, frame: SearchFrame, entry: Inequality, f: Fn, chosen: tuple[Expr, ...], *sites: tuple[Expr, ...]
) -> list[Fact]:
    """Each site is a point, perhaps with a slope."""
    fields = {"f": f, "slope": sites[0][-1] if sites else f, **{str(n): site[0] for n, site in enumerate(sites)}}
    wording = entry.words
    if entry.name == "above_tangent" and not isinstance(sites[0][-1], t.Grad):
        wording = wording.replace("convexity", "the subgradient inequality")
    words = tuple(x for text, name, *_ in Formatter().parse(wording) for x in (text, name and fields[name]) if x)
    points = tuple(x for site in sites for x in site)
    found = ruled(search, frame, "axiom", words, "inequality", entry.name, f, chosen, points)
    is_named = any(CLASSES[kind].definition == entry.name for kind in search.named)
    return [_priced(search, fact, entry.price + tuning.NAMED_BY_AUTHOR * is_named) for fact in found]


def between_constants(search: Search, frame: SearchFrame) -> list[Fact]:
    """That the constants of the classes are positive, and the inequalities that take no point."""
    stated = [x for x in frame.scope.properties if x.constant and not free(x.constant) & set(x.forall)]
    found: list[Fact] = []
    for x in stated:
        fn = substitute(x.fn, {var: t.ONE for var in x.forall if var.sort is t.Sort.NATURAL})
        words = ("the hypothesis ", Rel(">", x.constant or t.ONE, t.ZERO))
        found += ruled(search, frame, "hypothesis", words, "constant_is_positive", t.InClass(fn, x.kind, x.constant))
        for entry in (entry for entry in INEQUALITIES.values() if not entry.sites and x.kind == entry.classes[-1]):
            found += (y for c in _constants_for(frame, fn, entry) for y in _instance(search, frame, entry, fn, c))
    return found


def degeneracies(frame: SearchFrame) -> list[Rel]:
    """For each smooth PL function: that its constants are in order, as they are unless it is constant."""
    stated_of = (x.fn for x in frame.scope.properties if x.kind == "PL" and not x.forall)
    return [
        Rel("<=", small, big)
        for fn in dict.fromkeys(stated_of)
        for big in constants(frame, fn, "smooth")
        for small in constants(frame, fn, "PL")
    ]


def floors(search: Search, survey: Survey, facts: Sequence[Fact]) -> Iterator[Fact]:
    """Where the goal has the infimum of a function: that it bounds each value in the goal and the lemmas."""
    bounded = {x.fn for x in survey.of_type(t.Inf)} | {x.fn for x in survey.frame.scope.minimizers}
    values = {
        base for fact in facts if fact.kind == "lemma" and isinstance(fact.value, Scalar) for base in fact.value.atoms
    }
    for call in dict.fromkeys([*survey.of_type(t.Apply), *(base.tree for base in sorted(values))]):
        if isinstance(call, t.Apply) and call.fn in bounded and is_vector(call.arg):
            yield from _instance(search, survey.frame, INEQUALITIES["above_infimum"], call.fn, (), (call.arg,))


class Classes:
    """With `everywhere`, gradients are also taken at points where the goal has none."""

    def __init__(self, search: Search, survey: Survey, extra: Sequence[Expr], everywhere: bool) -> None:
        self.search, self.survey, self.frame = search, survey, survey.frame
        self.extra, self.everywhere = extra, everywhere
        stated = [x.says for x in self.frame.scope.minimizers if not x.forall]
        met = (x for var in survey.of_type(Var) if var.index for x in functions.minimized_at(self.frame, var))
        self.minimizers = [x for x in dict.fromkeys([*stated, *met]) if isinstance(x, t.Minimizes)]
        self.slopes = list(self._subgradients())

    def facts(self) -> Iterator[Fact]:
        for fn in self._functions():
            with suppress(Rejected):
                points = self._points(fn)
                slopes = self._slopes(fn, points)
                yield from self._minima(fn, points, slopes)
                yield from self._inequalities(fn, points, slopes)
                yield from self._jensen(fn)
        yield from self._projections()

    def _axiom(self, words: Text, rule: str, *args: object) -> list[Fact]:
        return ruled(self.search, self.frame, "axiom", words, rule, *args)

    def _functions(self) -> list[Fn]:
        found = [*self.survey.functions, *(x.fn for x in self.slopes)]
        found += [x.fn for x in self.minimizers if x.point in self.survey.nodes or not x.fn.index]
        stated = [x.fn for x in self.frame.scope.properties if not x.forall]
        return list(dict.fromkeys([*found, *(fn for fn in stated if functions.family_of(self.frame, fn))]))

    def _points(self, fn: Fn) -> list[Expr]:
        survey = self.survey
        points = [*survey.gradients.get(fn, ()), *survey.values.get(fn, ()), *self.extra]
        points += [x.at for x in self.slopes if x.fn == fn]
        points += [x.point for x in self.minimizers if x.fn == fn or x.point in survey.nodes]
        points += self._known_values(fn)
        points += [*survey.arguments, *(survey.variables if self.everywhere else ())]
        named = dict.fromkeys(survey.name(self.frame.expand(x)) for x in points if is_vector(x))
        return self.search.first(tuning.POINTS, named)

    def _known_values(self, fn: Fn) -> list[Expr]:
        """The points at which an equation gives the value of a map, as its zeros and fixed points."""
        said = (relation(x.says) for x in self.frame.scope.context if not x.forall)
        return [x.left.arg for x in said if x and x.op == "=" and isinstance(x.left, t.MapApply) and x.left.fn == fn]

    def _subgradients(self) -> Iterator[t.Supports]:
        frame, survey = self.frame, self.survey
        for stated in (x for x in frame.scope.hypotheses if isinstance(x, h.Subgradient)):
            for var in survey.of_type(Var):
                if (values := match(frame, stated.forall, stated.vector, var)) is not None:
                    at = survey.name(frame.expand(substitute(stated.at, values)))
                    yield t.Supports(var, substitute(stated.fn, values), at)
        for prox in survey.of_type(t.Prox):
            point = survey.name(prox)
            yield t.Supports((prox.arg - point) / prox.step, prox.fn, point)

    def _slopes(self, fn: Fn, points: list[Expr]) -> list[tuple[Expr, Expr]]:
        """Points, and the gradient or a subgradient there."""
        frame, survey = self.frame, self.survey
        found = [(x.at, x.slope) for x in self.slopes if x.fn == fn]
        optimal = [x.point for x in self.minimizers if survey.name(x.point) in points]
        if functions.belongs(frame, fn, "differentiable"):
            shown = [x for sloped in survey.gradients.values() for x in sloped] + list(map(survey.name, optimal))
            return found + [(x, t.Grad(fn, x)) for x in points if self.everywhere or x in shown or x in self.extra]
        known = (fact for x in dict.fromkeys(optimal) for fact, _ in functions.subgradients(frame, fn, x))
        return found + [(survey.name(x.at), x.slope) for x in known if isinstance(x, t.Supports)]

    def _inequalities(self, f: Fn, points: list[Expr], slopes: list[tuple[Expr, Expr]]) -> Iterator[Fact]:
        sites: dict[Operand, list[tuple[Expr, ...]]] = {
            Operand.POINT: [(x,) for x in points],
            Operand.GRADIENT: [(x,) for x, slope in slopes if isinstance(slope, t.Grad)],
            Operand.SLOPE: [*slopes],
            Operand.MINIMIZER: [(x,) for x in functions.minimizers(self.frame, f)],
        }
        for entry in INEQUALITIES.values():
            options = [sites[site] for site in entry.sites]
            if entry.only == "lengths":
                options = [[x for x in each if x[0] in self.survey.values.get(f, ())] for each in options]
            is_wanted = {"": True, "last resort": self.everywhere, "lengths": self.survey.of_type(t.Norm)}[entry.only]
            for chosen in _constants_for(self.frame, f, entry) if entry.sites and is_wanted else ():
                for at in product(*options):
                    if len(at) == 1 or (at[0][0].key < at[1][0].key if entry.is_symmetric else at[0][0] != at[1][0]):
                        yield from _instance(self.search, self.frame, entry, f, chosen, *at)

    def _minima(self, f: Fn, points: list[Expr], slopes: list[tuple[Expr, Expr]]) -> Iterator[Fact]:
        search, frame, axiom = self.search, self.frame, self._axiom
        if functions.belongs(frame, f, "bounded below"):
            moduli = constants(frame, f, "PL")
            for x in (x for x in points if moduli or (x, t.Grad(f, x)) in slopes):
                for constant in constants(frame, f, "smooth"):
                    yield from derived.gradient_bound(search, frame, f, constant, x)
                    for modulus in moduli:
                        yield from derived.flatness(search, frame, f, constant, modulus, x)
                for modulus in constants(frame, f, "strongly convex"):
                    yield from derived.gradient_growth(search, frame, f, modulus, x)
            yield from derived.mean_of_infima(search, frame, f)
        else:
            yield from self._self_bounds(f, [x for x in points if (x, t.Grad(f, x)) in slopes])
        for place, minimizer in enumerate(x for x in self.minimizers if x.fn == f):
            point, over = minimizer.point, minimizer.over
            if over is None:
                yield from axiom(("the gradient vanishes at ", point), "stationary", f, point)
            for y in (y for y in points if y != point and (over or place)):
                yield from axiom((point, " minimizes ", f), "least_value", f, point, over, y)
            for y in dict.fromkeys([*points, *self.survey.variables]) if over else ():
                words = ("optimality of ", point, " against ", y)
                yield from axiom(words, "first_order_optimality", f, point, over, y)
                for parts in self._nonsmooth_parts(f):
                    yield from axiom(words, "composite_optimality", *parts, minimizer, y)

    def _self_bounds(self, f: Fn, points: list[Expr]) -> Iterator[Fact]:
        """Where a smooth function is assumed to lie above some number."""
        search, frame = self.search, self.frame
        for stated in (x for x in frame.scope.relations if x.forall and isinstance(x.says, Rel)):
            least, value = (isinstance(stated.says, Rel) and ordered(stated.says)) or (t.ZERO, t.ZERO)
            is_floor = isinstance(value, t.Apply) and symbol(value.fn) == symbol(f) and is_about_parameters(least)
            for x, constant in product(points, constants(frame, f, "smooth")) if is_floor else ():
                values = match(frame, stated.forall, value, t.Apply(f, x - t.Grad(f, x) / constant))
                if values is not None and len(values) == len(stated.forall):
                    for floor in instances.at(search, frame, stated, values):
                        yield from derived.self_bound(search, frame, f, constant, x, floor)

    def _nonsmooth_parts(self, whole: Fn) -> Iterator[tuple[h.Definition, tuple[Expr, ...], Fn, Expr]]:
        convex = (x.fn for x in self.frame.scope.properties if x.kind.endswith("convex") and not x.forall)
        for fn in (fn for fn in convex if not functions.belongs(self.frame, fn, "differentiable")):
            for formula in functions.formulas(self.frame, whole):
                yield from ((*formula, fn, scale) for scale in functions.coefficient(self.frame, *formula, fn))

    def _jensen(self, f: Fn) -> Iterator[Fact]:
        if not functions.belongs(self.frame, f, "convex"):
            return
        make = partial(tentative, self.search, self.frame, "axiom", ("Jensen's inequality for ", f))
        for x in filter(is_vector, self.survey.values.get(f, ())):
            if weighted := mixture(self.survey, x, list(self.survey.values[f])):
                for modulus in (None, *constants(self.frame, f, "strongly convex")):
                    yield from make("jensen", f, modulus, weighted)
            if isinstance(written := self.frame.expand(x), t.Expect):
                yield from make("jensen_for_expectations", f, written.given, written.body)
            if average := weighted_sum(self.frame, written):
                yield from make("jensen_for_sums", f, *average)

    def _projections(self) -> Iterator[Fact]:
        survey = self.survey
        projections = survey.of_type(t.Proj)
        feasible = [*map(survey.name, projections), *(x.point for x in self.minimizers if x.over)]
        for projection in projections:
            nearest = survey.name(projection)
            for y in dict.fromkeys([*survey.variables, *survey.arguments, *feasible, *self.extra]):
                if y != nearest and is_vector(y):
                    words = ("the projection ", nearest, " makes an obtuse angle with ", y)
                    yield from self._axiom(words, "obtuse_angle", projection.onto, projection.arg, y)


def _priced(search: Search, fact: Fact, surcharge: float) -> Fact:
    return search.once(("priced", fact), lambda: replace(fact, surcharge=surcharge)) if surcharge else fact


def mixture(survey: Survey, x: Expr, others: Sequence[Expr]) -> tuple[tuple[Expr, Expr], ...]:
    """`x` as a combination of two or more other points, with weights that add up to 1."""
    frame = survey.frame
    whole = frame.value(x)
    if not isinstance(whole, Vector) or len(whole.parts) < 2:
        return ()
    parts = [(y, frame.vector(y)) for y in others if y != x and is_vector(y)]
    for place, (a, first) in enumerate(parts):
        for b, second in parts[place + 1 :]:
            line, offset = first - second, whole - second
            base = min(line.parts, default=None)
            if base in offset.parts and not offset - line * (weight := offset.parts[base] / line.parts[base]):
                return (weight.tree, a), (t.ONE - weight.tree, b)
    weighted = tuple((c.tree, base.tree) for base, c in sorted(whole.parts.items()))
    return weighted if frame.same(sum((w for w, _ in weighted), t.ZERO + 0), t.ONE) else ()


def weighted_sum(frame: SearchFrame, x: Expr) -> tuple[Var, Expr, Expr, Expr, Expr] | None:
    """For `c Σ w_j x_j`: its variable and limits, `c w_j`, and `x_j`."""
    scale, core = _scale_and_core(x)
    if not isinstance(core, t.Big):
        return None
    var = frame.unused(core.var, x)
    weight, point = _scale_and_core(substitute(core.body, {core.var: var}))
    return var, core.low, core.high, scale * weight, point


def _scale_and_core(vector: Expr) -> tuple[Expr, Expr]:
    match vector:
        case t.Mul(a, b):
            factor, rest = (b, a) if is_vector(a) else (a, b)
            scale, core = _scale_and_core(rest)
            return factor * scale, core
        case t.Div(rest, divisor):
            scale, core = _scale_and_core(rest)
            return scale / divisor, core
    return t.ONE, vector
