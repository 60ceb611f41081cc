"""What the author is told about a slip."""

from dataclasses import dataclass

from plsgd_sym.repair import terms as parts
from plsgd_sym.repair.changes import Change, SlipKind, differences
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import Node, Text

CODES = {
    SlipKind.SIGN: "sign",
    SlipKind.ORDER: "sign",
    SlipKind.SYMBOL: "symbol-mixup",
    SlipKind.EXCHANGE: "symbol-mixup",
    SlipKind.TERM: "symbol-mixup",
    SlipKind.INDEX: "index",
    SlipKind.FACTOR: "constant",
    SlipKind.EXPONENT: "exponent",
    SlipKind.RELATION: "relation",
    SlipKind.EXPECTATION: "missing-expectation",
    SlipKind.CONDITIONING: "missing-expectation",
    SlipKind.OPERATOR: "operator",
    SlipKind.MISSING_TERM: "missing-term",
    SlipKind.EXTRA_TERM: "extra-term",
}
SIGNS = {"=": "=", "<=": "≤", "<": "<", ">=": "≥", ">": ">", "!=": "≠"}


@dataclass(frozen=True)
class Wording:
    headline: Text
    # The part of the claim to underline, and the words beside it.
    culprit: Node
    label: Text
    remedy: Text


def wording(change: Change) -> Wording:
    old, new = change.old, change.new
    match change.kind:
        case SlipKind.SIGN:
            return _sign(old, new)
        case SlipKind.RELATION:
            assert isinstance(old, t.Rel) and isinstance(new, t.Rel)
            return _relation(old, new)
        case SlipKind.EXCHANGE:
            headline = (old, " and ", new, " stand in each other's place")
            return Wording(headline, old, ("should be ", new), ("exchange ", old, " and ", new))
        case SlipKind.EXTRA_TERM:
            assert isinstance(old, t.Add | t.Sub)
            old = old.right if new == old.left else old.left
            return Wording(
                (
                    "the term ",
                    old,
                    " does not belong here",
                ),
                old,
                ("one term too many",),
                ("remove ", old),
            )
        case SlipKind.MISSING_TERM:
            return _missing_term(old, new)
        case SlipKind.FACTOR:
            old, new = _coefficients(old, new)
    places = len(change.puts)
    where = "" if places == 1 else " in both places" if places == 2 else f" in all {places} places"
    remedy: Text = ("replace ", old, " by ", new, where)
    if change.kind is SlipKind.EXPECTATION and places > 1:
        remedy = ("write ", *listed([(node,) for _, node in change.puts]))
    label: Text = ("should be ", new)
    return Wording(_headline(change.kind, old, new), old, label, remedy)


def _headline(kind: SlipKind, old: Node, new: Node) -> Text:
    match kind:
        case SlipKind.ORDER:
            return ("wrong sign: ", old, " is the wrong way round")
        case SlipKind.INDEX:
            return ("wrong index: ", old, " stands where ", new, " is meant")
        case SlipKind.FACTOR:
            return ("wrong factor: ", old, " stands where ", new, " is meant")
        case SlipKind.EXPONENT if isinstance(new, t.Pow) and new.base == old and new.exponent == t.TWO:
            return (old, " lacks its square")
        case SlipKind.EXPONENT:
            return ("wrong exponent: ", old, " stands where ", new, " is meant")
        case SlipKind.EXPECTATION:
            return ("this holds in expectation, but not for every draw",)
        case SlipKind.CONDITIONING:
            return ("this expectation is conditioned on the wrong thing",)
    return (old, " stands where ", new, " is meant")


def _sign(old: Node, new: Node) -> Wording:
    if isinstance(old, t.Add | t.Sub) and isinstance(new, t.Add | t.Sub) and type(old) is not type(new):
        was, should = ("+", "−") if isinstance(old, t.Add) else ("−", "+")
        remedy = (f"replace {was} by {should} before ", old.right)
        return Wording(("wrong sign before ", old.right), old, (f"should be {should}",), remedy)
    old, new = differences(old, new)[0]
    term = old.arg if isinstance(old, t.Neg) else old
    return Wording(("wrong sign before ", term), old, ("should be ", new), ("replace ", old, " by ", new))


def _relation(old: t.Rel, new: t.Rel) -> Wording:
    if old.op == "=":
        headline = "this is an inequality, not an equality"
    elif new.op == f"{old.op}=":
        headline = "this inequality is not strict"
    else:
        headline = "this inequality points the wrong way"
    return Wording((headline,), old, (f"should be {SIGNS[new.op]}",), (f"replace {SIGNS[old.op]} by {SIGNS[new.op]}",))


def _missing_term(old: Node, new: Node) -> Wording:
    if isinstance(new, t.Add | t.Sub) and new.left == old:
        term = new.right if isinstance(new, t.Add) else t.Neg(new.right)
        headline = ("the term ", term, " is missing")
        if not isinstance(old, t.Add | t.Sub):
            return Wording(headline, old, ("should be ", new), ("replace ", old, " by ", new))
        return Wording(headline, old.right, ("a term is missing after this",), ("add ", term, " after ", old.right))
    return Wording((old, " stands where ", new, " is meant"), old, ("should be ", new), ("replace ", old, " by ", new))


def _coefficients(old: Node, new: Node) -> tuple[Node, Node]:
    """Leaves out the last factors while both have them, so that the author is shown the constant and not the term."""
    while isinstance(old, t.Mul) and isinstance(new, t.Mul) and old.right == new.right:
        if parts.is_coefficient(old) and parts.is_coefficient(new):
            break
        old, new = old.left, new.left
    return old, new
