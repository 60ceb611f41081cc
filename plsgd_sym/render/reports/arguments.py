"""Why a step holds, with the steps and hypotheses that it cites named by their numbers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from plsgd_sym.kernel import Theorem
from plsgd_sym.prover.outcome import Proved, Reason, Use
from plsgd_sym.render.reports.grounds import Grounds
from plsgd_sym.render.reports.inline import Displayed, Inline, Marked, Ref, Rich, joined, sentence
from plsgd_sym.render.reports.polish import Polish
from plsgd_sym.render.reports.restating import UNNAMED, restated
from plsgd_sym.render.reports.view import Argument, FactView
from plsgd_sym.terms import texts
from plsgd_sym.terms.habits import is_about_parameters
from plsgd_sym.terms.hypotheses import Assumption, Definition, Hypothesis
from plsgd_sym.terms.phrases import describe
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import ZERO, Add, Apply, Big, Expr, MapApply, Prop, Rel, Sub, Text

INTERMEDIATE = ("an intermediate result",)
DEFINITION, HYPOTHESIS = "the definition of ", "the hypothesis "
# In plain characters. A longer hypothesis is cited by its number.
LONGEST_QUOTED = 24


class Citations:
    """The steps that theorems belong to, as they are written or as they are fixed."""

    def __init__(self, written: Mapping[Theorem, Ref], mended: Mapping[Theorem, Ref]) -> None:
        self._steps = {**mended, **written}
        self._written = written

    def steps(self, lemmas: Iterable[Theorem]) -> set[Ref]:
        """The steps among the lemmas, looking through those that the search made on the way."""
        cited, seen, stack = set(), set(), list(lemmas)
        while stack:
            lemma = stack.pop()
            if lemma in self._steps:
                cited.add(self._steps[lemma])
            elif lemma not in seen:
                seen.add(lemma)
                stack.extend(lemma.lemmas)
        return cited

    def name(self, lemma: Theorem) -> Rich:
        if lemma in self._steps:
            return "step ", self._steps[lemma], "" if lemma in self._written else " as fixed"
        steps = self.steps([lemma])
        return ("from ", *_steps(steps)) if steps else INTERMEDIATE


class Arguer:
    def __init__(
        self,
        proof: Proved,
        polish: Polish,
        citations: Citations,
        numbers: Mapping[Hypothesis, Ref],
        granted: Mapping[Ref, Prop | None],
    ) -> None:
        """`granted` are the steps that it follows from. Those that are not proved are premises, and no lemmas."""
        self._proof, self._polish, self._citations = proof, polish, citations
        self._numbers, self._granted = numbers, granted
        self._quoted = {x.statement: ref for x, ref in numbers.items() if isinstance(x, Assumption)}
        self._grounds = Grounds(proof)
        # The relations that the words have named so far.
        self._named: set[object] = set()

    def argument(self) -> Argument:
        told = self._argument(restated(self._proof, self._polish), ())
        words = list(told.words)
        for claim, reasons in self._grounds.inherited():
            words += (" Here ", *describe(Assumption((), claim)), ", because ", *self._all(reasons), ".")
        if unsaid := [x for x in self._grounds.limits if x.says not in self._named]:
            words += (" This uses ", *self._all(unsaid), ".")
        return Argument(tuple(words), told.facts, told.parts)

    def _argument(self, reason: Reason, cases: tuple[Prop, ...]) -> Argument:
        cited = self._proof.cited
        if reason.words[:1] == ("if ",) and isinstance(case := reason.words[1], Prop):
            cases = (*cases, case)
        lemmas = {use: cited[use.premise] for use in reason.uses if use.premise and use.premise in cited}
        # An identity cites equations, which are no terms of a sum.
        steps = self._citations.steps(lemmas.values() or cited.values())
        for use in (use for use in reason.uses if use.premise and use not in lemmas):
            steps.update(self._granting(use) or self._granted)
        steps = steps or set(self._granted)
        named = _steps(steps) if steps else INTERMEDIATE
        said = self._words(_with_definitions_together(reason.words))
        words = tuple(x for part in said for x in (named if part == UNNAMED else (part,)))
        # Where one fact is the whole reason, its words are not said twice.
        facts = tuple(self._fact(use, lemmas.get(use), quiet=use.words == reason.words) for use in reason.uses)
        signs = tuple(self._signs(reason.uses, cases))
        return Argument((*sentence(words), *signs), facts, tuple(self._argument(part, cases) for part in reason.parts))

    def _words(self, words: Text) -> Rich:
        """To the proof of a conditional step, the lines that it follows from are hypotheses too."""
        self._named.update(words)
        said: list[Inline] = []
        for old, new in zip(words, self._polish.text(words), strict=True):
            if said[-1:] != [HYPOTHESIS] or not isinstance(old, Prop):
                said.append(new)
            elif steps := [ref for ref, statement in self._granted.items() if statement == old]:
                said[-1:] = _steps(steps[:1])
            else:
                said.append(self._quoted[old] if old in self._quoted and len(plain(old)) > LONGEST_QUOTED else new)
        return tuple(said)

    def _fact(self, use: Use, lemma: Theorem | None, quiet: bool) -> FactView:
        words = () if quiet else self._words(use.words)
        if words and use.words[-1:] == (use.statement,) and not isinstance(words[-1], Ref):
            words = (*words[:-1], *filter(None, [self._quoted.get(use.statement)]))
        if lemma:
            words = (*self._citations.name(lemma), *(" " * (bool(words) and words[0] != " with "),), *words)
        elif not quiet and (granting := self._granting(use)):
            words = (*_steps(granting[:1]), *words)
        factor = self._polish.shortened(use.multiplier)
        multiplier = ("(", factor, ")") if isinstance(factor, Add | Sub | Big) else (factor,)
        is_made = use.kind in ("algebra", "square")
        statement = self._polish.shortened(use.statement) if is_made else self._polish(use.statement)
        return FactView(use.kind == "square", multiplier, Displayed(Marked(statement)), words)

    def _granting(self, use: Use) -> list[Ref]:
        said = (use.statement, use.premise.statement) if use.premise else ()
        return [ref for ref, statement in self._granted.items() if statement in said]

    def _signs(self, uses: Sequence[Use], cases: Sequence[Prop]) -> Iterator[Inline]:
        """Why the multipliers of inequalities, and the numbers that are left over, are not negative."""
        values: dict[Expr, str] = {}
        for use in (use for use in uses if isinstance(use.statement, Rel) and use.statement.op != "="):
            values[use.multiplier] = " The multiplier "
            match use.statement:
                case Rel(">=" | ">", number, right) if right == ZERO and use.kind == "algebra":
                    if is_about_parameters(number):
                        values[number] = " The term "
        by_grounds: dict[tuple[str, tuple[Hypothesis, ...]], list[Expr]] = {}
        for value, noun in values.items():
            grounds = tuple(self._grounds.of_sign(value, cases))
            is_said = noun == " The term " and all(x.says in self._named for x in grounds)
            if grounds and not is_said:
                by_grounds.setdefault((noun, grounds), []).append(self._polish.shortened(value))
        for (noun, grounds), shown in by_grounds.items():
            self._named.update(x.says for x in grounds)
            subject = (noun, shown[0], " is") if len(shown) == 1 else (noun[:-1] + "s ", *joined(shown), " are")
            yield from (*subject, " not negative, because ", *self._all(grounds), ".")

    def _all(self, hypotheses: Sequence[Hypothesis]) -> Rich:
        """Without quantifiers, which their numbers lead to."""

        def clause(stated: Hypothesis) -> Rich:
            text = (stated.says,) if isinstance(stated, Assumption | Definition) else describe(stated)
            return (*text, " (", self._numbers[stated], ")") if stated in self._numbers else text

        return joined(map(clause, hypotheses))


def _steps(refs: Iterable[Ref]) -> Rich:
    ordered = sorted(refs)
    return "step " if len(ordered) == 1 else "steps ", *joined(ordered)


def _with_definitions_together(words: Text) -> Text:
    """`the definitions of f, x_{k+1} and V_k`, where the first of them stood."""
    if DEFINITION not in words:
        return words
    items: list[Text] = [()]
    for part in words:
        items = [*items, ()] if part in (", ", " and ", "; ") else [*items[:-1], (*items[-1], part)]
    defined = [item[1] for item in items if item[0] == DEFINITION]
    names = [x.fn if isinstance(x, Apply | MapApply) and not x.fn.separators else x for x in defined]
    together = (DEFINITION if len(names) == 1 else "the definitions of ", *joined(names))
    first = next(n for n, item in enumerate(items) if item[0] == DEFINITION)
    clauses = [together if n == first else item for n, item in enumerate(items) if n == first or item[0] != DEFINITION]
    if len(names) == 1 and "; " not in words:
        return joined(clauses)
    return texts.joined(clauses, "; ")
