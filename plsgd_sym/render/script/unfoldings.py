"""Has the script substitute the equations that the kernel did."""

from collections.abc import Callable
from dataclasses import dataclass, field

from plsgd_sym.kernel import ProofStep
from plsgd_sym.render.script.axioms import words_for
from plsgd_sym.render.script.code import Python
from plsgd_sym.render.script.layout import ScriptCall, Words
from plsgd_sym.render.script.places import Citable, ProofPlace, steps_in
from plsgd_sym.render.script.sheet import Sheet
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.hypotheses import Definition, for_all, implication
from plsgd_sym.terms.tree import Expr, Prop, Rel
from plsgd_sym.terms.walk import free, is_abbreviation, map_children, size, substitute

# Unfoldings that the script finds by itself.
_LAWS = ("average", "sum_into_expectation", "one_more_factor", "tower", "termwise")
# A term of at most so many nodes may occur by chance, where the author did not mean its abbreviation.
_SHORT = 5


@dataclass
class Unfoldings:
    sheet: Sheet
    python: Python
    citable: Citable
    prove: Callable[[ProofPlace, Prop, ProofStep | None], str]
    # Each long term for which the script knows an abbreviation.
    abbreviations: dict[Expr, t.Var] = field(default_factory=dict)

    def write(self, top: ProofPlace) -> None:
        for (assumed, question), step in top.theorem.notes.steps.items():
            if isinstance(question, Expr) and step.rule not in _LAWS:
                frame = top.frame
                for statement, surely in assumed:
                    frame = frame.assume(statement, surely)
                self._write_one(top.at(frame), step)
            elif isinstance(question, t.Known):
                for part in steps_in(step):
                    equation = part.proofs[0] if part.rule == "known_by_equation" and part.proofs else None
                    if equation and _source_of(equation)[0].rule == "hypothesis":
                        self._write_one(top, equation)

    def _write_one(self, place: ProofPlace, step: ProofStep) -> None:
        step, is_turned = _source_of(step)
        if step.rule == "sum_of_members" and isinstance(step.args[1].body, t.Grad):
            name = self._given("the gradient of a mean is the mean of the gradients", _differentiated(step.args[0]))
        elif step.rule not in ("hypothesis", "sum_of_members"):
            name = self._given(words_for(step), _in_general(place, step))
        elif (stated := step.args[0]).closed in place.premises:
            outer, proof = place.premises[stated.closed]
            name = self.prove(outer, stated.closed, proof)
        else:
            name = self.citable.hypothesis(stated)
            if isinstance(stated, Definition) and isinstance(stated.target, t.Var) and is_abbreviation(stated):
                values = dict(zip(stated.forall, step.args[1], strict=True))
                if size(stated.value) > _SHORT:
                    self.abbreviations[substitute(stated.value, values)] = substitute(stated.target, values)
        function = "fold" if is_turned or step.rule == "sum_of_members" else "unfold"
        if (function, name) not in self.sheet.said:
            self.sheet.said[function, name] = name
            earlier = last.arguments if (last := self.sheet.take_back(function)) else ()
            self.sheet.lines.append(ScriptCall("", function, [*earlier, self.sheet.use(name)]))

    def _given(self, words: str, statement: Prop) -> str:
        if statement not in self.sheet.said:
            self.sheet.said[statement] = self.sheet.say("given", Words(words), self.python(statement))
        return self.sheet.said[statement]


def _source_of(step: ProofStep) -> tuple[ProofStep, bool]:
    """The general equation that it takes an instance of, and whether it exchanges the sides."""
    is_turned = False
    while step.rule in ("symmetry", "modus_ponens", "specialise") and step.proofs and step.proofs[0]:
        step, is_turned = step.proofs[0], is_turned != (step.rule == "symmetry")
    return step, is_turned


def _in_general(place: ProofPlace, step: ProofStep) -> Prop:
    """The conclusion of an axiom under its conditions, for all values of the indices of the sums around it."""
    inference = place.inference(step)
    conditions = [x for x in inference.premises if (said := relation(x)) and not _is_idle(said)]
    statement = implication(conditions, inference.conclusion)
    bound = (x.subject for x, _ in place.frame.assumed if isinstance(x, t.Known) and not x.given)
    return for_all([x for x in bound if isinstance(x, t.Var) and not x.index and x in free(statement)], statement)


def _is_idle(premise: Rel) -> bool:
    """The kernel asks for `a = a` to have `a` defined."""
    return premise.op == "=" and premise.left == premise.right


def _differentiated(mean: Definition) -> Prop:
    def with_gradients(term: Expr) -> Expr:
        return t.Grad(term.fn, term.arg) if isinstance(term, t.Apply) else map_children(term, with_gradients)

    return for_all(mean.forall, Rel("=", with_gradients(mean.target), with_gradients(mean.value)))
