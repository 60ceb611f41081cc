"""Constants and evaluations in words. An entry is a headline, then its details."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import PurePath

from plsgd_sym.rates import optima
from plsgd_sym.rates.algebra import to_sympy
from plsgd_sym.rates.evaluation import Check, Evaluation, Figure, Range, TargetPlan
from plsgd_sym.rates.model import BestStep, Bound, Condition, Constants, Optimum, Recursion, Term, Tightening
from plsgd_sym.result import ClaimResult
from plsgd_sym.terms import hypotheses as h
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.texts import joined
from plsgd_sym.terms.tree import ZERO, Call, Expr, Rel, Text, number
from plsgd_sym.terms.walk import free

Entry = list[Text]
Section = tuple[str, list[Entry]]

BEST = "Best constants"
MOST_LINES_LISTED = 16
# A number with more digits than this is shown rounded.
LONGEST_NUMBER = 30
LARGEST_DECIMAL = 1e300


class RateWording:
    def __init__(self, constants: Constants, printed: Mapping[str, str] | None = None) -> None:
        """`printed` has other names for theorems than those that `--theorem` takes."""
        self.constants = constants
        self._printed = printed or {}

    def sections(self, theorem: str | None = None) -> list[Section]:
        constants = self.constants

        def is_wanted(item: Condition | Recursion | Bound | Optimum | Tightening) -> bool:
            return theorem is None or theorem in item.theorems

        sections = [
            ("Notes", [[note] for note in constants.notes]),
            (BEST, [list(self._optimum(x)) for x in constants.best if is_wanted(x)]),
            ("Conditions", [list(self._condition(x)) for x in constants.conditions if is_wanted(x)]),
            ("Recursions", [list(self._recursion(x)) for x in constants.recursions if is_wanted(x)]),
            ("Bounds", [list(self._bound(x)) for x in constants.bounds if is_wanted(x)]),
            ("Tightening", [list(self._tightening(x)) for x in constants.tightenings or () if is_wanted(x)]),
        ]
        if constants.tightenings == ():
            sections.append(("Tightening", [[("no proved inequality was found to tighten",)]]))
        return [(heading, entries) for heading, entries in sections if entries]

    def evaluated(self, evaluation: Evaluation) -> list[Section]:
        values = [[(var, " = ", *_number(number(x.number)), f" ({x.origin})")] for var, x in evaluation.values]
        # That a class's constant is positive goes without saying, unless it is not.
        checks = [c for c in evaluation.checks if c.holds is False or not isinstance(c.source, h.Property)]
        figures = [[self._figure(figure)] for figure in evaluation.figures]
        for optimum, value in zip(self.constants.best, evaluation.best, strict=False):
            where = self._where(optimum.sought.claim.sign, ())
            figures += [[(optimum.symbol.tree, " = ", *_number(value), where)]] if value and values else []
        sections = [
            ("Values", values),
            ("Conditions at these values", [list(self._check(check)) for check in checks if check.holds is not None]),
            ("Not checked", [[(*x.what, self._where(x.span, ())), (x.why,)] for x in evaluation.unchecked]),
            ("Admissible ranges", [[(*_range(x), _remark(x.theorems))] for x in evaluation.ranges]),
            ("Constants at these values", figures),
            ("Target", [list(self._plan(plan)) for plan in evaluation.plans]),
        ]
        return [(heading, entries) for heading, entries in sections if entries]

    def _optimum(self, optimum: Optimum) -> Iterator[Text]:
        sought = optimum.sought
        yield sought.question.statement, self._where(sought.claim.sign, optimum.theorems)
        yield from optima.details(sought)

    def _condition(self, condition: Condition) -> Iterator[Text]:
        theorems = condition.theorems if condition.is_local else ()
        yield (*describe(condition.hypothesis), self._where(condition.hypothesis.span, theorems))
        if not condition.used_by:
            yield ("no proved step needs it, and none uses it",)
            return
        if not condition.needed_by:
            why = "it follows from the other hypotheses" if condition.is_implied else "each was proved again without it"
            yield (f"used by {self._lines(condition.used_by)}, but no proved step needs it: {why}",)
            return
        # A line may have several steps, and is named once.
        inherited = self._on_other_lines(condition.needed_by, condition.used_directly_by)
        through = f", and in consequence by {self._lines(inherited)}" if inherited else ""
        yield (f"needed by {self._lines(condition.used_directly_by)}{through}",)
        if spared := self._on_other_lines(condition.used_by, condition.needed_by):
            yield (f"used but not needed by {self._lines(spared)}",)
        if not condition.can_be_weakened:
            yield ("it suffices; no weaker condition was found for this proof",)
            return
        instead = ("under the weaker ", *_all(condition.weakest)) if condition.weakest else ("without it",)
        but = f", but for the remark on {self._lines(condition.restated_by)}" if condition.restated_by else ""
        yield ("it suffices; the proof also stands ", *instead, but)

    def _recursion(self, recursion: Recursion) -> Iterator[Text]:
        yield self._headline(recursion)
        valid = (", valid when ", *_all(recursion.valid_when)) if recursion.valid_when else ()
        yield ("factor ", recursion.factor.tree, *valid)
        if recursion.contracts_when is None:
            yield ("the factor was not shown to be less than 1",)
        elif recursion.contracts_when:
            yield ("it contracts when also " if valid else "it contracts when ", *_all(recursion.contracts_when))
        else:
            yield ("it contracts whenever it is valid",)
        if recursion.floor:
            yield _floor(recursion.floor)
        elif recursion.index in free(recursion.factor.tree + recursion.offset.tree):
            yield ("the constants vary with ", recursion.index, ", so there is no fixed noise floor")
        yield from _best_step(recursion.best_step, "factor")

    def _bound(self, bound: Bound) -> Iterator[Text]:
        yield self._headline(bound)
        yield ("linear rate ", bound.rate.tree) if bound.rate else ("sublinear in ", bound.index)
        if bound.floor:
            yield _floor(bound.floor)
        yield from _best_step(bound.best_step, "rate" if bound.rate else "bound")

    def _tightening(self, tightening: Tightening) -> Iterator[Text]:
        yield tightening.statement, self._where(tightening.claim.claim.sign, tightening.theorems)
        for each in tightening.improvements:
            if each.kind == "step size":
                yield *each.change, ": it is proved for ", *_all(each.conditions or ())
                continue
            yield each.change if each.conditions is None else ("for ", *_all(each.conditions), ", ", *each.change)
            yield "  proved: ", each.statement
            yield from (("  that is the best: ", *case) for case in each.attained)
        yield from tightening.remarks
        if not tightening.improvements and not tightening.remarks:
            yield ("no better constant was found",)

    def _headline(self, item: Recursion | Bound) -> Text:
        return item.statement, self._where(
            item.claim.claim.sign, (*item.theorems, *["once fixed"] * (not item.as_written))
        )

    def _check(self, check: Check) -> Iterator[Text]:
        where = self._where(check.source.span, check.theorems)
        yield ("holds: " if check.holds else "violated: ", check.condition, where)
        if check.admissible:
            yield (
                ("admissible range: ", *_range(check.admissible))
                if check.admissible.pieces
                else _range(check.admissible)
            )

    def _figure(self, figure: Figure) -> Text:
        line = self._lines([figure.claim])
        if figure.name == "bound":
            return (f"the bound of {line} is at most {_decimal(figure.value)[0]}",)
        return f"the {'noise floor' if figure.name == 'floor' else figure.name} of {line} is ", *_number(figure.value)

    def _plan(self, plan: TargetPlan) -> Iterator[Text]:
        where = self._where(plan.claim.claim.sign, plan.theorems)
        goal = (plan.quantity, " ≤ ", _decimal(number(plan.accuracy))[0])
        if plan.iterations is not None:
            yield (*goal, f" is guaranteed after {plan.iterations} iteration{'s' * (plan.iterations != 1)}", where)
            if plan.step_size:
                yield ("with the step size ", plan.step_size.left, " = ", *_number(plan.step_size.right))
        else:
            yield (*goal, " cannot be guaranteed", where)
            if plan.floor:
                yield ("the noise floor forbids it: the bound stays above ", *_number(plan.floor))
            else:
                yield ("the bound does not get there with any admissible step size that was tried",)
        for start, name, is_given in plan.starts:
            yield (
                "starting from ",
                start,
                "" if is_given else f" (taken by default; change it with --set {name}=VALUE)",
            )

    def _where(self, span: Span | None, remarks: Sequence[str]) -> str:
        said = (self._printed.get(remark, remark) for remark in remarks[:MOST_LINES_LISTED])
        return _remark([*([self._place(span)] if span else []), *said])

    def _place(self, span: Span) -> str:
        file = PurePath(span.file.path)
        return f"line {span.line}" + ("" if file == PurePath(self.constants.path) else f" of {file.name}")

    def _on_other_lines(self, claims: Sequence[ClaimResult], named: Sequence[ClaimResult]) -> list[ClaimResult]:
        places = {self._place(claim.claim.sign) for claim in named}
        return [claim for claim in claims if self._place(claim.claim.sign) not in places]

    def _lines(self, claims: Sequence[ClaimResult]) -> str:
        places = list(dict.fromkeys(self._place(claim.claim.sign).removeprefix("line ") for claim in claims))
        if len(places) > MOST_LINES_LISTED:
            places[MOST_LINES_LISTED - 1 :] = [f"{len(places) - MOST_LINES_LISTED + 1} more"]
        return f"line {places[0]}" if len(places) == 1 else f"lines {', '.join(places[:-1])} and {places[-1]}"


def _remark(parts: Sequence[str]) -> str:
    return f" ({', '.join(parts)})" if parts else ""


def _all(relations: Sequence[Term[Rel]]) -> Text:
    return joined([(relation.tree,) for relation in relations], " and ")


def _best_step(best: BestStep | None, what: str) -> Iterator[Text]:
    if best:
        formula = best.formula.tree
        where = " if the first is the smaller" if isinstance(formula, Call) and formula.name == "min" else ""
        provided = (", provided ", *_all(best.provided)) if best.provided else ()
        step = Rel("=", best.step.tree, formula)
        yield "best step size ", step, f", with the {what} ", best.value.tree, where, *provided


def _floor(floor: Term[Expr]) -> Text:
    return ("no noise floor",) if floor.tree == ZERO else ("noise floor ", floor.tree)


def _range(allowed: Range) -> Text:
    if not allowed.pieces:
        return "no value of ", allowed.parameter, " is admissible with the other values"
    pieces = joined([_limits(piece) for piece in allowed.pieces if piece], " or ")
    return joined([*([pieces] if pieces else []), *((relation,) for relation in allowed.provided)], " and ")


def _limits(limits: Sequence[Rel]) -> Text:
    """Two limits make one chain, `0 < ε < 1/40`."""
    *lower, last = limits
    chain = [part for limit in lower for part in (limit.right, " < " if limit.op == ">" else " ≤ ")]
    sign = {"<=": "≤", ">=": "≥"}.get(last.op, last.op)
    return (*chain, last.left, f" {sign} ", *_number(last.right))


def _decimal(value: Expr) -> tuple[str, bool]:
    """To six digits, and whether that is exact."""
    exact = to_sympy(value)
    rounded = Decimal(str(exact.evalf(6))).normalize()
    text = f"{rounded:f}" if -6 < rounded.adjusted() < 12 else f"{rounded:e}"
    top, bottom = rounded.as_integer_ratio()
    return text, bool(exact * bottom == top)


def _number(value: Expr) -> Text:
    """`2`, `1/40 = 0.025` or `1/3 ≈ 0.333333`."""
    exact = to_sympy(value)
    if not exact.is_number or not 1 / LARGEST_DECIMAL < abs(exact.evalf(6)) < LARGEST_DECIMAL:
        return (value,)
    text, is_exact = _decimal(value)
    if exact.is_Rational and max(abs(exact.p), exact.q) > 10**LONGEST_NUMBER:
        return (text if is_exact else f"about {text}",)
    return (value,) if exact.is_Integer else (value, f" {'=' if is_exact else '≈'} {text}")
