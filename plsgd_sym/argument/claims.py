"""What reading a document yields."""

from dataclasses import dataclass
from typing import Literal

from plsgd_sym.argument.prose.outline import Outline, Passage
from plsgd_sym.source.document import Begin, Directive, Document, Formula, SourceProblem
from plsgd_sym.terms.hypotheses import Context
from plsgd_sym.terms.span import Span
from plsgd_sym.terms.tree import Expr, Prop, Text
from plsgd_sym.terms.walk import Symbol


@dataclass(frozen=True, eq=False)
class Claim:
    """One relation sign."""

    formula: Formula
    # The sign itself, and the whole link from the start of its left side to the end of its right.
    sign: Span
    span: Span
    # One that the text supposes beside directives is proved from them if it can be, and else assumed.
    role: Literal["claim", "assumed", "supposed", "skipped", "unread"]
    # One tree for each reading of the formula. All links of a formula list their readings in the same order.
    readings: tuple[Prop, ...] = ()
    # The hypotheses in force, with those that this claim's notation presupposes. A symbol has one sort throughout.
    context: Context = ()
    # Scalars and functions of the claim that occur in no directive in force.
    undeclared: frozenset[Symbol] = frozenset()
    # Points from `try` directives.
    hints: tuple[Expr, ...] = ()
    # Its left side is the right side of the claim before it.
    continues: bool = False
    # The theorem, lemma or proof that it stands in.
    block: Begin | None = None
    # For an unread claim: where and why. Its code is `sort-clash`, `unbalanced` or `unread`.
    problem: SourceProblem | None = None
    # The conventions of notation that its reading relies on, each a sentence.
    conventions: tuple[Text, ...] = ()
    # Parameters that its formula says it holds for all values of.
    freed: frozenset[Symbol] = frozenset()

    # ---- What the text around it says ----

    passage: Passage | None = None
    # Directives speak of all its symbols, so that a counterexample under them refutes it.
    is_pinned: bool = False
    # For a pinned claim: what the text adds to `context`, and the conditions on parameters that it prints.
    supposed: Context = ()
    printed: Context = ()
    # Hypotheses of other parts of the document. What needs one of them is only conditional.
    elsewhere: Context = ()
    # The hypotheses that only its sentence or passage has.
    local: Context = ()
    # Those of them that only say where it applies: a line that uses it may be conditional on them.
    ranges: Context = ()
    # Why it may not be meant as it is read, so that nothing is held against it.
    caveat: Text = ()
    # Displayed, or alone in its paragraph.
    is_prominent: bool = False
    # Its proof is still to come.
    is_announced: bool = False
    # It is the text, and no directive, that has it assumed or skipped.
    is_read_from_text: bool = False


@dataclass(frozen=True, eq=False)
class Mention:
    """A readable formula with no relation sign, outside skipped regions."""

    formula: Formula
    expr: Expr
    context: Context
    undeclared: frozenset[Symbol]


@dataclass(frozen=True)
class Reading:
    document: Document
    claims: tuple[Claim, ...]
    mentions: tuple[Mention, ...]
    # Every hypothesis that a directive states, in order; then those from the text that a claim is judged under.
    hypotheses: Context
    # About directives. Those of the document itself and of unread claims are not repeated here.
    problems: tuple[SourceProblem, ...]
    outline: Outline
    # It has directives, and they are no draft.
    is_strict: bool
    is_draft: bool
    # Each `find` directive, with the symbols that it declares and whether it asks for the least value.
    sought: tuple[tuple[Directive, Context, bool], ...] = ()
