"""The best values of a document's unknowns, in words and at given values of the parameters."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from plsgd_sym.best.model import Regime, Sought
from plsgd_sym.rates.setting import setting_of
from plsgd_sym.rates.valuation import Valuation, ValueTooLarge
from plsgd_sym.terms.texts import joined
from plsgd_sym.terms.tree import Expr, Rel, Text
from plsgd_sym.terms.walk import Symbol


def value_at(sought: Sought, numbers: Mapping[Symbol, Fraction]) -> Expr | None:
    """None unless the values meet the hypotheses, and leave nothing open in the formula."""
    if not sought.best:
        return None
    valuation = Valuation(setting_of(sought.claim.context), numbers).without(sought.question.unknown)
    try:
        return valuation.number(sought.best.formula) if valuation.violates_nothing() else None
    except ValueTooLarge:
        return None


def headline(sought: Sought) -> Text:
    unknown, extreme = sought.question.unknown, "least" if sought.question.is_least else "greatest"
    if not (best := sought.best):
        return f"no {extreme} ", unknown, " was found"
    if not best.is_attained:
        return "the claim holds with ", Rel("=", unknown, best.formula)
    return f"the {extreme} {'positive ' * best.is_among_positive}", unknown, " is ", best.formula


def where(regime: Regime) -> Text:
    return joined(((test,) for test in regime.conditions), " and ")


def attainment(regime: Regime) -> Text:
    if not regime.worst_case:
        return ("no better constant was found",)
    return "attained by ", *joined(regime.worst_case, "; ")


def caveats(sought: Sought) -> Iterator[Text]:
    if sought.why:
        yield sought.why
    elif sought.best and sought.best.caveat:
        yield "this uses only the inequalities that define the classes; with stronger ones, ", *sought.best.caveat


def details(sought: Sought) -> Iterator[Text]:
    yield headline(sought)
    for regime in sought.best.regimes if sought.best else ():
        value = Rel("=", sought.question.unknown, regime.formula)
        opening = ("if ", *where(regime), ", then ", value, ", ") if regime.conditions else ()
        yield *opening, "proved" + (" and " if regime.worst_case else "; "), *attainment(regime)
    yield from caveats(sought)
