"""One cause of failure, with what mends it and the claims that fall with it."""

from dataclasses import dataclass, field, replace

from plsgd_sym.argument.claims import Mention
from plsgd_sym.engine.step import Step, place
from plsgd_sym.prover.outcome import Proved
from plsgd_sym.refuter.counterexample import Counterexample
from plsgd_sym.repair.changes import Change, SlipKind, differences
from plsgd_sym.repair.spelling import operator_span
from plsgd_sym.repair.wording import CODES, wording
from plsgd_sym.result import Edit, Finding, Fix
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.hypotheses import Hypothesis
from plsgd_sym.terms.phrases import describe, directive
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.texts import listed
from plsgd_sym.terms.tree import Expr, Node, Prop, Text
from plsgd_sym.terms.walk import subtrees, symbol

_UNDEFINED = ("this claim is undefined for some values that the hypotheses allow",)


@dataclass(frozen=True)
class Rewrite:
    """An edit of one claim or, with no step, of a formula that has no relation sign."""

    step: Step | None
    before: Prop | Expr
    after: Prop | Expr
    changes: tuple[Change, ...]


@dataclass(eq=False)
class Slip:
    subject: Step | Mention
    # The first mends the subject; the others mend later links of its chain, into which the slip was copied.
    rewrites: list[Rewrite] = field(default_factory=list)
    hypothesis: Hypothesis | None = None
    proof: Proved | None = None
    consequences: list[Step] = field(default_factory=list)
    # Its edit would make a later link false, and nothing was found that mends that one.
    breaks: Step | None = None
    edits: tuple[Edit, ...] = ()
    # Why its edit is only suggested.
    doubt: Text = ()
    # An instance on which the claim fails for this very reason.
    counterexample: Counterexample | None = None

    # No counterexample bears it out.
    is_doubt: bool = False

    def finding(self) -> Finding:
        if self.is_doubt:
            found = self._edit_finding()
            article = "a " if str(found.text[0]).startswith("wrong") else ""
            is_unshown = isinstance(self.subject, Step) and not self.subject.proof
            headline = ("this does not follow as written; " * is_unshown + f"perhaps {article}", *found.text)
            return replace(found, code="does-not-follow", severity="warning", text=headline)
        if self.rewrites:
            return self._edit_finding()
        assert isinstance(self.subject, Step)
        return self._hypothesis_finding(self.subject) if self.hypothesis else self._false_step(self.subject)

    def _about(self, code: str, headline: Text, span: Span, label: Text, fix: Fix | None, help: Text) -> Finding:
        step = self.subject if isinstance(self.subject, Step) else None
        claim = step.claim if step else None
        fallen = tuple(other.claim for other in sorted(self.consequences, key=lambda other: other.position))
        return Finding(code, "error", headline, span, label, claim, self.counterexample, fix, help, fallen)

    def _false_step(self, step: Step) -> Finding:
        if step.counterexample and step.counterexample.undefined:
            return self._about("side-condition", _UNDEFINED, step.span, (), None, ())
        advice = (
            "no fix was found; if it defines or assumes something, say so with `plsgd: let next` or `assume next`",
        )
        return self._about("false-step", ("this claim is false",), step.span, (), None, advice)

    def _hypothesis_finding(self, step: Step) -> Finding:
        assert self.hypothesis
        words = describe(self.hypothesis)
        if not self.proof:
            headline = ("this claim is false too without the hypothesis that ", *words)
            help = ("with that hypothesis no counterexample was found, but no proof either",)
            return replace(self._about("missing-hypothesis", headline, step.span, (), None, help), severity="warning")
        is_undefined = step.counterexample is not None and step.counterexample.undefined
        return self._about(
            "side-condition" if is_undefined else "missing-hypothesis",
            _UNDEFINED if is_undefined else ("this needs a hypothesis that is not in force: ", *words),
            step.span,
            () if is_undefined else ("false under the hypotheses as stated",),
            Fix(("assume that ", *words), hypothesis=self.hypothesis, after=step.current, proof=self.proof),
            (f"add it to the statement, and to the directives as `plsgd: {directive(self.hypothesis)}`",),
        )

    def _edit_finding(self) -> Finding:
        first = self.rewrites[0]
        change = first.changes[0]
        words = wording(change)
        remedies = list(dict.fromkeys(wording(c).remedy for rewrite in self.rewrites for c in rewrite.changes))
        description = listed(remedies)
        if len(self.rewrites) > 1:
            description += (", here and further down the chain",)
        if self.hypothesis:
            description += ("; it also needs that ", *describe(self.hypothesis))
        label = words.label
        subject = self.subject.claim if isinstance(self.subject, Step) else self.subject
        if isinstance(change.old, t.Var | t.Fn) and symbol(change.old) in subject.undeclared:
            label = ("not declared here; ", *label)
        replaced = tuple(differences(first.before, first.after))
        fix = Fix(description, self.edits, self.hypothesis, first.after, self.proof, replaced, self.doubt)
        return self._about(CODES[change.kind], words.headline, self._underline(change), label, fix, self._caveat())

    def _underline(self, change: Change) -> Span:
        culprit = wording(change).culprit
        if isinstance(self.subject, Step) and change.kind is SlipKind.RELATION:
            return self.subject.claim.sign
        is_operator = change.kind is SlipKind.SIGN and {type(change.old), type(change.new)} == {t.Add, t.Sub}
        if is_operator and (span := operator_span(culprit)):
            return span
        whole = self.subject.span if isinstance(self.subject, Step) else self.subject.formula.span
        return _span_around(culprit, self.rewrites[0].before) or whole

    def _caveat(self) -> Text:
        if self.breaks and isinstance(self.subject, Step):
            return (f"the next link ({place(self.breaks, self.subject)}) would then be false",)
        return () if self.edits else ("this edit could not be written into the source; make it by hand",)


def _span_around(part: Node, whole: Node) -> Span | None:
    """A part that comes from a macro has no text of its own."""
    holders = [node for node in subtrees(whole) if node.span and any(below is part for below in subtrees(node))]
    return part.span or (holders[-1].span if holders else None)
